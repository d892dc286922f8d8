"""The part of input space that is on screen. Nothing else knows about one, two or more inputs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.stairs import stairs, treads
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

    def places(self, positions: Floats) -> Floats:
        at = np.tile(np.array(self.held), (len(positions), 1))
        at[:, self.axis] = positions
        return at

    def inputs(self, positions: Floats, data: Sample) -> Floats:
        return data.inputs_at(self.places(positions))

    def defined(self, positions: Floats, data: Sample) -> tuple[Floats, Floats]:
        """The positions at which every input has a value, and the inputs there."""
        at = self.inputs(positions, data)
        if (known := ~np.isnan(at).any(axis=1)).sum() < 2:
            raise InputError("An input has no value in this part of the view.")
        return positions[known], at[known]

    def trace(self, fit: Fit, data: Sample, samples: int = CURVE_SAMPLES) -> tuple[Floats, Floats]:
        if len(self.held) == 1 and data.design is None:
            return fit.trace(self.low, self.high, samples)
        if levels := data.inputs[self.axis].levels:  # a level has a bar, and nothing lies between two
            heights = where_defined(fit.evaluate, self.inputs(np.arange(float(len(levels))), data))
            return np.add.outer(np.arange(len(levels)), [-0.3, 0.3, 0.5]).ravel(), np.outer(
                heights, [1, 1, np.nan]
            ).ravel()
        if data.plots_input(self.axis) and (jumps := fit.jumps(self.axis)) is not None:
            edges, middles = treads(jumps, self.low, self.high, samples // 3)
            return stairs(edges, where_defined(fit.evaluate, self.inputs(middles, data)))
        positions = self.positions(samples // 3)
        return positions, where_defined(fit.evaluate, self.inputs(positions, data))


def where_defined(predict: Callable[[Floats], Floats], at: Floats) -> Floats:
    """NaN where an input has no value."""
    if (known := ~np.isnan(at).any(axis=1)).all():
        return predict(at)
    predictions = np.full(len(at), np.nan)
    if known.any():
        predictions[known] = predict(at[known])
    return predictions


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
        """The places across, the places up, and the variables at every node, row by row from the bottom."""
        across, up = (np.linspace(*span, size) for span in self.ranges)
        at = np.tile(np.array(self.held), (size * size, 1))
        at[:, self.axes[0]], at[:, self.axes[1]] = np.tile(across, size), np.repeat(up, size)
        return across, up, at
