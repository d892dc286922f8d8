"""Finds the points that have weight at each place, so that the others need not be weighed."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import FEW_PAIRS, PointCloud, block_rows, kth_smallest, select, similar_lengths
from regviz.models.local.fast.groups import MOST_INPUTS, PAIRS, Group, groups
from regviz.models.local.fast.kd_tree import NeighbourTree
from regviz.models.local.kernels import GAUSSIAN_END
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks

FEWEST_POINTS = 150
MOST_FROM_A_TREE = 100  # neighbours
SINGLE = np.finfo(np.float32)


class Nearby(NamedTuple):
    """For some places, rows of points and their distances. Those that do not count are infinitely far."""

    rows: Ints
    points: Ints
    distances: Floats

    def take(self, some: Any) -> "Nearby":
        return Nearby(self.rows[some], self.points[some], self.distances[some])

    def ordered(self, order: Ints) -> "Nearby":
        order += np.arange(0, order.size, order.shape[1])[:, None]
        return Nearby(self.rows, self.points.take(order), self.distances.take(order))


class Search:
    def __init__(self, cloud: PointCloud) -> None:
        self.cloud = cloud

    def estimate(self, weighting: Weighting, at: Floats, folds: Ints | None) -> LocalEstimates:
        cloud, n = self.cloud, len(self.cloud.y)
        if weighting.kernel.compact:
            pays = n >= FEWEST_POINTS + 4 * weighting.neighbours(np.array(n)) and len(at) * n > FEW_PAIRS
        else:
            pays = weighting.span is None and len(at) * n > 8 * FEW_PAIRS
        if not pays:
            return cloud.estimate(weighting, at, folds)
        found = LocalEstimates.undefined(len(at))
        for rows, points, distances in self.nearby(weighting, at, folds):
            near = cloud.around(weighting, at[rows], select(folds, rows), points, distances)
            found.put(rows, weighting.estimates(near))
        return found

    def nearby(self, weighting: Weighting, at: Floats, folds: Ints | None) -> Iterator[Nearby]:
        """Each place once, with every point that has weight there. The folds must be in order."""
        cloud, rows, (n, inputs) = self.cloud, np.arange(len(at)), self.cloud.x.shape
        if n < FEWEST_POINTS:
            distances = cloud.everything(weighting, at, folds).distances
            yield Nearby(rows, np.tile(np.arange(n), (len(at), 1)), distances)
            return
        start, k = cloud.start(at)[0], weighting.neighbours(cloud.sizes(folds, len(at)))
        count = cloud.with_spares(int(k.max()), folds is not None) + 1
        suits_a_tree = _stops_at_k(weighting) and inputs <= MOST_INPUTS
        suits_a_tree &= count <= MOST_FROM_A_TREE or 30 * len(at) < n  # scattered places share no candidates
        while suits_a_tree and count <= min(3 * MOST_FROM_A_TREE, n // 8):
            whole = np.zeros(len(rows), bool)
            for near in self._from_tree(weighting, start[rows], select(folds, rows), k[rows], count):
                whole[near.rows] = True
                yield near._replace(rows=rows[near.rows])
            rows, count = rows[~whole], 2 * count
            if not len(rows):
                return
        for group in groups(cloud, weighting, start[rows], select(folds, rows), GAUSSIAN_END):
            own = rows[group.rows]
            for near in self._screened(weighting, group, k[own], cloud.magnitude(start[own])[:, 0]):
                yield near._replace(rows=own[near.rows])

    def _from_tree(self, weighting: Weighting, at: Floats, folds: Ints | None, k: Ints, count: int) -> Iterator[Nearby]:
        """The `count` nearest points, for the places where that misses none."""
        cloud = self.cloud
        places, magnitude = cloud.enlarged(cloud.scaled(at)), cloud.magnitude(at)
        size = block_rows(weighting, count, at.shape[1])
        for rows, distances, points, covered in self._tree.nearest(places, count, size):
            distances *= cloud.unit
            covered = covered[:, None] * cloud.unit
            covered -= 3 * slack(magnitude[rows], covered)
            if cloud.partition is not None and folds is not None:
                np.putmask(distances, cloud.partition.labels.take(points) == folds[rows, None], np.inf)
            near, whole = Nearby(rows, points, distances), (distances < covered) @ np.ones(count) >= k[rows]
            if whole.any():
                yield near if whole.all() else near.take(whole)

    @cached_property
    def _tree(self) -> NeighbourTree:
        return NeighbourTree(self.cloud.enlarged_x)

    def _screened(self, weighting: Weighting, group: Group, k: Ints, magnitude: Floats) -> Iterator[Nearby]:
        """Distances in single precision rule out most points, allowing for their error. The rest are measured."""
        (left, right), unit, (inputs, size) = group.factors(), self.cloud.unit, group.x.shape
        scale = float(max(left[:, -2].max(), 1e-20 * right[-1].max(), 1e-280))  # keeps the squares within range
        shares = scale ** -np.array([0.5] * inputs + [1, 0])
        rough_left, rough_right = (left * shares).astype(np.float32), np.empty(right.shape, np.float32)
        np.multiply(right, 1 / (scale * shares[:, None]), out=rough_right, casting="same_kind")

        def at_most(block: slice, distance: Floats) -> Floats:
            return distance**2 + 2 * SINGLE.eps * group.rounding(left[block], distance) + 1e-30 * scale

        # With few neighbours, a column stands for the nearest of several points, so that the arrays stay in the cache.
        layers = max(1, math.isqrt(size // (100 * int(k.max())))) if _stops_at_k(weighting) else 1
        length = -(-size // layers)
        room = np.empty((2, min(max(3 * inputs, PAIRS // (length * min(layers, 6))), len(k)), length), np.float32)
        for block in blocks(len(k), room.shape[1]):
            squares, spare = room[:, : block.stop - block.start]
            for first in range(0, size, length):
                layer, used = slice(first, first + length), np.s_[:, : size - first]
                found = np.matmul(rough_left[block], rough_right[:, layer], out=(spare if first else squares)[used])
                group.leave_out(found, block, layer, np.inf)
                if first:
                    np.minimum(squares[used], found, out=squares[used])
            radius = np.sqrt(at_most(block, np.sqrt(np.abs(_at_least_kth(squares, k[block])) * scale)))
            reach = weighting.reach(radius * unit, GAUSSIAN_END)
            limit = at_most(block, (reach + 3 * slack(magnitude[block], reach)) / unit) / scale
            kept = np.flatnonzero(squares <= np.fmin(limit, SINGLE.max).astype(np.float32)[:, None])
            starts = kept.searchsorted(np.arange(len(squares) + 1) * length)
            counts = np.diff(starts)
            for some in similar_lengths(weighting, counts * layers, inputs):
                (along, layer_of), last = np.divmod(np.arange(counts[some[0]] * layers), layers), counts[some, None] - 1
                columns = kept.take(starts[some, None] + np.minimum(along, last)) + length * (layer_of - some[:, None])
                yield _measured(group, block.start + some, np.where(along > last, size, columns), unit)


def _measured(group: Group, rows: Ints, columns: Ints, unit: float) -> Nearby:
    """Exact distances to some of a group's candidates. A column past the last is padding."""
    offsets = group.x.take(columns, axis=1, mode="clip")
    offsets -= group.places[:, rows, None]
    distances, absent = np.sqrt(np.einsum("dmw,dmw->mw", offsets, offsets)) * unit, columns >= len(group.index)
    if group.labels is not None and group.folds is not None:
        absent |= group.labels.take(columns, mode="clip") == group.folds[rows, None]
    np.putmask(distances, absent, np.inf)
    return Nearby(rows, group.index.take(columns, mode="clip"), distances)


def _stops_at_k(weighting: Weighting) -> bool:
    return weighting.kernel.compact and weighting.width is None


def _at_least_kth(squares: Any, k: Ints) -> Floats:
    """Not much above each row's k-th smallest: that of the minima of sets of columns, of which there are fewer."""
    share = min(64, squares.shape[1] // (16 * int(k.max())))
    if share > 1:
        count = squares.shape[1] // share
        squares = squares[:, : share * count].reshape(len(squares), share, count).min(axis=1)
    return kth_smallest(squares, k[:, None])[:, 0].astype(float)
