"""The definition: the Cholesky factor of A = W½ K W½ + g I, where g is noise² / signal².

Everything here is in the units of `Places`, for a signal of 1.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Floats
from regviz.models.process.kernels import Covariance, KernelShape
from regviz.models.process.places import Places, distances
from regviz.work import blocks, checkpoint

Terms = tuple[Floats, Floats]  # log det A and yᵀ W½ A⁻¹ W½ y at each of some g; infinite where rounding spoils A
_SLOW = 1200  # rows; NumPy's factorisation is slower than SciPy's, but lets the window's thread run
_BRIEF = 200  # rows, and the same for eigenvectors
_ROUNDING = 1e-13  # in a variance, where the prior's is 1
_BLOCK = 15_000  # correlations at a time, which stay in the cache


class Conditioned(Protocol):
    """A process that has seen the places."""

    def curve(self, y: Floats) -> Callable[[Floats], Floats]:
        """The posterior mean, had the places these heights."""

    def explained(self, at: Floats) -> tuple[Floats, Floats]:
        """U and V, with a column for each row of `at`: the posterior covariance is K − UᵀU + VᵀV."""

    def place_weights(self, at: Floats) -> Floats:
        """Each place's share in the mean at one point (1, d)."""

    def leverages(self) -> Floats: ...

    def terms(self) -> tuple[float, float]: ...


def factored(matrix: Floats, ratio: float) -> Floats:
    """The lower Cholesky factor of matrix + ratio · I. What stands above its diagonal is undefined."""
    checkpoint()
    shifted = matrix.copy()
    shifted.reshape(-1)[:: len(matrix) + 1] += ratio
    if len(matrix) > _SLOW:
        return np.asarray(np.linalg.cholesky(shifted, upper=True).T, float)
    factor, failed = lapack.dpotrf(shifted.T, lower=1, clean=0, overwrite_a=1)
    if failed:
        raise np.linalg.LinAlgError
    return np.asarray(factor)


def forward(factor: Floats, right: Floats) -> Floats:
    """L⁻¹ times it."""
    return np.asarray(lapack.dtrtrs(factor, right, lower=1)[0])


def backward(factor: Floats, right: Floats) -> Floats:
    """L⁻ᵀ times it."""
    return np.asarray(lapack.dtrtrs(factor, right, lower=1, trans=1)[0])


def terms_of(factor: Floats, vector: Floats) -> tuple[float, float]:
    whitened = forward(factor, vector)
    return 2 * float(np.log(factor.diagonal()).sum()), float(whitened @ whitened)


def cholesky_terms(matrix: Floats, vector: Floats, ratios: Sequence[float]) -> Terms:
    found = np.full((2, len(ratios)), np.inf)
    for index, ratio in enumerate(ratios):
        try:
            found[:, index] = terms_of(factored(matrix, ratio), vector)
        except np.linalg.LinAlgError:
            continue
    return found[0], found[1]


def symmetric_root(covariance: Floats) -> Floats:
    """Of all roots, it alone changes smoothly with the matrix and favours no place.

    A smooth curve's covariance has a low rank, so a narrow pivoted Cholesky factor U S Vᵀ gives it, as U S Uᵀ.
    """
    if not len(covariance):
        return covariance
    factor, order, rank, _ = lapack.dpstrf(covariance, tol=_ROUNDING, lower=1)
    if rank > len(covariance) / 2:
        variances, axes = np.linalg.eigh(covariance) if len(covariance) > _BRIEF else lapack.dsyevd(covariance)[:2]
        axes *= np.maximum(variances, 0) ** 0.25
        return np.asarray(axes @ axes.T)
    axes, sds, _ = np.linalg.svd(np.tril(factor[:, :rank])[np.argsort(order)], full_matrices=False)
    return np.asarray((axes * sds) @ axes.T)


def between(x: Floats, kernel: Covariance, shape: KernelShape, apart: Floats | None = None) -> Floats:
    """K, as far as factorisations read it: from the diagonal rightwards. `apart` holds the distances, if known."""
    matrix, step = np.zeros((len(x), len(x))), max(_BLOCK // len(x), 8)
    for start in range(0, len(x), step):
        part = slice(start, start + step), slice(start, None)
        matrix[part] = kernel.correlation(distances(x[part[0]], x[start:]) if apart is None else apart[part], shape)
    return matrix


def across(first: Floats, second: Floats, kernel: Covariance, shape: KernelShape) -> Floats:
    """The correlation of each of some places with each of some others."""
    matrix, step = np.empty((len(first), len(second))), max(_BLOCK // max(len(second), 1), 8)
    for start in range(0, len(first), step):
        matrix[start : start + step] = kernel.correlation(distances(first[start : start + step], second), shape)
    return matrix


def whitened(correlations: Floats, places: Places) -> Floats:
    """W½ K W½, in place."""
    if (places.weights != 1).any():
        correlations *= places.roots
        correlations *= places.roots[:, None]
    return correlations


class EveryPair:
    def __init__(self, places: Places, kernel: Covariance, shape: KernelShape, ratio: float) -> None:
        self._places, self._kernel, self._shape, self._ratio = places, kernel, shape, ratio
        self._factor = factored(whitened(between(places.x, kernel, shape), places), ratio)

    def _correlations(self, at: Floats) -> Floats:
        return across(at, self._places.x, self._kernel, self._shape)

    def _solved(self, values: Floats) -> Floats:
        """(K + g W⁻¹)⁻¹ times them."""
        roots = self._places.roots
        return roots * backward(self._factor, forward(self._factor, roots * values))

    def curve(self, y: Floats) -> Callable[[Floats], Floats]:
        return partial(self._summed, self._solved(y))

    def _summed(self, amounts: Floats, at: Floats) -> Floats:
        heights = np.empty(len(at))
        for rows in blocks(len(at), _BLOCK // len(amounts)):
            heights[rows] = self._kernel.correlation(distances(at[rows], self._places.x), self._shape) @ amounts
        return heights

    def explained(self, at: Floats) -> tuple[Floats, Floats]:
        correlations = self._correlations(at)
        correlations *= self._places.roots
        return forward(self._factor, correlations.T), np.empty((0, len(at)))

    def place_weights(self, at: Floats) -> Floats:
        return self._solved(self._correlations(at)[0])

    def leverages(self) -> Floats:
        """1 − g diag(A⁻¹)."""
        inverse = np.tril(lapack.dtrtri(self._factor, lower=1)[0])
        return np.asarray(1 - self._ratio * np.einsum("ij,ij->j", inverse, inverse))

    def terms(self) -> tuple[float, float]:
        return terms_of(self._factor, self._places.roots * self._places.y)
