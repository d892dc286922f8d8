"""Residuals, as lines and as the areas that the loss adds up: squares, under least squares."""

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.marks import Boxes, Mark, Segments
from regviz.queries.costs import Costed, Costs
from regviz.queries.results import Results
from regviz.scene.state import State


class Residuals(Layer):
    name = "residuals"
    switch = Switch("Residuals", "A line from each point to its prediction: the training errors.", "R")
    watches = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.shown_fold is None

    def wants(self, state: State) -> list[Costed]:
        return [Costed.of(state.scene)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (found := results.value(Costed)) is None:
            return NOTHING
        data = results.query(Costed).data.training
        return Drawing([self.mark(state, data, data.column(state.view.axes[0]), found)])

    def mark(self, state: State, data: Sample, x: Floats, found: Costs) -> Mark:
        few = data.n <= 200
        return Segments(x, data.y, x, data.y - found.residuals, "train", 1.5 if few else 1, alpha=0.85 if few else 0.4)


class ResidualSquares(Residuals):
    name = "squares"
    switch = Switch("Residual squares", "Each point’s loss as an area. The fit makes their total smallest.")

    @np.errstate(all="ignore")
    def mark(self, state: State, data: Sample, x: Floats, found: Costs) -> Mark:
        """Each is as tall as its residual, so its width is its cost over that."""
        usual = data.usual_weight if state.document.points.roles.weighing else 1.0
        if not found.loss.bend:  # the cost is only a length, so any width will do for all
            usual = usual ** (0.5 if data.has_error_bars else 1) * 25 / np.ptp(state.view.y_range)
        widths, few = np.nan_to_num(found.costs / np.abs(found.residuals)) / usual, data.n <= 100
        return Boxes(
            x, data.y, x, data.y - found.residuals, "train", alpha=0.16 if few else 0.04, outlined=few, widths=widths
        )
