"""The data as it is used: a frame, its roles and a scheme, with the sample and the folds that follow from them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regviz.arrays import Bools, Floats, Ints, as_sample, frozen
from regviz.data.frame import Frame
from regviz.data.roles import Roles, framed
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.models.partition import Partition
from regviz.models.traits import MOST_INPUTS
from regviz.validation.splits import UNDEALT, Folds, Scheme, usual_scheme


@dataclass(frozen=True, eq=False)
class Points:
    """Made only by the methods here, so that the sample and the partition always belong to the frame."""

    frame: Frame
    roles: Roles
    scheme: Scheme
    folds: Ints  # for each row of the frame, so that a row keeps its fold while other columns are in use
    sample: Sample
    partition: Partition

    @classmethod
    def of(cls, frame: Frame, roles: Roles, scheme: Scheme | None = None, labels: Ints | None = None) -> Self:
        """Dealt afresh, unless there are `labels` for the points in use."""
        frame = frame.reading(roles.columns)
        sample = roles.sample(frame)
        scheme = scheme or usual_scheme(sample)
        dealt = labels is not None and not scheme.reads_points
        partition = Folds(np.asarray(labels)).split(sample.n) if dealt else scheme.deal(sample)
        return cls._assembled(frame, roles, scheme, sample, partition)

    @classmethod
    def holding(cls, sample: Sample, scheme: Scheme | None = None) -> Self:
        return cls.of(*framed(sample), scheme)

    @classmethod
    def _assembled(
        cls,
        frame: Frame,
        roles: Roles,
        scheme: Scheme,
        sample: Sample,
        partition: Partition,
        folds: Ints | None = None,
    ) -> Self:
        if sample.n == frame.n:
            folds = partition.labels
        else:
            folds = np.full(frame.n, UNDEALT) if folds is None else folds.copy()
            folds[roles.rows(frame)] = partition.labels
        if sample.tested is not partition.test_set:
            sample = replace(sample, tested=partition.test_set)
        return cls(frame, roles, scheme, frozen(folds), sample, partition)

    def dealt(self, scheme: Scheme) -> Self:
        return self._assembled(self.frame, self.roles, scheme, self.sample, scheme.deal(self.sample))

    def with_roles(self, roles: Roles) -> Self:
        return self._carried(self.frame.reading(roles.columns), roles, self.folds)

    def added(self, rows: Floats) -> Self:
        """With rows of (inputs…, y) appended."""
        folds = np.concatenate((self.folds, np.full(len(rows), UNDEALT)))
        return self._carried(self.frame.with_rows(self._cells(rows)), self.roles, folds)

    def moved(self, ids: Ints, rows: Floats) -> Self:
        if (frame := self.frame.with_cells(ids, self._cells(rows))) is self.frame:
            return self
        return self._in_same_rows(frame)

    def redrawn(self, sample: Sample) -> Self:
        """Another sample of the same variables. If it is as large, it falls into the same folds."""
        frame, roles = framed(sample)
        if not sample.n == self.sample.n == self.frame.n or roles != self.roles:
            return self.of(frame, roles, self.scheme)
        return self._in_same_rows(frame)

    def without(self, ids: Ints) -> Self:
        kept: Bools = np.ones(self.frame.n, bool)
        kept[np.searchsorted(self.frame.ids, ids)] = False
        return self._carried(self.frame.take(kept), self.roles, self.folds[kept])

    def _cells(self, rows: Floats) -> dict[int, Floats]:
        x, y = as_sample(rows[:, :-1], rows[:, -1])
        return dict(zip(self.roles.variables, (*x.T, y), strict=True))

    def _in_same_rows(self, frame: Frame) -> Self:
        if self.scheme.reads_points:
            return self._carried(frame, self.roles, self.folds)
        return replace(self, frame=frame, sample=replace(self.roles.sample(frame), tested=self.sample.tested))

    def _carried(self, frame: Frame, roles: Roles, folds: Ints) -> Self:
        """Rows stay in their folds wherever the scheme allows."""
        sample, scheme = roles.sample(frame), self.scheme
        mended = None if scheme.reads_points else scheme.mended(folds[roles.rows(frame)], self.partition.count)
        if mended is None:
            return self._assembled(frame, roles, scheme, sample, scheme.deal(sample))
        return self._assembled(frame, roles, scheme, sample, mended, folds)


def checked_roles(frame: Frame, roles: Roles) -> Roles:
    if not roles.inputs or not all(0 <= index < len(frame.columns) for index in roles.columns):
        raise InputError("The inputs and the output must be among the columns.")
    if len(roles.inputs) > MOST_INPUTS:
        raise InputError(f"There are {len(roles.inputs):,} inputs; the most that regviz fits is {MOST_INPUTS}.")
    if roles.output in roles.inputs:
        name = frame.columns[roles.output].variable.name
        raise InputError(f"'{name}' is both an input and the output, so it would predict itself.")
    return roles
