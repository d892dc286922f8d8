"""The straight line, or plane: φ(x) = x."""

import math
from dataclasses import dataclass
from typing import Self

from regviz.arrays import Floats
from regviz.models.basis.functions.powers import Powers
from regviz.models.basis.kinds.power_fit import PowerFit
from regviz.models.basis.model import BasisModel
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Script
from regviz.models.scaling import STANDARDIZE_HELP, STANDARDIZE_LABEL
from regviz.params import Flag, Scale, declare


@dataclass(frozen=True)
class Linear(BasisModel):
    """Least squares; with a penalty, ridge (`l1_ratio` 0), the lasso (1) or the elastic net."""

    fit_type = PowerFit

    standardize: bool = declare(
        False,
        Flag(STANDARDIZE_LABEL, STANDARDIZE_HELP, when=lambda model, inputs: model.penalty > 0 or inputs > 1),
        kw_only=True,
    )

    def basis(self, x: Floats) -> Powers:
        return Powers(x, 1, self.intercept, self.scaling)

    def with_indicators(self, count: int) -> Self:
        return self  # every input enters linearly

    @property
    def complexity(self) -> str:
        return "penalty"

    def penalty_range(self, scale: Scale) -> tuple[float, float]:
        """Ridge halves a slope at λ = Σ (x − x̄)², which is about n · extent² / 12."""
        halving = round(math.log10(max(scale.n, 10) / 12) + 2 * math.log10(scale.extent))
        return 10.0 ** max(min(halving - 4, -3), -99), 10.0 ** min(max(halving + 3, 2), 99)

    def _title(self) -> str:
        return "Linear" if self.penalty or self.loss != "squared" else "Least squares"

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        x = self._variable
        term = rf"\weight {x}" if inputs == 1 else rf"\sum_j \weight_j {x}_j"
        return (weighted_sum(self.intercept, term, f"Each input is its own basis function: φ(x) = {x}."),)

    def _features(self, inputs: int) -> Script:
        return Script(f"{self._scaling_code()}return X")
