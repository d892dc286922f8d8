"""The splines' heights by Reinsch's equations, (R + Qᵀ λW⁻¹ Q) γ = Qᵀ y and f = y − λW⁻¹ Q γ, where γ is f″.

They are a quarter of the size of those in `banded.py`, but divide by the gaps. So the answer is refined, and is given
only if it then has its digits. The sets' own knots lie end to end.
"""

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Floats, Ints
from regviz.models.smoothing.every_knot.knots import Knots
from regviz.models.smoothing.natural import cubic_shares

_MOST_KNOTS = 2000  # with more, some gap is nearly always too small
_LEAST_END_GAP = 1e-6  # which gives the slope beyond it
_WORST_LOSS, _ENOUGH, _MOST_REFINEMENTS = 0.1, 1e-12, 3
_PINNED = 1e200  # on the diagonal, it makes γ zero


def reinsch_heights(knots: Knots, levels: Floats) -> Floats | None:
    """(sets, m, columns). Each set needs two knots with weight."""
    sets, size, width = knots.means.shape
    if size > _MOST_KNOTS:
        return None
    present = knots.weights.ravel() > 0
    own, others = present.nonzero()[0], (~present).nonzero()[0]
    bounds = own.searchsorted(np.arange(sets + 1) * size)
    firsts, lasts = bounds[:-1], bounds[1:] - 1
    steps = np.ones((sets, size))
    steps[:, :-1] = knots.gaps
    gaps = np.add.reduceat(steps.ravel(), own)[:-1]
    ends = np.concatenate((firsts, lasts))
    if min(gaps[firsts].min(), gaps[lasts - 1].min()) < _LEAST_END_GAP or gaps.min() < 1e-30:
        return None
    gives = np.exp(levels).repeat(bounds[1:] - firsts) / knots.weights.take(own)
    means = np.ascontiguousarray(knots.means.reshape(-1, width).take(own, axis=0).T)
    if (found := _solved(gaps, gives, means, ends)) is None:
        return None
    (fitted, second), heights = found, np.empty((width, sets * size))
    heights[:, own] = fitted
    owners, knot = np.divmod(others, size)
    piece = np.minimum(np.maximum(own.searchsorted(others) - 1, firsts[owners]), lasts[owners] - 1)
    shares = cubic_shares(knots.places[knot] - knots.places[own[piece] % size], gaps[piece])
    around = np.array([piece, piece + 1])
    heights[:, others] = (np.concatenate((fitted[:, around], second[:, around]), axis=1) * shares).sum(axis=1)
    return heights.T.reshape(sets, size, width)


@np.errstate(over="ignore", invalid="ignore")
def _solved(gaps: Floats, gives: Floats, means: Floats, ends: Ints) -> tuple[Floats, Floats] | None:
    """f and γ, with a row for each column. `ends` has the sets' first knots, and then their last."""
    rates, sixths, band = np.zeros(len(gives) + 1), np.zeros(len(gives) + 1), np.zeros((len(gives), 3))
    inner, beside = np.divide(1, gaps, out=rates[1:-1]), np.divide(gaps, 6, out=sixths[1:-1])
    rates[ends[: len(ends) // 2]] = 0
    both, overlaps = rates[:-1] + rates[1:], 2 * (sixths[:-1] + sixths[1:])
    middle, ahead, behind = gives * both, gives[1:] * inner, gives[:-1] * inner
    diagonal = middle * both + overlaps
    diagonal[:-1] += ahead * inner
    diagonal[1:] += behind * inner
    if not (loss := 2e-15 * (diagonal / overlaps).max()) < _WORST_LOSS:  # the most that a solve can be out by
        return None
    diagonal[ends] = _PINNED
    band[:, 0], band[:-1, 1], band[:-2, 2] = (
        diagonal,
        beside - inner * (middle[:-1] + middle[1:]),
        ahead[:-1] * inner[1:],
    )
    factor, failed = lapack.dpbtrf(band.T, lower=1, overwrite_ab=1)
    slopes = np.zeros((len(means), len(rates)))

    def kinks(values: Floats) -> Floats:
        """Q times them: the change of slope at each knot."""
        np.multiply(values[:, 1:] - values[:, :-1], inner, out=slopes[:, 1:-1])
        return slopes[:, 1:] - slopes[:, :-1]

    second = lapack.dpbtrs(factor, kinks(means).T, lower=1, overwrite_b=1)[0].T
    fitted = means - gives * kinks(second)
    for _ in range(0 if failed else _MOST_REFINEMENTS):
        misses = kinks(fitted) - overlaps * second
        misses[:, :-1] -= beside * second[:, 1:]
        misses[:, 1:] -= beside * second[:, :-1]
        change = lapack.dpbtrs(factor, misses.T, lower=1, overwrite_b=1)[0].T
        second += change
        fitted -= (shift := gives * kinks(change))
        if loss * np.abs(shift).max() < _ENOUGH:
            return fitted, second
    return None
