"""The noise that a linear smoother f(x) = l(x) · y leaves, and the t intervals that follow from it."""

from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.capabilities import Interval, Intervals
from regviz.models.distributions import t_95
from regviz.models.weights import Weights

ASSUMES_SMOOTHING = (
    "Assumes independent Gaussian noise of one size, and ignores the bias of smoothing: "
    "the bands surround the smoothed truth."
)


class Noise(NamedTuple):
    sigma: float  # of a point of weight 1
    freedom: float  # ν = n − 2 tr L + tr LᵀL, for the whitened hat matrix L

    @classmethod
    def estimated(cls, sse: float, freedom: float) -> Self | None:
        """σ² = SSE / ν. A curve that all but passes through its points leaves no noise to measure."""
        return cls((sse / freedom) ** 0.5, freedom) if freedom >= 0.5 else None

    def intervals(self, curve: Floats, variances: Floats, assumes: str, weights: Weights) -> Intervals:
        """`variances` are those of the curve in units of σ²: Σ lᵢ² / wᵢ."""
        if weights is not None:
            assumes += " The noise's variance is divided by each point's weight, and a new point has weight 1."
        reach = self.sigma * t_95(self.freedom)
        narrow, wide = reach * np.sqrt(variances), reach * np.sqrt(1 + variances)
        return Intervals(Interval(curve - narrow, curve + narrow), Interval(curve - wide, curve + wide), assumes)
