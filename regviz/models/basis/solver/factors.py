"""QR factors: a few rows R with ‖R v‖ = ‖√W [Φ y] v‖ for every v, which stand in for any number of points."""

import math
from functools import lru_cache

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.svd import truncated_svd
from regviz.models.weights import Weights, of_rows


def triangle(rows: Floats) -> Floats:
    """The R factor of a matrix, or of each in a stack."""
    height, width = min(rows.shape[-2:]), rows.shape[-1]
    packed = np.linalg.qr(rows, mode="raw")[0].swapaxes(-1, -2)
    upper: Floats = packed[..., :height, :]
    return upper * _upper(height, width) if width <= 64 else np.triu(upper)


@lru_cache(maxsize=256)
def _upper(height: int, width: int) -> Floats:
    return np.triu(np.ones((height, width)))


def merged(*factors: Floats) -> Floats:
    return triangle(np.concatenate(factors))


def factor(basis: Basis, x: Floats, y: Floats, offset: float, weights: Weights = None) -> Floats:
    """The R factor of the basis's columns and y − offset, built block by block."""
    if len(y) <= basis.block:
        return triangle(whitened(basis.at(x, y, offset), weights).T)
    parts: list[Floats] = []
    for rows in basis.blocks(len(y)):
        if len(parts) * basis.columns >= basis.block:
            parts = [merged(*parts)]
        parts.append(triangle(whitened(basis.at(x[rows], y[rows], offset), of_rows(weights, rows)).T))
    return merged(*parts)


def whitened(columns: Floats, weights: Weights) -> Floats:
    """Weighted least squares is ordinary least squares once each point's values are multiplied by √w."""
    return columns if weights is None else columns * np.sqrt(weights)


def inverse_if_sound(square: Floats, least: float) -> Floats | None:
    """The inverse of a triangular factor whose singular values are all surely above `least`."""
    if square.shape[0] != square.shape[1] or not all(abs(d) > least for d in square.diagonal().tolist()):
        return None
    inverse = triangular_inverse(square)
    return inverse if size_of(inverse) * least < 1 else None


def triangular_inverse(upper: Floats) -> Floats:
    """By halves, which takes a quarter of the work of a general inverse."""
    if (half := len(upper) // 2) < 32:
        return np.asarray(np.linalg.inv(upper), np.float64)
    inverse = np.zeros(upper.shape)
    inverse[:half, :half] = first = triangular_inverse(upper[:half, :half])
    inverse[half:, half:] = last = triangular_inverse(upper[half:, half:])
    inverse[:half, half:] = -first @ upper[:half, half:] @ last
    return inverse


def independent_rows(rows: Floats, target: Floats, least: float) -> tuple[Floats, Floats]:
    """The same least squares, without the singular values up to `least`. A column of zeros stays one."""
    live = rows.any(axis=0)
    if len(rows) > (count := int(live.sum())):
        both, rows = triangle(np.column_stack((rows[:, live], target)))[:count], np.zeros((count, len(live)))
        rows[:, live], target = both[:, :-1], both[:, -1]
    if len(rows) == count and inverse_if_sound(rows[:, live], least) is not None:
        return rows, target
    if len(rows) < count and is_above(rows @ rows.T, max(1e-6 * size_of(rows), least) ** 2):
        return rows, target
    left = truncated_svd(rows[:, live], least).left
    return (rows, target) if left.shape[1] == len(rows) else (left.T @ rows, target @ left)


def is_above(symmetric: Floats, least: float) -> bool:
    """Whether every eigenvalue is."""
    try:
        return bool(np.isfinite(np.linalg.cholesky(symmetric - least * np.eye(len(symmetric))).trace()))
    except np.linalg.LinAlgError:
        return False


def size_of(matrix: Floats) -> float:
    """The Frobenius norm."""
    return math.sqrt(np.vdot(matrix, matrix))
