"""The additive model: a constant, plus a penalised cubic spline of each input."""

import math
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.additive.terms import Terms
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Formula, Script
from regviz.models.no_points import FitOfNoPoints
from regviz.models.partition import Partition
from regviz.models.traits import OF_LINEAR_SMOOTHERS, Capability, Inside, Traits
from regviz.models.weights import Weights
from regviz.params import Integer, Number, Scale, declare
from regviz.text import counted, number

MOST_FUNCTIONS = 600
MOST_VALUES = 200_000_000  # points times functions


def _penalty_range(model: "Additive", scale: Scale) -> tuple[float, float]:
    """From a curve that uses all its knots to a line. SSE grows with n."""
    high = math.ceil(math.log10(max(scale.n, 3)) - 1.5)
    return 10.0 ** (high - math.ceil(4 * math.log10(model.count) + 3)), 10.0**high


@dataclass(frozen=True)
class Additive(Model):
    """Minimises SSE + Σ λⱼ ∫ fⱼ″², for inputs scaled to run from 0 to 1. Without `penalty`, REML chooses each λ."""

    penalty: float | tuple[float, ...] | None = declare(
        None,
        Number(
            "Penalty λ",
            "The price of bending, with each input scaled to run from 0 to 1. Type a list to give each input its own. "
            "Unless it is set, restricted maximum likelihood (REML) chooses one for each input.",
            0,
            slider=_penalty_range,
            log=True,
            flexibility=-1,
            several=True,
        ),
    )
    count: int = declare(
        10,
        Integer(
            "Knots",
            "How many knots each curve has, which limits how much it can bend. Raise it if a curve’s degrees of "
            "freedom come near it.",
            3,
            100,
            slider=(3, 30),
            flexibility=1,
        ),
    )
    terms: Terms | None = field(default=None, kw_only=True, repr=False)  # fixed by `resolve`

    @property
    def traits(self) -> Traits:
        return Traits(
            takes_weights=True,
            linear_in_y=self.penalty is not None,
            fit_chooses=self.penalty is None,
            inside=Inside.PARTIAL_EFFECTS,
            capabilities=OF_LINEAR_SMOOTHERS | {Capability.INTERVALS, Capability.PARTIAL_EFFECTS},
        )

    @property
    def complexity(self) -> str:
        return "penalty"

    def terms_of(self, x: Floats) -> Terms:
        return self.terms if self.terms and self.terms.count == self.count else Terms.of(x, self.count)

    def _fixed_from(self, x: Floats) -> Self:
        if not len(x):
            return self
        if len((terms := self.terms_of(x)).each) != x.shape[1]:
            raise InputError(f"The model was resolved for {counted(len(terms.each), 'input')}, but x has {x.shape[1]}.")
        if (functions := len(terms.owners)) > (most := min(MOST_FUNCTIONS, MOST_VALUES // len(x))):
            raise InputError(
                f"On {counted(len(x), 'point')} an additive model takes at most {most:,} functions, and this one has "
                f"{functions:,}. Use fewer knots or inputs."
            )
        curved = 1 + max(np.flatnonzero(terms.sizes), default=0)  # a category's indicators come last, and need none
        if isinstance(self.penalty, tuple) and not curved <= len(self.penalty) <= x.shape[1]:
            raise InputError(f"penalty lists {counted(len(self.penalty), 'value')}. Give one, or one for each input.")
        return self if terms is self.terms else replace(self, terms=terms)

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> Fit:
        from regviz.models.additive.fit import AdditiveFit

        return (AdditiveFit if len(y) else FitOfNoPoints)(self, x, y, weights)

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        from regviz.models.additive.solving import held_out

        return None if partition.forward else held_out(self, x, y, partition, weights)

    def describe(self) -> str:
        if self.penalty is None:
            return f"Additive, {self.count} knots, λ by REML"
        listed = ", ".join(map(number, self.penalty if isinstance(self.penalty, tuple) else [self.penalty]))
        return f"Additive, {self.count} knots, λ = {listed}"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        definition = Formula(
            "Definition",
            r"f(x) = b + \sum_j f_j(x_j)",
            "Each part is a natural cubic spline that averages zero. A category’s is a height for each level.",
        )
        objective = Formula(
            "Objective",
            r"\mathrm{SSE} + \sum_j \lambda_j \int_0^1 f_j''(u)^2\, du",
            "Here u is the input, scaled to run from 0 to 1.",
        )
        reml = Formula(
            "Choice of λ",
            r"\max_\lambda\ \int p(y \mid f)\, p(f \mid \lambda)\, df",
            "REML reads the penalty as a prior, and makes the points as likely as it can, afresh in each fold.",
        )
        return definition, objective, *[reml] * (self.penalty is None)

    def script(self, inputs: int) -> Script:
        from regviz.models.additive.scripts import additive_script

        return additive_script(self.penalty, self.terms or Terms((), self.count))
