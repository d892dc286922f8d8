"""Sweeps that sort or search once. The k nearest points are among the k + 1 nearest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import BLOCK
from regviz.models.local.fast.prefix_sums import average
from regviz.models.local.fast.router import Places, Router
from regviz.models.local.fast.running_means import means_of_nearest
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.rounding import run_starts
from regviz.models.local.weighting import Weighting
from regviz.models.scaling import Scaling
from regviz.models.score import Scoring, SweptScores
from regviz.models.weights import of_rows, total_weight, weighted
from regviz.work import blocks, steps

# Whether they are held out, some points' row numbers, and their predictions (len(ks), rows) less the offset of y.
Predicted = Iterator[tuple[bool, Ints, Floats]]


@np.errstate(all="ignore")
def sweep(weightings: Sequence[Weighting], scaling: Scaling | None, scoring: Scoring) -> SweptScores:
    x, y, partition, score, weights = scoring
    router, first = Router(x, y, scaling, partition, weights), weightings[0]
    train, folds = np.zeros(len(weightings)), np.zeros((len(weightings), partition.count))
    if first.width or first.span or any(replace(each, k=first.k) != first for each in weightings):
        for index, weighting in enumerate(steps(weightings)):
            train[index] = score.mean(y - router.at_points(weighting).values, weights)
            folds[index] = score.by_fold(y - router.at_points(weighting, held_out=True).values, partition, weights)
        return train, folds
    ks = np.array([min(each.k, len(y)) for each in weightings])
    each_k = _along_line if x.shape[1] == 1 and first.averages else _through_space
    for held_out, rows, values in each_k(router, first, ks):
        errors = weighted(score.errors(router.y[rows] - values), of_rows(weights, rows))
        if held_out:
            order = np.argsort(partition.labels[rows], kind="stable")
            starts = run_starts(labels := partition.labels[rows[order]])
            folds[:, labels[starts]] += np.add.reduceat(errors.take(order, axis=1), starts, axis=1)
        else:
            train += errors.sum(axis=1)
    return train / total_weight(weights, len(y)), folds / partition.totals(weights)


def _along_line(router: Router, weighting: Weighting, ks: Ints) -> Predicted:
    def means(points: SortedPoints, held_out: bool, rows: Ints, places: Places) -> Predicted:
        for block in blocks(len(rows), max(1, 2 * BLOCK // len(ks))):
            at, folds, ranks = places.take(block)
            yield held_out, rows[block], average(points, weighting, at[:, 0], folds, ranks, ks[:, None]).values

    for held_out in steps((False, True)):
        rows, places = router.own_places(held_out, sorts=True)
        starts = [0] if places.folds is None else run_starts(places.folds).tolist()
        if places.folds is None or len(starts) > min(len(ks), len(rows) // 500):
            yield from means(router.sorted, held_out, rows, places)
            continue
        for fold, (start, stop) in enumerate(steps(list(pairwise([*starts, len(rows)])))):  # each worth a copy
            own = places.take(slice(start, stop))._replace(folds=None)
            yield from means(router.sorted.without(fold), held_out, rows[start:stop], own)


def _through_space(router: Router, weighting: Weighting, ks: Ints) -> Predicted:
    """A few neighbours to spare let one search serve for the fit and, nearly always, for the point's fold too."""
    cloud, partition = router.cloud, router.partition
    assert partition is not None
    count, tested = min(cloud.with_spares(int(ks.max()), True), len(cloud.y)), partition.labels >= 0
    for near in router.search.ranked(replace(weighting, k=count), cloud.raw, None):
        yield False, near.rows, means_of_nearest(cloud, weighting, near, np.repeat(ks[:, None], len(near.rows), axis=1))
        folds, radius = partition.labels[near.rows], near.distances[:, count - 1]
        near, k = near.without(folds, partition.labels), np.minimum(ks[:, None], cloud.sizes(folds, len(folds)))
        whole = tested[near.rows] & (near.distances[np.arange(len(folds)), k.max(axis=0) - 1] <= radius)
        if whole.any():
            tested[near.rows[whole]] = False
            yield True, near.rows[whole], means_of_nearest(cloud, weighting, near.take(whole), k[:, whole])
    if len(rows := partition.order[tested[partition.order]]):
        folds = partition.labels[rows]
        for near in router.search.ranked(replace(weighting, k=int(ks.max())), cloud.raw[rows], folds):
            k = np.minimum(ks[:, None], cloud.sizes(folds[near.rows], len(near.rows)))
            yield True, rows[near.rows], means_of_nearest(cloud, weighting, near._replace(rows=rows[near.rows]), k)
