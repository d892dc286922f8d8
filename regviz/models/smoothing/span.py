"""What a smoothing spline fixes from x alone, for every fold."""

from typing import NamedTuple, Self

from regviz.arrays import Floats
from regviz.models.smoothing.natural import distinct_values, spread_over

_FINEST = 129
_STRIDES = {4: 150, 2: 80, 1: 200}  # each is used beyond this many values of x: small samples can afford more knots


class Span(NamedTuple):
    low: float
    length: float
    distinct: int
    marks: tuple[float, ...]  # some of the x, evenly spaced in rank, from 0 to 1

    @classmethod
    def of(cls, x: Floats) -> Self:
        if not len(distinct := distinct_values(x)):
            return cls(0.0, 1.0, 0, ())
        low, length = float(distinct[0]), float(distinct[-1] - distinct[0]) or 1.0
        marks = spread_over(distinct, _FINEST)
        return cls(low, length, len(distinct), tuple(((marks - low) / length).tolist()))

    @property
    def bunched(self) -> bool:
        """Whether half of the x lie so close together that a Gram matrix would lose their detail to rounding."""
        return self.distinct > 3 and self.marks[96] - self.marks[32] < 0.01

    @property
    def coarse_knots(self) -> list[tuple[float, ...]]:
        """Ever more of them, for as long as that saves work."""
        return [self.marks[::stride] for stride, least in _STRIDES.items() if self.distinct > least]
