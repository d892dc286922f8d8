"""A separate fit for each level of a group."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.score import MSE, Score
from regviz.queries.fits import Polyline, Scored, Traced, Trained
from regviz.queries.inspection import CoefficientReport, Coefficients
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene.points import Points
from regviz.work import steps


@dataclass(frozen=True)
class Parted(Query[list[Points | str]]):
    """Each level's points, or why they cannot be fitted."""

    points: Points

    def run(self, ask: Ask) -> list[Points | str]:
        groups, parts = self.points.sample.groups, list[Points | str]()
        for level in steps(range(len(groups.levels) if groups else 0)):
            try:
                parts.append(self.points.of_group(level))
            except InputError as error:
                parts.append(str(error))
        return parts


@dataclass(frozen=True)
class GroupCurves(Query[list[Polyline | None]]):
    """Each across its own points. None for a group that cannot be fitted, or lacks the level that is held."""

    model: Model
    points: Points
    line: Transect

    def run(self, ask: Ask) -> list[Polyline | None]:
        return [
            None if isinstance(group, str) else self._curve(ask, group) for group in steps(ask(Parted(self.points)))
        ]

    def _curve(self, ask: Ask, group: Points) -> Polyline | None:
        data, line, held = group.sample, self.line, list(self.line.held)
        if data.inputs != self.points.sample.inputs:  # its levels have other places
            return None
        for index, levels in data.design.used.items() if data.design else ():
            held[index] = levels[0] if len(levels) == 1 and index != line.axis else held[index]
        low, high = data.ranges[line.axis]
        try:
            within = replace(line, low=max(low, line.low), high=min(high, line.high), held=tuple(held))
            return ask(Traced(self.model, data, within, 450)) if within.low < within.high else None
        except InputError:
            return None


@dataclass(frozen=True, eq=False)
class GroupResult:
    n: int
    report: CoefficientReport | None = None
    training: float = np.nan
    held_out: float = np.nan
    note: str = ""


@dataclass(frozen=True)
class GroupResults(Query[list[GroupResult]]):
    """The pooled fit, then each level's."""

    batch = True
    model: Model
    points: Points
    score: Score = MSE

    def run(self, ask: Ask) -> list[GroupResult]:
        return [self._result(ask, each) for each in steps([self.points, *ask(Parted(self.points))])]

    def _result(self, ask: Ask, points: Points | str) -> GroupResult:
        if isinstance(points, str):
            return GroupResult(0, note=points)
        data = points.sample
        try:
            training, notes = ask(Trained(self.model, data, self.score))
            held_out = ask(Scored(self.model, data, points.partition, self.score)).score
            return GroupResult(data.n, ask(Coefficients(self.model, data)), training, held_out, " ".join(notes))
        except InputError as error:
            return GroupResult(data.n, note=str(error))
