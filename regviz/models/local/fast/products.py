"""Every place's normal equations from matrix products: the kernel's weights times the points' terms."""

import math
from functools import cached_property

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import BLOCK, PointCloud, select
from regviz.models.local.fast.groups import MOST_INPUTS, PAIRS, Group, groups, medians
from regviz.models.local.fast.moments import from_moments
from regviz.models.local.fast.radii import Radii
from regviz.models.local.kernels import raised
from regviz.models.local.polynomials import pairs_of, term_count, terms
from regviz.models.local.rounding import EPSILON, slack
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks

MOST_TERMS = 66
GROUP_SIZES = 4096, 64  # the second is a second try: a smaller group has a nearer centre, so less cancels
# The most that a squared distance may be out, in squared widths. A flat kernel must still see ties as ties.
MOST_ERROR, MOST_ERROR_IF_FLAT = 1e-10, 2e-13


def by_products(
    cloud: PointCloud, weighting: Weighting, at: Floats, folds: Ints | None
) -> tuple[LocalEstimates, Bools]:
    """For a width or a span. Also says where the estimates can be trusted."""
    found, trusted = LocalEstimates.undefined(len(at)), np.zeros(len(at), bool)
    if term_count(at.shape[1], weighting.degree) > MOST_TERMS:
        return found, trusted
    rows = np.arange(len(at))
    for most in GROUP_SIZES:
        for group in groups(cloud, weighting, at[rows], select(folds, rows), cloud.negligible_beyond, most):
            own = rows[group.rows]
            estimates, trusted[own] = _Equations(cloud, weighting, group, at[own]).estimates()
            found.put(own, estimates)
        rows = rows[~trusted[rows]]
        if len(rows) * len(cloud.y) < PAIRS // 8 or at.shape[1] > MOST_INPUTS:
            break
    return found, trusted


