"""What counts as equal up to rounding, and sums that rounding cannot spoil."""

import math

import numpy as np

from regviz.arrays import Floats, Ints

EPSILON = 2.0**-52
OF_COORDINATES = 4 * EPSILON
OF_DISTANCE = 1e-12


def slack(magnitude: Floats, distance: Floats | float) -> Floats:
    """How far two distances from a place with coordinates of this size may differ and still be tied."""
    return OF_COORDINATES * magnitude + OF_DISTANCE * distance


def offset(y: Floats) -> float:
    """A common part of y that can be subtracted exactly, so that sums keep the digits that vary."""
    low, high = (float(y.min()), float(y.max())) if len(y) else (0.0, 0.0)
    return low if 0 < high <= 2 * low or 2 * high <= low < 0 else 0.0


def layers(y: Floats) -> list[Floats]:
    """Arrays that add up to y, smallest first, within each of which every sum is exact.

    Differences of their prefix sums lose nothing, however large an outlier came before.
    """
    sizes = np.abs(y)
    smallest, largest = sizes.min(where=sizes > 0, initial=np.inf), sizes.max()
    found = []
    while largest * len(y) > smallest:
        coarse = math.ldexp(2.0, math.frexp(largest * len(y))[1])
        found.append((y + coarse) - coarse)
        y = y - found[-1]
        largest = np.abs(y).max()
    return [y, *reversed(found)]


def outliers(y: Floats) -> Ints:
    """Where |y| is far above its median, and set apart from the values below by a hundredfold jump."""
    sizes = np.abs(y)
    upper = np.sort(sizes[sizes > 0])
    upper = upper[(len(upper) - 1) // 2 :]
    apart = upper[1:][(upper[1:] > 100 * upper[:-1]) & (upper[1:] > 1e4 * upper[:1])]
    return np.flatnonzero(sizes >= apart.min(initial=np.inf))


def usual_size(y: Floats) -> float:
    """About the median of |y|, zeros aside."""
    sizes = np.abs(y[y != 0])
    sizes = sizes[:: len(sizes) // 1000 + 1]
    return float(np.partition(sizes, len(sizes) // 2)[len(sizes) // 2]) if len(sizes) else 0.0


def negligible_beyond(y: Floats, usual: float, weights: Floats | None) -> float:
    """How many widths of a Gaussian it takes for all the points together to count for less than rounding."""
    excess = math.log(max(y.max(), -y.min())) - math.log(usual) if usual else 0.0
    excess += 0.0 if weights is None else math.log(weights.max()) - math.log(weights.min())
    return math.sqrt(2 * (45 + math.log(len(y)) + excess))


def prefix_sums(values: Floats) -> Floats:
    sums = np.zeros(len(values) + 1)
    np.cumsum(values, out=sums[1:])
    return sums


def run_starts(*columns: Floats | Ints) -> Ints:
    """Where each run of equal rows begins."""
    changes = np.zeros(len(columns[0]), bool)
    changes[:1] = True
    for column in columns:
        changes[1:] |= column[1:] != column[:-1]
    return changes.nonzero()[0]


def run_numbers(starts: Ints, count: int) -> Ints:
    """The run that each of `count` rows belongs to."""
    return np.arange(len(starts)).repeat(np.concatenate((starts[1:], (count,))) - starts)
