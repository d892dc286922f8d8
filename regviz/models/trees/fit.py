"""Fitted trees."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Branch, Parts
from regviz.models.stairs import stairs, treads
from regviz.models.trees.bags import bags
from regviz.models.trees.ensembles import Ensemble
from regviz.models.trees.groves import Branching
from regviz.models.trees.ordered import Ordered
from regviz.models.weights import Weights, weighted
from regviz.work import blocks


class TreesFit(Fit):
    def __init__(self, model: Model, ensemble: Ensemble | None, x: Floats, y: Floats, weights: Weights) -> None:
        super().__init__(model, x, y, weights)
        self.ensemble = ensemble

    @property
    def notes(self) -> tuple[str, ...]:
        leaf, n = self.model.values()["leaf"], len(self.y)
        return (f"No split leaves {leaf:,} points on each side, so the curve is flat.",) * (1 < n < 2 * leaf)

    def evaluate(self, at: Floats) -> Floats:
        return np.full(len(at), np.nan) if self.ensemble is None else self.ensemble.predict(at)

    def jumps(self, index: int) -> Floats:
        return np.empty(0) if self.ensemble is None else self.ensemble.grove.jumps(index)

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        edges, middles = treads(self.jumps(0), low, high, samples)
        return stairs(edges, self.evaluate(middles[:, None]))


class EnsembleFit(TreesFit):
    @property
    def parts(self) -> Parts | None:
        if self.ensemble is None:
            return None
        grove = self.ensemble.grove
        return Parts(
            grove.count,
            lambda first, end, at: grove.some(first, end).each(at),
            lambda first, end, index: grove.some(first, end).jumps(index),
            self.ensemble.rate,
        )


class AveragingFit(TreesFit):
    """Given its splits, each prediction is a weighted mean of y."""

    def _counts(self, trees: slice) -> NDArray[np.uint8] | int:
        """How often each of some trees has each point."""
        return 1

    def point_weights(self, at: Floats) -> Floats:
        shares = np.zeros(len(self.y))
        if self.ensemble is None:
            return shares
        grove, places = self.ensemble.grove, np.vstack((at, self.x))
        for trees in blocks(grove.count, max(grove.cells // len(places), 1)):
            leaves = grove.some(trees.start, trees.stop).leaves(places)
            beside = weighted(1.0 * (leaves[:, 1:] == leaves[:, :1]) * self._counts(trees), self.sample_weight)
            shares += (beside / beside.sum(axis=1, keepdims=True)).sum(axis=0)
        return shares / grove.count


class ForestFit(AveragingFit, EnsembleFit):
    @cached_property
    def _ranks(self) -> NDArray[np.intp]:
        return Ordered(self.x, self.y, self.sample_weight).rows.argsort()

    def _counts(self, trees: slice) -> NDArray[np.uint8]:
        return bags(self.model.values()["seed"], len(self.y), trees).take(self._ranks, axis=1)


class TreeFit(AveragingFit):
    @property
    def notes(self) -> tuple[str, ...]:
        for node, column, threshold in self.model.values()["splits"] or ():
            way = self.root.way_to(node) if self.root else []
            if (
                len(way) == node.bit_length()
                and way[-1].children
                and (way[-1].input, way[-1].limit) != (column - 1, threshold)
            ):
                return ("A split placed by hand leaves too few points on one side, so the best split is used there.",)
        return super().notes

    @cached_property
    def root(self) -> Branch | None:
        if self.ensemble is None:
            return None
        table = self.ensemble.grove
        assert isinstance(table, Branching)

        def branch(node: int, level: int) -> Branch:
            value, left = float(table.values[node]), int(table.lefts[node])
            if left == node or level == table.depth:
                return Branch(value)
            question = int(table.inputs[node]), float(table.thresholds[node]), float(table.limits[node])
            return Branch(value, *question, lambda: (branch(left, level + 1), branch(left + 1, level + 1)))

        return branch(int(table.roots[0]), 0)
