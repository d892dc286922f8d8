"""Ink over the whole stage. Each step of a lesson has a sheet of its own."""

from collections import defaultdict
from collections.abc import Hashable

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPainterPathStroker, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from regviz.ui.theme import theme_of

_WIDTH, _RUBBER = 2.5, 14


class Pen(QWidget):
    """Strokes are kept as shares of the stage, so they stay in place on another screen."""

    def __init__(self, stage: QWidget) -> None:
        super().__init__(stage)
        self.setObjectName("ink")
        self.setAccessibleName("Ink")
        self.setCursor(Qt.CursorShape.CrossCursor)
        self._sheets: defaultdict[Hashable, list[QPainterPath]] = defaultdict(list)
        self._page: Hashable = None
        self._last: QPointF | None = None
        self.drawing = False
        stage.installEventFilter(self)
        self._refresh()

    @property
    def strokes(self) -> list[QPainterPath]:
        return self._sheets[self._page]

    def take_up(self, drawing: bool) -> None:
        self.drawing = drawing
        self._refresh()

    def turn_to(self, page: Hashable) -> None:
        if page != self._page:
            self._page, self._last = page, None
            self._refresh()

    def wipe(self, *, everywhere: bool = False) -> None:
        (self._sheets if everywhere else self.strokes).clear()
        self._last = None
        self._refresh()

    def undo(self) -> None:
        del self.strokes[-1:]
        self._last = None
        self._refresh()

    def _refresh(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not self.drawing)
        self.setVisible(self.drawing or bool(self.strokes))
        self._fill_stage()
        self.raise_()
        self.update()

    def _fill_stage(self) -> None:
        if (stage := self.parentWidget()) is not None:
            self.setGeometry(stage.rect())

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fill_stage()
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._last = event.position()
            self.strokes.append(QPainterPath(self._share(self._last)))
            self.strokes[-1].lineTo(self._share(self._last + QPointF(0.1, 0)))  # a tap leaves a dot
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, reach = event.position(), _RUBBER * theme_of(self).mark_scale
        if event.buttons() & Qt.MouseButton.RightButton:
            rubber = QPainterPathStroker(QPen(Qt.GlobalColor.black, reach))
            self.strokes[:] = [s for s in self.strokes if not rubber.createStroke(self._scale.map(s)).contains(at)]
            self._last = None
            self.update()
        elif self._last is not None:
            self.strokes[-1].quadTo(self._share(self._last), self._share((self._last + at) / 2))
            spread = reach + (at - self._last).manhattanLength()
            self.update(QRectF(self._last, at).normalized().adjusted(-spread, -spread, spread, spread).toRect())
            self._last = at

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._last is not None:
            self.strokes[-1].lineTo(self._share(event.position()))
        self._last = None
        self.update()

    @property
    def _scale(self) -> QTransform:
        return QTransform.fromScale(self.width(), self.height())

    def _share(self, pixel: QPointF) -> QPointF:
        return QPointF(pixel.x() / self.width(), pixel.y() / self.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = theme_of(self)
        pen = QPen(theme.colour("wrong"), _WIDTH * theme.mark_scale)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        room = QRectF(event.rect()).adjusted(-pen.widthF(), -pen.widthF(), pen.widthF(), pen.widthF())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for path in map(self._scale.map, self.strokes):
                if room.intersects(path.controlPointRect().adjusted(-1, -1, 1, 1)):
                    painter.strokePath(path, pen)
