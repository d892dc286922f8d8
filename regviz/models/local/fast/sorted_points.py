"""Points with one input, sorted once for every fold."""

import weakref
from functools import cached_property
from typing import Any, Literal

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.rounding import layers, negligible_beyond, outliers, prefix_sums, run_starts, usual_size
from regviz.models.partition import Partition
from regviz.models.weights import Weights, of_rows, weighted

LARGEST_TABLE = 2**21
SHORT_RUN = 10


class SortedPoints:
    """A *position* counts along all the sorted points; a *rank* counts along one fold's training set."""

    def __init__(self, x: Floats, y: Floats, partition: Partition | None, weights: Weights = None) -> None:
        self.n = len(x)
        self.order = np.arange(self.n) if (x[1:] >= x[:-1]).all() else x.argsort()
        self.padded = np.concatenate((x[self.order], (np.inf,)))  # positions −1 and n are infinitely far away
        self.x, self.y = self.padded[:-1], y[self.order]
        self.weights = of_rows(weights, self.order)
        self.heaviest = 1.0 if weights is None else float(weights.max())
        self.weighted_y = weighted(self.y, self.weights)
        self.partition = partition and Partition(partition.labels[self.order], partition.count)

    @cached_property
    def groups(self) -> Ints:
        """The position at which each distinct x begins, and then n."""
        return np.append(run_starts(self.x), self.n)

    @cached_property
    def repeats(self) -> bool:
        return bool((self.x[1:] == self.x[:-1]).any())

    @cached_property
    def outliers(self) -> Ints:
        return outliers(self.weighted_y)

    @cached_property
    def ordinary_y(self) -> Floats:
        """w·y, with zero in place of the outliers."""
        y = self.weighted_y.copy()
        y[self.outliers] = 0
        return y

    @cached_property
    def usual_y(self) -> float:
        return usual_size(self.y)

    @cached_property
    def negligible_beyond(self) -> float:
        return negligible_beyond(self.y, self.usual_y, self.weights)

    @cached_property
    def sums(self) -> "Sums":
        return Sums(self.weighted_y, self.partition)

    @cached_property
    def weight_sums(self) -> "Sums | None":
        return None if self.weights is None else Sums(self.weights, self.partition)

    @cached_property
    def folded(self) -> "Folded":
        assert self.partition is not None
        return Folded(self, self.partition)

    def within(self, at: Floats, reach: Floats, *, strictly: bool = False) -> Ints:
        """The positions (2, m) at which the points with |x − at| ≤ reach, or < reach, begin and end."""
        low, high = at - reach, at + reach
        beyond = np.greater_equal if strictly else np.greater
        np.nextafter(low, np.inf, out=low, where=beyond(at - low, reach))  # undo rounding outwards
        np.nextafter(high, -np.inf, out=high, where=beyond(high - at, reach))
        first = self.x.searchsorted(low)
        return np.array([first, np.maximum(first, self.x.searchsorted(high, "right"))])

    def training(self, folds: Ints | None) -> "TrainingSet":
        return AllPoints(self) if folds is None else TrainingWithoutFold(self, folds)

    def without(self, fold: int) -> "SortedPoints":
        assert self.partition is not None
        training = self.partition.training(fold)
        return SortedPoints(self.x[training], self.y[training], None, of_rows(self.weights, training))


class Sums:
    """Prefix sums of each layer of some values: along the positions, and fold by fold."""

    def __init__(self, values: Floats, partition: Partition | None) -> None:
        self._layers, self._partition = layers(values), partition
        self.whole = [prefix_sums(layer) for layer in self._layers]

    @cached_property
    def folded(self) -> list[Floats]:
        assert self._partition is not None
        return [prefix_sums(layer[self._partition.order]) for layer in self._layers]


class Folded:
    """The sorted points again, fold by fold. Keys are fold · stride + position, so they stay sorted."""

    def __init__(self, points: SortedPoints, partition: Partition) -> None:
        self.points: SortedPoints = weakref.proxy(points)  # a cycle would hold on to large arrays
        self.partition, self.members = partition, partition.order
        self.labels, self.stride = partition.labels[self.members], points.n + 2
        self.keys = self.labels * self.stride + self.members
        self._table, self._tabled = self.keys[:0], (0, -1)

    def index(self, folds: Ints, positions: Ints) -> Ints:
        """The index in `members` of each fold's first point from a position on."""
        return self.keys.searchsorted(folds * self.stride + positions)

    @cached_property
    def x(self) -> Floats:
        return self.points.x[self.members]

    @cached_property
    def ordinary_y(self) -> Floats:
        return self.points.ordinary_y[self.members]

    @cached_property
    def weights(self) -> Weights:
        return of_rows(self.points.weights, self.members)

    @cached_property
    def ranks(self) -> Ints:
        """The number of training points before each member."""
        ranks: Ints = self.members - np.arange(self.points.n) + self.partition.bounds[self.labels]
        ranks[: self.partition.bounds[0]] = 0
        return ranks

    @cached_property
    def rank_keys(self) -> Ints:
        return self.labels * self.stride + self.ranks

    def table(self, folds: Ints) -> tuple[Ints, Ints, Ints] | None:
        """If it pays: a table, and each place's `row` and `shift`, with which position = table[row + rank] − shift.

        It holds −1, the training positions and n for each fold in turn: all the folds if there is room.
        """
        n, (low, high), bounds = self.points.n, self._tabled, self.partition.bounds
        first, last = int(folds.min()), int(folds.max())
        if not low <= first <= last <= high:
            if self.partition.count * n <= LARGEST_TABLE:
                first, last = 0, self.partition.count - 1
            elif (last - first + 1) * n > 200 * len(folds):
                return None
            trains = np.ones((last - first + 1, self.stride), bool)
            trains.ravel()[self.keys[bounds[first] : bounds[last + 1]] + 1 - first * self.stride] = False
            self._table = trains.ravel().nonzero()[0]
            low, high = self._tabled = first, last
        shift = (folds - low) * self.stride + 1
        return self._table, shift - bounds[folds] + bounds[low], shift


