"""CholeskyQR: the R factor of A is the Cholesky factor of AᵀA."""

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.factors import inverse_if_sound, whitened
from regviz.models.weights import Weights, of_rows


def cholesky_factor(basis: Basis, x: Floats, y: Floats, offset: float, weights: Weights) -> Floats | None:
    """Faster than `factor`, but it squares the condition. None unless eleven digits remain."""
    products = np.zeros((basis.columns + 1,) * 2)
    for rows in basis.blocks(len(y)):
        values = whitened(basis.at(x[rows], y[rows], offset), of_rows(weights, rows))
        products += values @ values.T
    sizes = np.sqrt(products.diagonal())
    if not sizes.min() > 1e-140:
        return None
    try:
        upper = np.asarray(np.linalg.cholesky(products / sizes / sizes[:, None], upper=True), np.float64)
    except np.linalg.LinAlgError:
        return None
    return None if inverse_if_sound(upper, 1 / 300) is None else upper * sizes
