"""Cross-validation by downdating the fit to all points. A fold for which that is not accurate is refitted."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models import doubts, tuning
from regviz.models.basis.fast.cells import Cells
from regviz.models.basis.fast.fold_factors import FoldRows
from regviz.models.basis.fast.kernel_trick import KernelTrick
from regviz.models.basis.fast.lasso_downdating import SparseDowndate
from regviz.models.basis.fast.normal_equations import NormalEquations
from regviz.models.basis.fast.press import press_residuals
from regviz.models.basis.fast.woodbury import downdate, least_remainder, squared_errors
from regviz.models.basis.overflow import finite
from regviz.models.basis.solver import rounding
from regviz.models.basis.solver.penalised import solver_for
from regviz.models.basis.solver.problem import Problem, offset_of
from regviz.models.basis.solver.solution import Solution, curve
from regviz.models.basis.solver.sparse import SparseSolver
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.score import MSE, SweptScores
from regviz.models.weights import Weights, of_rows, total_weight, weighted
from regviz.work import steps

if TYPE_CHECKING:
    from regviz.models.basis.model import BasisModel

MOST_REFITS = 5000  # folds, for the sake of digits that rounding decides
_MANY_PENALTIES = 10  # for which factoring each fold once is the quicker way
_FEW_FOLDS, _MANY_FUNCTIONS = 20, 48  # such folds seldom keep all of a lasso's signs


@dataclass(eq=False)
class _Task:
    """One penalty. Its folds' results are their MSEs or, if `predictions` is there to fill, those."""

    penalty: Penalty
    errors: Floats
    predictions: Floats | None = None
    train: float = np.nan
    start: Floats | None = None  # the whole fit's weights
    by_refits: bool = False  # no other shortcut is worth trying
    left: Bools = field(init=False)  # the folds still to do

    def __post_init__(self) -> None:
        self.left = np.ones(len(self.errors), bool)


