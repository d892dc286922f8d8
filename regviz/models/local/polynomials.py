"""Weighted least squares for a polynomial of degree 1 or 2, at many places at once."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.rounding import slack
from regviz.work import checkpoint

# A fit is singular if the other terms leave less than this share of a term's weighted sum of squares.
SINGULAR = 1e-11
MOST_REFINEMENTS = 8


def term_count(inputs: int, degree: int) -> int:
    return (1, 1 + inputs, (inputs + 1) * (inputs + 2) // 2)[degree]


@cache
def pairs_of(count: int) -> tuple[Ints, Ints]:
    """Each i ≤ j below the count, row by row."""
    first, second = np.triu_indices(count)
    return first, second


def terms(offsets: NDArray[Any], degree: int) -> NDArray[Any]:
    """1, the inputs, then their products: (…, d, w) becomes (…, p, w)."""
    parts = [np.ones((*offsets.shape[:-2], 1, offsets.shape[-1]), offsets.dtype), offsets][: degree + 1]
    if degree == 2:
        first, second = pairs_of(offsets.shape[-2])
        parts.append(offsets[..., first, :] * offsets[..., second, :])
    return np.concatenate(parts, axis=-2)


def factor(gram: Floats) -> tuple[Floats, Floats]:
    """G = L D Lᵀ for matrices (p, p, m), as L and the pivots D. Both are rubbish after a zero pivot."""
    lower, pivots = np.zeros(gram.shape), np.empty(gram.shape[1:])
    for j in range(len(gram)):
        checkpoint()
        column = gram[j:, j]
        if j:
            column = column - np.einsum("ikm,km->im", lower[j:, :j], lower[j, :j] * pivots[:j])
        pivots[j], lower[j:, j] = column[0], column / column[0]
    return lower, pivots


def substitute(lower: Floats, pivots: Floats, right: Floats | tuple[Floats, Floats]) -> Floats:
    """Solve L D Lᵀ v = right, for vectors (p, m) or a pair of them."""
    v = np.array(right, order="C")
    for j in range(len(lower) - 1):
        v[..., j + 1 :, :] -= lower[j + 1 :, j] * v[..., j : j + 1, :]
    v /= pivots
    for j in range(len(lower) - 1, 0, -1):
        v[..., :j, :] -= lower[j, :j] * v[..., j : j + 1, :]
    return v


def _inverse_diagonals(lower: Floats, pivots: Floats) -> Floats:
    """Row s − 1 holds the diagonal of the inverse of the matrix's first s rows and columns."""
    inverse = np.zeros(lower.shape)
    for j in range(len(lower)):
        checkpoint()
        inverse[j, j] = 1
        inverse[j, :j] = -np.einsum("km,kim->im", lower[j, :j], inverse[:j, :j])
    diagonals: Floats = np.cumsum(inverse * inverse / pivots[:, None], axis=0)
    return diagonals


def equivalent_weights(weights: Floats, x: Floats, at: Floats, degree: int) -> tuple[Floats, Bools]:
    """The weights that give the local polynomial's value at `at`, and where a lower degree had to serve.

    `weights` (m, w) are the kernel's and sum to 1; x is (m, w, d) or (1, w, d).
    """
    fits = _Fits(weights, x, at[:, :, None], degree)
    target = fits.target[:, :, 0].T
    for size in sorted(set(fits.sizes.tolist()) - {0, 1}):
        found = fits.weighing(fits.solve(target[:size]))
        rows = (fits.sizes == size)[:, None]
        for _ in range(MOST_REFINEMENTS):  # they win back the digits that normal equations lose
            correction = fits.weighing(fits.solve(target[:size] - fits.moments(found, size)))
            found += correction
            if not (np.vecdot(correction, correction) > 1e-14 * np.vecdot(found, found))[rows[:, 0]].any():
                break
        weights = np.where(rows, found, weights)
    return weights, (fits.sizes > 0) & (fits.sizes < term_count(x.shape[2], degree))


