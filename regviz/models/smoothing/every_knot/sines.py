"""The quick search for the lowest GCV, among curves that a line and some sines can follow.

With f = a + b u + Σ cⱼ sin(jπu) on 0 ≤ u ≤ 1, the bending is Σ cⱼ² (jπ)⁴ / 2. Waves much shorter than the smoother's
reach take no part, so a few dozen give GCV to about five digits however many points there are.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from numpy.typing import NDArray
from scipy.linalg import lapack

from regviz.arrays import Bools, Floats, Ints
from regviz.models.smoothing.every_knot.knots import Knots, Sets
from regviz.models.smoothing.every_knot.smoothing import log_gcv
from regviz.models.smoothing.grams import partialled
from regviz.work import blocks

_USABLE = 0.42  # the share of the waves that a curve may use
_MOST_NODES = 96
_STEP = 0.15  # of the stiffness, between the values that are compared
_ROUNDING = 1e-11  # of the mean square of y, in the products
_VALUES_AT_ONCE = 2**14


class _Plan(NamedTuple):
    sizes: Floats  # of the waves that each cost 1 in bending
    apart: Ints  # |j − l|
    together: Ints  # j + l
    halves: Floats
    penalties: Floats  # at Chebyshev's nodes in the stiffness
    grid: Floats  # the stiffnesses that are compared, from the line's
    interpolation: Floats  # from values at the nodes to those on the grid
    slopes: Floats  # and to their slopes there


@lru_cache(maxsize=8)
def _plan(waves: int) -> _Plan:
    j, count = np.arange(1, waves + 1), min(14 + waves // 3, _MOST_NODES)
    sizes, lowest = 2**0.5 / (np.pi * j) ** 2, -4 * np.log(np.pi * _USABLE * waves)
    nodes, grid = chebyshev.chebpts1(count), np.arange(0, lowest, -_STEP)
    series = np.linalg.inv(chebyshev.chebvander(nodes, count - 1))
    on_grid = chebyshev.chebvander(1 - 2 * grid / lowest, count - 1)
    slopes = on_grid[:, :-1] @ chebyshev.chebder(series) * (-2 / lowest)
    apart, together, halves = np.abs(j - j[:, None]), j + j[:, None], np.outer(sizes, sizes) / 2
    return _Plan(sizes, apart, together, halves, np.exp(lowest * (1 - nodes) / 2), grid, (on_grid @ series).T, slopes.T)


def lowest_gcv(knots: Knots, sets: Sets, waves: int) -> tuple[Floats, Bools]:
    """Each set's stiffness, and whether it is settled: not if a curve that needs more waves may be better."""
    plan = _plan(waves)
    grams, ranks = _products(knots, sets, plan)
    logs = np.log(_pivots(grams, plan.penalties))
    # The last pivot is the least objective D, and the others multiply to the determinant.
    # Against the stiffness, SSE = D − D′, and df is the slope of minus the log determinant.
    objective, determinant = logs[..., -1], logs[..., :-1].sum(axis=2) - waves * np.log(plan.penalties)
    error = np.exp(objective @ plan.interpolation) * (1 - objective @ plan.slopes)
    scores = log_gcv(error, ranks[:, None] - determinant @ plan.slopes, sets.rows[:, None] * 1.0)
    best = scores.argmin(axis=1)
    middle = np.minimum(np.maximum(best, 1), len(plan.grid) - 2)
    stiffer, at, looser = scores[np.arange(len(best)), middle + np.array([[-1], [0], [1]])]
    shift = (looser - stiffer) / (2 * (stiffer + looser - 2 * at))
    settled = (best == 0) | ((best == middle) & np.isfinite(shift))
    return plan.grid[best] + _STEP * np.where(settled & (best > 0), shift, 0.0), settled & np.isfinite(at)


def _products(knots: Knots, sets: Sets, plan: _Plan) -> tuple[Floats, Ints]:
    """Those of y and the waves, less what the line and the indicators explain; and the rank of those."""
    (count, columns, _), waves = sets.means.shape, len(plan.sizes)
    u = (knots.x - knots.span.low) / knots.span.length
    plain = np.empty((count, columns + 2, len(u)))
    plain[:, 0], plain[:, 1], plain[:, 2:] = 1.0, u - 0.5, sets.means
    weighted = plain * sets.shares[:, None]
    own = weighted @ plain.mT
    own[:, 2:, 2:] += sets.within
    cosines, sines, flat = np.zeros((count, 2 * waves + 1)), 0.0, weighted.reshape(-1, len(u))
    for some in blocks(len(u), max(_VALUES_AT_ONCE // waves, 256)):
        powers = _powers(np.exp(1j * np.pi * u[some]), 2 * waves)
        cosines += sets.shares[:, some] @ powers.real.copy().T
        sines = sines + flat[:, some] @ powers[1 : waves + 1].imag.copy().T
    across = np.concatenate((own[..., -1:], np.reshape(sines, (count, -1, waves)) * plan.sizes), axis=2)
    grams = np.empty((count, waves + 1, waves + 1))
    grams[:, 0] = grams[:, :, 0] = across[:, -1]
    grams[:, 0, 0] += _ROUNDING * own[:, -1, -1] + 1e-30
    # 2 sin a sin b = cos(a − b) − cos(a + b)
    grams[:, 1:, 1:] = (cosines.take(plan.apart, axis=1) - cosines.take(plan.together, axis=1)) * plan.halves
    left = partialled(own[:, :-1, :-1], across[:, :-1], grams)
    return left.grams, left.ranks


def _powers(base: NDArray[np.complex128], highest: int) -> NDArray[np.complex128]:
    powers, known = np.empty((highest + 1, len(base)), complex), 1
    powers[0], powers[1] = 1.0, base
    while known < highest:
        more = min(known, highest - known)
        np.multiply(powers[1 : more + 1], powers[known], out=powers[known + 1 : known + more + 1])
        known += more
    return powers


def _pivots(grams: Floats, penalties: Floats) -> Floats:
    """Cholesky's (sets, penalties, waves + 1), with y's last. Once tridiagonal, a matrix takes any penalty cheaply."""
    diagonals, beside = np.empty(grams.shape[:2]), np.zeros(grams.shape[:2])
    for index, gram in enumerate(grams):
        _, diagonals[index, ::-1], beside[index, -2::-1], *_ = lapack.dsytrd(gram.T, lower=True, overwrite_a=True)
    shifted = diagonals[:, None] + penalties[:, None]
    shifted[..., -1] = diagonals[:, -1:]
    pivots, _, failed = lapack.dpttrf(shifted.ravel(), beside.repeat(len(penalties), axis=0).ravel()[:-1], True, True)
    return np.full(shifted.shape, np.nan) if failed else pivots.reshape(shifted.shape)
