"""Sums of w tʲ and w tʲ y over many stretches of sorted points at once."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.fast.sorted_points import Folded, SortedPoints
from regviz.work import checkpoint


class Frames(NamedTuple):
    """For each stretch, t = (x − origin) / unit. Given a peak, points weigh exp(peak · t − t²/2)."""

    origin: Floats
    unit: Floats
    peak: Floats | None

    def take(self, rows: Ints) -> "Frames":
        return Frames(self.origin[rows], self.unit[rows], None if self.peak is None else self.peak[rows])


def power_sums(
    points: SortedPoints | Folded, first: Ints, stop: Ints, frames: Frames, count: int, owner: Ints, cuts: Ints | None
) -> tuple[Floats, Floats]:
    """Sums (count, 2, stretches) over the points from first to stop, and sums (count, 2, pieces, m) between the cuts.

    `cuts` (pieces + 1, m) are indices of points, each column within the stretch that `owner` names.
    """
    lengths = stop - first + 1  # a spare slot leads each stretch, so that none is empty
    starts = np.cumsum(lengths) - lengths
    index = np.arange(lengths.sum()) + np.repeat(first - starts - 1, lengths)
    t = (points.x[index] - np.repeat(frames.origin, lengths)) / np.repeat(frames.unit, lengths)
    t[starts] = 0
    power = np.empty((2, len(t)))
    power[0] = 1 if frames.peak is None else np.exp(t * (np.repeat(frames.peak, lengths) - t / 2))
    power[0, starts] = 0
    np.multiply(power[0], points.ordinary_y[index], out=power[1])
    if points.weights is not None:
        power[0] *= points.weights[index]
    slots = np.empty((1, 0), np.intp) if cuts is None else cuts + (starts - first)[owner]
    totals, pieces = np.empty((count, 2, len(first))), np.empty((count, 2, len(slots) - 1, slots.shape[1]))
    for j in range(count):
        checkpoint()
        np.add.reduceat(power, starts, axis=1, out=totals[j])
        if cuts is not None:
            power[:, starts[1:]] = -totals[j, :, :-1]  # each stretch's running sum starts again from zero
            for row, piece in zip(power, pieces[j], strict=True):  # along an axis, cumsum holds the interpreter's lock
                running = row.cumsum().take(slots)
                np.subtract(running[1:], running[:-1], out=piece)
        power *= t
    return totals, pieces
