"""Least squares as maximum likelihood: how likely a curve makes the points, if their noise is Gaussian."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.likelihood.gaussian import noise_log_likelihood
from regviz.models.loss import SQUARED
from regviz.models.weights import weighted
from regviz.queries.fits import Fitted, OnData
from regviz.queries.inspection import predict_by_hand
from regviz.queries.parameters import Deepest, formula_by_hand
from regviz.queries.query import Ask, Query
from regviz.scene.scenes import Scene


@dataclass(frozen=True)
class OnCurve(OnData):
    """About the curve on screen: the one by hand, or else the fit."""

    hand: tuple[float, ...] | None

    @classmethod
    def of(cls, scene: Scene) -> Self:
        return cls(scene.model, scene.document.data, scene.document.hand)

    def heights(self, ask: Ask) -> Floats:
        """At the training points."""
        self.require_points()
        fit = self.fit(ask)
        if self.hand is not None and fit.parameters is not None:
            return formula_by_hand(ask(Deepest(self.model, self.data)), self.hand, fit.x)
        if self.hand is None or fit.expansion is None:
            return fit.fitted
        return predict_by_hand(fit.expansion, self.hand, fit.x)


@dataclass(frozen=True)
class CurveResiduals(OnCurve, Query[Floats]):
    """NaN for a test point."""

    def run(self, ask: Ask) -> Floats:
        return self.data.y - self.data.spread(self.heights(ask))


@dataclass(frozen=True, eq=False)
class Plausibility:
    heights: Floats  # of the curve, at each training point
    sigmas: Floats  # of the noise there
    log_likelihood: float
    best: float  # the highest that any weights reach; NaN for a model that has none

    @property
    def gap(self) -> float:
        return max(self.best - self.log_likelihood, 0.0)


@dataclass(frozen=True)
class CurveLikelihood(OnCurve, Query[Plausibility]):
    """σ is √(SSE/n) of the fit without a penalty, whatever the curve. A point of weight w has σ/√w."""

    def run(self, ask: Ask) -> Plausibility:
        if self.model.loss_function != SQUARED:
            raise InputError("Gaussian noise goes with the squared loss, and this fit has another.")
        heights, best = self.heights(ask), ask(Fitted(self.model.unpenalised(), self.data))
        count, weights = len(best.y), best.sample_weight
        with np.errstate(all="ignore"):
            sse, least = (float(weighted((best.y - at) ** 2, weights).sum()) for at in (heights, best.fitted))
        if not math.isfinite(sse + least):
            raise InputError("The curve has no height at some of the points, so it has no likelihood.")
        if not (sigma := math.sqrt(least / count)) > max(1e-11 * float(np.abs(best.y).max()), 1e-140):
            raise InputError("The best fit passes through every point, which leaves no noise to draw as bells.")
        sigmas = np.full(count, sigma) if weights is None else sigma / np.sqrt(weights)
        with np.errstate(all="ignore"):
            own, top = noise_log_likelihood([sse, least], count, sigma) + np.log(sigma / sigmas).sum()
        return Plausibility(heights, sigmas, float(own), math.nan if best.expansion is None else float(top))
