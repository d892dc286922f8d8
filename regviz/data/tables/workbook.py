"""From XLSX, XLS and ODS workbooks to rows of cells."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any

from regviz.data.tables.cells import Block, quoted
from regviz.data.tables.extents import check_workbook, check_xlsx_sheet
from regviz.data.tables.numbers import STORED
from regviz.errors import InputError
from regviz.work import Cancelled, blocks

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UNSAVED = "were saved without their results, so open the workbook in a spreadsheet program and save it again"
_CELLS_IN_BLOCK = 10_000


class Workbook:
    def __init__(self, data: bytes) -> None:
        import python_calamine as calamine

        self._data = data
        with _refusing_damage():
            check_workbook(data)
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
            unsaved = ", ".join(check_xlsx_sheet(self._data, name)[:10])
            notes = [f"The sheet's formulas in column {unsaved} {UNSAVED}."] if unsaved else []
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end is None:
                return
            # The rows start at the top of the sheet, even if that is empty.
            rows: Iterator[Any] = sheet.iter_rows(preserve_errors=True)
            for part in blocks(sheet.end[0] + 1, _CELLS_IN_BLOCK // sheet.width + 1):
                cells = [list(map(_written, row)) for row in islice(rows, part.stop - part.start)]
                yield Block.of(range(part.start + 1, part.start + 1 + len(cells)), cells, () if part.start else notes)


def _written(cell: object) -> str:
    if type(cell) in (float, int):
        return STORED + repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(getattr(cell, "value", cell)).replace("\r", "").replace("\n", " ").replace(STORED, "")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    from python_calamine import PasswordError

    try:
        yield
    except PasswordError:
        raise InputError("The workbook is protected by a password.") from None
    except (InputError, MemoryError, Cancelled, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic in the library's Rust is not an Exception
        raise InputError(f"The file is damaged, or is not a workbook ({str(error).rstrip('.')}).") from None
