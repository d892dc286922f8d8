"""The curve at the optimiser's current step."""

from typing import Any

from regviz.analysis.query import Query
from regviz.analysis.slices import Line
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.plot.figure import Key
from regviz.ui.plot.lines import Curve
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State

DESCENT_COLOUR = "series1"


class DescentCurve(Layer):
    """It imports the optimisers only once their panel is open, which keeps them out of start-up."""

    name = "descent"

    def applies(self, state: State) -> bool:
        return "descent" in state.view.panels

    def wants(self, state: State) -> list[Query[Any]]:
        from regviz.analysis.descending import CurveAtStep, Descent, shown_step

        return [CurveAtStep(Descent.of(state.document, state.view), shown_step(state.view), Line.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        from regviz.analysis.descending import CurveAtStep

        if (reached := results.value(CurveAtStep)) is None:
            return NOTHING
        step, curve = reached
        return Drawing([Curve(*curve, DESCENT_COLOUR, 3)], (Key(f"Step {step:,}", DESCENT_COLOUR),))
