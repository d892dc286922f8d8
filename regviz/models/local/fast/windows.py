"""Predictions along a line, where the points that count at a place are a window of the sorted ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import BLOCK, select, similar_lengths
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.kernels import GAUSSIAN_END
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import LocalEstimates, Neighbourhoods, Weighting
from regviz.models.weights import of_rows
from regviz.work import blocks


@dataclass
class Windows:
    """For each place, `length` candidates from `first` on include every point with any weight.

    Candidates are the distinct x if some x repeat, and otherwise the ranks of the training set.
    """

    at: Floats
    folds: Ints | None
    start: Floats  # the nearest place within the data's range
    beyond: Floats  # the rest of the way
    k: Ints
    radius: Floats  # from `start` to the k-th nearest point
    nearest: Floats
    first: Ints
    length: Ints

    @classmethod
    def find(cls, points: SortedPoints, weighting: Weighting, at: Floats, folds: Ints | None) -> "Windows":
        start, (radius, nearest) = at.clip(points.x[0], points.x[-1]), np.empty((2, len(at)))
        k, first, length = np.empty((3, len(at)), np.intp)
        windows = cls(at, folds, start, np.abs(at - start), k, radius, nearest, first, length)
        for block in blocks(len(at), BLOCK):
            windows.take(block)._measure(points, weighting)
        return windows

    def take(self, rows: Any) -> "Windows":
        columns: list[Any] = [select(column, rows) for column in vars(self).values()]
        return Windows(*columns)

    def extent(self, weighting: Weighting) -> tuple[Floats, Floats, Floats]:
        return weighting.extent(self.radius, self.beyond, np.abs(self.start))

    def gaussian_reach(self, spread: Floats) -> Floats:
        """From `start` to where the squared distance exceeds the nearest point's by spread²."""
        gap = self.nearest + self.beyond
        return self.nearest + spread * np.fmin(spread / (np.hypot(gap, spread) + gap), 1)

    def _measure(self, points: SortedPoints, weighting: Weighting) -> None:
        training, start = points.training(self.folds), self.start
        rank = training.locate(start)
        self.k[:] = weighting.neighbours(training.size + np.zeros_like(rank))
        self.nearest[:] = np.minimum(np.abs(start - training.x(rank - 1)), training.x(rank) - start)
        self.radius[:] = self.nearest if weighting.width else training.nearest(start, rank, self.k)[1]
        width, edge, margin = self.extent(weighting)
        if not weighting.kernel.compact:
            edge = self.gaussian_reach(width * GAUSSIAN_END)
        ends = points.within(start, edge + 2 * margin + slack(np.abs(start), np.abs(edge)))
        first, last = points.groups.searchsorted(ends) if points.repeats else training.rank(ends)
        self.first[:], self.length[:] = first, last - first


def weigh(points: SortedPoints, weighting: Weighting, windows: Windows) -> LocalEstimates:
    """Apply the weighting to each window, point by point."""
    found = LocalEstimates.undefined(len(windows.at))
    for rows in similar_lengths(weighting, windows.length):
        found.put(rows, weighting.estimates(_gather(points, windows.take((rows, None)))))
    return found


def _gather(points: SortedPoints, windows: Windows) -> Neighbourhoods:
    """The windows' arrays are columns here."""
    training, first, lengths, counts = points.training(windows.folds), windows.first, windows.length, None
    along = np.arange(lengths.max() + 1)
    index = first + np.minimum(along[:-1], lengths - 1)
    if points.repeats:
        ranks = training.rank(points.groups[first + np.minimum(along, lengths)])
        counts = np.diff(ranks).astype(float)
        absent, ends = counts == 0, (ranks[:, :-1], ranks[:, 1:])
        mass = np.where(absent, 1.0, training.mass(*ends))
        x, y = points.x[points.groups[index]], training.total(*ends) / mass
        weights = None if points.weights is None else mass / counts.clip(1)
    else:
        positions = training.position(index)
        x, y, absent = points.x[positions], points.y[positions], along[:-1] >= lengths
        weights = of_rows(points.weights, positions)
    distances = np.abs(x - windows.start)
    np.putmask(distances, absent, np.inf)
    measures = windows.beyond, np.abs(windows.start), windows.k, windows.radius
    return Neighbourhoods(windows.at, x[:, :, None], y, distances, counts, *measures, weights)
