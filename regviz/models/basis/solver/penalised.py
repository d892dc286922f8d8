"""The minimum of SSE + λ·(α‖θ‖₁ + (1 − α)‖θ‖²), and its path as λ varies."""

from collections.abc import Callable

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution, intercept_and_weights
from regviz.models.basis.solver.sparse import SparseSolver
from regviz.models.capabilities import PenaltyPath
from regviz.models.penalty import Penalty
from regviz.work import steps

_PATH_POINTS = 81

Solver = Callable[[Penalty], Solution]


def solve(problem: Problem, penalty: Penalty) -> Solution:
    if penalty.pull:
        return SparseSolver(problem).solve(penalty)
    spectrum = problem.spectrum_for(penalty.ridge)
    kept = spectrum.shares(penalty.ridge) * spectrum.targets
    unique = penalty.ridge > 0 or len(spectrum.targets) == problem.basis.columns
    found = spectrum.directions @ kept, spectrum.weights(penalty.ridge), unique, spectrum
    if spectrum.intercepts is None:
        return Solution(*found)
    return Solution(*found, is_precise=problem.precise is not None, intercept=float(spectrum.intercepts @ kept))


def solver_for(problem: Problem, start: Floats | None = None) -> Solver:
    """`solve` for one penalty after another, which is quickest from the largest down. `start` is a guess at θ."""
    sparse = SparseSolver(problem, start)
    return lambda penalty: sparse.solve(penalty) if penalty.pull else solve(problem, penalty)


def path(problem: Problem, penalty: Penalty, solver: Solver | None = None, stiffness: float = 1.0) -> PenaltyPath:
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
    solver = solver or solver_for(problem)
    for index in steps(range(len(penalties) - 1, -1, -1)):
        solution = solver(Penalty(float(penalties[index]), penalty.l1_ratio))
        intercepts[index], weights[index] = intercept_and_weights(problem, solution)
    return PenaltyPath(penalties, weights, intercepts)
