"""The values that a sweep tries, in a range that the user gives."""

from itertools import pairwise
from typing import Any

import numpy as np

from regviz import text
from regviz.errors import InputError
from regviz.params import Integer, Number, Param

MOST_VALUES = 10_000
_COUNT = Integer("Values", "How many values a sweep tries.", 2, MOST_VALUES)


def values_between(low: float, high: float, log: bool, parameter: Param, count: int = 31) -> list[Any]:
    """At most `count` round, legal values of a parameter from low to high, evenly spaced or evenly in their logs.

    A whole-number parameter gets every value if there are no more than that.
    """
    if not isinstance(parameter, Number):
        raise InputError(f"{parameter.label} is not a number, so it has no range to sweep.")
    low, high = (parameter.clean(parameter.label, end) for end in (low, high))
    count, whole = _COUNT.clean("The number of values", count), isinstance(parameter, Integer)
    if low > high:
        raise InputError(f"A range runs upwards, but {text.number(low)} is above {text.number(high)}.")
    if log and low <= 0:
        raise InputError(f"A range in log steps must start above 0, not at {text.number(low)}.")
    if low == high or (whole and high - low < count):
        return list(range(int(low), int(high) + 1)) if whole else [low]
    spaced = (np.geomspace if log else np.linspace)(low, high, count).tolist()
    inner = (round(value) if whole else _round(value, after - value) for value, after in pairwise(spaced[1:]))
    return sorted({low, high, *(value for value in inner if low < value < high)})


def _round(value: float, step: float) -> float:
    """To three digits, or as many as keep it within a tenth of a step."""
    shortened = (float(f"{value:.{digits}g}") for digits in range(3, 17))
    return next((short for short in shortened if abs(short - value) <= step / 10), value)
