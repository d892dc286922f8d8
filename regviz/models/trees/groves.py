"""Some trees, once they are grown."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from regviz.arrays import Floats, Ints

TIE = 1e-10  # gains within this share of each other are equal
_ROUNDING = 4 * np.finfo(float).eps


def midway(below: Floats, above: Floats) -> tuple[Floats, Floats]:
    """The threshold between neighbouring values, and the last number that goes left: that, within rounding."""
    threshold = (below + above) / 2
    limit = threshold + _ROUNDING * np.maximum(-below, above)
    return threshold, np.where(limit < above, limit, below)


class Grove(ABC):
    """The trees of a grove are numbered from 0."""

    values: Floats  # by the number of the leaf
    cells: ClassVar[int]  # how many trees times places are best looked up at once

    @property
    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def leaves(self, at: Floats) -> Ints:
        """(trees, m): the leaf that each place falls in."""

    def each(self, at: Floats) -> Floats:
        """(trees, m): each tree's predictions."""
        return self.values.take(self.leaves(at))

    @abstractmethod
    def jumps(self, index: int) -> Floats:
        """The thresholds along one input, in no order."""

    @abstractmethod
    def some(self, first: int, end: int) -> Self:
        """A run of the trees."""

    @abstractmethod
    def pruned(self, depth: int) -> Self:
        """The trees that would have grown to this depth."""

    @classmethod
    @abstractmethod
    def joined(cls, parts: Sequence[Self]) -> Self: ...


@dataclass(frozen=True, eq=False)
class Branching(Grove):
    """A table of nodes. One that is a leaf is its own left child, and has a limit that nothing passes."""

    cells = 2**15

    values: Floats
    inputs: Ints
    thresholds: Floats
    limits: Floats
    lefts: Ints  # the right child comes next
    roots: Ints
    depth: int  # a node at this level counts as a leaf

    @property
    def count(self) -> int:
        return len(self.roots)

    def leaves(self, at: Floats) -> Ints:
        nodes, flat = self.roots.repeat(len(at)).reshape(self.count, len(at)), at.ravel()
        rows = np.arange(len(at)) * at.shape[1]
        for _ in range(self.depth):
            nodes = self.lefts.take(nodes) + (flat.take(self.inputs.take(nodes) + rows) > self.limits.take(nodes))
        return nodes

    def jumps(self, index: int) -> Floats:
        nodes, found = self.roots, [np.empty(0)]
        for _ in range(self.depth):
            nodes = nodes[self.lefts[nodes] != nodes]
            found.append(self.thresholds[nodes[self.inputs[nodes] == index]])
            nodes = np.add.outer(self.lefts[nodes], (0, 1)).ravel()
        return np.concatenate(found)

    def some(self, first: int, end: int) -> Self:
        return replace(self, roots=self.roots[first:end])

    def pruned(self, depth: int) -> Self:
        return replace(self, depth=min(depth, self.depth))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        offsets = np.cumsum([0, *(len(part.values) for part in parts[:-1])])
        tables = (
            (part.values, part.inputs, part.thresholds, part.limits, part.lefts + offset, part.roots + offset)
            for part, offset in zip(parts, offsets, strict=True)
        )
        values, inputs, thresholds, limits, lefts, roots = map(np.concatenate, zip(*tables, strict=True))
        return cls(values, inputs, thresholds, limits, lefts, roots, max(part.depth for part in parts))
