"""With many functions and few folds, each fold's ridge fit is one Cholesky solve of the other folds' ΦᵀΦ."""

from functools import reduce

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.functions.base import EPSILON, Basis
from regviz.models.basis.solver.factors import sound_cholesky, whitened
from regviz.models.partition import Partition
from regviz.models.weights import Weights, of_rows
from regviz.work import steps

_FEWEST_FUNCTIONS = 64
_MOST_FOLDS = 20
_MOST_VALUES = 5e7


class NormalEquations:
    """The ones come first and y last. Vectors end in −1, so that a product with one is a residual."""

    @staticmethod
    def pay(basis: Basis, partition: Partition) -> bool:
        width, count = basis.size + 2, partition.count
        suits = width > _FEWEST_FUNCTIONS and count <= _MOST_FOLDS and count * width * width <= _MOST_VALUES
        return suits and bool(partition.training_sizes.min() > width)

    def __init__(self, basis: Basis, x: Floats, y: Floats, partition: Partition, weights: Weights) -> None:
        self._basis, self._x, self._y, self._weights = basis, x, y, weights
        self._groups = [*map(partition.held_out, range(partition.count)), partition.order[: partition.bounds[0]]]
        self._products = [self._product(points) for points in steps(self._groups) if len(points)]
        self._total = reduce(np.add, self._products)

    def _product(self, points: Ints) -> Floats:
        basis = self._basis
        product = np.zeros((basis.lead + basis.size + 1,) * 2)
        for rows in basis.blocks(len(points)):
            own = points[rows]
            values = np.ones((len(product), len(own)))
            basis.fill(self._x[own], values[basis.lead : -1])
            values[-1] = self._y[own]
            values = whitened(values, of_rows(self._weights, own))
            product += values @ values.T
        return product

    def solved(self, ridge: float, fold: int | None) -> tuple[Floats, float] | None:
        """The intercept and weights without a fold, and their SSE on it; with no fold, on all the points."""
        scored = self._total if fold is None else self._products[fold]
        matrix = self._total.copy() if fold is None else self._total - scored
        np.einsum("ii->i", matrix)[self._basis.lead : -1] += ridge
        # A difference is known only to the rounding of the total.
        if (found := sound_cholesky(matrix, np.maximum(matrix.diagonal(), self._total.diagonal()))) is None:
            return None
        last = found[1][:, -1] / -found[1][-1, -1]
        sse = float(last @ scored @ last)
        return (last[:-1], sse) if 1e9 * EPSILON * (last * last) @ scored.diagonal() < sse else None