class TrainingSet:
    """The training set of each of some places. Here it is all the points, and ranks are positions."""

    def __init__(self, points: SortedPoints) -> None:
        self.points = points
        self.size: Any = points.n

    def position(self, rank: Ints) -> Ints:
        return rank

    def rank(self, position: Ints) -> Ints:
        return position

    def total(self, low: Ints, high: Ints) -> Floats:
        """The sum of w·y from rank `low` up to `high`."""
        return self._between(self.points.sums, low, high)

    def mass(self, low: Ints, high: Ints) -> Any:
        """And that of w."""
        return high - low if (sums := self.points.weight_sums) is None else self._between(sums, low, high)

    def _between(self, sums: Sums, low: Ints, high: Ints) -> Floats:
        return _added([layer.take(high) - layer.take(low) for layer in sums.whole])

    def run_total(self, first: Ints, k: Ints) -> Floats:
        """`total` for k ranks from `first`. A few are quicker to add than prefix sums are to prepare."""
        if (count := k.max()) > SHORT_RUN or k.min() < count:
            return self.total(first, first + k)
        return _added([self.points.weighted_y[self.position(first + step)] for step in range(count)])

    def x(self, rank: Ints) -> Floats:
        return self.points.padded.take(self.position(rank))

    def locate(self, at: Floats, side: Literal["left", "right"] = "left") -> Ints:
        return self.rank(self.points.x.searchsorted(at, side))

    def nearest(self, at: Floats, rank: Ints, k: Ints) -> tuple[Ints, Floats, Floats]:
        """The first rank of the k nearest points, and how far the farthest and the next are. `rank` is locate(at)."""
        first, last = np.maximum(rank - k, 0), np.minimum(rank, self.size - k)
        step = 1 << int(k.max()).bit_length()
        while step := step >> 1:  # the last window that beats the one before it, bit by bit
            trial = np.minimum(first + step, last)
            before = trial - 1
            first += (at - self.x(before) > self.x(before + k) - at) * (trial - first)
        return self._measured(at, first, k)

    def _measured(self, at: Floats, first: Ints, k: Ints) -> tuple[Ints, Floats, Floats]:
        stop = first + k
        radius = np.maximum(at - self.x(first), self.x(stop - 1) - at)
        return first, radius, np.minimum(np.abs(self.x(first - 1) - at), np.abs(self.x(stop) - at))


class AllPoints(TrainingSet):
    def nearest(self, at: Floats, rank: Ints, k: Ints) -> tuple[Ints, Floats, Floats]:
        """The k nearest change midway between points that are k apart, so many places need only one search."""
        low, high, x = int(rank.min()), int(rank.max()), self.points.x
        if len(at) < 500 or high - low > 30 * len(at):
            return super().nearest(at, rank, k)
        first, twice = np.empty(np.broadcast_shapes(k.shape, at.shape), np.intp), 2 * at
        for row, count in zip(first.reshape(-1, len(at)), k[..., 0].ravel().tolist(), strict=True):
            start, stop = max(low - count, 0), min(high, self.size - count)
            np.add((x[start:stop] + x[start + count : stop + count]).searchsorted(twice), start, out=row)
        first, radius, following = self._measured(at, first, k)
        if (misled := following < radius).any():  # by the rounding of a midpoint
            where = np.nonzero(misled)
            again = super().nearest(at[where[-1]], rank[where[-1]], np.broadcast_to(k, first.shape)[where])
            first[where], radius[where], following[where] = again
        return first, radius, following


class TrainingWithoutFold(TrainingSet):
    """For each place, the points outside one fold."""

    def __init__(self, points: SortedPoints, folds: Ints) -> None:
        super().__init__(points)
        self.folded = folded = points.folded
        self.size = points.n - folded.partition.sizes[folds]
        self.folds, self.key, self.start = folds, folds * folded.stride, folded.partition.bounds[folds]

    @cached_property
    def _table(self) -> tuple[Ints, Ints, Ints] | None:
        return self.folded.table(self.folds)

    def position(self, rank: Ints) -> Ints:
        if self._table is not None:
            table, row, shift = self._table
            return table.take(row + rank) - shift
        return rank + self.folded.rank_keys.searchsorted(self.key + rank, "right") - self.start

    def rank(self, position: Ints) -> Ints:
        rank: Ints = position - self.folded.index(self.folds, position) + self.start
        return rank

    def _between(self, sums: Sums, low: Ints, high: Ints) -> Floats:
        first, last = self.position(low), self.position(high)
        own_first, own_last = self.start + first - low, self.start + last - high
        pairs = zip(sums.whole, sums.folded, strict=True)
        return _added([(every[last] - every[first]) - (own[own_last] - own[own_first]) for every, own in pairs])


def _added(parts: list[Floats]) -> Floats:
    return sum(parts[1:], parts[0])
