"""What a column holds, and its cells as numbers."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np

from regviz import text
from regviz.arrays import Bools, Floats, Ints, frozen
from regviz.data.tables.cells import Content, content, is_number, quoted, unescaped
from regviz.data.tables.codes import all_nines, find_codes
from regviz.data.tables.dates import EXCEL_EPOCH, MICROSECONDS, Day, first_year, fiscal_year, possible_orders, read_date
from regviz.data.tables.grid import Grid
from regviz.data.tables.numbers import FLAG, read_number, read_numbers
from regviz.data.tables.options import DATE_ORDERS, DECIMALS, AmbiguousError, ReadOptions
from regviz.data.tables.times import are_times, read_times
from regviz.data.tables.units import common_unit, in_one_unit, quantities, split_unit, without_units

Kind = Literal["number", "date", "text"]

_SAMPLE = 60  # cells
_FLAGGED = re.compile(rf"(?m)\d(?:{FLAG}) *$")
_FLAG_SIGNS = (*"bdpu*#†[", "e\n", "e ", "e)")  # quick to look for, and not the e of 1e-05
_PADDED_DASH = re.compile(r"(?m)^ ?-   $")  # a spreadsheet's accounting format, with no currency
_EIGHT_DIGITS = re.compile(r"\s*[12]\d{7}\s*")
_YEAR_AND_MONTH = re.compile(r"(?m)^[ \f]*(1[89]\d\d|20\d\d)(0[1-9]|1[0-2]) *$")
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
    code_notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a grid. Those that are not `counted` are read like the others, but have no say in how."""

    grid: Grid
    places: Ints
    counted: Bools

    @cached_property
    def spread(self) -> Ints:
        """A few that are counted, from all the way down. The steps are uneven, as a table's rows may alternate."""
        places = self.places[self.counted]
        if len(places) <= _SAMPLE:
            return places
        return places[np.unique((np.arange(_SAMPLE) * 0.618034 % 1 * len(places)).astype(np.intp))]


