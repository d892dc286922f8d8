"""Cholesky factors of G + Λ, for a stack of Gram matrices. Each is an upper triangle U, with UᵀU = G + Λ."""

import numpy as np
from scipy.linalg import blas, lapack

from regviz.arrays import Floats
from regviz.work import checkpoint

_HALVED = 48  # rows, beyond which a triangle is inverted faster by halves


def diagonals_of(stack: Floats) -> Floats:
    """As a view that can be written to."""
    return stack.reshape(len(stack), -1)[:, :: stack.shape[1] + 1]


def factored(grams: Floats | list[Floats], penalties: Floats) -> Floats:
    stack = np.array(grams, order="C")
    diagonals_of(stack)[:] += penalties
    for index, matrix in enumerate(stack) if stack.size else ():
        checkpoint()
        if lapack.dpotrf(matrix.T, lower=1, overwrite_a=1)[1]:
            # Rounding, where inputs all but repeat each other. No eigenvalue of Λ^−½ G Λ^−½ is truly below 0.
            roots = np.sqrt(penalties[index])
            values, vectors = np.linalg.eigh(grams[index] / roots / roots[:, None])
            matrix[:] = np.linalg.qr((vectors * np.sqrt(1 + np.maximum(values, 0))).T, mode="r") * roots
    return stack


def divided(factors: Floats, products: Floats) -> Floats:
    """(G + Λ)⁻¹ times each row of `products`."""
    if not factors.size:
        return products
    return np.array([lapack.dpotrs(factor.T, row, lower=1)[0] for factor, row in zip(factors, products, strict=True)])


def invert(factors: Floats) -> Floats:
    """Turns each into the upper triangle of (G + Λ)⁻¹."""
    for factor in factors if factors.size else ():
        lapack.dlauum(_inverted(factor.T), lower=1, overwrite_c=1)
    return factors


def _inverted(lower: Floats) -> Floats:
    """In place, if its columns are contiguous."""
    if len(lower) <= _HALVED:
        return np.asarray(lapack.dtrtri(lower, lower=1, overwrite_c=1)[0])
    half, lower = len(lower) // 2, np.asfortranarray(lower)
    lower[:half, :half] = first = _inverted(lower[:half, :half])
    lower[half:, half:] = second = _inverted(lower[half:, half:])
    across = blas.dtrmm(1.0, first, lower[half:, :half], side=1, lower=1)
    lower[half:, :half] = blas.dtrmm(-1.0, second, across, lower=1, overwrite_b=1)
    return lower
