"""Linear interpolation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.arrays import Floats, Ints, frozen
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Formula, Script
from regviz.models.local.line import Line, Training
from regviz.models.local.rounding import offset, run_numbers
from regviz.models.local.scripts import JOIN_THE_DOTS
from regviz.models.local.tracing import between, thinned
from regviz.models.partition import Partition
from regviz.work import blocks

BLOCK = 2**14


@dataclass(frozen=True)
class JoinTheDots(Model):
    """Straight lines between neighbouring points, with y averaged at equal x, and flat beyond the ends."""

    one_input_only = True

    def solve(self, x: Floats, y: Floats) -> "DotsFit":
        return DotsFit(self, x, y)

    def describe(self) -> str:
        return "Join the dots"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        return (
            Formula(
                "Definition",
                r"f(x) = (1 - t)\, y_i + t\, y_{i+1}",
                "A straight line between the points on either side of x; flat beyond the ends.",
            ),
            Formula(
                "Share of the way",
                r"t = \frac{x - x_i}{x_{i+1} - x_i}",
                "Points with equal x count as one, at their mean y.",
            ),
        )

    def script(self, inputs: int) -> Script:
        return JOIN_THE_DOTS

    def held_out(self, x: Floats, y: Floats, partition: Partition) -> Floats:
        if not partition.count or partition.sizes.max() == len(y):
            return self.refit_held_out(x, y, partition)
        common = offset(y)
        line, predictions = Line(x[:, 0], y - common, partition), np.full(len(y), np.nan)
        tested = partition.bounds[0]
        positions, folds = line.folded.members[tested:], line.folded.labels[tested:]
        ranks = line.folded.ranks[tested:]
        for block in blocks(len(positions), BLOCK):
            training, at = line.training(folds[block]), line.x[positions[block]]
            after = ranks[block]
            left = _dot(training, np.maximum(after - 1, 0))
            right = _dot(training, np.minimum(after, training.size - 1))
            predictions[line.order[positions[block]]] = _joined(at, *left, *right) + common
        return predictions


class DotsFit(Fit):
    def __init__(self, model: Model, x: Floats, y: Floats) -> None:
        super().__init__(model, x, y)
        self._offset = offset(y)
        self._line = line = Line(x[:, 0], y - self._offset, None)
        self._dots, self._counts = line.x[line.groups[:-1]], np.diff(line.groups)
        self._means = line.y
        if line.repeats:
            self._means = np.add.reduceat(line.y, line.groups[:-1]) / self._counts

    def evaluate(self, at: Floats) -> Floats:
        values = np.full(len(at), np.nan)
        for block in blocks(len(at) if len(self.y) else 0, BLOCK):
            left, right = self._either_side(at[block, 0])
            dots = self._dots[left], self._means[left], self._dots[right], self._means[right]
            values[block] = _joined(at[block, 0], *dots) + self._offset
        return values

    @cached_property
    def _dot_of_row(self) -> Ints:
        dots = np.empty(len(self.y), np.intp)
        dots[self._line.order] = run_numbers(self._line.groups[:-1], len(self.y))
        return dots

    @cached_property
    def fitted(self) -> Floats:
        return frozen(self._means[self._dot_of_row] + self._offset)

    @cached_property
    def leverage(self) -> Floats:
        return frozen(1 / self._counts[self._dot_of_row])

    def point_weights(self, at: Floats) -> Floats:
        if not len(self.y):
            return np.empty(0)
        left, right = self._either_side(at)
        is_left, is_right = 1.0 * (self._dot_of_row == left), 1.0 * (self._dot_of_row == right)
        return _joined(at, self._dots[left], is_left, self._dots[right], is_right) * self.leverage

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        corners = between(self._dots, low, high)
        first = self._dots.searchsorted(low, "right")
        start, end = self.evaluate(np.array([[low], [high]], float))
        heights = self._means[first : first + len(corners)] + self._offset
        x, y = np.concatenate(([low], corners, [high])), np.concatenate(([start], heights, [end]))
        return thinned(x, y, samples)

    def _either_side(self, at: Floats) -> tuple[Ints, Ints]:
        after = self._dots.searchsorted(at)
        return np.maximum(after - 1, 0), np.minimum(after, len(self._dots) - 1)


def _dot(training: Training, rank: Ints) -> tuple[Floats, Floats]:
    """The x of a training point, and the mean y of all the training points there."""
    line, position = training.line, training.position(rank)
    x = line.x[position]
    if not line.repeats:
        return x, line.y[position]
    low, high = training.locate(x), training.locate(x, "right")
    return x, training.total(low, high) / (high - low)


def _joined(at: Floats, left: Floats, left_y: Floats, right: Floats, right_y: Floats) -> Floats:
    """The line between two dots, exact at both; the left one's y where they are the same dot."""
    at, same = at.clip(left, right), left == right
    length = right - left + same
    joined: Floats = ((right - at) / length + same) * left_y + (at - left) / length * right_y
    return joined
