"""The rows of one table: where they end, and which lines among them are no rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from regviz.arrays import Ints
from regviz.data.tables.boundaries import next_table
from regviz.data.tables.cells import Content, Row, content
from regviz.data.tables.grid import Grid
from regviz.data.tables.headers import is_comment, is_labelled_data, is_rule, is_value
from regviz.data.tables.layout import Layout
from regviz.text import counted
from regviz.work import checkpoint

_NO_DIGIT = re.compile(r"\n(?![^\w\n]*\d)")
_PROSE = re.compile(r"\s*[*†(\[©]|.*[:=]|(?:\S+\s+){5}|(?i:sources?|notes?|quelle|end)\b")
_FOOTER_ROWS = 200


@dataclass(frozen=True, eq=False)
class Body:
    layout: Layout
    rows: Ints  # of the grid
    end: int  # the row of the grid at which the next table starts, if there is one
    notes: tuple[str, ...]


def find_body(grid: Grid, layout: Layout, limit: int) -> Body:
    """From the layout's first row up to the next table, which starts at `limit` if not before."""
    dropped: list[int] = []
    marked: dict[str, list[int]] = {"Kept": [], "Left out": []}  # values after a comment mark
    end = limit
    for index in _suspects(grid, layout, limit):
        cells = [cell.strip() for cell in grid.row(index)]
        if not any(cells) or is_rule(cells):
            dropped.append(index)
        elif (start := next_table(grid, layout, index)) is not None:
            end = start
            break
        elif layout.repeats(cells):
            dropped.append(index)
        elif is_comment(cells):
            kinds = list(map(content, cells))
            if not (kept := is_labelled_data(kinds, layout.numeric)):
                dropped.append(index)
            has_values = any(kinds[column] is Content.VALUE for column in layout.numeric if column < len(kinds))
            if has_values and not (kept and re.match(r"#(?: ?\d|\S)", cells[0])):  # a rank or a tag
                marked["Kept" if kept else "Left out"].append(index)
    keep = ~grid.is_bare[layout.start : end]
    keep[[index - layout.start for index in dropped if index < end]] = False
    rows = np.flatnonzero(keep) + layout.start
    notes = [
        f"{verb} {counted(len(found), 'row')} marked as a comment, from line {grid.lines[found[0]]:,}."
        for verb, found in marked.items()
        if found and found[0] < end
    ]
    if footer := _footer(grid, layout, rows):
        notes.append(f"Left out {counted(footer, 'footer line')}, from line {grid.lines[rows[-footer]]:,}.")
    return Body(layout, rows[: len(rows) - footer], end, (*layout.notes, *notes))


def _suspects(grid: Grid, layout: Layout, limit: int) -> Iterator[int]:
    """The few rows that need a closer look: most are cleared by a digit in a numeric column."""
    starts = [re.escape(row[0]) + r" *(?=\n|$)" for row in layout.header_rows[:1] if any(row)]
    marks = re.compile(rf"\n[ \f]*(?:{'|'.join(['#', '//', '% ', *starts])})")
    start, size = layout.start, 256  # in growing steps, since the table may end soon
    while start < limit:
        checkpoint()
        rows = wordy = start + np.flatnonzero(~grid.is_bare[start : min(start + size, limit)])
        for column in layout.numeric[:20]:
            wordy = _matching(_NO_DIGIT, grid, column, wordy)
        if not layout.numeric:
            wordy = _matching(re.compile(r"\n(?![^\w\n]*\w)"), grid, 0, rows)
        yield from sorted({*wordy.tolist(), *_matching(marks, grid, 0, rows).tolist()})
        start, size = start + size, min(4 * size, 1 << 14)


def _matching(pattern: re.Pattern[str], grid: Grid, column: int, rows: Ints) -> Ints:
    """The rows whose cell the pattern matches, starting at the line break before it."""
    text, found, index, position = "\n".join(chain([""], grid.chunks(column, rows))), [], 0, 0
    for match in pattern.finditer(text):
        index += text.count("\n", position, match.start())
        position = match.start()
        found.append(index)
    return rows[found]


def _footer(grid: Grid, layout: Layout, rows: Ints) -> int:
    """How many of the last rows are notes under the data."""
    count = 0
    while layout.numeric and count < min(len(rows), _FOOTER_ROWS) and _is_text(grid.row(rows[-count - 1]), layout):
        count += 1
    # Straight under the data, a row that only lacks its values is still a row.
    while 0 < count < len(rows) and rows[-count] == rows[-count - 1] + 1:
        cells = [cell for cell in grid.row(rows[-count]) if cell.strip()]
        if len(cells) > layout.width or (len(cells) == 1 and 0 in layout.numeric) or _PROSE.match(cells[0]):
            break
        count -= 1
    return count


def _is_text(row: Row, layout: Layout) -> bool:
    filled = [cell for cell in row if cell.strip()]
    if content(filled[0]) is not Content.TEXT or is_value(filled[0]):
        return False
    cells = [row[column] for column in layout.numeric if column < len(row)]
    values = sum(map(is_value, cells))
    texts = sum(content(cell) is Content.TEXT and not is_value(cell) for cell in cells)
    return texts > values or (len(filled) == 1 and not values)
