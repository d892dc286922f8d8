"""The Gaussian process: its settings, and what it says of itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Formula, Script
from regviz.models.partition import Partition
from regviz.models.process.kernels import COVARIANCES, Covariance
from regviz.models.process.limits import MOST_POINTS, USUAL_EXTENT
from regviz.models.scaling import STANDARDIZE_HELP, STANDARDIZE_LABEL, ScaledModel
from regviz.models.traits import MOST_INPUTS, OF_LINEAR_SMOOTHERS, Capability, Inside, Traits
from regviz.models.weights import ErrorBars, Weights, of_rows
from regviz.params import Choice, Flag, Number, Scale, declare
from regviz.text import number
from regviz.work import steps

_OFFERED = OF_LINEAR_SMOOTHERS | {Capability.INTERVALS, Capability.POSTERIOR, Capability.PRIOR_COVARIANCE}
_KERNEL = Choice(
    "Kernel",
    "What kind of curve is plausible before any point is seen: smooth, rough or repeating.",
    {name: kernel.label for name, kernel in COVARIANCES.items()},
)


def _setting(
    name: str, help: str, slider: Callable[[Any, Scale], tuple[float, float]] | tuple[float, float], flexibility: int
) -> Any:
    """A positive number that the evidence chooses until it is set. Only the noise may be 0."""
    param = Number(
        name.capitalize(),
        f"{help} Until you set it, it is tuned to make the points most likely.",
        0,
        above_low=name != "noise",
        slider=slider,
        log=True,
        flexibility=flexibility,
        when=lambda model, _: name in model.setting_names,
    )
    return declare(None, param)


def _times(unit: float, low: float, high: float) -> tuple[float, float]:
    return max(low * unit, 5e-324), min(high * unit, LARGEST_VALUE)


def _lengths(model: "GaussianProcess", scale: Scale) -> tuple[float, float]:
    if not model.covariance.measures_length:
        return 0.1, 10
    return _times(scale.extent, 1 / 200 if scale.inputs == 1 else 1 / 50, 5)


@dataclass(frozen=True)
class GaussianProcess(ScaledModel):
    """y is its own mean, plus a curve of covariance signal² k, plus noise. Unset settings maximise the evidence."""

    kernel: str = declare("rbf", _KERNEL)
    length: float | None = _setting(
        "length", "How far along x the curve stays alike. A short length lets it wiggle.", _lengths, -1
    )
    signal: float | None = _setting(
        "signal", "How far the curve strays from the mean of y.", lambda _, s: _times(s.height, 0.01, 20), 1
    )
    noise: float | None = _setting(
        "noise", "How far a point strays from the curve.", lambda _, s: _times(s.height * s.root_weight, 0.003, 3), -1
    )
    period: float | None = _setting(
        "period", "The distance after which the curve repeats.", lambda _, s: _times(s.extent, 1 / 200, 2), 0
    )
    season: float | None = _setting("season", "The size of what repeats, over the size of the trend.", (1e-3, 100), 1)
    wander: float | None = _setting(
        "wander", "The size of what changes from one period to the next, over the size of the trend.", (1e-4, 10), 1
    )
    standardize: bool = declare(
        False,
        Flag(STANDARDIZE_LABEL, STANDARDIZE_HELP, when=lambda model, inputs: inputs > 1 or model.standardize),
        kw_only=True,
    )

    @property
    def covariance(self) -> Covariance:
        return COVARIANCES[self.kernel]

    @property
    def setting_names(self) -> tuple[str, ...]:
        length, *others = self.covariance.settings
        return length, "signal", "noise", *others

    @property
    def tuned_names(self) -> tuple[str, ...]:
        return tuple(name for name in self.setting_names if getattr(self, name) is None)

    @property
    def traits(self) -> Traits:
        return Traits(
            most_inputs=1 if self.covariance.repeats else MOST_INPUTS,
            takes_weights=True,
            linear_in_y=not self.tuned_names,
            fit_chooses=bool(self.tuned_names),
            slow_to_score=True,
            inside=Inside.COVARIANCE,
            capabilities=_OFFERED,
        )

    @property
    def complexity(self) -> str:
        return "length"

    def with_values(self, values: Mapping[str, Any]) -> Self:
        """A length in x's units means nothing as a pure number, nor the other way round."""
        kernel = COVARIANCES[_KERNEL.clean("kernel", values.get("kernel", self.kernel))]
        carries_over = kernel.measures_length == self.covariance.measures_length
        return super().with_values(values if carries_over else {"length": None, **values})

    def scale(self, x: Floats) -> Scale:
        scale = super().scale(x)
        return scale if len(x) > 1 else replace(scale, extent=USUAL_EXTENT)

    def _fixed_from(self, x: Floats) -> Self:
        if len(x) > MOST_POINTS:
            raise InputError(f"A Gaussian process takes at most {MOST_POINTS:,} points, and the data has {len(x):,}.")
        model = super()._fixed_from(x)
        return replace(model, noise=1.0) if self.noise is None and self.error_bars is ErrorBars.ABSOLUTE else model

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> Fit:
        from regviz.models.process.fit import ProcessFit, ProcessPrior

        return ProcessFit(self, x, y, weights) if len(y) else ProcessPrior(self, x, y)

    def describe(self) -> str:
        given = (f", {name} {number(v, 3)}" for name in self.setting_names if (v := getattr(self, name)) is not None)
        return f"Gaussian process, {self.covariance.label}{''.join(given)}"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        from regviz.models.process.text import process_formulas

        return process_formulas(self)

    def script(self, inputs: int) -> Script:
        from regviz.models.process.text import process_script

        return process_script(self)

    # Shortcuts.

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        from regviz.models.process.fast.block_inverse import block_held_out
        from regviz.models.process.fast.warm_folds import worth_trying
        from regviz.models.process.fit import ProcessFit, ProcessPrior

        if not self.tuned_names:
            return block_held_out(ProcessPrior(self, x, y), x, y, partition, weights)
        if not (worth_trying(partition) and (starts := ProcessFit(self, x, y, weights).peaks)):
            return None
        predictions = np.full(len(y), np.nan)
        for fold in steps(range(partition.count)):
            train, test = partition.training(fold), partition.held_out(fold)
            predictions[test] = ProcessFit(self, x[train], y[train], of_rows(weights, train), starts).evaluate(x[test])
        return predictions
