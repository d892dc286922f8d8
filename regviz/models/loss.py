"""What a fit minimises: Σ wᵢ L(rᵢ) over its residuals r = y − f(x), plus any penalty."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from regviz.arrays import Floats
from regviz.models.capabilities import Formula
from regviz.models.score import MAE, MSE, Pinball, Score
from regviz.text import number

LOSSES = {"squared": "Squared", "absolute": "Absolute", "huber": "Huber", "quantile": "Quantile"}
LOSS_PARAMS = ("loss", "threshold", "quantile")  # of a model that has a choice of loss


@dataclass(frozen=True)
class Loss(ABC):
    """A frozen value. Its fields are its settings, such as a threshold."""

    formula: ClassVar[Formula]

    @abstractmethod
    def of(self, residuals: Floats) -> Floats:
        """L(r) for each residual."""

    @abstractmethod
    def describe(self) -> str:
        """For a title: "Huber loss"."""

    @property
    @abstractmethod
    def score(self) -> Score:
        """What a fit under this loss is scored by, unless the user says otherwise."""

    @property
    def total_name(self) -> str:
        return "total loss"

    @property
    def quantile(self) -> float:
        """τ: the share of the points that a fit is meant to lie above."""
        return 0.5

    @property
    def bend(self) -> float:
        """The size of residual beyond which L is straight."""
        return 0.0

    @property
    def slopes(self) -> tuple[float, float]:
        """How a point below the curve counts, and one above it."""
        return 2 * (1 - self.quantile), 2 * self.quantile


@dataclass(frozen=True)
class SquaredLoss(Loss):
    score, total_name, bend = MSE, "SSE", math.inf
    formula = Formula("Loss", "L(r) = r^2", "r is a residual, y − f(x).")

    def of(self, residuals: Floats) -> Floats:
        return residuals * residuals

    def describe(self) -> str:
        return "squared loss"


@dataclass(frozen=True)
class QuantileLoss(Loss):
    quantile: float = 0.5
    formula = Formula(
        "Loss", r"L(r) = 2 \max(\tau r, (\tau - 1) r)", "A point above the curve counts τ, and one below it 1 − τ."
    )

    def of(self, residuals: Floats) -> Floats:
        below, above = self.slopes
        return np.maximum(above * residuals, -below * residuals)

    def describe(self) -> str:
        return f"{number(100 * self.quantile, 6)}% quantile"

    @property
    def score(self) -> Score:
        return Pinball(self.quantile)


@dataclass(frozen=True)
class AbsoluteLoss(QuantileLoss):
    score = MAE
    formula = Formula("Loss", "L(r) = |r|", "r is a residual, y − f(x).")

    def describe(self) -> str:
        return "absolute loss"


@dataclass(frozen=True)
class HuberLoss(Loss):
    threshold: float | None  # δ. A model may leave it to the points; its fit's loss has it
    score = MAE
    formula = Formula(
        "Loss",
        r"L(r) = r^2 \ \text{up to}\ \delta,\ \text{then}\ 2 \delta |r| - \delta^2",
        "Unless it is set, δ is 1.345 · median |r| / 0.6745, found together with the fit.",
    )

    def of(self, residuals: Floats) -> Floats:
        return huber(residuals, self.bend)

    def describe(self) -> str:
        return "Huber loss" + ("" if self.threshold is None else f", δ = {number(self.threshold)}")

    @property
    def bend(self) -> float:
        return math.nan if self.threshold is None else self.threshold


def huber(residuals: Floats, threshold: float | Floats) -> Floats:
    """r² up to δ, then 2δ|r| − δ²."""
    sizes = np.abs(residuals)
    inner = np.minimum(sizes, threshold)
    costs: Floats = inner * (2 * sizes - inner)
    return costs


SQUARED = SquaredLoss()


def loss_named(name: str, threshold: float | None, quantile: float) -> Loss:
    if name == "squared":
        return SQUARED
    return HuberLoss(threshold) if name == "huber" else QuantileLoss(quantile) if name == "quantile" else AbsoluteLoss()
