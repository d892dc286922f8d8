"""The spline of each set at a given stiffness, beside any indicators."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats
from regviz.models.smoothing.every_knot.equations import Equations
from regviz.models.smoothing.every_knot.knots import Knots, Sets
from regviz.models.smoothing.grams import pseudo_inverses
from regviz.work import blocks

_KNOTS_AT_ONCE = 2**12
_ROUNDING = 1e-26  # a mean squared error, of a y that is scaled to 1
_LEFT_FOR_NOISE = 0.25


class Smooth(NamedTuple):
    """A row for each set."""

    stiffness: Floats
    units: Floats  # of length, as shares of the range
    states: Floats  # (sets, knots, 4) of the curve in x, in the sets' own scale
    slopes: Floats  # (sets, indicators)
    misses: Floats  # (sets, knots): the residuals' means
    error: Floats  # the weighted mean squared error
    freedom: Floats  # NaN unless it was asked for


def smoothed(knots: Knots, sets: Sets, stiffness: Floats, *, traced: bool = False) -> Smooth:
    if len(stiffness) > (most := max(_KNOTS_AT_ONCE // len(knots.x), 1)):
        parts = (
            smoothed(knots, sets.take(some), stiffness[some], traced=traced) for some in blocks(len(stiffness), most)
        )
        return Smooth._make(map(np.concatenate, zip(*parts, strict=True)))
    equations = Equations(knots.gaps, sets.shares, stiffness, traced=traced)
    states = equations.states(sets.means)
    freedom = equations.freedom if traced else np.nan * stiffness
    left = sets.means - states[..., 0].transpose(1, 0, 2)
    if len(states) == 1:
        slopes, curve, misses, tied = np.empty((len(left), 0)), states[0], left[:, 0], sets.within[:, 0, 0]
    else:
        slopes, inverses, squares = beside_indicators(sets, left)
        mix = np.column_stack((-slopes, np.ones(len(slopes))))
        curve, misses = np.einsum("sc,cskd->skd", mix, states), np.einsum("sc,sck->sk", mix, left)
        tied = np.maximum(np.einsum("sc,scd,sd->s", mix, sets.within, mix), 0)
        freedom += (inverses * squares).sum(axis=(1, 2))
    error = np.vecdot(misses * sets.shares, misses) + tied
    return Smooth(stiffness, equations.units, curve, slopes, misses, error, freedom)


def beside_indicators(sets: Sets, left: Floats) -> tuple[Floats, Floats, Floats]:
    """With `left` as (I − S) of each column: the slopes of the indicators Z, (Zᵀ(I − S)Z)⁺ and Zᵀ(I − S)²Z."""
    weighted = left[:, :-1] * sets.shares[:, None]
    products = weighted @ sets.means.mT + sets.within[:, :-1]
    inverses, _ = pseudo_inverses(products[..., :-1])
    squares = weighted @ left[:, :-1].mT + sets.within[:, :-1, :-1]
    return (inverses @ products[..., -1:])[..., 0], inverses, squares


def log_gcv(error: Floats, freedom: Floats, rows: Floats) -> Floats:
    """log(MSE / (1 − df / n)²), but for a constant. Infinite near interpolation, where GCV is only luck."""
    left = rows - freedom
    return np.where(left > _LEFT_FOR_NOISE * (rows - 2), np.log((error + _ROUNDING) / (left * left)), np.inf)