class Downdater:
    """For a resolved model, under any penalties."""

    def __init__(
        self,
        model: "BasisModel",
        x: Floats,
        y: Floats,
        partition: Partition,
        weights: Weights,
        cells: Cells | None = None,
    ) -> None:
        self._cells = cells
        self.model, self.x, self.y, self.partition, self.weights = model, x, y, partition, weights
        self.total, self.fold_totals = total_weight(weights, len(y)), partition.totals(weights)
        self.basis = model.whole_basis(x)
        self._offset = offset_of(self.basis, y)

    @cached_property
    def rows(self) -> FoldRows:
        return FoldRows(self.basis, self.x, self.y, self._offset, self.partition, self.weights, self._cells)

    @cached_property
    def problem(self) -> Problem:
        if self.partition.leaves_one_out:
            return Problem.of(self.basis, self.x, self.y, self.weights)
        return Problem(self.basis, self.rows.whole(), len(self.y), self._offset)

    def errors(self, penalties: Sequence[Penalty]) -> SweptScores:
        """The training MSE and the folds' MSEs at each penalty."""
        folds = np.empty((len(penalties), self.partition.count))
        tasks = list(map(_Task, penalties, folds))
        self._run(sorted(tasks, key=lambda task: task.penalty, reverse=True))
        return np.array([task.train for task in tasks]), folds

    def held_out(self, penalty: Penalty) -> Floats:
        predictions = np.full(len(self.y), np.nan)
        self._run([_Task(penalty, np.empty(self.partition.count), predictions)])
        return finite(predictions)

    def _run(self, tasks: list[_Task]) -> None:
        """Each way takes the folds that those before it have left."""
        few_points = len(self.y) <= self.basis.size + self.basis.is_exact * self.basis.size // 3
        ways = [self._from_the_whole, self._from_merged_factors, self._resolve, self._refit]
        if few_points or NormalEquations.pay(self.basis, self.partition):
            ways.insert(0, self._from_the_kernel if few_points else self._from_normal_equations)
        for way in ways:
            way(tasks)
            if not (tasks := [task for task in tasks if task.left.any()]):
                return

    def _from_the_kernel(self, tasks: list[_Task]) -> None:
        kernel = KernelTrick(self.basis, self.x, self.y - self._offset, self.partition, self.weights)
        for task in steps([task for task in tasks if not task.penalty.pull]):
            found = kernel.in_floats(task.penalty.ridge)
            if found is None and self.basis.is_exact and len(tasks) < _MANY_PENALTIES:
                found = kernel.in_decimals(task.penalty.ridge)
            if found is not None:
                task.train = float(weighted(found[0], self.weights) @ found[0]) / self.total
                self._take_residuals(task, found[1], np.ones(len(self.y), bool))

    def _from_normal_equations(self, tasks: list[_Task]) -> None:
        if not (tasks := [task for task in tasks if not task.penalty.pull]):
            return
        equations = NormalEquations(self.basis, self.x, self.y - self._offset, self.partition, self.weights)
        for task in steps(tasks):
            if (whole := equations.solved(task.penalty.ridge, None)) is None:
                return  # the smaller penalties would fare no better
            task.train, task.by_refits = whole[1] / self.total, True
            for fold in steps(range(self.partition.count)):
                if (found := equations.solved(task.penalty.ridge, fold)) is not None:
                    task.errors[fold], task.left[fold] = found[1] / self.fold_totals[fold], False
                    if task.predictions is not None:
                        held, lead = self.partition.held_out(fold), self.basis.lead
                        combination = self.basis.to_columns(found[0][lead:])
                        combination[:lead] += found[0][:lead]
                        task.predictions[held] = self.basis.combine(combination, self.x[held]) + self._offset

    def _from_the_whole(self, tasks: list[_Task]) -> None:
        if not (tasks := [task for task in tasks if not task.by_refits]):
            return
        solve = solver_for(self.problem)
        for task in steps(tasks):
            solution = solve(penalty := task.penalty)
            task.train, task.start = self.problem.sse(solution.combination) / self.total, solution.weights
            if solution.spectrum is None:
                task.by_refits = solution.is_precise
                self._downdate_sparse(task, solution)
                continue
            condition = rounding.condition(self.problem, solution.spectrum, penalty.ridge)
            if not rounding.is_fragile(self.problem, solution.spectrum, penalty.ridge, condition):
                self._downdate(task, solution, least_remainder(condition))
            elif self.partition.count > MOST_REFITS:
                self._downdate_in_doubt(task, solution, condition)
            elif not tuning.is_under_way():  # the functions are so alike that only a refit gives the refit's digits
                whole = Problem.of(self.basis, self.x, self.y, self.weights)
                task.train = whole.sse(solver_for(whole)(penalty).combination) / self.total

    def _downdate_in_doubt(self, task: _Task, solution: Solution, condition: float) -> None:
        """Folds this many are so small that rounding reaches their fits where it reaches the whole one."""
        if self._is_in_doubt(self.problem, solution, task.penalty, self.x, self.x):
            doubts.report(self._with(task.penalty), rounding.SCORE_NOTE)
        self._downdate(task, solution, least_remainder(condition))

    @staticmethod
    def _is_in_doubt(problem: Problem, solution: Solution, penalty: Penalty, x: Floats, at: Floats) -> bool:
        assert solution.spectrum is not None
        fragile = rounding.has_fragile_rank(problem, solution.spectrum, penalty.ridge)
        return fragile or rounding.decides(problem, solution, penalty, x, at)

    def _downdate(self, task: _Task, solution: Solution, least: float) -> None:
        problem, spectrum, ridge = self.problem, solution.spectrum, task.penalty.ridge
        assert spectrum is not None
        if not ridge and doubts.are_wanted() and rounding.lost_rank(problem, spectrum, self.x):
            doubts.report(self._with(task.penalty), rounding.SCORE_NOTE)
        if self.partition.leaves_one_out:
            self._take_residuals(task, *press_residuals(problem, spectrum, ridge, self.x, self.y, self.weights, least))
            return
        directions = spectrum.directions * np.sqrt(spectrum.shares(ridge))
        for folds, stack in self.rows.groups():
            moves, trusted = downdate(stack, solution.combination, directions, least)
            self._take(task, folds, stack, solution.combination + moves @ directions.T, trusted)

    def _downdate_sparse(self, task: _Task, solution: Solution) -> None:
        """A fold that keeps the whole fit's signs needs no search."""
        if self.partition.count > _FEW_FOLDS or self.basis.size < _MANY_FUNCTIONS:
            same_signs = SparseDowndate(self.problem, task.penalty, solution)
            for folds, stack in self.rows.groups():
                self._take(task, folds, stack, *same_signs.without(stack))

    def _from_merged_factors(self, tasks: list[_Task]) -> None:
        """The lasso's other folds search from those signs, in the whole fit's columns if that proves sure."""
        if not (tasks := [task for task in tasks if task.penalty.pull and not task.by_refits]):
            return
        changed = _any_left(tasks)
        for fold, factor in zip(steps(changed), self.rows.training_factors(np.array(changed)), strict=True):
            own, count = [task for task in tasks if task.left[fold]], len(self.y) - int(self.partition.sizes[fold])
            solver = SparseSolver(Problem(self.basis, factor, count, self._offset), own[0].start)
            stack = self.rows.stack(folds := slice(fold, fold + 1))
            for task in own:
                if (found := solver.in_floats(task.penalty)) is None:
                    break  # the smaller penalties would fare no better
                if found.unique or self.basis.redundant:  # a refit can tell whether rounding made the tie
                    self._take(task, folds, stack, found.combination[None], np.ones(1, bool))

    def _resolve(self, tasks: list[_Task]) -> None:
        """Merged factors are as sound as a refit's own, so the two agree wherever rounding does not decide."""
        tasks = [task for task in tasks if not task.penalty.pull]
        if self.basis.graded or len(self.y) <= 2 * self.basis.block or self.partition.count > _FEW_FOLDS:
            return
        left = _any_left(tasks)
        for fold, factor in zip(steps(left), self.rows.training_factors(np.array(left)), strict=True):
            x, at = self.x[self.partition.training(fold)], self.x[self.partition.held_out(fold)]
            solve = solver_for(problem := Problem(self.basis, factor, len(x), self._offset))
            for task in (task for task in tasks if task.left[fold]):
                solution, folds = solve(task.penalty), slice(fold, fold + 1)
                if not self._is_in_doubt(problem, solution, task.penalty, x, at):
                    self._take(task, folds, self.rows.stack(folds), solution.combination[None], np.ones(1, bool))
                elif tuning.is_under_way():
                    task.left[:], task.errors[:] = False, np.nan
                    doubts.report(self._with(task.penalty), rounding.SCORE_NOTE)
            if not any(task.left.any() for task in tasks):
                return

    def _refit(self, tasks: list[_Task]) -> None:
        """The definition, with one factorisation of a fold for all its penalties."""
        for fold in steps(_any_left(tasks)):
            train, held = self.partition.training(fold), self.partition.held_out(fold)
            x, at, own = self.x[train], self.x[held], [task for task in tasks if task.left[fold]]
            problem = Problem.of(self.model.whole_basis(x), x, self.y[train], of_rows(self.weights, train))
            solve = solver_for(problem, own[0].start)
            for task in own:
                predictions = curve(problem, solution := solve(task.penalty), at)
                if doubts.are_wanted() and rounding.decides(problem, solution, task.penalty, x, at):
                    doubts.report(self._with(task.penalty), rounding.SCORE_NOTE)
                if task.predictions is None:
                    task.errors[fold] = MSE.mean(self.y[held] - predictions, of_rows(self.weights, held))
                else:
                    task.predictions[held] = predictions

    def _with(self, penalty: Penalty) -> "BasisModel":
        if penalty == self.model.penalty_term:
            return self.model
        return replace(self.model, penalty=penalty.strength, l1_ratio=penalty.l1_ratio)

    def _take(self, task: _Task, folds: slice, stack: Floats, combinations: Floats, trusted: Bools) -> None:
        """Each fold's result from its combination of the whole fit's columns."""
        task.left[folds], partition = ~trusted, self.partition
        if task.predictions is None:
            task.errors[folds] = squared_errors(stack, combinations) / self.fold_totals[folds]
            return
        held = partition.order[partition.bounds[folds.start] : partition.bounds[folds.stop]]
        for rows in self.basis.blocks(len(held)):
            points = held[rows]
            own = combinations[partition.labels[points] - folds.start]
            task.predictions[points] = np.einsum("ij,ji->i", own, self.basis.at(self.x[points])) + self._offset

    def _take_residuals(self, task: _Task, residuals: Floats, trusted: Bools) -> None:
        task.left[:] = False
        if not trusted.all():
            task.left[self.partition.labels[~trusted]] = True
        if task.predictions is not None:
            np.subtract(self.y, residuals, out=task.predictions)
        elif self.partition.leaves_one_out:
            task.errors[self.partition.labels] = np.square(residuals, out=residuals)
        else:
            task.errors[:] = MSE.by_fold(residuals, self.partition, self.weights)


def _any_left(tasks: list[_Task]) -> list[int]:
    folds: list[int] = np.flatnonzero(np.any([task.left for task in tasks], axis=0)).tolist()
    return folds
