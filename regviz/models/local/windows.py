"""Predictions along a line, where the points that count at a place are a window of the sorted ones."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.line import Line
from regviz.models.local.rounding import slack
from regviz.models.local.rule import Estimates, Neighbourhoods, Rule
from regviz.models.local.space import block_rows, select
from regviz.work import steps


@dataclass
class Windows:
    """For each place, the positions from `low` up to `high` hold every point with any weight."""

    at: Floats
    folds: Ints | None
    start: Floats  # the nearest place within the data's range
    k: Ints
    radius: Floats  # from `start` to the k-th nearest point, or to the nearest if the width is fixed
    low: Ints
    high: Ints

    @classmethod
    def find(cls, line: Line, rule: Rule, at: Floats, folds: Ints | None) -> "Windows":
        training = line.training(folds)
        start = at.clip(line.x[0], line.x[-1])
        beyond, rank = np.abs(at - start), training.locate(start)
        k = rule.neighbours(training.size + np.zeros(len(at), np.intp))
        radius = training.nearest(start, rank, k)[1]
        width, edge, margin = rule.extent(radius, beyond, np.abs(start))
        if not rule.kernel.compact:
            nearest = radius if rule.width else training.nearest(start, rank, np.ones_like(k))[1]
            edge = nearest + rule.kernel.reach(nearest + beyond, width)
        reach = edge + 2 * margin + slack(np.abs(start), np.abs(edge))
        low, high = line.x.searchsorted(start - reach), line.x.searchsorted(start + reach, "right")
        return cls(at, folds, start, k, radius, low, np.maximum(low, high))

    def take(self, rows: Any) -> "Windows":
        columns: list[Any] = [select(getattr(self, field.name), rows) for field in fields(self)]
        return Windows(*columns)

    def candidates(self, line: Line) -> tuple[Ints, Ints]:
        """The first candidate and their number: in distinct x if some x repeat, and otherwise in ranks."""
        if len(line.groups) <= line.n:
            first, last = line.groups.searchsorted(self.low), line.groups.searchsorted(self.high)
        else:
            training = line.training(self.folds)
            first, last = training.rank(self.low), training.rank(self.high)
        return first, last - first


def weigh(line: Line, rule: Rule, windows: Windows) -> Estimates:
    """Apply the rule to each window, point by point."""
    found = Estimates.undefined(len(windows.at))
    first, lengths = windows.candidates(line)
    for rows in _similar_lengths(rule, lengths):
        near = _gather(line, windows.take((rows, None)), first[rows, None], lengths[rows, None])
        found.put(rows, rule.estimates(near))
    return found


def average(line: Line, rule: Rule, at: Floats, folds: Ints | None, k: Ints | None = None) -> Estimates:
    """Plain means from prefix sums, at a cost that does not depend on how many points they take.

    A column of several `k` gives a row of results for each.
    """
    training = line.training(folds)
    if rule.width is not None:
        reach = rule.width + slack(np.abs(at), rule.width)
        low, high = training.locate(at - reach), training.locate(at + reach, "right")
        return Estimates(training.total(low, high) / (high - low), 1 / (high - low), np.zeros(len(at), bool))
    at = at.clip(line.x[0], line.x[-1])
    sizes = training.size + np.zeros(len(at), np.intp)
    k = rule.neighbours(sizes) if k is None else np.minimum(k, sizes)
    first, radius = training.nearest(at, training.locate(at), k)
    values, own = training.total(first, first + k) / k, 1 / k
    margin = slack(np.abs(at), radius)
    next_nearest = np.minimum(np.abs(training.x(first - 1) - at), training.x(first + k) - at)
    tied = np.nonzero(next_nearest <= radius + margin)
    if len(tied[0]):
        training = line.training(select(folds, tied[-1]))
        at, k, radius, margin = at[tied[-1]], k[tied], radius[tied], margin[tied]
        low = np.minimum(training.locate(at - (radius + margin)), first[tied])
        high = np.maximum(training.locate(at + (radius + margin), "right"), first[tied] + k)
        values[tied], own[tied] = training.total(low, high) / (high - low), 1 / (high - low)
        if rule.exactly_k:
            inner_low = training.locate(at - (radius - margin), "right")
            inner_high = np.maximum(training.locate(at + (radius - margin)), inner_low)
            inner_low, inner_high = inner_low.clip(low, high), inner_high.clip(low, high)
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


def _gather(line: Line, windows: Windows, first: Ints, lengths: Ints) -> Neighbourhoods:
    """`windows`, `first` and `lengths` are columns."""
    training, counts = line.training(windows.folds), None
    along = np.arange(lengths.max() + 1)
    index = first + np.minimum(along[:-1], lengths - 1)
    if len(line.groups) <= line.n:
        ranks = training.rank(line.groups[first + np.minimum(along, lengths)])
        counts = np.diff(ranks).astype(float)
        x, y = line.x[line.groups[index]], training.total(ranks[:, :-1], ranks[:, 1:]) / counts.clip(1)
        absent = counts == 0
    else:
        positions = training.position(index)
        x, y, absent = line.x[positions], line.y[positions], along[:-1] >= lengths
    distances = np.abs(x - windows.start)
    np.putmask(distances, absent, np.inf)
    beyond, magnitude = np.abs(windows.at - windows.start), np.abs(windows.start)
    return Neighbourhoods(
        windows.at, x[:, :, None], y, distances, counts, beyond, magnitude, windows.k, windows.radius
    )
