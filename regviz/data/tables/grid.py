"""Every cell of a file or sheet, packed so that any row or column is quick to fetch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Ints
from regviz.data.tables.cells import Row
from regviz.data.tables.limits import SPARE_LINES, check_bytes, check_shape
from regviz.work import blocks

_ROWS_IN_CHUNK = 1 << 14


class Block(NamedTuple):
    """Some rows, as a format's reader hands them over."""

    lines: Ints  # where each row starts in the file, from 1
    counts: Ints  # its number of cells
    text: bytes  # the cells in UTF-8, each followed by a line break
    notes: Sequence[str] = ()

    @classmethod
    def of(cls, lines: Sequence[int], rows: Sequence[Row], notes: Sequence[str] = ()) -> Self:
        counts = np.fromiter(map(len, rows), np.intp, len(rows))
        text = "\n".join(chain(chain.from_iterable(rows), [""])).encode(errors="replace")
        return cls(np.array(lines, np.intp), counts, text, notes)


class Grid:
    """A string for each cell would take ten times the memory, and most of the time to open a file."""

    def __init__(self, parts: Iterable[Block]) -> None:
        # Cell 0 is empty, and stands in for those that a short row lacks.
        text, bounds = bytearray(b"\n"), bytearray(np.array([0, 1], np.int32).tobytes())
        lines, counts, rows = [np.empty(0, np.intp)], [np.ones(1, np.intp)], 0
        self.notes: list[str] = []
        for block in parts:
            check_shape((rows := rows + len(block.lines)) - SPARE_LINES)
            check_bytes((len(text) + len(block.text)) // 3)  # UTF-8 takes up to three bytes for one of the file
            ends = np.flatnonzero(np.frombuffer(block.text, np.uint8) == ord("\n"))
            bounds += (ends + (len(text) + 1)).astype(np.int32).tobytes()
            text += block.text
            lines.append(block.lines)
            counts.append(block.counts)
            self.notes += block.notes
        self._text, self._bounds = text, np.frombuffer(bounds, np.int32)
        self._firsts = np.cumsum(np.concatenate(counts))
        self.lines, self.counts = np.concatenate(lines), np.diff(self._firsts)
        self.is_bare = np.diff(self._bounds[self._firsts]) == self.counts  # the rows with nothing but separators
        self.nbytes = len(text) + len(bounds) + 3 * self.lines.nbytes

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> Row:
        start, end = self._bounds[self._firsts[index]], self._bounds[self._firsts[index + 1]]
        return self._text[start:end].decode().split("\n")[:-1]

    def cells(self, column: int, rows: Ints) -> list[str]:
        return self._chunk(column, rows).split("\n") if len(rows) else []

    def chunks(self, column: int, rows: Ints) -> Iterator[str]:
        """A column's cells, one to a line, in steps that can be cancelled."""
        return (self._chunk(column, rows[part]) for part in blocks(len(rows), _ROWS_IN_CHUNK))

    def _chunk(self, column: int, rows: Ints) -> str:
        cells = np.where(column < self.counts[rows], self._firsts[rows] + column, 0)
        starts, ends = self._bounds[cells], self._bounds[cells + 1]
        sizes = ends - starts
        if (total := int(sizes.sum())) > 50 * len(rows):  # an index for each byte would be too large
            return b"".join(self._text[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True))[:-1].decode()
        places = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(total)
        return str(np.frombuffer(self._text, np.uint8).take(places[:-1]).tobytes(), "utf-8")
