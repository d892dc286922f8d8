"""The mean of the k nearest points for many k, from one search and running sums."""

from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import PointCloud
from regviz.models.local.fast.search import Nearby
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import Weighting, by_distance
from regviz.models.weights import of_rows, weighted


def means_of_nearest(cloud: PointCloud, weighting: Weighting, near: Nearby, k: Ints) -> Floats:
    """Means (len(k), m) at some of the cloud's own points, for k (len(k), m or 1) of those nearby, nearest first."""
    distances, length = near.distances, near.distances.shape[1]
    start, beyond = cloud.start(cloud.raw[near.rows])
    magnitude, starts = cloud.magnitude(start), np.arange(0, distances.size, length)
    weights = of_rows(cloud.sample_weight, near.points)
    if weighting.by_distance:
        weights = weighted(by_distance(distances + beyond, magnitude), weights)
    totals = np.cumsum(weighted(cloud.y.take(near.points), weights), axis=1)
    masses = None if weights is None else np.cumsum(weights, axis=1)

    def up_to(sums: Floats | None, count: Ints, starts: Ints) -> Floats:
        return count.astype(float) if sums is None else np.where(count > 0, sums.take(starts + count - 1), 0)

    def kth(values: Any) -> Any:
        return values.take(k[:, 0] - 1, axis=1).T if k.shape[1] == 1 else values.take(k + (starts - 1))

    means: Floats = kth(totals) / (k if masses is None else kth(masses))
    ties, reach = np.zeros(distances.shape, bool), distances + slack(magnitude, distances)
    np.less_equal(distances.ravel()[1:], reach.ravel()[:-1], out=ties.ravel()[:-1])  # with the next point
    ties[:, -1] = False
    if (ties := kth(ties)).any():
        tied = np.nonzero(ties)
        k, starts = np.broadcast_to(k, ties.shape)[tied], starts[tied[1]]
        radius = distances.take(starts + k - 1)
        margin = slack(magnitude[tied[1], 0], radius)
        nearer, within = (
            _count_up_to(distances, starts, end) for end in (np.nextafter(radius - margin, -1), radius + margin)
        )
        share = (k - nearer) / (within - nearer) if weighting.exactly_k else 1
        total, mass = (
            (1 - share) * up_to(sums, nearer, starts) + share * up_to(sums, within, starts) for sums in (totals, masses)
        )
        means[tied] = total / mass
    return means


def _count_up_to(distances: Floats, starts: Ints, end: Floats) -> Ints:
    """A binary search in each of some sorted rows."""
    count, step = np.zeros_like(starts), 1 << distances.shape[1].bit_length()
    while step := step >> 1:
        trial = np.minimum(count + step, distances.shape[1])
        count = np.where(distances.take(starts + trial - 1) <= end, trial, count)
    return count
