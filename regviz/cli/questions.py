"""From options to what is asked of a fit: rows to predict, values to read backwards, and a rival to test against."""

import csv
from argparse import Namespace

import numpy as np

from regviz import text
from regviz.analysis import Analysis
from regviz.arrays import Floats, as_inputs
from regviz.cli.job import assignment
from regviz.data import tables
from regviz.data.frame import Frame
from regviz.data.new_rows import named_in_order, rows_in, typed_value
from regviz.errors import InputError
from regviz.findings import Questions
from regviz.scene.document import Candidate

_LISTED_BESIDE_A_FILE = 10


def new_table(options: Namespace) -> Frame | None:
    """The reading options that say what a cell means hold for it too. Those on the layout of a file do not."""
    if options.predict is None:
        return None
    meanings = {name: getattr(options, name) for name in ("decimal", "date_order", "clock", "unit")}
    return Frame.unread(tables.read_table(options.predict, tables.ReadOptions(**meanings)))


def questions(options: Namespace, analysis: Analysis, table: Frame | None) -> Questions:
    if table is not None:
        try:
            at = rows_in(named_in_order(table, analysis.columns), analysis.columns)
        except InputError as error:
            raise InputError(f"{options.predict.name}: {error}") from None
    elif options.at:
        at = _places(options.at, analysis)
    elif options.out:
        raise InputError("--out writes the predictions for --at or --predict. For the fit's own tables, use --export.")
    else:
        at = None
    try:
        at_y = [text.read_value(typed, analysis.scene.document.data.output.is_date) for typed in options.at_y]
    except InputError as error:
        raise InputError(f"--at-y: {error}") from None
    return Questions(at, at_y, _rival(options, analysis), _LISTED_BESIDE_A_FILE if options.out else None)


def _rival(options: Namespace, analysis: Analysis) -> Candidate | None:
    if not options.drop and not options.versus:
        return None
    model, pairs = analysis.scene.document.model, [assignment(setting, "--versus") for setting in options.versus]
    return analysis.rival(options.drop, model.with_values({name: model.parse(name, value) for name, value in pairs}))


def _places(specs: list[str], analysis: Analysis) -> Floats:
    """Rows of the columns that the inputs use."""
    variables, rows = analysis.columns, []
    for spec in specs:
        parts = (
            [spec] if len(variables) == 1 and variables[0].levels else next(csv.reader([spec.replace("\n", " ")]), [])
        )
        if len(parts) != len(variables):
            raise InputError(
                f"--at {spec} gives {text.counted(len(parts), 'value')}, but the model has "
                f"{text.counted(len(variables), 'input')}: {', '.join(v.name for v in variables)}. "
                "Repeat --at for each prediction."
            )
        try:
            rows.append(
                [typed_value(*each, analysis.scene.document.data) for each in zip(parts, variables, strict=True)]
            )
        except InputError as error:
            raise InputError(f"--at: {error}") from None
    return as_inputs(np.reshape(rows, (-1, len(variables))), "--at")
