"""The frame: every column and row of the data, with the user's edits."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from regviz.arrays import Bools, Floats, Ints, frozen
from regviz.data.sample import Variable

ADDED = 0  # the line of a row that is in no file


class Source(Protocol):
    """A table whose cells stay text until a column is first used."""

    path: Path | None
    names: tuple[str, ...]
    lines: Ints

    @property
    def kinds(self) -> Sequence[str]:
        """For each column "number", "date" or "text"."""

    def read(self, column: int) -> Floats:
        """A value for each row, NaN where it has none. Raises InputError for a column that cannot be read."""

    def notes_on(self, columns: Sequence[int]) -> tuple[str, ...]:
        """What to say of how the table and these columns were read."""


@dataclass(frozen=True, eq=False)
class Column:
    variable: Variable
    values: Floats | None = None  # None until it is read; NaN where a row has no value
    edited: Bools | None = None  # the cells that the user set

    @cached_property
    def gaps(self) -> Bools | None:
        """The rows with no value, if there are any."""
        assert self.values is not None
        missing = np.isnan(self.values)
        return missing if missing.any() else None

    def take(self, rows: Bools) -> Self:
        values = None if self.values is None else frozen(self.values[rows])
        edited = self.edited[rows] if self.edited is not None and self.edited[rows].any() else None
        return replace(self, values=values, edited=edited)

    def with_cells(self, count: int, rows: Ints, cells: Floats | None) -> Self:
        """Lengthened to `count` rows, and with these rows set if there are cells for them."""
        if self.values is None:
            return self
        values, edited = np.empty(count), np.zeros(count, bool)
        values[: len(self.values)], values[len(self.values) :] = self.values, np.nan
        if self.edited is not None:
            edited[: len(self.edited)] = self.edited
        if cells is not None:
            edited[rows] |= values[rows] != cells
            values[rows] = cells
        return replace(self, values=frozen(values), edited=edited if edited.any() else None)


@dataclass(frozen=True, eq=False)
class Frame:
    """A row keeps its id through every edit and every choice of columns. No two frames' rows share one by chance."""

    columns: tuple[Column, ...]
    ids: Ints  # ascending
    first_ids: range  # those that it started with, which are the source's rows in order
    lines: Ints | None = None  # each row's line in its file, or ADDED
    source: Source | None = None

    @classmethod
    def of(cls, columns: Iterable[Column], count: int, lines: Ints | None = None, source: Source | None = None) -> Self:
        ids = _IDS.take(count)
        return cls(tuple(columns), frozen(np.arange(ids.start, ids.stop)), ids, lines, source)

    @classmethod
    def unread(cls, source: Source) -> Self:
        """Every row of the source, and every column still unread."""
        variables = (Variable(name, kind == "date") for name, kind in zip(source.names, source.kinds, strict=True))
        return cls.of(map(Column, variables), len(source.lines), source.lines, source)

    @property
    def n(self) -> int:
        return len(self.ids)

    @property
    def touched(self) -> bool:
        """Whether the user has added, changed or removed a row."""
        return self.n != len(self.first_ids) or any(column.edited is not None for column in self.columns)

    def values(self, column: int) -> Floats:
        values = self.columns[column].values
        assert values is not None
        return values

    def reading(self, columns: Iterable[int]) -> Self:
        """With these columns read from the source. Rows that the user added have no value in them."""
        unread = {index for index in columns if self.columns[index].values is None}
        if not unread:
            return self
        return replace(self, columns=tuple(self._read(i) if i in unread else c for i, c in enumerate(self.columns)))

    def _read(self, index: int) -> Column:
        assert self.source is not None
        values = self.source.read(index)
        if self.touched:
            rows = self.ids[self.ids < self.first_ids.stop] - self.first_ids.start
            values = np.concatenate((values[rows], np.full(self.n - len(rows), np.nan)))
        return replace(self.columns[index], values=frozen(values))

    def with_rows(self, cells: Mapping[int, Floats]) -> Self:
        """With new rows at the end, which have values in these columns only."""
        new = _IDS.take(len(next(iter(cells.values()))))
        count, rows = self.n + len(new), np.arange(self.n, self.n + len(new))
        return replace(
            self,
            columns=tuple(column.with_cells(count, rows, cells.get(i)) for i, column in enumerate(self.columns)),
            ids=frozen(np.concatenate((self.ids, np.arange(new.start, new.stop)))),
            lines=None if self.lines is None else np.pad(self.lines, (0, len(new)), constant_values=ADDED),
        )

    def with_cells(self, ids: Ints, cells: Mapping[int, Floats]) -> Self:
        """With these rows' values in some columns set. The frame itself, if nothing changes."""
        rows, columns = np.searchsorted(self.ids, ids), list(self.columns)
        for index, values in cells.items():
            if not np.array_equal(self.values(index)[rows], values):
                columns[index] = columns[index].with_cells(self.n, rows, values)
        return self if tuple(columns) == self.columns else replace(self, columns=tuple(columns))

    def take(self, rows: Bools) -> Self:
        """Without the other rows, in every column."""
        lines = None if self.lines is None else self.lines[rows]
        return replace(self, columns=tuple(c.take(rows) for c in self.columns), ids=frozen(self.ids[rows]), lines=lines)


class _Ids:
    """Hands out each id once, so that an id kept from other data can never name a row of this."""

    def __init__(self) -> None:
        self._next, self._lock = 0, threading.Lock()

    def take(self, count: int) -> range:
        with self._lock:
            self._next += count
            return range(self._next - count, self._next)


_IDS = _Ids()
