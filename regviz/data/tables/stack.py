"""The tables that lie one under another in a file or a sheet."""

import numpy as np

from regviz.data.tables.body import Body, find_body
from regviz.data.tables.grid import Grid
from regviz.data.tables.headers import filled, is_comment, is_value
from regviz.data.tables.layout import Style, find_layout
from regviz.data.tables.options import ReadOptions

MAX_TABLES = 1000
_REACH = 60  # rows that show the layout of a table under another


def find_tables(grid: Grid, style: Style, given: ReadOptions) -> list[Body]:
    """A header row that is given is that of the chosen table."""
    bodies: list[Body] = []
    start = 0
    while start < len(grid) and len(bodies) < MAX_TABLES:
        header_row = given.header_row if len(bodies) + 1 == (given.table or 1) else None
        title = start
        if header_row:
            start = max(int(np.searchsorted(grid.lines, header_row, "right")) - 1, 0)
            title = min(max(title, start - 5), start)
        rest = (index for index in range(start, len(grid)) if not grid.is_bare[index])
        if grid.lines[-1] < (header_row or 0) or not any(filled(grid.row(index)) for index in rest):
            break
        if bodies or header_row:
            layout = find_layout(grid, range(title, _first_stretch(grid, start)), header_row, style)
            bodies.append(find_body(grid, layout, len(grid)))
        else:
            bodies.append(_topmost(grid, header_row, style))
        start = max(bodies[-1].end, start + 1)
    return bodies


def _topmost(grid: Grid, header_row: int | None, style: Style) -> Body:
    """The most typical rows may be those of a later table. What lies above them is else a preamble."""
    layout, limit = find_layout(grid, range(len(grid)), header_row, style), len(grid)
    width = layout.width
    while layout.header_line and len(layout.above) > 1:
        upper = find_layout(grid, range(layout.top), None, style)
        if len(upper.numeric) < 2 or len(rows := find_body(grid, upper, layout.top).rows) < (
            2 if upper.header_line else 3
        ):
            break
        if not all(is_value(cell) for column in upper.numeric[:2] for cell in grid.cells(column, rows[:2])):
            break
        layout, limit, width = upper, layout.top, layout.width
    # Under a header as wide as itself, a row of names must show that it starts a table, like any other.
    is_open = layout.header_line and layout.width >= width
    return find_body(grid, layout, len(grid) if is_open else limit)


def _first_stretch(grid: Grid, start: int) -> int:
    """Where the rows with values give way to words again, or else the end."""
    values = 0
    for index in range(start, min(start + _REACH, len(grid))):
        row = grid.row(index)
        if (count := sum(map(is_value, row[:50]))) and not is_comment(row):
            values += filled(row) > 1 and 3 * count >= min(filled(row), 6) - 2
        elif values > 1 and filled(row) > 1 and not is_comment(row):
            return index
    return len(grid)


def main_table(bodies: list[Body]) -> int:
    """The first, from 1, that is more than a few details over the data."""
    worthy = (place for place, body in enumerate(bodies, 1) if len(body.rows) > 2 and len(body.layout.numeric) > 1)
    return next(worthy, 1)


def title_of(grid: Grid, body: Body) -> str:
    """The line above its header, or else its names."""
    cells = body.layout.above[-1] if body.layout.above else body.layout.names
    words = (" " if body.layout.above else ", ").join(cell.strip("# \f") for cell in cells if cell.strip("# \f"))
    return words[:60] or f"From line {grid.lines[min(body.layout.top, len(grid) - 1)]:,}"
