"""For scripts that open the window: keeps them away from the real preferences, progress and recovery copies."""

import atexit
import tempfile

from PySide6.QtCore import QSettings, QStandardPaths

from regviz.ui.app import application


def scratch_application():
    """Starts the application in a new home, and returns that folder. It is deleted at exit."""
    home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    atexit.register(home.cleanup)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home.name)
    QStandardPaths.writableLocation = staticmethod(lambda _: home.name)
    application()
    return home.name
