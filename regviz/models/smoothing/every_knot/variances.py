"""How well the points fix the spline at each knot, by Kalman's filter run both ways as a parallel scan.

The spline is the posterior mean of an integrated Brownian motion. Its posterior variance V, in units of σ², times a
point's weight is that point's leverage. The slope of V against the log of the weights is −Σ lᵢ² / wᵢ.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats
from regviz.models.smoothing.every_knot.banded import COMPLEX_STEP
from regviz.work import checkpoint

Stack = NDArray[Any]  # of 2 × 2 matrices, along its last axis
# A stretch is a stack (3, 2, 2, m) of A, C and H. It turns the information J on (f, f′) at its start into
# H + Aᵀ J (I + C J)⁻¹ A at its end.


def variances(gaps: Floats, weights: Floats, level: float) -> tuple[Floats, Floats]:
    """V and Σ lᵢ² / wᵢ at each knot. The weights sum to 1, and at least two are positive."""
    stepped, penalty = weights * complex(1, COMPLEX_STEP), math.exp(level)
    left, right = _information(gaps, stepped, penalty), _information(gaps[::-1], stepped[::-1], penalty)[..., ::-1]
    across = left[0, 1] - right[0, 1]
    found = 1 / (left[0, 0] + right[0, 0] - stepped - across * across / (left[1, 1] + right[1, 1]))
    return found.real, np.maximum(-found.imag / COMPLEX_STEP, 0)


def _information(gaps: Floats, weights: NDArray[Any], penalty: float) -> Stack:
    """From each knot and those before it."""
    stretches = np.zeros((3, 2, 2, len(weights)), complex)
    (back, drift, seen), gaps = stretches, np.append(0, gaps)
    back[0, 0], back[1, 1], back[0, 1], seen[0, 0] = 1, 1, -gaps, weights
    drift[0, 0], drift[1, 1] = gaps**3 / (3 * penalty), gaps / penalty
    drift[0, 1] = drift[1, 0] = -(gaps**2) / (2 * penalty)
    return np.asarray(_accumulated(stretches)[2])


def _accumulated(stretches: Stack) -> Stack:
    """Each joined to all those before it."""
    if (count := stretches.shape[-1]) > 1:
        checkpoint()
        stretches[..., 1::2] = _accumulated(_joined(stretches[..., : count - 1 : 2], stretches[..., 1::2]))
        stretches[..., 2::2] = _joined(stretches[..., 1 : count - 1 : 2], stretches[..., 2::2])
    return stretches


def _joined(first: Stack, second: Stack) -> Stack:
    (back, drift, seen), (next_back, next_drift, next_seen) = first, second
    (a, b), (c, d) = _times(next_drift, seen)
    inverse = np.array([[1 + d, -b], [-c, 1 + a]]) / ((1 + a) * (1 + d) - b * c)
    carried = _times(inverse, next_back)
    spread = _times(back, _times(inverse, next_drift), back.swapaxes(0, 1))
    return np.array(
        [_times(back, carried), drift + spread, next_seen + _times(next_back.swapaxes(0, 1), seen, carried)]
    )


def _times(product: Stack, *others: Stack) -> Stack:
    for other in others:
        product = product[:, :1] * other[0] + product[:, 1:] * other[1]
    return product
