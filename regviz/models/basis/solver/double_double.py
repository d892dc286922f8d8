"""Arrays of 32 digits, each number the sum of two floats, by Knuth's and Dekker's error-free sum and product."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from regviz.arrays import Floats

_SPLITTER = 2.0**27 + 1


@dataclass(frozen=True, eq=False)
class DoubleDouble:
    high: Floats
    low: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        return cls(values, np.zeros(values.shape))

    @classmethod
    def difference(cls, first: Floats, second: Floats | float) -> Self:
        high = first - second
        taken = first - high
        return cls(high, (first - (high + taken)) + (taken - second))

    @classmethod
    def reciprocal(cls, values: Floats) -> Self:
        one = cls.of(high := 1 / values) * cls.of(values)
        return cls(high, (1 - one.high - one.low) * high)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(np.vstack([part.high for part in parts]), np.vstack([part.low for part in parts]))

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.high[index], self.low[index])

    def __mul__(self, other: Self) -> Self:
        high, (a, b), (c, d) = self.high * other.high, _halves(self.high), _halves(other.high)
        return type(self)(high, a * c - high + a * d + b * c + b * d + (self.high * other.low + self.low * other.high))

    def sum(self, axis: int) -> Self:
        """Rounded to one coarse grid, the terms add up exactly, and what is left of them is small."""
        grid = np.abs(self.high).max(axis=axis, keepdims=True) * (4 * self.high.shape[axis])
        coarse = self.high + grid - grid
        return self.difference(coarse.sum(axis=axis), -(self.high - coarse + self.low).sum(axis=axis))


def _halves(values: Floats) -> tuple[Floats, Floats]:
    scaled = _SPLITTER * values
    high = scaled - (scaled - values)
    return high, values - high
