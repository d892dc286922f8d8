"""The fitted curve."""

from regviz.figures.charts import fit_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.layers.groups import shows_levels
from regviz.figures.marks import Curve
from regviz.queries.fits import Traced
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class FitCurve(Layer):
    name = "fit"
    switch = Switch("Fit", "The curve that the model fits to the points, apart from any test set.")
    watches = ("hovered_fold",)

    def applies(self, state: State) -> bool:
        return state.shows_fit and state.document.hand is None and not shows_levels(state)

    def wants(self, state: State) -> list[Traced]:
        return [Traced(state.model, state.document.data, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (curve := results.value(Traced)) is None:
            return NOTHING
        if state.shown_fold is None:
            return Drawing([Curve(*curve, fit_colour(state.document), 3, key="fit")])
        partition = state.document.partition
        if partition.test_set is not None or partition.forward:  # it is the fold's own fit, or has seen the future
            return NOTHING
        return Drawing([Curve(*curve, "faint", 1.5, key="whole fit")], (Swatch("Fit to all points", "faint"),))
