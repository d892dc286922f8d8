"""Residuals, as lines and as the squares that least squares adds up."""

from typing import Any

from regviz.arrays import Floats
from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.marks import Boxes, Mark, Segments
from regviz.queries.fits import FittedValues
from regviz.queries.inspection import ByHand
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State


class Residuals(Layer):
    name = "residuals"
    switch = Switch("Residuals", "A line from each point to its prediction: the training errors.", "R")
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.shown_fold is None

    def wants(self, state: State) -> list[Query[Any]]:
        document = state.document
        if document.hand is not None:
            return [ByHand(document.model, document.data, document.hand, Transect.across(state.view))]
        return [FittedValues(state.model, document.data)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (hand := results.value(ByHand)) is not None:
            data, fitted = results.query(ByHand).data, hand.fitted
        elif (values := results.value(FittedValues)) is not None:
            data, fitted = results.query(FittedValues).data, values
        else:
            return NOTHING
        return Drawing([self.mark(data.column(state.view.axes[0]), data.y, fitted)])

    def mark(self, x: Floats, y: Floats, fitted: Floats) -> Mark:
        return Segments(x, y, x, fitted, "train", 1.5 if len(x) <= 200 else 1, alpha=0.85 if len(x) <= 200 else 0.4)


class ResidualSquares(Residuals):
    name = "squares"
    switch = Switch("Residual squares", "Each residual squared. Least squares makes their total area smallest.")

    def mark(self, x: Floats, y: Floats, fitted: Floats) -> Mark:
        return Boxes(
            x,
            y,
            x,
            fitted,
            "train",
            alpha=0.16 if len(x) <= 100 else 0.04,
            outlined=len(x) <= 100,
            square=True,
        )
