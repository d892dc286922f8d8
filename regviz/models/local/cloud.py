"""Points with any number of inputs, and the plain way to predict from them: weigh every one at every place."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.polynomials import term_count
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import LocalEstimates, Neighbourhoods, Weighting
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.models.weights import Weights, of_rows
from regviz.work import blocks

BLOCK = 2**15  # numbers in a temporary array that stays in the cache


class PointCloud:
    """With a partition, each place names a fold, and the points of that fold do not count there."""

    def __init__(
        self, x: Floats, y: Floats, scaling: Scaling | None, partition: Partition | None, weights: Weights
    ) -> None:
        self.raw, self.y, self.scaling, self.partition = x, y, scaling, partition
        self.x, self.sample_weight = self.scaled(x), weights

    def scaled(self, at: Floats) -> Floats:
        return at if self.scaling is None else self.scaling.apply(at)

    def sizes(self, folds: Ints | None, count: int) -> Ints:
        """The size of each place's training set."""
        if self.partition is None or folds is None:
            return np.full(count, len(self.y))
        return len(self.y) - self.partition.sizes[folds]

    def estimate(self, weighting: Weighting, at: Floats, folds: Ints | None) -> LocalEstimates:
        return weighting.estimates_from(self.neighbourhoods(weighting, at, folds), len(at))

    def neighbourhoods(
        self, weighting: Weighting, at: Floats, folds: Ints | None
    ) -> Iterator[tuple[slice, Neighbourhoods]]:
        """`everything`, for a block of places at a time."""
        for rows in blocks(len(at), block_rows(weighting, *self.x.shape)):
            yield rows, self.everything(weighting, at[rows], select(folds, rows))

    def everything(self, weighting: Weighting, at: Floats, folds: Ints | None = None) -> Neighbourhoods:
        """Neighbourhoods in which every point is a candidate, in row order."""
        if self.x.shape[1] == 1:
            start = np.minimum(np.maximum(at, self._range[0]), self._range[1])
            distances, beyond = np.abs(self.x.T - start), np.abs(at - start)
        else:
            from scipy.spatial.distance import cdist

            distances = cdist(self.enlarged(self.scaled(at)), self.enlarged_x)
            distances *= self.unit
            start, beyond = at, np.zeros((len(at), 1))
        return self.around(weighting, at, folds, np.s_[None, :], distances, beyond, self.magnitude(start))

    def around(
        self,
        weighting: Weighting,
        at: Floats,
        folds: Ints | None,
        index: Any,
        distances: Floats,
        beyond: Floats,
        magnitude: Floats,
    ) -> Neighbourhoods:
        """Neighbourhoods whose candidates are the rows `index`, at these distances."""
        if self.partition is not None and folds is not None:
            np.putmask(distances, self.partition.labels[index] == folds[:, None], np.inf)
        k = weighting.neighbours(self.sizes(folds, len(at)))[:, None]
        radius = beyond if weighting.width is not None else kth_smallest(distances, k)
        x = self.raw[index] if weighting.degree else self.raw[None]
        weights = of_rows(self.sample_weight, index)
        return Neighbourhoods(at, x, self.y[index], distances, None, beyond, magnitude, k, radius, weights)

    def magnitude(self, at: Floats) -> Floats:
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

    def enlarged(self, scaled: Floats) -> Floats:
        """In a unit in which squared distances do not underflow."""
        return np.clip(scaled / self.unit, -1e150, 1e150)

    @cached_property
    def unit(self) -> float:
        return 1.0 if np.abs(self.x).max() > 1e-100 else 2.0**-600

    @cached_property
    def enlarged_x(self) -> Floats:
        return self.enlarged(self.x)


def kth_smallest(distances: Floats, k: Ints) -> Floats:
    return np.take_along_axis(np.sort(distances, axis=1), k - 1, axis=1)


def select(values: Ints | None, rows: Any) -> Ints | None:
    return None if values is None else values[rows]


def block_rows(weighting: Weighting, candidates: int, inputs: int = 1) -> int:
    """How many places to take at once."""
    terms = term_count(inputs, weighting.degree)
    return max(1, BLOCK * min(terms, 8) // (candidates * terms))
