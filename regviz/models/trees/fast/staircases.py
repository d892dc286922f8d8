"""Trees on one input, each as its leaves from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats, Ints
from regviz.models.trees.groves import Grove


@dataclass(frozen=True, eq=False)
class Staircases(Grove):
    cells = 2**21

    values: Floats
    weights: Floats
    thresholds: Floats  # where each leaf ends. A tree's last ends at infinity
    limits: Floats
    depths: NDArray[np.int32]  # that a tree needs to have that split; 0 for its end
    bounds: Ints  # tree t has the leaves from bounds[t] to bounds[t + 1]

    @property
    def count(self) -> int:
        return len(self.bounds) - 1

    @property
    def _columns(self) -> tuple[Floats, Floats, Floats, Floats, NDArray[np.int32]]:
        return self.values, self.weights, self.thresholds, self.limits, self.depths

    def leaves(self, at: Floats) -> Ints:
        return self._looked_up(np.arange(len(self.values)), at[:, 0])

    def each(self, at: Floats) -> Floats:
        return self._looked_up(self.values, at[:, 0])

    def _looked_up(self, of_leaves: NDArray[Any], at: Floats) -> NDArray[Any]:
        order = at.argsort()
        counts = at[order].searchsorted(self.limits, "right")
        counts[1:] -= counts[:-1].copy()
        counts[self.bounds[1:-1]] += len(at)
        return of_leaves.repeat(counts).reshape(self.count, len(at)).take(order.argsort(), axis=1)

    def jumps(self, index: int) -> Floats:
        return self.thresholds[self.thresholds < np.inf]

    def some(self, first: int, end: int) -> Self:
        bounds = self.bounds[first : end + 1]
        run = slice(int(bounds[0]), int(bounds[-1]))
        values, weights, thresholds, limits, depths = self._columns
        return type(self)(values[run], weights[run], thresholds[run], limits[run], depths[run], bounds - run.start)

    def pruned(self, depth: int) -> Self:
        ends = np.flatnonzero(self.depths <= depth)
        starts = np.append(0, ends[:-1] + 1)
        weights, bases = np.add.reduceat(self.weights, starts), self.values[ends]
        values = (
            bases + np.add.reduceat(self.weights * (self.values - bases.repeat(ends + 1 - starts)), starts) / weights
        )
        bounds = ends.searchsorted(self.bounds)
        return type(self)(values, weights, self.thresholds[ends], self.limits[ends], self.depths[ends], bounds)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        values, weights, thresholds, limits, depths = map(
            np.concatenate, zip(*(p._columns for p in parts), strict=True)
        )
        return cls(values, weights, thresholds, limits, depths, np.append(0, np.flatnonzero(depths == 0) + 1))
