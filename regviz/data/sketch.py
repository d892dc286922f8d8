"""A function drawn by hand."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats


@dataclass(frozen=True)
class Sketch:
    """A polyline from left to right. Two vertices at one x make a jump."""

    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()

    @property
    def has_width(self) -> bool:
        return len(self.x) > 1 and self.x[-1] > self.x[0]

    def at(self, x: Floats) -> Floats:
        """Its height at each x; flat beyond its ends."""
        heights: Floats = np.interp(x, self.x, self.y)
        return heights

    def with_vertex(self, x: float, y: float) -> "Sketch":
        """One more corner, after any that share its x."""
        place = int(np.searchsorted(self.x, x, side="right"))
        return Sketch((*self.x[:place], x, *self.x[place:]), (*self.y[:place], y, *self.y[place:]))

    def with_stroke(self, x: Floats, y: Floats) -> "Sketch":
        """A freehand stroke replaces what lay under it. Where the hand doubles back, x waits."""
        if x[-1] < x[0]:
            x, y = x[::-1], y[::-1]
        x = np.maximum.accumulate(x)
        left, right = int(np.searchsorted(self.x, x[0])), int(np.searchsorted(self.x, x[-1], side="right"))
        return Sketch((*self.x[:left], *x.tolist(), *self.x[right:]), (*self.y[:left], *y.tolist(), *self.y[right:]))
