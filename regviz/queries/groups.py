"""A separate fit for each level of a group."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.errors import InputError
from regviz.models.base import Model
from regviz.queries.fits import Polyline, Scored, Traced, Trained
from regviz.queries.inspection import CoefficientReport, Coefficients
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene.points import Points
from regviz.work import steps


@dataclass(frozen=True)
class Parted(Query[list[Points]]):
    points: Points

    def run(self, ask: Ask) -> list[Points]:
        groups = self.points.sample.groups
        return [self.points.of_group(level) for level in steps(range(len(groups.levels) if groups else 0))]


@dataclass(frozen=True)
class GroupCurves(Query[list[Polyline | None]]):
    """Each across its own points. None for a group that cannot be fitted, or lacks the level that is held."""

    model: Model
    points: Points
    line: Transect

    def run(self, ask: Ask) -> list[Polyline | None]:
        return [self._curve(ask, group) for group in steps(ask(Parted(self.points)))]

    def _curve(self, ask: Ask, group: Points) -> Polyline | None:
        data, line, held = group.sample, self.line, list(self.line.held)
        for index, (own, pooled) in enumerate(zip(data.inputs, self.points.sample.inputs, strict=True)):
            if own.levels and own.levels != pooled.levels:
                level = own.levels[0] if len(own.levels) == 1 else pooled.shown(held[index])
                if index == line.axis or level not in own.levels:
                    return None
                held[index] = own.levels.index(level)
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
    train_mse: float = np.nan
    cv_mse: float = np.nan
    note: str = ""


@dataclass(frozen=True)
class GroupResults(Query[list[GroupResult]]):
    """The pooled fit, then each level's."""

    batch = True
    model: Model
    points: Points

    def run(self, ask: Ask) -> list[GroupResult]:
        return [self._result(ask, each) for each in steps([self.points, *ask(Parted(self.points))])]

    def _result(self, ask: Ask, points: Points) -> GroupResult:
        data = points.sample
        try:
            (train_mse, notes), score = ask(Trained(self.model, data)), ask(Scored(self.model, data, points.partition))
            return GroupResult(data.n, ask(Coefficients(self.model, data)), train_mse, score.mse, " ".join(notes))
        except InputError as error:
            return GroupResult(data.n, note=str(error))
