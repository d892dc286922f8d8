"""The data as it is used: a frame, its roles and a scheme, with the sample and the folds that follow from them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from regviz.arrays import Bools, Floats, Ints, as_sample, frozen
from regviz.data.design import logged_column
from regviz.data.frame import ADDED, LINE, Frame
from regviz.data.naming import title
from regviz.data.roles import Roles, framed
from regviz.data.sample import Sample
from regviz.data.usage import Usage, as_factor, usage_of
from regviz.errors import InputError
from regviz.expressions.tree import Expression, Reference
from regviz.models.partition import Partition
from regviz.models.traits import MOST_INPUTS
from regviz.validation.splits import UNDEALT, Folds, Scheme, usual_scheme


@dataclass(frozen=True, eq=False)
class Points:
    """Made only by the methods here, so that the sample and the partition always belong to the frame."""

    usage: Usage
    scheme: Scheme
    folds: Ints  # for each row of the frame, so that a row keeps its fold while it is out of use
    sample: Sample
    partition: Partition

    @classmethod
    def of(cls, frame: Frame, roles: Roles, scheme: Scheme | None = None, labels: Ints | None = None) -> Self:
        """Dealt afresh, unless there are `labels` for the points in use."""
        usage = _checked(frame, roles)
        sample = usage.sample
        scheme = scheme or usual_scheme(sample)
        dealt = labels is not None and not scheme.reads_points
        return cls._assembled(
            usage, scheme, Folds(np.asarray(labels)).split(sample.n) if dealt else scheme.deal(sample)
        )

    @classmethod
    def holding(cls, sample: Sample, scheme: Scheme | None = None) -> Self:
        return cls.of(*framed(sample), scheme)

    @classmethod
    def _assembled(cls, usage: Usage, scheme: Scheme, partition: Partition, folds: Ints | None = None) -> Self:
        sample = usage.sample
        if sample.n == usage.frame.n:
            folds = partition.labels
        else:
            folds = np.full(usage.frame.n, UNDEALT) if folds is None else folds.copy()
            folds[usage.rows] = partition.labels
        return cls(usage, scheme, frozen(folds), sample.testing(partition.test_set), partition)

    @property
    def frame(self) -> Frame:
        return self.usage.frame

    @property
    def roles(self) -> Roles:
        return self.usage.roles

    @property
    def input_titles(self) -> list[str]:
        return [title(self.frame.names, term) for term in self.roles.inputs]

    @property
    def measured(self) -> bool:
        """Whether the rows came from a table, and were not clicked or generated."""
        return self.frame.lines is not None

    @cached_property
    def changed_rows(self) -> tuple[Bools, Bools]:
        """Of a table: the rows with an edited cell, and the rows that were added."""
        frame, edited = self.frame, np.zeros(self.frame.n, bool)
        if frame.lines is None:
            return edited, edited
        for flags in (column.edited for column in frame.columns):
            edited |= False if flags is None else flags
        return edited & (frame.lines != ADDED), frame.lines == ADDED

    @cached_property
    def remark(self) -> str:
        """How the points differ from their table: "3 excluded, 1 edited"."""
        edited, added = (int(rows.sum()) for rows in self.changed_rows) if self.measured else (0, 0)
        counts = {"excluded": self.usage.excluded_count, "edited": edited, "added": added}
        counts["reweighted"] = 0 if self.frame.weights is None else int(np.count_nonzero(self.frame.weights != 1))
        return ", ".join(f"{count:,} {word}" for word, count in counts.items() if count)

    def dealt(self, scheme: Scheme) -> Self:
        return self._assembled(self.usage, scheme, scheme.deal(self.sample))

    def with_roles(self, roles: Roles) -> Self:
        """Rows keep their folds, except under another filter, which makes other data."""
        if roles.where != self.roles.where:
            return self.of(self.frame, roles, self.scheme)
        return self._carried(_checked(self.frame, roles), self.folds)

    def with_frame(self, frame: Frame) -> Self:
        """The same rows, with other cells, columns or exclusions."""
        return self if frame is self.frame else self._carried(Usage(frame, self.roles), self.folds)

    def added(self, rows: Floats) -> Self:
        """With rows of (the plotted variables…, y) appended."""
        folds = np.concatenate((self.folds, np.full(len(rows), UNDEALT)))
        cells = dict(self._cells(index, values) for index, values in enumerate(_columns(rows)))
        return self._carried(Usage(self.frame.with_rows(cells), self.roles), folds)

    def moved(self, ids: Ints, rows: Floats) -> Self:
        frame, at = self.frame, self.sample.rows_of(ids)
        for index, values in enumerate(_columns(rows)):
            if (changed := values != self.sample.column(index)[at]).any():  # exp(log x) need not be x
                frame = frame.with_cells(ids[changed], dict([self._cells(index, values[changed])]))
        return self.with_frame(frame)

    def redrawn(self, sample: Sample) -> Self:
        """Another sample of the same variables. If it is as large, it falls into the same folds."""
        frame, roles = framed(sample)
        if not sample.n == self.sample.n == self.frame.n or roles != self.roles:
            return self.of(frame, roles, self.scheme)
        return self.with_frame(frame)

    def without(self, ids: Ints) -> Self:
        """A row of a table is only ever excluded."""
        frame, kept = self.frame, np.ones(self.frame.n, bool)
        kept[frame.rows_of(ids)] = False
        if frame.lines is not None:
            kept |= frame.lines != ADDED
            frame = frame.excluding(ids)
        return self._carried(Usage(frame if kept.all() else frame.take(kept), self.roles), self.folds[kept])

    def of_group(self, level: int) -> Self:
        """The rows of one level as data of their own. A hold-out keeps its one split; other folds are dealt anew."""
        assert self.roles.group is not None and self.sample.groups is not None
        values = self.usage.operand(as_factor(self.roles.group)).values
        rows = values == values[self.usage.rows][np.argmax(self.sample.groups.codes == level)]
        usage = Usage(replace(self.frame.take(rows), source=None), replace(self.roles, group=None))
        if self.sample.tested is None:
            return self._assembled(usage, self.scheme, self.scheme.deal(usage.sample))
        return self._assembled(usage, self.scheme, self.partition.among(self.sample.groups.codes == level))

    def complete_in(self, choices: Iterable[tuple[Expression, ...]]) -> Bools:
        """The points that have a value for every one of these sets of inputs."""
        complete = np.ones(self.sample.n, bool)
        for inputs in set(choices) - {self.roles.inputs}:
            with suppress(InputError):  # said when that set is used
                usage = usage_of(self.frame, replace(self.roles, inputs=inputs))
                complete &= np.isin(self.sample.ids, usage.frame.ids[usage.rows])
        return complete

    def with_inputs(self, inputs: tuple[Expression, ...], among: Bools) -> tuple[Sample, Partition]:
        """Some of the points under other inputs, in the folds that they are in."""
        if inputs == self.roles.inputs and among.all():
            return self.sample, self.partition
        usage, partition = usage_of(self.frame, replace(self.roles, inputs=inputs)), self.partition.among(among)
        rows = np.isin(self.frame.ids, self.sample.ids[among])
        return Usage(usage.frame.take(rows), usage.roles).sample.testing(partition.test_set), partition

    def _cells(self, index: int, values: Floats) -> tuple[int, Floats]:
        """The column behind a plotted variable, and the cells that give it these values."""
        expression, variable = (*self.usage.plotted, self.roles.output)[index], self.sample.variables[index]
        if (logged := logged_column(expression)) and logged[0] != LINE:
            powers = logged[1] ** np.clip(values, -200 / np.log(logged[1]), 200 / np.log(logged[1]))
            return logged[0], np.array([float(f"{power:.4g}") for power in powers]) if len(powers) < 99 else powers
        if not isinstance(expression, Reference) or expression.index == LINE:
            raise InputError(f"{variable.name} is worked out from other columns. Edit those in the table, under Data.")
        if (levels := self.frame.columns[expression.index].variable.levels) is not None:
            values = np.array([levels.index(variable.shown(value)) for value in values.tolist()], float)
        return expression.index, values

    def _carried(self, usage: Usage, folds: Ints) -> Self:
        """Rows stay in their folds wherever the scheme allows."""
        scheme, rows, before = self.scheme, usage.rows, self.usage.rows
        if scheme.reads_points:
            return self._assembled(usage, scheme, scheme.deal(usage.sample))
        same_rows = isinstance(before, slice) if isinstance(rows, slice) else np.array_equal(rows, np.asarray(before))
        if folds is self.folds and same_rows:
            return self._assembled(usage, scheme, self.partition, folds)
        if (mended := scheme.mended(folds[rows], self.partition.count)) is None:
            return self._assembled(usage, scheme, scheme.deal(usage.sample))
        return self._assembled(usage, scheme, mended, folds)


def _columns(rows: Floats) -> tuple[Floats, ...]:
    x, y = as_sample(rows[:, :-1], rows[:, -1])
    return *x.T, y


def _checked(frame: Frame, roles: Roles) -> Usage:
    count = len(roles.inputs)
    if count > MOST_INPUTS or (count := (usage := usage_of(frame, roles)).sample.width) > MOST_INPUTS:
        raise InputError(f"There are {count:,} inputs; the most that regviz fits is {MOST_INPUTS}.")
    return usage
