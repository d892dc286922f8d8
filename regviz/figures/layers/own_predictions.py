"""On a slice, the points do not share the curve's other inputs, so each has a prediction of its own."""

from regviz.figures.charts import fit_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.layers.groups import shows_levels
from regviz.figures.looks import dot_size
from regviz.figures.marks import Dots
from regviz.figures.places import colouring_category
from regviz.queries.fits import FittedValues
from regviz.queries.results import Results
from regviz.scene.state import State

_MOST_RINGS = 400
_MOST_BOLD = 60  # more full-sized rings would bury the points


class OwnPredictions(Layer):
    name = "own-predictions"
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        data = state.document.data
        off_the_curves = data.d - (colouring_category(data, state.view) is not None) > 1
        return off_the_curves and data.groups is None and state.document.hand is None and state.shown_fold is None

    def wants(self, state: State) -> list[FittedValues]:
        return [FittedValues(state.model, state.document.data)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (fitted := results.value(FittedValues)) is None or not len(fitted):
            return NOTHING
        data = results.query(FittedValues).data
        curve = () if shows_levels(state) else (Swatch("Fit with the other inputs held", fit_colour(state.document)),)
        if data.n > _MOST_RINGS:
            return Drawing(legend=curve)
        scale, alpha = (1.0, 1.0) if data.n <= _MOST_BOLD else (0.7, 0.45)
        rings = Dots(
            data.column(state.view.axes[0]), fitted, "train", scale * dot_size(data.n), hollow=True, alpha=alpha
        )
        return Drawing([rings], (*curve, Swatch("Each point’s own prediction", "train", "ring")))