def polynomial_values(weights: Floats, x: Floats, y: Floats, along: Floats, degree: int) -> Floats:
    """The polynomial that one row of weights fits, at the places `along`."""
    fits = _Fits(weights, x, along.T[None], degree)
    size = max(int(fits.sizes[0]), 1)
    coefficients = fits.solve(fits.moments(weights * y, size))
    for _ in range(MOST_REFINEMENTS // 2):
        residuals = y - coefficients.T @ fits.design[0, :size]
        coefficients += fits.solve(fits.moments(weights * residuals, size))
    values: Floats = coefficients[:, 0] @ fits.target[0, :size]
    return values


class _Fits:
    """Normal equations in a basis that suits steep weights.

    Every term but the first is zero at the heaviest point, and with one input the square is zero at the
    next as well. Points with tiny weights then still decide what the heavy ones leave open.
    """

    def __init__(self, weights: Floats, x: Floats, at: Floats, degree: int) -> None:
        _, count, inputs = x.shape
        while term_count(inputs, degree) > count:
            degree -= 1
        rows = np.arange(len(weights))
        origin = x[rows if len(x) > 1 else 0, weights.argmax(axis=1)][:, :, None]
        self.design, self.weighted = np.empty((2, len(rows), term_count(inputs, max(degree, 1)), count))
        offsets, sizes = self.design[:, 1 : 1 + inputs], self.weighted[:, 1 : 1 + inputs]
        np.subtract(x.mT, origin, out=offsets)
        if not weights.all():
            offsets *= np.sign(weights)[:, None]
        unit = np.abs(offsets, out=sizes).max(axis=2, keepdims=True)
        unit[unit == 0] = 1
        zero = slack(np.abs(origin), 0.0)
        clear = terms(sizes > zero, degree)
        offsets /= unit
        self.design[:, 0], self.target = 1, terms((at - origin) / unit, degree)
        if degree == 2 and inputs == 1:
            second = offsets[rows, :, (weights * offsets[:, 0] ** 2).argmax(axis=1)][:, :, None]
            self.design[:, 2:] = offsets * (offsets - second)
            self.target[:, 2:] = self.target[:, 1:2] * (self.target[:, 1:2] - second)
            clear[:, 2:] &= np.abs(offsets - second) > zero / unit + slack(np.abs(second), 0.0)
        elif degree == 2:
            first, other = pairs_of(inputs)
            np.multiply(offsets[:, first], offsets[:, other], out=self.design[:, 1 + inputs :])
        self.design, self.weighted = self.design[:, : clear.shape[1]], self.weighted[:, : clear.shape[1]]
        np.multiply(self.design, weights[:, None], out=self.weighted)
        gram = np.ascontiguousarray((self.weighted @ self.design.mT).transpose(1, 2, 0))
        self.lower, self.pivots = factor(gram)
        # A term must owe most of its pivot to points that differ by more than rounding.
        blurred = (self.design != 0) > clear
        rounding = np.vecdot(self.weighted * blurred, self.design).T if blurred.any() else 0.0
        sound = self.pivots > 2 * rounding + 1e-290
        inflation = _inverse_diagonals(self.lower, self.pivots) * np.einsum("jjm->jm", gram)
        self.sizes = np.zeros(len(rows), np.intp)  # how many terms each fit can afford
        for size in (term_count(inputs, lesser) for lesser in range(degree + 1)):
            self.sizes[(sound[:size] & (inflation[size - 1, :size] < 1 / SINGULAR)).all(axis=0)] = size

    def solve(self, right: Floats) -> Floats:
        return substitute(self.lower[: len(right), : len(right)], self.pivots[: len(right)], right)

    def weighing(self, coefficients: Floats) -> Floats:
        weights: Floats = (coefficients.T[:, None] @ self.weighted[:, : len(coefficients)])[:, 0]
        return weights

    def moments(self, values: Floats, size: int) -> Floats:
        moments: Floats = np.vecdot(self.design[:, :size], values[:, None]).T
        return moments
