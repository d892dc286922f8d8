"""The points of many trees laid end to end, and plain trees grown on them.

An entry is one value of x in one tree. A cut lies before the entry of its number, so a node is a run between two cuts.
"""

from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats, Ints
from regviz.models.trees.fast.staircases import Staircases
from regviz.models.trees.groves import TIE, midway
from regviz.models.trees.ordered import Ordered, unit_of
from regviz.work import checkpoint

NO_GAIN = 1e-28  # with y in units of its range, below this there is only rounding
_TIED = np.array(1 - TIE)  # NumPy would convert a float at every use
_LONG_RUN = 1500
_WIDEST_WEIGHTS, _FINEST_STEP = 1e5, 1e-7


def suits(points: Ordered) -> bool:
    """Prefix sums lose what is small beside the rest: light points, or the detail of y beside a huge outlier."""
    weights, y = points.weights, points.y
    if points.inputs > 1 or (weights is not None and weights.max() > _WIDEST_WEIGHTS * weights.min()):
        return False
    steps = np.abs(y[1:] - y[:-1])
    fine = np.count_nonzero(steps < _FINEST_STEP * (y.max() - y.min())) - np.count_nonzero(steps == 0)
    return bool(20 * fine <= np.count_nonzero(steps))


class Entries:
    """`counts` (trees, n) says how often each tree has each point. `sums` are of w (y − centre) / unit."""

    def __init__(self, points: Ordered, counts: NDArray[Any]) -> None:
        x, y = points.columns[0], points.y
        low, high = y.min(), y.max()
        self.centre, self.unit = min(max(y.sum() / len(y), low), high), unit_of(high - low)
        scaled, present = (y - self.centre) / self.unit, counts.astype(bool, copy=False)
        rows = places = present.ravel().nonzero()[0]
        self.bounds = places.searchsorted(offsets := np.arange(len(counts) + 1) * points.n)
        if len(counts) > 1:
            rows = places - offsets[:-1].repeat(self.bounds[1:] - self.bounds[:-1])
        self.weights: Floats = np.ones(len(rows)) if present is counts else counts.take(places).astype(float)
        self._whole_numbers = points.weights is None
        if points.weights is not None:
            self.weights *= points.weights.take(rows)
        self.sums: Floats = scaled.take(rows)
        self.sums *= self.weights
        self.passed: Ints | None = None  # the points before each cut, where that is not its number
        if points.first_is_tied:
            new, values = np.ones(len(rows) + 1, bool), x.take(rows)
            new[1:-1] = values[1:] != values[:-1]
            new[self.bounds] = True
            self.passed = np.flatnonzero(new)
            starts, self.bounds = self.passed[:-1], self.passed.searchsorted(self.bounds)
            self.weights, self.sums = np.add.reduceat(self.weights, starts), np.add.reduceat(self.sums, starts)
            rows = rows[starts]
        self._x, self._rows = x, rows

    @cached_property
    def weight_before(self) -> Floats:
        if not self._whole_numbers:
            return prefix_sums(self.weights)
        sums = np.zeros(len(self.weights) + 1, np.int64)  # NumPy adds these up several times faster
        sums[1:] = self.weights
        return sums.cumsum(out=sums).astype(float)

    def allowed(self, lows: Ints, highs: Ints, leaf: int) -> tuple[Ints, Ints]:
        """The first and the last cut in each node that leave enough points on both sides."""
        if self.passed is None or leaf == 1:
            return lows + leaf, highs - leaf
        passed = self.passed
        return passed.searchsorted(passed[lows] + leaf), passed.searchsorted(passed[highs] - leaf, "right") - 1

    def staircases(self, ends: Ints, values: Floats, weights: Floats, depths: NDArray[np.int32]) -> Staircases:
        """From the cut at which each leaf ends, tree by tree."""
        if len(ends) > len(self._rows):  # many leaves end at each cut
            x = self._x[self._rows]
            thresholds, limits = (each[ends - 1] for each in midway(x, np.append(x[1:], 0)))
        else:
            thresholds, limits = midway(*(self._x[self._rows.take(cuts, mode="clip")] for cuts in (ends - 1, ends)))
        last = (depths == 0).nonzero()[0]
        thresholds[last] = limits[last] = np.inf
        return Staircases(values, weights, thresholds, limits, depths, np.concatenate(([0], last + 1)))


def prefix_sums(values: Floats) -> Floats:
    sums = np.empty(len(values) + 1)
    sums[0] = 0.0
    values.cumsum(out=sums[1:])
    return sums


