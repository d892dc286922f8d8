"""A basis model under a loss other than the squared: its solution, and its folds."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.robust.coordinates import Coordinates
from regviz.models.basis.robust.huber import HuberSearch
from regviz.models.basis.robust.quantile import QuantileSearch
from regviz.models.basis.solver.factors import factor
from regviz.models.basis.solver.penalised import path, solve
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution
from regviz.models.capabilities import PenaltyPath
from regviz.models.loss import HuberLoss, Loss
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.weights import Weights

MOST_FUNCTIONS = 300


class RobustTask(NamedTuple):
    """With at least one point."""

    basis: Basis
    loss: Loss
    penalty: Penalty
    x: Floats
    y: Floats
    weights: Weights
    from_errors: bool  # the weights are 1/σ², and the loss is of r/σ

    @classmethod
    def of(cls, model: Model, basis: Basis, x: Floats, y: Floats, weights: Weights) -> Self:
        return cls(basis, model.loss_function, model.penalty_term, x, y, weights, model.error_bars is not None)

    def solved(self) -> tuple[Problem, Solution]:
        problem = self._problem(self.weights)
        return problem, self._solution(problem)

    def held_out(self, partition: Partition) -> tuple[Floats, Ints]:
        """Each point's prediction by the fit that left it out, and the folds that must be refitted instead."""
        search = self._search(problem := self._problem(self.weights))
        undone = np.full(len(self.y), np.nan), np.arange(partition.count)
        if search is None or not search.space.is_sound:
            return undone
        try:
            (places, sound), space = search.without(partition), search.space
        except np.linalg.LinAlgError:
            return undone
        predictions = np.vecdot(space.rows, places[partition.labels]) * space.unit + problem.offset
        return np.where(partition.labels < 0, np.nan, predictions), np.flatnonzero(~sound)

    def path(self) -> PenaltyPath:
        problem = self._problem(self.weights)
        deviations = self.y - problem.offset
        if self.from_errors and self.weights is not None:
            deviations *= np.sqrt(self.weights)
        size = float(np.abs(deviations).mean()) or 1.0
        stiffness = min((self.loss.threshold or size) / size, 1.0) if isinstance(self.loss, HuberLoss) else 1 / size
        return path(problem, self.penalty, lambda each: self._replace(penalty=each)._solution(problem), stiffness)

    def _solution(self, problem: Problem) -> Solution:
        if (search := self._search(problem)) is not None:
            try:
                return search.solution()
            except np.linalg.LinAlgError:
                raise InputError(
                    "The penalty is lost in rounding beside these values. Rescale y, or remove it."
                ) from None
        loss = HuberLoss(self.loss.threshold or 0.0) if isinstance(self.loss, HuberLoss) else self.loss
        plain = solve(problem, self.penalty)
        freedom = None if self.penalty.strength else len(problem.spectrum.targets)
        return replace(plain, spectrum=None, loss=loss, freedom=freedom)

    def _problem(self, weights: Weights) -> Problem:
        """y is taken from its median, as a first value that is wild would round the others away."""
        basis, y = self.basis, self.y
        if basis.size > MOST_FUNCTIONS:
            most = f"the most that regviz fits under a loss other than the squared is {MOST_FUNCTIONS}"
            raise InputError(f"This basis has {basis.size:,} functions; {most}.")
        offset = float(np.partition(y, len(y) // 2)[len(y) // 2]) if basis.intercept else 0.0
        return Problem(basis, factor(basis, self.x, y, offset, weights), len(y), offset)

    def _search(self, problem: Problem) -> QuantileSearch | HuberSearch | None:
        """None if there is nothing to choose: the functions are all zero at the points, or y is."""
        loss, penalty, weights = self.loss, self.penalty, self.weights
        errors = weights**-0.5 if self.from_errors and weights is not None else None
        if not (size := float(np.abs(self.y - problem.offset).mean())) or not problem.rows.any():
            return None
        if isinstance(loss, HuberLoss):
            space = Coordinates.of(problem, penalty, penalty.ridge + penalty.lasso / size, self.x, self.y, weights)
            return HuberSearch(space, loss.threshold, errors) if space.size else None
        if errors is not None:  # L(r/σ) is L(r)/σ
            problem = self._problem(weights := 1 / errors)
        space = Coordinates.of(problem, penalty, penalty.ridge * size + penalty.lasso, self.x, self.y, weights)
        return QuantileSearch(space, loss) if space.size else None
