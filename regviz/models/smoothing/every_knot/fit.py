"""A fitted smoothing spline. With indicators Z it is the spline of y − Zβ, plus Zβ."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats, Ints, frozen
from regviz.models.base import Fit
from regviz.models.capabilities import Bending, Intervals
from regviz.models.grams import deviations
from regviz.models.noise import ASSUMES_SMOOTHING, Noise
from regviz.models.smoothing.every_knot.banded import INTERPOLATING, BandedSystem
from regviz.models.smoothing.every_knot.knots import Ranking
from regviz.models.smoothing.every_knot.solving import solved
from regviz.models.smoothing.every_knot.variances import variances
from regviz.models.weights import Weights
from regviz.text import counted

if TYPE_CHECKING:
    from regviz.models.smoothing.spline import SmoothingSpline


class SmoothingSplineFit(Fit):
    def __init__(self, model: "SmoothingSpline", x: Floats, y: Floats, weights: Weights) -> None:
        super().__init__(model, x, y, weights)
        self._wanted, self._span = model.freedom, model.span_of(x)
        heights, self._centre, self._spread = deviations(y)
        self._ranking = Ranking(x[:, 0], self._span.low, self._span.length)
        given = np.ones(len(y)) if weights is None else weights
        self._knots = self._ranking.gathered(np.column_stack((x[:, 1:], heights)), given[None])
        self._levels, (derivatives, _, inverses, mixes) = solved(model, self._knots, self._span)
        self._total = float(self._knots.totals[0])
        self._shares, self._inverse, self._slopes = given / self._total, inverses[0], -mixes[0, :-1]
        self._curve, self._of_indicators = derivatives[0] @ mixes[0], derivatives[0, :, :, :-1]

    def _located(self, x: Floats) -> tuple[Ints, Floats]:
        """The knot before each x, and what its derivatives are multiplied by."""
        knots = self._ranking.x
        knot = np.maximum(np.searchsorted(knots, x, "right") - 1, 0)
        step = (x - knots[knot]) / self._span.length
        bent = np.where((x > knots[0]) & (x < knots[-1]), step, 0)
        return knot, np.column_stack((np.ones(len(x)), step, bent * bent / 2, bent * bent * bent / 6))

    @np.errstate(over="ignore", invalid="ignore")
    def evaluate(self, at: Floats) -> Floats:
        knot, powers = self._located(at[:, 0])
        heights = self._centre + self._spread * (np.vecdot(powers, self._curve[knot]) + at[:, 1:] @ self._slopes)
        return np.where(np.isfinite(heights), heights, np.nan)

    def _along(self, derivatives: Floats, x: Floats) -> Floats:
        knot, powers = self._located(x)
        return np.asarray(np.einsum("ik,ikc->ic", powers, derivatives[knot]))

    def _unexplained(self, at: Floats) -> Floats:
        """The indicators, less their own splines."""
        return at[:, 1:] - self._along(self._of_indicators, at[:, 0])

    @property
    def _system(self) -> BandedSystem:
        return BandedSystem(self._knots, self._levels)

    @cached_property
    def _own_freedom(self) -> float:
        return float(self._system.freedom()[0])

    @cached_property
    def _leverage_of_indicators(self) -> Floats:
        apart = self._unexplained(self.x)
        return np.asarray(self._shares * np.vecdot(apart @ self._inverse, apart))

    @property
    def degrees_of_freedom(self) -> float:
        return self._own_freedom + float(self._leverage_of_indicators.sum())

    @property
    def _interpolates(self) -> bool:
        return len(self._ranking.x) > 2 and self._own_freedom > len(self._ranking.x) - 1e-9

    @property
    def _penalty(self) -> float:
        if (level := float(self._levels[0])) == INTERPOLATING:
            return 0.0
        return math.exp(
            min(level + math.log(self._total) + 3 * math.log(self._span.length), math.log(LARGEST_VALUE) - 1e-9)
        )

    @property
    def chosen(self) -> Mapping[str, Any]:
        return {"penalty": self._penalty, "freedom": max(self._own_freedom, 2.0)}

    @property
    def notes(self) -> tuple[str, ...]:
        distinct, notes = len(self._ranking.x), []
        if distinct == 1:
            notes.append("With one value of x the slope is not fixed, so the curve is flat.")
        elif self._wanted is not None and self._wanted > distinct:
            notes.append(f"With {counted(distinct, 'value')} of x, the curve has only {distinct} degrees of freedom.")
        elif self._wanted is not None and abs(self._wanted - self._own_freedom) > 0.01:
            notes.append("The penalty is set too, and it fixes the degrees of freedom.")
        if len(self._slopes) and np.linalg.matrix_rank(self._inverse) < len(self._slopes):
            notes.append("The curve could stand in for a category, so the fit is not unique.")
        return tuple(notes)

    @cached_property
    @np.errstate(over="ignore", under="ignore")
    def bending(self) -> Bending:
        second, length = self._curve[:, 2], np.float64(self._span.length)
        within = self._knots.gaps @ (second[:-1] ** 2 + second[:-1] * second[1:] + second[1:] ** 2) / 3
        rate = self._spread / length
        total = float(within * rate * rate / length)
        return Bending(self._ranking.x, second * rate / length, total, self._penalty, self._own_freedom)

    @cached_property
    def _at_knots(self) -> tuple[Floats, Floats]:
        weights = self._knots.weights[0]
        if len(weights) < 3 or self._interpolates:
            return 1 / weights, 1 / weights
        return variances(self._knots.gaps, weights, float(self._levels[0]))

    @cached_property
    def leverage(self) -> Floats:
        return frozen(self._shares * self._at_knots[0][self._ranking.knot] + self._leverage_of_indicators)

    def point_weights(self, at: Floats) -> Floats:
        knot, powers = self._located(at[:1])
        of_knots = self._system.influence(int(knot[0]), powers[0]) / self._knots.weights[0]
        through_slopes = self._unexplained(self.x) @ (self._inverse @ self._unexplained(at[None])[0])
        return np.asarray(self._shares * (of_knots[self._ranking.knot] + through_slopes))

    def _with_indicators(self, own: Floats, at: Floats) -> Floats:
        """Σ lᵢ² / wᵢ of the whole fit, from that of the spline alone."""
        if not len(self._slopes):
            return own
        apart, knots = self._unexplained(self.x), self._knots
        again = self._system.derivatives(knots.means[:, :, :-1] - self._of_indicators[:, 0])[0]
        loads, products = self._unexplained(at) @ self._inverse, (self._shares * apart.T) @ apart
        more: Floats = np.vecdot(loads, 2 * self._along(again, at[:, 0]) + loads @ products)
        return np.maximum(own + more, 0)

    @cached_property
    def _noise(self) -> Noise | None:
        squares = self._shares @ self._with_indicators(self._at_knots[1][self._ranking.knot], self.x)
        return Noise.of(self, float(len(self.y) - 2 * self.degrees_of_freedom + squares))

    @np.errstate(all="ignore")
    def intervals(self, at: Floats) -> Intervals | None:
        if self._interpolates or (noise := self._noise) is None:
            return None
        own = self._spline_variances(at[:, 0]) if len(self._ranking.x) > 1 else np.ones(len(at))
        found = self._with_indicators(own, at) / self._total
        return noise.intervals(self.evaluate(at), found, ASSUMES_SMOOTHING, self.sample_weight)

    def _spline_variances(self, x: Floats) -> Floats:
        """The places join the knots, with no weight."""
        places = np.append(self._ranking.x, x)
        order, found = np.argsort(places, kind="stable"), np.empty(len(places))
        weights = np.append(self._knots.weights[0], np.zeros(len(x)))[order]
        found[order] = variances(np.diff(places[order]) / self._span.length, weights, float(self._levels[0]))[1]
        return found[len(self._ranking.x) :]
