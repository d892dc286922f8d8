"""What an additive model fixes from x alone: each input's range and knots."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.smoothing.natural import BentCurves, curves_on, distinct_values, spread_over


@dataclass(frozen=True)
class SmoothTerm:
    """With fewer than three knots, as an indicator has, it is a line."""

    low: float
    length: float
    knots: tuple[float, ...]  # from 0 to 1

    @classmethod
    def of(cls, x: Floats, count: int) -> Self:
        distinct = distinct_values(x)
        low, length = float(distinct[0]), float(distinct[-1] - distinct[0]) or 1.0
        knots = distinct if len(distinct) <= count else spread_over(distinct, count)
        return cls(low, length, tuple(((knots - low) / length).tolist()))

    @cached_property
    def curves(self) -> BentCurves:
        return curves_on(self.knots)

    def scaled(self, x: Floats) -> Floats:
        return (x - self.low) / self.length


@dataclass(frozen=True)
class Terms:
    """The columns are every input's line, and then each one's curves."""

    each: tuple[SmoothTerm, ...]
    count: int  # the most knots that one may have

    @classmethod
    def of(cls, x: Floats, count: int) -> Self:
        return cls(tuple(SmoothTerm.of(column, count) for column in x.T), count)

    @cached_property
    def sizes(self) -> list[int]:
        return [term.curves.count for term in self.each]

    @cached_property
    def owners(self) -> Ints:
        """The input of each column."""
        inputs = np.arange(len(self.each))
        return np.append(inputs, inputs.repeat(self.sizes))

    def columns(self, x: Floats, inputs: list[int] | None = None) -> Floats:
        """Of all the inputs, or of some, in ascending order."""
        terms = self.each if inputs is None else [self.each[index] for index in inputs]
        scaled = [term.scaled(values) for term, values in zip(terms, x.T, strict=True)]
        return np.column_stack([*scaled, *(term.curves.columns(u) for term, u in zip(terms, scaled, strict=True))])
