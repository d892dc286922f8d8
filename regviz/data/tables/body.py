"""The rows under the header, less those that are not data, cut into columns."""

import re
from collections.abc import Collection, Iterable
from itertools import compress

import numpy as np

from regviz.arrays import Bools, Ints
from regviz.data.tables.cells import Block, Content, Row, content
from regviz.data.tables.headers import is_comment, is_labelled_data, is_rule
from regviz.data.tables.layout import Layout
from regviz.data.tables.limits import check_shape
from regviz.data.tables.summaries import Summaries
from regviz.text import counted
from regviz.work import steps

_NO_LEADING_DIGIT = re.compile(r"\n(?![-+ \f$]*\.?\d)")
_FOOTER_ROWS = 200


class Body:
    """`chunks[column]` holds the column's cells, one block to a string and one cell to a line."""

    def __init__(self, blocks: Iterable[Block], layout: Layout, ragged: bool) -> None:
        self.chunks: list[list[str]] = [[] for _ in range(layout.width)]
        self.notes = list(layout.notes)
        self._layout = layout
        self._lines: list[Ints] = [np.empty(0, np.intp)]
        self._shifted: dict[int, int] = {}
        self._marked: dict[bool, list[int]] = {True: [], False: []}  # values after a comment mark: kept, and not
        self.summary_lines: Ints = np.empty(0, np.intp)
        self._beyond = 0  # rows of another table
        self._gap = -1  # the last blank line, or the title after it
        self._end: int | None = None  # the line on which another table starts
        rows = 0
        for block in blocks:
            rows += self._add(block, ragged)
            check_shape(rows - _FOOTER_ROWS, layout.width)
        self.lines = np.concatenate(self._lines)
        for kept, verb in ((True, "Kept"), (False, "Left out")):
            if lines := self._marked[kept]:
                self.notes.append(f"{verb} {counted(len(lines), 'row')} marked as a comment, from line {lines[0]:,}.")
        if self._end is not None:
            self.notes.append(
                f"Left out the other table, or the text, that starts on line {self._end:,}: "
                f"{counted(self._beyond, 'row')}."
            )
        if layout.numeric and rows:
            self._drop_summaries()
            self._drop_footer()
        check_shape(len(self.lines))
        # How many columns of each row can be trusted: fewer than all if it has a value too many.
        self.intact = np.full(len(self.lines), layout.width, np.int16)
        shifted = np.isin(self.lines, list(self._shifted))
        self.intact[shifted] = [self._shifted[line] for line in self.lines[shifted].tolist()]

    def _add(self, block: Block, ragged: bool) -> int:
        layout = self._layout
        self.notes += block.notes
        keep = block.lines >= layout.first_line
        if not keep.any():
            return 0
        chunks = ["\n".join(column) for column in block.columns(layout.width)]
        for index in self._suspects(chunks) if self._end is None else ():
            if keep[index] and self._end is None:
                keep[index] = self._is_data(block.row(index), int(block.lines[index]))
        if self._end is not None:
            keep &= block.lines < self._end
            self._beyond += sum(
                any(map(str.strip, block.row(i))) for i in np.flatnonzero(block.lines >= self._end).tolist()
            )
        if ragged and block.counts.max() > layout.width:
            *_, surplus = block.columns(layout.width + 1)
            for index, cell in enumerate(surplus):
                if cell and content(cell) is Content.VALUE:
                    self._shifted[int(block.lines[index])] = self._intact(block.row(index))
        if keep.any():
            for column, chunk in zip(self.chunks, chunks, strict=True):
                column.append(_kept(chunk, keep))
            self._lines.append(block.lines[keep])
        return int(keep.sum())

    def _intact(self, row: Row) -> int:
        """The columns before the last text that is in its place: a separator too many may be part of that text."""
        intact = 0
        for index, kind in enumerate(map(content, row[: self._layout.width])):
            if kind is (Content.TEXT if index in self._layout.numeric else Content.VALUE):
                break
            if kind is Content.TEXT:
                intact = index
        return intact

    def _suspects(self, chunks: list[str]) -> list[int]:
        """The few rows that need a closer look: most are cleared by a digit in the first numeric column."""
        key = self._layout.numeric[0] if self._layout.numeric else 0
        found = set(_matching_lines(_NO_LEADING_DIGIT, chunks[key]))
        starts = "|".join(re.escape(row[0]) for row in self._layout.header_rows[:1] if row)
        found.update(_matching_lines(re.compile(rf"\n(?:# |(?:{starts})(?=\n|$))" if starts else r"\n# "), chunks[0]))
        return sorted(found)

    def _is_data(self, row: Row, line: int) -> bool:
        cells = [cell.strip() for cell in row]
        if not any(cells) or is_rule(cells):
            self._gap = line
            return False
        if cells in self._layout.header_rows:
            return False
        kinds = self._kinds(row)
        if is_comment(row):
            kept = is_labelled_data(list(map(content, row)), self._layout.numeric)
            if Content.VALUE in kinds and not (kept and re.match(r"#(?: ?\d|\S)", cells[0])):  # a rank or a tag
                self._marked[kept].append(line)
            return kept
        if line == self._gap + 1 and Content.VALUE not in kinds:
            names = [cell for cell in cells if cell]
            if len(names) == 1:  # perhaps the next table's title
                self._gap = line
            elif set(kinds) == {Content.TEXT} and len(set(names)) == len(names):
                self._end = line
        return True

    def _kinds(self, row: Row) -> list[Content]:
        return [content(row[index]) if index < len(row) else Content.EMPTY for index in self._layout.numeric]

    def _tail(self) -> list[list[str]]:
        return ["\n".join(chunks[-2:]).rsplit("\n", _FOOTER_ROWS)[-_FOOTER_ROWS:] for chunks in self.chunks]

    def _drop_summaries(self) -> None:
        summaries = Summaries(self.chunks, self._layout.numeric, self.lines, self._tail())
        self._note("Kept", "row", summaries.doubted, " whose values do not sum up the others")
        self.summary_lines = self.lines[sorted(summaries.found)]

    def _drop_footer(self) -> None:
        """Notes under the data."""
        footer = []
        for index, row in enumerate(reversed(list(zip(*self._tail(), strict=True))), 1):
            filled = [cell for cell in row if cell.strip()]
            if not filled or content(filled[0]) is not Content.TEXT:
                break
            kinds = self._kinds(list(row))
            values = kinds.count(Content.VALUE)
            if kinds.count(Content.TEXT) <= values and (len(filled) > 1 or values):
                break
            footer.append(len(self.lines) - index)
        self._note("Left out", "footer line", footer)
        self._drop(footer)

    def _note(self, verb: str, what: str, rows: Collection[int], reason: str = "") -> None:
        """It quotes no label: that could be a name, from a column that the user does not mean to pass on."""
        if rows:
            self.notes.append(f"{verb} {counted(len(rows), what)}{reason}, from line {self.lines[min(rows)]:,}.")

    def _drop(self, rows: list[int]) -> None:
        if not rows:
            return
        keep = np.ones(len(self.lines), bool)
        keep[rows] = False
        self.lines = self.lines[keep]
        parts = np.split(keep, np.cumsum([chunk.count("\n") + 1 for chunk in self.chunks[0]])[:-1])
        for chunks in steps(self.chunks):
            chunks[:] = [_kept(chunk, part) for chunk, part in zip(chunks, parts, strict=True) if part.any()]


def _kept(chunk: str, keep: Bools) -> str:
    return chunk if keep.all() else "\n".join(compress(chunk.split("\n"), keep.tolist()))


def _matching_lines(pattern: re.Pattern[str], chunk: str) -> Iterable[int]:
    """The index of each line that the pattern matches, starting at the line break before it."""
    text, index, position = "\n" + chunk, 0, 0
    for match in pattern.finditer(text):
        index += text.count("\n", position, match.start())
        position = match.start()
        yield index
