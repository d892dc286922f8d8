"""What a column holds, and its cells as numbers."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from regviz import text
from regviz.arrays import Bools, Floats, Ints
from regviz.data.tables.cells import Content, content, is_number, quoted
from regviz.data.tables.dates import EXCEL_EPOCH, MICROSECONDS, Day, first_year, fiscal_year, possible_orders, read_date
from regviz.data.tables.numbers import FLAG, read_number, read_numbers
from regviz.data.tables.options import DATE_ORDERS, DECIMALS, AmbiguousError, ReadOptions
from regviz.work import steps

Kind = Literal["number", "date", "text"]

_SAMPLE = 60  # cells
# A character that is quick to look for, the pattern that confirms it, and what to tell the user
_REMARKS = (
    ("%", r"\d ?%", "percentages, read as fractions: 10% is 0.1"),
    (":", r"\d:\d\d", "times, read as seconds: 1:30 is 5400"),
    ("bdepu*#†[", rf"(?m)\d(?:{FLAG}) *$", "numbers with flags or footnote marks, read without them"),
)
_ISO_DATES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?+\n)++")


@dataclass(frozen=True)
class Conventions:
    """What settles a cell that could be read in two ways."""

    given: ReadOptions
    found: ReadOptions  # in the table as a whole


@dataclass
class Values:
    numbers: Floats  # NaN where a cell has none
    notes: list[str] = field(default_factory=list)
    codes: Bools | None = None  # the cells such as -999, which stand for a missing value


@dataclass(frozen=True, eq=False)
class CellColumn:
    name: str
    chunks: Sequence[str]  # cells, one to a line
    lines: Ints

    def cell(self, row: int) -> str:
        for chunk in self.chunks:
            if row <= (breaks := chunk.count("\n")):
                break
            row -= breaks + 1
        return chunk.split("\n")[row]

    def head(self, rows: int) -> list[str]:
        cells: list[str] = []
        for chunk in self.chunks:
            if len(cells) >= rows:
                break
            cells += chunk.split("\n", rows)[:rows]
        return cells[:rows]

    def where(self, row: int) -> str:
        return f"The value {quoted(self.cell(row))} in column {quoted(self.name)} on line {self.lines[row]:,}"

    @cached_property
    def sample(self) -> list[str]:
        """Cells that are neither empty nor missing, from all the way down."""
        filled = [chunk for chunk in self.chunks if chunk.strip()]
        filled = filled[:: len(filled) // 6 + 1]
        sample = []
        for chunk in filled:
            cells = chunk.split("\n")
            # By place, to keep the share of text true. A sparse column needs each distinct cell instead.
            for pool in (cells, list(dict.fromkeys(cells))):
                spread = pool[:: len(pool) * len(filled) // _SAMPLE + 1]
                found = [cell for cell in spread if content(cell) in (Content.VALUE, Content.TEXT)]
                if 2 * len(found) > len(spread):
                    break
            sample += found
        return sample

    @cached_property
    def kind(self) -> Kind:
        values = [cell for cell in self.sample if content(cell) is Content.VALUE]
        if not values or 2 * len(values) < len(self.sample):
            return "text"
        if self._holds_fiscal_years:
            return "number"
        numbers = list(filter(is_number, values))
        # 20240131 is a number too, so it takes many such cells, or a name, to make them dates.
        compact = len(values) >= 10 or re.search("dat[eu]|day|time|ymd", self.name, re.IGNORECASE)
        if 2 * len(numbers) < len(values) or (compact and all(read_date(cell)[0] for cell in values)):
            return "date"
        return "date" if self._holds_serials else "number"

    @cached_property
    def _holds_fiscal_years(self) -> bool:
        """2001-02 alone is a month, but not beside 2002-03."""
        values = {cell for cell in self.sample if content(cell) is Content.VALUE}
        years = list(filter(fiscal_year, values))
        return 4 * len(years) > 3 * len(values) and (len(years) > 1 or not read_date(years[0])[0])

    @cached_property
    def _holds_serials(self) -> bool:
        """Dates that lost their format in a spreadsheet, under a name that says so."""
        if not re.fullmatch(r"date ?(?:time)?|datum|fecha|timestamp", self.name, re.IGNORECASE):
            return False
        numbers = np.array([np.fmin(*read_number(cell)) for cell in self.sample])
        # Ending between 1982 and 2064, which neither years nor days since 1970 do.
        return bool(numbers.min() > 0 and 30_000 <= numbers.max() < 60_000)

    def decimal_marks(self) -> set[str]:
        """The marks that the sample could not be read without."""
        readings = np.array([read_number(cell) for cell in self.sample if self.kind == "number"])
        return _marks_needed(readings.reshape(-1, 2))

    def date_orders(self) -> list[str]:
        days = (read_date(cell)[0] for cell in self.sample if self.kind == "date")
        return possible_orders(day for day in days if day)

    def values(self, conventions: Conventions) -> Values:
        if self.kind == "date" and self._holds_serials:
            note = f"Column {quoted(self.name)} is read as a spreadsheet's date numbers: 45292 is 2024-01-01."
            return Values(self._numbers(conventions).numbers - EXCEL_EPOCH, [note])
        if self.kind == "date":
            return self._dates(conventions)
        if self._holds_fiscal_years:
            years = [[fiscal_year(cell) or math.nan for cell in chunk.split("\n")] for chunk in steps(self.chunks)]
            note = f"Column {quoted(self.name)} holds spans of years, read as their first: 2003-04 is 2003."
            return Values(np.concatenate(years, dtype=np.float64), [note])
        values = self._numbers(conventions)
        lowest = float(np.fmin.reduce(values.numbers))
        nines = text.exact(lowest)
        if re.fullmatch(r"-99(?:9+|9*\.9+)", nines) and not any(f"{nines}e0" in chunk for chunk in self.chunks):
            if _stands_apart(lowest, values.numbers):
                values.codes = values.numbers == lowest
                verdict = f"marks a missing value. To keep it, write it as {nines}e0"
            else:
                verdict = "is read as a value, and not as the mark of a missing one"
            values.notes.append(f"In column {quoted(self.name)}, {nines} {verdict}.")
        return values

    def _numbers(self, conventions: Conventions) -> Values:
        readings = np.concatenate([read_numbers(chunk) for chunk in steps(self.chunks)])
        point, comma = readings.T
        notes = [
            f"Column {quoted(self.name)} holds {remark}."
            for signs, pattern, remark in _REMARKS
            if any(any(sign in chunk for sign in signs) and re.search(pattern, chunk) for chunk in self.chunks)
        ]
        mark = conventions.given.decimal
        if mark is not None:
            return Values(point if mark == "." else comma, notes)
        doubtful = (point < comma) | (point > comma)
        if doubtful.any():
            mark = self._decimal_mark(readings, int(doubtful.argmax()), conventions.found, notes)
        first, second = (comma, point) if mark == "," else (point, comma)
        return Values(np.where(np.isnan(first), second, first), notes)

    def _decimal_mark(self, readings: Floats, row: int, found: ReadOptions, notes: list[str]) -> str:
        """For a cell such as 1.234: ask its column, then the table, then custom, then the user."""
        marks = _marks_needed(readings)
        if len(marks) == 1:
            return marks.pop()
        point, comma = map(text.exact, readings[row])
        if not marks:
            if found.sheet is not None and (mark := _mark_in_scale(readings)):
                notes.append(f"{self.where(row)} is read as {point if mark == '.' else comma}, like its neighbours.")
                return mark
            if found.decimal:
                return found.decimal
            written = "." if "." in self.cell(row) else ","
            if found.separator == "comma" and written == ".":
                return "."
            among_whole_numbers = bool((readings[:, 0] == readings[:, 1]).any())
            customary = "," if found.separator == "semicolon" else "."
            if found.separator == "comma" or (written == customary and not among_whole_numbers):
                notes.append(f"{self.where(row)} is read as {point if customary == '.' else comma}.")
                return customary
        raise AmbiguousError(
            f"{self.where(row)} could be {point} or {comma}.",
            "decimal",
            {".": f"{DECIMALS['.']}: {point}", ",": f"{DECIMALS[',']}: {comma}"},
        )

    def _dates(self, conventions: Conventions) -> Values:
        days: dict[Day | None, int] = {Day(("1970", "1", "1")): 0}
        parts = [_read_dates(chunk, days) for chunk in steps(self.chunks)]
        codes, times = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        written = [day for day in days if day]
        orders = [conventions.given.date_order] if conventions.given.date_order else possible_orders(written)
        if conventions.found.date_order in orders:
            orders = [conventions.found.date_order]
        orders = orders or ["ymd"]
        for day in written if len(orders) > 1 else ():
            readings = {order: day.number(order) for order in orders}
            shown = {order: "no date" if math.isnan(n) else text.date(n) for order, n in readings.items()}
            if len(set(shown.values())) > 1:
                row = int((codes == days[day]).argmax())
                raise AmbiguousError(
                    f"{self.where(row)} could be {' or '.join(shown.values())}.",
                    "date_order",
                    {order: f"{DATE_ORDERS[order]}: {date}" for order, date in shown.items()},
                )
        years = [int(year) for day in written if len(year := day.arranged(orders[0])[0]) <= 2]
        start = first_year(years) if years else 0
        notes = [f"The two-digit years in column {quoted(self.name)} are read as {start} onwards."] if years else []
        numbers = np.array([day.number(orders[0], start) if day else math.nan for day in days])[codes]
        return Values((numbers * MICROSECONDS + times) / MICROSECONDS, notes)


def _stands_apart(lowest: float, numbers: Floats) -> bool:
    """Whether a -999 or -99.99 is too far from the rest of its column to be one of them."""
    if len(rest := numbers[numbers > lowest]) < 3:
        return False
    low, high = float(rest.min()), float(rest.max())
    gap, spread, repeated = low - lowest, high - low, int((numbers == lowest).sum()) > 1
    if low >= 0:  # it is the only negative value, but it may be one more step of a series
        return repeated or gap > 2 * spread / (len(rest) - 1)
    return gap > spread * (1 if repeated or lowest % 1 else 4)


def _mark_in_scale(readings: Floats) -> str | None:
    """The only mark that puts the doubtful cells within a factor of ten of the others."""
    point, comma = sizes = np.abs(readings.T)
    if not len(sure := point[(point == comma) & (point > 0)]):
        return None
    doubtful = sizes[:, (point < comma) | (point > comma)]
    fits = ((doubtful >= sure.min() / 10) & (doubtful / 10 <= sure.max())).all(axis=1)
    return ".,"[int(fits.argmax())] if fits.sum() == 1 else None


def _marks_needed(readings: Floats) -> set[str]:
    point, comma = ~np.isnan(readings.T)
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def _read_dates(chunk: str, days: dict[Day | None, int]) -> tuple[Ints, Floats]:
    """Each cell's place in `days`, and its microseconds after that day. ISO dates count from 1970-01-01."""
    cells = chunk.split("\n")
    if _ISO_DATES.fullmatch(chunk + "\n"):
        with suppress(ValueError):
            return np.zeros(len(cells), np.intp), np.array(cells, "datetime64[us]").astype(np.float64)
    moments = list(map(read_date, cells))
    codes = [days.setdefault(day, len(days)) for day, _ in moments]
    return np.array(codes, np.intp), np.array([time for _, time in moments], np.float64)
