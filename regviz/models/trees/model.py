"""What trees, forests and boosting share: their limits, and growing every fold at once."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from regviz.arrays import Floats, frozen
from regviz.errors import InputError
from regviz.models.base import Fit, Model
from regviz.models.partition import Partition
from regviz.models.score import Scoring, SweptScores
from regviz.models.weights import Weights, of_rows
from regviz.params import Integer
from regviz.text import counted

if TYPE_CHECKING:
    from regviz.models.trees.ensembles import Ensemble
    from regviz.models.trees.fit import TreesFit
    from regviz.models.trees.ordered import Ordered

MOST_VALUES = 10_000_000  # points times inputs
MOST_MEMBERS = 20_000_000  # points times trees
MOST_WORK = 200_000_000  # points times inputs times trees
MOST_VALIDATION = 2_500_000_000  # and that times folds
MOST_TREES, MOST_DEPTH = 5000, 100

LEAF = Integer(
    "Fewest in a leaf",
    "No split may leave fewer points than this on a side. Larger leaves average more of the noise away.",
    1,
    10**9,
    slider=lambda _, scale: (1, max(10, min(scale.n // 2, max(50, round(scale.n**0.5))))),
    flexibility=-1,
)


def depth_param(slider: tuple[int, int]) -> Integer:
    words = "The most questions that a tree may ask on the way to a leaf. Each level can double the number of leaves."
    return Integer("Depth", words, slider[0], MOST_DEPTH, slider=slider, flexibility=1)


@dataclass(frozen=True)
class TreeModel(Model):
    """Its stages are the values of one parameter, up to its own."""

    @property
    @abstractmethod
    def stage_parameter(self) -> str: ...

    @property
    def tree_count(self) -> int:
        return 1

    @abstractmethod
    def grown(self, points: "Ordered", partition: Partition | None) -> "Iterator[Ensemble]":
        """For each fold in turn or, with no partition, for all the points."""

    @abstractmethod
    def fit_of(self, ensemble: "Ensemble | None", x: Floats, y: Floats, weights: Weights) -> "TreesFit":
        """With no points there is no ensemble."""

    def cut_back(self, ensemble: "Ensemble", stage: int) -> "Ensemble":
        return ensemble.first(stage)

    def at_each_stage(self, ensemble: "Ensemble", at: Floats) -> Floats:
        """Predictions (stages, m)."""
        return ensemble.running(at)

    def _fixed_from(self, x: Floats) -> Self:
        self._check_size(x)
        return self

    def _check_size(self, x: Floats, folds: int = 1) -> None:
        n, inputs, trees = *x.shape, self.tree_count
        for size, most, product in (
            (n * inputs, MOST_VALUES, "points × inputs"),
            (n * trees, MOST_MEMBERS, "points × trees"),
            (n * inputs * trees, MOST_WORK, "points × inputs × trees"),
            (n * inputs * trees * folds, MOST_VALIDATION, "points × inputs × trees × folds"),
        ):
            if size > most:
                raise InputError(
                    f"{counted(n, 'point')} are too many for this model: {product} comes to {size:,}, "
                    f"and the most is {most:,}."
                )

    def ensembles(
        self, x: Floats, y: Floats, weights: Weights, partition: Partition | None = None
    ) -> "Iterator[Ensemble]":
        from regviz.models.trees.ordered import Ordered

        self._check_size(x, 1 if partition is None else partition.count)
        return self.grown(Ordered(x, y, weights), partition)

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> "TreesFit":
        (ensemble,) = self.ensembles(x, y, weights) if len(y) else (None,)
        return self.fit_of(ensemble, x, y, weights)

    def last_stage(self, x: Floats, y: Floats, weights: Weights = None) -> int:
        return int(getattr(self, self.stage_parameter)) if len(y) else 0

    def at_stage(self, stage: int) -> Self:
        name = self.stage_parameter
        return self.with_value(name, min(max(stage, self.traits.first_stage), getattr(self, name)))

    def stages(self, x: Floats, y: Floats, weights: Weights = None) -> Iterator[Fit] | None:
        return self._stages(x, y, weights) if len(y) else None

    def _stages(self, x: Floats, y: Floats, weights: Weights) -> Iterator[Fit]:
        (whole,) = self.ensembles(x, y, weights)
        for stage, fitted in enumerate(self.at_each_stage(whole, x), self.traits.first_stage):
            fit = self.at_stage(stage).fit_of(self.cut_back(whole, stage), x, y, weights)
            fit.fitted = frozen(fitted)
            yield fit

    # Shortcuts.

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        if not partition.training_sizes.all():
            return None
        predictions = np.full(len(y), np.nan)
        for fold, ensemble in enumerate(self.ensembles(x, y, weights, partition)):
            test = partition.held_out(fold)
            predictions[test] = ensemble.predict(x[test])
        return predictions

    def fast_stage_scores(self, scoring: Scoring) -> Floats | None:
        return self._scores(self.at_each_stage, scoring, scoring.partition)

    def predict_at_stages(self, stages: Sequence[int], x: Floats, y: Floats, at: Floats, weights: Weights) -> Floats:
        (whole,) = self.ensembles(x, y, weights)
        return self.at_each_stage(whole, at).take(np.subtract(stages, self.traits.first_stage), axis=0, mode="clip")

    def _swept_by_pruning(self, depths: Sequence[int], scoring: Scoring) -> SweptScores:
        def predict(ensemble: "Ensemble", at: Floats) -> Floats:
            return np.array([ensemble.pruned(depth).predict(at) for depth in depths])

        deepest = self.with_value("depth", max(depths))
        folds = deepest._scores(predict, scoring, scoring.partition)
        return deepest._scores(predict, scoring, None)[0], folds.T

    def _scores(
        self, predict: "Callable[[Ensemble, Floats], Floats]", scoring: Scoring, partition: Partition | None
    ) -> Floats:
        """(folds, k), of k rows of predictions from each fold's trees. With no partition, the training scores."""
        x, y, _, score, weights = scoring
        scores = []
        for fold, ensemble in enumerate(self.ensembles(x, y, weights, partition)):
            rows = slice(None) if partition is None else partition.held_out(fold)
            errors = score.errors(y[rows] - predict(ensemble, x[rows]))
            scores.append(np.average(errors, axis=1, weights=of_rows(weights, rows)))
        return np.array(scores)
