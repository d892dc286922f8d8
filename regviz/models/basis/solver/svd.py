"""Singular value decompositions: matrix = left · diag(strengths) · rightᵀ."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats

_MOST_FOR_JACOBI = 500
_MILD = 1e5  # a condition at which the usual SVD has the small values to eleven digits
_MOST_REFINEMENTS, _SETTLED = 4, 1e-6


class SVD(NamedTuple):
    left: Floats
    strengths: Floats
    right: Floats


def truncated_svd(matrix: Floats, least: float) -> SVD:
    """Without the values up to `least`."""
    if matrix.shape[0] < matrix.shape[1]:  # LAPACK is quicker on the transpose
        right, strengths, left = truncated_svd(matrix.T, least)
        return SVD(left, strengths, right)
    left, strengths, right = np.linalg.svd(matrix, full_matrices=False)
    rank = np.count_nonzero(strengths > least)
    return SVD(left[:, :rank], strengths[:rank], right[:rank].T)


def graded_svd(matrix: Floats) -> SVD:
    """Of a matrix of full row rank, whose columns may differ in size by many orders.

    Jacobi's method gets even tiny singular values right.
    """
    left, strengths, right = truncated_svd(matrix, -1.0)
    if not len(strengths):
        return SVD(left, strengths, right)
    if strengths[-1] * _MILD < strengths[0] and len(strengths) <= _MOST_FOR_JACOBI:
        from scipy.linalg.lapack import dgejsv

        # Pivot rows and columns, and neither drop nor perturb small values.
        values, tall, square, work, _, failed = dgejsv(matrix.T, joba=2, jobr=0, jobt=0, jobp=0)
        if not failed:
            left, strengths, right = square, values * (work[0] / work[1]), tall
    strengths = np.maximum(strengths, 1e-300)
    small = np.abs(matrix).max(axis=0)[:, None] * _MILD < strengths
    return SVD(left, strengths, np.where(small, matrix.T @ left / strengths, right) if small.any() else right)


def refined(matrix: Floats, found: SVD) -> SVD:
    """The right vectors' tiny entries are known only to ε, which the largest columns make into a visible error.

    What A·v then has along the stronger directions shows it, and is taken out again.
    """
    left, strengths, right = found
    for _ in range(_MOST_REFINEMENTS if len(strengths) and strengths[-1] * _MILD < strengths[0] else 0):
        strays = np.triu(left.T @ (matrix @ right), 1)
        right = right - right @ (strays / strengths[:, None])
        if not (np.abs(strays) > _SETTLED * strengths).any():
            break
    return SVD(left, strengths, right)


def with_small_entries(matrix: Floats, found: SVD) -> SVD:
    """For a square matrix that is well conditioned but for its columns' sizes: `right`, exact even where it is tiny.

    It is both AᵀU/s and A⁻¹U·s. The first is the exact one for a column smaller than s, the second for a larger.
    """
    left, strengths, _ = found
    sizes = np.abs(matrix).max(axis=0, initial=0)
    scaled, ratios = matrix / sizes, sizes[:, None] / strengths
    return SVD(left, strengths, np.where(ratios < 1, scaled.T @ left * ratios, np.linalg.solve(scaled, left) / ratios))
