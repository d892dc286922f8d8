"""Predictions along a line, where the points that count at a place are a window of the sorted ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.kernels import LEAST_EXPONENT
from regviz.models.local.line import Line
from regviz.models.local.rounding import slack
from regviz.models.local.rule import Estimates, Neighbourhoods, Rule
from regviz.models.local.space import BLOCK, block_rows, select
from regviz.work import blocks, steps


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
    def find(cls, line: Line, rule: Rule, at: Floats, folds: Ints | None) -> "Windows":
        start, (radius, nearest) = at.clip(line.x[0], line.x[-1]), np.empty((2, len(at)))
        k, first, length = np.empty((3, len(at)), np.intp)
        windows = cls(at, folds, start, np.abs(at - start), k, radius, nearest, first, length)
        for block in blocks(len(at), BLOCK):
            windows.take(block)._measure(line, rule)
        return windows

    def take(self, rows: Any) -> "Windows":
        columns: list[Any] = [select(column, rows) for column in vars(self).values()]
        return Windows(*columns)

    def extent(self, rule: Rule) -> tuple[Floats, Floats, Floats]:
        return rule.extent(self.radius, self.beyond, np.abs(self.start))

    def gaussian_reach(self, spread: Floats) -> Floats:
        """From `start` to where the squared distance exceeds the nearest point's by spread²."""
        gap = self.nearest + self.beyond
        return self.nearest + spread * np.fmin(spread / (np.hypot(gap, spread) + gap), 1)

    def _measure(self, line: Line, rule: Rule) -> None:
        training, start = line.training(self.folds), self.start
        rank = training.locate(start)
        self.k[:] = rule.neighbours(training.size + np.zeros_like(rank))
        self.nearest[:] = np.minimum(np.abs(start - training.x(rank - 1)), training.x(rank) - start)
        self.radius[:] = self.nearest if rule.width else training.nearest(start, rank, self.k)[1]
        width, edge, margin = self.extent(rule)
        if not rule.kernel.compact:
            edge = self.gaussian_reach(width * (-2 * LEAST_EXPONENT) ** 0.5)
        ends = line.within(start, edge + 2 * margin + slack(np.abs(start), np.abs(edge)))
        first, last = line.groups.searchsorted(ends) if line.repeats else training.rank(ends)
        self.first[:], self.length[:] = first, last - first


def weigh(line: Line, rule: Rule, windows: Windows) -> Estimates:
    """Apply the rule to each window, point by point."""
    found = Estimates.undefined(len(windows.at))
    for rows in _similar_lengths(rule, windows.length):
        found.put(rows, rule.estimates(_gather(line, windows.take((rows, None)))))
    return found


def average(
    line: Line, rule: Rule, at: Floats, folds: Ints | None, ranks: Ints | None, k: Ints | None = None
) -> Estimates:
    """Plain means from prefix sums, at a cost that does not depend on how many points they take.

    `ranks`, if known, saves locating the places. A column of several `k` gives a row of results for each.
    """
    training = line.training(folds)
    if rule.width is not None:
        low, high = training.rank(line.within(at, rule.width + slack(np.abs(at), rule.width)))
        return Estimates(training.total(low, high) / (high - low), 1 / (high - low), np.zeros(len(at), bool))
    at = at.clip(line.x[0], line.x[-1])
    sizes = training.size + np.zeros(len(at), np.intp)
    k = rule.neighbours(sizes) if k is None else np.minimum(k, sizes)
    first, radius = training.nearest(at, training.locate(at) if ranks is None else ranks, k)
    values, own = training.run_total(first, k) / k, 1 / k
    margin = slack(np.abs(at), radius)
    next_nearest = np.minimum(np.abs(training.x(first - 1) - at), training.x(first + k) - at)
    tied = np.nonzero(next_nearest <= radius + margin)
    if len(tied[0]):
        training = line.training(select(folds, tied[-1]))
        at, k, radius, margin = at[tied[-1]], k[tied], radius[tied], margin[tied]
        low, high = training.rank(line.within(at, radius + margin))
        low, high = np.minimum(low, first[tied]), np.maximum(high, first[tied] + k)
        values[tied], own[tied] = training.total(low, high) / (high - low), 1 / (high - low)
        if rule.exactly_k:
            inner = line.within(at, radius - margin, strictly=True)
            inner_low, inner_high = training.rank(inner).clip(low, high)
            nearer = inner_high - inner_low
            share = (k - nearer) / np.maximum(high - low - nearer, 1)
            edges = training.total(low, inner_low) + training.total(inner_high, high)
            values[tied] = (training.total(inner_low, inner_high) + share * edges) / k
            own[tied] = np.where(nearer > 0, 1, share) / k
    return Estimates(values, own, np.zeros(values.shape, bool))


def _similar_lengths(rule: Rule, lengths: Ints) -> Iterator[Ints]:
    """Blocks of rows whose windows are of much the same length, so that little is padding."""
    order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
    pieces, done = [], 0
    while done < len(order):
        count = block_rows(rule, int(lengths[order[done]]))
        pieces.append(slice(done, done + count))
        done += count
    return (order[piece] for piece in steps(pieces))


def _gather(line: Line, windows: Windows) -> Neighbourhoods:
    """The windows' arrays are columns here."""
    training, first, lengths, counts = line.training(windows.folds), windows.first, windows.length, None
    along = np.arange(lengths.max() + 1)
    index = first + np.minimum(along[:-1], lengths - 1)
    if line.repeats:
        ranks = training.rank(line.groups[first + np.minimum(along, lengths)])
        counts = np.diff(ranks).astype(float)
        x, y = line.x[line.groups[index]], training.total(ranks[:, :-1], ranks[:, 1:]) / counts.clip(1)
        absent = counts == 0
    else:
        positions = training.position(index)
        x, y, absent = line.x[positions], line.y[positions], along[:-1] >= lengths
    distances = np.abs(x - windows.start)
    np.putmask(distances, absent, np.inf)
    measures = windows.beyond, np.abs(windows.start), windows.k, windows.radius
    return Neighbourhoods(windows.at, x[:, :, None], y, distances, counts, *measures)
