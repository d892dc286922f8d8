"""The likelihood labs, which take the canvas's place."""
