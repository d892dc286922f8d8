"""Cross-validation: the mean of the folds' mean squared errors."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, Ints, as_sample, frozen, without_rounding
from regviz.data.dataset import Dataset
from regviz.errors import InputError
from regviz.models.base import Fit, Model
from regviz.models.partition import Partition
from regviz.selection.splits import KFold, Scheme
from regviz.work import steps

_MOST_POINTS_KEPT = 1_000_000


@dataclass(frozen=True, eq=False)
class Validation:
    """A model's held-out errors. If any held-out prediction is undefined, so is the score."""

    mse: float
    se: float
    fold_mse: Floats
    notes: tuple[str, ...]
    model: Model = field(repr=False)
    x: Floats = field(repr=False)
    y: Floats = field(repr=False)
    partition: Partition = field(repr=False)

    @property
    def labels(self) -> Ints:
        """Each point's fold, from 0; −1 for a point that is never held out."""
        return self.partition.labels

    @cached_property
    def predictions(self) -> Floats:
        """Each point's prediction by the fit that left it out."""
        if why_unscorable(self.partition):
            return frozen(np.full(len(self.y), np.nan))
        held_out = predicted_forward if self.partition.forward else type(self.model).held_out
        return frozen(held_out(self.model, self.x, self.y, self.partition))

    @property
    def residuals(self) -> Floats:
        return self.y - self.predictions


def cross_validate(model: Model, x: ArrayLike, y: ArrayLike, cv: Scheme | None = None) -> Validation:
    """Score a model on held-out points. The default scheme is KFold()."""
    inputs, outputs = as_sample(x, y)
    return validate(checked(model), inputs, outputs, split(cv, x, outputs))


def checked(model: Model) -> Model:
    if not isinstance(model, Model):
        raise InputError(f"model must be a model, such as regviz.Polynomial(degree=3), not a {type(model).__name__}.")
    return model


def checked_scheme(cv: Scheme) -> Scheme:
    if not isinstance(cv, Scheme):
        raise InputError(f"cv must be KFold(k), LeaveOneOut(), HoldOut(), Forward(k) or Folds(labels), not {cv!r}.")
    return cv


def split(cv: Scheme | None, x: ArrayLike, y: Floats) -> Partition:
    """x is as the caller gave it, so that its dates are still known."""
    scheme = KFold() if cv is None else checked_scheme(cv)
    if scheme.reads_points:
        return scheme.deal(Dataset.of(x, y))
    return _recent_split(scheme, len(y)) if len(y) <= _MOST_POINTS_KEPT else scheme.split(len(y))


@lru_cache(maxsize=4)
def _recent_split(scheme: Scheme, n: int) -> Partition:
    """Models are compared on the same folds, and dealing them costs as much as scoring a line."""
    return scheme.split(n)


def validate(model: Model, x: Floats, y: Floats, partition: Partition) -> Validation:
    resolved = model.resolved(x)
    if reason := why_unscorable(partition):
        return Validation(np.nan, np.nan, np.full(partition.count, np.nan), (reason,), resolved, x, y, partition)
    if partition.forward:
        with np.errstate(over="ignore"):
            fold_mse = partition.fold_means((y - predicted_forward(model, x, y, partition)) ** 2)
        notes = fold_fit(model, x, y, partition, 0).notes
        notes = tuple(f"In the first fold: {note[0].lower()}{note[1:]}" for note in notes)
    else:
        model = resolved
        fold_mse, notes = model.fold_mse(x, y, partition), model.fold_notes(x, partition)
    fold_mse = without_rounding(fold_mse, y)
    mse, se = mean_and_error(fold_mse)
    if np.isnan(mse):
        notes = (why_undefined(resolved), *notes)
    return Validation(float(mse), float(se), frozen(fold_mse), notes, model, x, y, partition)


def fold_fit(model: Model, x: Floats, y: Floats, partition: Partition, fold: int) -> Fit:
    """Centres, knots and scaling come from all of x, except going forward, where the future is not yet known."""
    train = partition.training(fold)
    return model.resolved(x[train] if partition.forward else x).solve(x[train], y[train])


def predicted_forward(model: Model, x: Floats, y: Floats, partition: Partition) -> Floats:
    predictions = np.full(len(y), np.nan)
    for fold in steps(range(partition.count)):
        test = partition.held_out(fold)
        predictions[test] = fold_fit(model, x, y, partition, fold).evaluate(x[test])
    return predictions


def shown_fit(model: Model, sample: Dataset) -> Fit:
    """One split, one fit: a hold-out's test set takes no part in it."""
    return model.resolved(sample.x).solve(sample.training.x, sample.training.y)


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


def mean_and_error(fold_mse: Floats) -> tuple[Floats, Floats]:
    """Over the last axis: the mean, and the sample SD / √k, which is undefined for one fold."""
    k = fold_mse.shape[-1]
    with np.errstate(all="ignore"):
        mean = (fold_mse / k).sum(axis=-1) if k else np.full(fold_mse.shape[:-1], np.nan)
        # Relative deviations keep the squares finite.
        relative = fold_mse / (mean + (mean == 0))[..., None] - 1
        return mean, mean * np.sqrt((relative * relative).sum(axis=-1) / (k * (k - 1)))
