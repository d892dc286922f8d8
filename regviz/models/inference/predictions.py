"""Predictions with their intervals, and whether the training rows reach that far."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.inference.estimates import EXACT, is_exact, why_untestable
from regviz.models.inference.wording import ends
from regviz.models.scaling import Scaling
from regviz.models.traits import Capability
from regviz.work import blocks

if TYPE_CHECKING:
    from regviz.models.base import Fit

_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class Bands:
    """At m rows. The intervals are 95%, as (m, 2) arrays of low and high; None where the fit has none."""

    values: Floats
    confidence: Floats | None  # for the curve
    prediction: Floats | None  # for a new point of weight 1
    remark: str  # what the intervals assume, or why there are none

    @np.errstate(over="ignore")
    def unlogged(self, base: float) -> Self:
        """In the original units of a logged y."""
        confidence, prediction = (None if both is None else base**both for both in (self.confidence, self.prediction))
        return replace(self, values=base**self.values, confidence=confidence, prediction=prediction)


@dataclass(frozen=True, eq=False)
class Predictions(Bands):
    outside: Bools  # (m, d): beyond the range of this input among the training rows
    high_leverage: Bools  # farther from the middle of several inputs than any training row
    notes: tuple[str, ...]  # on extrapolation, and on what is undefined

    @property
    def extrapolated(self) -> Bools:
        flags: Bools = self.outside.any(axis=1) | self.high_leverage
        return flags


def banded(fit: "Fit", at: Floats) -> Bands:
    """A row of `at` with a NaN gets NaN."""
    known = ~np.isnan(at).any(axis=1)

    def spread(values: Floats) -> Floats:
        everywhere = np.full((len(at), *values.shape[1:]), np.nan)
        everywhere[known] = values
        return everywhere

    values = spread(fit.evaluate(at[known]) if known.any() else np.empty(0))
    if not len(fit.y) or is_exact(fit) or (found := fit.intervals(at[known] if known.any() else fit.x[:1])) is None:
        return Bands(values, None, None, f"There are no intervals, as {_why_no_intervals(fit)}.")
    confidence, prediction = (np.column_stack(each)[: known.sum()] for each in (found.confidence, found.prediction))
    remark = f"The formula for the intervals {found.assumes[0].lower()}{found.assumes[1:]} {found.of_new_point}".strip()
    return Bands(values, spread(confidence), spread(prediction), remark)


def _why_no_intervals(fit: "Fit") -> str:
    if not len(fit.y):
        return "there are no points"
    if not fit.model.traits.offers(Capability.INTERVALS):
        return "this model has no formula for its uncertainty"
    if not isinstance(fit.least_squares, str) and (why := why_untestable(fit)):
        return why
    return EXACT if is_exact(fit) else fit.why_no_intervals


def predicted(fit: "Fit", at: Floats) -> Predictions:
    bands, known = banded(fit, at), ~np.isnan(at).any(axis=1)
    outside, far, notes = np.zeros(at.shape, bool), np.zeros(len(at), bool), []
    if len(fit.y) and known.any():
        low, high = fit.x.min(axis=0), fit.x.max(axis=0)
        outside = (at < low) | (at > high)
        for index in np.flatnonzero(outside.any(axis=0))[:_MOST_NAMED].tolist():
            first, last = ends(low[index], high[index], 4, index in fit.naming.dates)
            notes.append(f"Extrapolation: in the fitted rows, {fit.naming.inputs[index]} runs from {first} to {last}.")
        if at.shape[1] > 1:
            far = _beyond_leverage(fit.x, at)
        if (far & ~outside.any(axis=1)).any():
            notes.append("Extrapolation: a row has each input in range, but combines them as no fitted row does.")
    if not known.all():
        notes.append("A prediction is undefined, as an input has no value there, or no point has its level.")
    if len(fit.y) and np.isnan(bands.values[known]).any():
        notes.append(f"A prediction is undefined, as {fit.model.why_undefined}.")
    return Predictions(bands.values, bands.confidence, bands.prediction, bands.remark, outside, far, tuple(notes))


@np.errstate(all="ignore")
def _beyond_leverage(x: Floats, at: Floats) -> Bools:
    """By the leverage under a plane, which grows with the Mahalanobis distance and so suits any model."""
    scaling, factor = Scaling.of(x), np.zeros((x.shape[1],) * 2)
    for rows in blocks(len(x), 8192):
        factor = np.asarray(np.linalg.qr(np.vstack((factor, scaling.apply(x[rows]))), mode="r"))
    _, strengths, axes = np.linalg.svd(factor)
    whitening = axes.T / np.maximum(strengths, 1e-8 * len(x) ** 0.5)  # a step off dependent inputs is very far

    def distances(rows: Floats) -> Floats:
        along = scaling.apply(rows) @ whitening
        squares: Floats = np.einsum("ij,ij->i", along, along)
        return squares

    farthest = max(float(distances(x[rows]).max()) for rows in blocks(len(x), 8192))
    return distances(at) > farthest * (1 + 1e-6)
