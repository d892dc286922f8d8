"""Sweeps that sort or search once."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models import tuning
from regviz.models.local.cloud import BLOCK
from regviz.models.local.fast.prefix_sums import average
from regviz.models.local.fast.router import Router, Targets
from regviz.models.local.fast.running_means import means_of_nearest
from regviz.models.local.fast.search import Nearby
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.rounding import run_starts
from regviz.models.local.weighting import Weighting
from regviz.models.score import Scoring, SweptScores
from regviz.models.weights import of_rows, total_weight, weighted
from regviz.work import blocks, steps

# Whether they are held out, some points' row numbers, and their predictions (len(ks), rows) less the offset of y.
Predicted = Iterator[tuple[bool, Ints, Floats]]


def sweep_each(weightings: Sequence[Weighting], router: Router, scoring: Scoring) -> SweptScores:
    _, y, partition, score, weights = scoring
    train, folds = np.full(len(weightings), np.nan), np.empty((len(weightings), partition.count))
    for index, weighting in enumerate(steps(weightings)):
        if not tuning.is_under_way():
            train[index] = score.mean(y - router.at_points(weighting).values, weights)
        folds[index] = score.by_fold(y - router.at_points(weighting, held_out=True).values, partition, weights)
    return train, folds


@np.errstate(all="ignore")
def sweep_k(weighting: Weighting, values: Sequence[int], router: Router, scoring: Scoring) -> SweptScores:
    """The k nearest points are among the k + 1 nearest."""
    x, y, partition, score, weights = scoring
    ks = np.array([min(k, len(y)) for k in values])
    train, folds = np.zeros(len(ks)), np.zeros((len(ks), partition.count))
    each_k = _along_line if x.shape[1] == 1 and weighting.averages else _through_space
    for held_out, rows, means in each_k(router, weighting, ks):
        errors = weighted(score.errors(router.y[rows] - means), of_rows(weights, rows))
        if held_out:
            order = np.argsort(partition.labels[rows], kind="stable")
            starts = run_starts(labels := partition.labels[rows[order]])
            folds[:, labels[starts]] += np.add.reduceat(errors.take(order, axis=1), starts, axis=1)
        else:
            train += errors.sum(axis=1)
    train /= np.nan if tuning.is_under_way() else total_weight(weights, len(y))
    return train, folds / partition.totals(weights)


def _along_line(router: Router, weighting: Weighting, ks: Ints) -> Predicted:
    def means(points: SortedPoints, held_out: bool, rows: Ints, places: Targets) -> Predicted:
        for block in blocks(len(rows), max(1, 2 * BLOCK // len(ks))):
            (at, folds, ranks), numbers = places.take(block).distinct()
            values = average(points, weighting, at[:, 0], folds, ranks, ks[:, None]).values
            yield held_out, rows[block], values if len(at) == len(numbers) else values.take(numbers, axis=1)

    for held_out in steps((True,) if tuning.is_under_way() else (False, True)):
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
    count, waiting = min(cloud.with_spares(int(ks.max()), True), len(cloud.y)), partition.labels >= 0

    def ranked(k: int, rows: Ints, folds: Ints | None) -> Iterator[Nearby]:
        for near in router.search.nearby(replace(weighting, k=k), cloud.raw[rows], folds):
            in_order = (near.distances[:, 1:] >= near.distances[:, :-1]).all()
            ranking = near if in_order else near.ordered(np.argsort(near.distances, axis=1))
            yield ranking._replace(rows=rows[near.rows])

    def means(near: Nearby, folds: Ints | None) -> Floats:
        sizes = cloud.sizes(folds, len(near.rows))
        k = ks[:, None] if ks.max() <= sizes.min() else np.minimum(ks[:, None], sizes)
        return means_of_nearest(cloud, weighting, near, k)

    for near in ranked(count, np.arange(len(cloud.y)), None):
        if not tuning.is_under_way():
            yield False, near.rows, means(near, None)
        folds = partition.labels[near.rows]
        own = partition.labels.take(near.points) == folds[:, None]
        whole = count - own[:, :count].sum(axis=1) >= np.minimum(ks.max(), cloud.sizes(folds, len(folds)))
        if (whole := whole & waiting[near.rows]).any():
            np.putmask(near.distances, own, np.inf)
            near = near.take(whole).ordered(np.argsort(own[whole], axis=1, kind="stable"))
            waiting[near.rows] = False
            yield True, near.rows, means(near, folds[whole])
    if len(rows := partition.order[waiting[partition.order]]):
        for near in ranked(int(ks.max()), rows, partition.labels[rows]):
            yield True, near.rows, means(near, partition.labels[near.rows])
