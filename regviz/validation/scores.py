"""Cross-validation: the mean of the folds' mean errors."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, Ints, frozen
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.expressions.tree import Reference
from regviz.models import doubts
from regviz.models.base import Fit, Model
from regviz.models.naming import Naming
from regviz.models.partition import Partition
from regviz.models.score import MSE, Score, score_named
from regviz.models.weights import ErrorBars, as_weights
from regviz.validation.levels import UNSEEN_NOTE, folds_with_unseen, inputs_as_seen
from regviz.validation.splits import Folds, KFold, Scheme
from regviz.work import steps

_MOST_POINTS_KEPT = 1_000_000


@dataclass(frozen=True, eq=False)
class Validation:
    """A model's held-out errors. If any held-out prediction is undefined, so is the score."""

    score: float
    score_se: float
    fold_scores: Floats
    scorer: Score
    notes: tuple[str, ...]
    model: Model = field(repr=False)
    sample: Sample = field(repr=False)
    partition: Partition = field(repr=False)

    @cached_property
    def fold_mse(self) -> Floats:
        """Whatever the score is."""
        if self.scorer == MSE:
            return self.fold_scores
        sample = self.sample
        return frozen(MSE.without_rounding(MSE.by_fold(self.residuals, self.partition, sample.weights), sample.y))

    @property
    def mse(self) -> float:
        return self.score if self.scorer == MSE else float(mean_and_error(self.fold_mse)[0])

    @property
    def se(self) -> float:
        """Of the MSE."""
        return self.score_se if self.scorer == MSE else float(mean_and_error(self.fold_mse)[1])

    @property
    def labels(self) -> Ints:
        """Each point's fold, from 0; −1 for a point that is never held out."""
        return self.partition.labels

    @cached_property
    def predictions(self) -> Floats:
        """Each point's prediction by the fit that left it out."""
        sample, partition = self.sample, self.partition
        if why_unscorable(partition):
            return frozen(np.full(sample.n, np.nan))
        return frozen(_held_out(self.model, sample, partition))

    @property
    def residuals(self) -> Floats:
        return self.sample.y - self.predictions


def cross_validate(
    model: Model,
    x: ArrayLike,
    y: ArrayLike,
    cv: Scheme | None = None,
    sample_weight: ArrayLike | None = None,
    score: str | None = None,
) -> Validation:
    """Score a model on held-out points. The default scheme is KFold(). Rows of weight zero are left out altogether."""
    return validate(model, *checked_job(model, x, y, cv, sample_weight), score_for(model, score))


def score_for(model: Model, key: str | None = None) -> Score:
    """The score of this name, or else the one that follows the model's loss."""
    loss = model.loss_function
    return loss.score if key is None else score_named(key, loss.quantile)


def checked_job(
    model: Model, x: ArrayLike, y: ArrayLike, cv: Scheme | None, sample_weight: ArrayLike | None
) -> tuple[Sample, Partition]:
    checked_model(model)
    sample, scheme = Sample.of(x, y), KFold() if cv is None else checked_scheme(cv)
    if (weights := as_weights(sample_weight, sample.n)) is not None:
        model.check_takes(weights)
        if isinstance(scheme, Folds):
            scheme = Folds(scheme.split(sample.n).labels[weights > 0])
        sample = replace(sample, weights=weights).take(weights > 0)
    remembered = not scheme.reads_points and sample.n <= _MOST_POINTS_KEPT
    return sample, _recent_split(scheme, sample.n) if remembered else scheme.deal(sample)


def checked_model(model: Model) -> Model:
    if not isinstance(model, Model):
        raise InputError(f"model must be a model, such as regviz.Polynomial(degree=3), not a {type(model).__name__}.")
    return model


def checked_scheme(cv: Scheme) -> Scheme:
    if not isinstance(cv, Scheme):
        raise InputError(f"cv must be KFold(k), LeaveOneOut(), HoldOut(), Forward(k) or Folds(labels), not {cv!r}.")
    return cv


@lru_cache(maxsize=4)
def _recent_split(scheme: Scheme, n: int) -> Partition:
    """Models are compared on the same folds, and dealing them costs as much as scoring a line."""
    return scheme.split(n)


