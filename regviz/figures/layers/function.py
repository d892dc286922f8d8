"""The share of the fit that comes from the highlighted basis function."""

from regviz.figures.figure import Swatch
from regviz.figures.hues import function_colours
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Curve
from regviz.queries.inspection import BasisShown
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class HighlightedFunction(Layer):
    name = "function"
    watches = ("function",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.pointer.function is not None and state.document.hand is None

    def wants(self, state: State) -> list[BasisShown]:
        return [BasisShown(state.model, state.document.data, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        picture, index = results.value(BasisShown), state.pointer.function or 0
        if picture is None or index >= picture.functions.shape[1]:
            return NOTHING
        intercept = picture.expansion.intercept
        share = (intercept or 0) + picture.weighted()[:, index]
        title = f"{'' if intercept is None else 'Intercept + '}weighted {picture.expansion.names[index]}"
        colour = function_colours(state, picture.expansion.names)[index]
        return Drawing([Curve(picture.positions, share, colour, 2.5)], (Swatch(title, colour),))
