"""What the basis models share: the penalty, the intercept, solving and validation."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.fast.downdating import Downdater
from regviz.models.basis.fast.shared_qr import predict_together
from regviz.models.basis.fit import BasisFit
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.overflow import quietly
from regviz.models.basis.solver.solution import Penalty
from regviz.models.basis.text import formulas, scripts
from regviz.models.capabilities import Formula, Script
from regviz.models.partition import Partition
from regviz.models.scaling import STANDARDIZE_HELP, STANDARDIZE_LABEL, ScaledModel
from regviz.params import Flag, Number, Scale, declare
from regviz.text import number
from regviz.work import blocks

STANDARDIZE = Flag(STANDARDIZE_LABEL, STANDARDIZE_HELP)


class _Strength(Number):
    @property
    def in_data_units(self) -> bool:
        return False  # its slider follows the data, but a chosen λ carries over to other data


@dataclass(frozen=True)
class BasisModel(ScaledModel):
    """f(x) = b + Σ θⱼ φⱼ(x), minimising SSE + penalty · (l1_ratio · ‖θ‖₁ + (1 − l1_ratio) · ‖θ‖₂²)."""

    fit_type: ClassVar[type[BasisFit]] = BasisFit

    penalty: float = declare(
        0.0,
        _Strength(
            "Penalty λ",
            "The price of large weights. Raising it calms the curve: more bias, less variance.",
            0,
            slider=lambda model, scale: model.penalty_range(scale),
            log=True,
            flexibility=-1,
        ),
        kw_only=True,
    )
    l1_ratio: float = declare(
        0.0,
        Number(
            "Penalty mix",
            "Ridge shrinks every weight a little. The lasso sets some to exactly zero. The elastic net mixes the two.",
            0,
            1,
            stops={0: "Ridge", 0.5: "Elastic net", 1: "Lasso"},
            when=lambda model, _: model.penalty > 0,
        ),
        kw_only=True,
    )
    intercept: bool = declare(
        True,
        Flag("Intercept", "Add a constant b, which lets the curve move up and down. It is never penalised."),
        kw_only=True,
    )

    @abstractmethod
    def basis(self, x: Floats) -> Basis:
        """The functions of a resolved model, ready to be fitted at x."""

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _definition(self, inputs: int) -> tuple[Formula, ...]: ...

    @abstractmethod
    def _features(self, inputs: int) -> Script | None:
        """The body of a function of X that returns Φ; None if there are no functions."""

    def _remarks(self) -> tuple[str, ...]:
        return ()

    @property
    def centres_inputs(self) -> bool:
        return self.intercept

    @property
    def _penalty(self) -> Penalty:
        return Penalty(self.penalty, self.l1_ratio)

    def penalty_range(self, scale: Scale) -> tuple[float, float]:
        """SSE is a sum, so the λ that flattens the curve grows with the number of points."""
        return 1e-6, 10.0 ** math.ceil(math.log10(100 * max(scale.n, 10)))

    def function_count(self, inputs: int) -> int:
        return self.basis(np.empty((0, inputs))).size

    def solve(self, x: Floats, y: Floats) -> BasisFit:
        return self.fit_type(self, self.basis(x), self._penalty, x, y, self._remarks())

    def describe(self) -> str:
        parts = [self._title()]
        if self.penalty:
            kind = {0.0: "ridge", 1.0: "lasso"}.get(self.l1_ratio, "elastic net")
            parts.append(f"{kind} λ = {number(self.penalty)}")
            if 0 < self.l1_ratio < 1:
                parts.append(f"mix {number(self.l1_ratio)}")
        return ", ".join(parts if self.intercept else [*parts, "no intercept"])

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        scaling = (formulas.z_scores(self.intercept),) if self.wants_scaling else ()
        return *self._definition(inputs), *scaling, *formulas.fitting(self._penalty, self.intercept)

    @property
    def _variable(self) -> str:
        return "z" if self.wants_scaling else "x"

    def script(self, inputs: int) -> Script:
        if (features := self._features(inputs)) is None:
            return scripts.script(Script("return np.empty((len(X), 0))"), Penalty(0, 0), self.intercept)
        return scripts.script(features, self._penalty, self.intercept, self._script_opening(inputs))

    def _script_opening(self, inputs: int) -> str:
        return ""

    def _scaling_code(self) -> str:
        if self.scaling is None:
            return ""
        return f"X = (X - {scripts.array(self.scaling.centre)}) / {scripts.array(self.scaling.spread)}\n"

    def _spreads(self, inputs: int) -> Floats:
        """The length, in the data's units, of one unit of width along each input."""
        return np.ones(inputs) if self.scaling is None else np.array(self.scaling.spread)

    def _shortcuts(self, x: Floats, y: Floats, partition: Partition) -> Downdater:
        return Downdater(self.basis, x, y, partition)

    @quietly
    def predict_each(self, x: Floats, outputs: Floats, at: Floats) -> Floats:
        together = predict_together(self.basis(x), self._penalty, x, outputs, at) if len(outputs) > 2 else None
        return super().predict_each(x, outputs, at) if together is None else together

    @quietly
    def held_out(self, x: Floats, y: Floats, partition: Partition) -> Floats:
        return self._shortcuts(x, y, partition).held_out(self._penalty)

    @quietly
    def fold_mse(self, x: Floats, y: Floats, partition: Partition) -> Floats:
        folds: Floats = self._shortcuts(x, y, partition).errors([self._penalty])[1][0]
        return folds

    @quietly
    def sweep_errors(
        self, name: str, values: Sequence[Any], x: Floats, y: Floats, partition: Partition
    ) -> tuple[Floats, Floats]:
        if name in ("penalty", "l1_ratio"):
            penalties = [Penalty(v, self.l1_ratio) if name == "penalty" else Penalty(self.penalty, v) for v in values]
            return self.resolved(x)._shortcuts(x, y, partition).errors(penalties)
        models = [self.with_value(name, value).resolved(x) for value in values]  # refuse before any work
        train, folds = np.empty(len(values)), np.empty((len(values), partition.count))
        for rows in blocks(len(values), 1):
            model = models.pop(0)  # its basis can be large, and goes with it
            train[rows], folds[rows] = model._shortcuts(x, y, partition).errors([model._penalty])
        return train, folds
