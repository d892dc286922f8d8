"""Bands for a linear smoother f(x) = w(x) · y, whose variance is σ² ‖w(x)‖²."""

import numpy as np

from regviz.arrays import Floats
from regviz.models.capabilities import Bands

ASSUMES = (
    "Assumes independent Gaussian noise of one size, and ignores the bias of smoothing: "
    "the bands surround the smoothed truth."
)


def smoother_bands(sse: float, leverage: Floats, at_points: Floats, at_places: Floats) -> Bands | None:
    """From ‖w‖² at the points and the places. σ² = SSE / ν, with ν = n − 2 tr L + tr LᵀL."""
    freedom = float(len(leverage) - 2 * leverage.sum() + at_points.sum())
    if not freedom >= 0.5:  # the curve all but passes through the points, which leaves no noise to measure
        return None
    from scipy.special import stdtrit

    scale = float(stdtrit(freedom, 0.975)) * (sse / freedom) ** 0.5
    return Bands(scale * np.sqrt(at_places), scale * np.sqrt(1 + at_places), ASSUMES)
