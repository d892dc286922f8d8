"""Boosting on one input, with every cut of every fold weighed at each level."""

from collections.abc import Sequence

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.trees.fast.runs import NO_GAIN, Entries, first_best
from regviz.models.trees.fast.staircases import Staircases
from regviz.work import steps

Leaves = tuple[Ints, Floats]  # of one or more stages, each in every fold: the cut at which each ends, and its value


def centred(entries: Entries) -> tuple[Floats, Floats]:
    """Each fold's mean y, and each entry's weighted residual from it."""
    starts = entries.bounds[:-1]
    means = np.add.reduceat(entries.sums, starts) / np.add.reduceat(entries.weights, starts)
    return entries.centre + entries.unit * means, entries.sums - entries.weights * means.repeat(np.diff(entries.bounds))


@np.errstate(divide="ignore", invalid="ignore")  # at the cuts that there are already
def boost_runs(entries: Entries, residuals: Floats, trees: int, depth: int, leaf: int, rate: float) -> list[Leaves]:
    """At this size the cost is in the number of calls, so the root's are made once."""
    weights, weight_before, bounds = entries.weights, entries.weight_before, entries.bounds
    weight, numbers, slopes = weight_before[:-1], np.arange(len(weights)), rate * weights
    total_before, is_root = np.zeros(len(weight_before)), np.zeros(len(weight_before), bool)
    total, running, is_root[bounds] = total_before[:-1], total_before[1:], True

    def sides(starts: Ints, ends: Ints, sizes: Ints) -> tuple[Floats, Floats, Floats]:
        """The nodes' weights; each cut's weight on the left, and that times the one on the right."""
        lows, highs = weight_before[starts], weight_before[ends]
        left, spread = weight - lows.repeat(sizes), highs.repeat(sizes)
        spread -= weight
        spread *= left
        if leaf > 1:
            firsts, lasts = entries.allowed(starts, ends, leaf)
            spread[(numbers < firsts.repeat(sizes)) | (numbers > lasts.repeat(sizes))] = np.inf
        highs -= lows
        return highs, left, spread

    roots, root_sizes, stages = bounds[:-1], np.diff(bounds), []
    root_spread = sides(roots, bounds[1:], root_sizes)[2]
    root_spread[roots] = np.inf
    for _ in steps(range(trees)):
        np.add.accumulate(residuals, out=running)
        gains, is_cut, starts, sizes = total * total, is_root.copy(), roots, root_sizes  # a fold's residuals sum to 0
        gains /= root_spread
        for level in range(1, depth + 1):
            is_cut[first_best(gains, starts, sizes)] = True
            cuts = is_cut.nonzero()[0]
            starts, ends = cuts[:-1], cuts[1:]
            sizes = ends - starts
            if level < depth:
                wholes, left, spread = sides(starts, ends, sizes)
                lows = total_before[starts]
                left *= ((total_before[ends] - lows) / wholes).repeat(sizes)
                np.subtract(total, lows.repeat(sizes), out=gains)
                gains -= left
                gains *= gains
                gains /= spread
                gains[starts] = NO_GAIN  # to choose one of these is not to split
        values = np.add.reduceat(residuals, starts)
        values /= np.add.reduceat(weights, starts)
        added = values.repeat(sizes)
        added *= slopes
        residuals -= added
        stages.append((ends, values))
    return stages


def by_fold(entries: Entries, stages: Sequence[Leaves]) -> Staircases:
    """The first fold's trees, then the second's, and so on."""
    ends = np.concatenate([np.empty(0, np.intp), *(ends for ends, _ in stages)])
    values = np.concatenate([np.empty(0), *(values for _, values in stages)])
    if (folds := len(entries.bounds) - 1) > 1:
        owners = np.arange(folds, dtype=np.uint16).repeat(np.diff(entries.bounds))
        order = owners[ends - 1].argsort(kind="stable")  # a radix sort, for a narrow type
        ends, values = ends[order], values[order]
    within = np.ones(entries.bounds[-1] + 1, np.int32)  # these trees are never pruned
    within[entries.bounds] = 0
    return entries.staircases(ends, entries.unit * values, np.ones(len(ends)), within[ends])
