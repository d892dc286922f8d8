"""Smooth steps: φⱼ(x) = 1 / (1 + exp(−(x − μⱼ) / width))."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import SMOOTH_TERMS, Basis, distinct_rows
from regviz.models.basis.kinds.centred import CentredModel
from regviz.models.basis.kinds.placement import around, width_param
from regviz.models.basis.text.equations import Notation, Term
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Script
from regviz.params import declare


class Steps(Basis):
    def __init__(self, centres: Floats, widths: Floats, intercept: bool) -> None:
        super().__init__(len(centres), intercept)
        self._centres, self._widths = centres, widths
        self.piece_length, self.piece_terms = 1.75 * widths.min(initial=np.inf), SMOOTH_TERMS

    def fill(self, x: Floats, out: Floats) -> None:
        np.subtract(self._centres[:, None], x[:, 0], out=out)
        out *= 1 / self._widths[:, None]
        near = out < 345  # beyond this the value is below 1e-150
        np.exp(np.clip(out, -50, 345, out=out), out=out)
        out += 1
        np.divide(near, out, out=out)

    def true_rank(self, x: Floats) -> tuple[int, int]:
        return self.columns, distinct_rows(x, self.lead + distinct_rows(self._centres[:, None], self.size))

    def landmarks(self, low: float, high: float, step: float) -> Floats:
        return around(self._centres, self._widths, 16, step)

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        def step(centre: float, width: float) -> str:
            return f"(1 + exp(-{notation.shifted(0, centre, width)}/{notation.number(width, 1)}))^(-1)"

        return list(map(Term, weights.tolist(), map(step, self._centres.tolist(), self._widths.tolist())))


@dataclass(frozen=True)
class Sigmoid(CentredModel):
    """A weighted sum of logistic steps."""

    _most_inputs = 1

    width: float | None = declare(
        None,
        width_param("How gradually each step rises. Narrow steps make a staircase; wide ones are almost lines."),
    )

    def _default_width(self, spacing: float) -> float:
        return spacing / 2

    def basis(self, x: Floats) -> Steps:
        return Steps(self._centres(1)[:, 0], self._reaches(1)[:, 0], self.intercept)

    def _title(self) -> str:
        return f"Sigmoid{self._settings()}"

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        step = rf"\phi_j(x) = \frac{{1}}{{1 + e^{{-({self._variable} - \mu_j)/\ell}}}}"
        return weighted_sum(self.intercept), Formula("Basis", step, "μⱼ is the centre and ℓ the width.")

    def _features(self, inputs: int) -> Script | None:
        body = f"{self._constants_code(1)}return expit((X - centres) / width)"
        return Script(body, ("from scipy.special import expit",)) if self.centers else None
