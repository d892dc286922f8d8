"""The distance r from each of a group's places a to its k-th nearest point.

From the group's centre, a point b is within r if ‖b‖² − 2a·b ≤ r² − ‖a‖², and the right side is nearly linear in a.
A plane through it at a few places shows which points are within r of every place, or of none. Only the shell between
them is then ranked. A place that turns out to lie too far from the plane is ranked among all the points.
"""

from dataclasses import replace

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import kth_smallest, select
from regviz.models.local.fast.groups import PAIRS, Group
from regviz.models.local.rounding import EPSILON, slack
from regviz.work import blocks

_PILOTS_PER_TERM = 4


class Radii:
    def __init__(self, group: Group, left: Floats, right: Floats, magnitude: Floats) -> None:
        self._group, self._left, self._right, self._magnitude = group, left, right, magnitude
        self._needed = np.zeros(len(group.index), bool)

    def of(self, k: Ints) -> tuple[Floats, Ints]:
        """Also the candidates that are within some place's radius, or tied with it."""
        radii, left = np.empty(len(k)), np.ones(len(k), bool)
        step = len(k) // (_PILOTS_PER_TERM * (len(self._group.x) + 1))
        if step > 2 and len(k) * len(self._needed) > PAIRS // 4:
            pilots = np.arange(0, len(k), step)
            radii[pilots], left[pilots] = self._ranked(pilots, k[pilots], np.s_[:]), False
            rows = np.flatnonzero(left)
            radii[rows], left[rows] = self._in_shell(rows, k[rows], pilots, radii[pilots])
        rows = np.flatnonzero(left)
        radii[rows] = self._ranked(rows, k[rows], np.s_[:])
        return radii, np.flatnonzero(self._needed)

    def _in_shell(self, rows: Ints, k: Ints, pilots: Ints, known: Floats) -> tuple[Floats, Bools]:
        """The radii, and where they are not to be had in this way."""
        group, lengths, right = self._group, self._left[:, -2], self._right
        design, heights = np.delete(self._left, -2, axis=1), known**2 - lengths[pilots]  # −2a and 1
        failed = np.zeros(len(rows)), np.ones(len(rows), bool)
        if not np.isfinite(heights).all():
            return failed
        plane = np.linalg.lstsq(design[pilots], heights)[0]
        leeway = 1.5 * np.abs(heights - design[pilots] @ plane).max()
        low, high = design[rows, :-1].min(axis=0), design[rows, :-1].max(axis=0)
        slopes = right[:-2] - plane[:-1, None]
        excess, spread = right[-1] - plane[-1] + (low + high) / 2 @ slopes, (high - low) / 2 @ np.abs(slopes)
        farthest = known.max() + 2 * np.sqrt(lengths.max())
        rounding = 8 * farthest * slack(self._magnitude.max(), farthest)
        rounding += 64 * EPSILON * (np.abs(design).max(axis=0) @ np.abs(plane))
        spread += leeway + rounding
        inner, shell = np.flatnonzero(excess < -spread), np.flatnonzero(np.abs(excess) <= spread)
        if not 0 < len(shell) < 0.8 * len(excess):
            return failed
        self._needed[inner], ranks = True, k - len(inner)
        if group.folds is not None and group.labels is not None:
            labels, folds = group.labels[inner], group.folds[rows]
            ranks += labels.searchsorted(folds, "right") - labels.searchsorted(folds)
        radii = self._ranked(rows, possible := ranks.clip(1, len(shell)), shell)
        return radii, ~(np.abs(radii**2 - lengths[rows] - design[rows] @ plane) <= leeway) | (possible != ranks)

    def _ranked(self, rows: Ints, ranks: Ints, columns: Ints | slice) -> Floats:
        """The distances of these ranks among some of the candidates."""
        group, left, right = self._group, self._left[rows], np.ascontiguousarray(self._right[:, columns])
        group = replace(group, folds=select(group.folds, rows), labels=select(group.labels, columns))
        radii, needed, magnitude = np.empty(len(rows)), self._needed[columns], self._magnitude[rows]
        height = max(len(right), PAIRS // 2 // len(needed))
        room = np.empty((min(height, len(rows)), len(needed)))
        for block in blocks(len(rows), height):
            squares = np.matmul(left[block], right, out=room[: block.stop - block.start])
            group.leave_out(squares, block, np.s_[:], np.inf)
            radii[block] = radius = np.sqrt(np.abs(kth_smallest(squares, ranks[block, None])[:, 0]))
            needed |= (squares <= ((radius + 2 * slack(magnitude[block], radius)) ** 2)[:, None]).any(axis=0)
        self._needed[columns] = needed
        return radii
