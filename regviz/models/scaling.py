"""Standardizing inputs: z = (x − centre) / spread."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.params import Scale

STANDARDIZE_LABEL = "Standardize inputs"
STANDARDIZE_HELP = (
    "Replace each input by its z-score, so that distances and penalties do not depend on the units it is in."
)


@dataclass(frozen=True)
class Scaling:
    centre: tuple[float, ...]
    spread: tuple[float, ...]

    @classmethod
    def of(cls, x: Floats, *, centred: bool = True) -> Self:
        """Means and population SDs. A constant input keeps its size and centres to exactly 0."""
        if not len(x):
            return cls((0.0,) * x.shape[1], (1.0,) * x.shape[1])
        centres, spreads = [], []
        for column in x.T:
            deviations = column - column[0]
            shift = deviations.sum() / len(x)
            deviations -= shift
            centres.append(float(column[0] + shift) if centred else 0.0)
            spread = float(deviations @ deviations / len(x)) ** 0.5
            if spread < 1e-140:  # the squares may have underflowed
                spread = float(np.hypot.reduce(deviations, initial=0.0)) / len(x) ** 0.5
            spreads.append(spread if spread > 1e-300 else 1.0)
        return cls(tuple(centres), tuple(spreads))

    def apply(self, x: Floats) -> Floats:
        z = np.subtract(x, self.centre)
        z /= self.spread
        return z

    def undo(self, z: Floats) -> Floats:
        x = np.multiply(z, self.spread)
        x += self.centre
        return x


@dataclass(frozen=True)
class ScaledModel(Model):
    """A model that can work in z-scores. Subclasses declare `standardize`, each with its own default."""

    scaling: Scaling | None = field(default=None, kw_only=True, repr=False)  # fixed by `resolve`

    @property
    def wants_scaling(self) -> bool:
        return bool(getattr(self, "standardize", False))

    @property
    def centres_inputs(self) -> bool:
        return True

    def _fixed_from(self, x: Floats) -> Self:
        if self.scaling is not None and len(self.scaling.centre) != x.shape[1]:
            raise InputError(f"The model was resolved for {len(self.scaling.centre)} inputs, but x has {x.shape[1]}.")
        if self.scaling is not None or not self.wants_scaling:
            return self
        return replace(self, scaling=Scaling.of(x, centred=self.centres_inputs))

    def scaled(self, x: Floats) -> Floats:
        """x in the units that this resolved model's widths and penalties use."""
        return x if self.scaling is None else self.scaling.apply(x)

    def scale(self, x: Floats) -> Scale:
        if not (x := self.own_inputs(x)).size:
            return Scale(0, max(x.shape[1], 1))
        ranges = np.array([column.max() - column.min() for column in x.T])
        if self.wants_scaling:
            ranges /= (self.scaling or Scaling.of(x)).spread
        return Scale(len(x), x.shape[1], float(np.hypot.reduce(ranges)) or 1.0)
