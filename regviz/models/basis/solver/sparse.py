"""The lasso and the elastic net on a problem, by the quickest search whose answer is sure."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import EPSILON
from regviz.models.basis.solver.bordering import Bordering
from regviz.models.basis.solver.decimals import Numbers, decimals, digits, floats
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.lasso import TIE, Lasso
from regviz.models.basis.solver.precise import Precise
from regviz.models.basis.solver.problem import Centred, Problem
from regviz.models.basis.solver.solution import Solution
from regviz.models.penalty import Penalty

_DEPENDENT = 1e-10  # of a square, in floats
_MOST_DOUBLINGS = 5
_EXACT = Decimal("1e-30")  # of the pull
_TRACE = Decimal("1e-18")  # of ridge beside the pull, which picks the shortest of tied solutions


class SparseSolver:
    """Each solution starts from the last, or at first from `start`. That only saves time."""

    def __init__(self, problem: Problem, start: Floats | None = None) -> None:
        self._problem = problem
        self._start: Floats = np.zeros(problem.basis.size) if start is None else start
        self._is_at_start = start is None  # the search in floats
        self._searches: dict[int, Bordering] = {}  # in Decimals, by their digits

    def solve(self, penalty: Penalty) -> Solution:
        return self.in_floats(penalty) or self._with_care(penalty)

    def in_floats(self, penalty: Penalty) -> Solution | None:
        """None where it takes more care. The columns need not have been fitted to these points."""
        problem, search, sizes = self._problem, self._search, self._problem.function_sizes
        if problem.basis.graded and EPSILON * sizes.max(initial=0) * size_of(problem.target) > 10 * penalty.pull:
            self._is_at_start = False
            return None  # the rounding of a slope exceeds the pull
        if not self._is_at_start:
            search.restart(self._start, penalty.ridge)
        deque(search.search(penalty.pull, penalty.ridge, 20 + 10 * problem.basis.size), maxlen=0)
        self._is_at_start = search.certified(penalty.pull, sizes, 0.0 if problem.basis.graded else problem.least)
        if self._is_at_start:
            return self._solution(search.weights)
        matrix, target, _ = self._uncut
        lasso = Lasso(matrix, target, penalty.pull, penalty.ridge, None if problem.basis.graded else problem.least)
        found = lasso.solve(min(self._start, np.nan_to_num(search.weights), key=lasso.objective))
        self._start = found.weights
        sure = not problem.basis.graded or lasso.is_sure(found, sizes)
        return self._solution(found.weights, found.unique) if sure else None

    def _with_care(self, penalty: Penalty) -> Solution:
        if (precise := self._problem.precise) is not None:
            return self._in_decimals(precise, penalty, self._start)
        found = self._by_qr(penalty).solve(self._start)
        return self._solution(found.weights, found.unique)

    def stages(self, penalty: Penalty) -> Iterator[Solution]:
        """The search from θ = 0: each step lets one more function in, and may drop others.

        Where floats are not enough, one last step in Decimals goes the rest of the way.
        """
        lasso = self._by_qr(penalty)
        for found in lasso.search():
            yield self._solution(found.weights, found.unique)
        if (precise := self._problem.precise) is not None and not lasso.is_sure(found, self._problem.function_sizes):
            yield self._in_decimals(precise, penalty, found.weights)

    @cached_property
    def _uncut(self) -> Centred:
        problem, lead = self._problem, self._problem.basis.lead
        return problem.in_functions(problem.rows[lead:, lead:], problem.target[lead:])

    @cached_property
    def _search(self) -> Bordering:
        return Bordering(self._uncut.matrix, self._uncut.target, _DEPENDENT)

    def _by_qr(self, penalty: Penalty) -> Lasso:
        problem = self._problem
        basis, centred = problem.basis, problem.centred
        # A graded basis has had its rank decided already: if that is full, no function depends on others.
        least = problem.least if not basis.graded else 0.0 if len(centred.target) == basis.size else None
        return Lasso(centred.matrix, centred.target, penalty.pull, penalty.ridge, least)

    def _precise_search(self, precise: Precise, count: int) -> Bordering:
        with digits(count):
            return Bordering(+precise.matrix, decimals(self._problem.centred.target), Decimal(10) ** -(2 * count // 3))

    def _in_decimals(self, precise: Precise, penalty: Penalty, start: Floats) -> Solution:
        """With more and more digits, until the conditions for the minimum hold."""
        pull, ridge, problem = Decimal(penalty.pull), Decimal(penalty.ridge), self._problem
        steepest = Decimal(problem.function_sizes.max()) * Decimal(size_of(problem.target)) / pull
        count, converged = 19 * (4 + max(steepest.adjusted(), 0) // 19), False  # a word holds 19 digits
        weights, most_steps = decimals(start), 1000 + 100 * len(start)
        for attempt in range(_MOST_DOUBLINGS):
            if (search := self._searches.get(count << attempt)) is None:
                search = self._searches[count << attempt] = self._precise_search(precise, count << attempt)
            with digits(count << attempt):
                search.restart(weights, ridge)
                deque(search.search(pull, ridge, most_steps), maxlen=0)
                first = weights = search.weights
                if not (converged := search.is_optimal(pull, _EXACT)):
                    continue
                if ridge or not first.any() or search.is_optimal(pull, _EXACT, -Decimal(TIE)):
                    return self._solution(first)
                deque(search.search(pull, pull * _TRACE / (largest := np.abs(first).max()), most_steps), maxlen=0)
                if search.is_optimal(pull, _EXACT):
                    moved = np.abs(search.weights - first).max() / largest
                    return self._solution(search.weights, float(moved) < TIE)
        return replace(self._solution(weights), converged=converged)

    def _solution(self, weights: Numbers, unique: bool = True) -> Solution:
        problem, self._start = self._problem, floats(weights)
        if weights.dtype == float:
            curve = problem.basis.to_columns(weights)
        else:
            assert problem.precise is not None
            curve = problem.precise.lifted(weights)
        combination, intercept = problem.of_mean_zero(curve), 0.0
        if problem.basis.intercept:
            combination[0] += problem.target[0] / problem.rows[0, 0]
            intercept = float(combination[0] - curve[0])
        return Solution(combination, self._start, unique, is_precise=weights.dtype != float, intercept=intercept)
