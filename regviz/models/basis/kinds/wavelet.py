"""Dyadic wavelets: ψⱼₖ(x) = 2^(j/2) ψ(2ʲu − k), where u runs from 0 to 1 over the data."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.functions.base import EPSILON, SMOOTH_TERMS, Basis, check_size, distinct_rows, subscript
from regviz.models.basis.kinds.placement import around, bell, evenly, span
from regviz.models.basis.model import BasisModel
from regviz.models.basis.text.equations import Notation, Term
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Script
from regviz.params import Choice, Integer, declare
from regviz.text import counted

_SHIFTS = "j, k = np.array([(j, k) for j in range({levels}) for k in range(2**j)]).T\n"
_HAAR = """\
# An x within rounding of a jump is on its right.
u = np.clip((X - {low!r} + {nudge:.3g}) / {length!r}, 0, 1 - 1e-9)
t = 2.0**j * u - k
return 2 ** (j / 2) * ((t >= 0) & (t < 1)) * np.where(t < 0.5, 1, -1)"""
_MEXICAN_HAT = """\
u = (X - {low!r}) / {length!r}
s = 2 * (2.0**j * u - k) - 1
return 2 ** (j / 2) * (1 - s**2) * np.exp(-(s**2) / 2)"""


class Dyadic(Basis):
    def __init__(self, levels: int, ends: tuple[float, float], intercept: bool) -> None:
        super().__init__(2**levels - 1, intercept)
        self._levels, (self._low, self._high) = levels, ends
        self._level = np.repeat(np.arange(levels), 2 ** np.arange(levels))
        self._shift = np.arange(self.size) + 1 - 2**self._level
        self._heights = 2.0 ** (self._level / 2)
        self.levels = tuple(self._level.tolist())

    def names(self) -> tuple[str, ...]:
        return tuple(f"ψ{subscript(int(j))},{subscript(int(k))}" for j, k in zip(self._level, self._shift, strict=True))


class Haar(Dyadic):
    piece_terms = 1

    def __init__(self, levels: int, ends: tuple[float, float], intercept: bool) -> None:
        super().__init__(levels, ends, intercept)
        self.jumps = np.unique(edges := evenly(*ends, 2**levels + 1)[1:-1])
        self.jump_scale = max(map(abs, ends))
        self._edges, self._earliest = edges, edges - 4 * EPSILON * self.jump_scale

    def piece_starts(self, x: Floats) -> Ints:
        return x.searchsorted(self._earliest)

    def _fill_cells(self, cells: Ints, out: Floats) -> None:
        out[:] = 0.0
        levels = np.arange(self._levels)[:, None]
        halves = cells >> (self._levels - 1 - levels)
        out[2**levels - 1 + (halves >> 1), np.arange(len(cells))] = 2 ** (levels / 2) * (1 - 2 * (halves & 1))

    def fill(self, x: Floats, out: Floats) -> None:
        self._fill_cells(self._earliest.searchsorted(x[:, 0], "right"), out)

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        """The height of the first cell, and the step at each edge."""
        values = np.empty((self.size, self.size + 1))
        self._fill_cells(np.arange(self.size + 1), values)
        heights = weights @ values
        cell = (self._high - self._low) / len(heights)
        steps = map(notation.from_step, self._earliest.tolist(), self._edges.tolist(), repeat(cell))
        return [Term(float(heights[0]), ""), *map(Term, np.diff(heights).tolist(), steps)]


class MexicanHats(Dyadic):
    """Each is centred on its cell and crosses zero at the cell's edges."""

    def __init__(self, levels: int, ends: tuple[float, float], intercept: bool) -> None:
        super().__init__(levels, ends, intercept)
        self._widths = (self._high - self._low) / 2.0 ** (self._level + 1)
        self._offsets = (2 * self._shift + 1) * self._widths
        self.piece_length, self.piece_terms = self._widths.min(initial=np.inf), SMOOTH_TERMS

    def fill(self, x: Floats, out: Floats) -> None:
        np.subtract(x[:, 0] - self._low, self._offsets[:, None], out=out)
        out /= self._widths[:, None]
        out *= out
        crest = (1 - np.minimum(out, 1000)) * self._heights[:, None]
        bell(out)
        out *= crest

    def true_rank(self, x: Floats) -> tuple[int, int]:
        return self.columns, distinct_rows(x, self.columns)

    def landmarks(self, low: float, high: float, step: float) -> Floats:
        return around(self._low + self._offsets, self._widths, 6, step)

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        def hat(centre: float, width: float) -> str:
            square = f"({notation.shifted(0, centre, width)}/{notation.number(width, 1)})^2"
            return f"(1 - {square})*exp(-0.5*{square})"

        hats = map(hat, (self._low + self._offsets).tolist(), self._widths.tolist())
        return list(map(Term, (weights * self._heights).tolist(), hats))


@dataclass(frozen=True)
class Wavelet(BasisModel):
    """A weighted sum of 2^levels − 1 wavelets."""

    _most_inputs = 1

    levels: int = declare(
        3,
        Integer(
            "Levels",
            "Each level adds twice as many wavelets of half the length, for detail at a finer scale.",
            0,
            60,
            slider=(1, 6),
            flexibility=1,
        ),
    )
    family: str = declare(
        "haar",
        Choice(
            "Family",
            "The shape that is shifted and scaled. Haar wavelets make steps; Mexican hats are smooth.",
            {"haar": "Haar", "mexican-hat": "Mexican hat"},
        ),
    )
    ends: tuple[float, float] | None = field(default=None, kw_only=True, repr=False)  # fixed by `resolve`

    def _fixed_from(self, x: Floats) -> Self:
        check_size(2**self.levels - 1)
        return self if self.ends is not None else replace(self, ends=span(x[:, 0]))

    @cached_property
    def _wavelets(self) -> Dyadic:
        assert self.ends is not None
        return (Haar if self.family == "haar" else MexicanHats)(self.levels, self.ends, self.intercept)

    def basis(self, x: Floats) -> Dyadic:
        return self._wavelets

    @property
    def complexity(self) -> str:
        return "levels"

    def _title(self) -> str:
        return f"{'Haar' if self.family == 'haar' else 'Mexican hat'} wavelets, {counted(self.levels, 'level')}"

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        caption = "u runs from 0 to 1 over the data. Level j, from 0, has the shifts k = 0 to 2ʲ − 1."
        if self.family == "haar":
            shape = r"\psi(t) = 1_{[0, 1/2)}(t) - 1_{[1/2, 1)}(t)", "Beyond the data the end values continue."
        else:
            shape = (
                r"\psi(t) = (1 - s^2) e^{-s^2/2}",
                "With s = 2t − 1, so that it crosses zero at t = 0 and 1.",
            )
        return (
            weighted_sum(self.intercept, r"\sum_{j,k} \weight_{jk} \psi_{jk}(x)"),
            Formula("Basis", r"\psi_{jk}(x) = 2^{j/2} \psi(2^j u - k)", caption),
            Formula("Mother wavelet", *shape),
        )

    def _features(self, inputs: int) -> Script | None:
        assert self.ends is not None
        (low, high), nudge = self.ends, 4 * EPSILON * self._wavelets.jump_scale
        body = _SHIFTS + (_HAAR if self.family == "haar" else _MEXICAN_HAT)
        return Script(body.format(levels=self.levels, low=low, length=high - low, nudge=nudge)) if self.levels else None
