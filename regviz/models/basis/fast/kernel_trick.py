"""With more functions than points, ridge and its limit need only the points' products K = ΦΦᵀ.

For M = (K + λ/w)⁻¹, less its part along the intercept, the residuals are λ/w · My. Those of a fold that is held out
are its own block of M, inverted, times its part of My.
"""

from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.factors import size_of
from regviz.models.partition import Partition
from regviz.models.weights import Weights

_WORST_CONDITION = 1e7  # of K, with a unit diagonal
_MOST_UNEVEN = 1e12  # that diagonal was


class KernelTrick:
    def __init__(self, basis: Basis, x: Floats, y: Floats, partition: Partition, weights: Weights) -> None:
        self._basis, self._x, self._y, self._partition = basis, x, y, partition
        self._variances = np.ones(len(y)) if weights is None else 1 / weights

    @cached_property
    def _products(self) -> Floats:
        """A constant changes nothing beside an intercept, and gives a length to a point at which Φ is zero."""
        functions = self._basis.design(self._x)
        products = functions @ functions.T
        return products + self._basis.lead * products.diagonal().mean() / len(products)

    def residuals(self, ridge: float) -> tuple[Floats, Floats] | None:
        """In the fit to all points, and when held out. None unless nine digits remain."""
        matrix = self._products + np.diag(ridge * self._variances)
        squares = matrix.diagonal()
        if not 1e-100 < squares.max() < min(_MOST_UNEVEN * squares.min(), 1e100):
            return None
        scales = np.sqrt(squares * squares[:, None])
        try:
            inverse = np.linalg.inv(matrix := matrix / scales)
        except np.linalg.LinAlgError:
            return None
        if not size_of(inverse) * size_of(matrix) < _WORST_CONDITION * len(matrix) ** 0.5:
            return None
        inverse /= scales
        if self._basis.intercept:
            along = inverse.sum(axis=0)
            inverse -= along[:, None] * (along / along.sum())
        pulls, held_out = inverse @ self._y, np.full(len(inverse), np.nan)
        sizes, order, bounds = self._partition.sizes, self._partition.order, self._partition.bounds
        for size in np.unique(sizes).tolist():
            folds = order[bounds[:-1][sizes == size, None] + np.arange(size)]
            held_out[folds] = np.linalg.solve(inverse[folds[..., None], folds[:, None]], pulls[folds, None])[..., 0]
        return ridge * self._variances * pulls, held_out
