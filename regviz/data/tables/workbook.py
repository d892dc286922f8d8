"""From XLSX, XLS and ODS workbooks to rows of cells."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from regviz.data.tables.cells import quoted
from regviz.data.tables.extents import LOCKED, Survey, check_workbook, check_xlsx_sheet
from regviz.data.tables.grid import Block
from regviz.data.tables.numbers import STORED
from regviz.errors import InputError
from regviz.text import counted
from regviz.work import Cancelled, blocks

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UNSAVED = "were saved without their results, so open the workbook in a spreadsheet program and save it again"
_CELLS_IN_BLOCK = 10_000
_DAY_ZERO = datetime(1899, 12, 31)


class Workbook:
    def __init__(self, data: bytes) -> None:
        import python_calamine as calamine

        self._data = data
        with _refusing_damage():
            self._surveys = check_workbook(data)
            self._book = calamine.load_workbook(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self.visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]

    def find(self, spec: str) -> str:
        for name in (*(name for name in self.sheets if name == spec), *self.sheets):
            if name.strip().casefold() == spec.strip().casefold():
                return name
        if spec in (positions := [str(index + 1) for index in range(len(self.sheets))]):
            return self.sheets[positions.index(spec)]
        raise InputError(f"There is no sheet {quoted(spec)}. The sheets are {', '.join(map(quoted, self.sheets))}.")

    def blocks(self, name: str) -> Iterator[Block]:
        with _refusing_damage():
            # The library knows the merged cells of all but ODS, and the hidden rows of none.
            survey = check_xlsx_sheet(self._data, name)
            if len(self._surveys) == len(self.sheets):
                survey = self._surveys[self.sheets.index(name)]
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=survey.merged is None)
            if sheet.end is None:
                return
            merged = sheet.merged_cell_ranges if survey.merged is None else survey.merged
            # The rows start at the top of the sheet, even if that is empty.
            rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
            left = sheet.start[1] if sheet.start else 0
            spans = {(top, column - left): bottom for (top, column), (bottom, _) in merged if bottom > top}
            rows = _filled_down(rows, spans) if spans else rows
            timed: set[int] = set()
            for part in blocks(sheet.end[0] + 1, _CELLS_IN_BLOCK // sheet.width + 1):
                cells = _with_durations(list(islice(rows, part.stop - part.start)), timed)
                lines = range(part.start + 1, part.start + 1 + len(cells))
                notes = [] if part.start else _notes(survey, bool(spans))
                yield Block.of(lines, [list(map(_written, row)) for row in cells], notes)


def _notes(survey: Survey, is_merged: bool) -> list[str]:
    notes = ["A cell that is merged down several rows is read in each of them."] * is_merged
    if survey.unsaved:
        notes.append(f"The sheet's formulas in column {', '.join(survey.unsaved[:10])} {UNSAVED}.")
    if hidden := survey.hidden:
        notes.append(f"The sheet has {counted(hidden, 'hidden row')}. Hidden rows are read like any other.")
    return notes


def _filled_down(rows: Iterator[list[Any]], spans: dict[tuple[int, int], int]) -> Iterator[list[Any]]:
    """`spans` gives the last row of the merged cell at each row and column."""
    tops = {top for top, _ in spans}
    carried: dict[int, tuple[int, object]] = {}
    for index, row in enumerate(rows):
        carried = {column: span for column, span in carried.items() if span[0] >= index}
        for column, (_, cell) in carried.items():
            row[column] = cell
        if index in tops:
            carried |= {
                column: (spans[index, column], cell) for column, cell in enumerate(row) if (index, column) in spans
            }
        yield row


def _with_durations(rows: list[list[Any]], timed: set[int]) -> list[list[Any]]:
    """Under a format such as h:mm, 27 hours come as 3:00 on 1 January 1900. `timed` collects such columns."""
    for column, cells in enumerate(zip(*rows, strict=False)):
        if (types := set(map(type, cells))).isdisjoint((date, datetime, time)):
            continue
        days = [(index, cell) for index, cell in enumerate(cells) if isinstance(cell, date)]
        if all((cell.year, cell.month) <= (1900, 2) for _, cell in days) and (
            column in timed or types & {time, datetime}
        ):
            timed.add(column)
            for index, cell in days:
                rows[index][column] = (cell if type(cell) is datetime else datetime.combine(cell, time())) - _DAY_ZERO
    return rows


def _written(cell: object) -> str:
    if type(cell) in (float, int):
        return STORED + repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(getattr(cell, "value", cell)).replace("\r", "").replace("\n", " ").replace(STORED, "")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError:
        raise InputError(LOCKED) from None
    except (InputError, MemoryError, Cancelled, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in the library's Rust is not an Exception
        raise InputError(f"The file is damaged, or is not a workbook ({str(error).rstrip('.')}).") from None
