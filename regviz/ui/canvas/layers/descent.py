"""The curve at the optimiser's current step."""

from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State


class DescentCurve(Layer):
    name = "descent"

    def draw(self, state: State, results: Results) -> Drawing:
        return NOTHING
