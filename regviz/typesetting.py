"""The one typesetter, which is loaded on first use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

INK = "#010203"  # stands for the colour of the text
_IN_USE = threading.Lock()  # its fonts keep state


@contextmanager
def typesetter() -> Iterator[ModuleType]:
    import ziamath

    with _IN_USE:
        ziamath.config.svg2 = False  # Qt reads SVG 1.1 only
        yield ziamath
