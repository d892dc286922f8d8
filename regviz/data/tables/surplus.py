"""Rows with more cells than the header has names."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from regviz.arrays import Ints
from regviz.data.tables.body import Body
from regviz.data.tables.cells import Content, Row, content, is_number
from regviz.data.tables.grid import Block, Grid
from regviz.data.tables.headers import filled, is_value, names_rows
from regviz.data.tables.layout import Layout, Style
from regviz.data.tables.options import SURPLUSES, AmbiguousError
from regviz.work import blocks

# What comes before a comma inside a number, what comes after it, and what joins them
_JOINS = {
    "decimals": (re.compile(r" *[-+−]?[$€£]?\d+"), re.compile(r"\d+(?:[eE][-+]?\d+)? ?[%€]? *"), "."),
    "thousands": (re.compile(r" *[-+−(]?[$€£]?\d{1,3}"), re.compile(r"\d{3}(?:\.\d+)?\)? *"), ""),
}
_SAMPLE = 1000  # rows


def settled(grid: Grid, body: Body, style: Style, answer: str | None) -> tuple[Grid, Body]:
    """With each name over its own column. Raises AmbiguousError unless the rows or the `answer` say which that is."""
    layout, named = body.layout, body.layout.named
    if not (named and style.separator):
        return grid, body
    rows = [grid.row(index) for index in body.rows[grid.counts[body.rows] > named][:_SAMPLE]]
    if not (long := [row[: filled(row)] for row in rows if filled(row) > named]):
        return grid, body
    notes = []
    if answer is None:
        answer = _guess(grid, body, long, style)
        if answer == "row-names":
            notes.append("The header is one name short, so the first column is taken as row names (see --surplus).")
        elif layout.width > named:
            notes.append(
                "The header is short, so the last column has no name. If the first has none, pass --surplus row-names."
            )
    if answer == "row-names":
        layout = replace(layout, names=["", *layout.names[: max(named, layout.width - 1)]])
    elif answer == "extra":
        layout = replace(layout, names=[*layout.names, *[""] * (max(map(len, long)) - layout.width)])
    elif answer in _JOINS:
        grid = Grid(_rejoined(grid, body, answer))
        row = _joined(long[0], named, answer) or long[0]
        numeric = tuple(column for column, cell in enumerate(row[:named]) if is_value(cell))
        layout = replace(layout, names=layout.names[:named], numeric=numeric)
    return grid, replace(body, layout=layout, notes=(*body.notes, *notes))


def _guess(grid: Grid, body: Body, long: list[Row], style: Style) -> str | None:
    layout, named = body.layout, body.layout.named
    firsts = [cell.strip() for cell in grid.cells(0, body.rows[:_SAMPLE])]
    numbered = all(cell.isdecimal() and len(cell) < 10 for cell in firsts)
    counts = numbered and firsts[0] in ("0", "1") and (np.diff(list(map(int, firsts))) == 1).all()
    distinct = layout.width == named + 1 and len(set(firsts)) == len(firsts)
    if distinct and numbered and style.marks_row_names:  # as R writes them
        return "row-names"
    shifts = distinct and (counts or not any(map(is_number, firsts)))
    joins = _possible_joins(grid, body, long) if style.separator == "," else {}
    if not joins:
        if not shifts or names_rows(layout.names[0]):
            return None
        # A last column of words may be remarks that nobody named. R, which leaves out the first name, quotes or aligns.
        if any(is_value(row[-1]) for row in long) or style.marks_row_names or style.separator == " ":
            return "row-names"
        if style.separator != "\t":
            return None
    choices = {**joins, **({"row-names": SURPLUSES["row-names"]} if shifts else {}), "extra": SURPLUSES["extra"]}
    line = next(
        grid.lines[index] for index in body.rows[grid.counts[body.rows] > named] if filled(grid.row(index)) > named
    )
    cause = "A comma inside a number would do that." if joins else "The first column or the last may have no name."
    raise AmbiguousError(
        f"Line {line:,} has {len(long[0])} values under {named} names, as have others. {cause}", "surplus", choices
    )


def _possible_joins(grid: Grid, body: Body, long: list[Row]) -> dict[str, str]:
    """The readings that would give the rows their width, each with an example. One long row is only a slip."""
    named, joins = body.layout.named, {}
    usual = [grid.row(index) for index in body.rows[grid.counts[body.rows] == named][:20]]
    shapes = {tuple(content(cell) is Content.TEXT for cell in row) for row in usual}
    for way in _JOINS:
        rows = [row for row in (_joined(row, named, way) for row in long) if row]
        rows = [row for row in rows if not shapes or tuple(content(cell) is Content.TEXT for cell in row) in shapes]
        common = way == "thousands" or 4 * len(rows) >= min(len(body.rows), _SAMPLE)
        if common and len(rows) > 1 and 4 * len(rows) > 3 * len(long):
            made = [cell.strip() for cell in rows[0] if cell not in long[0]]
            joins[way] = SURPLUSES[way] + (f": {made[-1]}" if made else "")
    return joins


def _joined(row: Row, width: int, way: str) -> Row | None:
    """From the right, until the row has its width."""
    before, after, mark = _JOINS[way]
    cells, spare, is_free = list(row), len(row) - width, True
    for place in reversed(range(len(row) - 1)):
        if is_free := bool(
            spare and (is_free or not mark) and before.fullmatch(row[place]) and after.fullmatch(row[place + 1])
        ):
            cells[place : place + 2] = [cells[place] + mark + cells[place + 1]]
            spare -= 1
        is_free = not is_free  # a number has one decimal mark
    return None if spare else cells


def _rejoined(grid: Grid, body: Body, way: str) -> Iterator[Block]:
    named = body.layout.named
    for part in blocks(int(body.rows[-1]) + 1, 5000):
        rows = [grid.row(index) for index in range(part.start, part.stop)]
        rows = [(filled(row) > named and _joined(row[: filled(row)], named, way)) or row for row in rows]
        yield Block.of(grid.lines[part].tolist(), rows, () if part.start else grid.notes)


def intact_columns(grid: Grid, rows: Ints, layout: Layout) -> Ints:
    """How many columns of each row can be trusted: fewer than all if it has a value too many."""
    intact = np.full(len(rows), layout.width, np.intp)
    long = np.flatnonzero(grid.counts[rows] > layout.width)
    for place, cell in zip(long.tolist(), grid.cells(layout.width, rows[long]), strict=True):
        if cell and content(cell) is Content.VALUE:
            # The separator too many may be part of the last text that is in its place.
            intact[place] = 0
            for column, kind in enumerate(map(content, grid.row(rows[place])[: layout.width])):
                if kind is (Content.TEXT if column in layout.numeric else Content.VALUE):
                    break
                if kind is Content.TEXT:
                    intact[place] = column
    return intact
