"""Between data and its records in a file. Only the columns in use are written, so no other is passed on."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Bools, Ints, frozen
from regviz.data.frame import Column, Frame
from regviz.data.roles import Roles, framed
from regviz.data.sample import Sample, Variable
from regviz.errors import InputError
from regviz.scene import schema
from regviz.scene.points import Points, checked_roles
from regviz.work import blocks


def frame_records(points: Points) -> tuple[list[schema.ColumnRecord], schema.RolesRecord | None, schema.Runs | None]:
    frame, roles = points.frame, points.roles
    inputs = len(roles.inputs)
    places = None if roles.folds is None else schema.RolesRecord(list(range(inputs)), inputs, inputs + 1)
    lines = None if frame.lines is None else _runs(frame.lines)
    return [_column_record(frame, index) for index in roles.columns], places, lines


def frame_of(
    records: list[schema.ColumnRecord], places: schema.RolesRecord | None = None, lines: schema.Runs | None = None
) -> tuple[Frame, Roles]:
    count, last = len(records[0].values), len(records) - 1
    if any(len(record.values) != count for record in records):
        raise InputError("The columns differ in length.")
    if lines is not None and sum(length for _, length in lines) != count:
        raise InputError("The columns and their lines differ in length.")
    columns = (
        Column(Variable(record.name, record.date), frozen(np.array(record.values, float)), _flags(record.edited, count))
        for record in records
    )
    frame = Frame.of(columns, count, None if lines is None else _numbers(lines))
    roles = Roles(tuple(places.inputs), places.output, places.folds) if places else Roles(tuple(range(last)), last)
    return frame, checked_roles(frame, roles)


def sample_records(sample: Sample) -> tuple[list[schema.ColumnRecord], schema.Runs]:
    frame, roles = framed(sample)
    return [_column_record(frame, index) for index in roles.columns], _flag_runs(sample.tested)


def sample_of(records: list[schema.ColumnRecord], tested: schema.Runs) -> Sample:
    frame, roles = frame_of(records)
    sample = roles.sample(frame)
    return replace(sample, tested=_flags(tested, sample.n))


def encoded(values: NDArray[Any]) -> Any:
    """A JSON list, encoded in blocks so that a long one never keeps other threads waiting. NaN becomes null."""
    parts = [msgspec.json.encode(values[rows].tolist())[1:-1] for rows in blocks(len(values), 20_000)]
    return msgspec.Raw(b"[" + b",".join(parts) + b"]")


def _column_record(frame: Frame, index: int) -> schema.ColumnRecord:
    column = frame.columns[index]
    edited = _flag_runs(column.edited) if frame.lines is not None else []  # an edit differs from a file
    return schema.ColumnRecord(column.variable.name, encoded(frame.values(index)), column.variable.is_date, edited)


def _runs(numbers: Ints) -> Any:
    starts = np.flatnonzero(np.diff(numbers, prepend=-2) != 1)
    return encoded(np.column_stack((numbers[starts], np.diff(starts, append=len(numbers)))))


def _numbers(runs: schema.Runs) -> Ints:
    firsts, lengths = np.array(runs, np.intp).reshape(-1, 2).T
    numbers: Ints = np.arange(lengths.sum()) + np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)
    return numbers


def _flag_runs(flags: Bools | None) -> Any:
    return [] if flags is None else _runs(np.flatnonzero(flags))


def _flags(runs: schema.Runs, count: int) -> Bools | None:
    if sum(length for _, length in runs) > count or any(first + length > count for first, length in runs):
        raise InputError("It marks a row that its columns do not have.")
    flags = np.zeros(count, bool)
    flags[_numbers(runs)] = True
    return flags if flags.any() else None
