"""Knots and centres as text, in the units of the axes: dates as dates, and a logarithm in the original units."""

import re
from collections.abc import Sequence

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data.variable import Variable
from regviz.errors import InputError


def written_positions(positions: Floats, variables: Sequence[Variable]) -> str:
    rows = (", ".join(map(_written, row, variables)) for row in positions.tolist())
    return "; ".join(rows)


def read_positions(typed: str, variables: Sequence[Variable], known: Floats) -> Floats:
    """A value that is left as it was written keeps the digits that it has in `known`."""
    count = len(variables)
    rows = (
        [[part] for part in _parts(typed)] if count == 1 else [_parts(row) for row in typed.split(";") if row.strip()]
    )
    if any(len(row) != count for row in rows):
        names = ", ".join(variable.plain_name for variable in variables)
        raise InputError(f"Give {count} values for each, then a semicolon: {names}.")
    exact = [{_written(value, v): value for value in side} for v, side in zip(variables, known.T.tolist(), strict=True)]
    values = [
        [exact[i][part] if part in exact[i] else variables[i].read(part) for i, part in enumerate(r)] for r in rows
    ]
    return np.array(values, float).reshape(-1, count)


def _parts(typed: str) -> list[str]:
    """A number has one decimal mark at most, so the commas of 1,2,3 and of 1.5,2 part a list."""
    parts = text.split_list(typed.strip().strip("()[]"))
    return [each for part in parts for each in (part.split(",") if re.search(r",.*[,.]|\..*,", part) else [part])]


def _written(value: float, variable: Variable) -> str:
    return variable.shown(value, 7).replace(" ", "T")
