"""Settles on PySide6, in a program that may have loaded another binding of Qt."""

import importlib
import os
import sys

from regviz.errors import InputError

_CHOICE = "PYQTGRAPH_QT_LIB"


def use_pyside() -> None:
    """PyQt6 brings its own build of Qt's libraries, under the same names, and a process can load only one."""
    if "PyQt6.QtCore" in sys.modules:
        raise _taken_by("PyQt6")
    before, os.environ[_CHOICE] = os.environ.get(_CHOICE), "PySide6"
    try:
        chosen = importlib.import_module("pyqtgraph.Qt").QT_LIB  # it chooses once, on its first import
    finally:
        del os.environ[_CHOICE]
        if before is not None:
            os.environ[_CHOICE] = before
    if chosen != "PySide6":
        raise _taken_by(chosen)


def _taken_by(binding: str) -> InputError:
    return InputError(
        f"regviz's window uses PySide6, and cannot open in a program that has loaded {binding}. Restart Python and "
        "run `import PySide6.QtCore` first, which Matplotlib, IPython and pyqtgraph then follow."
    )
