"""QR factors: a few rows R with ‖R v‖ = ‖[Φ y] v‖ for every v, which stand in for any number of points."""

from functools import lru_cache

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions import Basis


def triangle(rows: Floats) -> Floats:
    """The R factor of a matrix, or of each in a stack."""
    height, width = min(rows.shape[-2:]), rows.shape[-1]
    packed = np.linalg.qr(rows, mode="raw")[0].swapaxes(-1, -2)
    return packed[..., :height, :] * (_upper if width <= 64 else _upper.__wrapped__)(height, width)


@lru_cache(maxsize=256)
def _upper(height: int, width: int) -> Floats:
    return np.triu(np.ones((height, width)))


def merged(*factors: Floats) -> Floats:
    return triangle(np.concatenate(factors))


def factor(basis: Basis, x: Floats, y: Floats) -> Floats:
    """The R factor of the basis's columns and y, built block by block."""
    if len(y) <= basis.block:
        return triangle(basis.at(x, y).T)
    parts: list[Floats] = []
    for rows in basis.blocks(len(y)):
        if len(parts) * basis.columns >= basis.block:
            parts = [merged(*parts)]
        parts.append(triangle(basis.at(x[rows], y[rows]).T))
    return merged(*parts)


def inverse_if_sound(square: Floats, least: float) -> Floats | None:
    """The inverse of a triangular factor whose singular values are all surely above `least`."""
    if square.shape[0] != square.shape[1] or not all(abs(d) > least for d in square.diagonal().tolist()):
        return None
    inverse: Floats = np.linalg.inv(square)
    return inverse if size_of(inverse) * least < 1 else None


def size_of(matrix: Floats) -> float:
    """The Frobenius norm."""
    return float(np.vdot(matrix, matrix)) ** 0.5
