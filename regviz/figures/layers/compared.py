"""The curves of the comparison table's models."""

from regviz.figures.charts import candidate_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer
from regviz.figures.layers.fit import FitCurve
from regviz.figures.layers.groups import shows_levels
from regviz.figures.marks import Curve
from regviz.queries.fits import Traced
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.settings import ComparisonSettings
from regviz.scene.state import State


class ComparedCurves(Layer):
    name = "compared"
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        view = state.view
        overlaid = view.settings(ComparisonSettings).mode == "table"
        return "comparison" in view.panels and overlaid and state.shown_fold is None

    def wants(self, state: State) -> list[Traced]:
        return [Traced(row.model, state.document.data, Transect.across(state.view)) for row in state.document.compared]

    def draw(self, state: State, results: Results) -> Drawing:
        document, marks, legend = state.document, [], []
        few, fit_is_drawn = len(document.compared) <= 6, FitCurve().is_on(state)
        for index, row in enumerate(document.compared):
            if document.is_current(row) and shows_levels(state):  # each level's curve has a colour of its own
                continue
            if row.inputs is None and (curve := results.value(Traced, index)) is not None:
                colour, key = candidate_colour(index), f"row {index + 1}"
                legend.append(Swatch(row.title or row.model.describe(), colour))
                if not (fit_is_drawn and document.is_current(row)):
                    marks.append(Curve(*curve, colour, 1.75 if few else 1, alpha=1 if few else 0.45, key=key))
        return Drawing(marks, tuple(legend) if len(legend) <= 4 else ())  # the table is the key to more
