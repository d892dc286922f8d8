"""The points in an order of their own, so that the order in which they were given cannot matter."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.partition import Partition
from regviz.models.weights import Weights
from regviz.work import blocks


class Ordered:
    """Sorted by the first input, with ties parted by the other inputs, by y and by weight."""

    def __init__(self, x: Floats, y: Floats, weights: Weights) -> None:
        rows = x[:, 0].argsort()
        first = x[rows, 0]
        self.first_is_tied = bool((first[1:] == first[:-1]).any())
        if self.first_is_tied:
            rows = np.lexsort((*([] if weights is None else [weights]), y, *x.T[::-1]))
        self.rows: Ints = rows
        self.columns: Floats = x.T.take(rows, axis=1)
        self.y: Floats = y[rows]
        self.weights = None if weights is None else weights[rows] / unit_of(weights.max())
        self.inputs, self.n = self.columns.shape

    @cached_property
    def by_input(self) -> Ints:
        """(d, n): the points from lowest to highest along each input."""
        return np.vstack((np.arange(self.n), self.columns[1:].argsort(axis=1)))

    @cached_property
    def tied(self) -> Ints:
        """The inputs in which some value comes twice."""
        ascending = np.take_along_axis(self.columns, self.by_input, axis=1)
        return np.flatnonzero((ascending[:, 1:] == ascending[:, :-1]).any(axis=1))

    def training(self, partition: Partition | None, size: int) -> Iterator[Bools]:
        """(folds, n): the points that each fold is fitted to, `size` folds at a time. With no partition, all."""
        if partition is None:
            yield np.ones((1, self.n), bool)
            return
        labels = partition.labels[self.rows]
        for folds in blocks(partition.count, max(size, 1)):
            numbers = np.arange(folds.start, folds.stop)[:, None]
            yield labels < numbers if partition.forward else labels != numbers


def unit_of(size: float) -> float:
    """A power of two near a size. Dividing by it loses no digits."""
    return math.ldexp(1.0, math.frexp(size)[1])
