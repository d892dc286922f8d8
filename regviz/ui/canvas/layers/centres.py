"""A basis's centres on the map, each in a ring one width away."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt

from regviz.arrays import Floats, Ints
from regviz.models.capabilities import Handles
from regviz.queries.surfaces import Placed
from regviz.scene import handles as handle_edits
from regviz.scene.document import Document
from regviz.scene.view import View
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.canvas.places import nearest, settled
from regviz.ui.canvas.tools import TOOLS
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.lines import Curve, Segments
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import Gesture, State, Store

SHOWN = "inputs.centres"
_MOST_RINGS = 40
_MOST_GRIPS = 9
_CIRCLE = np.append(np.exp(1j * np.linspace(0, 2 * np.pi, 49)), complex(np.nan, np.nan))


def shows_centres(view: View) -> bool:
    return view.options.get(SHOWN) is not False


def in_emptiest_place(document: Document, handles: Handles) -> Document:
    """One more centre, on the point that is furthest from all the others."""
    data = document.data
    spreads = np.array([high - low or 1 for low, high in data.ranges[:-1]])
    places = data.x[:: data.n // 1000 + 1] if data.n else np.mean(data.ranges[:-1], axis=1)[None]
    gaps = np.full(len(places), np.inf)
    with np.errstate(over="ignore"):
        for centre in handles.positions:
            gaps = np.minimum(gaps, (((places - centre) / spreads) ** 2).sum(axis=1))
    return handle_edits.added(document, handles, places[np.argmax(gaps)])


class Centres(Layer):
    name = "centres"
    watches = ("function", "hover")
    on_curves, on_maps = False, True

    def __init__(self) -> None:
        self._handles: Handles | None = None
        self._active, self._last = np.empty(0, np.intp), 0
        self._gesture: Gesture | None = None

    def applies(self, state: State) -> bool:
        return shows_centres(state.view)

    def wants(self, state: State) -> list[Placed]:
        return [Placed(state.document.model, state.document.data)]

    def draw(self, state: State, results: Results) -> Drawing:
        self._handles = handles = results.value(Placed)
        if handles is None:
            return NOTHING
        x, y = handles.positions[:, state.view.axes].T
        marks: list[Mark] = []
        self._active = np.empty(0, np.intp)
        if len(grips := _grips(handles, state.view)):
            assert handles.widths is not None
            across, up = handles.widths[:, state.view.axes].T
            rings = x[:, None] + across[:, None] * _CIRCLE.real, y[:, None] + up[:, None] * _CIRCLE.imag
            self._active = active = self._with_grips(state, x, y)
            if len(active) < len(x):
                marks.append(Curve(rings[0].ravel(), rings[1].ravel(), "paper", 1, alpha=0.3))
            marks.append(Curve(rings[0][active].ravel(), rings[1][active].ravel(), "held", 2))
            marks.append(Segments(x[active], y[active], grips[active, 0], grips[active, 1], "held", dashed=True))
            if (lit := state.pointer.function) is not None and lit < len(x):
                marks.append(Curve(rings[0][lit], rings[1][lit], "paper", 3))
            marks.append(Dots(grips[active, 0], grips[active, 1], "held", 9))
        marks.append(Dots(x, y, "held", 15 if len(x) <= _MOST_RINGS else 8, shape="cross"))
        return Drawing(marks)

    def _with_grips(self, state: State, x: Floats, y: Floats) -> Ints:
        """All of a few rings or, of many, only that of the centre last pointed at: more would bury the map."""
        if len(x) <= _MOST_GRIPS:
            return np.arange(len(x))
        if (hover := state.pointer.hover) is not None:
            width, height = np.ptp(state.view.x_range), np.ptp(state.view.y_range)
            gaps = np.hypot((x - hover[0]) / width, (y - hover[1]) / height)
            if gaps.min() < 0.025 and (self._gesture is None or not self._gesture.live):
                self._last = int(np.argmin(gaps))
        return np.array([min(self._last, len(x) - 1)])

    def press(self, store: Store, touch: Touch) -> Drag | None:
        handles, view, frame = self._handles, store.view, touch.frame
        if handles is None or not TOOLS[store.pointer.tool].grabs_points or store.pointer.what_if:
            return None
        centres = handles.positions[:, view.axes]
        x, y = np.vstack((centres, _grips(handles, view)[self._active])).T
        if (found := nearest(touch, frame.px(x), frame.py(y))) is None:
            return None
        on_ring = found >= len(centres)
        self._last = index = int(self._active[found - len(centres)]) if on_ring else found
        if touch.secondary and not on_ring:
            store.apply("Remove centre", lambda document: handle_edits.removed(document, handles, index))
            return Drag(lambda _: None)
        if touch.button != Qt.MouseButton.LeftButton:
            return None

        def moved(document: Document, to: Touch) -> Document:
            position = handles.positions[index].copy()
            position[list(view.axes)] = settled(store.state, (x[index] + to.x - touch.x, y[index] + to.y - touch.y))
            return handle_edits.moved(document, handles, index, position)

        def widened(document: Document, to: Touch) -> Document:
            """So that the ring passes through the pointer."""
            assert handles.widths is not None
            across, up = handles.widths[index, view.axes]
            reach = np.hypot(to.x - x[index], (to.y - y[index]) * across / up)
            least = (frame.x.high - frame.x.low) / 100
            return handle_edits.widened(document, handles, index, view.axes[0], float(f"{max(reach, least):.3g}"))

        edit: Callable[[Document, Touch], Document] = widened if on_ring else moved
        self._gesture = gesture = store.begin("Change width" if on_ring else "Move centre")
        return Drag(lambda to: gesture.preview(lambda document: edit(document, to)), gesture.commit)


def _grips(handles: Handles, view: View) -> Floats:
    """Where each ring is dragged: on a diagonal, clear of a grid's other centres, and towards the middle."""
    if handles.widths is None or len(handles.widths) > _MOST_RINGS:
        return np.empty((0, 2))
    centres = handles.positions[:, view.axes]
    inwards = np.where(centres > (sum(view.x_range) / 2, sum(view.y_range) / 2), -1, 1)
    grips: Floats = centres + inwards * handles.widths[:, view.axes] * (0.8, 0.6)
    return grips
