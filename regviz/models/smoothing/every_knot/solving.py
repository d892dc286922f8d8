"""From a model's settings to the splines of some sets of points."""

import math
from typing import TYPE_CHECKING

import numpy as np

from regviz.arrays import Floats
from regviz.models.grams import deviations
from regviz.models.partition import Partition
from regviz.models.smoothing.every_knot.banded import INTERPOLATING, STRAIGHT, BandedSystem, Smoothed, Smoother
from regviz.models.smoothing.every_knot.choosing import levels_for_freedom, smoothed_by_gcv
from regviz.models.smoothing.every_knot.knots import Knots, Ranking
from regviz.models.smoothing.every_knot.reinsch import reinsch_heights
from regviz.models.smoothing.span import Span
from regviz.models.weights import Weights, weighted
from regviz.work import blocks

if TYPE_CHECKING:
    from regviz.models.smoothing.spline import SmoothingSpline

_AT_ONCE = 12_000  # values of all the sets together, so that their equations stay in the cache


def _whole(knots: Knots, levels: Floats) -> Smoothed:
    return BandedSystem(knots, levels).smoothed()


def _heights_alone(knots: Knots, levels: Floats) -> Smoothed:
    heights = reinsch_heights(knots, levels)
    return _whole(knots, levels) if heights is None else Smoothed.of(knots, heights[:, :, None])


def solved(model: "SmoothingSpline", knots: Knots, span: Span, smooth: Smoother = _whole) -> tuple[Floats, Smoothed]:
    """Each set's level, and its spline."""
    if model.penalty == 0:
        levels = np.full(len(knots.totals), INTERPOLATING)
    elif model.penalty is not None:
        levels = math.log(model.penalty) - 3 * math.log(span.length) - np.log(knots.totals)
        levels = np.clip(levels, INTERPOLATING, STRAIGHT)
    elif model.freedom is not None:
        levels = levels_for_freedom(knots, model.freedom)
    else:
        return smoothed_by_gcv(knots, span, smooth)
    return levels, smooth(knots, levels)


def held_out(model: "SmoothingSpline", x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
    """The folds together, on the same knots: a point that is held out has no weight, and so bends nothing."""
    span, (heights, centre, spread) = model.span_of(x), deviations(y)
    ranking, columns = Ranking(x[:, 0], span.low, span.length), np.column_stack((x[:, 1:], heights))
    predictions, labels = np.full(len(y), np.nan), partition.labels
    for folds in blocks(partition.count, max(_AT_ONCE // columns.size, 1)):
        trains = 1.0 * (labels != np.arange(folds.start, folds.stop)[:, None])
        knots = ranking.gathered(columns, weighted(trains, weights))
        if knots.distinct.min() < 2:
            return None
        smoothed = solved(model, knots, span, _heights_alone)[1]
        rows = ((labels >= folds.start) & (labels < folds.stop)).nonzero()[0]
        sets = labels[rows] - folds.start
        apart = -smoothed.derivatives[sets, ranking.knot[rows], 0]
        apart[:, :-1] += x[rows, 1:]
        predictions[rows] = centre - spread * np.vecdot(apart, smoothed.mixes[sets])
    return predictions
