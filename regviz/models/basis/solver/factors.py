"""QR factors: a few rows R with ‖R v‖ = ‖√W [Φ y] v‖ for every v, which stand in for any number of points."""

import math
from functools import lru_cache

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.svd import truncated_svd
from regviz.models.weights import Weights, of_rows

_FEWEST_FOR_CHOLESKY = 8  # columns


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
    large = basis.columns >= _FEWEST_FOR_CHOLESKY and len(y) * basis.columns > 2**18 and len(y) > 2 * basis.columns
    if large and (quick := cholesky_factor(basis, x, y, offset, weights)) is not None:
        return quick
    return householder_factor(basis, x, y, offset, weights)


def householder_factor(basis: Basis, x: Floats, y: Floats, offset: float, weights: Weights) -> Floats:
    if len(y) <= basis.block:
        return triangle(whitened(basis.at(x, y, offset), weights).T)
    parts: list[Floats] = []
    for rows in basis.blocks(len(y)):
        if len(parts) * basis.columns >= basis.block:
            parts = [merged(*parts)]
        parts.append(triangle(whitened(basis.at(x[rows], y[rows], offset), of_rows(weights, rows)).T))
    return merged(*parts)


def cholesky_factor(basis: Basis, x: Floats, y: Floats, offset: float, weights: Weights) -> Floats | None:
    """CholeskyQR: the R factor of A is the Cholesky factor of AᵀA. It is faster, but squares the condition."""
    if len(y) > 4 * basis.block > 200 * basis.columns:  # a few of the points tell if it is worth trying
        some = slice(None, None, len(y) // basis.block + 1)
        if cholesky_factor(basis, x[some], y[some], offset, of_rows(weights, some)) is None:
            return None
    products = gram(basis, x, y, offset, weights)
    return None if (found := sound_cholesky(products, products.diagonal())) is None else found[0]


def gram(basis: Basis, x: Floats, y: Floats, offset: float, weights: Weights) -> Floats:
    """AᵀA, for the basis's columns and y − offset. For a few columns, dot products are quicker than BLAS's own."""
    products = np.zeros((basis.columns + 1,) * 2)
    for rows in basis.blocks(len(y)):
        values = whitened(basis.at(x[rows], y[rows], offset), of_rows(weights, rows))
        products += np.vecdot(values[:, None], values) if len(values) < 6 else values @ values.T
    return products


def sound_cholesky(products: Floats, squares: Floats) -> tuple[Floats, Floats] | None:
    """The upper factor and its inverse, for columns that are known to the rounding of these squared lengths.

    None unless eleven digits remain or, where hundreds of columns share that bound, about nine: in all, of a stack.
    """
    if not (squares.min() > 1e-280 and squares.max() < 1e280):
        return None
    try:
        upper = np.asarray(np.linalg.cholesky(products, upper=True), np.float64)
    except np.linalg.LinAlgError:
        return None
    inverse, worst = triangular_inverse(upper), min(max(10 * squares.shape[-1], 300), 5000)
    return (upper, inverse) if np.vecdot(np.vecdot(inverse, inverse), squares).max() < worst**2 else None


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
    if (half := upper.shape[-1] // 2) < 32:
        return np.asarray(np.linalg.inv(upper), np.float64)
    inverse = np.zeros(upper.shape)
    inverse[..., :half, :half] = first = triangular_inverse(upper[..., :half, :half])
    inverse[..., half:, half:] = last = triangular_inverse(upper[..., half:, half:])
    inverse[..., :half, half:] = -first @ upper[..., :half, half:] @ last
    return inverse


def independent_rows(rows: Floats, target: Floats, least: float) -> tuple[Floats, Floats]:
    """The same least squares, without the singular values up to `least`. A column of zeros stays one."""
    live = np.count_nonzero(rows, axis=0) > 0
    if len(rows) >= (count := int(live.sum())) and not live.all():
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
