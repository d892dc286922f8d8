"""Rows to predict. They are given in the table's own columns: under log(body), 70 means 70 kg."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regviz.arrays import LARGEST_VALUE, Bools, Floats
from regviz.data.frame import Frame
from regviz.data.naming import column_named
from regviz.data.sample import Sample, among_present
from regviz.data.usage import Usage
from regviz.data.variable import Levels, Variable
from regviz.errors import InputError
from regviz.expressions.evaluation import Operand, by_level, evaluate
from regviz.expressions.matching import columns_named
from regviz.expressions.tree import Expression, Reference, references


def source_variables(usage: Usage) -> list[Variable]:
    """The columns that the inputs use, in order of first appearance."""
    plain = (usage.variable(Reference(index)) for index in references(*usage.roles.inputs))
    return [
        variable if variable.levels or source.levels is None else Variable(variable.name, levels=Levels(source.levels))
        for variable, source in zip(plain, sources(usage), strict=True)
    ]


def sources(usage: Usage) -> list[Operand]:
    """Their cells. Numbers count as text where the inputs also use a word among them, as `control` among doses."""
    columns = (usage.operand(Reference(index)) for index in references(*usage.roles.inputs))
    return [c.written if c.written is not None and np.isnan(c.values[usage.rows]).any() else c for c in columns]


def rows_in(frame: Frame, variables: Sequence[Variable]) -> Floats:
    """A frame's values for those columns, which are found by name. Text becomes its place among the levels.

    A row that the reader left out, such as a total, has none.
    """
    values, kept = [], np.ones(frame.n, bool) if frame.marks is None else frame.marks == 0
    for variable in variables:
        name = variable.name
        if name not in frame.names:
            name = next((short for short in frame.names if columns_named([name], short)), name)
        try:
            index = column_named(frame.names, name)
        except InputError as error:
            raise InputError(f"The rows to predict lack an input. {error}") from None
        given = (frame if variable.levels else frame.reading_numbers(index)).reading([index])
        given = given.reading_written([index] if variable.levels else [])
        column = given.columns[index].written or given.columns[index]
        if (levels := column.variable.levels) is not None:
            used = set(column.usable[kept].tolist())
            places = [variable.read(level) if code in used else np.nan for code, level in enumerate(levels)]
            values.append(by_level(places, column.usable))
        elif variable.levels is not None:
            raise InputError(f"{variable.name} is text, but the rows to predict have numbers for it.")
        elif column.variable.is_date and not variable.is_date:
            raise InputError(f"{variable.name} is a number, but the rows to predict have dates for it.")
        elif variable.is_date and not column.variable.is_date and (year := _first_of_years(column.usable[kept])):
            raise InputError(
                f"{variable.name} is a date, but the rows to predict have years for it. Write {year}-01-01."
            )
        else:
            values.append(column.usable)
    return np.where(kept[:, None], np.column_stack(values), np.nan)


def _first_of_years(values: Floats) -> int | None:
    """If all of them are years. As days since 1970 they would fall in 1975."""
    known = values[~np.isnan(values)]
    return int(known[0]) if len(known) and np.isin(known, np.arange(1900, 2100)).all() else None


def named_in_order(frame: Frame, variables: Sequence[Variable]) -> Frame:
    """A table with no header and a column for each variable has them in their order."""
    if frame.names != tuple(f"Column {number}" for number in range(1, len(variables) + 1)):
        return frame
    frame = frame.reading_all()
    named = zip(frame.columns, variables, strict=True)
    return replace(frame, columns=tuple(replace(c, variable=replace(c.variable, name=v.name)) for c, v in named))


def typed_value(typed: str, variable: Variable, data: Sample) -> float:
    if variable.levels is not None:
        return variable.read(typed)
    value = variable.read(typed.removesuffix("%")) / (100 if typed.endswith("%") else 1)
    low, high = data.ranges[data.inputs.index(variable)] if variable in data.inputs else (0, 0)
    if variable.is_date and re.fullmatch(r"(19|20)\d\d", typed) and not low <= value <= high:
        raise InputError(f"{typed} could be a year or a count of days since 1970. Write {typed}-01-01 or {typed}.0.")
    return value


def places_for(usage: Usage, sample: Sample, rows: Floats) -> Floats:
    """Where rows of those columns are plotted. A category stands at its place among the levels that points have."""
    terms = zip(_evaluated(usage, usage.plotted, rows), sample.inputs, strict=True)
    return np.column_stack([t.values if t.levels is None else among_present(t.values, t.levels, v) for t, v in terms])


def inputs_for(usage: Usage, sample: Sample, rows: Floats) -> Floats:
    """What a model gets for rows of those columns. NaN where a term has no value, or no point has the level."""
    inputs = [term.values for term in _evaluated(usage, usage.roles.inputs, rows) if term.levels is None]
    known: Bools | bool = True
    if sample.design:
        places = places_for(usage, sample, rows)
        inputs, known = inputs + sample.design.indicators(places), sample.design.knows(places)[:, None]
    x = np.column_stack(inputs)
    return np.where((np.abs(x) <= LARGEST_VALUE) & known, x, np.nan)


def _evaluated(usage: Usage, expressions: Sequence[Expression], rows: Floats) -> list[Operand]:
    columns = zip(references(*usage.roles.inputs), source_variables(usage), rows.T, strict=True)
    given = {index: Operand(values, v.levels, v.is_date, v.name) for index, v, values in columns}
    for index, new in given.items():
        if new.levels is not None and (own := usage.operand(Reference(index))).levels is None and own.written:
            numbers, known = np.full(len(new.levels), np.nan), ~np.isnan(own.written.values)
            numbers[own.written.values[known].astype(int)] = own.values[known]
            given[index] = Operand(by_level(numbers.tolist(), new.values), name=new.name, written=new)
    return [evaluate(expression, given.__getitem__) for expression in expressions]
