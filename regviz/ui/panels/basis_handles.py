"""The centres, knots and widths that can be dragged in the basis panel."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QMenu, QToolButton

from regviz.arrays import Floats
from regviz.models.capabilities import Handles
from regviz.scene import handles as handle_edits
from regviz.scene.document import Document
from regviz.ui.canvas.places import nearest, settled
from regviz.ui.plot.areas import Boxes
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.store import Store
from regviz.ui.theme import SERIES_COUNT, series
from regviz.ui.widgets.controls import IconButton, styled

_RAIL = 0.13  # the share of the plot's height that the rail takes
_MOST_WIDTH_HANDLES = 16


class HandleRail:
    """A strip under the functions: drag a handle along it, click it to add one, right-click to remove one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._handles: Handles | None = None
        self._width_grips = np.empty((0, 2))
        self._last: int | None = None
        self.button = IconButton(
            "sliders-horizontal",
            "Centres and knots",
            lambda: None,
            "Drag the triangles to move centres or knots, and the rings to change one width. "
            "Click the strip to add one; right-click to remove it. More is here.",
        )
        styled(self.button, "tight").setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.button.setMenu(menu := QMenu(self.button))
        for title, edit in (
            ("Space evenly", handle_edits.evenly_spaced),
            ("Put at quantiles of x", handle_edits.at_quantiles),
            ("Put at the data points", handle_edits.at_points),
            ("Add one", self._added_in_gap),
            ("Remove one", self._without_last),
        ):
            menu.addAction(title, partial(self._apply, title, edit))

    def hold(self, handles: Handles | None) -> None:
        self._handles = handles
        self.button.setVisible(handles is not None)

    def with_room(self, up: Axis) -> Axis:
        return up if self._handles is None else replace(up, low=up.low - (up.high - up.low) * _RAIL / (1 - _RAIL))

    def marks(self, x: Floats, curves: Floats, up: Axis) -> list[Mark]:
        self._width_grips = np.empty((0, 2))
        if (handles := self._handles) is None:
            return []
        axis = self._store.view.axes[0]
        places = handles.positions[:, axis]
        marks: list[Mark] = [Boxes(x[0], up.low, x[-1], up.at(_RAIL * 0.9), "window")]
        for first in range(min(len(places), SERIES_COUNT)):
            colour = "ink" if handles.noun == "knot" else series(first)
            marks.append(Dots(places[first::SERIES_COUNT], up.at(_RAIL * 0.4), colour, 11, shape="triangle"))
        if handles.widths is not None and len(places) == len(curves) <= _MOST_WIDTH_HANDLES:
            reach = handles.widths[:, axis]
            edges = np.where(places + reach < x[-1], places + reach, places - reach)
            heights = [np.interp(edge, x, curve) for edge, curve in zip(edges, curves, strict=True)]
            self._width_grips = np.column_stack((edges, heights))
            for index, (edge, height) in enumerate(self._width_grips):
                marks += [Dots(edge, height, "paper", 9), Dots(edge, height, series(index), 8, hollow=True)]
        return marks

    def press(self, touch: Touch) -> Drag | None:
        if (handles := self._handles) is None:
            return None
        frame, axis = touch.frame, self._store.view.axes[0]
        if frame.y.share(touch.y) > _RAIL:
            x, y = self._width_grips.T
            index = nearest(touch, frame.px(x), frame.py(y))
            return None if index is None or touch.secondary else self._drag_width(handles, index)
        index = nearest(touch, frame.px(handles.positions[:, axis]), np.array(touch.pixel.y()))
        if not touch.secondary:
            return self._drag_position(handles, index, touch)
        if index is not None:
            self._apply(f"Remove {handles.noun}", lambda d, held: handle_edits.removed(d, held, index))
        return None

    def _drag_position(self, handles: Handles, index: int | None, touch: Touch) -> Drag:
        store, axis = self._store, self._store.view.axes[0]
        gesture = store.begin(f"{'Add' if index is None else 'Move'} {handles.noun}")
        self._last = index

        def move(to: Touch) -> None:
            position = np.array(store.view.held[:-1] if index is None else handles.positions[index])
            position[axis] = settled(store.state, (to.x, 0))[0]
            if index is None:
                gesture.preview(lambda document: handle_edits.added(document, handles, position))
            else:
                gesture.preview(lambda document: handle_edits.moved(document, handles, index, position))

        if index is None:
            move(touch)
        return Drag(move, gesture.commit)

    def _drag_width(self, handles: Handles, index: int) -> Drag:
        gesture, axis = self._store.begin("Change width"), self._store.view.axes[0]

        def move(to: Touch) -> None:
            least = (to.frame.x.high - to.frame.x.low) / 300
            reach = float(f"{max(abs(to.x - handles.positions[index, axis]), least):.3g}")
            gesture.preview(lambda document: handle_edits.widened(document, handles, index, axis, reach))

        return Drag(move, gesture.commit)

    def _apply(self, label: str, edit: Callable[[Document, Handles], Document]) -> None:
        if (handles := self._handles) is not None:
            self._store.apply(label, lambda document: edit(document, handles))

    def _added_in_gap(self, document: Document, handles: Handles) -> Document:
        view = self._store.view
        edges = np.sort([*document.data.ranges[view.axes[0]], *handles.positions[:, view.axes[0]]])
        position, widest = np.array(view.held[:-1]), int(np.argmax(np.diff(edges)))
        position[view.axes[0]] = edges[widest : widest + 2].mean()
        return handle_edits.added(document, handles, position)

    def _without_last(self, document: Document, handles: Handles) -> Document:
        """Remove the handle that was touched last, or else the final one."""
        count = len(handles.positions)
        index, self._last = self._last if self._last is not None and self._last < count else count - 1, None
        return handle_edits.removed(document, handles, index) if count else document
