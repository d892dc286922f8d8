"""Lines of equal height on a grid."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats


@dataclass(frozen=True, eq=False)
class Contour:
    """The lines at one height, with NaN between the pieces."""

    level: float
    x: Floats
    y: Floats


def contour_lines(x: Floats, y: Floats, heights: Floats, levels: Iterable[float]) -> tuple[Contour, ...]:
    """`heights[row, column]` stands at (x[column], y[row]). Lines stop where it is undefined."""
    from contourpy import contour_generator

    tracer = contour_generator(x, y, np.ma.masked_invalid(heights), line_type="ChunkCombinedNan")
    traced = ((level, tracer.lines(level)[0][0]) for level in levels)
    return tuple(Contour(float(level), *np.asarray(line).T) for level, line in traced if line is not None)
