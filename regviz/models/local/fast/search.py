"""Finds the points that have weight at each place, so that the others need not be weighed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import PointCloud, block_rows, kth_smallest, select, similar_lengths
from regviz.models.local.fast.groups import MOST_INPUTS, PAIRS, Group, groups
from regviz.models.local.kernels import GAUSSIAN_END
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks

FEWEST_POINTS = 150
MOST_FROM_A_TREE = 100  # neighbours
SINGLE = np.finfo(np.float32)


class Ranked(NamedTuple):
    """For some places, rows of points by distance, nearest first. Those that do not count are infinitely far."""

    rows: Ints
    points: Ints
    distances: Floats

    def take(self, some: Any) -> "Ranked":
        return Ranked(self.rows[some], self.points[some], self.distances[some])

    def ordered(self, order: Ints) -> "Ranked":
        order += np.arange(0, order.size, order.shape[1])[:, None]
        return Ranked(self.rows, self.points.take(order), self.distances.take(order))

    def without(self, folds: Ints, labels: Ints) -> "Ranked":
        own = labels.take(self.points) == folds[:, None]
        masked = self._replace(distances=np.where(own, np.inf, self.distances))
        return masked.ordered(np.argsort(own, axis=1, kind="stable"))


class Search:
    def __init__(self, cloud: PointCloud) -> None:
        self.cloud = cloud

    def estimate(self, weighting: Weighting, at: Floats, folds: Ints | None) -> LocalEstimates:
        cloud, n = self.cloud, len(self.cloud.y)
        if n < FEWEST_POINTS or len(at) < 8 or (weighting.span and not weighting.kernel.compact):
            return cloud.estimate(weighting, at, folds)
        found = LocalEstimates.undefined(len(at))
        for rows, points, distances in self.ranked(weighting, at, folds):
            found.put(
                rows, weighting.estimates(cloud.around(weighting, at[rows], select(folds, rows), points, distances))
            )
        return found

    def ranked(self, weighting: Weighting, at: Floats, folds: Ints | None) -> Iterator[Ranked]:
        """Each place once, with every point that has weight there. The folds must be in order."""
        cloud, rows = self.cloud, np.arange(len(at))
        start = cloud.start(at)[0]
        k = weighting.neighbours(cloud.sizes(folds, len(at)))
        count = cloud.with_spares(int(k.max()), folds is not None) + 1
        stops_at_k = weighting.kernel.compact and weighting.width is None
        while (
            stops_at_k
            and len(rows)
            and count <= min(MOST_FROM_A_TREE, len(cloud.y) // 8)
            and at.shape[1] <= MOST_INPUTS
        ):
            whole = np.zeros(len(rows), bool)
            for near in self._from_tree(weighting, start[rows], select(folds, rows), k[rows], count):
                whole[near.rows] = True
                yield near._replace(rows=rows[near.rows])
            rows, count = rows[~whole], 2 * count
        for group in groups(cloud, weighting, start[rows], select(folds, rows), GAUSSIAN_END) if len(rows) else ():
            group.rows = rows[group.rows]
            yield from self._screened(weighting, group, k[group.rows], cloud.magnitude(start[group.rows])[:, 0])

    def _from_tree(self, weighting: Weighting, at: Floats, folds: Ints | None, k: Ints, count: int) -> Iterator[Ranked]:
        """The `count` nearest points, for the places where that misses none."""
        cloud = self.cloud
        places, magnitude = cloud.enlarged(cloud.scaled(at)), cloud.magnitude(at)
        in_cache = (
            min(len(at), len(cloud.y)) < 10_000
        )  # otherwise places that are close together are best asked for together
        order = np.arange(len(at)) if in_cache else _tree_of(places, 64).indices
        for block in blocks(len(at), block_rows(weighting, count, at.shape[1])):
            rows = order[block]
            distances, points = self._tree.query(places[rows], count)
            near = Ranked(rows, points, distances * cloud.unit)
            farthest = near.distances[:, -1:]
            if cloud.partition is not None and folds is not None:
                near = near.without(folds[rows], cloud.partition.labels)
            radius = np.take_along_axis(near.distances, k[rows, None] - 1, axis=1)
            whole = (farthest > radius + 3 * slack(magnitude[rows], radius))[:, 0]
            if whole.any():
                yield near if whole.all() else near.take(whole)

    @cached_property
    def _tree(self) -> Any:
        return _tree_of(self.cloud.enlarged_x, 16)

    def _screened(self, weighting: Weighting, group: Group, k: Ints, magnitude: Floats) -> Iterator[Ranked]:
        """Distances in single precision rule out most points, allowing for their error. The rest are measured."""
        left, right = group.factors()
        scale, unit, size = (
            float(max(left[:, -2].max(), 1e-20 * right[-1].max(), 1e-280)),
            self.cloud.unit,
            len(right.T),
        )
        powers = scale ** -np.array([0.5] * len(group.x) + [1, 0])
        rough_left, rough_right = (left * powers).astype(np.float32), np.empty(right.shape, np.float32)
        np.multiply(right, (1 / scale / powers)[:, None], out=rough_right, casting="same_kind")
        for block in blocks(len(k), max(2 * len(group.x), PAIRS // size)):
            squares = rough_left[block] @ rough_right
            group.leave_out(squares, block, np.s_[:], np.inf)
            radius = np.sqrt(np.maximum(_at_least_kth(squares, k[block]), 0) * scale)
            radius = np.sqrt(radius**2 + 4 * SINGLE.eps * group.rounding(left[block], radius) + 1e-30 * scale)
            reach = weighting.reach(radius * unit, GAUSSIAN_END)
            reach = (reach + 3 * slack(magnitude[block], reach)) / unit
            limit = (reach**2 + 4 * SINGLE.eps * group.rounding(left[block], reach)) / scale + 1e-30
            kept = np.flatnonzero(squares <= np.fmin(limit, SINGLE.max).astype(np.float32)[:, None])
            starts = kept.searchsorted(np.arange(len(squares) + 1) * size)
            lengths = np.diff(starts)
            for some in similar_lengths(weighting, lengths, len(group.x)):
                along = np.arange(lengths[some[0]])
                columns = (
                    kept.take(starts[some, None] + np.minimum(along, lengths[some, None] - 1)) - size * some[:, None]
                )
                offsets = group.x.take(columns, axis=1)
                offsets -= group.places[:, block.start + some, None]
                distances = np.sqrt(np.einsum("dmw,dmw->mw", offsets, offsets)) * unit
                np.putmask(distances, along >= lengths[some, None], np.inf)
                near = Ranked(group.rows[block.start + some], group.index.take(columns), distances)
                yield near.ordered(np.argsort(distances, axis=1))


def _at_least_kth(squares: Any, k: Ints) -> Floats:
    """Not much above each row's k-th smallest: that of the minima of sets of columns, of which there are fewer."""
    share = min(32, squares.shape[1] // (8 * int(k.max())))
    if share > 1:
        count = squares.shape[1] // share
        squares = squares[:, : share * count].reshape(len(squares), share, count).min(axis=1)
    return kth_smallest(squares, k[:, None])[:, 0].astype(float)


def _tree_of(x: Floats, leaf: int) -> Any:
    from scipy.spatial import KDTree

    return KDTree(x, leaf, balanced_tree=False)
