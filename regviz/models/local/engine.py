"""Applies a rule to a set of points by the quickest exact route."""

from functools import cached_property

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.local.line import Line
from regviz.models.local.rounding import offset, run_numbers, run_starts
from regviz.models.local.rule import Estimates, Rule
from regviz.models.local.space import BLOCK, Space, select
from regviz.models.local.windows import Windows, average, weigh
from regviz.models.partition import Partition
from regviz.models.scaling import Scaling
from regviz.work import blocks

FEW_PAIRS = 8000  # of a place and a point: below this, weighing them all beats sorting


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
        rows, folds = self.points_in_order(held_out)
        at = self.x[rows]
        if self._sorts(len(self.y)) and len(self.line.groups) <= len(self.y):
            firsts = run_starts(at[:, 0]) if folds is None else run_starts(at[:, 0], folds)
            distinct = self._estimate(rule, at[firsts], select(folds, firsts))
            found.put(rows, distinct.take(run_numbers(firsts, len(rows))))
        else:
            found.put(rows, self._estimate(rule, at, folds))
        return found

    def points_in_order(self, held_out: bool) -> tuple[Ints, Ints | None]:
        """Row numbers in the order that searches like best; if held out, with their folds."""
        sorts = self._sorts(len(self.y))
        if not held_out or self.partition is None:
            return self.line.order if sorts else np.arange(len(self.y)), None
        rows = self.line.order[self.line.folded.members] if sorts else self.partition.order
        rows = rows[self.partition.bounds[0] :]
        return rows, self.partition.labels[rows]

    def _sorts(self, places: int) -> bool:
        return self.x.shape[1] == 1 and places * len(self.y) > FEW_PAIRS

    @np.errstate(all="ignore")
    def _estimate(self, rule: Rule, at: Floats, folds: Ints | None) -> Estimates:
        if not self._sorts(len(at)):
            found = self.space.estimate(rule, at, folds)
        elif rule.averages:
            found = Estimates.undefined(len(at))
            for block in blocks(len(at), BLOCK // 2):
                found.put(block, average(self.line, rule, at[block, 0], select(folds, block)))
        else:
            found = weigh(self.line, rule, Windows.find(self.line, rule, at[:, 0], folds))
        values = found.values
        values += self.offset
        values[np.isinf(values)] = np.nan
        return found
