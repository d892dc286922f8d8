"""Places that are close together share their candidates, and get their distances from one matrix product."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import PointCloud, select
from regviz.models.local.rounding import run_starts, slack
from regviz.models.local.weighting import Weighting
from regviz.work import checkpoint, steps

PAIRS = 2**20  # of a place and a point: fewer are not worth dividing
PLACES_PER_INPUT, MOST_PLACES = 64, 1024
MOST_INPUTS = 8  # with more, a box round some places rules out next to nothing
_LONG_FOLD = 400  # candidates


@dataclass
class Group:
    """Places and candidates, both in order of fold. Lengths are in the cloud's enlarged unit."""

    rows: Ints
    folds: Ints | None
    places: Floats  # (d, m)
    index: Ints
    labels: Ints | None
    x: Floats  # (d, w)
    reach: float  # every point this near to a place is a candidate

    def keeping(self, kept: Ints, reach: float) -> "Group":
        candidates = self.index[kept], select(self.labels, kept), self.x.take(kept, axis=1)
        return Group(self.rows, self.folds, self.places, *candidates, min(reach, self.reach))

    def halves(self) -> list["Group"]:
        middle = len(self.rows) // 2
        order = np.argpartition(self.places[np.ptp(self.places, axis=1).argmax()], middle)
        candidates = self.index, self.labels, self.x, self.reach
        return [
            Group(self.rows[half], select(self.folds, half), self.places.take(half, axis=1), *candidates)
            for half in (np.sort(order[:middle]), np.sort(order[middle:]))
        ]

    def by_fold(self) -> Iterator[tuple[Ints | slice, slice, "Group"]]:
        """Parts that have every pair that counts. Each long fold's candidates meet only the other folds' places."""
        starts = [] if self.labels is None else run_starts(self.labels).tolist()
        if self.folds is None or self.labels is None or len(self.index) < _LONG_FOLD * len(starts):
            yield np.s_[:], np.s_[:], self
            return
        for start, stop in steps(list(pairwise([*starts, len(self.index)]))):
            rows, own = np.flatnonzero(self.folds != self.labels[start]), slice(start, stop)
            places = self.rows[rows], None, self.places.take(rows, axis=1)
            yield rows, own, Group(*places, self.index[own], None, self.x[:, own], self.reach)

    def factors(self) -> tuple[Floats, Floats]:
        """Matrices (m, d + 2) and (d + 2, w) whose product is ‖a‖² − 2 a·b + ‖b‖², with a and b taken from a centre.

        Its error at a distance r is at most `rounding` times the type's epsilon.
        """
        a, centre = self.places - self._centre, self._centre
        left, right = np.ones((len(a) + 2, a.shape[1])), np.ones((len(a) + 2, self.x.shape[1]))
        b = np.subtract(self.x, centre, out=right[:-2])
        left[:-2], left[-2], right[-1] = -2 * a, np.einsum("dm,dm->m", a, a), np.einsum("dw,dw->w", b, b)
        return left.T, right

    def rounding(self, left: Floats, distance: Floats) -> Floats:
        bound: Floats = (len(self.x) + 4) / 2 * (2 * np.sqrt(left[:, -2]) + distance) ** 2
        return bound

    @cached_property
    def _centre(self) -> Floats:
        return medians(self.places)

    def leave_out(self, pairs: Any, rows: slice, columns: slice, value: float) -> None:
        """Put a value where a place meets a point of its own fold."""
        if self.folds is None or self.labels is None:
            return
        folds, labels = self.folds[rows], self.labels[columns]
        down = slice(folds.searchsorted(labels[0]), folds.searchsorted(labels[-1], "right"))
        along = slice(labels.searchsorted(folds[0]), labels.searchsorted(folds[-1], "right"))
        own = labels[0] == labels[-1] or folds[0] == folds[-1] or folds[down, None] == labels[along]
        np.copyto(pairs[down, along], value, where=own)


def medians(columns: Floats) -> Floats:
    middle = columns.shape[1] // 2
    return np.partition(columns, middle, axis=1)[:, middle, None]


def groups(
    cloud: PointCloud, weighting: Weighting, at: Floats, folds: Ints | None, widths: float, most: int = 4 * MOST_PLACES
) -> Iterator[Group]:
    """The leaves of a k-d tree of the places, whose folds must be in order. A Gaussian counts for so many widths."""
    index, labels = np.arange(len(cloud.y)), None
    if cloud.partition is not None and folds is not None:
        index, labels = cloud.partition.order, cloud.partition.labels[cloud.partition.order]
    places, x = cloud.enlarged(cloud.scaled(at)).T.copy(), cloud.columns.take(index, axis=1)
    whole = Group(np.arange(len(at)), folds, places, index, labels, x, np.inf)
    return _divided(whole, _Pruning(cloud, weighting, cloud.magnitude(at) / cloud.unit, widths), most)


class _Pruning(NamedTuple):
    cloud: PointCloud
    weighting: Weighting
    magnitude: Floats  # of each place
    widths: float


def _divided(group: Group, pruning: _Pruning, most: int) -> Iterator[Group]:
    checkpoint()
    (inputs, count), enough = group.places.shape, PLACES_PER_INPUT * len(group.places)
    k = int(pruning.weighting.neighbours(pruning.cloud.sizes(group.folds, count)).max())
    if len(group.index) > max(1000, 5 * k, PAIRS // 8 // count) and inputs <= MOST_INPUTS:
        group = _pruned(group, pruning, k)
        if np.linalg.norm(np.ptp(group.places, axis=1)) < 0.4 * group.reach:  # its halves would drop little
            enough = MOST_PLACES
    if count <= min(most, max(enough, PAIRS // len(group.index))):
        yield group
    else:
        for half in steps(group.halves()):
            yield from _divided(half, pruning, most)


def _pruned(group: Group, pruning: _Pruning, k: int) -> Group:
    """Without the points that are out of reach of the box round the places."""
    weighting, unit = pruning.weighting, pruning.cloud.unit
    low, high = group.places.min(axis=1, keepdims=True), group.places.max(axis=1, keepdims=True)
    offsets, radius = np.abs(group.x - (low + high) / 2), 0.0
    if not (weighting.width and weighting.kernel.compact):
        radius = _enclosing(np.einsum("dw,dw->w", offsets, offsets), k, group.labels) + np.linalg.norm(high - low) / 2
    reach = float(weighting.reach(radius * unit, pruning.widths)) / unit
    reach += 8 * float(slack(pruning.magnitude[group.rows].max(), reach)) + 1e-150
    offsets -= (high - low) / 2
    np.clip(offsets, 0, np.inf, out=offsets)
    kept = np.flatnonzero(np.einsum("dw,dw->w", offsets, offsets) <= reach * reach)
    if len(kept) > 0.95 * len(group.index):
        return replace(group, reach=min(reach, group.reach))
    return group.keeping(kept if len(kept) else np.arange(1), reach)


def _enclosing(squares: Floats, k: int, labels: Ints | None) -> Any:
    """A distance within which k points are left, whichever fold is taken out."""
    count = k if labels is None else k + 4 + k // 4
    while count <= len(squares):
        square = np.partition(squares, count - 1)[count - 1]
        inside = select(labels, squares <= square)
        if inside is None or len(inside) - np.diff(run_starts(inside), append=len(inside)).max() >= k:
            return np.sqrt(square)
        count = 2 * len(inside)
    return np.inf
