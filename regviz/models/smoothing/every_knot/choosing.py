"""The level of the penalty for each set: from its degrees of freedom, or by generalised cross-validation."""

from functools import cache

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.grams import least_square, partialled
from regviz.models.smoothing.every_knot.banded import INTERPOLATING, STRAIGHT, BandedSystem, Smoothed
from regviz.models.smoothing.every_knot.knots import Knots
from regviz.models.smoothing.natural import BentCurves, curves_on
from regviz.models.smoothing.span import Span
from regviz.work import blocks

LOWEST_RUNG = -36  # below it, a Gram matrix's eigenvalues are only rounding
KNOTS_PER_FREEDOM = 2.5  # fewer would hold the curve back
MOST_DENSE_KNOTS = 200
_RUNGS = np.arange(0.0, LOWEST_RUNG - 1, -1)
_MOST_PRODUCTS = 60_000  # at a time, so that they stay in the cache
_TIE = 1 + 1e-9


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


def smoothed_by_gcv(knots: Knots, span: Span) -> tuple[Floats, Smoothed]:
    """GCV is minimised on a few knots, and then on more for any set whose curve could use them."""
    levels, sets = np.zeros(len(knots.counts)), np.arange(len(knots.counts))
    for coarse in span.coarse_knots:
        levels[sets], freedom = _by_spectrum(knots.only(sets), curves_on(coarse))
        if (enough := KNOTS_PER_FREEDOM * freedom <= len(coarse)).any():
            smoothed = BandedSystem(knots, levels).smoothed()
            enough &= ~_leaves_a_pattern(knots, smoothed)[sets]
            if enough.all():
                return levels, smoothed
        sets = sets[~enough]
    if len(knots.places) <= MOST_DENSE_KNOTS and not span.bunched:
        levels[sets] = _by_spectrum(knots.only(sets), BentCurves(knots.places))[0]
    else:
        levels[sets] = [_on_every_knot(knots.only(np.array([each])), levels[each]) for each in sets]
    return levels, BandedSystem(knots, levels).smoothed()


def _leaves_a_pattern(knots: Knots, smoothed: Smoothed) -> Bools:
    """Whether neighbouring residuals go together, by three standard errors, as a season that was missed makes them."""
    present = knots.weights > 0
    residuals = (np.sqrt(knots.weights) * (smoothed.misses @ smoothed.mixes[:, :, None])[:, :, 0])[present]
    products, ends = np.append(residuals[:-1] * residuals[1:], 0), present.sum(axis=1).cumsum()
    products[ends - 1] = 0
    starts = np.append(0, ends[:-1])
    errors = np.sqrt(np.add.reduceat(products * products, starts))
    return np.asarray(np.add.reduceat(products, starts) > 3 * errors + 1e-20)


def _grams(knots: Knots, curves: BentCurves) -> Floats:
    """Of 1, x, the indicators, the curves and y. A knot has four shares in the curves, so only those are summed."""
    (sets, _, width), table = knots.means.shape, curves.by_piece
    sums = np.zeros((sets, 4, 4 + width, len(table)))
    for rows in blocks(len(knots.places), max(_MOST_PRODUCTS // sums[..., 0].size, 256)):
        piece, shares = curves.shares(knots.places[rows])
        both = np.empty((sets, 1, 4 + width, len(piece)))
        both[:, 0, :4], both[:, 0, 4:] = shares, knots.means[:, rows].mT
        both *= knots.weights[:, None, None, rows]
        starts = np.flatnonzero(np.append(True, piece[1:] != piece[:-1]))
        sums[..., piece[starts]] += np.add.reduceat(both * shares[:, None], starts, axis=3)
    sums, size = sums.transpose(3, 1, 0, 2).reshape(len(table), 4 * sets, -1), table.shape[2]
    halves = np.concatenate((sums[..., :4] @ table, sums[..., 4:]), axis=2).reshape(4 * len(table), -1)
    grams = np.empty((sets, size + width, size + width))
    grams[:, :size] = (table.reshape(-1, size).T @ halves).reshape(size, sets, -1).swapaxes(0, 1)
    grams[:, size:, :size] = grams[:, :size, size:].mT
    grams[:, size:, size:] = knots.within + (knots.means.mT * knots.weights[:, None]) @ knots.means
    order = np.array([0, 1, *range(size, size + width - 1), *range(2, size), size + width - 1])
    return grams.take(order, axis=1).take(order, axis=2) if width > 1 else grams


def _by_spectrum(knots: Knots, curves: BentCurves) -> tuple[Floats, Floats]:
    """The levels, and the curves' df there. In the Demmler–Reinsch basis, GCV at any λ is a sum over its functions."""
    parts = partialled(_grams(knots, curves), knots.means.shape[2])
    sizes, shapes = np.linalg.eigh(parts.grams)
    sizes = np.maximum(sizes, 1e-18)
    gains = (parts.products[:, None] @ shapes)[:, 0] ** 2 / sizes  # what each function would take off the SSE
    floor = parts.squares - gains.sum(axis=1)  # the rounding of the smallest gains cancels when they are put back
    spare = knots.counts - parts.ranks - sizes.shape[1]

    lost = 1 / (1 + sizes[:, None] * np.exp(-_RUNGS)[:, None])  # the share of each function that is shrunk away
    left = spare[:, None] + lost.sum(axis=2)
    allowed = left > np.maximum(knots.counts[:, None] - 2, 1e-6) / 4  # near interpolation, GCV is only luck
    least = 1e-13 * parts.squares
    squares = np.maximum(floor[:, None] + ((lost * lost) @ gains[:, :, None])[:, :, 0], least[:, None])
    scores = np.where(allowed, squares / np.where(allowed, left * left, 1), np.inf)
    best, sets = np.argmax(scores <= scores.min(axis=1, keepdims=True) * _TIE, axis=1), np.arange(len(scores))
    level = _RUNGS[best]
    low = level - (allowed[sets, np.minimum(best + 1, len(_RUNGS) - 1)] & (level > LOWEST_RUNG))
    high = np.minimum(level + 1, 0)
    spare = np.where(allowed[:, 0], spare, 1)  # any number will do for a set that cannot move

    for _ in range(40):  # Newton's method on log GCV, within the rungs on each side
        lost = 1 / (1 + sizes * np.exp(-level)[:, None])
        rate, part = lost - lost * lost, gains * lost
        total, left = np.maximum(floor + np.vecdot(part, lost), least), spare + lost.sum(axis=1)
        rise, fall = 2 * np.vecdot(part, rate) / total, rate.sum(axis=1) / left
        slope = rise - 2 * fall
        bend = np.vecdot(part * rate, 4 - 6 * lost) / total - rise * rise
        bend -= 2 * (np.vecdot(rate, 1 - 2 * lost) / left - fall * fall)
        slope[np.abs(slope) < 1e-11] = 0
        low, high = np.where(slope < 0, level, low), np.where(slope > 0, level, high)
        aim = level - slope / np.maximum(bend, 1e-12)
        aim = np.where((aim >= low) & (aim <= high), aim, (low + high) / 2)
        level, moved = aim, np.abs(aim - level).max()
        if moved < 1e-6:
            break
    return level, 2 + sizes.shape[1] - lost.sum(axis=1)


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
    best = min(rungs, key=lambda rung: score(rung)[0] * _TIE**-rung)
    low, high = best - 2 * np.isfinite(score(best - 2)[0]), min(best + 2, 0)
    if low == high:
        return 0.0
    return float(minimize_scalar(lambda level: score(level)[0], bounds=(low, high), options={"xatol": 1e-5}).x)
