"""A clicker's blank button sends B or a full stop, which a box for a number must not swallow."""

import re
import time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from regviz.ui.projector.blank import Blank
from regviz.ui.widgets.slider import ValueBox

_TYPING = 2.0  # seconds after a digit, in which a full stop is a decimal point
_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d+$")


class NumberBoxes(QObject):
    """A full stop is typed if it follows the digits just typed. Any other blanks, and a digit next takes that back."""

    def __init__(self, window: QWidget, blank: Blank) -> None:
        super().__init__(window)
        self._window, self._blank = window, blank
        self.now = time.monotonic
        self._digit_at = -_TYPING
        self._stopped: QLineEdit | None = None  # the box that the last key, a full stop, was kept from

    def watch(self, watching: bool) -> None:
        handle = self._window.windowHandle()  # it sees a key before the widget that has the focus
        (handle.installEventFilter if watching else handle.removeEventFilter)(self)
        self._stopped = None

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        typed, box = event.text().lower(), self._window.focusWidget()
        if event.isAutoRepeat() or event.key() == Qt.Key.Key_Shift:
            return False
        stopped, self._stopped = self._stopped, None
        typing, self._digit_at = self.now() - self._digit_at < _TYPING, self.now() if typed.isdigit() else -_TYPING
        if stopped is not None and box is self._blank and typed.isdigit():
            self._blank.cover(False)
            if self._window.focusWidget() is stopped:
                if not stopped.isModified():
                    stopped.selectAll()
                stopped.insert(f".{typed}")
            return True
        if not (isinstance(box, QLineEdit) and box.inputMethodHints() & Qt.InputMethodHint.ImhPreferNumbers):
            return False
        typing = typing and bool(_WHOLE_NUMBER.search(box.text()[: box.cursorPosition()]))
        typing |= isinstance(box, ValueBox) and box.isModified()  # blanking would enter half a number
        if typed == "b" or (typed == "." and not typing):
            self._stopped = box if typed == "." else None
            self._blank.cover(True)
            return True
        return False
