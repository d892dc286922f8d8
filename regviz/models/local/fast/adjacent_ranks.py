"""Joining the dots without each fold, from one sort: a held-out point lies between two adjacent training ranks."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.fast.sorted_points import SortedPoints, TrainingSet
from regviz.models.local.interpolation import BLOCK, joined
from regviz.models.local.rounding import offset
from regviz.models.partition import Partition
from regviz.models.weights import Weights
from regviz.work import blocks


def held_out_dots(x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats:
    common = offset(y)
    points, predictions = SortedPoints(x[:, 0], y - common, partition, weights), np.full(len(y), np.nan)
    tested = partition.bounds[0]
    positions, folds = points.folded.members[tested:], points.folded.labels[tested:]
    ranks = points.folded.ranks[tested:]
    for block in blocks(len(positions), BLOCK):
        training, at = points.training(folds[block]), points.x[positions[block]]
        after = ranks[block]
        left = _dot(training, np.maximum(after - 1, 0))
        right = _dot(training, np.minimum(after, training.size - 1))
        predictions[points.order[positions[block]]] = joined(at, *left, *right) + common
    return predictions


def _dot(training: TrainingSet, rank: Ints) -> tuple[Floats, Floats]:
    """The x of a training point, and the mean y of all the training points there."""
    points, position = training.points, training.position(rank)
    x = points.x[position]
    if not points.repeats:
        return x, points.y[position]
    low, high = training.locate(x), training.locate(x, "right")
    return x, training.total(low, high) / training.mass(low, high)
