"""The part of input space that is on screen. Nothing else knows about one, two or more inputs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.base import Fit
from regviz.scene.view import Range, View

CURVE_SAMPLES = 900


@dataclass(frozen=True)
class Transect:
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


@dataclass(frozen=True)
class InputPlane:
    """A rectangle over two inputs, with the others held still."""

    axes: tuple[int, int]
    ranges: tuple[Range, Range]
    held: tuple[float, ...]  # one per input

    @classmethod
    def across(cls, view: View) -> Self:
        held = tuple(0.0 if index in view.axes else value for index, value in enumerate(view.held[:-1]))
        return cls(view.axes, (view.x_range, view.y_range), held)

    def grid(self, size: int) -> tuple[Floats, Floats, Floats]:
        """The places across, the places up, and the inputs at every node, row by row from the bottom."""
        across, up = (np.linspace(*span, size) for span in self.ranges)
        at = np.tile(np.array(self.held), (size * size, 1))
        at[:, self.axes[0]], at[:, self.axes[1]] = np.tile(across, size), np.repeat(up, size)
        return across, up, at
