"""Finding the deepest valleys with no start values.

The parameters that enter linearly need no search. The others are drawn on the scales that the formula and the points
give them, the best draws descend, and the best of those go on. The draws are fixed, so the same points always give the
same fit, whatever was fitted before.
"""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.nonlinear.descent import descend
from regviz.models.nonlinear.surface import ErrorSurface

MOST_ROWS = 256  # that draws are tried on
_MOST_CYCLES = 2000  # of a wave, over the points
_MOST_VALLEYS = 4
_MOST_ROUNDS = 5
_GAPS_AT_ONCE = 24


def typical_sizes(surface: ErrorSurface) -> Floats:
    spans = [float(np.ptp(_finite(each)) or np.abs(_finite(each)).max() or 1) for each in surface.features]
    return surface.plan.sizes.of(spans, float(np.abs(surface.y).max()) or 1.0)


def _finite(values: Floats) -> Floats:
    return values if (known := np.isfinite(values)).all() else values[known] if known.any() else np.ones(1)


def valleys(whole: ErrorSurface, held: Mapping[int, float], *, again: bool = False) -> Floats:
    """Places near the bottoms of the deepest, best first. No rows if the curve has no value anywhere it was tried."""
    plan, surface = whole.plan, whole.take(_telling_rows(whole, MOST_ROWS))
    drawer = _Drawer(surface, len(whole.y), held)
    free = len(drawer.drawn)
    count = int(np.clip(80_000 // len(surface.y), 300, 1500)) if free == 2 else 2500 if free else 1
    count = max(96 if free == 1 else count, min(drawer.frequencies_needed, 4 * _MOST_CYCLES))
    racers = 96 if free > 2 else 24 if again else 8 if free == 2 else 4
    places, sse = _deepest(surface, drawer.draws(count, again * count), racers, widely=again)
    if not len(places) and free:
        places, sse = _deepest(surface, drawer.draws(4000, count), 32)
    for index in drawer.cycles if free > 1 and len(places) else ():  # a periodogram of what the other parts leave
        more, lower = _deepest(surface, drawer.along(index, places[0]), 8)
        places, sse = _distinct(np.vstack((places, more)), np.append(sse, lower), surface.rounding)
    # With several parts to get right, a draw seldom has them all. So keep most of a good place, and draw the rest.
    for turn in range(1, _MOST_ROUNDS + 1) if free > 2 or len(plan.sizes.frequencies) > 1 else ():
        if not len(places):
            break
        more, lower = _deepest(surface, drawer.variations(places, max(count // 2, 1500), turn), 48)
        improved = len(more) and lower[0] < sse[0] * (1 - 1e-5) - 1e4 * surface.rounding
        places, sse = _distinct(np.vstack((places, more)), np.append(sse, lower), surface.rounding)
        if not improved and (turn > 1 or free < 4):
            break
    if len(whole.y) > MOST_ROWS and len(places) > 1:
        larger = whole.take(_telling_rows(whole, 16 * MOST_ROWS))
        places, sse, _ = descend(larger, places, 8, 1e-6, projected=True)
        places, _ = _distinct(places, sse, larger.rounding)
    return places


def _telling_rows(surface: ErrorSurface, most: int) -> Ints:
    """In an order that does not depend on theirs. Of many: some from every stretch of x, and the extremes of y."""
    n, y = len(surface.y), surface.y
    rows = np.arange(n) if n <= 64 * most else np.random.default_rng(0).integers(0, n, 64 * most)
    rows = rows[np.lexsort([each[rows] for each in (y, *surface.features[::-1])])]
    if n <= most:
        return rows
    ends, spread = most // 32, most - most // 16
    uneven = (np.arange(spread) + np.random.default_rng(0).random(spread)) * len(rows) / spread  # so no wave aliases
    by_height = rows[np.argsort(y[rows], kind="stable")]
    return np.concatenate((rows[uneven.astype(np.intp)], by_height[:ends], by_height[-ends:]))


def _deepest(surface: ErrorSurface, draws: Floats, racers: int, *, widely: bool = False) -> tuple[Floats, Floats]:
    """The best draws tend to share one broad valley. `widely` takes some from further down the list instead."""
    places, sse = surface.projected(draws, waves=True)
    if widely:
        chosen = np.argsort(sse, kind="stable")[np.unique(np.geomspace(1, len(sse), 2 * racers).astype(np.intp)) - 1]
        places, sse = places[chosen], sse[chosen]
    heats = ((racers, 5), (4, 12)) if racers <= 8 else ((racers, 5), (racers // 3, 8), (8, 30))
    for count, steps in heats if surface.plan.nonlinear else ():
        best = np.argsort(sse, kind="stable")[:count]
        places, sse, done = descend(
            surface, places[best], steps, 1e-4 if racers <= 8 else 1e-7, damping=1e-3, projected=True
        )
        if done[np.argmin(sse)] and (done.all() or racers <= 8):
            break
    return _distinct(places, sse, surface.rounding)


def _distinct(places: Floats, sse: Floats, rounding: float) -> tuple[Floats, Floats]:
    """The lowest few that differ in height."""
    kept: list[int] = []
    for index in np.argsort(sse, kind="stable").tolist():
        if math.isfinite(sse[index]) and (not kept or sse[index] > sse[kept[-1]] * (1 + 1e-3) + 1e4 * rounding):
            kept.append(index)
    return places[kept[:_MOST_VALLEYS]], sse[kept[:_MOST_VALLEYS]]


@lru_cache(maxsize=16)
def _evenly(count: int, dimensions: int, first: int) -> Floats:
    """Points that fill the unit cube more evenly than random ones: multiples of the powers of an irrational number."""
    root = 2.0
    for _ in range(40):
        root = (1 + root) ** (1 / (dimensions + 1))
    if dimensions > 4:  # there the sequence runs in streaks
        return np.random.default_rng(first).random((dimensions, count))
    return np.asarray(0.5 + np.outer(root ** -np.arange(1.0, dimensions + 1), np.arange(first, first + count))) % 1


class _Drawer:
    def __init__(self, surface: ErrorSurface, points: int, held: Mapping[int, float]) -> None:
        plan = surface.plan
        self._surface, self._held, self._kinds, self._sizes = surface, held, plan.sizes, typical_sizes(surface)
        self.drawn = [index for index in plan.nonlinear if index not in held and index not in plan.waves]
        self.cycles = {
            index: self._most_cycles(surface.features[feature], points)
            for index, feature in plan.sizes.frequencies.items()
            if index in self.drawn
        }
        self.frequencies_needed = math.ceil(3.5 * max(self.cycles.values(), default=0) * len(self.drawn) ** 2)

    def _most_cycles(self, feature: Floats, points: int) -> float:
        """Half a cycle from each x to the next. On a grid of x, any faster wave has a slower twin."""
        distinct = len(np.unique(feature))
        is_tied = distinct < 0.7 * len(feature)
        return min(max((distinct if is_tied else points) - 1, 2) / 2, _MOST_CYCLES)

    def draws(self, count: int, first: int = 0) -> Floats:
        places = np.zeros((count, self._surface.plan.count))
        places[:, list(self._held)] = list(self._held.values())
        for index, shares in zip(self.drawn, _evenly(count, len(self.drawn), first), strict=True):
            places[:, index] = self._values(index, shares)
        return places

    def along(self, frequency: int, place: Floats) -> Floats:
        """One place, with a wave at every frequency in turn."""
        count = math.ceil(5 * self.cycles[frequency])
        places = np.tile(place, (count, 1))
        places[:, frequency] = self._values(frequency, (np.arange(count) + 0.5) / count)
        return places

    def variations(self, good: Floats, count: int, turn: int) -> Floats:
        """Good places, each with one or two of its parameters drawn again."""
        random, fresh = np.random.default_rng(turn), self.draws(count, turn * 10_000)
        places: Floats = good[np.minimum(random.geometric(0.6, count), len(good)) - 1]
        for share in (1.0, 0.7, 0.2):
            rows = np.flatnonzero(random.random(count) < share)
            columns = random.choice(self.drawn, len(rows))
            places[rows, columns] = fresh[rows, columns]
        return places

    def _values(self, index: int, shares: Floats) -> Floats:
        """A parameter's values, from shares that are uniform between 0 and 1."""
        kinds, size, lean = self._kinds, float(self._sizes[index]), self._kinds.leans.get(index, 0)
        if index in kinds.phases:
            return math.tau * (shares - 0.5)
        if index in kinds.places:
            feature, sign = kinds.places[index]
            return sign * self._places(self._surface.features[feature], shares)
        if index in self.cycles:
            # Most are spread evenly up to the fastest, and the rest crowd the slow end, which is the likelier.
            fastest = self.cycles[index]
            cycles = np.interp(shares, (0, 0.04, 0.25, 1), (0.02, min(1, fastest / 8), min(fastest / 6, 40), fastest))
            return size * (math.tau * cycles) ** lean
        signs = np.ones(len(shares))
        if index not in kinds.unsigned:
            signs, shares = (
                np.where(shares < 0.45, -1.0, 1.0),
                np.where(shares < 0.45, 1 - shares / 0.45, (shares - 0.45) / 0.55),
            )
        decades = np.interp(shares, (0, 0.1, 0.88, 1), (-2.5, -0.5, 1.8, 3.5) if lean else (-4, -1.3, 1.3, 3))
        values: Floats = signs * size * 10 ** (decades * (lean or 1))
        return values

    def _places(self, feature: Floats, shares: Floats) -> Floats:
        """Among the points, the more so where y stands out; and beyond their two ends, at every distance."""
        order = np.argsort(feature, kind="stable")
        along, y = np.nan_to_num(feature[order], posinf=0, neginf=0), self._surface.y[order]
        low, high = float(along[0]), float(along[-1])
        striking = np.square(y - y.mean())
        mass = np.cumsum(1 / len(y) + striking / (striking.sum() or 1)) + (along - low) / (high - low or 1)
        among = np.interp((shares - 0.15) / 0.7 * mass[-1], mass, along)
        beyond = (high - low or abs(low) or 1) * 10 ** ((np.abs(shares - 0.5) - 0.35) / 0.15 * 5 - 3)
        return np.where(shares < 0.15, low - beyond, np.where(shares > 0.85, high + beyond, among))


def with_best_jumps(surface: ErrorSurface, place: Floats) -> Floats:
    """A jump between two points feels no slope. So the gaps are tried, ever more closely around the best."""
    plan = surface.plan
    for index in (index for index in plan.jumps * min(len(plan.jumps), 2) if index in plan.sizes.places):
        feature, sign = plan.sizes.places[index]
        along = np.unique(surface.features[feature])
        gaps = along[:-1] / 2 + along[1:] / 2
        while len(gaps):
            stride = -(-len(gaps) // (_GAPS_AT_ONCE if len(surface.y) > 4 * MOST_ROWS else MOST_ROWS))
            trials = np.tile(place, (len(gaps[::stride]), 1))
            trials[:, index] = sign * gaps[::stride]
            trials, sse, _ = descend(surface, trials, 3, 1e-6, damping=1e-3, projected=True)
            if sse[best := int(np.argmin(sse))] <= surface.sse(place[None])[0] * (1 + 1e-9) + 1e8 * surface.rounding:
                place = trials[best]
            gaps = gaps[max(best - 1, 0) * stride : (best + 1) * stride + 1] if stride > 1 else gaps[:0]
    return place


def plainest(surface: ErrorSurface, place: Floats) -> Floats:
    """Of places that give the same curve, one with positive rates, widths and amplitudes."""
    return with_signs_of(np.ones(len(place)), surface, place)


def with_signs_of(wanted: Floats, surface: ErrorSurface, place: Floats) -> Floats:
    """The same curve, with its rates, widths and amplitudes of these signs where it can have them."""
    plan, kinds = surface.plan, surface.plan.sizes
    offsets = [index for index in plan.nonlinear if index not in kinds.leans and index not in kinds.places]
    for index in (*kinds.leans, *plan.waves.values()):
        if place[index] * wanted[index] < 0 and (index in plan.nonlinear or index in plan.waves.values()):
            flipped = np.tile(place, (2, 1))
            flipped[:, index] *= -1
            flipped[1, offsets] *= -1
            flipped, _ = surface.projected(flipped, waves=True)
            own, *others = surface.sse(np.vstack((place, flipped)))
            same = [abs(other - own) <= 1e-6 * own + 1e8 * surface.rounding for other in others]
            place = flipped[same.index(True)] if any(same) else place
    return place
