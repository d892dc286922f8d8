"""Each row's weight: from a column of weights or of error bars, times whatever it was given by hand."""

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Bools, Floats
from regviz.errors import InputError

HEAVIEST = 1e6  # by hand, and its inverse is the lightest


def from_column(values: Floats, name: str, lines: Floats, used: Bools | slice, *, errors: bool) -> Floats:
    """For the rows in use. One that was added has no value of its own, and gets the median."""
    values, lines = values[used], lines[used]
    with np.errstate(all="ignore"):
        weights: Floats = values**-2 if errors else values.copy()
    wrong = (values <= 0) | (weights > LARGEST_VALUE) | (weights < 1 / LARGEST_VALUE)
    if wrong.any():
        value, line = values[wrong.argmax()], lines[wrong.argmax()]
        why = "an error bar must be above 0" if errors else "a weight cannot be negative"
        why = why if value <= 0 else "that is too far from 1 to work with"
        where = "in an added row" if np.isnan(line) else f"on line {text.number(line, 15)}"
        raise InputError(f"{name} is {text.number(value)} {where}, and {why}. Change it, or filter the row out.")
    if (missing := np.isnan(weights)).any():
        weights[missing] = 1.0 if missing.all() else np.median(weights[~missing])
    return weights
