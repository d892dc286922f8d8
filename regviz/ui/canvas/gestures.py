"""Routes the mouse, fingers and keys on the canvas, so that gestures never collide."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.figures.axis import round_step, snapped
from regviz.figures.places import settled, shown_aside, snap_step
from regviz.queries.results import Results
from regviz.ui.canvas.callouts import CalloutBox
from regviz.ui.canvas.handles import PRESSES, point_at_centre
from regviz.ui.canvas.table_menus import open_point_menu, open_title_menu, title_under
from regviz.ui.canvas.tools import TOOLS, pan, point, sketch
from regviz.ui.state.store import Store
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.touch import ARROWS, GRAB_RADIUS, Drag, Touch, nearest, within

_CURSOR = Qt.CursorShape
_MOST_SEARCHED = 200_000  # rows, at every move of the pointer


class Gestures:
    def __init__(self, store: Store, plot: Plot, results_of: Callable[[str], Results]) -> None:
        self._store, self._plot, self._results_of = store, plot, results_of  # a layer's, by its name
        plot.on_press, plot.on_key, plot.on_zoom = self._press, self._key, self._zoom
        plot.on_margin, plot.margin_hovered = self._press_title, self._hover_title
        plot.hovered.connect(self._hover)

    @cached_property
    def _callout(self) -> CalloutBox:
        return CalloutBox(self._store, self._plot)

    def _press_title(self, touch: Touch) -> None:
        if (variable := title_under(self._store, self._plot, touch.pixel)) is not None:
            open_title_menu(self._store, self._plot, variable, touch.pixel)

    def _hover_title(self, touch: Touch) -> None:
        on_title = title_under(self._store, self._plot, touch.pixel) is not None
        self._plot.viewport().setCursor(_CURSOR.PointingHandCursor if on_title else _CURSOR.ArrowCursor)

    def _press(self, touch: Touch) -> Drag | None:
        store, state = self._store, self._store.state
        tool = TOOLS[state.pointer.tool]
        if touch.button == Qt.MouseButton.MiddleButton:
            return pan.press(store, touch)
        if tool.press is None:
            self._callout.press(touch, self._row_under(touch, self._point_under(touch)))
            return None
        if state.pointer.sketching:
            return None if touch.secondary else sketch.press(store, touch)
        for name, press in PRESSES.items():
            if drag := press(store, touch, self._results_of(name)):
                return drag
        if state.document.hand is not None:
            return pan.press(store, touch)
        hit = self._point_under(touch)
        if touch.secondary:
            if hit is not None and not (state.document.locked or touch.shift):
                point.remove(store, np.array([hit]))
            elif (row_id := self._row_under(touch, hit)) is not None:
                open_point_menu(store, self._plot, row_id, touch.pixel)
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

    def _row_under(self, touch: Touch, hit: int | None) -> int | None:
        """The id of the point that was hit, or else of an excluded one there."""
        points = self._store.document.points
        if hit is not None or points.usage.excluded is None:
            return None if hit is None else int(points.sample.ids[hit])
        ids, x, y = shown_aside(points, self._store.view)
        found = nearest(touch, touch.frame.px(x), touch.frame.py(y))
        return None if found is None else int(ids[found])

    def _hover(self, touch: Touch | None, *, by_keys: bool = False) -> None:
        store, pointer = self._store, self._store.pointer
        if touch is None:
            store.point(hover=None, pointed=None, by_keys=False, trial=pointer.trial if pointer.what_if else None)
            return
        place = settled(store.state, (touch.x, touch.y))
        free = not pointer.sketching and store.document.hand is None
        trying = free and (pointer.what_if or (touch.shift and pointer.tool == "point" and not self._plot.dragging))
        looks = free and not self._plot.dragging and store.document.points.frame.n < _MOST_SEARCHED
        hit = self._point_under(touch) if looks else None
        store.point(
            pointed=self._row_under(touch, hit) if looks else None,
            hover=place if by_keys else (touch.x, touch.y),
            by_keys=by_keys,
            trial=place if trying else None,
            probe=place if pointer.tool == "probe" and free else pointer.probe,
        )
        if not self._plot.dragging:
            point_at_centre(store, touch, self._results_of("centres"))
            self._plot.viewport().setCursor(self._cursor(hit is not None, free))

    def _cursor(self, on_point: bool, free: bool) -> Qt.CursorShape:
        tool = self._store.pointer.tool
        if not free:
            return _CURSOR.CrossCursor if self._store.pointer.sketching else _CURSOR.ArrowCursor
        if TOOLS[tool].grabs_points and on_point:
            return _CURSOR.PointingHandCursor if self._store.document.locked else _CURSOR.SizeAllCursor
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
