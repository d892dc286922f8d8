"""The basis functions times their weights, which add up to the fit."""

import numpy as np

from regviz import text
from regviz.figures.figure import Swatch
from regviz.figures.hues import by_colour, function_colours
from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.marks import Band, Curve, Mark
from regviz.models.traits import Inside
from regviz.queries.inspection import BasisShown
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State

_MOST_NAMED = 5


class WeightedFunctions(Layer):
    """Each stands on the intercept, so that it is drawn among the points and not far below them."""

    name = "weighted"
    switch = Switch(
        "Weighted basis functions", "Each function times its weight, above the intercept. They add up to the fit."
    )
    reveals_fit = True

    def applies(self, state: State) -> bool:
        document = state.document
        return document.model.traits.inside is Inside.BASIS_FUNCTIONS and document.data.n > 0 and document.hand is None

    def wants(self, state: State) -> list[BasisShown]:
        return [BasisShown(state.model, state.document.data, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (basis := results.value(BasisShown)) is None:
            return NOTHING
        x, intercept = basis.positions, basis.expansion.intercept
        ground = np.full(len(x), intercept or 0.0)
        pieces, colours = ground + basis.weighted().T, function_colours(state, basis.expansion.names)
        marks: list[Mark] = [Curve(x, ground, "faint", 1.25, dashed=intercept is not None, key="intercept")]
        legend = [] if intercept is None else [Swatch("Intercept", "faint", "dashed")]
        if len(pieces) > _MOST_NAMED:
            marks += [Curve(x, pieces[which], colour, 1.5) for colour, which in by_colour(colours, len(pieces))]
            return Drawing(marks, tuple(legend))
        for index, (piece, name) in enumerate(zip(pieces, basis.expansion.names, strict=False)):
            marks += [
                Band(x, ground, piece, colours[index], 0.12),
                Curve(x, piece, colours[index], 2, key=f"function {index + 1}"),
            ]
            peak = float(x[np.abs(piece - ground).argmax()])
            legend.append(Swatch(f"{text.rounded(basis.expansion.weights[index])} {name}", colours[index], at=peak))
        return Drawing(marks, tuple(legend))
