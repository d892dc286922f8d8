"""Applies a rule to a set of points by the quickest exact route."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.line import Line
from regviz.models.local.rounding import offset, run_numbers, run_starts
from regviz.models.local.routes import FEW_PAIRS, along_line, through_space
from regviz.models.local.rule import Estimates, Rule
from regviz.models.local.space import BLOCK, Space, means_of_nearest, select
from regviz.models.local.windows import average
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.work import blocks


class Engine:
    """At least one point, and perhaps their folds. With one input the rule's width must be in x's units."""

    def __init__(
        self, x: Floats, y: Floats, scaling: Scaling | None = None, partition: Partition | None = None
    ) -> None:
        self.x, self.partition, self.offset = x, partition, offset(y)
        self.y = y - self.offset if self.offset else y
        self.space = Space(x, self.y, scaling if x.shape[1] > 1 else None, partition)

    @cached_property
    def line(self) -> Line:
        return Line(self.x[:, 0], self.y, self.partition)

    def estimate(self, rule: Rule, at: Floats) -> Estimates:
        """Predictions from all the points."""
        return self._estimate(rule, at, None)

    def at_points(self, rule: Rule, *, held_out: bool = False) -> Estimates:
        """Predictions at the points themselves, from all of them or from those outside each one's fold."""
        found = Estimates.undefined(len(self.y))
        sorts = self._sorts(len(self.y))
        rows, folds = self._points_in_order(held_out, sorts)
        at = self.x[rows]
        if sorts and self.line.repeats:
            firsts = run_starts(at[:, 0]) if folds is None else run_starts(at[:, 0], folds)
            distinct = self._estimate(rule, at[firsts], select(folds, firsts))
            found.put(rows, distinct.take(run_numbers(firsts, len(rows))))
        else:
            found.put(rows, self._estimate(rule, at, folds))
        return found

    @np.errstate(all="ignore")
    def each_k(self, rule: Rule, ks: Ints, *, held_out: bool = False) -> Floats:
        """`at_points` for several k at once, as a row of predictions each."""
        values = np.full((len(ks), len(self.y)), np.nan)
        rows, folds = self._points_in_order(held_out, sorts=self.x.shape[1] == 1)
        at = self.x[rows]
        if self.x.shape[1] == 1:
            for block in blocks(len(rows), max(1, BLOCK // 2 // len(ks))):
                found = average(self.line, rule, at[block, 0], select(folds, block), ks[:, None])
                values[:, rows[block]] = found.values
        else:
            for part, near in self.space.search(replace(rule, k=int(ks.max())), at, folds):
                values[:, rows[part]] = means_of_nearest(rule, near, ks)
        values += self.offset
        return values

    def _points_in_order(self, held_out: bool, sorts: bool) -> tuple[Ints, Ints | None]:
        """Row numbers in the order that searches like best; if held out, with their folds."""
        if not held_out or self.partition is None:
            return self.line.order if sorts else np.arange(len(self.y)), None
        rows = self.line.order[self.line.folded.members] if sorts else self.partition.order
        rows = rows[self.partition.bounds[0] :]
        return rows, self.partition.labels[rows]

    def _sorts(self, places: int) -> bool:
        return self.x.shape[1] == 1 and places * len(self.y) > FEW_PAIRS

    @np.errstate(all="ignore")
    def _estimate(self, rule: Rule, at: Floats, folds: Ints | None) -> Estimates:
        if self._sorts(len(at)):
            found = along_line(self.line, rule, at[:, 0], folds)
        else:
            found = through_space(self.space, rule, at, folds)
        values = found.values
        values += self.offset
        values[np.isinf(values)] = np.nan
        return found
