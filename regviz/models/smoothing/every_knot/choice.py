"""Choosing each set's stiffness: by GCV, or for given degrees of freedom."""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.smoothing.every_knot import sines
from regviz.models.smoothing.every_knot.equations import LOOSEST, STIFFEST
from regviz.models.smoothing.every_knot.knots import Knots, Sets
from regviz.models.smoothing.every_knot.smoothing import Smooth, log_gcv, smoothed

RUNG = 1.5  # of the stiffness, in the full search
_ZOOMS = (0.3, 0.03, 0.003)
_FEWEST_FOR_SINES = 80
_CHANCE = 2.5  # standard errors
_CLOSE = 1e-10


def by_gcv(knots: Knots, sets: Sets) -> Smooth:
    distinct = knots.span.distinct
    waves = round(5.2 * distinct ** (1 / 3))
    tries = [count for count in (waves, 3 * waves) if 2 * count <= distinct >= _FEWEST_FOR_SINES]
    return _by_gcv(knots, sets, tries)


def _by_gcv(knots: Knots, sets: Sets, tries: list[int]) -> Smooth:
    """With each number of sines in turn, and then with every knot, for the sets that are not yet settled."""
    if not tries:
        return smoothed(knots, sets, _searched(knots, sets))
    stiffness, settled = sines.lowest_gcv(knots, sets, tries[0])
    if not settled.any():
        return _by_gcv(knots, sets, tries[1:])
    smooth = smoothed(knots, sets, stiffness)
    again = (~settled | _leaves_a_pattern(sets, smooth, knots.span.distinct // (2 * tries[0]))).nonzero()[0]
    if len(again):
        for member, better in zip(smooth, _by_gcv(knots, sets.take(again), tries[1:]), strict=True):
            member[again] = better
    return smooth


def _leaves_a_pattern(sets: Sets, smooth: Smooth, reach: int) -> Bools:
    """Whether residuals go with their next few by more than chance, as they do under waves too short for the sines."""
    used = sets.shares > 0
    packed = np.zeros(used.shape)
    packed[np.arange(used.shape[1]) < used.sum(axis=1)[:, None]] = (smooth.misses * np.sqrt(sets.shares))[used]
    sums, lag = np.zeros((len(used), used.shape[1] + reach)), 1
    sums[:, :-reach] = packed.cumsum(axis=1)
    sums[:, -reach:] = sums[:, -reach - 1, None]
    found = np.zeros(len(used), bool)
    while lag <= reach:
        products = packed * (sums[:, lag : lag + used.shape[1]] - sums[:, :-reach])
        found |= products.sum(axis=1) > _CHANCE * np.sqrt(np.vecdot(products, products)) + 1e-20
        lag *= 4
    return found


def _searched(knots: Knots, sets: Sets) -> Floats:
    """Down a ladder from the line to near interpolation, then by parabolas round the best rung."""
    count, distinct = len(sets.rows), (sets.shares > 0).sum(axis=1)

    def scored(which: Ints, stiffness: Floats) -> tuple[Floats, Floats]:
        """GCV and df at (len(which), tries) values."""
        each = sets.take(which.repeat(stiffness.shape[1]))
        smooth = smoothed(knots, each, stiffness.ravel(), traced=True)
        scores = log_gcv(smooth.error, smooth.freedom, each.rows * 1.0)
        return scores.reshape(stiffness.shape), smooth.freedom.reshape(stiffness.shape)

    rungs = np.arange(0, LOOSEST, -RUNG)
    ladder, waiting = np.full((count, len(rungs) + 1), np.inf), np.arange(count)
    start, stop = 0, int(4 * np.log(2 * knots.span.distinct + 1) / RUNG) + 2  # enough for evenly spaced knots
    most = distinct + sets.means.shape[1] - 1 - 1e-3
    while len(waiting) and start < len(rungs):
        scores, freedom = scored(waiting, np.tile(rungs[start:stop], (len(waiting), 1)))
        ladder[waiting, start : start + scores.shape[1]] = scores
        waiting = waiting[np.isfinite(scores[:, -1]) & (freedom[:, -1] < most[waiting])]
        start, stop = stop, stop + 4
    everyone = np.arange(count)
    best = (ladder <= ladder.min(axis=1, keepdims=True) + _CLOSE).argmax(axis=1)
    stiffness = rungs[best]
    low, high = stiffness - RUNG * np.isfinite(ladder[everyone, best + 1]), np.minimum(stiffness + RUNG, 0)
    first = _step(ladder[everyone[:, None], best[:, None] + [1, 0, -1]], RUNG)
    stiffness = np.clip(stiffness + first, low, high)
    for zoom in _ZOOMS:
        scores, _ = scored(everyone, stiffness[:, None] + [-zoom, 0, zoom])
        stiffness = np.clip(stiffness + _step(scores, zoom), low, high)
    return stiffness


def _step(scores: Floats, spacing: float) -> Floats:
    """To the bottom of the parabola through three scores, or downhill if it has none."""
    below, at, above = scores.T
    fall, curvature = below - above, np.maximum(below + above - 2 * at, _CLOSE * spacing)
    return np.clip(np.nan_to_num(spacing * fall / (2 * curvature), posinf=0, neginf=0), -RUNG / 2, RUNG / 2)


def for_freedom(knots: Knots, shares: Floats, freedom: float) -> Floats:
    """The stiffness at which the curve alone has this trace, by secants within a bracket.

    Against the stiffness, the log odds of the trace between 2 and the number of knots is nearly straight.
    """
    count, distinct = len(shares), (shares > 0).sum(axis=1)
    blank = np.zeros((count, 1, 1))
    sets = Sets(shares, blank + np.zeros(len(knots.x)), blank, distinct, blank[:, 0], blank[:, 0])
    if freedom <= 2:
        return np.full(count, STIFFEST)
    stiffness = np.where(freedom >= distinct, LOOSEST, -4 * np.log(2**1.5 * (freedom - 1)))
    waiting = (freedom < distinct).nonzero()[0]
    low, high, before, missed = (np.full(count, value) for value in (LOOSEST, STIFFEST, np.nan, np.nan))
    for _ in range(80):
        if not len(waiting):
            break
        at, most = stiffness[waiting], distinct[waiting]
        found = smoothed(knots, sets.take(waiting), at, traced=True).freedom
        miss = np.log((found - 2) / (most - found) * (most - freedom) / (freedom - 2))
        too_loose = found > freedom
        low[waiting[too_loose]], high[waiting[~too_loose]] = at[too_loose], at[~too_loose]
        slope = (miss - missed[waiting]) / (at - before[waiting])
        guess = at - miss / np.where(slope < 0, slope, -0.3)
        inside = (guess > low[waiting]) & (guess < high[waiting])
        before[waiting], missed[waiting] = at, miss
        going = np.abs(found - freedom) > _CLOSE * freedom
        stiffness[waiting[going]] = np.where(inside, guess, (low[waiting] + high[waiting]) / 2)[going]
        waiting = waiting[going]
    return stiffness
