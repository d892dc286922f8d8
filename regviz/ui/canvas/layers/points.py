"""The points. Those being dragged are drawn apart, so that the rest can be kept as a picture."""

from collections.abc import Hashable

import numpy as np

from regviz.arrays import Floats
from regviz.data.dataset import Dataset
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.canvas.places import shown
from regviz.ui.plot.dots import MOST_STAMPS, Dots, dot_size
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State

_WORTH_CACHING = 300


class StillPoints(Layer):
    """A layer of the points that are not moving, redrawn only when they or their look changes."""

    watches = ("dragged_from", "shown_fold")

    def __init__(self) -> None:
        self._drawn_for: Hashable = None
        self._drawing = NOTHING

    def look(self, state: State) -> Hashable:
        """What the marks depend on, apart from the points."""
        return state.pointer.shown_fold is None

    def marks(self, state: State, data: Dataset, still: slice | np.ndarray) -> list[Dots]:
        raise NotImplementedError

    def draw(self, state: State, results: Results) -> Drawing:
        pointer = state.pointer
        data = pointer.dragged_from or state.document.data
        moving = pointer.selection[pointer.selection < data.n] if pointer.dragged_from else ()
        lifted = len(moving) > 0 and (data.n <= MOST_STAMPS or len(moving) > 1)  # one point is lost in a density
        if (key := (data, lifted, state.view.axes, self.look(state))) != self._drawn_for:
            still = np.delete(np.arange(data.n), moving) if lifted else slice(None)
            self._drawn_for = key
            self._drawing = Drawing(self.marks(state, data, still), cached=data.n > _WORTH_CACHING)
        return self._drawing


def places(state: State, data: Dataset, rows: slice | np.ndarray) -> tuple[Floats, Floats]:
    x, y = shown(data, state.view)
    return x[rows], y[rows]


class Points(StillPoints):
    name = "points"

    def applies(self, state: State) -> bool:
        return "fold-colours" not in state.view.layers

    def marks(self, state: State, data: Dataset, still: slice | np.ndarray) -> list[Dots]:
        return [Dots(*places(state, data, still), "point", dot_size(data.n), alpha=1 if data.n <= 400 else 0.7)]


class MovingPoints(Layer):
    name = "selection"
    watches = ("selection", "dragged_from")
    on_maps = True

    def draw(self, state: State, results: Results) -> Drawing:
        data, selection = state.document.data, state.pointer.selection
        if not len(selection):
            return NOTHING
        x, y = places(state, data, selection)
        size = dot_size(data.n)
        marks = [Dots(x, y, "accent", size + 9, hollow=True)] if len(selection) <= 2000 else []
        if state.view.shows_output or state.pointer.dragged_from or not marks:
            marks.append(Dots(x, y, "accent", size))
        return Drawing(marks)
