"""The model at several quantiles: a fan that shows how y spreads at each x."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from regviz.figures.axis import Axis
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
        marks += _names(quantiles, curves, state.view)
        low, high = state.document.data.ranges[state.view.axes[0]]
        inside, slack = (x >= low) & (x <= high), 0.01 * np.ptp(state.view.y_range)
        crossing = any((lower - upper > slack)[inside].any() for lower, upper in pairwise(heights))
        return Drawing(marks, note=_CROSSING * (crossing and not state.staging.in_lesson))


def _names(quantiles: Sequence[float], curves: Sequence[Polyline], view: View) -> list[Label]:
    """Each as far to the right as it is in the frame, and clear of the others."""
    across, up, names = Axis(*view.x_range), Axis(*view.y_range), list[Label]()
    for quantile, (x, y) in zip(quantiles, curves, strict=True):
        right, high = across.share(x), up.share(y)
        free = (right <= 0.95) & (np.abs(high - 0.5) < 0.46)
        for name in names:
            free &= (np.abs(right - across.share(name.x)) > 0.09) | (np.abs(high - up.share(name.y)) > 0.055)
        names += [
            Label(x[last], y[last], f"{quantile:.0%}", "accent", anchor=(0.5, 0.5), offset=(0, 0), size=13, bold=True,
                  backed=True, key=f"fan {quantile:.0%} name")
            for last in np.flatnonzero(free)[-1:]
        ]  # fmt: skip
    return names