def validate(model: Model, sample: Sample, partition: Partition, score: Score = MSE) -> Validation:
    model = model_for(model, sample)
    resolved, unseen = model.resolved(sample.x), folds_with_unseen(sample, partition)
    if reason := why_unscorable(partition):
        folds = np.full(partition.count, np.nan)
        return Validation(np.nan, np.nan, folds, score, (reason,), resolved, sample, partition)
    if partition.forward:
        first = fold_fit(model, sample, partition, 0)  # it has the fewest points
        notes = tuple(f"In the first fold: {note[0].lower()}{note[1:]}" for note in first.notes)
    else:
        model = resolved
        notes = model.fold_notes(sample.x, partition)
    known = {}
    with doubts.gathering() as doubted:
        if partition.forward or unseen or score != MSE:
            known["predictions"] = predictions = frozen(_held_out(model, sample, partition))
            folds = score.by_fold(sample.y - predictions, partition, sample.weights)
        else:
            folds = model.fold_scores(sample.x, sample.y, partition, score, sample.weights)
    if unseen:
        notes = (UNSEEN_NOTE, *notes)
    folds = score.without_rounding(folds, sample.y)
    mean, error = mean_and_error(folds)
    if doubted:
        notes = (*dict.fromkeys(doubt.note for doubt in doubted), *notes)
    elif np.isnan(mean):
        notes = (why_undefined(resolved), *notes)
    validation = Validation(float(mean), float(error), frozen(folds), score, notes, model, sample, partition)
    vars(validation).update(known)
    return validation


def model_for(model: Model, sample: Sample) -> Model:
    """Told what the inputs are called, which are indicators, and whether the weights are error bars."""
    if sample.has_error_bars:
        model = model.with_error_bars(ErrorBars.ABSOLUTE if sample.absolute_errors else ErrorBars.RELATIVE)
    model = model.with_naming(_naming(sample)) if model.reads_names else model
    return model if sample.design is None else model.with_indicators(sample.indicators)


def fold_fit(model: Model, sample: Sample, partition: Partition, fold: int) -> Fit:
    """Centres, knots and scaling come from all of x, except going forward, where the future is not yet known."""
    model, train = model_for(model, sample), sample.take(partition.training(fold))
    resolved = model.resolved(train.x if partition.forward else sample.x)
    resolved = resolved.started_from(sample.x, sample.y, sample.weights) if partition.shares_a_start else resolved
    return _named(resolved.solve(train.x, train.y, train.weights), sample)


def shown_fit(model: Model, sample: Sample) -> Fit:
    """One split, one fit: a hold-out's test set takes no part in it."""
    train = sample.training
    return _named(model_for(model, sample).resolved(sample.x).solve(train.x, train.y, train.weights), sample)


def _named(fit: Fit, sample: Sample) -> Fit:
    fit.naming = _naming(sample)
    return fit


def _naming(sample: Sample) -> Naming:
    dates = [index for index, variable in enumerate(sample.inputs) if variable.is_date]
    if sample.design is not None:
        plotted = list(map(Reference, dates))
        dates = [place for place, term in enumerate(sample.design.terms) if term in plotted]
    return Naming(sample.input_names, sample.output.name, frozenset(dates), sample.indicators)


def fold_predictions(fit: Fit, sample: Sample, partition: Partition, fold: int) -> Floats:
    """Those of a fold's own fit, for the points that it holds out."""
    test = partition.held_out(fold)
    return fit.evaluate(inputs_as_seen(sample, test, partition.training(fold)) if sample.indicators else sample.x[test])


def _held_out(model: Model, sample: Sample, partition: Partition) -> Floats:
    if partition.forward:
        predictions, refitted = np.full(sample.n, np.nan), list(range(partition.count))
    else:
        predictions = np.array(model.held_out(sample.x, sample.y, partition, sample.weights))
        refitted = folds_with_unseen(sample, partition)
    for fold in steps(refitted):
        fit = fold_fit(model, sample, partition, fold)
        predictions[partition.held_out(fold)] = fold_predictions(fit, sample, partition, fold)
    return predictions


def why_undefined(model: Model) -> str:
    return f"The score is undefined: a held-out point has no prediction, as {model.why_undefined}."


def why_unscorable(partition: Partition) -> str | None:
    n = len(partition.labels)
    if n < 2:
        return "Validation needs at least two points: one to fit and one to hold out."
    if partition.count == 0:
        return "The score is undefined: no point is held out."
    if partition.count == 1 and partition.sizes[0] == n:
        return "The score is undefined: the test set takes every point and leaves none to fit."
    return None


def defined(errors: Floats) -> Floats:
    """NaN in place of an overflow."""
    return np.where(np.isfinite(errors), errors, np.nan)


def mean_and_error(folds: Floats) -> tuple[Floats, Floats]:
    """Over the last axis: the mean, and the sample SD / √k, which is undefined for one fold."""
    k = folds.shape[-1]
    with np.errstate(all="ignore"):
        mean = (folds / k).sum(axis=-1) if k else np.full(folds.shape[:-1], np.nan)
        # Relative deviations keep the squares finite.
        relative = folds / (mean + (mean == 0))[..., None] - 1
        return mean, mean * np.sqrt((relative * relative).sum(axis=-1) / (k * (k - 1)))
