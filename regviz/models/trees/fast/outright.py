"""Boosting on a few distinct, unweighted points, for as long as every split wins outright.

With D the sum of r − r̄ over the l points left of a cut, and m points in the node, the best cut has the highest score
|D| / √(l (m − l)). At this size the cost is in the number of calls, so:

- The running sums are integers, which NumPy adds up several times faster than floats.
- The divisors depend on m alone, and come from a table.
- Each score carries its cut's number in its last bits, so a node's maximum says where it is.
- Every tree has 2^depth leaves. A node that cannot be split has an empty left child.

None of that can settle a tie. So the scores of a few trees at a time are checked, and from the first close contest
`boost_runs` takes over.
"""

import sys
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats, Ints
from regviz.models.trees.fast.boosting import Leaves, boost_runs
from regviz.models.trees.fast.runs import NO_GAIN, Entries
from regviz.models.trees.groves import TIE
from regviz.models.trees.ordered import Ordered, unit_of
from regviz.work import blocks

_MOST_POINTS, _MOST_DEPTH = 1024, 6
_CHECKED_TOGETHER = 10
_LAST_BITS = slice(0 if sys.byteorder == "little" else 3, None, 4)  # of each 64, in sixteens. A batch has 2¹⁶ entries


def is_plain(points: Ordered, depth: int, leaf: int) -> bool:
    """Where most y come twice, gains tie from the start."""
    if points.weights is not None or points.first_is_tied or leaf > 1 or depth > _MOST_DEPTH or points.n > _MOST_POINTS:
        return False
    ascending = np.sort(points.y)
    return bool(2 * np.count_nonzero(ascending[1:] != ascending[:-1]) > points.n)


@np.errstate(divide="ignore")  # in the empty nodes
def boost_outright(entries: Entries, residuals: Floats, trees: int, depth: int, leaf: int, rate: float) -> list[Leaves]:
    grower, found = _Grower(entries.bounds, residuals, depth, rate), list[Leaves]()
    for some in blocks(trees, _CHECKED_TOGETHER):
        grower.grow(count := some.stop - some.start)
        if not grower.won_outright(count, some.stop):
            for ends, values in found:
                sizes = (np.diff(ends, prepend=0) - 1) % len(residuals) + 1  # each stage starts again from 0
                residuals -= rate * values.repeat(sizes).reshape(-1, len(residuals)).sum(axis=0)
            return found + boost_runs(entries, residuals, trees - some.start, depth, leaf, rate)
        found.append(grower.leaves(count))
    return found


class _Factors(dict[int, bytes]):
    """1 / √(l (m − l)) by m, and 0 for no split. They are bytes, which are far quicker to join than arrays."""

    def __missing__(self, size: int) -> bytes:
        left, factors = np.arange(1, size), np.zeros(size)
        factors[1:] = 1 / np.sqrt(left * (size - left))
        return self.setdefault(size, factors.tobytes())


_FACTORS = _Factors()


class _Level(NamedTuple):
    """Its nodes, in every fold. The first three are views of the tree's cuts."""

    starts: Ints
    ends: Ints
    splits: Ints
    sizes: Ints
    best: NDArray[np.int64]
    best_cuts: NDArray[np.uint16]


