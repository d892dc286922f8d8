"""Trees by brute force, in exact fractions."""

from fractions import Fraction
from itertools import pairwise

import numpy as np


def _mean(points):
    return sum(w * y for _, y, w in points) / sum(w for _, _, w in points)


def _sse(points):
    mean = _mean(points)
    return sum(w * (y - mean) ** 2 for _, y, w in points)


def _grown(points, depth, leaf):
    options = []
    for column in range(len(points[0][0]) if depth and _sse(points) else 0):
        for low, high in pairwise(sorted({x[column] for x, _, _ in points})):
            left, right = ([p for p in points if (p[0][column] <= low) == side] for side in (True, False))
            if min(len(left), len(right)) >= leaf:
                options.append((_sse(left) + _sse(right), column, (low + high) / 2, left, right))
    if not options:
        mean = _mean(points)
        return lambda _: mean
    _, column, threshold, *sides = min(options, key=lambda option: option[:3])
    left, right = (_grown(side, depth - 1, leaf) for side in sides)
    return lambda x: left(x) if x[column] <= threshold else right(x)


def _exact(x, y, weights):
    weights = np.ones(len(y)) if weights is None else weights
    rows = zip(np.asarray(x).tolist(), np.asarray(y).tolist(), np.asarray(weights).tolist(), strict=True)
    return [(row, Fraction(value), Fraction(weight)) for row, value, weight in rows]


def tree(x, y, weights, at, depth, leaf):
    return np.array(list(map(_grown(_exact(x, y, weights), depth, leaf), at.tolist())), float)


def boosting(x, y, weights, at, depth, leaf, trees, rate):
    points, rate = _exact(x, y, weights), Fraction(rate)
    predictions = [start := _mean(points)] * len(at)
    points = [(row, value - start, weight) for row, value, weight in points]
    for _ in range(trees):
        small = _grown(points, depth, leaf)
        points = [(row, value - rate * small(row), weight) for row, value, weight in points]
        predictions = [so_far + rate * small(row) for so_far, row in zip(predictions, at.tolist(), strict=True)]
    return np.array(predictions, float)
