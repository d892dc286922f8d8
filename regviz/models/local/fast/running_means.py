"""The mean of the k nearest points for many k, from one search and a running sum."""

from dataclasses import replace

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.rounding import slack
from regviz.models.local.weighting import Neighbourhoods, Weighting
from regviz.work import steps


def means_of_nearest(weighting: Weighting, near: Neighbourhoods, ks: Ints) -> Floats:
    """Plain means (len(ks), m), from neighbourhoods that were found for the largest k."""
    order = np.argsort(near.distances, axis=1)
    distances, y = (np.take_along_axis(values, order, axis=1) for values in (near.distances, near.y))
    k = np.minimum(ks, near.k)
    radius = np.take_along_axis(distances, k - 1, axis=1)
    following = np.take_along_axis(distances, np.minimum(k, distances.shape[1] - 1), axis=1)
    means = np.take_along_axis(y.cumsum(axis=1), k - 1, axis=1) / k
    tied = following <= radius + slack(near.magnitude, radius)
    for column in steps(np.flatnonzero(tied.any(axis=0)).tolist()):
        smaller = replace(near, k=k[:, column, None], radius=radius[:, column, None])
        means[:, column] = weighting.estimates(smaller).values
    return np.transpose(means)
