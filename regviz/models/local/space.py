"""Points with any number of inputs, searched one by one or through a k-d tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.polynomials import term_count
from regviz.models.local.rounding import slack
from regviz.models.local.rule import Estimates, Neighbourhoods, Rule
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.work import blocks, steps

BLOCK = 2**15  # numbers in a temporary array that stays in the cache
FEWEST_FOR_TREE = 200
MOST_INPUTS_FOR_TREE = 10


class Space:
    """With a partition, each place names a fold, and the points of that fold do not count there."""

    def __init__(self, x: Floats, y: Floats, scaling: Scaling | None, partition: Partition | None) -> None:
        self.raw, self.y, self.scaling, self.partition = x, y, scaling, partition
        self.x = self.scaled(x)

    def scaled(self, at: Floats) -> Floats:
        return at if self.scaling is None else self.scaling.apply(at)

    def sizes(self, folds: Ints | None, count: int) -> Ints:
        """The size of each place's training set."""
        if self.partition is None or folds is None:
            return np.full(count, len(self.y))
        return len(self.y) - self.partition.sizes[folds]

    def estimate(self, rule: Rule, at: Floats, folds: Ints | None) -> Estimates:
        found = Estimates.undefined(len(at))
        for rows, near in self.search(rule, at, folds):
            found.put(rows, rule.estimates(near))
        return found

    def search(self, rule: Rule, at: Floats, folds: Ints | None) -> Iterator[tuple[Ints, Neighbourhoods]]:
        """The neighbourhoods of all the places, a block at a time."""
        n, inputs = self.x.shape
        rows = np.arange(len(at))
        if rule.kernel.compact and n >= FEWEST_FOR_TREE and inputs <= MOST_INPUTS_FOR_TREE:
            count = int(rule.neighbours(np.array([n]))[0]) + 1 if rule.width is None else 32
            count += 0 if self.partition is None else 2 + count // 4
            while len(rows) and count <= n // 8:
                unfinished = []
                for block in blocks(len(rows), block_rows(rule, count, inputs)):
                    part = rows[block]
                    near, whole = self._from_tree(rule, at[part], select(folds, part), count)
                    yield part, near  # a row that is not whole comes again
                    unfinished.append(part[~whole])
                rows, count = np.concatenate(unfinished), 3 * count
        for block in blocks(len(rows), block_rows(rule, n, inputs)):
            yield rows[block], self.everything(rule, at[rows[block]], select(folds, rows[block]))

    def everything(self, rule: Rule, at: Floats, folds: Ints | None = None) -> Neighbourhoods:
        """Neighbourhoods in which every point is a candidate, in row order."""
        if self.x.shape[1] == 1:
            start = np.minimum(np.maximum(at, self._range[0]), self._range[1])
            distances, beyond = np.abs(self.x.T - start), np.abs(at - start)
        else:
            from scipy.spatial.distance import cdist

            distances = cdist(self._enlarged(self.scaled(at)), self._enlarged_x)
            distances *= self._unit
            start, beyond = at, np.zeros((len(at), 1))
        return self._around(rule, at, folds, np.s_[None, :], distances, beyond, self._magnitude(start))

    def _from_tree(self, rule: Rule, at: Floats, folds: Ints | None, count: int) -> tuple[Neighbourhoods, Any]:
        """Neighbourhoods of the `count` nearest points, and which of them miss no point."""
        distances, index = self._tree.query(self._enlarged(self.scaled(at)), count)
        distances *= self._unit
        farthest = distances[:, -1:].copy()
        near = self._around(rule, at, folds, index, distances, np.zeros((len(at), 1)), self._magnitude(at))
        _, edge, margin = rule.extent(near.radius, near.beyond, near.magnitude)
        return near, (farthest > edge + 2 * margin + slack(near.magnitude, 0.0))[:, 0]

    def _around(
        self,
        rule: Rule,
        at: Floats,
        folds: Ints | None,
        index: Any,
        distances: Floats,
        beyond: Floats,
        magnitude: Floats,
    ) -> Neighbourhoods:
        if self.partition is not None and folds is not None:
            np.putmask(distances, self.partition.labels[index] == folds[:, None], np.inf)
        k = rule.neighbours(self.sizes(folds, len(at)))[:, None]
        radius = beyond if rule.width is not None else kth_smallest(distances, k)
        x = self.raw[index] if rule.degree else self.raw[None]
        return Neighbourhoods(at, x, self.y[index], distances, None, beyond, magnitude, k, radius)

    def _magnitude(self, at: Floats) -> Floats:
        return np.abs(at) if at.shape[1] == 1 else np.abs(at) @ self._rounding[0] + self._rounding[1]

    @cached_property
    def _rounding(self) -> tuple[Floats, float]:
        """How the size of each input, and of its centre, enters the rounding of a distance."""
        varies = self._range[0] < self._range[1]  # a constant input adds the same to every distance
        if self.scaling is None:
            return varies[:, None].astype(float), 0.0
        factors = varies / np.array(self.scaling.spread)
        return factors[:, None], float(np.abs(self.scaling.centre) @ factors)

    @property
    def varies_clearly(self) -> bool:
        """Whether every input's range is far above its rounding."""
        low, high = self._range
        return bool((high - low > 1e4 * slack(np.abs(high), 0.0)).all())

    @cached_property
    def _range(self) -> tuple[Floats, Floats]:
        columns = np.ascontiguousarray(self.raw.T)
        return columns.min(axis=1), columns.max(axis=1)

    def _enlarged(self, scaled: Floats) -> Floats:
        """In a unit in which squared distances do not underflow."""
        return np.clip(scaled / self._unit, -1e150, 1e150)

    @cached_property
    def _unit(self) -> float:
        return 1.0 if np.abs(self.x).max() > 1e-100 else 2.0**-600

    @cached_property
    def _enlarged_x(self) -> Floats:
        return self._enlarged(self.x)

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        return KDTree(self._enlarged_x, balanced_tree=False)


def means_of_nearest(rule: Rule, near: Neighbourhoods, ks: Ints) -> Floats:
    """Plain means (len(ks), m), from neighbourhoods that were found for the largest k."""
    order = np.argsort(near.distances, axis=1)
    distances, y = (np.take_along_axis(values, order, axis=1) for values in (near.distances, near.y))
    k = np.minimum(ks, near.k)
    radius = np.take_along_axis(distances, k - 1, axis=1)
    following = np.take_along_axis(distances, np.minimum(k, distances.shape[1] - 1), axis=1)
    means = np.take_along_axis(y.cumsum(axis=1), k - 1, axis=1) / k
    tied = following <= radius + slack(near.magnitude, radius)
    for column in steps(np.flatnonzero(tied.any(axis=0)).tolist()):
        smaller = replace(near, k=k[:, column, None], radius=radius[:, column, None])
        means[:, column] = rule.estimates(smaller).values
    return np.transpose(means)


def kth_smallest(distances: Floats, k: Ints) -> Floats:
    return np.take_along_axis(np.sort(distances, axis=1), k - 1, axis=1)


def select(values: Ints | None, rows: Any) -> Ints | None:
    return None if values is None else values[rows]


def block_rows(rule: Rule, candidates: int, inputs: int = 1) -> int:
    """How many places to take at once."""
    terms = term_count(inputs, rule.degree)
    return max(1, BLOCK * min(terms, 8) // (candidates * terms))
