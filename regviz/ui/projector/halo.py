"""A ring round the pointer, so that a room can follow it."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from regviz.ui.theme import theme_of


class Halo(QWidget):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setObjectName("halo")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def follow(self, following: bool) -> None:
        handle = self.window().windowHandle()  # it sees every move, whichever widget is under the pointer
        (handle.installEventFilter if following else handle.removeEventFilter)(self)
        self.hide()

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and self.isEnabled():
            side = theme_of(self).px(40)
            at = event.position().toPoint()
            self.setGeometry(at.x() - side // 2, at.y() - side // 2, side, side)
            if self.isHidden():
                self.show()
                self.raise_()
        elif event.type() == QEvent.Type.Leave:
            self.hide()
        return False

    def paintEvent(self, _: QPaintEvent) -> None:
        theme = theme_of(self)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("#e0a000", 0.8), 2))
            painter.setBrush(theme.colour("#ffd21f", 0.28))
            painter.drawEllipse(QRectF(self.rect()).adjusted(2, 2, -2, -2))
