"""Chooses, place by place, between a shortcut and weighing the points one by one."""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.cloud import BLOCK, select
from regviz.models.local.fast.gauss_transform import expand
from regviz.models.local.fast.prefix_sums import average
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.fast.windows import Windows, weigh
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks, steps

SHORT_WINDOW = 24
WORTH_A_SERIES = 30_000  # pairs
FINENESSES = (1, 8, 64, 512)


def along_line(
    points: SortedPoints, weighting: Weighting, at: Floats, folds: Ints | None, ranks: Ints | None = None
) -> LocalEstimates:
    found = LocalEstimates.undefined(len(at))
    if weighting.averages:
        for block in blocks(len(at), BLOCK // 2):
            found.put(block, average(points, weighting, at[block], select(folds, block), select(ranks, block)))
        return found
    windows = Windows.find(points, weighting, at, folds)
    long = _suit_a_series(weighting, windows)
    rows = np.flatnonzero(long)
    for fineness in FINENESSES:
        if fineness > 1 and folds is not None:
            rows = _refit_costly_folds(points, weighting, windows, rows, found)
        if windows.length[rows].sum() * (1 + weighting.degree) < WORTH_A_SERIES:
            break
        rows = expand(points, weighting, windows, rows, fineness, found)
    if len(rows := np.concatenate((rows, np.flatnonzero(~long)))):
        found.put(rows, weigh(points, weighting, windows.take(rows)))
    return found


def _suit_a_series(weighting: Weighting, windows: Windows) -> Bools:
    width, _, margin = windows.extent(weighting)
    long = windows.length > SHORT_WINDOW // (1 + weighting.degree)
    return long & (width > 2 * margin) & (not weighting.by_distance)


def _refit_costly_folds(
    points: SortedPoints, weighting: Weighting, windows: Windows, rows: Ints, found: LocalEstimates
) -> Ints:
    """Where a fold is most of the points nearby, all less the fold is rounding alone. Returns the rest."""
    assert windows.folds is not None
    folds = windows.folds[rows]
    costly = np.bincount(folds, windows.length[rows]) > 10 * points.n + WORTH_A_SERIES
    for fold in steps(np.flatnonzero(costly).tolist()):
        own = rows[folds == fold]
        found.put(own, along_line(points.without(fold), weighting, windows.at[own], None))
    return rows[~costly[folds]]
