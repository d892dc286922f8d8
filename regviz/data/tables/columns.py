"""What a column holds, and its cells as numbers."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from regviz import text
from regviz.arrays import Floats, Ints
from regviz.data.tables.cells import Content, content, is_number, quoted
from regviz.data.tables.dates import MICROSECONDS, Day, first_year, possible_orders, read_date
from regviz.data.tables.numbers import STORED, read_number
from regviz.data.tables.options import DATE_ORDERS, DECIMALS, AmbiguousError, ReadOptions
from regviz.work import steps

Kind = Literal["number", "date", "text"]

_SAMPLE = 60  # cells
_GROUPED = re.compile(r"\n *[-+]?[1-9]\d{0,2}\.\d{3} *(?=\n)")  # 1.234
_DECIMAL = re.compile(r"\.(?!\d{3} *(?:\n|$))|(?<!\d)0?\.|\d{4}\.")  # 1.23, 0.123 or 1234.567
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


@dataclass(frozen=True, eq=False)
class Column:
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
        return f"{quoted(self.cell(row))} in column {quoted(self.name)} on line {self.lines[row]:,}"

    @cached_property
    def sample(self) -> list[str]:
        """Cells that are neither empty nor missing, from all the way down."""
        filled = [chunk for chunk in self.chunks if chunk.strip()]
        filled = filled[:: len(filled) // 6 + 1]
        sample = []
        for chunk in filled:
            cells = (
                [cell for cell in dict.fromkeys(chunk.split("\n")) if content(cell[:0] or cell).value > 1]
                if len(chunk) < 2000
                else list(dict.fromkeys(chunk.split("\n")))
            )
            sample += cells[:: len(cells) * len(filled) // _SAMPLE + 1]
        return [cell for cell in sample if content(cell) in (Content.VALUE, Content.TEXT)]

    @cached_property
    def kind(self) -> Kind:
        values = [cell for cell in self.sample if content(cell) is Content.VALUE]
        if not values or 2 * len(values) < len(self.sample):
            return "text"
        numbers = list(filter(is_number, values))
        # 20240131 is a number too, so it takes many such cells, or a name, to make them dates.
        compact = len(values) >= 10 or re.search("dat[eu]|day|time|ymd", self.name, re.IGNORECASE)
        if 2 * len(numbers) < len(values) or (compact and all(read_date(cell)[0] for cell in values)):
            return "date"
        return "number"

    def decimal_marks(self) -> set[str]:
        """The marks that the sample could not be read without."""
        readings = np.array([read_number(cell) for cell in self.sample if self.kind == "number"])
        return _marks_needed(readings.reshape(-1, 2))

    def date_orders(self) -> list[str]:
        days = (read_date(cell)[0] for cell in self.sample if self.kind == "date")
        return possible_orders(day for day in days if day)

    def values(self, conventions: Conventions) -> Values:
        return self._dates(conventions) if self.kind == "date" else self._numbers(conventions)

    def _numbers(self, conventions: Conventions) -> Values:
        readings = np.concatenate([_read_numbers(chunk) for chunk in steps(self.chunks)])
        point, comma = readings.T
        notes = [
            f"Column {quoted(self.name)} holds {what}."
            for sign, what in (
                ("%", "percentages, read as fractions: 10% is 0.1"),
                (":", "times, read as seconds: 1:30 is 5400"),
            )
            if any(sign in cell and is_number(cell) for cell in self.sample)
        ]
        mark = conventions.given.decimal
        if mark is not None:
            return Values(point if mark == "." else comma, notes)
        doubtful = np.abs(point - np.where(np.isinf(comma), np.nan, comma)) > 0
        if doubtful.any():
            mark = self._decimal_mark(readings, int(doubtful.argmax()), conventions.found, notes)
        first, second = (comma, point) if mark == "," else (point, comma)
        return Values(np.where(np.isnan(first), second, first), notes)

    def _decimal_mark(self, readings: Floats, row: int, found: ReadOptions, notes: list[str]) -> str:
        """For a column with a cell such as 1.234: ask the column, then the table, then custom, then the user."""
        marks = _marks_needed(readings)
        if len(marks) == 1:
            return marks.pop()
        point, comma = map(text.exact, readings[row])
        if not marks:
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
            labels = {order: day.number(order) for order in orders}
            if len(set(map(str, labels.values()))) > 1:
                raise AmbiguousError(
                    f"{self.where(int((codes == days[day]).argmax()))} can be read in more than one order.",
                    "date_order",
                    {
                        order: f"{DATE_ORDERS[order]}: {text.date(number) if number == number else 'no date'}"
                        for order, number in labels.items()
                    },
                )
        years = [int(year) for day in written if len(year := day.arranged(orders[0])[0]) <= 2]
        start = first_year(years) if years else 0
        notes = (
            [f"The two-digit years in column {quoted(self.name)} are read as {start} onwards."]
            if years
            else []
        )
        numbers = np.array([day.number(orders[0], start) if day else math.nan for day in days])[codes]
        return Values((numbers * MICROSECONDS + times) / MICROSECONDS, notes)


def _marks_needed(readings: Floats) -> set[str]:
    point, comma = ~np.isnan(readings.T)
    return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}


def _floats(cells: Iterable[str]) -> Floats:
    return np.fromiter(map(float, cells), np.float64)


def _read_numbers(chunk: str) -> Floats:
    """The readings (n, 2) of a block of cells. Plain numbers with one decimal mark take a short cut."""
    if "_" not in chunk and not ("," in chunk and "." in chunk):
        plain = chunk.replace(",", ".")
        cells = plain.split("\n")
        try:
            numbers = _floats(cells)
        except ValueError:
            numbers = None
        if numbers is not None:
            if "." not in plain or chunk.count(STORED) == len(cells):
                return np.column_stack([numbers, numbers])
            if STORED not in chunk and _DECIMAL.search(plain):
                other = np.full(len(cells), np.nan)
                return np.column_stack([other, numbers] if "," in chunk else [numbers, other])
    cells = chunk.split("\n")
    known = {cell: read_number(cell) for cell in set(cells)}
    return np.array([known[cell] for cell in cells])


def _read_dates(chunk: str, days: dict[Day | None, int]) -> tuple[Ints, Floats]:
    """Each cell's place in `days`, and its microseconds after that day. ISO dates count from the first, 1970."""
    cells = chunk.split("\n")
    if _ISO_DATES.fullmatch(chunk + "\n"):
        with suppress(ValueError):
            return np.zeros(len(cells), np.intp), np.array(cells, "datetime64[us]").astype(np.float64)
    moments = list(map(read_date, cells))
    codes = [days.setdefault(day, len(days)) for day, _ in moments]
    return np.array(codes, np.intp), np.array([time for _, time in moments], np.float64)
