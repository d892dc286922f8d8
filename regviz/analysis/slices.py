"""The part of input space that is on screen. Nothing else knows about one, two or more inputs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.base import Fit
from regviz.scene.view import View

CURVE_SAMPLES = 900


@dataclass(frozen=True)
class Line:
    """A run along one input, with the others held still."""

    axis: int
    low: float
    high: float
    held: tuple[float, ...]  # one per input

    @classmethod
    def across(cls, view: View) -> Self:
        held = list(view.held[:-1])
        held[view.axes[0]] = 0.0  # unused, and so it must not tell equal lines apart
        return cls(view.axes[0], *view.x_range, tuple(held))

    def positions(self, samples: int = CURVE_SAMPLES) -> Floats:
        return np.linspace(self.low, self.high, samples)

    def inputs(self, positions: Floats) -> Floats:
        at = np.tile(np.array(self.held), (len(positions), 1))
        at[:, self.axis] = positions
        return at

    def trace(self, fit: Fit, samples: int = CURVE_SAMPLES) -> tuple[Floats, Floats]:
        if len(self.held) == 1:
            return fit.trace(self.low, self.high, samples)
        positions = self.positions(samples // 3)
        return positions, fit.evaluate(self.inputs(positions))
