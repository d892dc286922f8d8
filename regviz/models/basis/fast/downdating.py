"""Cross-validation by downdating the fit to all points. A fold for which that is not accurate is refitted."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.basis.fast.fold_factors import FoldRows
from regviz.models.basis.fast.lasso_downdating import SparseDowndate
from regviz.models.basis.fast.press import press_residuals
from regviz.models.basis.fast.woodbury import downdate, least_remainder, squared_errors
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.overflow import finite
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.problem import Problem, Spectrum, offset_of
from regviz.models.basis.solver.solution import Solution, curve, solve
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.score import MSE, SweptScores
from regviz.models.weights import Weights, of_rows, total_weight
from regviz.work import checkpoint, steps

BasisFor = Callable[[Floats], Basis]
Group = tuple[slice, Floats, Floats, Bools]  # folds, their rows, their combinations, and which of those hold

_WORST_CONDITION = 1e8  # beyond it, eight digits are not to be had by any route
_MOST_REFITS = 100


class Downdater:
    def __init__(self, basis_for: BasisFor, x: Floats, y: Floats, partition: Partition, weights: Weights) -> None:
        self._basis_for, self.x, self.y, self.partition, self.weights = basis_for, x, y, partition, weights
        self.total, self.fold_totals = total_weight(weights, len(y)), partition.totals(weights)
        self.basis = basis_for(x)
        self._offset = offset_of(self.basis, y)

    @cached_property
    def rows(self) -> FoldRows:
        return FoldRows(self.basis, self.x, self.y, self._offset, self.partition, self.weights)

    @cached_property
    def problem(self) -> Problem:
        if self.partition.leaves_one_out:
            return Problem.of(self.basis, self.x, self.y, self.weights)
        return Problem(self.basis, self.rows.whole(), len(self.y), self._offset)

    def errors(self, penalties: Sequence[Penalty]) -> SweptScores:
        """The training MSE and the folds' MSEs at each penalty."""
        train, folds = np.empty(len(penalties)), np.empty((len(penalties), self.partition.count))
        start = None
        for index in steps(sorted(range(len(penalties)), key=penalties.__getitem__, reverse=True)):
            penalty = penalties[index]
            solution = solve(self.problem, penalty, start)
            train[index] = self.problem.sse(solution.combination) / self.total
            start = solution.weights if penalty.pull else None
            if self._rounding_decides(penalty, solution):
                whole = Problem.of(self.basis, self.x, self.y, self.weights)
                train[index] = whole.sse(solve(whole, penalty).combination) / self.total
                folds[index] = [self.refit_mse(fold, penalty) for fold in steps(range(self.partition.count))]
            else:
                folds[index] = self._fold_mse(penalty, solution)
        return train, folds

    def _rounding_decides(self, penalty: Penalty, solution: Solution) -> bool:
        """Whether the functions are so alike, as very wide bumps are, that only a refit gives the refit's digits."""
        if self.basis.graded or solution.spectrum is None or self.partition.count > _MOST_REFITS:
            return False
        directions = solution.spectrum.directions * np.sqrt(solution.spectrum.shares(penalty.ridge))
        return self.problem.size * size_of(directions) > _WORST_CONDITION

    def _fold_mse(self, penalty: Penalty, solution: Solution) -> Floats:
        errors = np.empty(self.partition.count)
        if self.partition.leaves_one_out and solution.spectrum is not None:
            errors[self.partition.labels] = self._one_out(penalty, solution.spectrum) ** 2
            return errors
        for folds, stack, combinations, trusted in self._groups(penalty, solution):
            errors[folds] = squared_errors(stack, combinations) / self.fold_totals[folds]
            for fold in _doubtful(folds, trusted):
                errors[fold] = self.refit_mse(fold, penalty)
        return errors

    def held_out(self, penalty: Penalty) -> Floats | None:
        solution, partition = solve(self.problem, penalty), self.partition
        if self._rounding_decides(penalty, solution):
            return None
        if partition.leaves_one_out and solution.spectrum is not None:
            return finite(self.y - self._one_out(penalty, solution.spectrum))
        predictions = np.full(len(self.y), np.nan)
        for folds, _, combinations, trusted in self._groups(penalty, solution):
            held = partition.order[partition.bounds[folds.start] : partition.bounds[folds.stop]]
            for rows in self.basis.blocks(len(held)):
                points = held[rows]
                own = combinations[partition.labels[points] - folds.start]
                predictions[points] = np.einsum("ij,ji->i", own, self.basis.at(self.x[points])) + self._offset
            for fold in _doubtful(folds, trusted):
                predictions[partition.held_out(fold)] = self.refit(fold, penalty)
        return finite(predictions)

    def refit(self, fold: int, penalty: Penalty, basis_for: BasisFor | None = None) -> Floats:
        """The predictions for one fold, by the definition."""
        checkpoint()
        training = self.partition.training(fold)
        x, y = self.x[training], self.y[training]
        problem = Problem.of((basis_for or self._basis_for)(x), x, y, of_rows(self.weights, training))
        return curve(problem, solve(problem, penalty), self.x[self.partition.held_out(fold)])

    def refit_mse(self, fold: int, penalty: Penalty, basis_for: BasisFor | None = None) -> float:
        held = self.partition.held_out(fold)
        return MSE.mean(self.y[held] - self.refit(fold, penalty, basis_for), of_rows(self.weights, held))

    def _one_out(self, penalty: Penalty, spectrum: Spectrum) -> Floats:
        """Each point's residual when it is left out."""
        residuals, trusted = press_residuals(self.problem, spectrum, penalty.ridge, self.x, self.y, self.weights)
        for point in np.flatnonzero(~trusted).tolist():
            residuals[point] = self.y[point] - self.refit(int(self.partition.labels[point]), penalty)[0]
        return residuals

    def _groups(self, penalty: Penalty, solution: Solution) -> Iterator[Group]:
        if solution.spectrum is None:
            yield from self._sparse_groups(penalty, solution)
            return
        directions = solution.spectrum.directions * np.sqrt(solution.spectrum.shares(penalty.ridge))
        least = least_remainder(self.problem.size, directions)
        for folds, stack in self.rows.groups():
            moves, trusted = downdate(stack, solution.combination, directions, least)
            yield folds, stack, solution.combination + moves @ directions.T, trusted

    def _sparse_groups(self, penalty: Penalty, solution: Solution) -> Iterator[Group]:
        """A fold that keeps the whole fit's signs needs no search. The others start from those signs."""
        same_signs = SparseDowndate(self.problem, penalty, solution)
        for folds, stack in self.rows.groups():
            combinations, trusted = same_signs.without(stack)
            changed: Ints = np.flatnonzero(~trusted)
            factors = self.rows.training_factors(changed + folds.start)
            for index, training in zip(changed.tolist(), factors, strict=True):
                count = len(self.y) - int(self.partition.sizes[folds.start + index])
                problem = Problem(self.basis, training, count, self._offset)
                if not self.basis.graded or problem.as_sound_as(self.problem):
                    combinations[index] = solve(problem, penalty, solution.weights).combination
                    trusted[index] = True
            yield folds, stack, combinations, trusted


def _doubtful(folds: slice, trusted: Bools) -> list[int]:
    return [] if trusted.all() else [folds.start + index for index in np.flatnonzero(~trusted).tolist()]
