"""Beside the fit, the curve there would be if the penalty counted the intercept too."""

from regviz.figures.charts import fit_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer, Switch
from regviz.figures.layers.fit import FitCurve
from regviz.figures.looks import series
from regviz.figures.marks import Curve
from regviz.queries.intercept import AllPenalisedCurve
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State

_COLOUR = series(5)


class PenalisedIntercept(Layer):
    name = "penalised-intercept"
    switch = Switch("Penalised intercept", "The fit there would be if the penalty shrank the intercept too.")
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.shown_fold is None

    def wants(self, state: State) -> list[AllPenalisedCurve]:
        return [AllPenalisedCurve(state.document.model, state.document.data, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        document = state.document
        if (curve := results.value(AllPenalisedCurve)) is None:
            return Drawing(note=(results.refusal() or "") if document.data.n else "")
        legend = [Swatch("Intercept free", fit_colour(document))] * FitCurve().is_on(state)
        legend.append(Swatch("Intercept penalised", _COLOUR, "dashed"))
        note = "" if document.model.is_penalised else "With no penalty the two curves are the same."
        return Drawing([Curve(*curve, _COLOUR, 3, dashed=True, key="curve")], tuple(legend), note)
