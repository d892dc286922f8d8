"""A solution, and what follows from it: its curve, its weights and its degrees of freedom."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.solver.problem import Problem, Spectrum
from regviz.models.loss import SQUARED, Loss

_CANCELLED = 1e5


@dataclass(frozen=True, eq=False)
class Solution:
    combination: Floats  # of the columns, for y less the problem's offset
    weights: Floats | None  # θ, where it was solved for directly
    unique: bool
    spectrum: Spectrum | None = None  # where the fit is linear in y
    loss: Loss = SQUARED  # with any threshold that the points chose
    freedom: float | None = None  # where neither a spectrum nor the functions in use give it
    converged: bool = True
    is_precise: bool = False  # by way of Decimals, so that every weight and entry is right
    intercept: float | None = None  # beside the weights and less the offset, where they would give it less exactly

    @classmethod
    def undefined(cls, basis: Basis) -> Self:
        return cls(np.full(basis.columns, np.nan), np.full(basis.size, np.nan), True)


def curve(problem: Problem, solution: Solution, x: Floats) -> Floats:
    basis, combination, weights = problem.basis, solution.combination, solution.weights
    if not solution.is_precise or weights is None:
        return basis.combine(combination, x) + problem.offset
    # Between tight clusters the columns can dwarf a penalised curve. Each place takes the sum that cancels less.
    values, intercept = np.empty(len(x)), solution.intercept or 0.0
    for rows in basis.blocks(len(x)):
        columns = basis.at(x[rows])
        values[rows], sizes = combination @ columns, np.abs(combination) @ np.abs(columns)
        if len(cancelled := np.flatnonzero(sizes > _CANCELLED * np.abs(values[rows]))):
            functions = basis.design(x[rows][cancelled])
            better = np.abs(functions) @ np.abs(weights) + abs(intercept) < sizes[cancelled]
            values[rows][cancelled[better]] = functions[better] @ weights + intercept
    return values + problem.offset


def intercept_and_weights(problem: Problem, solution: Solution) -> tuple[float, Floats]:
    if (weights := solution.weights) is not None:
        if (intercept := solution.intercept) is None and problem.basis.intercept:
            intercept = solution.combination[0] - problem.basis.to_columns(weights)[0]
        return float(intercept or 0.0) + problem.offset, weights
    shown, lead = problem.basis.shown(solution.combination), problem.basis.lead
    return float(shown[0] + problem.offset) if lead else 0.0, shown[lead:]


def sparse_freedom(problem: Problem, weights: Floats, ridge: float) -> float:
    """The degrees of freedom of a ridge fit to the functions in use; for the lasso, their rank."""
    strengths = np.linalg.svd(problem.centred.matrix[:, weights != 0], compute_uv=False)
    if not problem.basis.graded:
        strengths = strengths[strengths > problem.least]
    return problem.basis.lead + float((1 / (1 + ridge / strengths / strengths)).sum() if ridge else len(strengths))
