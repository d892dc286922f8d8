"""The widget that shows a figure and reports gestures on it in the data's units."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QSizePolicy, QWidget

from regviz.figures.figure import Chart, Figure
from regviz.figures.marks import Mark
from regviz.ui.paint.figure import frame_of, paint_axes, paint_marks
from regviz.ui.paint.surface import Surface
from regviz.ui.theme import Theme, theme_of
from regviz.ui.widgets.touch import Drag, Touch


class Plot(pg.GraphicsView):  # type: ignore[misc]
    hovered = Signal(object)  # a Touch, or None on leaving
    framed = Signal()

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        self.chart, self.figure, self.theme_used = Chart(), Figure(), Theme()
        self.frame = frame_of(self.figure, QRectF(0, 0, 100, 100), self.theme_used)
        self._layers: dict[str, _Layer] = {}
        super().__init__(parent, background=None)
        self.on_press: Callable[[Touch], Drag | None] | None = None
        self.on_margin: Callable[[Touch], object] | None = None  # a press outside the frame
        self.margin_hovered: Callable[[Touch], object] | None = None
        self.on_key: Callable[[QKeyEvent], bool] | None = None
        self.on_zoom: Callable[[Touch, float], object] | None = None  # by a factor, from the wheel or a pinch
        self.zoom_per_notch = 1.2
        self._drag: tuple[Drag, Touch] | None = None
        self._moved = False
        self.setAccessibleName(name)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 48)
        self.setAcceptDrops(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def sizeHint(self) -> QSize:
        return QSize(200, 120)

    def display(self, chart: Chart) -> None:
        before, self.chart = self.chart, chart
        self.set_figure(chart.figure)
        if chart.backdrop_from is None or chart.backdrop_from != before.backdrop_from:
            self.draw("backdrop", chart.backdrop, cached=True)
        self.draw("marks", chart.marks)

    def set_figure(self, figure: Figure) -> None:
        if figure != self.figure:
            self.figure = figure
            self._lay_out()

    def draw(self, name: str, marks: Sequence[Mark], *, cached: bool = False) -> None:
        """Replace a layer. Layers stack in the order of first use; a cached one is kept as a picture."""
        if (layer := self._layers.get(name)) is None:
            layer = self._layers[name] = _Layer(self)
            layer.setZValue(len(self._layers))
            self.scene().addItem(layer)
        if marks or layer.marks:
            layer.marks = marks
            mode = QGraphicsItem.CacheMode
            layer.setCacheMode(mode.DeviceCoordinateCache if cached else mode.NoCache)
            layer.setVisible(bool(marks))
            layer.update()
            self.viewport().update()

    def fade(self, name: str, opacity: float) -> None:
        if name in self._layers:
            self._layers[name].setOpacity(opacity)
            self.viewport().update()

    def marks(self, name: str | None = None) -> Iterator[Mark]:
        """What is drawn, in one layer or in all."""
        for key, layer in self._layers.items():
            if name in (None, key):
                yield from layer.marks

    def touch_at(self, pixel: QPointF, **details: Any) -> Touch:
        return Touch(*self.frame.place(pixel), pixel, self.frame, **details)

    def _lay_out(self) -> None:
        self.theme_used = theme_of(self)
        self.frame = frame_of(self.figure, QRectF(self.rect()), self.theme_used)
        for layer in self._layers.values():
            layer.prepareGeometryChange()
            layer.update()
        self.resetCachedContent()
        self.viewport().update()
        self.framed.emit()

    def _touch(self, event: QMouseEvent, **details: Any) -> Touch:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return self.touch_at(event.position(), shift=shift, **details)

    # Qt overrides. Gestures go to the handlers, never to pyqtgraph's scene, which drops fast drags.

    def drawBackground(self, painter: QPainter, _: QRectF) -> None:
        painter.fillRect(self.rect(), self.theme_used.colour("paper"))
        paint_axes(self.figure, Surface(painter, self.frame, self.theme_used), QRectF(self.rect()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and theme_of(self) != self.theme_used:
            self._lay_out()
        super().changeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.buttons() & self._drag[1].button and event.button() != self._drag[1].button:
            return  # a second button during a drag
        self._end_drag()
        touch = self._touch(event, button=event.button())
        inside = self.frame.rect.adjusted(-6, -6, 6, 6).contains(touch.pixel)
        if inside and self.on_press and (drag := self.on_press(touch)):
            self._drag, self._moved = (drag, touch), False
        elif not inside and self.on_margin:
            self.on_margin(touch)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        touch = self._touch(event)
        if self._drag is not None:
            self._moved = self._moved or (touch.pixel - self._drag[1].pixel).manhattanLength() > 2
            if self._moved:
                self._drag[0].move(touch)
        inside = self._drag is not None or self.frame.rect.contains(touch.pixel)
        self.hovered.emit(touch if inside else None)
        if not inside and self.margin_hovered:
            self.margin_hovered(touch)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag and event.button() == self._drag[1].button:
            self._end_drag()

    def _end_drag(self) -> None:
        if self._drag is not None:
            (drag, _), self._drag = self._drag, None
            drag.finish()

    @property
    def dragging(self) -> bool:
        return self._drag is not None

    def leaveEvent(self, _: QEvent) -> None:
        self.hovered.emit(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(event, event.position(), self.zoom_per_notch ** max(min(event.angleDelta().y() / 120, 10), -10))

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            pixel = self.viewport().mapFromGlobal(event.globalPosition())  # its `position` is in the whole window
            self._zoom(event, pixel, max(1 + event.value(), 0.1))
            return event.isAccepted()
        return bool(super().viewportEvent(event))

    def _zoom(self, event: QEvent, pixel: QPointF, factor: float) -> None:
        event.setAccepted(self.on_zoom is not None)
        if self.on_zoom is not None and not self.dragging:
            self.on_zoom(self.touch_at(pixel), factor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(bool(self.on_key and self.on_key(event)))


class _Layer(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.marks: Sequence[Mark] = ()
        super().__init__()
        self.setVisible(False)

    def boundingRect(self) -> QRectF:
        return self._plot.frame.rect

    def paint(self, painter: QPainter, *_: object) -> None:
        paint_marks(Surface(painter, self._plot.frame, self._plot.theme_used), self.marks)
