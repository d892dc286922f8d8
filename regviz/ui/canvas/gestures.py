"""Routes the mouse, fingers and keys on the canvas, so that gestures never collide."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.figures.axis import round_step, snapped
from regviz.figures.places import settled, snap_step
from regviz.queries.results import Results
from regviz.ui.canvas.handles import PRESSES, point_at_centre
from regviz.ui.canvas.tools import TOOLS, pan, point, sketch
from regviz.ui.state.store import Store
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.touch import ARROWS, GRAB_RADIUS, Drag, Touch, within

_CURSOR = Qt.CursorShape


class Gestures:
    def __init__(self, store: Store, plot: Plot, results_of: Callable[[str], Results]) -> None:
        self._store, self._plot, self._results_of = store, plot, results_of  # a layer's, by its name
        plot.on_press, plot.on_key, plot.on_zoom = self._press, self._key, self._zoom
        plot.hovered.connect(self._hover)

    def _press(self, touch: Touch) -> Drag | None:
        store, state = self._store, self._store.state
        tool = TOOLS[state.pointer.tool]
        if touch.button == Qt.MouseButton.MiddleButton:
            return pan.press(store, touch)
        if state.pointer.sketching:
            return None if touch.secondary else sketch.press(store, touch)
        for name, press in PRESSES.items():
            if drag := press(store, touch, self._results_of(name)):
                return drag
        if state.document.hand is not None:
            return pan.press(store, touch)
        hit = self._point_under(touch)
        if touch.secondary:
            if hit is not None:
                point.remove(store, within(state, touch, self._reach)[:1])
            return None
        if touch.button != Qt.MouseButton.LeftButton:
            return None
        if state.pointer.what_if:  # a tap does what hovering does
            self._hover(touch)
            return Drag(self._hover)
        if tool.grabs_points and hit is not None:
            return point.grab(store, touch, hit)
        return tool.press(store, touch)

    @property
    def _reach(self) -> float:
        return GRAB_RADIUS * self._plot.theme_used.mark_scale

    def _point_under(self, touch: Touch) -> int | None:
        near = within(self._store.state, touch, self._reach)
        return int(near[0]) if len(near) else None

    def _hover(self, touch: Touch | None, *, by_keys: bool = False) -> None:
        store, pointer = self._store, self._store.pointer
        if touch is None:
            store.point(hover=None, by_keys=False, trial=pointer.trial if pointer.what_if else None)
            return
        place = settled(store.state, (touch.x, touch.y))
        free = not pointer.sketching and store.document.hand is None
        trying = free and (pointer.what_if or (touch.shift and pointer.tool == "point" and not self._plot.dragging))
        store.point(
            hover=place if by_keys else (touch.x, touch.y),
            by_keys=by_keys,
            trial=place if trying else None,
            probe=place if pointer.tool == "probe" and free else pointer.probe,
        )
        if not self._plot.dragging:
            point_at_centre(store, touch, self._results_of("centres"))
            self._plot.viewport().setCursor(self._cursor(touch, free))

    def _cursor(self, touch: Touch, free: bool) -> Qt.CursorShape:
        tool = self._store.pointer.tool
        if not free:
            return _CURSOR.CrossCursor if self._store.pointer.sketching else _CURSOR.ArrowCursor
        if TOOLS[tool].grabs_points and self._store.document.data.n < 200_000 and self._point_under(touch) is not None:
            return _CURSOR.SizeAllCursor
        return {"select": _CURSOR.ArrowCursor, "pan": _CURSOR.OpenHandCursor}.get(tool, _CURSOR.CrossCursor)

    def _zoom(self, touch: Touch, factor: float) -> None:
        self._store.set_view(self._store.view.zoomed(factor, (touch.x, touch.y)))

    def _key(self, event: QKeyEvent) -> bool:
        """Arrows nudge the selection. With none they move a cursor, and Space or Enter clicks there."""
        store, key = self._store, Qt.Key(event.key())
        if key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter) and store.pointer.by_keys:
            if drag := self._press(self._touch_at_cursor(0, 0)):
                drag.finish()
            return True
        if key not in ARROWS:
            return False
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        across, up = (stride * part for part in ARROWS[key])
        tool = store.pointer.tool
        if len(store.pointer.selection) and TOOLS[tool].grabs_points and not store.pointer.sketching:
            point.nudge(store, across, up, repeat=event.isAutoRepeat())
        elif tool == "pan" and not store.pointer.sketching:
            store.set_view(pan.shifted(store.view, across / 20, up / 20))
        else:
            self._hover(self._touch_at_cursor(across, up), by_keys=True)
        return True

    def _touch_at_cursor(self, across: int, up: int) -> Touch:
        view, pointer = self._store.view, self._store.pointer
        spans = (view.x_range, view.y_range)
        start = pointer.hover or pointer.probe or (sum(view.x_range) / 2, sum(view.y_range) / 2)
        place = []
        for value, count, (low, high) in zip(start, (across, up), spans, strict=True):
            step = snap_step((low, high)) if pointer.snap else round_step((high - low) / 120)
            place.append(min(max(snapped(value + count * step, step), low), high))
        return Touch(place[0], place[1], self._plot.frame.pixel(*place), self._plot.frame)
