"""Between data and its records in a file. Only the columns in use are written, so no other is passed on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Bools, Floats, Ints, as_inputs, as_sample, frozen
from regviz.data.column import Column, some
from regviz.data.frame import BY_HAND, LINE, Frame
from regviz.data.naming import bound, written
from regviz.data.roles import OPTIONAL_ROLES, Roles, framed
from regviz.data.sample import Sample
from regviz.data.variable import Levels, Variable
from regviz.errors import InputError
from regviz.expressions.parsing import parse
from regviz.expressions.tree import Expression, Reference, rewritten
from regviz.scene import schema
from regviz.work import blocks


class SavedColumns:
    """Some of a frame's columns in the order in which they are written, and expressions in terms of those."""

    def __init__(self, frame: Frame, indices: Sequence[int]) -> None:
        self._frame, self._indices = frame, list(indices)
        self._names = [frame.names[index] for index in indices]

    def records(self) -> list[schema.ColumnRecord]:
        return [_column_record(self._frame.columns[i], self._frame.lines is not None) for i in self._indices]

    def role(self, expression: Expression) -> schema.Role:
        def renumbered(node: Expression) -> Expression | None:
            is_column = isinstance(node, Reference) and node.index != LINE
            return Reference(self._indices.index(node.index)) if is_column else None  # type: ignore[attr-defined]

        saved = rewritten(expression, renumbered)
        return saved.index if isinstance(saved, Reference) and saved.index != LINE else written(self._names, saved)

    def roles(self, roles: Roles) -> schema.RolesRecord | None:
        """None for the usual: y last, and the other columns as inputs."""
        inputs, output = list(map(self.role, roles.inputs)), self.role(roles.output)
        others = {role: self.role(expression) for role, expression in roles.optional()}
        usual = not others and [*inputs, output] == list(range(len(self._indices)))
        return None if usual else schema.RolesRecord(inputs, output, absolute=roles.absolute, **others)


def row_records(frame: Frame) -> tuple[schema.Runs | None, list[schema.ExcludedRecord]]:
    """Each row's line, and the excluded rows."""
    marked = () if frame.marks is None else ((why, frame.marks == mark) for mark, why in enumerate(frame.reasons, 1))
    excluded = [schema.ExcludedRecord(why, _flag_runs(rows)) for why, rows in marked if rows.any()]
    return None if frame.lines is None else _runs(frame.lines), excluded


def frame_of(
    records: list[schema.ColumnRecord], lines: schema.Runs | None = None, excluded: Sequence[schema.ExcludedRecord] = ()
) -> Frame:
    count = len(records[0].values)
    if any(len(record.values) != count for record in records):
        raise InputError("The columns differ in length.")
    if lines is not None and sum(length for _, length in lines) != count:
        raise InputError("The columns and their lines differ in length.")
    frame = Frame.of(map(_column, records), count, None if lines is None else _numbers(lines))
    marks = np.zeros(count, np.int8)
    for mark, record in enumerate(excluded, 1):
        if (rows := _flags(record.rows, count)) is not None:
            marks[rows] = mark
    reasons = tuple(record.reason for record in excluded)
    return replace(frame, marks=some(marks), reasons=reasons, marked_by_hand=BY_HAND in reasons)


def expression_of(frame: Frame, role: schema.Role) -> Expression:
    if isinstance(role, int) and role >= len(frame.columns):
        raise InputError("The inputs and the output must be among the columns.")
    return Reference(role) if isinstance(role, int) else bound(frame.names, parse(role))


def roles_of(frame: Frame, record: schema.RolesRecord | None) -> Roles:
    if record is None:
        return Roles.of_columns(*range(len(frame.columns)))
    given = {role: getattr(record, role) for role in ("output", *OPTIONAL_ROLES)}
    others = {role: expression_of(frame, typed) for role, typed in given.items() if typed is not None}
    return Roles(tuple(expression_of(frame, typed) for typed in record.inputs), absolute=record.absolute, **others)


def weights_of(listed: list[float] | None, count: int) -> Floats | None:
    if listed is not None and len(listed) != count:
        raise InputError("The points and their weights differ in length.")
    return None if listed is None or set(listed) <= {1} else frozen(np.array(listed, float))


def sample_records(sample: Sample) -> tuple[list[schema.ColumnRecord], schema.Runs, Any, Any]:
    """The last fields of a PinRecord."""
    columns = [_column_record(column, False) for column in framed(sample)[0].columns]
    error_bars = None if not sample.has_error_bars else "absolute" if sample.absolute_errors else "relative"
    return columns, _flag_runs(sample.tested), None if sample.weights is None else encoded(sample.weights), error_bars


def sample_of(pin: schema.PinRecord, like: Sample) -> Sample:
    """A pin's points, in the same variables as these."""
    if not pin.columns:
        return like
    frame = frame_of(pin.columns)
    if [c.variable.levels is None for c in frame.columns] != [variable.levels is None for variable in like.variables]:
        raise InputError("A pinned curve and the points differ in their number of inputs.")
    *places, y = map(frame.values, range(like.d + 1))
    *inputs, output = (column.variable for column in frame.columns)
    sample = Sample(
        *as_sample(np.column_stack(places), y), tuple(inputs), output, frame.ids, weights_of(pin.weights, frame.n)
    )
    sample = replace(sample, has_error_bars=pin.error_bars is not None, absolute_errors=pin.error_bars == "absolute")
    if like.design is not None:
        numeric = replace(like.design, categories=(), levels=())
        sample = sample.designed(
            like.design, list(as_inputs(numeric.inputs(sample.x, inputs)).T) if numeric.terms else []
        )
    return sample.testing(_flags(pin.tested, sample.n))


def encoded(values: NDArray[Any]) -> Any:
    """A JSON list, encoded in blocks so that a long one never keeps other threads waiting. NaN becomes null."""
    parts = [msgspec.json.encode(values[rows].tolist())[1:-1] for rows in blocks(len(values), 2_000)]
    return msgspec.Raw(b"".join((b"[", b",".join(parts), b"]")))  # unlike +, a long join lets other threads run


def _column_record(column: Column, from_table: bool) -> schema.ColumnRecord:
    assert column.values is not None
    variable, edited = column.variable, _flag_runs(column.edited) if from_table else []  # an edit differs from a file
    levels = None if variable.levels is None else list(variable.levels)
    return schema.ColumnRecord(
        variable.name,
        encoded(column.values),
        variable.is_date,
        edited,
        levels,
        _flag_runs(column.coded),
        _column_record(column.written, False) if column.written else None,
    )


def _column(record: schema.ColumnRecord) -> Column:
    values, levels = frozen(np.array(record.values, float)), None if record.levels is None else Levels(record.levels)
    if levels is not None and not (np.isnan(values) | np.isin(values, np.arange(len(levels)))).all():
        raise InputError(f"A value of '{record.name[:60]}' is not the place of one of its levels.")
    as_text = _column(record.written) if record.written else None
    if as_text and (as_text.variable.levels is None or as_text.written or len(as_text.usable) != len(values)):
        raise InputError(f"The text of '{record.name[:60]}' does not match its values.")
    edited, coded = (_flags(runs, len(values)) for runs in (record.edited, record.coded))
    return Column(Variable(record.name, record.date, levels), values, edited, coded, written=as_text)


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
