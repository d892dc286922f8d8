"""Neighbourhoods from a k-d tree, for a kernel that stops: the points beyond it need not be weighed."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import PointCloud, block_rows, select
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import LocalEstimates, Neighbourhoods, Weighting
from regviz.work import blocks

FEWEST_POINTS = 200
MOST_INPUTS = 10


class TreeSearch:
    """Gives what the cloud gives, and leaves to it whatever a tree would not speed up."""

    def __init__(self, cloud: PointCloud) -> None:
        self.cloud = cloud

    def estimate(self, weighting: Weighting, at: Floats, folds: Ints | None) -> LocalEstimates:
        return weighting.estimates_from(self.neighbourhoods(weighting, at, folds), len(at))

    def neighbourhoods(
        self, weighting: Weighting, at: Floats, folds: Ints | None
    ) -> Iterator[tuple[slice | Ints, Neighbourhoods]]:
        n, inputs = self.cloud.x.shape
        if not weighting.kernel.compact or n < FEWEST_POINTS or inputs > MOST_INPUTS:
            yield from self.cloud.neighbourhoods(weighting, at, folds)
            return
        rows = np.arange(len(at))
        count = int(weighting.neighbours(np.array([n]))[0]) + 1 if weighting.width is None else 32
        if self.cloud.partition is not None:
            count += 2 + count // 4
        while len(rows) and count <= n // 8:
            unfinished = []
            for block in blocks(len(rows), block_rows(weighting, count, inputs)):
                part = rows[block]
                near, whole = self._nearest(weighting, at[part], select(folds, part), count)
                yield part, near  # a row that is not whole comes again
                unfinished.append(part[~whole])
            rows, count = np.concatenate(unfinished), 3 * count
        for block, near in self.cloud.neighbourhoods(weighting, at[rows], select(folds, rows)):
            yield rows[block], near

    def _nearest(
        self, weighting: Weighting, at: Floats, folds: Ints | None, count: int
    ) -> tuple[Neighbourhoods, Bools]:
        """Neighbourhoods of the `count` nearest points, and which of them miss no point."""
        cloud = self.cloud
        distances, index = self._tree.query(cloud.enlarged(cloud.scaled(at)), count)
        distances *= cloud.unit
        farthest = distances[:, -1:].copy()
        near = cloud.around(weighting, at, folds, index, distances, np.zeros((len(at), 1)), cloud.magnitude(at))
        _, edge, margin = weighting.extent(near.radius, near.beyond, near.magnitude)
        return near, (farthest > edge + 2 * margin + slack(near.magnitude, 0.0))[:, 0]

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self.cloud.enlarged_x, balanced_tree=False)
