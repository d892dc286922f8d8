"""A table on screen as a sheet for the clipboard: its numbers in full, and whatever is hidden still hidden."""

import math
import re

from regviz.data.writers import Sheet
from regviz.figures.figure import Tabulation
from regviz.queries.query import Ask
from regviz.work import steps

_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")
_NUMBER = re.compile(r"[-−]?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?(e[-+]?\d+| × 10⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")


def sheet_of(table: Tabulation, ask: Ask, text_columns: int = 0) -> Sheet:
    if table.sheet is not None:
        return table.sheet(ask)

    def value(row: int, column: int) -> float | str:
        if (exact := table.exact(row, column)) is not None:
            return exact
        shown = table.cell(row, column)
        if shown and column >= text_columns and _NUMBER.fullmatch(shown):
            return float(shown.replace(" × 10", "e").translate(_PLAIN))
        return shown or math.nan

    rows = range(table.rows)
    return Sheet("Table", table.headings, [[value(r, c) for r in steps(rows)] for c in range(len(table.headings))])
