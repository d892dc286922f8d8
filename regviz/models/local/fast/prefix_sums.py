"""Means along one input as differences of prefix sums, at a cost that does not depend on their length."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.cloud import select
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import LocalEstimates, Weighting


def average(
    points: SortedPoints,
    weighting: Weighting,
    at: Floats,
    folds: Ints | None,
    ranks: Ints | None,
    k: Ints | None = None,
) -> LocalEstimates:
    """`ranks`, if known, saves locating the places. A column of several `k` gives a row of results for each."""
    training = points.training(folds)
    if weighting.width is not None:
        low, high = training.rank(points.within(at, weighting.width + slack(np.abs(at), weighting.width)))
        mass = training.mass(low, high)
        return LocalEstimates(training.total(low, high) / mass, 1 / mass, np.zeros(len(at), bool))
    at = at.clip(points.x[0], points.x[-1])
    sizes = np.atleast_1d(training.size)
    k = weighting.neighbours(sizes) if k is None else np.minimum(k, sizes)
    first, radius, following = training.nearest(at, training.locate(at) if ranks is None else ranks, k)
    mass = k if points.weights is None else training.mass(first, first + k)
    values, own = training.run_total(first, k) / mass, np.broadcast_to(1 / mass, first.shape)
    margin = slack(np.abs(at), radius)
    if (ties := following <= radius + margin).any():
        tied, k, own = np.nonzero(ties), np.broadcast_to(k, ties.shape), own.copy()
        training = points.training(select(folds, tied[-1]))
        at, k, radius, margin = at[tied[-1]], k[tied], radius[tied], margin[tied]
        low, high = training.rank(points.within(at, radius + margin))
        low, high = np.minimum(low, first[tied]), np.maximum(high, first[tied] + k)
        mass = training.mass(low, high)
        values[tied], own[tied] = training.total(low, high) / mass, 1 / mass
        if weighting.exactly_k:
            inner = points.within(at, radius - margin, strictly=True)
            inner_low, inner_high = training.rank(inner).clip(low, high)
            nearer = inner_high - inner_low
            share = (k - nearer) / np.maximum(high - low - nearer, 1)
            edges = training.total(low, inner_low) + training.total(inner_high, high)
            inner_mass = training.mass(inner_low, inner_high)
            mass = k if points.weights is None else inner_mass + share * (mass - inner_mass)
            values[tied] = (training.total(inner_low, inner_high) + share * edges) / mass
            own[tied] = np.where(nearer > 0, 1, share) / mass
    return LocalEstimates(values, own, np.zeros(values.shape, bool))
