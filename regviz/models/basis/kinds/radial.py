"""Gaussian bumps: φⱼ(x) = exp(−‖x − μⱼ‖² / (2 widthⱼ²))."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import SMOOTH_TERMS, Basis, distinct_rows
from regviz.models.basis.kinds.centred import CentredModel
from regviz.models.basis.kinds.placement import around, bell, width_param
from regviz.models.basis.text.equations import Notation, Term
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Handles, Script
from regviz.models.scaling import Scaling
from regviz.params import declare

_MANY_INPUTS = 4


class Bumps(Basis):
    def __init__(self, centres: Floats, reaches: Floats, intercept: bool) -> None:
        super().__init__(len(centres), intercept)
        self._centres, self._reaches = centres, reaches
        self.piece_length, self.piece_terms = reaches.min(initial=np.inf), SMOOTH_TERMS

    @cached_property
    def _about_middle(self) -> tuple[Floats, Floats] | None:
        """The centres' mean, and their places from it in widths, if ‖x‖² − 2x·μ + ‖μ‖² then loses no digits."""
        if self._centres.shape[1] < _MANY_INPUTS or not self.size or (self._reaches != self._reaches[0]).any():
            return None
        places = (self._centres - (middle := self._centres.mean(axis=0))) / self._reaches
        return (middle, places) if np.vecdot(places, places).max() < 8 else None

    def fill(self, x: Floats, out: Floats) -> None:
        if self._about_middle is not None:
            middle, places = self._about_middle
            gaps = x - middle
            gaps *= 1 / self._reaches[0]
            np.matmul(-2 * places, gaps.T, out=out)
            out += np.vecdot(places, places)[:, None]
            out += np.einsum("ij,ij->i", gaps, gaps)
            bell(out)
            return
        for index in range(x.shape[1]):
            gaps = np.subtract(x[:, index], self._centres[:, index, None], out=None if index else out)
            gaps *= 1 / self._reaches[:, index, None]
            gaps *= gaps
            if index:
                out += gaps
        bell(out)

    def true_rank(self, x: Floats) -> tuple[int, int]:
        if not (x != x[0]).any(axis=0).all():  # bumps that differ only along a constant input are proportional
            return 0, 0
        different = distinct_rows(np.hstack((self._centres, self._reaches)), self.size)
        return self.columns, distinct_rows(x, self.lead + different)

    def landmarks(self, low: float, high: float, step: float) -> Floats:
        return around(self._centres[:, 0], self._reaches[:, 0], 8, step)

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        def bump(centre: list[float], reaches: list[float]) -> str:
            squares = " + ".join(
                f"({notation.shifted(index, centre[index], reach)}/{notation.number(reach, 1)})^2"
                for index, reach in enumerate(reaches)
            )
            return f"exp(-0.5*{squares})" if len(centre) == 1 else f"exp(-0.5*({squares}))"

        return list(map(Term, weights.tolist(), map(bump, self._centres.tolist(), self._reaches.tolist())))


@dataclass(frozen=True)
class RadialBasis(CentredModel):
    """A weighted sum of Gaussian bumps, with one width or a width per centre."""

    width: float | tuple[float, ...] | None = declare(
        None,
        width_param(
            "Each bump's standard deviation. Narrow bumps leave dips between the centres; "
            "wide ones overlap, and need large weights that cancel.",
            several=True,
        ),
    )

    def _default_width(self, spacing: float) -> float:
        return spacing

    def basis(self, x: Floats) -> Bumps:
        return Bumps(self._centres(x.shape[1]), self._reaches(x.shape[1]), self.intercept)

    def handles(self, inputs: int) -> Handles:
        return Handles("centre", self._centres(inputs), self._reaches(inputs))

    def with_handles(self, handles: Handles, x: Floats) -> Self:
        if handles.widths is None or not len(handles.widths):
            return super().with_handles(handles, x)
        spreads = (self.scaling or Scaling.of(x)).spread if self.standardize else 1.0
        widths = (handles.widths / spreads).mean(axis=1)
        width = float(widths[0]) if np.ptp(widths) <= 1e-12 * widths[0] else widths
        return self.with_values({"centers": handles.positions, "width": width})

    def _title(self) -> str:
        return f"Radial basis{self._settings()}"

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        gap = rf"({self._variable} - \mu_j)" if inputs == 1 else rf"\|{self._variable} - \mu_j\|"
        bump = rf"\phi_j(x) = \exp\left(-\frac{{{gap}^2}}{{2 \ell_j^2}}\right)"
        caption = "μⱼ is the centre and ℓⱼ the width, which some courses call λ or s."
        return weighted_sum(self.intercept), Formula("Basis", bump, caption)

    def _features(self, inputs: int) -> Script | None:
        squares = "(X - centres) ** 2" if inputs == 1 else "((X[:, None] - centres) ** 2).sum(axis=2)"
        body = f"{self._constants_code(inputs)}return np.exp(-{squares} / (2 * width**2))"
        return Script(body) if self.centers else None
