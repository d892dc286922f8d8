"""A fitted additive model."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats, Ints, frozen
from regviz.models.additive.factors import invert
from regviz.models.additive.solving import BLOCK, grams_between, solved
from regviz.models.base import Fit
from regviz.models.capabilities import Interval, Intervals, PartialEffects
from regviz.models.grams import deviations
from regviz.models.noise import ASSUMES_SMOOTHING, Noise
from regviz.models.weights import Weights, total_weight, weighted
from regviz.work import blocks

if TYPE_CHECKING:
    from regviz.models.additive.model import Additive


class AdditiveFit(Fit):
    def __init__(self, model: "Additive", x: Floats, y: Floats, weights: Weights) -> None:
        super().__init__(model, x, y, weights)
        self._terms, self._total = model.terms_of(x), total_weight(weights, len(y))
        heights, centre, spread = deviations(y)
        grams = grams_between(self._terms, x, heights, weights, np.array([0, len(y)]))
        self._solution = solution = solved(model, self._terms, grams, np.array([len(y)]))
        self._means, self._weights = solution.parts.means[0, :-1], spread * solution.weights[0]
        self._mean = centre + spread * float(solution.parts.means[0, -1])

    def _of_rows(self, measure: Callable[[Floats], Floats], at: Floats, inputs: list[int] | None = None) -> Floats:
        """A measure of the centred columns of all the inputs, or of some."""
        found, means = np.empty(len(at)), self._means if inputs is None else self._means[self._columns_of(inputs)]
        with np.errstate(over="ignore", invalid="ignore"):
            for rows in blocks(len(at), BLOCK):
                found[rows] = measure(self._terms.columns(at[rows], inputs) - means)
        return np.where(np.isfinite(found), found, np.nan)

    def _squares(self, middle: Floats, at: Floats, inputs: list[int] | None = None) -> Floats:
        return np.maximum(self._of_rows(lambda columns: np.vecdot(columns @ middle, columns), at, inputs), 0)

    def _columns_of(self, inputs: list[int]) -> Ints:
        return np.flatnonzero(np.isin(self._terms.owners, inputs))

    def evaluate(self, at: Floats) -> Floats:
        return self._mean + self._of_rows(lambda columns: columns @ self._weights, at)

    @property
    def chosen(self) -> Mapping[str, Any]:
        penalties = np.minimum(self._total / self._solution.variances[0], LARGEST_VALUE).tolist()
        return {"penalty": tuple(penalties) if len(penalties) > 1 else penalties[0]} if penalties else {}

    @property
    def notes(self) -> tuple[str, ...]:
        if self._solution.parts.ranks[0] > self.x.shape[1]:
            return ()
        return ("The points cannot tell every input’s slope apart, so the fit is not unique. The smallest are shown.",)

    @cached_property
    def _posterior(self) -> Floats:
        """(G + Λ)⁻¹ of the lines and the curves together, by its Schur complement."""
        parts, upper, lines = self._solution.parts, invert(self._solution.factors.copy())[0], self.x.shape[1]
        shrinking = upper + np.triu(upper, 1).T
        through = np.vstack((-parts.fits[0, :, :-1], np.eye(len(shrinking))))
        posterior: Floats = through @ shrinking @ through.T
        posterior[:lines, :lines] += parts.inverses[0]
        return posterior

    @cached_property
    def _hat(self) -> Floats:
        """What takes the weights of a fit without a penalty to these."""
        return np.asarray(self._posterior @ self._solution.parts.covariances[0, :-1, :-1])

    @property
    def degrees_of_freedom(self) -> float:
        return 1 + float(self._hat.trace())

    @cached_property
    def leverage(self) -> Floats:
        return frozen(weighted(1 + self._squares(self._posterior, self.x), self.sample_weight) / self._total)

    def point_weights(self, at: Floats) -> Floats:
        towards = self._posterior @ (self._terms.columns(at[None])[0] - self._means)
        return weighted(1 + self._of_rows(lambda columns: columns @ towards, self.x), self.sample_weight) / self._total

    def intervals(self, at: Floats) -> Intervals | None:
        spare = len(self.y) - 2 * self.degrees_of_freedom + 1 + float(np.vdot(self._hat, self._hat.T))
        if (noise := Noise.of(self, spare)) is None:
            return None
        variances = (1 + self._squares(self._hat @ self._posterior, at)) / self._total
        return noise.intervals(self.evaluate(at), variances, ASSUMES_SMOOTHING, self.sample_weight)

    @cached_property
    def partial_effects(self) -> PartialEffects:
        freedom = np.bincount(self._terms.owners, self._hat.diagonal()).astype(float)
        return PartialEffects(freedom, self._effect, self._band)

    def _effect(self, inputs: Sequence[int], at: Floats) -> Floats:
        weights = self._weights[self._columns_of(list(inputs))]
        return self._of_rows(lambda columns: columns @ weights, at, list(inputs))

    def _band(self, inputs: Sequence[int], at: Floats) -> Interval | None:
        """Wahba's Bayesian band, which allows for the bias of smoothing on average along the curve."""
        if (noise := Noise.of(self, len(self.y) - self.degrees_of_freedom)) is None:
            return None
        own = self._columns_of(list(inputs))
        variances = self._squares(self._posterior[np.ix_(own, own)], at, list(inputs)) / self._total
        return noise.intervals(self._effect(inputs, at), variances, "", None).confidence
