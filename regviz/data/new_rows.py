"""Rows to predict. They are given in the table's own columns: under log(body), 70 means 70 kg."""

from collections.abc import Sequence

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.data.frame import Frame
from regviz.data.naming import column_named, columns_named
from regviz.data.sample import Sample, among_present
from regviz.data.usage import Usage
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.expressions.evaluation import Operand, by_level, evaluate
from regviz.expressions.tree import Reference, references


def source_variables(usage: Usage) -> list[Variable]:
    """The columns that the inputs use, in order of first appearance."""
    return [usage.variable(Reference(index)) for index in references(*usage.roles.inputs)]


def rows_in(frame: Frame, variables: Sequence[Variable]) -> Floats:
    """A frame's values for those columns, which are found by name. Text becomes its place among the levels."""
    values = []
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
            values.append(by_level(list(map(variable.read, levels)), column.usable))
        elif variable.levels is not None:
            raise InputError(f"{variable.name} is text, but the rows to predict have numbers for it.")
        elif column.variable.is_date and not variable.is_date:
            raise InputError(f"{variable.name} is a number, but the rows to predict have dates for it.")
        else:
            values.append(column.usable)
    return np.column_stack(values)


def inputs_for(usage: Usage, sample: Sample, rows: Floats) -> Floats:
    """What a model gets for rows of those columns. NaN where a term has no value, or no point has the level."""
    columns = zip(references(*usage.roles.inputs), source_variables(usage), rows.T, strict=True)
    given = {index: Operand(values, v.levels, v.is_date, v.name) for index, v, values in columns}
    terms = (evaluate(term, given.__getitem__) for term in usage.roles.inputs)
    inputs, places = [], np.zeros((len(rows), sample.d))
    for expression, term in zip(usage.roles.inputs, terms, strict=True):
        if term.levels is None:
            inputs.append(term.values)
        else:
            index = usage.plotted.index(expression)
            places[:, index] = among_present(term.values, term.levels, sample.inputs[index])
    x = np.column_stack(inputs + (sample.design.indicators(places) if sample.design else []))
    known = sample.design.knows(places)[:, None] if sample.design else True
    return np.where((np.abs(x) <= LARGEST_VALUE) & known, x, np.nan)
