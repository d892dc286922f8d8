"""The rows under the header, less those that are not data, cut into columns."""

import re
from collections.abc import Iterable
from itertools import compress

import numpy as np

from regviz.arrays import Bools, Ints
from regviz.data.tables.cells import Block, Content, Row, content, quoted
from regviz.data.tables.layout import Layout, is_comment
from regviz.data.tables.limits import check_shape
from regviz.text import counted

_NO_LEADING_DIGIT = re.compile(r"\n(?![-+ \f$]*\.?\d)")
_SUMMARY = re.compile(
    r"\W*(?:(?:grand |sub-?|column )?(?:totals?|totaal|totale|sum|summe|somme|suma)\b.{0,30}|.{1,30} total"
    r"|(?:ins)?gesamt\w*|average|avg|mean|median|mittelwert|durchschnitt|moyenne|promedio|overall|all"
    r"|s\.?d|std?\.? ?dev|std|standard deviation|variance|min(?:imum)?|max(?:imum)?|count)\W*",
    re.IGNORECASE,
)
_FOOTER_ROWS = 200


class Body:
    """`chunks[column]` holds the column's cells, one block to a string and one cell to a line."""

    def __init__(self, blocks: Iterable[Block], layout: Layout, ragged: bool) -> None:
        self.chunks: list[list[str]] = [[] for _ in range(layout.width)]
        self.notes = list(layout.notes)
        self._layout = layout
        self._lines: list[Ints] = [np.empty(0, np.intp)]
        self._shifted: list[int] = []
        self._gap = -1  # the last blank line
        self._end: int | None = None  # the line on which another table starts
        rows = 0
        for block in blocks:
            rows += self._add(block, ragged)
            check_shape(rows - _FOOTER_ROWS, layout.width)
            if self._end is not None:
                self.notes.append(f"Another table starts on line {self._end:,}, and is left out.")
                break
        self._drop_footer()
        self.lines = np.concatenate(self._lines)
        check_shape(len(self.lines))
        # Rows with a value too many, so that nobody can say which value belongs to which column.
        self.shifted: Bools = np.isin(self.lines, self._shifted)

    def _add(self, block: Block, ragged: bool) -> int:
        layout = self._layout
        keep = block.lines >= layout.first_line
        chunks = ["\n".join(column) for column in block.columns(layout.width)]
        for index in self._suspects(chunks):
            if keep[index]:
                keep[index] = self._is_data(block.row(index), int(block.lines[index]))
        if self._end is not None:
            keep &= block.lines < self._end
        if ragged and block.counts.max() > layout.width:
            *_, surplus = block.columns(layout.width + 1)
            self._shifted += [
                line
                for line, cell in zip(block.lines, surplus, strict=True)
                if cell and content(cell) is Content.VALUE
            ]
        if keep.any():
            wanted = None if keep.all() else keep.tolist()
            for column, chunk in zip(self.chunks, chunks, strict=True):
                column.append(chunk if wanted is None else "\n".join(compress(chunk.split("\n"), wanted)))
            self._lines.append(block.lines[keep])
        return int(keep.sum())

    def _suspects(self, chunks: list[str]) -> list[int]:
        """The few rows that need a closer look: most are cleared by a digit in the first numeric column."""
        key = self._layout.numeric[0] if self._layout.numeric else 0
        found = set(_matching_lines(_NO_LEADING_DIGIT, chunks[key]))
        if self._layout.header:
            start = re.escape(self._layout.header[0])
            found.update(_matching_lines(re.compile(rf"\n(?:# |{start}(?=\n|$))"), chunks[0]))
        return sorted(found)

    def _is_data(self, row: Row, line: int) -> bool:
        cells = [cell.strip() for cell in row]
        if not any(cells) or re.fullmatch(r"[-=+_ ]{8,}", "".join(cells)):
            self._gap = line
            return False
        if cells == self._layout.header:
            return False
        kinds = self._kinds(row)
        if is_comment(row) and (
            0 in self._layout.numeric or row[0].startswith("# ") or Content.VALUE not in kinds
        ):
            return False
        if len(kinds) > 1 and set(kinds) == {Content.TEXT} and line - self._gap <= 2 and self._end is None:
            self._end = line
        return True

    def _kinds(self, row: Row) -> list[Content]:
        return [content(row[index]) if index < len(row) else Content.EMPTY for index in self._layout.numeric]

    def _drop_footer(self) -> None:
        """Notes and totals under the data."""
        notes, totals = [], []
        while self._layout.numeric and len(self._lines) > 1 and len(notes) + len(totals) < _FOOTER_ROWS:
            row = [chunks[-1][chunks[-1].rfind("\n") + 1 :] for chunks in self.chunks]
            filled = [cell for cell in row if cell.strip()]
            if not filled or content(filled[0]) is not Content.TEXT:
                break
            label, kinds, line = filled[0], self._kinds(row), self._lines[-1][-1]
            values, texts = kinds.count(Content.VALUE), kinds.count(Content.TEXT)
            if values and _SUMMARY.fullmatch(label) and self._is_only(label, row.index(label)):
                totals.append(f"The summary row {quoted(label)} on line {line:,} is left out.")
            elif texts > values or len(filled) == 1:
                notes.append((line, label))
            else:
                break
            self._drop_last_row()
        self.notes += reversed(totals)
        if notes:
            line, label = notes[-1]
            self.notes.append(
                f"Left out {counted(len(notes), 'line')} of text under the data, from line {line:,}: {quoted(label)}."
            )

    def _is_only(self, label: str, column: int) -> bool:
        """A label that comes up again is a category, such as the Total beside Male and Female."""
        return self.chunks[column][-1].split("\n").count(label) == 1

    def _drop_last_row(self) -> None:
        self._lines[-1] = self._lines[-1][:-1]
        for chunks in self.chunks:
            chunks[-1] = chunks[-1].rpartition("\n")[0]
        if not len(self._lines[-1]):
            for parts in (self._lines, *self.chunks):
                parts.pop()


def _matching_lines(pattern: re.Pattern[str], chunk: str) -> Iterable[int]:
    """The index of each line that the pattern matches, starting at the line break before it."""
    text, index, position = "\n" + chunk, 0, 0
    for match in pattern.finditer(text):
        index += text.count("\n", position, match.start())
        position = match.start()
        yield index
