"""Applies a weighting to a set of points by the quickest exact route."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import FEW_PAIRS, PointCloud, select
from regviz.models.local.extremes import Extremes
from regviz.models.local.fast.gauss_grid import GaussGrid
from regviz.models.local.fast.products import by_products
from regviz.models.local.fast.routes import along_line
from regviz.models.local.fast.search import Search
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.rounding import offset, run_numbers, run_starts
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.models.weights import Weights
from regviz.work import steps

WORTH_A_GRID = 300_000  # pairs
_WEIGHT_RATIO = 1e8


class Targets(NamedTuple):
    at: Floats
    folds: Ints | None = None  # the fold that each place leaves out
    ranks: Ints | None = None  # where each lies in its training set, if that is known

    def take(self, rows: Ints | slice) -> "Targets":
        return Targets(self.at[rows], select(self.folds, rows), select(self.ranks, rows))

    def distinct(self) -> tuple["Targets", Ints]:
        """One of each run of equal places, and which of those each place is."""
        firsts = run_starts(*self.at.T) if self.folds is None else run_starts(*self.at.T, self.folds)
        return self.take(firsts), run_numbers(firsts, len(self.at))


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
        self.search = Search(self.cloud)

    @cached_property
    def sorted(self) -> SortedPoints:
        return SortedPoints(self.x[:, 0], self.y, self.partition, self.cloud.sample_weight)

    @cached_property
    def extremes(self) -> Extremes:
        return Extremes(self.cloud)

    @cached_property
    def _grid(self) -> GaussGrid:
        return GaussGrid(self.sorted)

    def estimate(self, weighting: Weighting, at: Floats) -> LocalEstimates:
        """Predictions from all the points."""
        return self._estimate(weighting, Targets(at))

    def at_points(self, weighting: Weighting, *, held_out: bool = False) -> LocalEstimates:
        """Predictions at the points themselves, from all of them or from those outside each one's fold."""
        found, sorts = LocalEstimates.undefined(len(self.y)), self._sorts(weighting, len(self.y))
        rows, places = self.own_places(held_out, sorts)
        if self.sorted.repeats if sorts else self._like_with_like is not None:
            places, numbers = places.distinct()
            found.put(rows, self._estimate(weighting, places).take(numbers))
        else:
            found.put(rows, self._estimate(weighting, places))
        if held_out and len(self.extremes.far):
            self._refit_far_points(weighting, found)
        return found

    @np.errstate(all="ignore")
    def _refit_far_points(self, weighting: Weighting, found: LocalEstimates) -> None:
        """Distances from one of these stay distinct only when measured from the end of its own training set."""
        assert self.partition is not None
        labels = self.partition.labels[far := self.extremes.far]
        for fold in steps(np.unique(labels[labels >= 0]).tolist()):
            rows = far[labels == fold]
            found.put(rows, self._finished(self.cloud.without(fold).estimate(weighting, self.x[rows], None)))

    def own_places(self, held_out: bool, sorts: bool) -> tuple[Ints, Targets]:
        """The points to predict at, fold by fold and with equal ones together, and their row numbers."""
        partition = self.partition if held_out else None
        if sorts and partition is None:
            return self.sorted.order, Targets(self.sorted.x[:, None], None, np.arange(len(self.y)))
        if partition is None:
            rows = np.arange(len(self.y)) if self._like_with_like is None else self._like_with_like
            return rows, Targets(self.x.take(rows, axis=0))
        tested = slice(partition.bounds[0], None)
        if sorts:
            folded = self.sorted.folded
            places = Targets(folded.x[:, None], folded.labels, folded.ranks)
            return self.sorted.order[folded.members[tested]], places.take(tested)
        order = self._like_with_like
        rows = (partition.order if order is None else order[Partition(partition.labels[order], partition.count).order])[
            tested
        ]
        return rows, Targets(self.x.take(rows, axis=0), partition.labels[rows])

    @cached_property
    def _like_with_like(self) -> Ints | None:
        """If there are many points and many repeat, an order that puts equal ones together."""
        if len(self.y) < 500:
            return None
        keys = self.x @ np.cos(np.arange(self.x.shape[1]))
        return np.argsort(keys) if len(run_starts(np.sort(keys))) < 0.8 * len(keys) else None

    def _sorts(self, weighting: Weighting, places: int) -> bool:
        fewest = WORTH_A_GRID if _is_one_bell(weighting) else FEW_PAIRS
        return self.x.shape[1] == 1 and places * len(self.y) > fewest and self._weights_are_alike

    @cached_property
    def _weights_are_alike(self) -> bool:
        """Otherwise the series would seldom be trusted, and could underflow."""
        weights = self.cloud.sample_weight
        return weights is None or bool(1e-30 < weights.max() < min(_WEIGHT_RATIO * weights.min(), 1e30))

    @np.errstate(all="ignore")
    def _estimate(self, weighting: Weighting, places: Targets) -> LocalEstimates:
        (at, folds, _), sorts = places, self._sorts(weighting, len(places.at))
        many = len(at) * len(self.y) > FEW_PAIRS
        if sorts and _is_one_bell(weighting):
            found, trusted = self._grid.estimates(weighting, at[:, 0], folds)
        elif many and not sorts and (weighting.width or (weighting.span and at.shape[1] > 1)):
            found, trusted = by_products(self.cloud, weighting, at, folds)
        else:
            found, trusted = self._certain(weighting, places, sorts), np.ones(0, bool)
        if not trusted.all():
            rest = np.flatnonzero(~trusted)
            found.put(rest, self._certain(weighting, places.take(rest), sorts))
        return self._finished(found)

    def _finished(self, found: LocalEstimates) -> LocalEstimates:
        values = found.values
        values += self.offset
        values[np.isinf(values)] = np.nan
        return found

    def _certain(self, weighting: Weighting, places: Targets, sorts: bool) -> LocalEstimates:
        at, folds, ranks = places
        if sorts:
            return along_line(self.sorted, weighting, at[:, 0], folds, ranks)
        return self.search.estimate(weighting, at, folds)


def _is_one_bell(weighting: Weighting) -> bool:
    return weighting.width is not None and not weighting.kernel.compact