def spanning(firsts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """The numbers in some runs, end to end, and where each run starts among them."""
    ends = sizes.cumsum()
    numbers = (firsts - (starts := ends - sizes)).repeat(sizes)
    numbers += np.arange(ends[-1])
    return numbers, starts


def first_best(gains: Floats, starts: Ints, sizes: Ints) -> Ints:
    """The place of the highest gain in each run, or of the first that ties with it."""
    enough = np.maximum.reduceat(gains, starts)
    enough *= _TIED
    best = (gains >= enough.repeat(sizes)).nonzero()[0]
    return best if len(best) == len(starts) else best[best.searchsorted(starts)]


def _gather(values: NDArray[Any], places: Ints, out: NDArray[Any]) -> NDArray[Any]:
    return values.take(places, out=out, mode="wrap")  # the default mode goes through a buffer


class _Splitter:
    """With D the sum of w (y − ȳ) left of a cut, the gain there is D² / (W_left W_right)."""

    def __init__(self, entries: Entries) -> None:
        self._weight, self._total = entries.weight_before, prefix_sums(entries.sums)
        # Fresh arrays of this size would cost more in page faults than in arithmetic.
        self._scratch = np.empty((3, len(self._weight)))

    @cached_property
    def _counting(self) -> tuple[Ints, Ints]:
        return np.arange(len(self._weight)), np.empty(len(self._weight), np.intp)

    def best(self, lows: Ints, highs: Ints, firsts: Ints, sizes: Ints) -> tuple[Ints, Floats]:
        """Each node's best cut, of `sizes` from `firsts` on, and its gain."""
        weight, total, ends = self._weight, self._total, sizes.cumsum()
        starts, (left, gains, other) = ends - sizes, self._scratch[:, : ends[-1]]
        weight_low, total_low = weight[lows], total[lows]
        whole = weight[highs] - weight_low
        mean = (total[highs] - total_low) / whole
        if ends[-1] > _LONG_RUN * len(sizes):  # a call for each node is then cheaper than gathering
            for node, (first, start, size) in enumerate(
                zip(*(a.tolist() for a in (firsts, starts, sizes)), strict=True)
            ):
                run, own = slice(first, first + size), slice(start, start + size)
                np.subtract(weight[run], weight_low[node], out=left[own])
                np.subtract(total[run], total_low[node], out=gains[own])
                gains[own] -= np.multiply(left[own], mean[node], out=other[own])
                np.subtract(whole[node], left[own], out=other[own])
        else:
            numbers, places = self._counting
            owners, cuts = numbers[: len(sizes)].repeat(sizes), places[: len(left)]
            _gather(firsts - starts, owners, cuts)
            cuts += numbers[: len(owners)]
            np.subtract(_gather(weight, cuts, left), _gather(weight_low, owners, other), out=left)
            np.subtract(_gather(total, cuts, gains), _gather(total_low, owners, other), out=gains)
            gains -= np.multiply(_gather(mean, owners, other), left, out=other)
            np.subtract(_gather(whole, owners, other), left, out=other)
        gains *= gains
        gains /= np.multiply(left, other, out=left)
        best = first_best(gains, starts, sizes)
        return best - starts + firsts, gains[best]


def grow_runs(entries: Entries, depth: int | None, leaf: int) -> Staircases:
    splitter, depths = _Splitter(entries), np.full(len(entries.weights) + 1, -1, np.int32)
    depths[entries.bounds] = 0
    lows, highs = entries.bounds[:-1], entries.bounds[1:]
    for level in count(1) if depth is None else range(1, depth + 1):
        checkpoint()
        firsts, lasts = entries.allowed(lows, highs, leaf)
        if not len(nodes := (firsts <= lasts).nonzero()[0]):
            break
        lows, highs, firsts = lows[nodes], highs[nodes], firsts[nodes]
        chosen, gains = splitter.best(lows, highs, firsts, lasts[nodes] - firsts + 1)
        if np.count_nonzero(worth := gains > NO_GAIN) < len(worth):
            chosen, lows, highs = chosen[worth], lows[worth], highs[worth]
        depths[chosen] = level
        lows, highs = np.concatenate((lows, chosen)), np.concatenate((chosen, highs))
    cuts = (depths >= 0).nonzero()[0]
    weights = np.add.reduceat(entries.weights, cuts[:-1])
    values = entries.centre + entries.unit * np.add.reduceat(entries.sums, cuts[:-1]) / weights
    return entries.staircases(cuts[1:], values, weights, depths[cuts[1:]])
