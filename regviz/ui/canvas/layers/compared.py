"""The curves of the comparison table's models."""

from regviz.queries.fits import Traced
from regviz.queries.slices import Transect
from regviz.ui.canvas.layer import Drawing, Layer
from regviz.ui.plot.charts import candidate_colour
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.lines import Curve
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State


class ComparedCurves(Layer):
    name = "compared"
    watches = ("shown_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        view = state.view
        overlaid = view.options.get("comparison.mode") != "side-by-side"
        return "comparison" in view.panels and overlaid and state.pointer.shown_fold is None

    def wants(self, state: State) -> list[Traced]:
        return [Traced(row.model, state.document.data, Transect.across(state.view)) for row in state.document.compared]

    def draw(self, state: State, results: Results) -> Drawing:
        marks, keys, few = [], [], len(state.document.compared) <= 6
        for index, row in enumerate(state.document.compared):
            if (curve := results.value(Traced, index)) is not None:
                marks.append(
                    Curve(*curve, candidate_colour(state.document, index), 1.75 if few else 1, alpha=1 if few else 0.45)
                )
                keys.append(Swatch(row.model.describe(), candidate_colour(state.document, index)))
        return Drawing(marks, tuple(keys) if few else ())  # the table is the key to more
