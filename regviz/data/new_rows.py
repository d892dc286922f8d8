"""Rows to predict. They are given in the table's own columns: under log(body), 70 means 70 kg."""

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.data.sample import Sample, among_present
from regviz.data.usage import Usage
from regviz.data.variable import Variable
from regviz.expressions.evaluation import Operand, evaluate
from regviz.expressions.tree import Reference, references


def source_variables(usage: Usage) -> list[Variable]:
    """The columns that the inputs use, in order of first appearance."""
    return [usage.variable(Reference(index)) for index in references(*usage.roles.inputs)]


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
