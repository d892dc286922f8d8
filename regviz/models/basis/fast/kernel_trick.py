"""With more functions than points, ridge and its limit need only the points' products K = ΦΦᵀ.

For M = (K + λ/w)⁻¹, less its part along the intercept, the residuals are λ/w · My. Those of a fold that is held out
are its own block of M, inverted, times its part of My.
"""

from decimal import Decimal
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.decimals import Numbers, decimals, digits, floats, inverse_root
from regviz.models.basis.solver.factors import triangular_inverse
from regviz.models.partition import Partition
from regviz.models.weights import Weights

_WORST_CONDITION = 1e7  # of K with a unit diagonal, in floats
_MOST_UNEVEN = 1e12  # that diagonal was
_DIGITS = (76, 190, 570)

Residuals = tuple[Floats, Floats]  # in the fit to all points, and when held out


class KernelTrick:
    def __init__(self, basis: Basis, x: Floats, y: Floats, partition: Partition, weights: Weights) -> None:
        self._basis, self._x, self._y, self._partition = basis, x, y, partition
        self._variances = np.ones(len(y)) if weights is None else 1 / weights
        self._exact: dict[int, Numbers] = {}

    @cached_property
    def _products(self) -> Floats:
        """A constant changes nothing beside an intercept, and gives a length to a point at which Φ is zero."""
        functions = self._basis.design(self._x)
        products: Floats = functions @ functions.T
        products += self._basis.lead * products.diagonal().mean() / len(products)
        return products

    def in_floats(self, ridge: float) -> Residuals | None:
        """None unless nine digits remain."""
        matrix = self._products + np.diag(ridge * self._variances)
        squares = matrix.diagonal()
        if not 1e-100 < squares.max() < min(_MOST_UNEVEN * squares.min(), 1e100):
            return None
        try:
            root = triangular_inverse(floats(np.linalg.cholesky(matrix, upper=True))).T
            sound = (root * root).sum(axis=0) @ squares < _WORST_CONDITION
            return self._residuals(root, self._y, ridge) if sound else None
        except np.linalg.LinAlgError:
            return None

    def in_decimals(self, ridge: float) -> Residuals | None:
        """For a basis that has `exact_values`. None if K is singular."""
        rank = self._basis.true_rank(self._x)[1]
        for count in _DIGITS if ridge or rank == len(self._x) else ():
            with digits(count):
                matrix = self._exact_products(count) + np.diag(Decimal(ridge) * decimals(self._variances))
                root = inverse_root(matrix)
                if float(((root * root).sum(axis=0) @ matrix.diagonal()).log10()) < count / 2:
                    return self._residuals(root, decimals(self._y), ridge)
        return None

    def _exact_products(self, count: int) -> Numbers:
        if count not in self._exact:
            functions = self._basis.exact_values(self._x)
            self._exact[count] = products = np.full((len(functions),) * 2, Decimal(self._basis.lead))
            for i, row in enumerate(functions):
                products[i, : i + 1] += functions[: i + 1] @ row
        return self._exact[count]

    def _residuals(self, root: Numbers, y: Numbers, ridge: float) -> Residuals:
        """M is rootᵀ·root, once the intercept is projected out."""
        if self._basis.intercept:
            ones = root.sum(axis=1)
            root = root - ones[:, None] * (ones @ root / (ones @ ones))
        pulls, held_out = root @ y @ root, np.full(len(y), np.nan)
        sizes, order, bounds = self._partition.sizes, self._partition.order, self._partition.bounds
        for size in np.unique(sizes).tolist():
            folds = order[bounds[:-1][sizes == size, None] + np.arange(size)]
            blocks = root.T[folds] @ root.T[folds].swapaxes(1, 2)
            if root.dtype == float:
                held_out[folds] = np.linalg.solve(blocks, pulls[folds, None])[..., 0]
            else:
                held_out[folds] = [
                    own @ pulls[f] @ own for own, f in zip(map(inverse_root, blocks), folds, strict=True)
                ]
        return ridge * self._variances * floats(pulls), held_out
