"""Fitting by hand. A straight line has two handles; any curve can be dragged up and down."""

import numpy as np

from regviz.arrays import Floats
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Curve, Dots, Mark
from regviz.queries.inspection import ByHand, HandFit, predict_by_hand
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class HandCurve(Layer):
    name = "hand"

    def applies(self, state: State) -> bool:
        return state.document.hand is not None

    def wants(self, state: State) -> list[ByHand]:
        document = state.document
        return [ByHand(document.model, document.data, document.hand or (), Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (fit := results.value(ByHand)) is None:
            return Drawing(note=results.refusal() or "") if results.refusal() else NOTHING
        marks: list[Mark] = [Curve(*fit.curve, "guess", 3, key="fit")]
        x, y = hand_grips(results.query(ByHand), fit)
        marks += [Dots(x, y, "paper", 17), Dots(x, y, "guess", 17, hollow=True), Dots(x, y, "guess", 8)]
        return Drawing(marks, (Swatch("Your fit", "guess"),))


def hand_grips(query: ByHand, fit: HandFit) -> tuple[Floats, Floats]:
    """A handle for each free number, where there are at most the two of a line."""
    if fit.expansion is None:
        return np.empty(0), np.empty(0)
    shares = [] if len(fit.expansion.weights) != 1 else [0.8] if fit.expansion.intercept is None else [0.2, 0.8]
    x = query.line.low + np.array(shares) * (query.line.high - query.line.low)
    return x, predict_by_hand(fit.expansion, query.hand, query.line.inputs(x, query.data))
