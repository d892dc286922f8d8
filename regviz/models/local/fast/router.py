"""Applies a weighting to a set of points by the quickest exact route."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import BLOCK, PointCloud, select
from regviz.models.local.fast.kd_tree import TreeSearch
from regviz.models.local.fast.prefix_sums import average
from regviz.models.local.fast.routes import FEW_PAIRS, along_line, through_space
from regviz.models.local.fast.running_means import means_of_nearest
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.rounding import offset, run_numbers, run_starts
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.models.weights import Weights
from regviz.work import blocks

_WEIGHT_RATIO = 1e8


class _Places(NamedTuple):
    at: Floats
    folds: Ints | None = None  # the fold that each place leaves out
    ranks: Ints | None = None  # where each lies in its training set, if that is known

    def take(self, rows: Ints | slice) -> "_Places":
        return _Places(self.at[rows], select(self.folds, rows), select(self.ranks, rows))


class Router:
    """At least one point, and perhaps their folds. With one input the weighting's width must be in x's units."""

    def __init__(
        self,
        x: Floats,
        y: Floats,
        scaling: Scaling | None = None,
        partition: Partition | None = None,
        weights: Weights = None,
    ) -> None:
        self.x, self.partition, self.offset = x, partition, offset(y)
        self.y = y - self.offset if self.offset else y
        self.cloud = PointCloud(x, self.y, scaling if x.shape[1] > 1 else None, partition, weights)
        self._search = TreeSearch(self.cloud)

    @cached_property
    def sorted(self) -> SortedPoints:
        return SortedPoints(self.x[:, 0], self.y, self.partition, self.cloud.sample_weight)

    def estimate(self, weighting: Weighting, at: Floats) -> LocalEstimates:
        """Predictions from all the points."""
        return self._estimate(weighting, _Places(at))

    def at_points(self, weighting: Weighting, *, held_out: bool = False) -> LocalEstimates:
        """Predictions at the points themselves, from all of them or from those outside each one's fold."""
        found, sorts = LocalEstimates.undefined(len(self.y)), self._sorts(len(self.y))
        rows, places = self._own_places(held_out, sorts)
        if sorts and self.sorted.repeats:
            x, folds = places.at[:, 0], places.folds
            firsts = run_starts(x) if folds is None else run_starts(x, folds)
            found.put(rows, self._estimate(weighting, places.take(firsts)).take(run_numbers(firsts, len(rows))))
        else:
            found.put(rows, self._estimate(weighting, places))
        return found

    @np.errstate(all="ignore")
    def each_k(self, weighting: Weighting, ks: Ints, *, held_out: bool = False) -> Floats:
        """`at_points` for plain, unweighted means and several k at once, as a row of predictions each."""
        values, sorts = np.full((len(ks), len(self.y)), np.nan), self.x.shape[1] == 1
        rows, places = self._own_places(held_out, sorts)
        if sorts:
            for block in blocks(len(rows), max(1, BLOCK // 2 // len(ks))):
                at, folds, ranks = places.take(block)
                values[:, rows[block]] = average(self.sorted, weighting, at[:, 0], folds, ranks, ks[:, None]).values
        else:
            for part, near in self._search.neighbourhoods(replace(weighting, k=int(ks.max())), places.at, places.folds):
                values[:, rows[part]] = means_of_nearest(weighting, near, ks)
        values += self.offset
        return values

    def _own_places(self, held_out: bool, sorts: bool) -> tuple[Ints, _Places]:
        """The points to predict at, in the order that searches like best, and their row numbers."""
        if not held_out or self.partition is None:
            every = np.arange(len(self.y))
            return (
                (self.sorted.order, _Places(self.sorted.x[:, None], None, every)) if sorts else (every, _Places(self.x))
            )
        tested = slice(self.partition.bounds[0], None)
        if not sorts:
            rows = self.partition.order[tested]
            return rows, _Places(self.x[rows], self.partition.labels[rows])
        folded = self.sorted.folded
        places = _Places(folded.x[:, None], folded.labels, folded.ranks)
        return self.sorted.order[folded.members[tested]], places.take(tested)

    def _sorts(self, places: int) -> bool:
        return self.x.shape[1] == 1 and places * len(self.y) > FEW_PAIRS and self._weights_are_alike

    @cached_property
    def _weights_are_alike(self) -> bool:
        """Otherwise the series would seldom be trusted, and could underflow."""
        weights = self.cloud.sample_weight
        return weights is None or bool(1e-30 < weights.max() < min(_WEIGHT_RATIO * weights.min(), 1e30))

    @np.errstate(all="ignore")
    def _estimate(self, weighting: Weighting, places: _Places) -> LocalEstimates:
        if self._sorts(len(places.at)):
            found = along_line(self.sorted, weighting, places.at[:, 0], places.folds, places.ranks)
        else:
            found = through_space(self._search, weighting, places.at, places.folds)
        values = found.values
        values += self.offset
        values[np.isinf(values)] = np.nan
        return found
