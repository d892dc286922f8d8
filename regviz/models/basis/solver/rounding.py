"""Whether the rounding of the functions' values, or of y, reaches the sixth digit of a fit.

To first order, rounding changes y by ε·(‖Φ‖‖θ‖ + κ·σ) along each curve of the spectrum, for the condition κ and the
residuals' size σ.
"""

from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import EPSILON
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.problem import Problem, Spectrum
from regviz.models.basis.solver.solution import Solution
from regviz.models.doubts import OPENING
from regviz.models.penalty import Penalty

_CURE = "Use fewer functions or a larger penalty."
CURVE_NOTE = f"{OPENING} this curve: the points can barely tell its functions apart. {_CURE}"
SCORE_NOTE = f"{OPENING} the score: a fold can barely tell the functions apart. {_CURE}"
COEFFICIENT_NOTE = f"{OPENING} the smallest coefficients: the points can barely tell the products apart."

_TOLERANCE = 1e-7
_WORST_CONDITION = 1e8  # beyond it, eight digits are not to be had by any route
_SMALL = 1e3  # a condition that is not worth a closer look
_MILD = 1e6
_PROBES = 32


def condition(problem: Problem, spectrum: Spectrum, ridge: float) -> float:
    """Triangular solves do not mind the columns' sizes. A plain SVD does."""
    root = spectrum.directions * np.sqrt(spectrum.shares(ridge)) if ridge else spectrum.directions
    worst, by_plain_svd = problem.size * size_of(root), spectrum.strengths is not None and not problem.basis.graded
    if worst > _SMALL and not by_plain_svd:
        worst = size_of(problem.column_sizes[:, None] * root)
    return max(worst, _condition_in_floats(problem, spectrum, ridge))


def _condition_in_floats(problem: Problem, spectrum: Spectrum, ridge: float) -> float:
    """That of a graded basis's own functions, unless Decimals stood in."""
    if spectrum.axes is None or spectrum.strengths is None or not problem.basis.graded or problem.precise:
        return 1.0
    return size_of(problem.function_sizes[:, None] * spectrum.axes / np.hypot(spectrum.strengths, ridge**0.5))


def is_fragile(problem: Problem, spectrum: Spectrum, ridge: float, worst: float) -> bool:
    """Whether another order of operations could give other digits, or another rank. `worst` is its `condition`."""
    return not worst < _WORST_CONDITION or has_fragile_rank(problem, spectrum, ridge)


def has_fragile_rank(problem: Problem, spectrum: Spectrum, ridge: float) -> bool:
    if spectrum.strengths is None:
        return bool(size_of(spectrum.directions) * problem.least > 0.1)
    if ridge or len(spectrum.targets) == len(problem.rows):
        return False
    return bool(np.linalg.svd(problem.rows, compute_uv=False)[len(spectrum.targets)] > problem.least / 3)


def has_alike_columns(problem: Problem) -> bool:
    """Whether a coefficient that happens to be a thousandth of the usual size could be out in its sixth digit."""
    strengths = np.linalg.svd(problem.centred.rows, compute_uv=False)
    return bool(len(strengths) and strengths[-1] * _MILD < strengths[0])


def lost_rank(problem: Problem, spectrum: Spectrum, x: Floats) -> bool:
    """Whether rounding made functions dependent that on these points are not."""
    if len(spectrum.targets) == min(problem.basis.columns, len(x)):
        return False
    columns, rank = problem.basis.true_rank(x)
    return rank > 1 and rank > np.linalg.matrix_rank(problem.rows[:, :columns], problem.least)


def is_mild(worst: Any, height: float, residual: Any) -> Any:
    """Whether the noise moves the curve far more than rounding does, everywhere."""
    return worst * height < _MILD * residual


def decides(problem: Problem, solution: Solution, penalty: Penalty, x: Floats, at: Floats | None = None) -> bool:
    """For the fit to the points x: its values at some places, or else its whole curve."""
    basis, height = problem.basis, size_of(problem.factor[:, -1])
    if penalty.pull:
        tied = not (solution.unique or basis.graded) and lost_rank(problem, problem.spectrum, x)
        return tied or _decides_sparse(problem, solution, height)
    spectrum = solution.spectrum or problem.spectrum_for(penalty.ridge)
    if not height or not len(spectrum.targets):
        return False
    if not penalty.ridge and lost_rank(problem, spectrum, x):
        return True
    residual, worst = problem.sse(solution.combination) ** 0.5, condition(problem, spectrum, penalty.ridge)
    if is_mild(worst, height, residual):
        return False
    shift = (worst * residual + _condition_in_floats(problem, spectrum, penalty.ridge) * height) / problem.count**0.5
    shift += size_of(problem.column_sizes * solution.combination)
    at = _probes(x) if at is None else at
    curves = spectrum.directions * spectrum.shares(penalty.ridge)
    usual = height / (abs(problem.rows[0, 0]) if basis.intercept else problem.count**0.5)
    for rows in basis.blocks(len(at)):
        columns = basis.at(at[rows])
        errors = EPSILON * shift * np.hypot.reduce(curves.T @ columns)
        if (errors > _TOLERANCE * np.maximum(np.abs(solution.combination @ columns), usual)).any():
            return True
    return False


def _decides_sparse(problem: Problem, solution: Solution, height: float) -> bool:
    assert solution.weights is not None
    if not solution.is_precise:
        return bool(EPSILON * (problem.function_sizes @ np.abs(solution.weights)) > _TOLERANCE * height)
    strengths = np.linalg.svd(problem.centred.rows, compute_uv=False)  # Decimals cannot mend the columns themselves
    cancelled = size_of(problem.column_sizes * solution.combination)
    return bool(strengths[-1] * _WORST_CONDITION < strengths[0] or EPSILON * cancelled > _TOLERANCE * height)


def _probes(x: Floats) -> Floats:
    """Places that stand for the whole curve: some of the points, and a line across them."""
    some = x[:: len(x) // 256 + 1]
    low, high = some.min(axis=0), some.max(axis=0)
    return np.concatenate(
        (some[:: len(some) // _PROBES + 1], low + np.arange(_PROBES + 1)[:, None] / _PROBES * (high - low))
    )
