"""Linear interpolation between dots: the distinct x, each at the weighted mean y of its points."""

from functools import cached_property

import numpy as np

from regviz.arrays import Floats, Ints, frozen
from regviz.models.base import Fit, Model
from regviz.models.local.rounding import offset, run_numbers, run_starts
from regviz.models.local.tracing import between, thinned
from regviz.models.weights import Weights, weighted
from regviz.work import blocks

BLOCK = 2**14


class DotsFit(Fit):
    def __init__(self, model: Model, x: Floats, y: Floats, weights: Weights) -> None:
        super().__init__(model, x, y, weights)
        self._offset, self._order = offset(y), np.argsort(x[:, 0])
        self._dots, self._means = x[:, 0][self._order], y[self._order] - self._offset
        self._starts = run_starts(self._dots)
        if len(self._starts) < len(y):
            self._dots = self._dots[self._starts]
            self._means = np.add.reduceat(self._means * self._sorted_weights, self._starts) / self._totals

    @property
    def _sorted_weights(self) -> Floats:
        return np.ones(len(self.y)) if self.sample_weight is None else self.sample_weight[self._order]

    @cached_property
    def _totals(self) -> Floats:
        """The weight of each dot."""
        return np.add.reduceat(self._sorted_weights, self._starts)

    def evaluate(self, at: Floats) -> Floats:
        values = np.full(len(at), np.nan)
        for block in blocks(len(at) if len(self.y) else 0, BLOCK):
            left, right = self._either_side(at[block, 0])
            dots = self._dots[left], self._means[left], self._dots[right], self._means[right]
            values[block] = joined(at[block, 0], *dots) + self._offset
        return values

    @cached_property
    def _dot_of_row(self) -> Ints:
        dots = np.empty(len(self.y), np.intp)
        dots[self._order] = run_numbers(self._starts, len(self.y))
        return dots

    @cached_property
    def fitted(self) -> Floats:
        return frozen(self._means[self._dot_of_row] + self._offset)

    @cached_property
    def leverage(self) -> Floats:
        return frozen(weighted(1 / self._totals[self._dot_of_row], self.sample_weight))

    def point_weights(self, at: Floats) -> Floats:
        if not len(self.y):
            return np.empty(0)
        left, right = self._either_side(at)
        is_left, is_right = 1.0 * (self._dot_of_row == left), 1.0 * (self._dot_of_row == right)
        return joined(at, self._dots[left], is_left, self._dots[right], is_right) * self.leverage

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


def joined(at: Floats, left: Floats, left_y: Floats, right: Floats, right_y: Floats) -> Floats:
    """The line between two dots, exact at both; the left one's y where they are the same dot."""
    at, same = at.clip(left, right), left == right
    length = right - left + same
    heights: Floats = ((right - at) / length + same) * left_y + (at - left) / length * right_y
    return heights
