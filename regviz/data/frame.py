"""The frame: every column and row of the data, with the user's edits."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from regviz.arrays import Bools, Floats, Ints, frozen, places_among
from regviz.data.column import Column, flags_for, padded_to, some
from regviz.data.source import Source, unread_columns
from regviz.data.variable import Levels, Variable
from regviz.errors import InputError
from regviz.work import steps

ADDED = 0  # the line of a row that is in no file
LINE = -1  # stands among the columns for each row's line
BY_HAND = "Excluded by hand"


@dataclass(frozen=True, eq=False)
class Frame:
    """A row keeps its id through every edit and every choice of columns. No two frames' rows share one by chance."""

    columns: tuple[Column, ...]
    ids: Ints  # ascending
    first_ids: range  # those that it started with
    lines: Ints | None = None  # each row's line in its file, or ADDED
    source: Source | None = None  # its rows come first, as they are never removed
    marks: NDArray[np.int8] | None = None  # 0, or why the row is excluded: a place among the reasons, from 1
    reasons: tuple[str, ...] = ()
    marked_by_hand: bool = False
    weights: Floats | None = None  # given by hand: positive, and not all 1

    @classmethod
    def of(cls, columns: Iterable[Column], count: int, lines: Ints | None = None, source: Source | None = None) -> Self:
        ids = _IDS.take(count)
        return cls(tuple(columns), frozen(np.arange(ids.start, ids.stop)), ids, lines, source)

    @classmethod
    def unread(cls, source: Source) -> Self:
        """Every row of the source, and every column still unread."""
        marks = np.zeros(len(source.lines), np.int8)
        for mark, (_, rows) in enumerate(source.left_out, 1):
            marks[rows] = mark
        frame = cls.of(unread_columns(source), len(source.lines), source.lines, source)
        return replace(frame, marks=some(marks), reasons=tuple(reason for reason, _ in source.left_out))

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.variable.name for column in self.columns)

    @property
    def n(self) -> int:
        return len(self.ids)

    @property
    def touched(self) -> bool:
        """Whether the user has added, changed, excluded, restored, reweighted or removed a row."""
        edited = any(column.edited is not None for column in self.columns)
        return edited or self.marked_by_hand or self.weights is not None or self.n != len(self.first_ids)

    def rows_of(self, ids: Ints) -> Ints:
        """Where the rows with these ids stand. Those that it lacks are passed over."""
        return places_among(self.ids, ids)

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

    def reading_numbers(self, index: int) -> Self:
        """With a column that is mostly text read for the numbers that it has. Raises InputError if it has none."""
        column = self.columns[index]
        if column.variable.levels is None or self.source is None or column.place is None:
            return self
        unread = Column(Variable(column.variable.name), place=column.place)
        return replace(self, columns=(*self.columns[:index], unread, *self.columns[index + 1 :])).reading([index])

    def reading_written(self, indices: Iterable[int]) -> Self:
        """With the cells of these columns of numbers as text too, while there is a source to read them from."""
        columns = list(self.columns)
        for index in indices if self.source is not None else ():
            column = columns[index]
            if column.variable.levels is None and column.written is None and column.place is not None:
                as_text = self._read(index, as_text=True)
                stale = np.flatnonzero(flags_for(column.edited, self.n))
                as_text = Column(as_text.variable, as_text.values).with_cells(
                    self.n, stale, np.full(len(stale), np.nan)
                )
                columns[index] = replace(column, written=as_text)
        return self if tuple(columns) == self.columns else replace(self, columns=tuple(columns))

    def reading_all(self) -> Self:
        """A column whose numbers cannot be read is kept as text."""
        columns = []
        for index in steps(range(len(self.columns))):
            try:
                columns.append(self.reading([index]).columns[index])
            except InputError:
                columns.append(self._read(index, as_text=True))
        read = replace(self, columns=tuple(columns))
        return read.reading_written(index for index, column in enumerate(columns) if column.gaps is not None)

    def _read(self, index: int, as_text: bool = False) -> Column:
        column = self.columns[index]
        place = column.place
        assert self.source is not None and place is not None
        if as_text or column.variable.levels is not None:
            levels, values = self.source.texts(place)
            column = replace(column, variable=Variable(column.variable.name, levels=Levels(levels)))
        else:
            values, coded = self.source.read(place), self.source.missing_codes(place)
            column = replace(column, coded=None if coded is None else flags_for(coded, self.n))
        return replace(column, values=frozen(values if len(values) == self.n else padded_to(values, self.n, np.nan)))

    def notes_on(self, columns: Sequence[int], among: Bools) -> tuple[str, ...]:
        if self.source is None:
            return ()
        places = [place for index in columns if (place := self.columns[index].place) is not None]
        coded = {column.place for column in self.columns if column.coded is not None}
        restored = set(places) - coded
        return self.source.notes_on(places, among[: len(self.source.lines)], restored) if places else ()

    def excluding(self, ids: Ints) -> Self:
        reasons = self.reasons if BY_HAND in self.reasons else (*self.reasons, BY_HAND)
        marks, rows = np.zeros(self.n, np.int8) if self.marks is None else self.marks.copy(), self.rows_of(ids)
        if not len(rows := rows[marks[rows] == 0]):
            return self
        marks[rows] = reasons.index(BY_HAND) + 1
        return replace(self, marks=marks, reasons=reasons, marked_by_hand=True)

    def restoring(self, ids: Ints) -> Self:
        """With these rows no longer excluded, and their missing-value codes taken for values."""
        others = np.ones(self.n, bool)
        others[self.rows_of(ids)] = False
        held = (self.marks, *(column.coded for column in self.columns))
        if not any(flags is not None and flags[~others].any() for flags in held):
            return self
        columns = tuple(c if c.coded is None else replace(c, coded=some(c.coded & others)) for c in self.columns)
        marks = None if self.marks is None else some(self.marks * others)
        return replace(self, columns=columns, marks=marks, marked_by_hand=True)

    def weights_of(self, ids: Ints) -> Floats:
        rows = self.rows_of(ids)
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    def weighing(self, ids: Ints, weights: Floats | float) -> Self:
        """With these weights by hand. The frame itself, if nothing changes."""
        if (self.weights_of(ids) == weights).all():
            return self
        every = np.ones(self.n) if self.weights is None else self.weights.copy()
        every[self.rows_of(ids)] = weights
        return replace(self, weights=_uneven(every))

    def with_rows(self, cells: Mapping[int, Floats]) -> Self:
        """With new rows at the end, which have values in these columns only."""
        new = _IDS.take(len(next(iter(cells.values()))))
        count, rows = self.n + len(new), np.arange(self.n, self.n + len(new))
        return replace(
            self,
            columns=tuple(column.with_cells(count, rows, cells.get(i)) for i, column in enumerate(self.columns)),
            ids=frozen(np.concatenate((self.ids, np.arange(new.start, new.stop)))),
            lines=None if self.lines is None else padded_to(self.lines, count, ADDED),
            marks=None if self.marks is None else padded_to(self.marks, count, 0),
            weights=None if self.weights is None else padded_to(self.weights, count, 1.0),
        )

    def with_cells(self, ids: Ints, cells: Mapping[int, Floats]) -> Self:
        """With these rows' values in some columns set. The frame itself, if nothing changes."""
        rows, columns = np.searchsorted(self.ids, ids), list(self.columns)
        for index, values in cells.items():
            if not np.array_equal(self.values(index)[rows], values):
                columns[index] = self._unmarked(columns[index].with_cells(self.n, rows, values), rows)
        return self if tuple(columns) == self.columns else replace(self, columns=tuple(columns))

    def _unmarked(self, column: Column, rows: Ints) -> Column:
        """A cell that is set back to what the file has is no longer an edit."""
        if self.source is None or column.place is None or column.edited is None or column.variable.levels is not None:
            return column
        assert column.values is not None
        edited, rows = column.edited.copy(), rows[rows < len(self.source.lines)]
        edited[rows] &= column.values[rows] != self.source.read(column.place)[rows]
        return replace(column, edited=some(edited))

    def take(self, rows: Bools) -> Self:
        """Without the other rows, in every column."""
        return replace(
            self,
            columns=tuple(column.take(rows) for column in self.columns),
            ids=frozen(self.ids[rows]),
            lines=None if self.lines is None else self.lines[rows],
            marks=None if self.marks is None else some(self.marks[rows]),
            weights=None if self.weights is None else _uneven(self.weights[rows]),
        )


def _uneven(weights: Floats) -> Floats | None:
    return None if (weights == 1).all() else frozen(weights)


class _Ids:
    """Hands out each id once, so that an id kept from other data can never name a row of this."""

    def __init__(self) -> None:
        self._next, self._lock = 0, threading.Lock()

    def take(self, count: int) -> range:
        with self._lock:
            self._next += count
            return range(self._next - count, self._next)


_IDS = _Ids()