@dataclass(frozen=True, eq=False)
class CellColumn:
    name: str
    rows: Rows
    place: int  # in the grid

    def chunks(self) -> Iterator[str]:
        return self.rows.grid.chunks(self.place, self.rows.places)

    def cells(self) -> list[str]:
        return [cell for chunk in self.chunks() for cell in chunk.split("\n")]

    def cell(self, row: int) -> str:
        return self.rows.grid.cells(self.place, self.rows.places[row : row + 1])[0]

    def head(self, rows: int) -> list[str]:
        return self.rows.grid.cells(self.place, self.rows.places[:rows])

    def where(self, row: int) -> str:
        line = self.rows.grid.lines[self.rows.places[row]]
        return f"The value {quoted(self.cell(row))} in column {quoted(self.name)} on line {line:,}"

    @cached_property
    def sample(self) -> list[str]:
        """Cells that are neither empty nor missing, from all the way down."""
        cells = self.rows.grid.cells(self.place, self.rows.spread)
        found = [cell for cell in cells if content(cell) in (Content.VALUE, Content.TEXT)]
        if 4 * len(found) > len(cells) or len(self.rows.places) <= _SAMPLE:
            return found
        found = []  # a sparse column needs each distinct cell instead
        for chunk in self.rows.grid.chunks(self.place, self.rows.places[self.rows.counted]):
            if len(found) < _SAMPLE and chunk.strip():
                cells = list(dict.fromkeys(chunk.split("\n")))
                found += [c for c in cells[:: len(cells) // _SAMPLE + 1] if content(c) in (Content.VALUE, Content.TEXT)]
        return found

    @cached_property
    def levels(self) -> tuple[tuple[str, ...], Floats]:
        """The distinct texts in order, and each row's place among them. As in R, only NA and nothing are missing."""
        firsts: dict[str, int] = {"": -1}  # the first row with each text
        parts, counter = [], count()
        for chunk in self.chunks():
            cells = list(map(str.strip, chunk.split("\n")))
            if "NA" in chunk or "'" in chunk:
                cells = ["" if cell == "NA" else unescaped(cell) for cell in cells]
            parts.append(np.fromiter(map(firsts.setdefault, cells, counter), np.intp, len(cells)))
        texts, rows = list(firsts), np.fromiter(firsts.values(), np.intp, len(firsts))
        # Bytes sort as their text does, and several times quicker.
        if max(map(len, texts)) <= 40:
            order = np.array("\n".join(texts).encode().split(b"\n")).argsort()[1:]
        else:
            order = np.array(sorted(range(len(texts)), key=texts.__getitem__)[1:], np.intp)
        places = np.full(len(self.rows.places) + 1, np.nan)
        places[rows[order]] = np.arange(len(order))
        return tuple(np.array(texts, object)[order].tolist()), frozen(places[np.concatenate(parts)])

    @cached_property
    def kind(self) -> Kind:
        values = [cell for cell in self.sample if content(cell) is Content.VALUE]
        if not self.sample or 2 * (len(values) + len(quantities(self.sample))) < len(self.sample):
            return "text"
        if not values or self._holds_fiscal_years:
            return "number"
        # 20240131 is a number too, so it takes many such cells, or a name, to make them dates.
        compact = len(values) >= 10 or re.search("dat[eu]|day|time|ymd", self.name, re.IGNORECASE)
        if compact and all(map(_EIGHT_DIGITS.fullmatch, filter(is_number, values))):
            return "date" if 4 * sum(bool(read_date(cell)[0]) for cell in values) >= 3 * len(values) else "number"
        is_date = 2 * sum(map(is_number, values)) < len(values) or self._holds_serials or self._holds_months
        return "date" if is_date else "number"

    @cached_property
    def unit(self) -> str:
        """What follows its numbers, if they would be text with it."""
        return common_unit(self.sample) if self.kind == "number" and not are_times(self.sample) else ""

    @cached_property
    def _holds_months(self) -> bool:
        """202312 and 202401: by their name, their number, or their leap at the new year."""
        if not all(map(_YEAR_AND_MONTH.fullmatch, self.sample)):
            return False
        months = set(map(int, self.sample))
        named = re.search("month|monat|mois|\\bmes|period|dat[eu]|ym", self.name, re.IGNORECASE)
        return bool(named) or len(months) > 12 or any(month + 89 in months for month in months)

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
        readings = np.array([read_number(split_unit(cell)[0]) for cell in self.sample if self.kind == "number"])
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
            years = [[fiscal_year(cell) or math.nan for cell in chunk.split("\n")] for chunk in self.chunks()]
            note = f"Column {quoted(self.name)} holds spans of years, read as their first: 2003-04 is 2003."
            return Values(np.concatenate(years, dtype=np.float64), [note])
        if are_times(self.sample):
            seconds, remarks = read_times(
                self.cells(), self.rows.counted, self.name, conventions.given.clock, self.where
            )
            return Values(seconds, self._holding(remarks))
        return self._numbers(conventions)

    def _holding(self, remarks: list[str]) -> list[str]:
        return [f"Column {quoted(self.name)} holds {remark}." for remark in dict.fromkeys(remarks)]

    def _numbers(self, conventions: Conventions) -> Values:
        units, parts, remarks, meant, notes = {"": 0}, [], [], set[str](), list[str]()
        for chunk in self.chunks():
            if "-   " in chunk and conventions.found.separator != "|" and _PADDED_DASH.search(chunk):
                chunk = _PADDED_DASH.sub("0", chunk)
                remarks.append("an accountant's dashes, read as 0")
            if any(map(f"{chunk}\n".__contains__, _FLAG_SIGNS)) and not self.unit and _FLAGGED.search(chunk):
                remarks.append("numbers with flags or footnote marks, read without them")
            if "e" in chunk and "9e0" in chunk:
                meant.update(re.findall(r"(?m)^ *(-?[9.]+)e0 *$", chunk))
            if ":" in chunk:  # a time among numbers has no common scale with them
                chunk = re.sub(r"(?m)^.*:.*$", "", chunk)
            plain, places = without_units(chunk, units)
            parts.append((read_numbers(plain), places))
        readings, places = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        point, comma = readings.T
        counted = self.rows.counted
        if mark := conventions.given.decimal:
            numbers = (point if mark == "." else comma).copy()
        else:
            evidence = readings if counted.all() else readings[counted]
            if (doubtful := counted & ((point < comma) | (point > comma))).any():
                mark = self._decimal_mark(evidence, int(doubtful.argmax()), conventions.found, notes)
            elif not counted.all():
                mark = min(_marks_needed(evidence), default=conventions.found.decimal)
            first, second = (comma, point) if mark == "," else (point, comma)
            numbers = np.where(np.isnan(first), second, first)
        nines = all_nines(numbers) & ~np.isin(numbers, [min(read_number(cell)) for cell in meant])
        if len(units) > 1:
            if "%" in units and (counted & (places == units["%"]) & ~np.isnan(numbers)).any():
                remarks.append("percentages, read as fractions: 10% is 0.1")
            before = numbers[bare := nines & (places == 0)]
            remarks += in_one_unit(numbers, places, list(units), counted & ~bare, conventions.given.unit, self.where)
            numbers[bare] = before
            if remarks and "mixed units" in remarks[-1]:  # the b of 1.1 b was no flag
                remarks = [remark for remark in remarks if "flags" not in remark]
        values = Values(numbers, self._holding(remarks) + notes)
        if nines.any():
            self._flag_codes(values, nines & all_nines(numbers))
        return values

    def _flag_codes(self, values: Values, nines: Bools) -> None:
        codes, doubts = find_codes(values.numbers, nines, self.rows.counted)
        if codes:
            values.codes = np.isin(values.numbers, codes)
        for notes, found, verdict in (
            (values.code_notes, codes, "marks a missing value. To keep it, restore its rows or pass --all-rows"),
            (values.notes, doubts, "is read as a value, and not as the mark of a missing one"),
        ):
            notes += [f"In column {quoted(self.name)}, {text.exact(value)} {verdict}." for value in found]

    def _decimal_mark(self, readings: Floats, row: int, found: ReadOptions, notes: list[str]) -> str:
        """For a cell such as 1.234: ask its column, then the table, then custom, then the user."""
        marks = _marks_needed(readings)
        if len(marks) == 1:
            return marks.pop()
        point, comma = map(text.exact, read_number(split_unit(self.cell(row))[0]))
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
        months = self._holds_months
        parts = [_read_dates(_YEAR_AND_MONTH.sub(r"\1-\2", c) if months else c, days) for c in self.chunks()]
        codes, times = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
        counted = set(np.flatnonzero(np.bincount(codes[self.rows.counted])).tolist())
        written = [day for day, code in days.items() if day and code in counted]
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
        start = first_year(years) if years else 1969
        notes = [f"The two-digit years in column {quoted(self.name)} are read as {start} onwards."] if years else []
        notes += self._holding(["months, read as their first days: 202401 is 2024-01-01"] * months)
        numbers = np.array([day.number(orders[0], start) if day else math.nan for day in days])[codes]
        return Values((numbers * MICROSECONDS + times) / MICROSECONDS, notes)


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
