"""Weights on the points. They are precisions, as in R's lm: a point of weight w has the variance σ² / w.

Clean weights are all positive. None stands for weights that are all 1.
"""

from enum import Enum

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import LARGEST_VALUE, Bools, Floats, Ints, as_inputs, frozen
from regviz.errors import InputError

Weights = Floats | None


class ErrorBars(Enum):
    """Where the weights are 1/σ², for each point's standard error σ."""

    RELATIVE = "relative"  # the size of the noise is still measured from the residuals
    ABSOLUTE = "absolute"


def as_weights(sample_weight: ArrayLike | None, count: int) -> Floats | None:
    """Checked weights for `count` rows. They may still hold zeros."""
    if sample_weight is None:
        return None
    column = as_inputs(sample_weight, "sample_weight")
    if column.shape[1] != 1:
        raise InputError(f"sample_weight must be one column of numbers, but its shape is {column.shape}.")
    if len(weights := column[:, 0]) != count:
        raise InputError(f"x has {count:,} rows but sample_weight has {len(weights):,}.")
    if len(negative := np.flatnonzero(weights < 0)):
        row = negative[0]
        raise InputError(f"sample_weight holds {weights[row]:g} in row {row + 1}: a weight cannot be negative.")
    if 0 < weights.max(initial=0) < 1 / LARGEST_VALUE:
        raise InputError(f"Every weight is below {1 / LARGEST_VALUE:g}, which is too small to work with. Rescale them.")
    return weights


def without_zeros(x: Floats, y: Floats, weights: Floats | None) -> tuple[Floats, Floats, Weights]:
    """The rows that count, and their clean weights."""
    if weights is None:
        return x, y, None
    if not (kept := weights > 0).all():
        x, y, weights = frozen(x[kept]), frozen(y[kept]), frozen(weights[kept])
    return x, y, None if (weights == 1).all() else weights


def of_rows(weights: Weights, rows: Ints | slice) -> Weights:
    return None if weights is None else weights[rows]


def weighted(values: Floats, weights: Weights) -> Floats:
    """wᵢ times each value along the last axis."""
    return values if weights is None else values * weights


def total_weight(weights: Weights, count: int) -> float:
    return count if weights is None else float(weights.sum())


def weighted_medians(values: Floats, among: Bools, weights: Weights) -> Floats:
    """Of each row of values, over those that are marked. With whole weights it is the median of the repeated values."""
    each = np.arange(len(values))
    if weights is None:
        ordered, counts = np.sort(np.where(among, values, np.inf)), among.sum(axis=1)
        low, high = ordered[each, (counts - 1) // 2], ordered[each, counts // 2]
    else:
        order = values.argsort(axis=1)
        below = np.take_along_axis(weights * among, order, axis=1).cumsum(axis=1)
        halves = (below >= below[:, -1:] * (0.5 + side) for side in (-1e-12, 1e-12))
        low, high = (values[each, order[each, half.argmax(axis=1)]] for half in halves)
    medians: Floats = (low + high) / 2
    return medians
