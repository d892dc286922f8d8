"""The points as a Gaussian process needs them: in order, with ties merged, and in units near 1."""

from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.process.limits import USUAL_EXTENT, USUAL_HEIGHT
from regviz.models.weights import Weights

_UNEVEN = 1e3  # a mean weight this many times the median


class Places:
    """The distinct x. Each has its points' total weight and mean y, and `scatter` is what they leave unexplained.

    x spans a box of diagonal 1, y lies within 1 of its mean of 0, and the median weight is 1.
    """

    def __init__(self, x: Floats, y: Floats, weights: Weights) -> None:
        self.points = len(y)
        given = np.ones(len(y)) if weights is None else weights
        order = np.lexsort((given, y, *x.T[::-1]))  # so that the order of the rows cannot matter
        x, y = x[order], y[order]
        self.weight_unit = 1.0 if weights is None else float(np.median(weights))
        own = given[order] / self.weight_unit
        self.log_weights = float(np.log(own).sum())
        self.total_weight = float(own.sum())

        self.corner = x.min(axis=0)
        self.extent = float(np.hypot.reduce(x.max(axis=0) - self.corner, initial=0.0)) or USUAL_EXTENT
        deviations = y - y[0]
        deviations -= (shift := float(own @ deviations) / self.total_weight)
        self.mean, reach = float(y[0]) + shift, float(np.abs(deviations).max())
        self.varies, self.height = reach > 0, reach or USUAL_HEIGHT
        deviations /= self.height

        first = np.append(True, (x[1:] != x[:-1]).any(axis=1))
        place = np.cumsum(first) - 1
        self.x, self.weights = self.scaled(x[first]), np.bincount(place, own)
        self.y = np.bincount(place, own * deviations) / self.weights
        self.roots = np.sqrt(self.weights)
        self.scatter = float(own @ (deviations - self.y[place]) ** 2) if len(self.y) < len(y) else 0.0
        self.of_row = np.empty(len(y), np.intp)
        self.of_row[order] = place

    def __len__(self) -> int:
        return len(self.y)

    def scaled(self, x: Floats) -> Floats:
        return np.asarray((x - self.corner) / self.extent)

    @property
    def in_a_line(self) -> bool:
        return bool(self.x.shape[1] == 1)

    @property
    def uneven(self) -> bool:
        """Then a sum over the places would lose the light ones in rounding."""
        return self.total_weight > _UNEVEN * self.points

    @property
    def has_only_copies(self) -> bool:
        """Points share an x only where they share a y too, as in a bootstrap sample."""
        return self.points > len(self) and self.scatter < 1e-26 * self.total_weight

    @cached_property
    def spacing(self) -> tuple[float, float]:
        """The least distance between two places, and the median distance to the next."""
        if len(self) == 1:
            return 1.0, 1.0
        if self.in_a_line:
            gaps = np.sort(np.diff(self.x[:, 0]))
        else:
            gaps = np.sort(np.partition(distances(self.x[:: len(self) // 500 + 1], self.x), 1, axis=1)[:, 1])
        return max(float(gaps[0]), 1e-12), max(float(gaps[len(gaps) // 2]), 1e-12)


def distances(first: Floats, second: Floats) -> Floats:
    if first.shape[1] == 1:
        apart: Floats = first - second[:, 0]
        return np.abs(apart, out=apart)
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(first, second))