class _Equations:
    """Those of one group. The terms are centred on its places, and come from the inputs as they were given."""

    def __init__(self, cloud: PointCloud, weighting: Weighting, group: Group, at: Floats) -> None:
        self.cloud, self.kernel, self.degree, self.group, self.at = cloud, weighting.kernel, weighting.degree, group, at
        (self.left, self.right), magnitude = group.factors(), cloud.magnitude(at)[:, 0] / cloud.unit
        if weighting.width is None:
            k = weighting.neighbours(cloud.sizes(group.folds, len(at)))
            self.width, needed = Radii(group, self.left, self.right, magnitude).of(k)
            if self.kernel.compact:
                self.group, self.right = group.keeping(needed, np.inf), self.right.take(needed, axis=1)
        else:
            self.width = np.full(len(at), weighting.width / cloud.unit)
        self.margin = slack(magnitude, self.width) / self.width
        self.length = self.width.min(where=self.width > 0, initial=1e150)
        self.origin, self.unit = medians(at.T), cloud.spread * (cloud.unit * self.length)
        self.size = term_count(at.shape[1], self.degree)

    def estimates(self) -> tuple[LocalEstimates, Bools]:
        kernel, degree, group, sums = self.kernel, self.degree, self.group, self._sums()
        (first, second), places = pairs_of(self.size), (self.at.T - self.origin) / self.unit
        gram = np.empty((self.size, self.size, len(self.at)))
        gram[first, second] = gram[second, first] = sums[: len(first)]
        error = (group.rounding(self.left, self.width) + 1e-280) / self.width**2  # of u², over epsilon
        rounded = np.einsum("jjm->jm", gram) * (error if kernel.times else 8)
        if degree:  # points that differ by rounding alone are one point
            usual, zero = np.sqrt(rounded[1 : 1 + len(places)] / rounded[0]), slack(np.abs(self.at.T), 0.0) / self.unit
            rounded += 1e8 * gram[0, 0] * (terms(usual + zero, degree) - terms(usual, degree)) ** 2
        if kernel.times:  # near the edge, a weight is not much larger than its error
            rounded[0] += len(group.index) * error
            rounded += len(group.index) * EPSILON * terms(np.abs(places) + self.width / self.length, degree) ** 2
        elif not kernel.compact and group.reach < np.inf:  # the points left out
            beyond = len(self.cloud.y) / EPSILON * np.exp(-0.5 * (group.reach / self.width) ** 2)
            rounded += beyond * terms(np.abs(places) + group.reach / self.length, degree) ** 2
        found, trusted = from_moments(gram, sums[len(first) :], terms(places, degree), rounded, 1 / self.cloud.heaviest)
        exact = EPSILON * error < (MOST_ERROR_IF_FLAT if kernel.flat else MOST_ERROR)
        return found, trusted & exact & (self.margin < 0.1)

    def _sums(self) -> Floats:
        """For each place, the upper triangle of Φᵀ K Φ and then Φᵀ K y."""
        sums = np.zeros((len(self.at), self.size * (self.size + 3) // 2))
        for places, points, group in self.group.by_fold():
            sums[places] += self._tiled(group, places, self.right[:, points])
        return np.ascontiguousarray(sums.T)

    def _tiled(self, group: Group, places: Ints | slice, right: Floats) -> Floats:
        """Those sums for a part of the group, a tile of pairs at a time."""
        left = self.left[places] * ((1 if self.kernel.compact else -0.5) / self.width[places] ** 2)[:, None]
        sums, margins = np.zeros((len(left), self.size * (self.size + 3) // 2)), self.margin[places, None]
        down = _evenly(len(left), 256 if self.size < 8 else 1024)
        across = _evenly(len(group.index), max(BLOCK // down, 256))
        room = np.empty(down * across)
        for stretch in blocks(len(group.index), across * max(1, 4 * BLOCK // across // sums.shape[1])):
            features = self._features(group.index[stretch])
            for tile in blocks(features.shape[1], across):
                columns, some = slice(stretch.start + tile.start, stretch.start + tile.stop), features[:, tile]
                for rows in blocks(len(left), down):
                    squares = room[: (rows.stop - rows.start) * some.shape[1]].reshape(-1, some.shape[1])
                    weights = self._weights(np.matmul(left[rows], right[:, columns], out=squares), margins[rows])
                    group.leave_out(weights, rows, columns, 0.0)
                    sums[rows] += weights @ some.T if self.degree else np.matvec(weights, some).T  # twice as quick
        return sums

    def _features(self, index: Ints) -> Floats:
        cloud, size = self.cloud, self.size
        design = np.ones((1, len(index)))
        if self.degree:
            design = terms(
                np.subtract(cloud.raw.take(index, axis=0).T, self.origin, order="C") / self.unit, self.degree
            )
        heavier = design if cloud.sample_weight is None else design * (cloud.sample_weight[index] / cloud.heaviest)
        features, row = np.empty((size * (size + 3) // 2, len(index))), 0
        for j in range(size):
            np.multiply(design[j:], heavier[j], out=features[row : (row := row + size - j)])
        np.multiply(heavier, cloud.y[index], out=features[row:])
        return features

    def _weights(self, squares: Floats, margins: Floats) -> Floats:
        """From u², or for the Gaussian from −u²/2, which it overwrites."""
        if not self.kernel.compact:
            bells: Floats = np.exp(squares.clip(-600.0, 0.0, out=squares) if self._underflows else squares, out=squares)
            return bells
        if self.kernel.flat:
            return np.less_equal(squares, (1 + margins) ** 2, out=squares)
        inside = squares < (1 - margins) ** 2 if self._edge_counts else None
        squares.clip(0.0, 1.0, out=squares)
        if self.kernel.power == 3:
            squares *= np.sqrt(squares)
        np.subtract(1, squares, out=squares)
        if inside is not None:
            squares *= inside
        return raised(squares, self.kernel.times)

    @cached_property
    def _edge_counts(self) -> bool:
        """Whether a point that is tied with the kernel's edge could weigh more than ε², where it should weigh 0."""
        return not (self.kernel.power * self.margin.max()) ** self.kernel.times < EPSILON**2

    @cached_property
    def _underflows(self) -> bool:
        """Whether exp might, which is slow."""
        return not (np.sqrt(self.left[:, -2].max()) + np.sqrt(self.right[-1].max())) / self.length < 34


def _evenly(count: int, most: int) -> int:
    """The size of equal blocks."""
    return math.ceil(count / math.ceil(count / most)) if count else 1
