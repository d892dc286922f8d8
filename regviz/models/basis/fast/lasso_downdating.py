"""Taking a fold out of a lasso or elastic-net fit.

While the weights keep their signs the objective is quadratic, so a fold can be downdated as for ridge. The
optimality (KKT) conditions then tell whether the signs did stay.
"""

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.basis.fast.woodbury import downdate, least_remainder
from regviz.models.basis.solver.factors import inverse_if_sound, size_of, triangle
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution
from regviz.models.penalty import Penalty

_WORST_CONDITION = 1e6


class SparseDowndate:
    def __init__(self, problem: Problem, penalty: Penalty, solution: Solution) -> None:
        assert solution.weights is not None
        self._problem, self._pull, self._combination = problem, penalty.pull, solution.combination
        basis, lead = problem.basis, problem.basis.lead
        functions = np.eye(basis.columns) if basis.in_columns is None else basis.in_columns
        weights = solution.weights
        # Functions that sum to the intercept can all shift together, so one weight can always be zero. If it
        # is the only one, its condition follows from the others'.
        shifts = basis.redundant and not penalty.ridge
        if shifts:
            weights = weights - weights[np.abs(weights).argmin()]
        used = np.concatenate((np.ones(lead, bool), weights != 0))
        self._weights, self._unused = weights[used[lead:]], functions[:, ~used]
        if shifts and self._unused.shape[1] == 1:
            self._unused = functions[:, :0]
        ridge_rows = penalty.ridge**0.5 * np.eye(int(used.sum()))[lead:]
        upper = triangle(np.concatenate((problem.rows @ functions[:, used], ridge_rows)))
        sizes = np.abs(upper).max(axis=0, initial=0)
        inverse = inverse_if_sound(upper / sizes, 1e-7)
        self._axes = None if inverse is None else inverse / sizes[:, None]
        self._used = functions[:, used]
        reach = problem.column_sizes @ np.abs(self._used)
        self._condition = np.inf if self._axes is None else size_of(reach[:, None] * self._axes)

    def without(self, stack: Floats) -> tuple[Floats, Bools]:
        """Each fold's combination, and whether it is that fold's one solution."""
        problem = self._problem
        if self._axes is None or not self._condition < _WORST_CONDITION:
            return np.zeros((len(stack), problem.basis.columns)), np.zeros(len(stack), bool)
        directions = self._used @ self._axes
        least = least_remainder(max(problem.size * size_of(directions), self._condition))
        moves, trusted = downdate(stack, self._combination, directions, least)
        combinations = self._combination + moves @ directions.T
        weights = self._weights + moves @ self._axes[problem.basis.lead :].T
        # Each column's product with the training residuals: that over all points, less that over the fold.
        everywhere = (problem.target - combinations @ problem.rows.T) @ problem.rows
        held = stack[..., -1] - np.einsum("fij,fj->fi", stack[..., :-1], combinations)
        slopes = (everywhere - np.einsum("fi,fij->fj", held, stack[..., :-1])) @ self._unused
        rounding = 1e-13 * problem.size * np.abs(problem.factor[:, -1]).sum() * np.abs(self._unused).sum(axis=0)
        trusted &= (weights * np.sign(self._weights) > 0).all(axis=1)
        trusted &= (np.abs(slopes) + rounding < self._pull * (1 - 1e-8)).all(axis=1)
        return combinations, trusted
