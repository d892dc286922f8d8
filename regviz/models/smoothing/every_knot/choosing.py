"""The level of the penalty for each set: from its degrees of freedom, or by generalised cross-validation."""

from functools import cache

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.grams import least_square
from regviz.models.smoothing.every_knot.banded import INTERPOLATING, STRAIGHT, BandedSystem, Smoothed, Smoother
from regviz.models.smoothing.every_knot.knots import Knots
from regviz.models.smoothing.every_knot.spectrum import TIE, by_spectrum
from regviz.models.smoothing.natural import BentCurves, curves_on
from regviz.models.smoothing.span import Span

KNOTS_PER_FREEDOM = 2.5  # fewer would hold the curve back
MOST_DENSE_KNOTS = 200


def levels_for_freedom(knots: Knots, freedom: float) -> Floats:
    """By secants on the logit of df between 2 and the number of knots, which is nearly straight in the level."""
    distinct = knots.distinct
    levels = np.where((freedom <= 2) | (distinct <= 2), STRAIGHT, INTERPOLATING)
    if not len(sets := np.flatnonzero((freedom > 2) & (freedom < distinct))):
        return levels

    def logit(values: Floats | float) -> Floats:
        odds: Floats = np.maximum(values - 2, 1e-14) / np.maximum(distinct[sets] - values, 1e-14)
        return np.log(odds)

    # Silverman: df ≈ 1 + ∫ (density / λ)^¼ / √8.
    stride = max(len(knots.places) // 24, 1)
    masses = np.diff(knots.weights[sets].cumsum(axis=1)[:, ::stride])
    spread = masses**0.25 @ np.diff(knots.places[::stride]) ** 0.75
    level = 4 * np.log(np.maximum(spread, 1e-6) / (8**0.5 * (freedom - 1)))
    slope = np.full(len(sets), -0.25) * (freedom - 1) * (1 / (freedom - 2) + 1 / (distinct[sets] - freedom))
    slope, low, high = np.maximum(slope, -1), np.full(len(sets), INTERPOLATING), np.full(len(sets), STRAIGHT)
    before = None
    for _ in range(60):
        miss = logit(BandedSystem(knots.only(sets), level).freedom()) - logit(freedom)
        if before is not None:
            slope = np.clip((miss - before[1]) / (level - before[0]), -1, -0.01)
        low, high = np.where(miss > 0, level, low), np.where(miss > 0, high, level)
        aim = level - np.clip(miss / slope, -20, 20)
        levels[sets] = aim = np.where((aim >= low) & (aim <= high), aim, (low + high) / 2)
        if not (going := np.abs(aim - level) > 1e-6).any():
            break
        before = level[going], miss[going]
        sets, level, low, high = sets[going], aim[going], low[going], high[going]
    return levels


def smoothed_by_gcv(knots: Knots, span: Span, smooth: Smoother) -> tuple[Floats, Smoothed]:
    """GCV is minimised on a few knots, and then on more for any set whose curve could use them."""
    coarse, count = span.coarse_knots, len(knots.counts)
    levels, waiting = np.zeros(count), [list(range(count)), *([] for _ in coarse)]  # the sets for each number of knots
    while True:
        settled = {}
        for tier, marks in enumerate(coarse):
            if sets := waiting[tier]:
                levels[sets], freedoms = by_spectrum(
                    knots if len(sets) == count else knots.only(sets), curves_on(marks)
                )
                for each, freedom in zip(sets, freedoms.tolist(), strict=True):
                    if KNOTS_PER_FREEDOM * freedom <= len(marks):
                        settled[each] = tier
                    else:
                        waiting[tier + 1].append(each)
        if (sets := waiting[-1]) and len(knots.places) <= MOST_DENSE_KNOTS and not span.bunched:
            levels[sets] = by_spectrum(knots.only(sets), BentCurves(knots.places))[0]
        elif sets:
            levels[sets] = [_on_every_knot(knots.only([each]), levels[each]) for each in sets]
        smoothed, waiting = smooth(knots, levels), [[] for _ in waiting]
        for each in _leaves_a_pattern(knots, smoothed).nonzero()[0].tolist() if settled else ():
            if each in settled:
                waiting[settled[each] + 1].append(each)
        if not any(waiting):
            return levels, smoothed


def _leaves_a_pattern(knots: Knots, smoothed: Smoothed) -> Bools:
    """Whether neighbouring residuals go together, by three standard errors, as a season that was missed makes them."""
    misses, own = smoothed.misses, (knots.weights.ravel() > 0).nonzero()[0]
    mixed = misses[:, :, 0] if misses.shape[2] == 1 else np.vecdot(misses, smoothed.mixes[:, None])
    residuals, products = (np.sqrt(knots.weights) * mixed).take(own), np.zeros(len(own))
    starts = own.searchsorted(np.arange(0, mixed.size, mixed.shape[1]))
    np.multiply(residuals[:-1], residuals[1:], out=products[1:])
    products[starts] = 0
    errors = np.sqrt(np.add.reduceat(products * products, starts))
    return np.asarray(np.add.reduceat(products, starts) > 3 * errors + 1e-20)


def _on_every_knot(knots: Knots, coarse_level: float) -> float:
    """For one set, whose curve bends at least about as much as it did on fewer knots."""
    from scipy.optimize import minimize_scalar

    count, floor = int(knots.counts[0]), float(least_square(knots.weights[0] @ knots.means[0, :, -1] ** 2))

    @cache
    def score(level: float) -> tuple[float, bool]:
        """With whether the curve passes through the mean at every knot, so that nothing changes below it."""
        system = BandedSystem(knots, np.array([level]))
        (_, misses, inverses, mixes), freedom = system.smoothed(), float(system.freedom()[0])
        products = (knots.within + (knots.weights[:, :, None] * misses).mT @ misses)[0]
        if not (left := count - freedom - np.vdot(inverses[0], products[:-1, :-1])) > max(count - 2, 1e-6) / 4:
            return np.inf, True
        return float((mixes[0] @ products @ mixes[0] + floor) / left**2), freedom > knots.distinct[0] - 1e-3

    rungs = [min(2 * round(coarse_level / 2) + 4, 0)]
    while rungs[0] < 0 and np.isinf(score(rungs[0])[0]):
        rungs[0] += 2
    while not score(rungs[-1])[1] and rungs[-1] > INTERPOLATING:
        rungs.append(rungs[-1] - 2)
    best = min(rungs, key=lambda rung: score(rung)[0] * TIE**-rung)
    low, high = best - 2 * np.isfinite(score(best - 2)[0]), min(best + 2, 0)
    if low == high:
        return 0.0
    return float(minimize_scalar(lambda level: score(level)[0], bounds=(low, high), options={"xatol": 1e-5}).x)
