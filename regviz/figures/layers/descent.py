"""The fit at the optimiser's current step: a curve or, on a map, its contours."""

from typing import Any

from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.layers.maps import mapped
from regviz.figures.looks import DESCENT_COLOUR
from regviz.figures.marks import Contours, Curve, Mark
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.queries.surfaces import predictor_for
from regviz.scene.state import State


class DescentCurve(Layer):
    """It imports the optimisers only once their panel is open, which keeps them out of start-up."""

    name = "descent"
    on_maps = True

    def applies(self, state: State) -> bool:
        return "descent" in state.view.panels

    def wants(self, state: State) -> list[Query[Any]]:
        from regviz.queries.descent import ContoursAtStep, CurveAtStep, Descent

        descent, step = Descent.of(state.document, state.view), state.view.descent_step
        if state.view.shows_output:
            return [CurveAtStep(descent, step, Transect.across(state.view))]
        return [ContoursAtStep(descent, step, mapped(state, predictor_for(state, None)))]

    def draw(self, state: State, results: Results) -> Drawing:
        from regviz.queries.descent import ContoursAtStep, CurveAtStep

        marks: list[Mark]
        if reached := results.value(CurveAtStep):
            step, marks = reached[0], [Curve(*reached[1], DESCENT_COLOUR, 3, key="descent")]
        elif mapped_at := results.value(ContoursAtStep):
            step, lines = mapped_at
            marks = [Contours(lines, "paper", 3.5, alpha=0.6), Contours(lines, DESCENT_COLOUR, 1.75, alpha=1)]
        else:
            return NOTHING
        return Drawing(marks, (Swatch(f"Step {step:,}", DESCENT_COLOUR),))
