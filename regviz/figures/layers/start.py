"""The curve that a formula's fit went downhill from."""

from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Curve
from regviz.queries.parameters import StartCurve
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.starts import is_started
from regviz.scene.state import State


class Start(Layer):
    name = "start"
    watches = ("hovered_fold",)

    def applies(self, state: State) -> bool:
        return is_started(state.document.model) and state.document.hand is None and state.shown_fold is None

    def wants(self, state: State) -> list[StartCurve]:
        return [StartCurve(state.document.model, state.document.data, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (curve := results.value(StartCurve)) is None or not len(curve[0]):
            return NOTHING
        return Drawing([Curve(*curve, "guess", 1.5, dashed=True)], (Swatch("Start", "guess", "dashed"),))
