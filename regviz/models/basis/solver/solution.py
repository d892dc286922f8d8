"""The minimum of SSE + λ·(α‖θ‖₁ + (1 − α)‖θ‖²), and its path as λ varies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.lasso import Lasso, Sparse
from regviz.models.basis.solver.problem import Problem, Spectrum
from regviz.models.capabilities import PenaltyPath
from regviz.models.loss import SQUARED, Loss
from regviz.models.penalty import Penalty
from regviz.work import steps

_PATH_POINTS = 81


@dataclass(frozen=True, eq=False)
class Solution:
    combination: Floats  # of the columns, for y less the problem's offset
    weights: Floats | None  # θ, where it was solved for directly
    unique: bool
    spectrum: Spectrum | None = None  # where the fit is linear in y
    loss: Loss = SQUARED  # with any threshold that the points chose
    freedom: float | None = None  # where neither a spectrum nor the functions in use give it
    converged: bool = True

    @classmethod
    def undefined(cls, basis: Basis) -> Self:
        return cls(np.full(basis.columns, np.nan), np.full(basis.size, np.nan), True)


def solve(problem: Problem, penalty: Penalty, start: Floats | None = None) -> Solution:
    """`start` is a guess at the weights, which only saves time."""
    if not penalty.pull:
        spectrum = problem.spectrum_for(penalty.ridge)
        combination = spectrum.directions @ (spectrum.shares(penalty.ridge) * spectrum.targets)
        unique = penalty.ridge > 0 or len(spectrum.targets) == problem.basis.columns
        return Solution(combination, spectrum.weights(penalty.ridge), unique, spectrum)
    return _from_sparse(problem, _lasso(problem, penalty).solve(start))


def lasso_steps(problem: Problem, penalty: Penalty) -> Iterator[Solution]:
    """The active-set search from θ = 0: each step lets one more function in, and may drop others."""
    for sparse in _lasso(problem, penalty).search():
        yield _from_sparse(problem, sparse)


def _lasso(problem: Problem, penalty: Penalty) -> Lasso:
    basis, centred = problem.basis, problem.centred
    # A graded basis has had its rank decided already: if that is full, no function depends on others.
    least = problem.least if not basis.graded else 0.0 if len(centred.target) == basis.size else None
    return Lasso(centred.matrix, centred.target, penalty.pull, penalty.ridge, least)


def _from_sparse(problem: Problem, sparse: Sparse) -> Solution:
    centred = problem.centred
    fitted = centred.target - sparse.residuals
    combination = problem.lift(fitted[:, None], sparse.weights[:, None], size_of(centred.target))[:, 0]
    if problem.basis.intercept:
        combination[0] += problem.target[0] / problem.rows[0, 0]
    return Solution(combination, sparse.weights, sparse.unique)


def curve(problem: Problem, solution: Solution, x: Floats) -> Floats:
    basis, combination, weights = problem.basis, solution.combination, solution.weights
    if weights is None or basis.anchors is None:
        return basis.combine(combination, x) + problem.offset
    values, size = np.empty(len(x)), size_of(problem.target)
    for rows in basis.blocks(len(x)):
        values[rows] = problem.curves(combination[:, None], weights[:, None], size, x[rows])[0]
    return values + problem.offset


def intercept_and_weights(problem: Problem, solution: Solution) -> tuple[float, Floats]:
    if solution.weights is not None:
        return problem.intercept(solution.combination, solution.weights), solution.weights
    shown, lead = problem.basis.shown(solution.combination), problem.basis.lead
    return float(shown[0] + problem.offset) if lead else 0.0, shown[lead:]


def sparse_freedom(problem: Problem, weights: Floats, ridge: float) -> float:
    """The degrees of freedom of a ridge fit to the functions in use; for the lasso, their rank."""
    strengths = np.linalg.svd(problem.centred.matrix[:, weights != 0], compute_uv=False)
    if not problem.basis.graded:
        strengths = strengths[strengths > problem.least]
    return problem.basis.lead + float((1 / (1 + ridge / strengths / strengths)).sum() if ridge else len(strengths))


def path(
    problem: Problem, penalty: Penalty, solver: Callable[[Penalty], Solution] | None = None, stiffness: float = 1.0
) -> PenaltyPath:
    """From a λ that hardly matters to one that leaves next to nothing, with the present λ in between.

    Another loss has its own solver, and is about `stiffness` times the squared error.
    """
    strengths = problem.spectrum.strengths
    assert strengths is not None
    strengths, centred = strengths[problem.basis.lead :], problem.centred
    low, high = 1e-3, 1e3
    if penalty.l1_ratio and (top := 2 * np.abs(centred.target @ centred.matrix).max(initial=0)):
        low, high = top * 1e-5, 2 * top / penalty.l1_ratio
    elif len(strengths):
        low, high = max(strengths[-1], 1e-8 * strengths[0]) ** 2 / 100, strengths[0] ** 2 * 100
    present = [penalty.strength] if penalty.strength else []
    low, high = np.clip([min([low * stiffness, *present]), max([high * stiffness, *present])], 1e-300, 1e300)
    penalties = np.unique([*np.geomspace(low, high, _PATH_POINTS), *present])
    weights, intercepts = np.empty((len(penalties), problem.basis.size)), np.empty(len(penalties))
    start = None
    for index in steps(range(len(penalties) - 1, -1, -1)):
        each = Penalty(float(penalties[index]), penalty.l1_ratio)
        solution = solver(each) if solver else solve(problem, each, start)
        intercepts[index], weights[index] = intercept_and_weights(problem, solution)
        start = solution.weights
    return PenaltyPath(penalties, weights, intercepts)
