"""The one typesetter, which is loaded on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

INK = "#010203"  # stands for the colour of the text
LARGE_INDICES = 0.8  # of a formula's size: the least that any part of it has on a stage
_USUAL_FLOOR = 0.45
_IN_USE = threading.Lock()  # its fonts keep state


@contextmanager
def typesetter(size: float, *, large_indices: bool = False) -> Iterator[ModuleType]:
    """For formulas of this size."""
    import ziamath

    with _IN_USE:
        ziamath.config.svg2 = False  # Qt reads SVG 1.1 only
        floor, before = size * (LARGE_INDICES if large_indices else _USUAL_FLOOR), ziamath.config.minsizefraction
        ziamath.config.minsizefraction = floor / ziamath.zmath.loadedfonts["default"].basesize
        try:
            yield ziamath
        finally:
            ziamath.config.minsizefraction = before  # it suits this size alone


def smallest_type(drawing: Any) -> float:
    """Of a formula that has been set, as a share of its size."""

    def sizes(node: Any) -> Iterator[float]:
        if hasattr(node, "glyph"):
            yield node.size
        for part in getattr(node, "nodes", ()):
            yield from sizes(part)

    return float(min(sizes(drawing.node), default=drawing.size) / drawing.size)
