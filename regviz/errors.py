"""The errors that are the user's to fix."""


class InputError(ValueError):
    """Bad input. The message is a plain sentence that names the cause, and is shown as it stands."""
