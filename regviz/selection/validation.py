"""Cross-validation: the mean of the folds' mean squared errors."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, Ints, as_sample, frozen, without_rounding
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.partition import Partition
from regviz.selection.splits import KFold, Scheme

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
        return frozen(self.model.held_out(self.x, self.y, self.partition))

    @property
    def residuals(self) -> Floats:
        return self.y - self.predictions


def cross_validate(model: Model, x: ArrayLike, y: ArrayLike, cv: Scheme | None = None) -> Validation:
    """Score a model on held-out points. The default scheme is KFold()."""
    inputs, outputs = as_sample(x, y)
    return validate(checked(model), inputs, outputs, split(cv, len(outputs)))


def checked(model: Model) -> Model:
    if not isinstance(model, Model):
        raise InputError(f"model must be a model, such as regviz.Polynomial(degree=3), not a {type(model).__name__}.")
    return model


def split(cv: Scheme | None, n: int) -> Partition:
    if not isinstance(cv, Scheme | None):
        raise InputError(f"cv must be KFold(k), LeaveOneOut(), HoldOut(share) or Folds(labels), not {cv!r}.")
    scheme = cv or KFold()
    return _recent_split(scheme, n) if n <= _MOST_POINTS_KEPT else scheme.split(n)


@lru_cache(maxsize=4)
def _recent_split(scheme: Scheme, n: int) -> Partition:
    """Models are compared on the same folds, and dealing them costs as much as scoring a line."""
    return scheme.split(n)


def validate(model: Model, x: Floats, y: Floats, partition: Partition) -> Validation:
    model = model.resolved(x)
    if reason := why_unscorable(partition):
        return Validation(np.nan, np.nan, np.full(partition.count, np.nan), (reason,), model, x, y, partition)
    fold_mse = without_rounding(model.fold_mse(x, y, partition), y)
    mse, se = mean_and_error(fold_mse)
    notes = model.fold_notes(x, partition)
    if np.isnan(mse):
        notes = (why_undefined(model), *notes)
    return Validation(float(mse), float(se), frozen(fold_mse), notes, model, x, y, partition)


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
