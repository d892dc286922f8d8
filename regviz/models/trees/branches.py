"""One tree node by node, with the points in each, for those who look inside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.capabilities import Branch, Fork, Gains
from regviz.models.trees.groves import Branching
from regviz.models.trees.growing import Split
from regviz.models.weights import Weights, of_rows


@dataclass(frozen=True, eq=False)
class Branches:
    table: Branching
    x: Floats
    y: Floats
    weights: Weights
    leaf: int
    by_hand: Sequence[Split]

    def root(self) -> Branch:
        return self._branch(1, int(self.table.roots[0]), np.arange(len(self.y)))

    def _branch(self, number: int, node: int, rows: Ints) -> Branch:
        table, gains = self.table, partial(self._gains, rows)
        value, left = float(table.values[node]), int(table.lefts[node])
        if left == node or number.bit_length() > table.depth:
            return Branch(value, len(rows), gains)
        column, limit = int(table.inputs[node]), float(table.limits[node])
        along, ends = self.x[rows, column], [self.leaf - 1, len(rows) - self.leaf]
        low, high = np.partition(along, ends)[ends].tolist()
        placed = (number, column + 1, limit) in self.by_hand
        goes_left = along <= limit
        gap = float(along[goes_left].max()), float(along[~goes_left].min())
        fork = Fork(column, limit if placed else float(table.thresholds[node]), limit, gap, (low, high), placed)

        def children() -> tuple[Branch, Branch]:
            return (
                self._branch(2 * number, left, rows[goes_left]),
                self._branch(2 * number + 1, left + 1, rows[~goes_left]),
            )

        return Branch(value, len(rows), gains, fork, children)

    def _gains(self, rows: Ints, column: int) -> Gains:
        """With D = Σ w (y − ȳ) over the left side, the SSE falls by D² (1 / W_left + 1 / W_right)."""
        rows = rows[self.x[rows, column].argsort()]
        x, y, weights = self.x[rows, column], self.y[rows] - self.y[rows[0]], of_rows(self.weights, rows)
        weights = np.ones(len(rows)) if weights is None else weights
        last = np.flatnonzero(x[:-1] < x[1:])  # of those that go left
        last = last[(last >= self.leaf - 1) & (last < len(rows) - self.leaf)]
        pulls = (weights * (y - np.average(y, weights=weights))).cumsum()[last]
        left, right = weights.cumsum()[last], weights[::-1].cumsum()[::-1][last + 1]
        return Gains(np.append(x[last], x[last[-1:] + 1]), pulls * (pulls / left + pulls / right))
