"""Points with any number of inputs, and the plain way to predict from them: weigh every one at every place."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.polynomials import term_count
from regviz.models.local.rounding import negligible_beyond, usual_size
from regviz.models.local.weighting import LocalEstimates, Neighbourhoods, Weighting
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.models.weights import Weights, of_rows
from regviz.work import blocks, steps

BLOCK = 2**15  # numbers in a temporary array that stays in the cache
FEW_PAIRS = 8000  # of a place and a point: below this, weighing them all beats any preparation


class PointCloud:
    """With a partition, each place names a fold, and the points of that fold do not count there."""

    def __init__(
        self, x: Floats, y: Floats, scaling: Scaling | None, partition: Partition | None, weights: Weights
    ) -> None:
        self.raw, self.y, self.scaling, self.partition = x, y, scaling, partition
        self.x, self.sample_weight = self.scaled(x), weights

    def scaled(self, at: Floats) -> Floats:
        return at if self.scaling is None else self.scaling.apply(at)

    def without(self, fold: int) -> "PointCloud":
        assert self.partition is not None
        rows = self.partition.training(fold)
        return PointCloud(self.raw[rows], self.y[rows], self.scaling, None, of_rows(self.sample_weight, rows))

    def sizes(self, folds: Ints | None, count: int) -> Ints:
        """The size of each place's training set."""
        if self.partition is None or folds is None:
            return np.full(count, len(self.y))
        return len(self.y) - self.partition.sizes[folds]

    def with_spares(self, k: int, held_out: bool) -> int:
        """How many of the nearest points nearly always include k from outside a fold that was dealt at random."""
        if self.partition is None or not held_out:
            return k
        largest = int(self.partition.sizes.max())
        share = min(largest / len(self.y), 0.5)
        return k + min(largest, 1 + round((k * share + 2.5 * (k * share) ** 0.5) / (1 - share)))

    def estimate(self, weighting: Weighting, at: Floats, folds: Ints | None) -> LocalEstimates:
        found = LocalEstimates.undefined(len(at))
        for rows in blocks(len(at), block_rows(weighting, *self.x.shape)):
            found.put(rows, weighting.estimates(self.everything(weighting, at[rows], select(folds, rows))))
        return found

    def everything(self, weighting: Weighting, at: Floats, folds: Ints | None = None) -> Neighbourhoods:
        """Neighbourhoods in which every point is a candidate, in row order."""
        if self.x.shape[1] == 1:
            distances = np.abs(self.x.T - self.start(at)[0])
        else:
            from scipy.spatial.distance import cdist

            distances = cdist(self.enlarged(self.scaled(at)), self.enlarged_x)
            distances *= self.unit
        if self.partition is not None and folds is not None:
            np.putmask(distances, self.partition.labels == folds[:, None], np.inf)
        return self.around(weighting, at, folds, np.s_[None, :], distances)

    def around(
        self, weighting: Weighting, at: Floats, folds: Ints | None, index: Any, distances: Floats
    ) -> Neighbourhoods:
        """Neighbourhoods whose candidates are the rows `index`, at these distances from `start`."""
        (start, beyond), k = self.start(at), weighting.neighbours(self.sizes(folds, len(at)))[:, None]
        radius = beyond if weighting.width is not None else kth_smallest(distances, k)
        x = self.raw.take(index, axis=0) if weighting.degree and isinstance(index, np.ndarray) else self.raw[None]
        weights = of_rows(self.sample_weight, index)
        return Neighbourhoods(at, x, self.y[index], distances, None, beyond, self.magnitude(start), k, radius, weights)

    def start(self, at: Floats) -> tuple[Floats, Floats]:
        """Where distances are measured from, and the rest of the way. See Neighbourhoods."""
        if at.shape[1] > 1:
            return at, np.zeros((len(at), 1))
        start = np.minimum(np.maximum(at, self.ends[0]), self.ends[1])
        return start, np.abs(at - start)

    def magnitude(self, at: Floats) -> Floats:
        return np.abs(at) if at.shape[1] == 1 else np.abs(at) @ self._rounding[0] + self._rounding[1]

    @cached_property
    def _rounding(self) -> tuple[Floats, float]:
        """How the size of each input, and of its centre, enters the rounding of a distance."""
        varies = self.ends[0] < self.ends[1]  # a constant input adds the same to every distance
        if self.scaling is None:
            return varies[:, None].astype(float), 0.0
        factors = varies / np.array(self.scaling.spread)
        return factors[:, None], float(np.abs(self.scaling.centre) @ factors)

    @cached_property
    def spread(self) -> Floats:
        """What each input is divided by, as a column."""
        return np.ones((self.x.shape[1], 1)) if self.scaling is None else np.array(self.scaling.spread)[:, None]

    @cached_property
    def heaviest(self) -> float:
        return 1.0 if self.sample_weight is None else float(self.sample_weight.max())

    @cached_property
    def negligible_beyond(self) -> float:
        return negligible_beyond(self.y, usual_size(self.y), self.sample_weight)

    @cached_property
    def ends(self) -> Floats:
        """The least and the greatest of each input as it was given."""
        columns = np.ascontiguousarray(self.raw.T)
        return np.array([columns.min(axis=1), columns.max(axis=1)])

    def enlarged(self, scaled: Floats) -> Floats:
        """In a unit in which squared distances do not underflow."""
        return (scaled / self.unit).clip(-1e150, 1e150)

    @cached_property
    def unit(self) -> float:
        return 1.0 if np.abs(self.x).max() > 1e-100 else 2.0**-600

    @cached_property
    def enlarged_x(self) -> Floats:
        return self.enlarged(self.x)

    @cached_property
    def columns(self) -> Floats:
        return np.ascontiguousarray(self.enlarged_x.T)


def kth_smallest(distances: Floats, k: Ints) -> Floats:
    """Of each row, as a column."""
    if distances.shape[1] < 800:
        return np.sort(distances, axis=1)[np.arange(len(k))[:, None], k - 1]
    # Positive floats are in the order of their bits, and whole numbers are selected a third faster.
    bits, ranks = distances.view(f"i{distances.itemsize}"), (k[:, 0] - 1).tolist()
    found = np.array([np.partition(row, rank)[rank] for row, rank in zip(bits, ranks, strict=True)])
    return found.view(distances.dtype)[:, None]


def select(values: Ints | None, rows: Any) -> Ints | None:
    return None if values is None else values[rows]


def block_rows(weighting: Weighting, candidates: int, inputs: int = 1) -> int:
    """How many places to take at once."""
    terms = term_count(inputs, weighting.degree)
    return max(1, BLOCK * min(terms, 8) // (candidates * terms))


def similar_lengths(weighting: Weighting, lengths: Ints, inputs: int = 1) -> Iterator[Ints]:
    """Blocks of rows with much the same number of candidates, longest first, so that little is padding."""
    order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
    pieces, done = [], 0
    while done < len(order):
        count = block_rows(weighting, int(lengths[order[done]]), inputs)
        pieces.append(slice(done, done + count))
        done += count
    return (order[piece] for piece in steps(pieces))
