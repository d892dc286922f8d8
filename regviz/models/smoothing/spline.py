"""The smoothing spline: a knot at every point, tamed by a penalty on bending."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.errors import InputError
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Formula, Script
from regviz.models.no_points import FitOfNoPoints
from regviz.models.partition import Partition
from regviz.models.smoothing.span import Span
from regviz.models.traits import OF_LINEAR_SMOOTHERS, Capability, Inside, Traits
from regviz.models.weights import Weights
from regviz.params import Number, Scale, declare
from regviz.text import number

MOST_KNOTS = 200_000
_MOST_VALUES = 2_000_000  # knots times the columns that are smoothed


class _Freedom(Number):
    @property
    def in_data_units(self) -> bool:
        return False


def _penalty_range(_: object, scale: Scale) -> tuple[float, float]:
    """From about `_most_freedom` to about the line. λ is in the units of x³, and SSE grows with n."""
    decades = math.log10(max(scale.n, 3)) + 3 * math.log10(scale.extent)
    high = min(max(math.ceil(decades - 1.5), -280), 100)
    return 10.0 ** (high - math.ceil(4 * math.log10(3 * _most_freedom(scale)))), 10.0**high


def _most_freedom(scale: Scale) -> float:
    return max(min(scale.n, max(50, scale.n // 3), 1000), 3)


@dataclass(frozen=True)
class SmoothingSpline(Model):
    """Minimises SSE + penalty · ∫ f″². With neither `penalty` nor `freedom`, GCV chooses."""

    penalty: float | None = declare(
        None,
        Number(
            "Penalty λ",
            "The price of bending, in the units of x. At 0 the curve passes through every point. "
            "Unless it is set, generalised cross-validation (GCV) chooses it.",
            0,
            LARGEST_VALUE,
            slider=_penalty_range,
            log=True,
            flexibility=-1,
            resets=("freedom",),
        ),
    )
    freedom: float | None = declare(
        None,
        _Freedom(
            "Degrees of freedom",
            "How many free numbers the curve is worth: 2 for a line, and one for each point if it hits them all. "
            "Unless it is set, generalised cross-validation (GCV) chooses it.",
            2,
            slider=lambda _, scale: (2, _most_freedom(scale)),
            log=True,
            flexibility=1,
            resets=("penalty",),
        ),
    )
    indicators: int = field(default=0, kw_only=True, repr=False)  # the last inputs, which enter linearly
    span: Span | None = field(default=None, kw_only=True, repr=False)  # fixed by `resolve`

    @property
    def traits(self) -> Traits:
        return Traits(
            most_inputs=1,
            takes_weights=True,
            linear_in_y=not self._by_gcv,
            fit_chooses=True,
            inside=Inside.BENDING,
            capabilities=OF_LINEAR_SMOOTHERS | {Capability.INTERVALS, Capability.BENDING},
        )

    @property
    def _by_gcv(self) -> bool:
        return self.penalty is None and self.freedom is None

    @property
    def complexity(self) -> str:
        return "freedom"

    def with_indicators(self, count: int) -> Self:
        return self if count == self.indicators else replace(self, indicators=count)

    def own_inputs(self, x: Floats) -> Floats:
        return x[:, : -self.indicators] if self.indicators else x

    def span_of(self, x: Floats) -> Span:
        return self.span or Span.of(x[:, 0])

    def _fixed_from(self, x: Floats) -> Self:
        span, most = self.span_of(x), min(MOST_KNOTS, _MOST_VALUES // (self.indicators + 1))
        if span.distinct > most:
            raise InputError(
                f"A smoothing spline takes at most {most:,} different values of x here, and the data has "
                f"{span.distinct:,}. Round x, or use the additive model."
            )
        return self if self.span or not len(x) else replace(self, span=span)

    def scale(self, x: Floats) -> Scale:
        return Scale(len(x), 1, float(np.ptp(x[:, 0])) or 1.0) if x.size else Scale()

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> Fit:
        from regviz.models.smoothing.every_knot.fit import SmoothingSplineFit

        return (SmoothingSplineFit if len(y) else FitOfNoPoints)(self, x, y, weights)

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        from regviz.models.smoothing.every_knot.solving import held_out

        return None if partition.forward else held_out(self, x, y, partition, weights)

    def describe(self) -> str:
        if self.penalty is None and self.freedom is not None:
            return f"Smoothing spline, {number(self.freedom)} df"
        return f"Smoothing spline, λ {'by GCV' if self.penalty is None else f'= {number(self.penalty)}'}"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        definition = Formula(
            "Definition",
            r"\min_f\ \mathrm{SSE} + \lambda \int f''(x)^2\, dx",
            "Over all curves. The best is a natural cubic spline with a knot at every x.",
        )
        freedom = Formula(
            "Degrees of freedom", r"\mathrm{df} = \mathrm{tr}\, S,\ \ \hat{y} = S y", "The sum of the leverages."
        )
        gcv = Formula(
            "Choice of λ",
            r"\mathrm{GCV} = \frac{\mathrm{SSE} / n}{(1 - \mathrm{df} / n)^2}",
            "λ makes this as small as it can be, afresh in each fold. It stands in for leave-one-out.",
        )
        return definition, freedom, *[gcv] * self._by_gcv

    def script(self, inputs: int) -> Script:
        from regviz.models.smoothing.scripts import spline_script

        return spline_script(self.penalty, self.freedom, self.span or Span.of(np.empty(0)))
