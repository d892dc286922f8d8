"""A black screen, so that the room looks at the speaker."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget


class Blank(QWidget):
    """Any key or click brings the picture back, and does nothing else."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("blank")
        self.setAccessibleName("Blank screen")
        self.setCursor(Qt.CursorShape.BlankCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._focused: QWidget | None = None
        self.hide()
        window.installEventFilter(self)

    def cover(self, covering: bool) -> None:
        window = self.window()
        if covering and self.isHidden():
            self._focused = window.focusWidget()
            self.setGeometry(window.rect())
            self.show()
            self.raise_()
            self.setFocus()
        elif not (covering or self.isHidden()):
            if self._focused in window.findChildren(QWidget):
                self._focused.setFocus()
            self.hide()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.window().rect())
        return False

    def event(self, event: QEvent) -> bool:
        held = isinstance(event, QKeyEvent) and event.isAutoRepeat()
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.MouseButtonRelease) and not held:
            self.cover(False)
        elif event.type() not in (QEvent.Type.ShortcutOverride, QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress):
            return super().event(event)
        event.accept()
        return True

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
