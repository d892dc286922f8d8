"""The rows under the header, less those that are not data, cut into columns."""

import re
from collections.abc import Iterable
from itertools import compress

import numpy as np

from regviz.arrays import Bools, Ints
from regviz.data.tables.cells import Block, Content, Row, content, quoted
from regviz.data.tables.headers import is_comment, is_rule
from regviz.data.tables.layout import Layout
from regviz.data.tables.limits import check_shape
from regviz.text import counted

_NO_LEADING_DIGIT = re.compile(r"\n(?![-+ \f$]*\.?\d)")
_SUMMARY = re.compile(
    r"\W*(?i:(?:grand |column )?(?:totals?|totaal|totale|sum|summe|somme|suma)(?-i: [a-zé(].{0,30})?"
    r"|.{1,30} total|(?:ins)?gesamt\w*|average|avg|mean|median|mittelwert|durchschnitt|moyenne|promedio"
    r"|overall)\W*"
)
# These could also be a name, or a state. They count only under a surer label or a gap.
_STATISTIC = re.compile(
    r"\W*(?i:s\.?[de]|std?\.? ?dev|std|standard \w+|variance|min(?:imum)?|max(?:imum)?|count|n|all"
    r"|total (?-i:[A-Z]).*)\W*"
)
_SUBTOTAL = re.compile(r"\n *(?i:sub-? ?total|zwischensumme|sous-total)")
_FOOTER_ROWS = 200


class Body:
    """`chunks[column]` holds the column's cells, one block to a string and one cell to a line."""

    def __init__(self, blocks: Iterable[Block], layout: Layout, ragged: bool) -> None:
        self.chunks: list[list[str]] = [[] for _ in range(layout.width)]
        self.notes = list(layout.notes)
        self._layout = layout
        self._lines: list[Ints] = [np.empty(0, np.intp)]
        self._shifted: list[int] = []
        self._subtotals = 0
        self._gap = -1  # the last blank line, or the title after it
        self._end: int | None = None  # the line on which another table starts
        rows = 0
        for block in blocks:
            rows += self._add(block, ragged)
            check_shape(rows - _FOOTER_ROWS, layout.width)
            if self._end is not None:
                self.notes.append(f"Left out the other table, or the text, that starts on line {self._end:,}.")
                break
        if self._subtotals:
            self.notes.append(f"Left out {counted(self._subtotals, 'row')} of subtotals.")
        self._drop_footer()
        self.lines = np.concatenate(self._lines)
        check_shape(len(self.lines))
        # Rows with a value too many, so that nobody can say which value belongs to which column.
        self.shifted: Bools = np.isin(self.lines, self._shifted)

    def _add(self, block: Block, ragged: bool) -> int:
        layout = self._layout
        keep = block.lines >= layout.first_line
        if not keep.any():
            return 0
        chunks = ["\n".join(column) for column in block.columns(layout.width)]
        for index in self._suspects(chunks):
            if keep[index]:
                keep[index] = self._is_data(block.row(index), int(block.lines[index]))
        if self._end is not None:
            keep &= block.lines < self._end
        for index in _matching_lines(_SUBTOTAL, chunks[0]) if 0 not in layout.numeric else ():
            self._subtotals += int(keep[index])
            keep[index] = False
        if ragged and block.counts.max() > layout.width:
            *_, surplus = block.columns(layout.width + 1)
            self._shifted += [
                line for line, cell in zip(block.lines, surplus, strict=True) if cell and content(cell) is Content.VALUE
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
        if is_comment(row) and (0 in self._layout.numeric or row[0].startswith("# ") or Content.VALUE not in kinds):
            return False
        if line == self._gap + 1 and self._end is None and Content.VALUE not in kinds:
            names = [cell for cell in cells if cell]
            if len(names) == 1:  # perhaps the next table's title
                self._gap = line
            elif set(kinds) == {Content.TEXT} and len(set(names)) == len(names):
                self._end = line
        return True

    def _kinds(self, row: Row) -> list[Content]:
        return [content(row[index]) if index < len(row) else Content.EMPTY for index in self._layout.numeric]

    def _drop_footer(self) -> None:
        """Notes and totals under the data."""
        lines = np.concatenate(self._lines[-2:])[-_FOOTER_ROWS:].tolist()
        tail = ["\n".join(chunks[-2:]).rsplit("\n", _FOOTER_ROWS)[-_FOOTER_ROWS:] for chunks in self.chunks]
        footer: list[tuple[int, str, bool]] = []  # from the end: the line, its label, and whether it has values
        sure = 0
        for index in reversed(range(len(lines) if self._layout.numeric else 0)):
            row = [column[index] for column in tail]
            filled = [cell for cell in row if cell.strip()]
            if not filled or content(label := filled[0]) is not Content.TEXT:
                break
            kinds = self._kinds(row)
            values = kinds.count(Content.VALUE)
            # A label that comes up again is a category, such as the Total beside Male and Female.
            summary = values > 0 and tail[row.index(label)].count(label) == 1
            if summary and _STATISTIC.fullmatch(label):
                certain = index > 0 and lines[index] > lines[index - 1] + 1
            elif summary and _SUMMARY.fullmatch(label):
                certain = True
            elif kinds.count(Content.TEXT) > values or (len(filled) == 1 and not values):
                certain, summary = True, False
            else:
                break
            footer.append((lines[index], label, summary))
            sure = len(footer) if certain or row.index(label) in self._layout.numeric else sure
        for _ in range(sure):
            self._drop_last_row()
        for summary, what in ((True, "summary row"), (False, "footer line")):
            if found := [(line, label) for line, label, kind in footer[:sure] if kind == summary]:
                line, label = found[-1]
                self.notes.append(f"Left out {counted(len(found), what)}, from line {line:,}: {quoted(label)}.")

    def _drop_last_row(self) -> None:
        self._lines[-1] = self._lines[-1][:-1]
        for chunks in self.chunks:
            chunks[-1] = chunks[-1].rpartition("\n")[0]
        if not len(self._lines[-1]):
            self._lines.pop()
            for chunks in self.chunks:
                chunks.pop()


def _matching_lines(pattern: re.Pattern[str], chunk: str) -> Iterable[int]:
    """The index of each line that the pattern matches, starting at the line break before it."""
    text, index, position = "\n" + chunk, 0, 0
    for match in pattern.finditer(text):
        index += text.count("\n", position, match.start())
        position = match.start()
        yield index
