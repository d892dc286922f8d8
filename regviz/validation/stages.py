"""The training and held-out scores at each stage of a fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.models.base import Fit, Model
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score, Scoring, SweptScores
from regviz.models.weights import of_rows
from regviz.validation.levels import folds_with_unseen
from regviz.validation.scores import fold_predictions, mean_and_error, model_for, why_unscorable
from regviz.work import steps


@dataclass(frozen=True, eq=False)
class StageScores:
    """One of each for every stage, from the model's first. A search that has ended keeps its last score."""

    stages: Floats
    train: Floats
    held_out: Floats  # NaN where there is nothing to hold out
    se: Floats


def stage_scores(model: Model, sample: Sample, partition: Partition, score: Score = MSE) -> StageScores:
    """What the heading would say of `model.at_stage(k)`, for every k, at the cost of one search in each fold."""
    train, folds = _by_stage(model, sample, partition, score)
    held_out = mean_and_error(score.without_rounding(folds, sample.y))
    return StageScores(model.traits.first_stage + np.arange(float(len(train))), train, *held_out)


def swept_stages(
    model: Model, name: str, values: Sequence[int], sample: Sample, partition: Partition, score: Score
) -> SweptScores:
    """A sweep of the model's `stage_parameter`."""
    sample = replace(sample, tested=partition.test_set)
    train, folds = _by_stage(model.with_value(name, max(values)), sample, partition, score)
    places = np.minimum(np.subtract(values, model.traits.first_stage), len(train) - 1)
    return train[places], folds[places]


def _by_stage(model: Model, sample: Sample, partition: Partition, score: Score) -> SweptScores:
    model = model_for(model, sample)
    resolved = model.resolved(sample.x)

    def of_fold(fold: int) -> Floats:
        train, test = sample.take(partition.training(fold)), partition.held_out(fold)
        fits = _stages(model.resolved(train.x) if partition.forward else resolved, train)
        residuals = (sample.y[test] - fold_predictions(fit, sample, partition, fold) for fit in fits)
        return np.array([score.mean(each, of_rows(sample.weights, test)) for each in residuals])

    folds: Iterable[Floats] | None = None
    if why_unscorable(partition):
        folds = [np.array([np.nan])]
    elif (resolved == model or not partition.forward) and not folds_with_unseen(sample, partition):
        folds = resolved.fast_stage_scores(Scoring(sample.x, sample.y, partition, score, sample.weights))
    if folds is None:
        folds = map(of_fold, steps(range(partition.count)))
    rows = [np.array([fit.train_score(score) for fit in _stages(resolved, sample.training)]), *folds]
    count = max(map(len, rows))
    table = np.array([np.pad(row, (0, count - len(row)), "edge") for row in rows])
    return table[0], table[1:].T


def _stages(model: Model, points: Sample) -> Iterable[Fit]:
    return model.stages(points.x, points.y, points.weights) or [model.solve(points.x, points.y, points.weights)]
