"""Least squares on a typed formula. Whatever does the work is imported on first use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Self

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Formula, Script
from regviz.models.nonlinear.curve import TypedCurve, curve_of
from regviz.models.nonlinear.presets import PRESETS
from regviz.models.partition import Partition
from regviz.models.traits import Capability, Inside, Traits
from regviz.models.typed.binding import NamingModel
from regviz.models.typed.reading import TypedMaths, titled, typeset, without_head
from regviz.models.weights import Weights
from regviz.notation import WEIGHT
from regviz.params import NamedNumbers, declare

if TYPE_CHECKING:
    from regviz.models.nonlinear.solving import Bottoms

_OFFERED = ("coefficients", "standard_errors", "intervals", "equation", "leverage", "parameters")
_FITTING = (
    Formula(
        "Objective",
        r"\mathrm{SSE} = \sum_i (y_i - f(x_i))^2",
        f"The parameters {WEIGHT} make this as small as it can be. It may have many valleys.",
    ),
    Formula(
        "Each step",
        r"\Delta\weight = (J^\top J + \lambda D)^{-1} J^\top r",
        "Levenberg–Marquardt. J holds the slopes of f along each parameter, and r the residuals. λD shortens the step.",
    ),
    Formula(
        "Uncertainty",
        r"\mathrm{Cov} = \sigma^2 (J^\top J)^{-1}",
        "Standard errors and bands take f to be linear in its parameters near the fit.",
    ),
)


@dataclass(frozen=True)
class Nonlinear(NamingModel):
    """Any name in the formula that is not an input is a parameter."""

    traits = Traits(takes_weights=True, inside=Inside.PARAMETERS, capabilities=frozenset(map(Capability, _OFFERED)))

    formula: str = declare(
        "a*x + b",
        TypedMaths(
            "Formula",
            "Type a curve. The input is x, and every other name is a parameter to fit. No start values are needed.",
            "a*exp(-k*x) + c",
            presets=PRESETS,
            resets=("start",),
        ),
    )
    start: Mapping[str, float] | None = declare(
        None,
        NamedNumbers(
            "Start",
            "Values to go downhill from. Those that are left out are searched for.",
            when=lambda model, _: model.start is not None,
        ),
    )

    whole: "Bottoms | None" = field(default=None, kw_only=True, repr=False)  # the fit that its folds start from

    @property
    def _typed(self) -> str:
        return PRESETS[self.formula].text if self.formula in PRESETS else self.formula

    def curve(self, inputs: int) -> TypedCurve:
        naming = self.naming_of(inputs)
        if self.formula in PRESETS:  # its letters are parameters, whatever the columns are called
            naming = naming.plain(inputs)
        return curve_of(self._typed, naming)

    def _fixed_from(self, x: Floats) -> Self:
        names = self.curve(x.shape[1]).names
        if unknown := [name for name in self.start or () if name not in names]:
            has = f"It has {', '.join(names)}" if names else "It has none"
            raise InputError(f"The formula has no parameter '{unknown[0][:40]}' to start. {has}.")
        return self

    def _found(self, x: Floats, y: Floats, weights: Weights) -> "Bottoms":
        from regviz.models.nonlinear.plan import plan_of
        from regviz.models.nonlinear.solving import found_for, refitted

        if self.whole is not None and (found := refitted(self.whole, x, y, weights)) is not None:
            return found
        return found_for(plan_of(self.curve(x.shape[1])), self.start or {}, x, y, weights, self.naming_of(x.shape[1]))

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> Fit:
        from regviz.models.nonlinear.fit import NonlinearFit, UnfittedFormula

        if not len(y):
            return UnfittedFormula(self, x, y, self.curve(x.shape[1]).names)
        return NonlinearFit(self, x, y, weights, self._found(x, y, weights))

    def started_from(self, x: Floats, y: Floats, weights: Weights) -> Self:
        from regviz.models.nonlinear.solving import as_a_start

        if self.whole is not None or not len(y):
            return self
        return replace(self, whole=as_a_start(self._found(x, y, weights), x, y, weights))

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        from regviz.models.nonlinear.solving import held_out_together

        if not partition.shares_a_start:
            return None
        together = held_out_together(self.whole or self._found(x, y, weights), x, y, partition, weights)
        if together is None:
            return self.started_from(x, y, weights).refit_held_out(x, y, partition, weights)
        return together

    @property
    def why_undefined(self) -> str:
        return "the formula has no finite value there"

    def describe(self) -> str:
        title = PRESETS[self.formula].title if self.formula in PRESETS else f"y = {without_head(self.formula)}"
        return titled(title) + ", from start values" * bool(self.start)

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        latex = typeset(self._typed, r"f(x, \weight)")
        return Formula("Definition", f"y = {latex}", "Every name that is not an input is a parameter."), *_FITTING

    def script(self, inputs: int) -> Script:
        from regviz.models.nonlinear.script import script

        return script(self.curve(inputs), self.whole, self.start or {})
