"""The user's sketch and, once the fit is revealed, where the two differ."""

import math
from typing import Any

import numpy as np

from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer
from regviz.figures.marks import Band, Curve, Dots, Mark
from regviz.queries.differences import SketchAgainstFit
from regviz.queries.fits import Traced
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State

_MOST_CORNERS = 24


class SketchedCurve(Layer):
    name = "sketch"
    watches = ("sketching", "hovered_fold")

    def applies(self, state: State) -> bool:
        return bool(state.document.sketch.x)

    def wants(self, state: State) -> list[Query[Any]]:
        document, view, line = state.document, state.view, Transect.across(state.view)
        if not state.shows_fit or not document.sketch.has_width:
            return []
        size = (view.x_range[1] - view.x_range[0], view.y_range[1] - view.y_range[0])
        against = SketchAgainstFit(state.model, document.data, document.sketch, line, size)
        return [Traced(state.model, document.data, line), against]

    def draw(self, state: State, results: Results) -> Drawing:
        sketch = state.document.sketch
        marks: list[Mark] = [Curve(sketch.x, sketch.y, "guess", 3, key="sketch")]
        legend = [Swatch("Your sketch", "guess")]
        if state.pointer.sketching and len(sketch.x) <= _MOST_CORNERS:
            marks.append(Dots(sketch.x, sketch.y, "guess", 8, shape="square"))
        if (curve := results.value(Traced)) is not None and sketch.has_width and len(curve[0]):
            x = np.linspace(sketch.x[0], sketch.x[-1], 800)
            marks.insert(0, Band(x, sketch.at(x), np.interp(x, *curve), "guess", 0.2))
            legend.append(Swatch("Where they differ", "guess", "area"))
        gap = results.value(SketchAgainstFit)
        note = f"{math.floor(100 * gap.close_share)}% of your sketch is close to the fit." if gap else ""
        return Drawing(marks, tuple(legend), note)
