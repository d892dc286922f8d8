"""The evidence at many levels of noise, from one Householder reduction."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Floats
from regviz.models.process.dense import Terms

_WORTHWHILE = 6  # a reduction costs about as much as this many factorisations


def tridiagonal_terms(matrix: Floats, vector: Floats, ratios: Sequence[float]) -> Terms | None:
    """With the vector as a border, the reduction turns it into the first axis.

    Then T + g I has the determinant, and, eliminated from its far end, its last pivot gives the quadratic form.
    """
    if len(ratios) < _WORTHWHILE:
        return None
    size = len(vector)
    bordered = np.zeros((size + 1, size + 1), order="F")
    bordered[1:, 0], bordered[1:, 1:] = vector, matrix.T
    _, diagonal, beside, _, _ = lapack.dsytrd(bordered, lower=1, overwrite_a=1)
    links = np.tile(np.append(beside[:0:-1], 0.0), len(ratios))[:-1]  # all the systems end to end
    pivots, _, failed = lapack.dpttrf(np.add.outer(ratios, diagonal[:0:-1]).ravel(), links)
    if failed:
        return None
    pivots = pivots.reshape(len(ratios), size)
    return np.log(pivots).sum(axis=1), beside[0] ** 2 / pivots[:, -1]
