"""Results as CSV, TSV or XLSX, written so that the reader gives the same values back."""

import csv
import io
import math
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Floats
from regviz.data.atomic import replacing
from regviz.data.tables.cells import escaped
from regviz.data.tables.codes import all_nines, find_codes
from regviz.data.tables.dates import EXCEL_EPOCH, MICROSECONDS
from regviz.errors import InputError
from regviz.work import blocks

Cells = NDArray[Any] | Sequence[float | str]

_XLSX_ROWS, _XLSX_COLUMNS = 1_048_576, 16_384
_EXCEL_FIRST_DAY = 61 - EXCEL_EPOCH  # 1900-03-01: Excel's calendar is wrong before it
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # 0001-01-01 and 9999-12-31
_CELLS_IN_BLOCK = 8_000
_ALL_NINES = re.compile(r"(?m)^(?:-9+|99+)(?:\.9+)?$")
_LIKE_THOUSANDS = re.compile(r"(?m)^-?[1-9]\d{0,2}\.\d{3}$")


@dataclass(frozen=True, eq=False)
class Sheet:
    title: str
    names: Sequence[str]
    columns: Sequence[Cells]  # of equal length
    dates: frozenset[int] = frozenset()  # the columns that are in days since 1970-01-01

    @property
    def rows(self) -> int:
        return max(map(len, self.columns), default=0)

    def parts(self) -> Iterator[list[Cells]]:
        """The columns, a block of rows at a time."""
        for part in blocks(self.rows, _CELLS_IN_BLOCK // (len(self.columns) or 1) + 1):
            yield [column[part] for column in self.columns]


def write_sheet(sheet: Sheet, path: Path) -> None:
    """Write atomically, in the format that the suffix names."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".tsv", ".xlsx"):
        raise InputError(f"Cannot write {path}: a table's name must end in .csv, .tsv or .xlsx.")
    if suffix == ".xlsx" and (sheet.rows >= _XLSX_ROWS or len(sheet.names) > _XLSX_COLUMNS):
        raise InputError(
            f"An XLSX sheet holds at most {_XLSX_ROWS - 1:,} rows and {_XLSX_COLUMNS:,} columns, and this "
            f"table has {sheet.rows:,} and {len(sheet.names):,}: save it as CSV."
        )
    with replacing(path) as temporary:
        if suffix == ".xlsx":
            _write_workbook(sheet, temporary)
        else:
            # Excel needs the byte-order mark to read UTF-8, and other programs are happier without it.
            texts = (cell for column in sheet.columns if not _is_numeric(column) for cell in column)
            plain = all(str(cell).isascii() for cell in (*sheet.names, *texts))
            with temporary.open("w", encoding="utf-8" if plain else "utf-8-sig", errors="replace", newline="") as file:
                _write_text(sheet, file, "," if suffix == ".csv" else "\t")


def sheet_text(sheet: Sheet) -> str:
    """Tab-separated text, for the clipboard."""
    text = io.StringIO()
    _write_text(sheet, text, "\t")
    return text.getvalue()


def _is_numeric(cells: Cells) -> bool:
    return isinstance(cells, np.ndarray) and cells.dtype.kind in "fiu"


def _write_text(sheet: Sheet, file: TextIO, separator: str) -> None:
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow(map(escaped, sheet.names))
    coded = [_is_numeric(cells) and _has_codes(np.asarray(cells, float)) for cells in sheet.columns]
    for part in sheet.parts():
        columns = [
            _iso_dates(np.asarray(cells, float)) if index in sheet.dates else _texts(cells, separator, coded[index])
            for index, cells in enumerate(part)
        ]
        rows = zip(*columns, strict=True)
        if all(map(_is_numeric, part)):  # nothing to quote
            file.write("\n".join(map(separator.join, rows)) + "\n")
        else:
            writer.writerows(rows)


def _has_codes(values: Floats) -> bool:
    """Whether the reader would take some of these for marks of a missing value."""
    return bool(len(values) and find_codes(values, all_nines(values), np.ones(len(values), bool))[0])


def _texts(cells: Cells, separator: str, coded: bool = False) -> list[str]:
    if not _is_numeric(cells):
        return [
            escaped(cell) if isinstance(cell, str) else _texts(np.array([cell], float), separator)[0] for cell in cells
        ]
    lines = "\n".join(map(repr, np.asarray(cells).tolist())) + "\n"
    lines = lines.replace(".0\n", "\n").replace("nan", "")
    if coded:  # -999e0 is always a value
        lines = _ALL_NINES.sub(r"\g<0>e0", lines)
    if separator != ",":  # 1.234 could be a thousand and more, but 1.2340 cannot
        lines = _LIKE_THOUSANDS.sub(r"\g<0>0", lines)
    return lines.split("\n")[:-1]


def _iso_dates(days: Floats) -> list[str]:
    """To the microsecond, without a time or a fraction that is zero. Empty outside the calendar."""
    valid = (days >= _FIRST_DAY) & (days < _LAST_DAY + 1)
    days = np.where(valid, days, 0)
    # Centuries from 1970 a float is coarser than a microsecond: take whole seconds where they are exact.
    seconds = np.round(days * 86400)
    ticks = np.where(
        seconds / 86400 == days,
        seconds.astype(np.int64) * 10**6,
        np.round(days * MICROSECONDS).astype(np.int64),
    )
    lines = "\n".join(np.where(valid, np.datetime_as_string(ticks.astype("datetime64[us]")), "").tolist())
    return (
        lines.replace(".000000", "")
        .replace("T00:00:00\n", "\n")
        .removesuffix("T00:00:00")
        .replace("T", " ")
        .split("\n")
    )


class _Exact(float):
    """XlsxWriter formats numbers to 16 digits, and a float can need 17."""

    def __format__(self, spec: str) -> str:
        return repr(self).removesuffix(".0")


def _write_workbook(sheet: Sheet, path: Path) -> None:
    import xlsxwriter

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, path.open("wb") as file:
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        page = book.add_worksheet(re.sub(r"[\[\]:*?/\\\0-\x1f]", " ", sheet.title)[:31].strip("' ") or None)
        try:
            _fill(book, page, sheet)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            page.row_data_fh.close()


def _fill(book: Any, page: Any, sheet: Sheet) -> None:
    bold = book.add_format({"bold": True})
    day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    page.freeze_panes(1, 0)
    for index, name in enumerate(sheet.names):
        page.set_column(index, index, 20 if index in sheet.dates else min(max(len(name) + 2, 12), 40))
        page.write_string(0, index, name, bold)
    row = 0
    for part in sheet.parts():
        for cells in zip(*(c.tolist() if isinstance(c, np.ndarray) else c for c in part), strict=True):
            row += 1
            for index, cell in enumerate(cells):
                if isinstance(cell, str):
                    page.write_string(row, index, cell)
                elif not math.isfinite(cell):
                    if math.isinf(cell):
                        page.write_string(row, index, str(cell))
                elif index not in sheet.dates:
                    page.write_number(row, index, _Exact(cell))
                elif _EXCEL_FIRST_DAY <= cell <= _LAST_DAY:
                    page.write_number(row, index, _Exact(cell + EXCEL_EPOCH), moment if cell % 1 else day)
                else:
                    page.write_string(row, index, _iso_dates(np.array([cell]))[0])
