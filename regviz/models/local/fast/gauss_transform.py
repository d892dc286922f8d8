"""Kernel sums along one input in linear time: the fast Gauss transform, and its like for kernels that stop.

Places that are close together and have similar widths form a cluster, with one variable t. At each place
the kernel is a power series in t: a polynomial on either side for the kernels that stop, and for the
Gaussian a Taylor series times a bell that the cluster shares. Sums of tʲ, taken once, then serve the whole
cluster, and a fold's training set is all the points less that fold. Each result comes with a bound on its
error, and is trusted only if that is small.
"""

from math import comb

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import BLOCK
from regviz.models.local.fast.moments import from_moments, powers
from regviz.models.local.fast.power_sums import Frames, power_sums
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.fast.windows import Windows
from regviz.models.local.kernels import Kernel
from regviz.models.local.rounding import EPSILON, run_numbers, run_starts
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks, steps

GAUSSIAN_TERMS = 26
GAUSSIAN_REACH = 9.0  # widths; the error bound covers the points beyond


def expand(
    points: SortedPoints, weighting: Weighting, windows: Windows, rows: Ints, fineness: float, found: LocalEstimates
) -> Ints:
    """Put estimates for some rows into `found`, and return the rows where they cannot be trusted.

    Clusters are narrower, and so more exact, at a higher `fineness`.
    """
    order, starts = _clusters(weighting, windows.at[rows], windows.extent(weighting)[0][rows], fineness)
    rows = rows[order]
    if windows.folds is not None:
        rows = rows[np.argsort(run_numbers(starts, len(rows)) * points.n + windows.folds[rows], kind="stable")]
    cuts = np.hstack([_cuts(points, weighting, windows.take(rows[block])) for block in blocks(len(rows), BLOCK)])
    first, stop = np.minimum.reduceat(cuts[0], starts), np.maximum.reduceat(cuts[-1], starts)
    ends = np.append(starts, len(rows))
    batches = np.append(run_starts(np.cumsum(stop - first + 4 * np.diff(ends)) // BLOCK), len(starts))
    trusted = np.empty(len(rows), bool)
    for batch in steps(range(len(batches) - 1)):
        some = slice(batches[batch], batches[batch + 1])
        own = slice(ends[some.start], ends[some.stop])
        part = windows.take(rows[own]), cuts[:, own], starts[some] - own.start, first[some], stop[some]
        estimates, trusted[own] = _Clusters(points, weighting, *part).estimates()
        found.put(rows[own], estimates)
    return rows[~trusted]


def _clusters(weighting: Weighting, at: Floats, width: Floats, fineness: float) -> tuple[Ints, Ints]:
    """An order of the places, by band of widths and then along x, and where in it each cluster begins."""
    band = np.floor(np.log(width) * (3 if weighting.kernel.compact else 12) * fineness**0.5)
    order = np.argsort(at, kind="stable") if weighting.width else np.lexsort((at, band))
    bands = run_starts(band[order])
    cell = np.minimum.reduceat(width[order], bands) * (0.7 if weighting.kernel.compact else 2) / fineness
    numbers = run_numbers(bands, len(at))
    cells = np.floor((at[order] - at[order[bands]][numbers]) / cell[numbers])
    return order, run_starts(numbers, cells, np.arange(len(at)) // max(BLOCK, len(at) // 32))


def _cuts(points: SortedPoints, weighting: Weighting, windows: Windows) -> Ints:
    """The positions at which each place's pieces of kernel begin and end."""
    width, edge, margin = windows.extent(weighting)
    kernel = weighting.kernel
    if kernel.compact:
        reach = edge + margin if kernel.flat else edge - margin
    else:
        reach = windows.gaussian_reach(width * (GAUSSIAN_REACH + weighting.degree / 2)) + margin
    low, high = points.within(windows.start, reach, strictly=kernel.times > 0)
    if kernel.times and kernel.power % 2:
        return np.array([low, points.x.searchsorted(windows.at).clip(low, high), high])
    return np.array([low, high])


class _Clusters:
    """Places sorted by cluster, then fold. Cluster c begins at starts[c] and sums x[first[c]:stop[c]]."""

    def __init__(
        self,
        points: SortedPoints,
        weighting: Weighting,
        windows: Windows,
        cuts: Ints,
        starts: Ints,
        first: Ints,
        stop: Ints,
    ) -> None:
        self.points, self.kernel, self.degree, self.folds = points, weighting.kernel, weighting.degree, windows.folds
        self.cuts, self.starts, self.first, self.stop = cuts, starts, first, stop
        self.cluster = run_numbers(starts, len(windows.at))
        width, _, margin = windows.extent(weighting)
        middle, unit = self._middle(windows.at), self._middle(width)
        after = points.x.searchsorted(middle)
        origin = points.x[after - (np.abs(points.padded[after - 1] - middle) < points.padded[after] - middle)]
        self.frames = Frames(origin, unit, None if self.kernel.compact else (middle - origin) / unit)
        self.origin, self.unit = origin[self.cluster], unit[self.cluster]
        # u = narrowing · |t − place|
        self.place, self.narrowing = (windows.at - self.origin) / self.unit, self.unit / width
        self.rounding = margin / self.unit

    def estimates(self) -> tuple[LocalEstimates, Bools]:
        series, size = self._series(), self.degree + 1
        count = len(series)
        totals, sums = self._sums((count + 2 * self.degree) // 2 * 2 + 1)
        moments = np.array([np.einsum("jpm,jpm->m", series, sums[j : j + count, 0]) for j in range(2 * size - 1)])
        right = np.array([np.einsum("jpm,jpm->m", series, sums[j : j + count, 1]) for j in range(size)])
        self._add_outliers(right)
        gram = moments[np.add.outer(np.arange(size), np.arange(size))]
        rounded = self._error_bound(series, totals[:, 0])
        return from_moments(gram, right, powers(self.place, size), rounded, self._weight(self.place))

    def _middle(self, values: Floats) -> Floats:
        ends: Floats = np.minimum.reduceat(values, self.starts) + np.maximum.reduceat(values, self.starts)
        return ends / 2

    def _weight(self, t: Floats) -> Floats:
        """The kernel at t, scaled as its series is."""
        if self.kernel.compact:
            return self.kernel.inside(np.minimum(np.abs(t - self.place) * self.narrowing, 1))
        weight: Floats = np.exp(self.narrowing**2 * t * (self.place - t / 2))
        return weight

    def _series(self) -> Floats:
        """The coefficients (terms, pieces, m) of tʲ."""
        if self.frames.peak is None:
            filled = np.diff(self.cuts, axis=0) > 0
            return np.where(filled, _polynomial(self.kernel, self.narrowing, self.place, len(filled)), 0)
        # exp(a t + b t²/2), whose coefficients obey j cⱼ = a cⱼ₋₁ + b cⱼ₋₂
        a, b = self.narrowing**2 * self.place - self.frames.peak[self.cluster], 1 - self.narrowing**2
        varies = b.any()
        series = np.empty((GAUSSIAN_TERMS + 2 * self.degree + 6 * varies, len(a)))
        series[0], series[1] = 1, a
        for j in range(2, len(series)):
            np.multiply(series[j - 1], a, out=series[j])
            if varies:
                series[j] += b * series[j - 2]
            series[j] *= 1 / j
        return series[:, None]

    def _sums(self, count: int) -> tuple[Floats, Floats]:
        """Each cluster's sums over all its points, and each place's (count, 2, pieces, m) over its own."""
        points, cuts = self.points, self.cuts if self.kernel.compact else None
        totals, sums = power_sums(points, self.first, self.stop, self.frames, count, self.cluster, cuts)
        shared, owner = totals, self.cluster
        if self.folds is not None:
            starts, folded = run_starts(self.cluster, self.folds), points.folded
            cluster, owner = self.cluster[starts], run_numbers(starts, len(self.folds))
            first, stop = folded.index(self.folds[starts], np.array([self.first, self.stop])[:, cluster])
            cuts = None if cuts is None else folded.index(self.folds, cuts)
            frames = self.frames.take(cluster)
            held, pieces = power_sums(folded, first, stop, frames, count, owner, cuts)
            shared = totals.take(cluster, axis=2) - held
            sums -= pieces
        return totals, sums if self.kernel.compact else shared.take(owner, axis=2)[:, :, None]

    def _add_outliers(self, right: Floats) -> None:
        """Values of y that would swamp the shared sums are weighed one by one."""
        points = self.points
        for block in blocks(len(points.outliers), max(1, BLOCK // len(self.place))):
            positions = points.outliers[block, None]
            t = (points.x[positions] - self.origin) / self.unit
            counts = np.abs(t) < 1e10
            if self.kernel.compact:
                counts &= (self.cuts[0] <= positions) & (positions < self.cuts[-1])
            if points.partition is not None and self.folds is not None:
                counts &= points.partition.labels[positions] != self.folds
            weighted = np.where(counts, self._weight(t), 0) * points.weighted_y[positions]
            for row in right:
                row += weighted.sum(axis=0)
                weighted *= t

    def _error_bound(self, series: Floats, totals: Floats) -> Floats:
        """For Σ K t⁰, Σ K t², …: rounding, the terms left off and the points left out, over epsilon."""
        sizes = np.abs(totals)  # of Σ |t|ʲ; Cauchy–Schwarz bounds the odd ones
        sizes[1::2] = np.sqrt(sizes[:-1:2] * sizes[2::2])
        largest = np.maximum.reduceat(np.abs(series), self.starts, axis=2).max(axis=1)
        if self.kernel.compact:  # a running sum carries the rounding of the clusters before
            sizes += 100 * EPSILON * sizes.cumsum(axis=1)
        else:
            largest[-2:] /= 4 * EPSILON
        evens = range(0, 2 * self.degree + 1, 2)
        bound = np.array([(largest * sizes[j : j + len(largest)]).sum(axis=0) for j in evens])[:, self.cluster]
        if not self.kernel.compact:
            heaviest = self.points.heaviest
            for nearest, count in ((self.first - 1, self.first), (self.stop, self.points.n - self.stop)):
                t = ((self.points.padded[nearest[self.cluster]] - self.origin) / self.unit).clip(-1e10, 1e10)
                bound += count[self.cluster] * heaviest / EPSILON * self._weight(t) * powers(t * t, len(bound))
        bound[1:] += 1e8 * self.rounding**2 * bound[:-1]  # points this close together are one point
        return bound


def _polynomial(kernel: Kernel, narrowing: Floats, place: Floats, pieces: int) -> Floats:
    """The coefficients of (1 − uᵖ)ᵗ, left and right of the place if there are two pieces.

    Multiplying out the factors keeps the digits of the small weights near the kernel's edge.
    """
    power, signs = kernel.power, np.array([[1.0], [-1.0]])[-pieces:]
    slopes, values = powers(narrowing, power + 1), powers(-narrowing * place, power + 1)
    factor = [signs * (comb(power, j) * slopes[j] * values[power - j]) for j in range(power + 1)]
    factor[0] += 1
    product = np.ones((1, pieces, len(place)))
    for _ in range(kernel.times):
        product, lower = np.zeros((len(product) + power, pieces, len(place))), product
        for j, coefficient in enumerate(factor):
            product[j : j + len(lower)] += lower * coefficient
    return product
