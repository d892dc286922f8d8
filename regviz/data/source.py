"""What a frame needs of the table that it was read from."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Protocol

from regviz.arrays import Bools, Floats, Ints
from regviz.data.column import Column
from regviz.data.variable import Levels, Variable


class Source(Protocol):
    """A table whose cells stay text until a column is first used."""

    path: Path | None
    names: tuple[str, ...]
    lines: Ints

    @property
    def kinds(self) -> Sequence[str]:
        """For each column "number", "date" or "text"."""

    @property
    def left_out(self) -> Sequence[tuple[str, Ints]]:
        """The rows that are not data, by the reason."""

    def find(self, spec: str) -> int:
        """The column with this name or at this position. Raises InputError if there is none."""

    def read(self, column: int) -> Floats:
        """A value for each row, NaN where it has none. Raises InputError for a column that cannot be read."""

    def missing_codes(self, column: int) -> Bools | None:
        """The values, such as −999, that stand for none."""

    def texts(self, column: int) -> tuple[tuple[str, ...], Floats]:
        """The distinct texts in sorted order, and each row's place among them or NaN."""

    def notes_on(
        self, columns: Sequence[int], among: Bools | None = None, with_codes: Collection[int] = ()
    ) -> tuple[str, ...]:
        """What to say of how the table and these columns were read, and of the rows that lack a value in them."""


def unread_columns(source: Source) -> list[Column]:
    kinds = enumerate(zip(source.names, source.kinds, strict=True))
    return [
        Column(Variable(name, kind == "date", Levels() if kind == "text" else None), place=place)
        for place, (name, kind) in kinds
    ]
