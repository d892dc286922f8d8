"""Least squares on an R factor, and its spectrum, from which every ridge solution follows."""

from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.basis.functions.base import EPSILON, Basis
from regviz.models.basis.solver.factors import factor, inverse_if_sound, size_of, triangle
from regviz.models.weights import Weights

_MOST_FOR_JACOBI = 500


class Spectrum(NamedTuple):
    """Curves that are orthonormal over the weighted points. Ridge keeps the share s² / (s² + λ) of each."""

    directions: Floats  # (columns, rank)
    targets: Floats  # y's component along each
    strengths: Floats | None = None  # s, infinite for the intercept; None if only λ = 0 is wanted
    axes: Floats | None = None  # (size, rank): the unit vector of weights that gives s times each curve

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
    # For a graded basis, the combination of columns is inverse @ fitted + unseen @ θ. Converting θ alone
    # would cancel away its digits, so θ decides only the part that the points cannot see.
    inverse: Floats | None = None
    unseen: Floats | None = None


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

    def spectrum_for(self, penalty: float) -> Spectrum:
        if not penalty and (inverse := inverse_if_sound(self.rows, self.least)) is not None:
            return Spectrum(inverse, self.target)
        return self.spectrum

    @cached_property
    def spectrum(self) -> Spectrum:
        centred, lead = self.centred, self.basis.lead
        if self.basis.graded:
            left, strengths, axes = _graded_svd(centred.matrix)
        else:
            left, strengths, axes = _truncated_svd(centred.matrix, self.least)
        rank = lead + len(strengths)
        directions, padded = np.zeros((self.basis.columns, rank)), np.zeros((self.basis.size, rank))
        directions[:, lead:], padded[:, lead:] = self.lift(left, axes / strengths, 1.0), axes
        if lead:
            directions[0, 0] = 1 / self.rows[0, 0]
        targets = np.concatenate((self.target[:lead], centred.target @ left))
        return Spectrum(directions, targets, np.concatenate(([np.inf], strengths)) if lead else strengths, padded)

    @property
    def unseen(self) -> tuple[Floats, Floats]:
        """Unit vectors of weights that change no fitted value, and the combination of the columns that each gives."""
        assert self.spectrum.axes is not None
        seen = self.spectrum.axes[:, self.basis.lead :]
        axes = np.asarray(np.linalg.qr(seen, mode="complete")[0][:, seen.shape[1] :], np.float64)
        return axes, self.lift(np.zeros((len(self.centred.target), axes.shape[1])), axes, 1.0)

    @cached_property
    def centred(self) -> Centred:
        lead, functions = self.basis.lead, self.basis.in_columns
        rows, target = self.rows[lead:, lead:], self.target[lead:]
        if functions is None:
            return Centred(rows, target)
        functions = functions[lead:, lead:]
        if not self.basis.graded:
            return Centred(rows @ functions, target)
        if not (np.abs(functions).max(initial=0) < 1e290 and (np.abs(functions.diagonal()) > 1e-290).all()):
            raise InputError("These powers are beyond a float's range: standardize x or lower the degree.")
        if (anchors := self.basis.anchors) is None:
            return _of_full_rank(rows, target, functions, self.least)
        # Change from combinations of the columns to the curve's values at the anchors, and back.
        count, back = len(anchors[0]), np.eye(len(functions))
        back[:count, :count] = np.linalg.inv(anchors[0][:, :count])
        both = triangle(np.column_stack((rows @ back, target)))[: len(rows)]
        functions = np.concatenate((anchors[1], functions[count:]))
        matrix, target, inverse, unseen = _of_full_rank(both[:, :-1], both[:, -1], functions, self.least)
        assert inverse is not None and unseen is not None
        return Centred(matrix, target, back @ inverse, back @ unseen)

    def lift(self, fitted: Floats, weights: Floats, size: float) -> Floats:
        """Combinations of the columns, of mean zero, for columns of weights and of their fitted values.

        The fitted values are known to the rounding of numbers of this `size`.
        """
        centred, lead, functions = self.centred, self.basis.lead, self.basis.in_columns
        rest = weights if functions is None else functions[lead:, lead:] @ weights
        if centred.inverse is not None and centred.unseen is not None:
            from_fit = centred.inverse @ fitted + centred.unseen @ weights
            # Where the two routes agree to the fit's rounding, the weights give a tiny entry more exactly.
            rounding = np.abs(centred.inverse).sum(axis=1, keepdims=True) * (64 * EPSILON * size)
            rest = np.where(np.abs(rest - from_fit) <= rounding, rest, from_fit)
        return np.concatenate((self.rows[:1, 1:] @ rest / -self.rows[0, 0], rest)) if lead else rest

    def curves(self, combinations: Floats, weights: Floats | None, size: float | Floats, x: Floats) -> Floats:
        """A row of values at x for each curve, given as in `lift` both by its combination and its weights."""
        basis = self.basis
        columns = basis.at(x)
        values: Floats = combinations.T @ columns
        if weights is None or basis.anchors is None or basis.in_columns is None:
            return values
        # Far from every anchor the columns can dwarf a penalised curve. Take the sum that rounds less there.
        functions = basis.design(x).T
        intercepts = basis.lead * (combinations[0] - basis.in_columns[0, basis.lead :] @ weights)
        better = np.abs(weights.T) @ np.abs(functions) < 1e-3 * (np.abs(combinations) + size).T @ np.abs(columns)
        return np.where(better, intercepts[:, None] + weights.T @ functions, values)

    def as_sound_as(self, whole: "Problem") -> bool:
        """Whether columns that were fitted to the whole suit this part of its points too."""
        mine, theirs = self.centred.inverse, whole.centred.inverse
        assert mine is not None and theirs is not None
        return mine.shape == theirs.shape and size_of(mine) <= 1e4 * size_of(theirs)

    def intercept(self, combination: Floats, weights: Floats) -> float:
        if not self.basis.intercept:
            return 0.0
        functions = self.basis.in_columns
        return float(combination[0] - (0.0 if functions is None else functions[0, 1:] @ weights) + self.offset)


