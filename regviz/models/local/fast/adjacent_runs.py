"""Joining the dots without each fold, from one sort: a run of one fold's points lies between two of others."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.fast.sorted_points import SortedPoints, TrainingSet
from regviz.models.local.interpolation import BLOCK, joined
from regviz.models.local.rounding import offset, run_numbers, run_starts
from regviz.models.partition import Partition
from regviz.models.weights import Weights
from regviz.work import blocks


def held_out_dots(x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats:
    common = offset(y)
    points, predictions = SortedPoints(x[:, 0], y - common, partition, weights), np.full(len(y), np.nan)
    assert points.partition is not None
    labels, n = points.partition.labels, points.n
    starts = np.append(run_starts(labels), n)
    runs = run_numbers(starts[:-1], n)
    tested = points.folded.members[partition.bounds[0] :] if points.repeats else np.flatnonzero(labels >= 0)
    for block in blocks(len(tested), BLOCK):
        positions = tested[block]
        left, right = starts[runs[positions]] - 1, starts[runs[positions] + 1]
        left, right = np.where(left < 0, right, left), np.where(right == n, left, right)
        training = points.training(labels[positions] if points.repeats else None)
        heights = joined(points.x[positions], *_dot(training, left), *_dot(training, right))
        predictions[points.order[positions]] = heights + common
    return predictions


def _dot(training: TrainingSet, position: Ints) -> tuple[Floats, Floats]:
    """The x of a training point, and the mean y of all the training points there."""
    points = training.points
    x = points.x[position]
    if not points.repeats:
        return x, points.y[position]
    low, high = training.locate(x), training.locate(x, "right")
    return x, training.total(low, high) / training.mass(low, high)
