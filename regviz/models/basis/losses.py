"""How a basis model minimises each loss. Another loss is a solver, and a line in SOLVERS."""

from collections.abc import Callable
from typing import Any

from regviz.arrays import Floats
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution, solve
from regviz.models.loss import Loss, SquaredLoss
from regviz.models.penalty import Penalty
from regviz.models.weights import Weights

# From a loss of its own type, the penalty, and at least one point: as a least-squares problem, and as they are.
Solver = Callable[[Any, Penalty, Problem, Floats, Floats, Weights], Solution]


def _least_squares(
    loss: SquaredLoss, penalty: Penalty, problem: Problem, x: Floats, y: Floats, weights: Weights
) -> Solution:
    return solve(problem, penalty)


SOLVERS: dict[type[Loss], Solver] = {SquaredLoss: _least_squares}
