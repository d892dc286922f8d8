"""The models as the manual defines them, one place at a time, in exact or 400-digit arithmetic.

Inputs are read as the decimals they print as, so 0.2 is exactly midway between 0.1 and 0.3.
"""

import math
from fractions import Fraction
from itertools import combinations_with_replacement

import mpmath
import numpy as np

from regviz.models.local import JoinTheDots, NearestNeighbors

SHAPES = {
    "gaussian": lambda u: mpmath.exp(-(u**2) / 2),
    "epanechnikov": lambda u: max(1 - u**2, 0),
    "tricube": lambda u: max(1 - u**3, 0) ** 3,
}


def defined(model, x, y, at):
    """The predictions of a model whose width or k is given, and which does not standardize."""
    points, outputs = _decimals(x), [Fraction(float(value)) for value in y]
    with mpmath.workdps(400):
        return np.array([float(_predict(model, points, outputs, place)) for place in _decimals(at)])


def _decimals(x):
    return [[Fraction(repr(value)) for value in row] for row in np.reshape(x, (len(x), -1)).astype(float).tolist()]


def _predict(model, points, y, place):
    if isinstance(model, JoinTheDots):
        return _joined([point[0] for point in points], y, place[0])
    offsets = [[a - b for a, b in zip(point, place, strict=True)] for point in points]
    squares = [sum(part**2 for part in offset) for offset in offsets]
    if isinstance(model, NearestNeighbors):
        return _fitted(_neighbour_weights(model, squares), offsets, y, 0)
    weights = _kernel_weights(model, squares)
    if model.width is None and not any(weights):
        return _fitted([int(square == min(squares)) for square in squares], offsets, y, 0)
    return _fitted(weights, offsets, y, getattr(model, "degree", 0))


def _joined(x, y, place):
    left = max((value for value in x if value <= place), default=min(x))
    right = min((value for value in x if value >= place), default=max(x))
    low, high = (sum(b for a, b in zip(x, y, strict=True) if a == end) / x.count(end) for end in (left, right))
    return low if left == right else low + (high - low) * (place - left) / (right - left)


def _neighbour_weights(model, squares):
    k = min(model.k, len(squares))
    edge = sorted(squares)[k - 1]
    share = Fraction(k - sum(square < edge for square in squares), squares.count(edge))
    weights = [1 if square < edge else share * (square == edge) for square in squares]
    if model.weights == "uniform":
        return weights
    if 0 in squares:
        return [int(square == 0) for square in squares]
    return [_real(weight) / mpmath.sqrt(_real(square)) for weight, square in zip(weights, squares, strict=True)]


def _kernel_weights(model, squares):
    if model.width is not None:
        edge = Fraction(repr(model.width)) ** 2
    else:
        k = getattr(model, "k", None) or math.ceil(Fraction(repr(model.span)) * len(squares))
        edge = sorted(squares)[min(k, len(squares)) - 1]
    if model.kernel not in SHAPES:
        return [int(square <= edge) for square in squares]
    weights = [SHAPES[model.kernel](mpmath.sqrt(_real(square / edge))) if edge else 0 for square in squares]
    least = max(weights) * mpmath.exp(-460)
    return [weight * (weight > least) for weight in weights]


def _fitted(weights, offsets, y, degree):
    kept = [row for row, weight in enumerate(weights) if weight]
    if not kept:
        return math.nan
    powers = [p for d in range(degree + 1) for p in combinations_with_replacement(range(len(offsets[0])), d)]
    design = mpmath.matrix([[_real(math.prod(offsets[row][j] for j in p)) for p in powers] for row in kept])
    plain = design.T * design
    if not abs(mpmath.det(plain) if all(plain[j, j] for j in range(len(powers))) else 0) > 1e-200:
        return _fitted(weights, offsets, y, degree - 1)
    weighted = design.T * mpmath.diag([_real(weights[row] / max(weights)) for row in kept])
    return mpmath.lu_solve(weighted * design, weighted * mpmath.matrix([_real(y[row]) for row in kept]))[0]


def _real(value):
    return mpmath.mpf(value.numerator) / value.denominator if isinstance(value, Fraction) else mpmath.mpf(value)
