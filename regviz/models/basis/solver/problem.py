"""Least squares on an R factor, and its spectrum, from which every ridge solution follows."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.basis.functions.base import EPSILON, Basis
from regviz.models.basis.solver.factors import factor, independent_rows, inverse_if_sound, size_of
from regviz.models.basis.solver.precise import Precise
from regviz.models.basis.solver.svd import SVD, graded_svd, refined, truncated_svd
from regviz.models.weights import Weights

# Up to so many functions, the condition beyond which Decimals are used. Their time grows as the cube of the count.
_DECIMALS_FROM = {40: 1e6, 140: 1e8}
_CANCELS = 1e6


class Spectrum(NamedTuple):
    """Curves that are orthonormal over the weighted points. Ridge keeps the share s² / (s² + λ) of each."""

    directions: Floats  # (columns, rank)
    targets: Floats  # y's component along each
    strengths: Floats | None = None  # s, infinite for the intercept; None if only λ = 0 is wanted
    axes: Floats | None = None  # (size, rank): the unit vector of weights that gives s times each curve
    intercepts: Floats | None = None  # of each curve, beside those weights

    def shares(self, penalty: float) -> Floats:
        if self.strengths is None or not penalty:
            return np.ones(len(self.targets))
        return 1 / (1 + penalty / self.strengths / self.strengths)

    def weights(self, penalty: float) -> Floats | None:
        if self.strengths is None or self.axes is None:
            return None
        return self.axes @ (self.targets / (self.strengths + penalty / self.strengths))


class Centred(NamedTuple):
    """The problem without its intercept: make `matrix` @ θ close to `target`."""

    matrix: Floats
    target: Floats
    rows: Floats  # the same in the solver's columns


def offset_of(basis: Basis, y: Floats) -> float:
    """Fitting y less one of its values loses no digits to a large mean, and fits a constant y exactly."""
    return float(y[0]) if basis.intercept and len(y) else 0.0


class Problem:
    """The factor of `count` points, whose last column is y less `offset`."""

    def __init__(self, basis: Basis, factor: Floats, count: int, offset: float) -> None:
        self.basis, self.factor, self.count, self.offset = basis, factor, count, offset
        self.rows, self.target = factor[: basis.columns, :-1], factor[: basis.columns, -1]
        self.size = size_of(self.rows)
        # A singular value below this is rounding.
        self.least = self.size * (EPSILON * (8 + 2 * min(count, basis.block) ** 0.5) + basis.noise) + 1e-150

    @classmethod
    def of(cls, basis: Basis, x: Floats, y: Floats, weights: Weights = None) -> Self:
        offset = offset_of(basis, y)
        return cls(basis, factor(basis, x, y, offset, weights), len(y), offset)

    def sse(self, combination: Floats) -> float:
        residuals = self.factor[:, -1] - self.factor[:, :-1] @ combination
        return float(residuals @ residuals)

    @cached_property
    def column_sizes(self) -> Floats:
        sizes: Floats = np.sqrt(np.einsum("ij,ij->j", self.rows, self.rows))
        return sizes

    @cached_property
    def function_sizes(self) -> Floats:
        """Each function is known, on the points, to the rounding of a vector of this length."""
        return self.basis.of_functions(self.column_sizes[None, self.basis.lead :], sizes=True).ravel()

    def spectrum_for(self, penalty: float) -> Spectrum:
        if not penalty and (inverse := inverse_if_sound(self.rows, self.least)) is not None:
            return Spectrum(inverse, self.target)
        return self.spectrum

    @cached_property
    def spectrum(self) -> Spectrum:
        centred, lead = self.centred, self.basis.lead
        if self.precise is not None:
            (left, strengths, axes), curves = self.precise.svd()
        else:
            left, strengths, axes = refined(centred.matrix, self._svd) if self.basis.graded else self._svd
            curves = self.basis.to_columns(axes)
            if self.basis.graded and self.basis.size > max(_DECIMALS_FROM):
                self._mend(curves[lead:], left, strengths)
        rank = lead + len(strengths)
        directions, padded = np.zeros((self.basis.columns, rank)), np.zeros((self.basis.size, rank))
        directions[:, lead:], padded[:, lead:] = self.of_mean_zero(curves := curves / strengths), axes
        targets = np.concatenate((self.target[:lead], centred.target @ left))
        if not lead:
            return Spectrum(directions, targets, strengths, padded, np.zeros(rank))
        directions[0, 0] = 1 / self.rows[0, 0]
        intercepts = directions[0] - np.append(0.0, curves[0])
        return Spectrum(directions, targets, np.append(np.inf, strengths), padded, intercepts)

    def _mend(self, curves: Floats, left: Floats, strengths: Floats) -> None:
        """Where the change to columns has cancelled digits away, restore the curves' values at the points."""
        if len(strengths) and self.function_sizes.max() > _CANCELS * strengths[-1]:
            rows = self.centred.rows
            inverse = np.linalg.pinv(rows[:, live := rows.any(axis=0)], rtol=0)
            for _ in range(3):
                curves[live] += inverse @ (left * strengths - rows @ curves)

    @cached_property
    def _svd(self) -> SVD:
        matrix = self.centred.matrix
        return graded_svd(matrix) if self.basis.graded else truncated_svd(matrix, self.least)

    @cached_property
    def precise(self) -> Precise | None:
        """Where floats would lose the digits of the weights, and Decimals can be afforded."""
        worst = next((worst for most, worst in _DECIMALS_FROM.items() if self.basis.size <= most), None)
        if not self.basis.graded or worst is None or not len(self.centred.target):
            return None
        (_, strengths, axes), sizes = self._svd, self.function_sizes
        condition = size_of(sizes) / strengths[-1]
        # The functions' sizes do no harm, unless some weights are unseen and the shortest θ is wanted.
        if condition > worst and len(axes) == len(strengths):
            condition = size_of(sizes[:, None] * axes / strengths)
        return None if condition < worst else Precise(self.basis, self.centred.rows)

    @cached_property
    def unseen(self) -> tuple[Floats, Floats]:
        """Unit vectors of weights that change no fitted value, and the combination of the columns that each gives."""
        if self.precise is not None:
            axes, curves = self.precise.unseen()
            return axes, self.of_mean_zero(curves)
        seen = self._svd.right
        axes = np.asarray(np.linalg.qr(seen, mode="complete")[0][:, seen.shape[1] :], np.float64)
        return axes, self.of_mean_zero(self.basis.to_columns(axes))

    @cached_property
    def centred(self) -> Centred:
        """A graded basis has its rank decided in the columns, where that is safe."""
        lead = self.basis.lead
        if not self.basis.graded:
            return self.in_functions(self.rows[lead:, lead:], self.target[lead:])
        return self.in_functions(*independent_rows(self.rows[lead:, lead:], self.target[lead:], self.least))

    def in_functions(self, rows: Floats, target: Floats) -> Centred:
        functions = self.basis.in_columns
        if self.basis.graded and functions is not None:
            smallest = np.abs(functions.diagonal()).min(initial=1)
            if not (self.function_sizes.max(initial=0) < 1e290 and smallest > 1e-290):
                raise InputError("These powers are beyond a float's range: standardize x or lower the degree.")
        return Centred(self.basis.of_functions(rows), target, rows)

    def of_mean_zero(self, curves: Floats) -> Floats:
        """Combinations of the columns, each less its mean over the points if there is an intercept."""
        if not self.basis.lead:
            return curves
        return np.concatenate((self.rows[:1, 1:] @ curves[1:] / -self.rows[0, 0], curves[1:]))
