"""A frame from a data frame of pandas or polars, or from a mapping of names to columns."""

from datetime import timedelta
from numbers import Real
from typing import Any

import numpy as np

from regviz.arrays import LARGEST_VALUE, as_numbers, column_names, date_columns, frame_columns, frozen, is_masked
from regviz.data.column import Column
from regviz.data.frame import Frame
from regviz.data.variable import Levels, Variable
from regviz.errors import InputError


def frame_from(columns: Any) -> Frame:
    """A row's line is its number from 1. Durations are in seconds, as a file's are."""
    if not hasattr(columns, "columns") and not hasattr(columns, "items"):
        raise InputError(f"A table is a path, a data frame or a dict of columns, not a {type(columns).__name__}.")
    names = column_names(columns) or list(map(str, columns))
    made = [_column(name, values) for name, values in zip(names, frame_columns(columns), strict=True)]
    if len(lengths := {np.shape(column.usable) for column in made}) != 1 or len(shape := lengths.pop()) != 1:
        raise InputError("A table needs columns, each a list of the same length.")
    return Frame.of(made, shape[0], np.arange(1, shape[0] + 1))


def _column(name: str, given: Any) -> Column:
    cells = np.asarray(given, object if isinstance(given, list | tuple) else None)
    if cells.dtype.kind == "m":
        cells = cells / np.timedelta64(1, "s")
    if is_masked(given):
        cells = cells.astype(cells.dtype if cells.dtype.kind in "fM" else object)
        cells[np.ma.getmaskarray(given)] = None
    if cells.dtype.kind in "OU" and cells.ndim == 1:
        listed = [None if _is_missing(cell) else cell for cell in cells.tolist()]
        if any(isinstance(cell, str) for cell in listed):
            texts = [cell if cell is None else str(cell) for cell in listed]
            levels = Levels(sorted({text for text in texts if text is not None}))
            places = {level: float(place) for place, level in enumerate(levels)}
            return Column(Variable(name, levels=levels), frozen(np.array([places.get(t or "") for t in texts], float)))
        cells = np.array([cell.total_seconds() if isinstance(cell, timedelta) else cell for cell in listed], object)
    values = as_numbers(cells, name)
    is_date = values.ndim == 1 and bool(date_columns(cells[~np.isnan(values)]))
    return Column(Variable(name, is_date), frozen(np.where(np.abs(values) <= LARGEST_VALUE, values, np.nan)))


def _is_missing(cell: object) -> bool:
    if isinstance(cell, Real):
        return cell != cell
    return cell == "" if isinstance(cell, str) else str(cell) in ("None", "<NA>", "NaT")
