"""What validation reports: the weighted mean of an error for each residual. It need not be what the fit minimised."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.partition import Partition
from regviz.models.weights import Weights, weighted
from regviz.text import number

SweptScores = tuple[Floats, Floats]  # for v values of a parameter: training scores (v,) and fold scores (v, folds)

_ROUNDING = 1e-12  # a residual of this share of the range of y is only rounding


@dataclass(frozen=True)
class Score(ABC):
    """A frozen value. Its fields are its settings, such as a quantile. Lower is better."""

    name: ClassVar[str]  # as it follows "training" or "5-fold"
    key: ClassVar[str]  # in SCORES
    meaning: ClassVar[str]  # completes "The … on the points"

    @abstractmethod
    def errors(self, residuals: Floats) -> Floats:
        """The error that each residual y − f(x) counts for: never negative, and NaN for NaN."""

    @property
    def title(self) -> str:
        """For an axis or a heading."""
        return SCORES[self.key]

    def describe(self) -> str:
        """The name with any settings."""
        return self.name

    @np.errstate(over="ignore")
    def mean(self, residuals: Floats, weights: Weights = None) -> float:
        return float(np.average(self.errors(residuals), weights=weights)) if len(residuals) else np.nan

    @np.errstate(over="ignore")
    def by_fold(self, residuals: Floats, partition: Partition, weights: Weights = None) -> Floats:
        """The mean within each fold. What stands at rows that are never held out is ignored."""
        means = partition.fold_means(weighted(self.errors(residuals), weights))
        return means if weights is None else means / partition.fold_means(weights)

    def without_rounding(self, scores: Floats, y: Floats) -> Floats:
        """Zero for scores that are only rounding, so that exact fits tie; NaN for an overflow."""
        least = self.errors(_ROUNDING * (y.max() - y.min())) if len(y) else 0.0
        return np.where(np.isfinite(scores), np.where(scores > least, scores, 0.0), np.nan)


@dataclass(frozen=True)
class MeanSquaredError(Score):
    name, key, meaning = "MSE", "mse", "mean squared error"

    def errors(self, residuals: Floats) -> Floats:
        return residuals * residuals


@dataclass(frozen=True)
class MeanAbsoluteError(Score):
    name, key, meaning = "MAE", "mae", "mean absolute error"

    def errors(self, residuals: Floats) -> Floats:
        return np.abs(residuals)


@dataclass(frozen=True)
class Pinball(Score):
    name, key, meaning = "pinball", "pinball", "mean pinball loss"
    quantile: float

    def errors(self, residuals: Floats) -> Floats:
        return np.maximum(self.quantile * residuals, (self.quantile - 1) * residuals)

    def describe(self) -> str:
        return f"pinball (τ = {number(self.quantile, 6)})"


MSE, MAE = MeanSquaredError(), MeanAbsoluteError()
SCORES = {"mse": "MSE", "mae": "MAE", "pinball": "Pinball"}


def score_named(key: str, quantile: float) -> Score:
    if (known := key.strip().lower() if isinstance(key, str) else key) not in SCORES:
        raise InputError(f"score must be one of {', '.join(SCORES)}, not {key!r}.")
    return {"mse": MSE, "mae": MAE}.get(known) or Pinball(quantile)


class Scoring(NamedTuple):
    """What a model is to be scored on, and how."""

    x: Floats
    y: Floats
    partition: Partition
    score: Score
    weights: Weights
