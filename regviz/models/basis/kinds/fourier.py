"""Sines and cosines of 2πjx / period."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import NOWHERE, SMOOTH_TERMS, Basis, check_size, rounding_noise
from regviz.models.basis.kinds.placement import legal_length, span
from regviz.models.basis.model import STANDARDIZE, BasisModel
from regviz.models.basis.text.equations import Notation, Term, decades
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Script
from regviz.params import Integer, Number, declare
from regviz.text import counted, number

_FEATURES = """\
angles = 2 * np.pi * np.arange(1, {harmonics} + 1) * np.fmod(X, {period!r}) / {period!r}
return np.dstack([np.sin(angles), np.cos(angles)]).reshape(len(X), -1)"""
_MOST_SAMPLES = 20_000


class Waves(Basis):
    def __init__(self, harmonics: int, period: float, origin: float, reach: float, intercept: bool) -> None:
        """`reach` is the largest size of x in the data."""
        super().__init__(2 * harmonics, intercept)
        self._harmonics, self._period, self._origin, self._reach = harmonics, period, origin, reach
        self.noise = rounding_noise(2 * math.pi * harmonics * (reach + period), period)
        self.piece_length, self.piece_terms = 0.75 * period / max(harmonics, 1), SMOOTH_TERMS

    def fill(self, x: Floats, out: Floats) -> None:
        # fmod is exact, so a large x loses nothing. Each harmonic is the last one turned by the first.
        angles = np.fmod(x[:, 0] - self._origin, self._period) / self._period * (2 * np.pi)
        wave = first = np.exp(1j * angles)
        for j in range(self._harmonics):
            out[2 * j], out[2 * j + 1] = wave.imag, wave.real
            wave = wave * first

    def names(self) -> tuple[str, ...]:
        return tuple(f"{wave} {j + 1}" for j in range(self._harmonics) for wave in ("sin", "cos"))

    def landmarks(self, low: float, high: float, step: float) -> Floats:
        wanted = self._period / max(self._harmonics, 1) / 24
        if wanted >= step:
            return NOWHERE
        return np.linspace(low, high, int(min((high - low) / wanted, _MOST_SAMPLES)))

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        x = notation.shifted(0, self._origin, self._period / max(self.size, 1))
        turns = self._harmonics * (self._reach + abs(self._origin)) / self._period
        period = notation.number(self._period, 1 + decades(2 * math.pi * turns))
        waves = (f"{f}({2 * j + 2}*pi*{x}/{period})" for j in range(self._harmonics) for f in ("sin", "cos"))
        return list(map(Term, weights.tolist(), waves))


@dataclass(frozen=True)
class Fourier(BasisModel):
    """A weighted sum of sines and cosines."""

    _most_inputs = 1

    harmonics: int = declare(
        3,
        Integer(
            "Harmonics",
            "How many pairs of a sine and a cosine. Pair j repeats j times a period: more add finer ripples.",
            0,
            10**15,
            slider=(1, 20),
            flexibility=1,
        ),
    )
    period: float | None = declare(
        None,
        Number(
            "Period",
            "The curve repeats after this distance. If the data does not, keep it longer than the data.",
            0,
            above_low=True,
            slider=lambda _, scale: (legal_length(scale.extent / 50), legal_length(4 * scale.extent)),
            log=True,
            flexibility=-1,
        ),
    )
    standardize: bool = declare(False, STANDARDIZE, kw_only=True)

    def _fixed_from(self, x: Floats) -> Self:
        check_size(2 * self.harmonics)
        model = super()._fixed_from(x)
        if self.period is not None:
            return model
        low, high = span(x[:, 0])
        return replace(model, period=legal_length(1.5 * (high - low) / float(model._spreads(1)[0])))

    def basis(self, x: Floats) -> Waves:
        assert self.period is not None
        origin, period = (
            self.scaling.centre[0] if self.scaling else 0.0,
            self.period * float(self._spreads(1)[0]),
        )
        reach = max(x.max(initial=0.0), -x.min(initial=0.0))
        return Waves(self.harmonics, max(period, 1e-300), origin, float(reach), self.intercept)

    @property
    def complexity(self) -> str:
        return "harmonics"

    def _title(self) -> str:
        period = "" if self.period is None else f", period {number(self.period)}"
        return f"Fourier, {counted(self.harmonics, 'harmonic')}{period}"

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        angle = rf"\frac{{2\pi j {self._variable}}}{{P}}"
        caption = "One pair for each harmonic j. P is the period."
        return weighted_sum(self.intercept), Formula("Basis", rf"\sin {angle},\ \cos {angle}", caption)

    def _features(self, inputs: int) -> Script | None:
        body = self._scaling_code() + _FEATURES.format(harmonics=self.harmonics, period=self.period)
        return Script(body) if self.harmonics else None

    def _nested_sizes(self, name: str, values: Sequence[Any], inputs: int) -> list[int] | None:
        return [2 * harmonics for harmonics in values] if name == "harmonics" else None