class _Grower:
    """It keeps the scores, cuts and leaves of the latest few trees. Arrays and views are made once."""

    def __init__(self, bounds: Ints, residuals: Floats, depth: int, rate: float) -> None:
        count, sizes, leaves = len(residuals), (bounds[1:] - bounds[:-1]).tolist(), (len(bounds) - 1) * 2**depth
        # No stage raises a fold's SSE, so no sum of its residuals passes its size times the largest at the start.
        self._unit = unit_of(max(sizes) * max(np.abs(residuals).max(), 1e-100)) * 2.0**-61
        self._before, self._line, self._apart = np.zeros((3, count + 1), np.int64)
        np.add.accumulate((residuals / self._unit).astype(np.int64), out=self._before[1:])
        self._rate, self._rates = rate, rate / np.maximum(np.arange(max(sizes) + 1), 1)
        self._root_factors = np.frombuffer(b"".join(_FACTORS[size] for size in sizes))
        self._cuts = cuts = bounds.repeat(2**depth)[: leaves + 1]
        self._numbers, self._scores = np.arange(count, dtype=np.uint16), np.empty((_CHECKED_TOGETHER, depth, count))
        self._kept = np.empty((3, _CHECKED_TOGETHER, leaves), np.int64)  # each leaf's end, size and sum
        levels, places = [], []
        for step in (2**level for level in range(depth, 0, -1)):
            own, best = np.empty((2, leaves // step), np.int64)
            levels.append(
                _Level(cuts[:-1:step], cuts[step::step], cuts[step // 2 :: step], own, best, _last_bits(best))
            )
            places.append(np.arange(0, leaves, step) + np.array([[0], [step // 2], [step]]))
        self._places = np.concatenate(places, axis=1)  # in `cuts`, of each node's start, split and end
        rows = np.arange(_CHECKED_TOGETHER * depth).reshape(-1, depth)
        self._offsets = count * rows.repeat([len(level.sizes) for level in levels], axis=1)
        views = zip(self._scores, self._scores.view(np.int64), _last_bits(self._scores), strict=True)
        plans = ([(*level, *own) for level, *own in zip(levels, *tree, strict=True)] for tree in views)
        self._plans = list(zip(plans, *self._kept, strict=True))

    def grow(self, trees: int) -> None:
        before, line, cuts, rates, numbers = self._before, self._line, self._cuts, self._rates, self._numbers
        totals, chords, apart, running = before[:-1], line[:-1], self._apart[:-1], line[1:]
        firsts, lasts, added = cuts[:-1], cuts[1:], np.empty(len(cuts) - 1)
        accumulate, highest, subtract, multiply = np.add.accumulate, np.maximum.reduceat, np.subtract, np.multiply
        for plan, kept_ends, kept_sizes, sums in self._plans[:trees]:
            is_root = True
            for starts, ends, splits, sizes, best, best_cuts, scores, bits, last_bits in plan:
                if is_root:  # a fold's residuals sum to 0
                    scores[...], factors, is_root = totals, self._root_factors, False
                else:
                    subtract(ends, starts, sizes)
                    means = np.floor_divide(subtract(before[ends], before[starts], best), sizes, best)
                    accumulate(means.repeat(sizes), 0, None, running)
                    scores[...] = subtract(totals, chords, apart)
                    factors = np.frombuffer(b"".join(itemgetter(*sizes.tolist())(_FACTORS)))
                np.abs(multiply(scores, factors, scores), scores)
                last_bits[...] = numbers
                highest(bits, starts, 0, None, best)
                splits[...] = best_cuts
            kept_ends[...], added[...] = lasts, subtract(before[lasts], before[firsts], sums)
            multiply(added, rates[subtract(lasts, firsts, kept_sizes)], added)
            accumulate(added.astype(np.int64).repeat(kept_sizes), 0, None, running)
            subtract(before, line, before)

    def won_outright(self, trees: int, so_far: int) -> bool:
        """Whether each split of the latest trees beat every other, and no split, by more than a tie and rounding."""
        scores, cuts = self._scores[:trees].reshape(-1), np.zeros((trees, len(self._cuts)), np.int64)
        cuts[:, 1:] = self._kept[0, :trees]
        starts, splits, ends = (cuts.take(self._places, axis=1) + self._offsets[:trees, None]).swapaxes(0, 1)
        best = scores[splits] * (1 - 2 * TIE)
        scores[splits] = 0
        best -= np.maximum.reduceat(scores.view(np.int64), starts.ravel()).view(float).reshape(best.shape)
        # Each mean is out by up to a unit. The running sums gather that, and each stage takes a share of it back.
        rounding = 2 * len(self._before) * (min(so_far, 1 / self._rate) + 2) + 2 * NO_GAIN**0.5 / self._unit
        return not np.count_nonzero((best <= rounding) & (ends - starts > 1))

    def leaves(self, trees: int) -> Leaves:
        ends, sizes, sums = self._kept[:, :trees].reshape(3, -1)
        used = (sizes > 0).nonzero()[0]
        return ends[used], self._unit * sums[used] / sizes[used]


def _last_bits(values: NDArray[np.int64] | Floats) -> NDArray[np.uint16]:
    return values.view(np.uint16)[..., _LAST_BITS]
