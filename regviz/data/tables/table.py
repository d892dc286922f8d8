"""A table as it was understood, and the points that are chosen from it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Bools, Floats, Ints
from regviz.data.naming import column_named
from regviz.data.selection import Selection, selected
from regviz.data.tables.body import Body
from regviz.data.tables.cells import Content, content, quoted, unescaped
from regviz.data.tables.columns import CellColumn, Conventions, Kind, Rows, Values
from regviz.data.tables.grid import Grid
from regviz.data.tables.options import AmbiguousError, ReadOptions
from regviz.data.tables.summaries import Summaries, unlabelled_summary
from regviz.data.tables.surplus import intact_columns
from regviz.data.tables.workbook import UNSAVED
from regviz.errors import InputError
from regviz.expressions.matching import columns_named, without_unit
from regviz.work import steps

_ROW_NAMES = re.compile(r"|unnamed: 0|row\.?names|index|#", re.IGNORECASE)
_RESPONSES = re.compile(r"y|response|outcome|output|target", re.IGNORECASE)
_IDENTIFIERS = re.compile(r"(?i:(.*[ _.])?(id|row|no\.?|nr\.?|obs|case))|.*[a-z]I[Dd]")
_TIMES = re.compile(r"\b(t|time|second|minute|hour|day|week|month|quarter|year|period|age|step|epoch)s?\b", re.I)
_RENAMES = re.compile(r"--(?:table|header-row|surplus|encoding)")  # the options that may bring other names


class Table:
    """Read-only, and compared by identity. Cells stay text until their columns are chosen."""

    def __init__(
        self,
        name: str,
        sheets: tuple[str, ...],
        tables: tuple[str, ...],
        grid: Grid,
        body: Body,
        given: ReadOptions,
        found: ReadOptions,
    ) -> None:
        header = body.layout.names
        # Margins, and the nothing after a last separator, are no columns.
        used = [i for i, title in enumerate(header) if title or any(map(str.strip, grid.chunks(i, body.rows)))]
        self.name, self.sheets, self.tables, self.given = name, sheets, tables, given
        self.path: Path | None = None  # of the file, which no export may replace
        self.rows, self.lines, self.nbytes = len(body.rows), grid.lines[body.rows], grid.nbytes
        summaries = Summaries(grid, body.rows, body.layout)
        self.left_out: tuple[tuple[str, Ints], ...] = tuple(
            (reason, np.array(sorted(row for row, why in summaries.found.items() if why == reason), np.intp))
            for reason in sorted(set(summaries.found.values()), reverse=True)
        )
        self._rows = Rows(grid, body.rows, ~np.isin(np.arange(self.rows), list(summaries.found)))
        titles = _unique([header[index] for index in used])
        self._columns = [CellColumn(title, self._rows, index) for title, index in zip(titles, used, strict=True)]
        self.kinds: tuple[Kind, ...] = tuple(column.kind for column in steps(self._columns))
        self.names = _unique(list(map(_with_unit, self._columns)))
        marks = {mark for column in self._columns[:200] for mark in column.decimal_marks()}
        orders = {orders[0] for column in self._columns[:200] if len(orders := column.date_orders()) == 1}
        self.understood = replace(
            found,
            decimal=given.decimal or (marks.pop() if len(marks) == 1 else None),
            date_order=given.date_order or (orders.pop() if len(orders) == 1 else None),
        )
        self._conventions = Conventions(given, self.understood)
        self._intact = intact_columns(grid, body.rows, body.layout) if found.sheet is None else None
        self._notes, self._doubted = (*grid.notes, *body.notes), np.array(summaries.doubted, np.intp)
        self._read: dict[int, Values] = {}
        self._has_row_names = any(header) and bool(used and _ROW_NAMES.fullmatch(header[used[0]]))

    def preview(self, rows: int = 50) -> list[list[str]]:
        """The first rows as understood. A cell that is no value, or is ambiguous, shows as written."""
        # Rows from further down come along as evidence of how to read them.
        places = np.union1d(self._rows.places[:rows], self._rows.spread)
        some = Rows(self._rows.grid, places, self._rows.counted[np.searchsorted(self._rows.places, places)])
        columns = [self._shown(replace(column, rows=some), min(rows, self.rows)) for column in self._columns]
        return [list(row) for row in zip(*columns, strict=True)]

    def _shown(self, column: CellColumn, rows: int) -> list[str]:
        written = list(map(unescaped, column.head(rows)))
        if column.kind == "text":
            return written
        try:
            values = column.values(self._conventions)
        except AmbiguousError:
            return written
        show = text.date if column.kind == "date" else text.exact
        return [cell if np.isnan(value) else show(value) for cell, value in zip(written, values.numbers, strict=False)]

    def find(self, spec: str) -> int:
        """The index of the column with this name, with or without its unit, or else at this position from 1."""
        try:
            return column_named(self.names, spec, by_position=True)
        except InputError as error:
            advice = (note for note in (*self._notes, *self._encoding_notes(self.names)) if _RENAMES.search(note))
            raise InputError(" ".join((str(error), *advice))) from None

    def default_columns(self) -> tuple[tuple[int, ...], int] | None:
        """The columns named x and y, else the only two numeric ones, with a date as x."""
        x, y = ([self.names.index(name)] if name in self.names else columns_named(self.names, name) for name in "xy")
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
        """An input and an output to start from: the first two that do more than number rows, or a named response."""
        if default := self.default_columns():
            return (*default[0], default[1])
        numeric = [index for index, kind in enumerate(self.kinds) if kind != "text"]
        useful = sorted(numeric[:50], key=self._numbers_rows)
        if response := [index for index in numeric if _RESPONSES.fullmatch(without_unit(self.names[index]))][:1]:
            return *[index for index in useful if index not in response][:1], *response
        return tuple(useful[:2])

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
        return self._trusted(column, self._values(column).numbers)

    def missing_codes(self, column: int) -> Bools | None:
        """The cells such as -999, which `read` gives as they are written."""
        return None if self.kinds[column] == "text" else self._values(column).codes

    def texts(self, column: int) -> tuple[tuple[str, ...], Floats]:
        """The distinct texts in order, and each row's place among them: NaN for an empty cell or NA."""
        levels, places = self._columns[column].levels
        return levels, self._trusted(column, places)

    def _shifted(self, column: int) -> Bools:
        return np.zeros(self.rows, bool) if self._intact is None else self._intact <= self._columns[column].place

    def _trusted(self, column: int, values: Floats) -> Floats:
        return np.where(shifted, np.nan, values) if (shifted := self._shifted(column)).any() else values

    def notes_on(
        self, columns: Sequence[int], among: Bools | None = None, with_codes: Collection[int] = ()
    ) -> tuple[str, ...]:
        """They are saved with a scene, so they quote no cell of any other column.

        `among` are the rows that are not excluded, and `with_codes` the columns whose codes are taken for values.
        """
        keep = self._rows.counted if among is None else among
        words = [self.names[index] for index in columns]
        words += [level for index in columns if self.kinds[index] == "text" for level in self.texts(index)[0][-100:]]
        notes, skips, numbers = [*self._notes, *self._encoding_notes(words)], [], []
        for reason, rows in self.left_out:
            if len(out := rows[~keep[rows]]):
                notes.append(f"Excluded {self._listed(out)}: {reason[0].lower()}{reason[1:]}.")
        if (lost := keep & self._shifted(max(columns))).any():
            line = self.lines[lost.argmax()]
            skips.append(f"{_skipped(lost)} with more values than there are columns, first on line {line:,}.")
            keep = keep & ~lost
        for index in steps(columns):
            column = self._columns[index]
            read = Values(column.levels[1]) if column.kind == "text" else self._values(index)
            notes += read.notes + ([] if index in with_codes else read.code_notes)
            if (lost := keep & np.isnan(read.numbers)).any():
                cell = column.cell(row := int(lost.argmax()))
                skips.append(
                    f"{_skipped(lost)} with no {'value' if column.kind == 'text' else column.kind} in column "
                    f"{quoted(self.names[index])}, first on line {self.lines[row]:,}: "
                    f"{'an empty cell' if content(cell) is Content.EMPTY else quoted(cell)}."
                )
            keep = keep & ~lost if read.codes is None else keep & ~lost & ~read.codes
            numbers += [read.numbers] * (column.kind == "number")
        if len(doubted := self._doubted[keep[self._doubted]]):
            notes.append(f"Kept {self._listed(doubted)}: perhaps a summary of other rows, but not clearly so.")
        elif numbers and (last := unlabelled_summary(numbers, np.flatnonzero(keep & self._rows.counted))) is not None:
            notes.append(f"Kept line {self.lines[last]:,}, though it may be the total or mean of the other rows.")
        return tuple(dict.fromkeys(notes + skips))

    def _listed(self, rows: Ints) -> str:
        lines = [f"line {line:,}" for line in self.lines[rows[:3]]]
        return ", ".join(lines) + (f" and {text.counted(len(rows) - 3, 'more row')}" if len(rows) > 3 else "")

    def _encoding_notes(self, words: Sequence[str]) -> list[str]:
        """Any bytes pass for Windows-1252, so it is never more than a guess."""
        guessed = self._conventions.given.encoding is None and (self.understood.encoding or "").endswith("1252")
        if any("\ufffd" in word or (guessed and not word.isascii()) for word in words):
            return [
                f"The text is read as {self.understood.encoding}. If names look wrong, pass --encoding, such as cp1250."
            ]
        return []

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


def _with_unit(column: CellColumn) -> str:
    named = column.unit and re.search(rf"(?<![^\W_]){re.escape(column.unit)}(?![^\W_])", column.name, re.IGNORECASE)
    return f"{column.name} ({column.unit})" if column.unit and not named else column.name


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
