"""Newton's method in a box, for a function of a few numbers that gives only its values.

With so few, central differences cost no more factorisations than exact derivatives would, and any solver serves.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats

_MOST_STEPS = 60
_FIRST_RADIUS = 1.0
_SETTLED = 3e-5  # the step after this one would be about its square
_NEAR = 0.1
_NO_GAIN, _NO_GAIN_ON_A_RIDGE = 1e-10, 1e-6  # along a long, level ridge the curve stays the same
_COARSE = 1e-10  # rounding that is worth measuring, since its bound is often far too high
_FLAT = 0.3  # a curvature that leaves a coordinate uncertain by about 2


class Summit(NamedTuple):
    point: Floats
    cost: float
    sharp: bool  # it rises plainly in every direction


@cache
def _stencil(size: int) -> tuple[Floats, tuple[np.ndarray, ...]]:
    """A step forward along each axis, a step back, and one forward along each pair."""
    axes, pairs = np.eye(size), np.triu_indices(size, 1)
    return np.vstack((axes, -axes, axes[pairs[0]] + axes[pairs[1]])), pairs


def minimised(
    costs: Callable[[Floats], Floats],
    rounding: Callable[[Floats], float],
    point: Floats,
    low: Floats,
    high: Floats,
    known: Sequence[Summit] = (),
) -> Summit:
    """`costs` takes points as rows. It is also asked just outside the box. Near a known summit, the climb ends."""
    point, size, radius, sharp = np.clip(point, low, high), len(point), _FIRST_RADIUS, False
    cost, (offsets, pairs) = float(costs(point[None])[0]), _stencil(size)

    def tried(step: Floats) -> tuple[Floats, float]:
        there = np.minimum(np.maximum(point + step, low), high)
        return there, float(costs(there[None])[0])

    for _ in range(_MOST_STEPS):
        for summit in known:
            if summit.sharp and summit.cost <= cost and np.abs(summit.point - point).max() < _NEAR:
                return summit
        if (error := rounding(point)) > _COARSE:
            twitches = costs(point + np.array([[1e-8], [-1e-8]]))
            error = min(error, max(3 * abs(twitches.sum() - 2 * cost), np.spacing(abs(cost)), _COARSE / 100))
        h = min(2 * error ** (1 / 3), 0.05)
        if not np.isfinite(rises := costs(point + h * offsets) - cost).all():
            break
        ahead, behind = rises[:size], rises[size : 2 * size]
        slope, curvature = (ahead - behind) / (2 * h), np.diag(ahead + behind)
        curvature[pairs] = curvature[pairs[::-1]] = rises[2 * size :] - ahead[pairs[0]] - ahead[pairs[1]]
        free = np.flatnonzero(np.where(slope > 0, point > low, point < high))
        if not len(free):
            return Summit(point, cost, False)
        bends, axes = np.linalg.eigh(curvature[free][:, free] / h**2)
        sharp, falls = len(free) == size and bool(bends[0] > _FLAT), -slope[free] @ axes
        # Along each axis downhill, even where it bends the wrong way, and no farther than is trusted.
        lengths = falls / np.maximum(np.maximum(np.abs(bends), np.abs(falls) / radius), error / h**2)
        step, hoped = np.zeros(size), float(falls @ lengths) / 2
        step[free] = axes @ lengths
        least_gain = _NO_GAIN if sharp or size < 3 else _NO_GAIN_ON_A_RIDGE
        if (longest := float(np.abs(lengths).max())) < _SETTLED or hoped < max(least_gain, error):
            step[free] = axes @ np.where(np.abs(lengths) < 30 * _SETTLED, lengths, 0)  # too small for costs to judge
            return Summit(np.clip(point + step, low, high), cost, sharp)
        there, lower = tried(step)
        if lower < cost - 1.2 * hoped:  # a long slope, such as the one to no noise at all
            while (farther := tried(2 * step))[1] < lower - error:
                step, longest, (there, lower) = 2 * step, 2 * longest, farther
        while not lower < cost and longest > _SETTLED:
            step, longest = step / 4, longest / 4
            there, lower = tried(step)
        if not lower < cost:
            break
        point, cost, radius = there, lower, min(max(2 * longest, radius / 4), 4 * _FIRST_RADIUS)
    return Summit(point, cost, sharp)
