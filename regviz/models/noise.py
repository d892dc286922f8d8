"""The noise that a linear smoother f(x) = l(x) · y leaves, and the t intervals that follow from it."""

import math
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.capabilities import Interval, Intervals
from regviz.models.distributions import t_95
from regviz.models.weights import ErrorBars, Weights

if TYPE_CHECKING:
    from regviz.models.base import Fit

_SIZES = {ErrorBars.RELATIVE: "in proportion to the error bars", ErrorBars.ABSOLUTE: "of the size of the error bars"}

ASSUMES_SMOOTHING = (
    "Assumes independent Gaussian noise of one size, and ignores the bias of smoothing: "
    "the bands surround the smoothed truth."
)
MEDIAN_BAR, WEIGHT_1 = "A new point has the median error bar.", "A new point has weight 1."


class Noise(NamedTuple):
    sigma: float  # of a point of weight 1
    freedom: float  # ν = n − 2 tr L + tr LᵀL, for the whitened hat matrix L; infinite where σ is known
    error_bars: ErrorBars | None = None

    @classmethod
    def of(cls, fit: "Fit", freedom: float) -> Self | None:
        """σ² = SSE / ν. A curve that all but passes through its points leaves no noise to measure."""
        if (error_bars := fit.model.error_bars) is ErrorBars.ABSOLUTE:
            return cls(1.0, math.inf, error_bars)
        return cls((fit.sse / freedom) ** 0.5, freedom, error_bars) if freedom >= 0.5 else None

    def intervals(self, curve: Floats, variances: Floats, assumes: str, weights: Weights) -> Intervals:
        """`variances` are those of the curve in units of σ²: Σ lᵢ² / wᵢ."""
        own, of_new_point = 1.0, ""
        if self.error_bars is not None:
            own, assumes = new_point_variance(weights), assumes.replace("of one size", _SIZES[self.error_bars])
            of_new_point = MEDIAN_BAR
        elif weights is not None:
            assumes, of_new_point = f"{assumes} The noise's variance is divided by each point's weight.", WEIGHT_1
        reach = self.sigma * t_95(self.freedom)
        narrow, wide = reach * np.sqrt(variances), reach * np.sqrt(own + variances)
        return Intervals(
            Interval(curve - narrow, curve + narrow), Interval(curve - wide, curve + wide), assumes, of_new_point
        )


def new_point_variance(weights: Weights) -> float:
    """The square of the median error bar."""
    return 1.0 if weights is None else float(np.median(weights**-0.5)) ** 2
