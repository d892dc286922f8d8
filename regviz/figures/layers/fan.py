"""The model at several quantiles: a fan that shows how y spreads at each x."""

from itertools import pairwise

import numpy as np

from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.marks import Band, Curve, Label, Mark
from regviz.models.loss import QuantileLoss
from regviz.queries.costs import Fanned
from regviz.queries.fits import Polyline
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.settings import LossSettings
from regviz.scene.state import State
from regviz.scene.view import View

_CROSSING = "Some of the quantile curves cross, as each is fitted by itself."


class QuantileFan(Layer):
    name = "fan"
    switch = Switch("Quantile fan", "The model at several quantiles. Choose which under Inspect, in Loss.", "Q")
    reveals_fit = True

    def wants(self, state: State) -> list[Fanned]:
        document, view = state.document, state.view
        if QuantileLoss not in document.model.traits.losses or not document.data.n:
            return []
        model = document.model.with_values({"loss": "quantile", "quantile": 0.5})
        return [Fanned(model, document.data, view.settings(LossSettings).quantiles, Transect.across(view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if QuantileLoss not in state.document.model.traits.losses:
            return Drawing(note="This model has no quantiles. Choose a line or a basis model.")
        if (curves := results.value(Fanned)) is None:
            return NOTHING
        quantiles, x = results.query(Fanned).quantiles, curves[0][0]
        heights = [y if np.array_equal(own, x) else np.interp(x, own, y) for own, y in curves]
        marks: list[Mark] = [
            Band(x, heights[index], heights[-1 - index], "accent", 0.09, key=f"fan {quantiles[index]:.0%} band")
            for index in range(len(curves) // 2)
        ]
        for quantile, curve in zip(quantiles, curves, strict=True):
            marks.append(Curve(*curve, "accent", 1.5, alpha=0.8, key=f"fan {quantile:.0%}"))
        marks += [label for each in zip(quantiles, curves, strict=True) for label in _named(*each, state.view)]
        low, high = state.document.data.ranges[state.view.axes[0]]
        inside, slack = (x >= low) & (x <= high), 0.01 * np.ptp(state.view.y_range)
        crossing = any((lower - upper > slack)[inside].any() for lower, upper in pairwise(heights))
        return Drawing(marks, note=_CROSSING * (crossing and not state.staging.in_lesson))


def _named(quantile: float, curve: Polyline, view: View) -> list[Label]:
    """Near where it leaves the frame on the right."""
    (x, y), (left, right), (low, high) = curve, view.x_range, view.y_range
    margin = 0.04 * (high - low)
    seen = np.flatnonzero((x <= right - 0.05 * (right - left)) & (y > low + margin) & (y < high - margin))
    return [
        Label(x[last], y[last], f"{quantile:.0%}", "accent", anchor=(0.5, 0.5), offset=(0, 0), size=13, bold=True,
              backed=True, key=f"fan {quantile:.0%} name")
        for last in seen[-1:]
    ]  # fmt: skip