def _of_full_rank(rows: Floats, target: Floats, functions: Floats, least: float) -> Centred:
    """Decide the rank in the columns, where that is safe. Triangular rows keep small entries accurate."""
    live = np.count_nonzero(rows, axis=0) > 0
    seen, unseen = rows[:, live], functions * ~live[:, None]
    if not live.all():
        both = triangle(np.column_stack((seen, target)))[: seen.shape[1]]
        seen, target = both[:, :-1], both[:, -1]
    if (inverse := inverse_if_sound(seen, least)) is None:
        left, strengths, right = _truncated_svd(seen, least)
        turn, seen = np.linalg.qr(strengths[:, None] * right.T)
        target, inverse = target @ left @ turn, right / strengths @ turn
        if len(strengths) < len(right):
            unseen[live] = functions[live] - right @ (right.T @ functions[live])
    padded = np.zeros((len(live), len(target)))
    padded[live] = inverse
    return Centred(seen @ functions[live], target, padded, unseen)


def _truncated_svd(matrix: Floats, least: float) -> tuple[Floats, Floats, Floats]:
    left, strengths, right = np.linalg.svd(matrix, full_matrices=False)
    rank = np.count_nonzero(strengths > least)
    return left[:, :rank], strengths[:rank], right[:rank].T


def _graded_svd(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """The SVD of a matrix of full row rank. Jacobi's method gets even tiny singular values right."""
    left, strengths, right = _truncated_svd(matrix, -1.0)
    if 0 < len(strengths) <= _MOST_FOR_JACOBI and strengths[-1] < 1e-5 * strengths[0]:
        from scipy.linalg.lapack import dgejsv

        # Pivot rows and columns, and neither drop nor perturb small values.
        values, tall, square, work, _, failed = dgejsv(matrix.T, joba=2, jobr=0, jobt=0, jobp=0)
        if not failed:
            left, strengths, right = square, values * (work[0] / work[1]), tall
    return left, np.maximum(strengths, 1e-300), right
