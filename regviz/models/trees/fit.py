"""Fitted trees."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Branch, Parts
from regviz.models.stairs import stairs, treads
from regviz.models.trees.bags import bags
from regviz.models.trees.branches import Branches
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
        return (f"No split leaves {leaf:,} points on each side, so the curve is flat.",) if 1 < n < 2 * leaf else ()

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
            self.ensemble.rate or 1 / grove.count,
            lambda first, end, at: grove.some(first, end).each(at),
            lambda first, end, index: grove.some(first, end).jumps(index),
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

    @property
    def parts(self) -> Parts | None:
        parts = super().parts
        return parts and replace(parts, draws=lambda tree: 1.0 * self._counts(slice(tree, tree + 1))[0])


class TreeFit(AveragingFit):
    @property
    def notes(self) -> tuple[str, ...]:
        for node, _, _ in self.model.values()["splits"] or ():
            way = self.root.way_to(node) if self.root else []
            if len(way) == node.bit_length() and (fork := way[-1].fork) and not fork.by_hand:
                return ("A split placed by hand leaves too few points on one side, so the best split is used there.",)
        return super().notes

    @cached_property
    def root(self) -> Branch | None:
        if self.ensemble is None:
            return None
        table, settings = self.ensemble.grove, self.model.values()
        assert isinstance(table, Branching)
        return Branches(table, self.x, self.y, self.sample_weight, settings["leaf"], settings["splits"] or ()).root()
