"""Basis functions that come at several scales, with a row for each scale so that they do not overlap."""

from collections.abc import Sequence

import numpy as np

from regviz.arrays import Floats
from regviz.figures.axis import Axis

_REACH = 0.4  # of a row, above and below its line
_NOTHING = 0.01  # of a function's peak


def in_rows(curves: Floats, levels: Sequence[int]) -> Floats:
    """Level j lies about the height −j. Each function is drawn only where it acts, so that it hides no other."""
    peaks = np.abs(curves).max(axis=1, keepdims=True)
    shares = curves / np.where(peaks > 0, peaks, 1)
    acts = np.abs(shares) > _NOTHING
    near = np.maximum.accumulate(acts, axis=1) & np.maximum.accumulate(acts[:, ::-1], axis=1)[:, ::-1]
    near[:, 1:] |= acts[:, :-1]
    near[:, :-1] |= acts[:, 1:]
    return np.where(near, _REACH * shares - np.array(levels[: len(curves)])[:, None], np.nan)


def level_axis(levels: Sequence[int]) -> Axis:
    count = max(levels) + 1
    return Axis(0.45 - count, 0.55, "Level", named=tuple((-level, str(level)) for level in range(count)))
