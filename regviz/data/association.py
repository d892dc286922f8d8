"""How strongly two columns go together, over the rows that have both."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints


class Association(NamedTuple):
    """Pearson's r for two numbers, the correlation ratio η for a number and a category, Cramér's V for two of those."""

    symbol: str
    value: float  # NaN where either does not vary. Only r has a sign

    @property
    def strength(self) -> float:
        return 0.0 if np.isnan(self.value) else abs(self.value)


@np.errstate(all="ignore")
def association(one: Floats, other: Floats, categories: tuple[bool, bool] = (False, False)) -> Association:
    """A category's values are whole numbers from 0."""
    symbol = "rηV"[sum(categories)]
    if not (known := ~(np.isnan(one) | np.isnan(other))).all():
        one, other = one[known], other[known]
    if len(one) < 2 or one.min() == one.max() or other.min() == other.max():
        return Association(symbol, np.nan)
    if all(categories):
        value = _cramers_v(one.astype(np.intp), other.astype(np.intp))
    elif any(categories):
        codes, unit = (one.astype(np.intp), _unit(other)) if categories[0] else (other.astype(np.intp), _unit(one))
        value = np.sqrt(np.nansum(np.bincount(codes, unit) ** 2 / np.bincount(codes)))  # √(between SS / total SS)
    else:
        value = float(_unit(one) @ _unit(other))
    return Association(symbol, float(np.clip(value, -1, 1)))


def _unit(values: Floats) -> Floats:
    """Centred, and of length 1."""
    unit: Floats = values - values[0]
    unit /= np.abs(unit).max()
    unit -= unit.mean()
    unit /= np.linalg.norm(unit)
    return unit


def _cramers_v(one: Ints, other: Ints) -> float:
    width = other.max() + 1
    counts = np.bincount(one * width + other, minlength=(one.max() + 1) * width).reshape(-1, width)
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    phi_squared = np.nansum(counts**2 / np.outer(rows, columns)) - 1  # χ² / n
    return float(np.sqrt(max(phi_squared, 0) / (min(np.count_nonzero(rows), np.count_nonzero(columns)) - 1)))
