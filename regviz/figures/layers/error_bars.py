"""Each point's standard error, as a bar with a cap at each end."""

from collections.abc import Hashable

import numpy as np

from regviz.figures.layer import Drawing, Layer
from regviz.figures.marks import Segments
from regviz.figures.places import shown
from regviz.queries.results import Results
from regviz.scene.state import State

_MOST_CAPPED = 200


class ErrorBarMarks(Layer):
    name = "error-bars"

    def applies(self, state: State) -> bool:
        return state.document.data.has_error_bars

    def drawn_from(self, state: State, results: Results) -> Hashable:
        return state.document.data, state.view.axes, state.view.x_range

    def draw(self, state: State, results: Results) -> Drawing:
        data, (left, right) = state.document.data, state.view.x_range
        (x, y), errors, few = shown(data, state.view), np.asarray(data.errors), data.n <= _MOST_CAPPED
        marks = [
            Segments(x, y - errors, x, y + errors, "point", 1.5 if few else 1, alpha=0.7 if few else 0.3, key="bars")
        ]
        if few:
            across, ends, half = np.tile(x, 2), np.append(y - errors, y + errors), 0.006 * (right - left)
            marks.append(Segments(across - half, ends, across + half, ends, "point", 1.5, alpha=0.7, key="caps"))
        return Drawing(marks, cached=not few)
