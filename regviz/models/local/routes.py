"""Chooses, place by place, between a shortcut and weighing the points one by one."""

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.line import Line
from regviz.models.local.moments import MOST_TERMS, by_products
from regviz.models.local.polynomials import term_count
from regviz.models.local.rule import Estimates, Rule
from regviz.models.local.series import expand
from regviz.models.local.space import BLOCK, Space, select
from regviz.models.local.windows import Windows, average, weigh
from regviz.work import blocks, steps

FEW_PAIRS = 8000  # of a place and a point: below this, weighing them all beats any preparation
SHORT_WINDOW = 24
WORTH_A_SERIES = 30_000  # pairs
FINENESSES = (1, 8, 64, 512)


def through_space(space: Space, rule: Rule, at: Floats, folds: Ints | None) -> Estimates:
    n, inputs = space.x.shape
    # A kernel that stops is better served by a search, unless it has a polynomial to fit to most points.
    dense = not rule.kernel.compact or (rule.degree and (n <= 1500 or (rule.span or 0) > 0.1))
    if not dense or len(at) * n <= FEW_PAIRS or term_count(inputs, rule.degree) > MOST_TERMS:
        return space.estimate(rule, at, folds)
    found, trusted = by_products(space, rule, at, folds)
    if not trusted.all():
        found.put(~trusted, space.estimate(rule, at[~trusted], select(folds, ~trusted)))
    return found


def along_line(line: Line, rule: Rule, at: Floats, folds: Ints | None, ranks: Ints | None = None) -> Estimates:
    found = Estimates.undefined(len(at))
    if rule.averages:
        for block in blocks(len(at), BLOCK // 2):
            found.put(block, average(line, rule, at[block], select(folds, block), select(ranks, block)))
        return found
    windows = Windows.find(line, rule, at, folds)
    long = _suit_a_series(rule, windows)
    rows = np.flatnonzero(long)
    for fineness in FINENESSES:
        if fineness > 1 and folds is not None:
            rows = _refit_costly_folds(line, rule, windows, rows, found)
        if windows.length[rows].sum() * (1 + rule.degree) < WORTH_A_SERIES:
            break
        rows = expand(line, rule, windows, rows, fineness, found)
    if len(rows := np.concatenate((rows, np.flatnonzero(~long)))):
        found.put(rows, weigh(line, rule, windows.take(rows)))
    return found


def _suit_a_series(rule: Rule, windows: Windows) -> Bools:
    width, _, margin = windows.extent(rule)
    long = windows.length > SHORT_WINDOW // (1 + rule.degree)
    return long & (width > 2 * margin) & (not rule.by_distance)


def _refit_costly_folds(line: Line, rule: Rule, windows: Windows, rows: Ints, found: Estimates) -> Ints:
    """Where a fold is most of the points nearby, all less the fold is rounding alone. Returns the rest."""
    assert line.partition is not None and windows.folds is not None
    folds = windows.folds[rows]
    costly = np.bincount(folds, windows.length[rows]) > 10 * line.n + WORTH_A_SERIES
    for fold in steps(np.flatnonzero(costly).tolist()):
        training, own = line.partition.training(fold), rows[folds == fold]
        rest = Line(line.x[training], line.y[training], None)
        found.put(own, along_line(rest, rule, windows.at[own], None))
    return rows[~costly[folds]]
