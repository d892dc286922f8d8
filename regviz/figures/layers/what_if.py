"""What if there were a point here?"""

from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Curve, Dots
from regviz.figures.places import row_at
from regviz.queries.inspection import WithPoint
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class WhatIf(Layer):
    name = "what-if"
    watches = ("trial",)
    reveals_fit = True

    def wants(self, state: State) -> list[WithPoint]:
        if (place := state.pointer.trial) is None:
            return []
        return [WithPoint(state.model, state.document.data, row_at(state.view, place), Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (curve := results.value(WithPoint)) is None:
            return NOTHING
        row = results.query(WithPoint).row
        marks = (
            Curve(*curve, "guess", 2.5, dashed=True),
            Dots(row[state.view.axes[0]], row[-1], "guess", 11, hollow=True),
        )
        return Drawing(marks, (Swatch("With a point here", "guess", "dashed"),))
