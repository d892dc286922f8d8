"""The fits behind a cross-validation score, one fold at a time."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score
from regviz.queries.fits import OnData, Polyline
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.validation.scores import fold_fit, fold_predictions, why_unscorable
from regviz.work import steps


@dataclass(frozen=True)
class OnFolds(OnData):
    partition: Partition

    def require_folds(self) -> None:
        if reason := why_unscorable(self.partition):
            raise InputError(reason)

    def fold_fit(self, ask: Ask, fold: int) -> Fit:
        self.require_folds()
        model = self.model if self.partition.forward else self.resolved(ask)
        return fold_fit(model, self.data, self.partition, fold)


@dataclass(frozen=True)
class FoldFitted(OnFolds, Query[Fit]):
    fold: int

    def run(self, ask: Ask) -> Fit:
        return self.fold_fit(ask, self.fold)


@dataclass(frozen=True, eq=False)
class FoldCurve:
    curve: Polyline
    held_out: Ints
    predictions: Floats


@dataclass(frozen=True)
class FoldShown(OnFolds, Query[FoldCurve]):
    fold: int
    line: Transect

    def run(self, ask: Ask) -> FoldCurve:
        fit = ask(FoldFitted(self.model, self.data, self.partition, self.fold))
        held_out = self.partition.held_out(self.fold)
        return FoldCurve(
            self.line.trace(fit, self.data), held_out, fold_predictions(fit, self.data, self.partition, self.fold)
        )


@dataclass(frozen=True)
class FoldCurves(OnFolds, Query[list[Polyline]]):
    batch = True
    folds: range
    line: Transect

    def run(self, ask: Ask) -> list[Polyline]:
        return [self.line.trace(self.fold_fit(ask, fold), self.data, 300) for fold in steps(self.folds)]


@dataclass(frozen=True)
class FoldTraining(OnFolds, Query[Floats]):
    """The training score of each of some folds' fits."""

    batch = True
    folds: range
    score: Score = MSE

    def run(self, ask: Ask) -> Floats:
        return np.array([self.fold_fit(ask, fold).train_score(self.score) for fold in steps(self.folds)])
