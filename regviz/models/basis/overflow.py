"""Overflow ends as NaN, which is how a fit says "undefined"."""

from collections.abc import Iterator
from typing import TypeVar

import numpy as np

from regviz.arrays import Floats

T = TypeVar("T")

quietly = np.errstate(all="ignore")


def finite(values: Floats) -> Floats:
    """NaN in place of an overflow."""
    return values + values * 0.0


def each_quietly(items: Iterator[T]) -> Iterator[T]:
    """`quietly` for a generator's own work, and not for what its caller does between items."""
    while True:
        with np.errstate(all="ignore"):
            item = next(items, None)
        if item is None:
            return
        yield item
