"""One column of a frame."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from regviz.arrays import AnyArray, Bools, Floats, Ints, frozen
from regviz.data.variable import Variable


@dataclass(frozen=True, eq=False)
class Column:
    variable: Variable
    values: Floats | None = None  # None until it is read; NaN where a row has no value
    edited: Bools | None = None  # the cells that the user set
    coded: Bools | None = None  # those that hold a missing-value code
    place: int | None = None  # among the source's columns
    written: "Column | None" = None  # the cells of a column of numbers as text, once they are wanted so

    @cached_property
    def usable(self) -> Floats:
        assert self.values is not None
        return self.values if self.coded is None else frozen(np.where(self.coded, np.nan, self.values))

    @cached_property
    def gaps(self) -> Bools | None:
        """The rows with no value, if there are any."""
        return some(np.isnan(self.usable))

    def take(self, rows: Bools) -> Self:
        edited, coded = (None if flags is None else some(flags[rows]) for flags in (self.edited, self.coded))
        values = None if self.values is None else frozen(self.values[rows])
        return replace(
            self, values=values, edited=edited, coded=coded, written=self.written and self.written.take(rows)
        )

    def with_cells(self, count: int, rows: Ints, cells: Floats | None) -> Self:
        """Lengthened to `count` rows, and with these rows set if there are cells for them."""
        if self.values is None:
            return self
        values, edited, coded = padded_to(self.values, count, np.nan), flags_for(self.edited, count), self.coded
        if cells is not None:
            edited[rows] |= values[rows] != cells
            values[rows] = cells
        if coded is not None:
            coded = some(flags_for(coded, count) & ~edited)
        written = self.written and self.written.with_cells(count, rows, None if cells is None else cells * np.nan)
        return replace(self, values=frozen(values), edited=some(edited), coded=coded, written=written)


def some(flags: AnyArray) -> AnyArray | None:
    """None in place of flags that mark nothing."""
    return flags if flags.any() else None


def padded_to(values: AnyArray, count: int, filler: float) -> AnyArray:
    padded: AnyArray = np.empty_like(values, shape=count)
    padded[: len(values)], padded[len(values) :] = values, filler
    return padded


def flags_for(flags: Bools | None, count: int) -> Bools:
    return np.zeros(count, bool) if flags is None else padded_to(flags, count, False)
