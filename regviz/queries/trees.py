"""Looking inside trees: the nodes of one and the gains of its splits, and the trees that make a forest or a sum."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Branch, Fork, Gains, Parts
from regviz.models.stairs import stairs, treads
from regviz.queries.fits import OnData, Polyline
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene.settings import TreeSettings
from regviz.scene.state import State
from regviz.work import steps

LEVELS_SHOWN = 5
_MOST_GAINS = 600  # along one input
_SAMPLES = 300


class Node(NamedTuple):
    value: float
    points: int
    fork: Fork | None


@dataclass(frozen=True, eq=False)
class Outline:
    """As much of a tree as can be drawn: the levels round the chosen node, and the way there from the root."""

    nodes: dict[int, Node]  # by number
    top: int
    chosen: int

    def under(self, number: int) -> list[int]:
        """A node and all that is drawn below it, from left to right."""
        if 2 * number not in self.nodes:
            return [number]
        return [*self.under(2 * number), number, *self.under(2 * number + 1)]

    @property
    def tips(self) -> list[int]:
        """The leaves, and the nodes whose children there is no room for."""
        return self.under(self.top)[::2]

    def reached_by(self, at: Floats) -> int:
        """The last node that one point (d,) comes to."""
        number = 1
        while (fork := self.nodes[number].fork) and (
            child := 2 * number + int(at[fork.input] > fork.limit)
        ) in self.nodes:
            number = child
        return number


@dataclass(frozen=True)
class _OnNode(OnData):
    node: int  # if the tree ends sooner, the leaf on the way to it stands in

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(state.model, state.document.data, state.view.settings(TreeSettings).node)

    def way(self, ask: Ask) -> list[Branch]:
        self.require_points()
        if (root := self.fit(ask).root) is None:
            raise InputError("There is no point to grow a tree on.")
        return root.way_to(self.node)


@dataclass(frozen=True)
class Outlined(_OnNode, Query[Outline]):
    def run(self, ask: Ask) -> Outline:
        way = self.way(ask)
        numbers = [self.node >> (self.node.bit_length() - 1 - level) for level in range(len(way))]
        levels_above = max(len(way) - LEVELS_SHOWN + (way[-1].fork is not None) - 1, 0)
        branches, level = dict(zip(numbers, way, strict=True)), {numbers[levels_above]: way[levels_above]}
        for _ in range(LEVELS_SHOWN):
            forks = ((number, branch.children()) for number, branch in level.items() if branch.children)
            level = {2 * number + side: child for number, children in forks for side, child in enumerate(children)}
            branches |= level
        nodes = {number: Node(branch.value, branch.count, branch.fork) for number, branch in branches.items()}
        return Outline(nodes, numbers[levels_above], numbers[-1])


@dataclass(frozen=True)
class SplitGains(_OnNode, Query[tuple[Gains, ...]]):
    """Along each input. Of gains that are too close together to see, the highest stands for them all."""

    def run(self, ask: Ask) -> tuple[Gains, ...]:
        branch = self.way(ask)[-1]
        return tuple(_thinned(branch.gains(column)) for column in steps(range(self.data.width)))


def _thinned(along: Gains) -> Gains:
    edges, gains = along
    if len(gains) <= _MOST_GAINS:
        return along
    best = int(gains.argmax())
    even = edges.searchsorted(np.linspace(edges[0], edges[-1], _MOST_GAINS))
    kept = np.unique(np.append(even, (best, best + 1)))
    return Gains(edges[kept], np.maximum.reduceat(gains, kept[:-1]))


@dataclass(frozen=True)
class _OnParts(OnData):
    def parts(self, ask: Ask) -> tuple[Fit, Parts]:
        self.require_points()
        if (parts := (fit := self.fit(ask)).parts) is None:
            raise InputError("There is no point to grow a tree on.")
        return fit, parts

    def curves(self, parts: Parts, first: int, end: int, line: Transect) -> Polyline:
        """A run of the trees along a line, one after another with gaps between."""
        if self.data.plots_input(line.axis):
            edges, middles = treads(parts.jumps(first, end, line.axis), line.low, line.high, _SAMPLES)
        else:
            levels = self.data.inputs[line.axis].levels
            edges = np.linspace(-0.5, len(levels) - 0.5, len(levels) + 1) if levels else line.positions(_SAMPLES)
            middles = (edges[:-1] + edges[1:]) / 2
        at = line.inputs(middles, self.data)
        return stairs(edges, np.where(np.isnan(at).any(axis=1), np.nan, parts.predict(first, end, np.nan_to_num(at))))


@dataclass(frozen=True, eq=False)
class Stand:
    """The first trees of a forest, and its last with how often that one drew each point."""

    count: int
    drawn: int
    curves: Polyline
    last: Polyline
    draws: Ints


@dataclass(frozen=True)
class ForestTrees(_OnParts, Query[Stand]):
    line: Transect
    most: int

    def run(self, ask: Ask) -> Stand:
        parts = self.parts(ask)[1]
        assert parts.draws is not None
        count, drawn = parts.count, min(parts.count, self.most)
        curves, last = self.curves(parts, 0, drawn, self.line), self.curves(parts, count - 1, count, self.line)
        return Stand(count, drawn, curves, last, self.data.spread(parts.draws(count - 1), 0).astype(np.intp))


@dataclass(frozen=True, eq=False)
class Correction:
    """The last tree of a sum, and the residuals of the training points that it was fitted to."""

    number: int  # 0 where there is no tree yet: then the residuals are those that the first will have
    residuals: Floats
    fitted: Floats | None
    curve: Polyline | None  # with one input
    reach: float  # the size of the largest residual before any tree, halved for as long as it holds these


@dataclass(frozen=True)
class LastTree(_OnParts, Query[Correction]):
    line: Transect

    def run(self, ask: Ask) -> Correction:
        fit, parts = self.parts(ask)
        reach = float(np.abs(fit.y - np.average(fit.y, weights=fit.sample_weight)).max())
        if not (count := parts.count):
            return Correction(0, fit.residuals, None, None, reach)
        fitted = parts.predict(count - 1, count, fit.x)[0]
        curve = self.curves(parts, count - 1, count, self.line) if self.data.d == 1 else None
        residuals = fit.residuals + parts.share * fitted
        largest = max(float(np.abs(residuals).max()), 1e-9 * reach)
        return Correction(
            count, residuals, fitted, curve, reach and reach / 2.0 ** math.floor(math.log2(reach / largest) + 1e-9)
        )
