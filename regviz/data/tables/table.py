"""A table as it was understood, and the points that are chosen from it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Bools, Floats, Ints
from regviz.data.selection import Selection, selected
from regviz.data.tables.body import Body
from regviz.data.tables.cells import Content, content, quoted, unescaped
from regviz.data.tables.columns import CellColumn, Conventions, Kind, Values
from regviz.data.tables.options import AmbiguousError, ReadOptions
from regviz.data.tables.workbook import UNSAVED
from regviz.errors import InputError
from regviz.work import steps

_ROW_NAMES = re.compile(r"|unnamed: 0|row\.?names|index|#", re.IGNORECASE)
_IDENTIFIERS = re.compile(r"(?i:(.*[ _.])?(id|row|no\.?|nr\.?|obs|case))|.*[a-z]I[Dd]")
_TIMES = re.compile(r"\b(t|time|second|minute|hour|day|week|month|quarter|year|period|age|step|epoch)s?\b", re.I)


class Table:
    """Read-only, and compared by identity. Cells stay text until their columns are chosen."""

    def __init__(
        self,
        name: str,
        sheets: tuple[str, ...],
        header: Sequence[str],
        body: Body,
        given: ReadOptions,
        found: ReadOptions,
    ) -> None:
        # Margins, and the nothing after a last separator, are no columns.
        used = [index for index, title in enumerate(header) if title or any(map(str.strip, body.chunks[index]))]
        self.name = name
        self.path: Path | None = None  # of the file, which no export may replace
        self.sheets, self.given = sheets, given
        self.names = _unique([header[index] for index in used])
        self.rows = len(body.lines)
        self._columns = [
            CellColumn(title, body.chunks[index], body.lines) for title, index in zip(self.names, used, strict=True)
        ]
        self.kinds: tuple[Kind, ...] = tuple(column.kind for column in steps(self._columns))
        self.nbytes = body.lines.nbytes + sum(len(chunk) for chunks in body.chunks for chunk in chunks)
        marks = {mark for column in self._columns[:200] for mark in column.decimal_marks()}
        orders = {orders[0] for column in self._columns[:200] if len(orders := column.date_orders()) == 1}
        self.understood = replace(
            found,
            decimal=given.decimal or (marks.pop() if len(marks) == 1 else None),
            date_order=given.date_order or (orders.pop() if len(orders) == 1 else None),
        )
        self._conventions = Conventions(given, self.understood)
        self._intact, self._places = body.intact, used
        self._notes, self.lines = tuple(body.notes), body.lines
        summaries = np.flatnonzero(np.isin(body.lines, body.summary_lines))
        self.left_out: tuple[tuple[str, Ints], ...] = (
            (("Total or mean of the rows above", summaries),) if len(summaries) else ()
        )
        self.tables: tuple[str, ...] = ("Table 1",)
        self._read: dict[int, Values] = {}
        self._has_row_names = any(header) and bool(used and _ROW_NAMES.fullmatch(header[used[0]]))

    def preview(self, rows: int = 50) -> list[list[str]]:
        """The first rows as understood. A cell that is no value, or is ambiguous, shows as written."""
        columns = [self._shown(column, rows) for column in self._columns] if rows > 0 else []
        return [list(row) for row in zip(*columns, strict=True)]

    def _shown(self, column: CellColumn, rows: int) -> list[str]:
        cells = column.head(rows)
        written = list(map(unescaped, cells))
        if column.kind == "text":
            return written
        # The sample comes along as evidence of the decimal mark and the date order.
        head = ["\n".join(cells + column.sample)]
        try:
            values = CellColumn(column.name, head, np.arange(len(cells) + len(column.sample))).values(self._conventions)
        except AmbiguousError:
            return written
        show = text.date if column.kind == "date" else text.exact
        return [cell if np.isnan(value) else show(value) for cell, value in zip(written, values.numbers, strict=False)]

    def find(self, spec: str) -> int:
        """The index of the column with this name, or else at this position from 1."""
        if spec in self.names:
            return self.names.index(spec)
        if len(close := self._named(spec)) == 1:
            return close[0]
        if re.fullmatch(r"\d{1,9}", spec.strip()) and 1 <= int(spec) <= len(self.names):
            return int(spec) - 1
        listed = ", ".join(map(quoted, self.names[:40])) + (", …" if len(self.names) > 40 else "")
        raise InputError(f"There is no column {quoted(spec)}. The columns are {listed}.")

    def _named(self, spec: str) -> list[int]:
        def plain(name: str) -> str:
            return re.sub(r"[\s_]", "", name).casefold()

        return [index for index, name in enumerate(self.names) if plain(name) == plain(spec)]

    def default_columns(self) -> tuple[tuple[int, ...], int] | None:
        """The columns named x and y, else the only two numeric ones, with a date as x."""
        x, y = ([self.names.index(name)] if name in self.names else self._named(name) for name in "xy")
        if len(x) == len(y) == 1:
            return (x[0],), y[0]
        numeric = [index for index, kind in enumerate(self.kinds) if kind != "text"]
        if self._has_row_names and len(numeric) > 2 and self.kinds[0] == "number":
            numeric = numeric[1:]
        if len(numeric) != 2:
            return None
        first, second = sorted(numeric, key=lambda index: (self.kinds[index] != "date", index in y, index not in x))
        return (first,), second

    def likely_columns(self) -> tuple[int, ...]:
        """An input and an output to start a choice from: the first two that do more than number the rows."""
        if default := self.default_columns():
            return (*default[0], default[1])
        numeric = [index for index, kind in enumerate(self.kinds) if kind != "text"]
        return tuple(sorted(numeric[:50], key=self._numbers_rows)[:2])

    def _numbers_rows(self, index: int) -> bool:
        name, cells = self.names[index], [cell.strip() for cell in self._columns[index].head(20)]
        if (index == 0 and self._has_row_names) or _IDENTIFIERS.fullmatch(name):
            return True
        counts = any(cells == [str(start + row) for row in range(len(cells))] for start in (0, 1))
        return counts and not _TIMES.search(name.replace("_", " "))

    def select(self, inputs: Sequence[int], output: int) -> Selection:
        """The rows that have a value in each of these columns."""
        return selected(self, inputs, output)

    def read(self, column: int) -> Floats:
        """NaN where a cell holds no value, or may have been pushed there by a separator too many."""
        numbers, trusted = self._values(column).numbers, self._intact > self._places[column]
        return numbers if trusted.all() else np.where(trusted, numbers, np.nan)

    def missing_codes(self, column: int) -> Bools | None:
        """The cells such as -999, which `read` gives as they are written."""
        return None if self.kinds[column] == "text" else self._values(column).codes

    def texts(self, column: int) -> tuple[tuple[str, ...], Floats]:
        """The distinct texts in order, and each row's place among them: NaN for an empty cell or NA."""
        cells = "\n".join(self._columns[column].chunks).split("\n")
        plain = {cell: unescaped(cell) for cell in set(cells) if cell.strip() not in ("", "NA")}
        places = {level: place for place, level in enumerate(sorted(set(plain.values())))}
        return tuple(places), np.array([places[plain[cell]] if cell in plain else np.nan for cell in cells], float)

    def notes_on(self, columns: Sequence[int], among: Bools | None = None) -> tuple[str, ...]:
        """They are saved with a scene, so they quote no cell of any other column."""
        notes = list(self._notes)
        keep = np.ones(self.rows, bool) if among is None else among.copy()
        for reason, rows in self.left_out:
            notes.append(f"Excluded {text.counted(len(rows), 'row')}, from line {self.lines[rows[0]]:,}: {reason}.")
            if among is None:
                keep[rows] = False
        if (lost := keep & (self._intact <= self._places[max(columns)])).any():
            line = self.lines[lost.argmax()]
            notes.append(f"{_skipped(lost)} with more values than there are columns, first on line {line:,}.")
            keep &= ~lost
        for index in steps(columns):
            column = self._columns[index]
            read = Values(self.texts(index)[1]) if column.kind == "text" else self._values(index)
            notes += read.notes
            if (lost := keep & np.isnan(read.numbers)).any():
                row = int(lost.argmax())
                cell = column.cell(row)
                notes.append(
                    f"{_skipped(lost)} with no {'value' if column.kind == 'text' else column.kind} in column "
                    f"{quoted(column.name)}, first on line {column.lines[row]:,}: "
                    f"{'an empty cell' if content(cell) is Content.EMPTY else quoted(cell)}."
                )
                keep &= ~lost
        return tuple(dict.fromkeys(notes))

    def _values(self, column: int) -> Values:
        if column not in self._read:
            self._read[column] = self._checked(self._columns[column])
        return self._read[column]

    def _checked(self, column: CellColumn) -> Values:
        values = column.values(self._conventions)
        absent = np.isnan(values.numbers)
        if absent.all():
            example = f", but text such as {quoted(column.sample[0])}" if column.sample else ""
            cause = (
                ""
                if example
                else "".join(f": {note[0].lower()}{note[1:-1]}" for note in self._notes if UNSAVED in note)
            )
            raise InputError(f"Column {quoted(column.name)} holds no numbers or dates{example}{cause}.")
        if (huge := np.abs(values.numbers) > LARGEST_VALUE).any():
            raise InputError(
                f"{column.where(int(huge.argmax()))} is infinite or too large: "
                f"every value must be at most {LARGEST_VALUE:g} in size."
            )
        return values


def _skipped(rows: Bools) -> str:
    return f"Skipped {text.counted(int(rows.sum()), 'row')}"


def _unique(header: Sequence[str]) -> tuple[str, ...]:
    """A second `Year` becomes `Year (2)`, and a column with no name is called by its position."""
    names: dict[str, None] = {}
    taken, copies = set(header), dict[str, int]()
    for position, title in enumerate(header, 1):
        name = base = title or f"Column {position}"
        while name in names or (name != title and name in taken):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        names[name] = None
    return tuple(names)
