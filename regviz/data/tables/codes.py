"""Numbers such as -999 and 9999, which may stand for a missing value."""

import numpy as np

from regviz import text
from regviz.arrays import Bools, Floats

_NINES = {float(f"{'9' * whole}.{'9' * part}") for whole in range(1, 13) for part in range(7) if whole + part < 16}
_CODES = np.array(sorted({-nines for nines in _NINES} | {nines for nines in _NINES if nines >= 99}))


def all_nines(numbers: Floats) -> Bools:
    return np.isin(numbers, _CODES[(np.fmin.reduce(numbers) <= _CODES) & (np.fmax.reduce(numbers) >= _CODES)])


def find_codes(numbers: Floats, nines: Bools, counted: Bools) -> tuple[list[float], list[float]]:
    """Of the cells that are all `nines`: the values that are codes, and those that look like one but may be data."""
    rest = numbers[counted & ~nines & ~np.isnan(numbers)]
    low, high = (float(rest.min()), float(rest.max())) if len(rest) else (0.0, 0.0)
    codes, doubts = [], []
    values, counts = np.unique(numbers[nines & counted], return_counts=True)
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        is_long = abs(value) > 99 and text.exact(value).count("9") > 2
        if len(rest) > 2 and _stands_apart(value, low, high, len(rest), count > 1, is_long):
            codes.append(value)
        elif is_long and (value < low or value > 1.5 * high):
            doubts.append(value)
    return codes, doubts


def _stands_apart(value: float, low: float, high: float, others: int, repeated: bool, is_long: bool) -> bool:
    spread = high - low
    if value > 0:  # a price of 999 or a mark of 99 is ordinary, so it must be far out in every sense
        return value > 2 * high and value - high > spread * (1 if repeated and is_long else 3)
    if (gap := low - value) <= 0:
        return False
    if value in (-9, -9.9):
        return repeated and low >= 0 and gap > spread
    if low >= 0 and (is_long or repeated):  # it is the only negative value, but it may be one more step of a series
        return repeated or gap > 2 * spread / (others - 1)
    return gap > spread * (1 if repeated or low >= 0 or (is_long and value % 1) else 4)
