"""The widget that shows a figure and reports gestures on it in the data's units."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QSizePolicy, QWidget

from regviz.figures.figure import Chart, Figure
from regviz.figures.marks import Drifting, Heat, Mark, Patch
from regviz.figures.morphs import Morph, carried_over, is_crowd, morph, same_subject, unchanged
from regviz.ui.paint.figure import frame_of, laid_out, paint_axes, paint_marks
from regviz.ui.paint.labels import Wording, label_targets, needs_room, without
from regviz.ui.paint.surface import Surface, Viewport
from regviz.ui.state.motion import STEP_SECONDS, Motion, Move
from regviz.ui.theme import Theme, service_of, theme_of
from regviz.ui.widgets.touch import Drag, Touch

_WORDS = "words"  # the top layer
_SETTLING = 0.35  # seconds of stillness, after a drag or a run of steps


class Plot(pg.GraphicsView):  # type: ignore[misc]
    hovered = Signal(object)  # a Touch, or None on leaving
    framed = Signal()

    def __init__(self, name: str, parent: QWidget | None = None) -> None:
        self.chart, self.figure, self.theme_used = Chart(), Figure(), Theme()
        self.frame = frame_of(self.figure, QRectF(0, 0, 100, 100), self.theme_used)
        self.bare_figure, self.wording = self.figure, Wording({})  # its legend has only what has no label
        self.painted_frame = self.frame  # on the way to `frame`
        self._reframing: tuple[Viewport, Move] | None = None
        self._layers: dict[str, _Layer] = {}
        self._before: dict[str, Mark] = {}  # what had a key of its own before the drawing that is under way
        self._redrawn = False
        self._known_motion: Motion | None = None
        self._followed: float | None = None  # when the words last followed their curves, without finding room anew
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
        if chart.marks is before.marks and chart.backdrop is before.backdrop and chart.figure == self.figure:
            return
        self.set_figure(chart.figure)
        if chart.backdrop_from is None or chart.backdrop_from != before.backdrop_from:
            self.draw("backdrop", chart.backdrop, cached=True)
        self.draw("marks", chart.marks)
        self.finish_drawing()

    def set_figure(self, figure: Figure) -> None:
        if figure != self.figure:
            if not same_subject(self.figure, figure):
                for layer in self._layers.values():
                    layer.painted, layer.way = carried_over(layer.painted, self.figure, figure), None
                    self._end_fade(layer)
                self._reframing, self._before = None, {}
            self.figure, self._redrawn = figure, True

    def draw(self, name: str, marks: Sequence[Mark], *, cached: bool = False) -> None:
        """Replace a layer. Layers stack in the order of first use; a cached one is kept as a picture."""
        layer = self._layers.get(name)
        if layer is not None and layer.painted is layer.marks and unchanged(layer.marks, marks):
            layer.marks = layer.painted = marks
        elif marks or layer is None or layer.marks:
            self._draw(name, marks, cached, self._move() if marks or layer is not None else None)
            self._redrawn = True

    def _draw(self, name: str, marks: Sequence[Mark], cached: bool, move: Move | None) -> None:
        if (layer := self._layers.get(name)) is None:
            layer = self._add_layer(name, len(self._layers) + 1)
        if move is not None and move.is_instant:
            move, layer.way = None, None
        heavy = (cached and not is_crowd(marks)) or (layer.cached and not is_crowd(layer.painted))
        if heavy:
            if move is not None and layer.fade is None:
                layer = self._begin_fade(name, move)
            move, layer.way = None, None
        if move is not None and not self._before:
            self._before = {m.key: m for other in self._layers.values() for m in other.painted if m.key}
        layer.marks, layer.cached = marks, cached
        start = layer.painted
        if move is None and layer.way is not None:  # it carries on, towards the new marks
            start, _, move = layer.way
        way = move and morph(start, marks, self.figure.y, self._before)
        layer.way = (start, way, move) if way and move else None
        self._show_layer(layer, self._motion.now() if layer.way and self._motion else 0.0)

    def _add_layer(self, name: str, height: float) -> "_Layer":
        layer = self._layers[name] = _Layer(self)
        layer.setZValue(height)
        self.scene().addItem(layer)
        return layer

    def _begin_fade(self, name: str, move: Move) -> "_Layer":
        """What is too costly to morph comes through its old picture, which stays as it was painted."""
        old = self._layers[name]
        new = self._add_layer(name, old.zValue())
        old.frame, new.fade, new.strength = self.painted_frame, (old, move), old.strength
        old.setZValue(old.zValue() - 0.5)
        new.setOpacity(0)
        return new

    def _show_fade(self, layer: "_Layer", now: float) -> None:
        if layer.fade is not None and (share := layer.fade[1].share(now)) < 1:
            covers = any(isinstance(mark, Patch | Heat) and mark.alpha == 1 for mark in layer.marks)
            layer.fade[0].setOpacity(layer.fade[0].strength * (1 - share ** (8 if covers else 1)))
            layer.setOpacity(layer.strength * share)
            self.viewport().update()
        else:
            self._end_fade(layer)

    def _end_fade(self, layer: "_Layer") -> None:
        if layer.fade is not None:
            self.scene().removeItem(layer.fade[0])
            layer.fade = None
            layer.setOpacity(layer.strength)
            self.viewport().update()

    def finish_drawing(self) -> None:
        """Lay the figure out round what has been drawn, and label it."""
        if self._redrawn:
            self._lay_out(self._move())
        self._redrawn, self._before = False, {}

    def advance(self, now: float) -> bool:
        if self._reframing is not None:
            start, move = self._reframing
            if (share := move.share(now)) == 1:
                self._reframing = None
            self._paint_frame(self.frame if share == 1 else start.towards(self.frame, share))
        for layer in self._layers.values():
            if layer.way is not None:
                self._show_layer(layer, now)
            self._show_fade(layer, now)
        motion = self._motion
        if self._followed is not None and motion and not motion.by_hand and now > self._followed + _SETTLING:
            self._lay_out(Move(now, STEP_SECONDS) if motion.enabled and math.isfinite(now) else None, settling=True)
            self._before = {}
        return (
            self._followed is not None
            or self._reframing is not None
            or any(layer.way or layer.fade for layer in self._layers.values())
        )

    def painted(self, name: str) -> Sequence[Mark]:
        """A layer at this moment, which may be on its way to its marks."""
        return self._layers[name].painted

    def adrift(self, mark: Mark) -> Mark:
        """Where it is at this moment, if it is one that drifts."""
        if not isinstance(mark, Drifting) or (motion := self._motion) is None:
            return mark
        if not mark.still:
            motion.keep_drifting(self.viewport())
        return mark.at(motion.drifted)

    @property
    def _motion(self) -> Motion | None:
        self._known_motion = self._known_motion or service_of(self, "motion", Motion)
        return self._known_motion

    def _move(self) -> Move | None:
        if (motion := self._motion) is None or (move := motion.begin()) is None or not self.isVisible():
            return None
        motion.drive(self)
        return move

    def _show_layer(self, layer: "_Layer", now: float) -> None:
        if layer.way is not None and (share := layer.way[2].share(now)) < 1:
            layer.painted = layer.way[1](share)
        else:
            layer.painted, layer.way = layer.marks, None
        mode = QGraphicsItem.CacheMode
        layer.setCacheMode(mode.DeviceCoordinateCache if layer.cached and layer.way is None else mode.NoCache)
        layer.setVisible(bool(layer.painted))
        layer.update()
        self.viewport().update()

    def fade(self, name: str, opacity: float) -> None:
        if (layer := self._layers.get(name)) is not None:
            layer.strength = opacity
            if layer.fade is None:
                layer.setOpacity(opacity)
            self.viewport().update()

    def marks(self, name: str | None = None) -> Iterator[Mark]:
        """What is drawn, in one layer or in all."""
        for key, layer in self._layers.items():
            if name in (None, key):
                yield from layer.marks

    def touch_at(self, pixel: QPointF, **details: Any) -> Touch:
        return Touch(*self.frame.place(pixel), pixel, self.frame, **details)

    def _lay_out(self, move: Move | None = None, *, afresh: bool = False, settling: bool = False) -> None:
        before, theme, rect = (self.bare_figure, self.frame), theme_of(self), QRectF(self.rect())
        marks = [mark for name, layer in self._layers.items() if name != _WORDS for mark in layer.marks]
        motion, self._followed = self._motion, None
        if not (afresh or settling) and motion is not None and (motion.by_hand or (move and move.steady)):
            targets = label_targets(self.figure, marks)
            self.wording = self.wording.following(targets, marks)
            listed = {swatch.colour for swatch in before[0].legend}
            self.bare_figure = without(self.figure, (swatch for swatch in targets if swatch.colour not in listed))
            self.frame = self.frame if self.bare_figure == before[0] else frame_of(self.bare_figure, rect, theme)
            if targets or any(map(needs_room, marks)):
                self._followed = motion.now()
                motion.drive(self)
        else:
            self.bare_figure, self.frame, self.wording = laid_out(self.figure, marks, rect, theme)
        self.theme_used = theme
        if afresh or (self.bare_figure, self.frame) != before:
            slides = same_subject(before[0], self.bare_figure) and self.frame != before[1]
            slides &= all(is_crowd(layer.marks) for layer in self._layers.values() if layer.cached)
            if move is not None and not move.is_instant and slides:
                self._reframing = self.painted_frame, move
            elif afresh or self.frame != before[1]:
                self._reframing = None
            self._paint_frame(self.painted_frame if self._reframing else self.frame, afresh=afresh)
            self.framed.emit()
        if self.wording.marks or _WORDS in self._layers:
            self._draw(_WORDS, self.wording.marks, False, move)
            self._layers[_WORDS].setZValue(1000)

    def _paint_frame(self, frame: Viewport, *, afresh: bool = False) -> None:
        if afresh or frame != self.painted_frame:
            for layer in self._layers.values():
                if afresh:
                    self._end_fade(layer)
                layer.prepareGeometryChange()
                layer.update()
        self.painted_frame = frame
        self.resetCachedContent()
        self.viewport().update()

    def _touch(self, event: QMouseEvent, **details: Any) -> Touch:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return self.touch_at(event.position(), shift=shift, **details)

    # Qt overrides. Gestures go to the handlers, never to pyqtgraph's scene, which drops fast drags.

    def drawBackground(self, painter: QPainter, _: QRectF) -> None:
        painter.fillRect(self.rect(), self.theme_used.colour("paper"))
        paint_axes(self.bare_figure, Surface(painter, self.painted_frame, self.theme_used), QRectF(self.rect()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event is not None:
            self._lay_out(afresh=True)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and theme_of(self) != self.theme_used:
            self._lay_out(afresh=True)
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
        self.painted: Sequence[Mark] = ()
        self.way: tuple[Sequence[Mark], Morph, Move] | None = None  # from these marks to its own
        self.cached, self.strength = False, 1.0
        self.fade: tuple[_Layer, Move] | None = None  # from this older picture
        self.frame: Viewport | None = None  # once it is that older picture
        super().__init__()
        self.setVisible(False)

    def boundingRect(self) -> QRectF:
        return (self.frame or self._plot.painted_frame).rect

    def paint(self, painter: QPainter, *_: object) -> None:
        plot = self._plot
        paint_marks(Surface(painter, self.frame or plot.painted_frame, plot.theme_used), map(plot.adrift, self.painted))
