"""On a slice, the points do not share the curve's other inputs, so each has a prediction of its own."""

from regviz.queries.fits import FittedValues
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.plot.dots import Dots, dot_size
from regviz.ui.plot.figure import Swatch
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State

_MOST_RINGS = 400


class OwnPredictions(Layer):
    name = "own-predictions"
    watches = ("shown_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.document.data.d > 1 and state.document.hand is None and state.pointer.shown_fold is None

    def wants(self, state: State) -> list[FittedValues]:
        return [FittedValues(state.document.model, state.document.data)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (fitted := results.value(FittedValues)) is None or not len(fitted):
            return NOTHING
        data, curve = results.query(FittedValues).data, Swatch("Fit with the other inputs held", "accent")
        if data.n > _MOST_RINGS:
            return Drawing(keys=(curve,))
        rings = Dots(data.column(state.view.axes[0]), fitted, "train", dot_size(data.n), hollow=True)
        return Drawing([rings], (curve, Swatch("Each point’s own prediction", "train", "ring")))
