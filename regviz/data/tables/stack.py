"""The tables that lie one under another in a file or a sheet."""

import numpy as np

from regviz.data.tables.body import Body, find_body
from regviz.data.tables.grid import Grid
from regviz.data.tables.headers import filled, is_comment, is_value
from regviz.data.tables.layout import Layout, Style, find_layout
from regviz.data.tables.options import ReadOptions

MAX_TABLES = 1000
_TITLES = 4  # lines over a table that starts its file
_REACH = 60  # rows that show the layout of a table under another


def find_tables(grid: Grid, style: Style, given: ReadOptions) -> list[Body]:
    """A header row that is given is that of the chosen table."""
    bodies: list[Body] = []
    start, fence = 0, len(grid)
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
        else:
            layout, fence = _topmost(grid, header_row, style)
        body = find_body(grid, layout, len(grid))
        bodies.append(find_body(grid, layout, fence) if layout.start < fence < body.end else body)
        start = max(bodies[-1].end, start + 1)
    return bodies


def _topmost(grid: Grid, header_row: int | None, style: Style) -> tuple[Layout, int]:
    """The first table, and a row at which another is sure to start. The most typical rows may be a later table's."""
    upper = typical = find_layout(grid, range(len(grid)), header_row, style)
    while upper.header_line and len(upper.above) > 1:
        layout = find_layout(grid, range(upper.top), None, style)
        if not _is_table(grid, layout, upper.top):
            break
        upper = layout
    if upper is typical or _is_deep(upper):
        return typical, len(grid)
    # Under a header as wide as itself, a row of names must show that it starts a table, like any other.
    return upper, len(grid) if upper.header_line and upper.width >= typical.width else typical.top


def _is_table(grid: Grid, layout: Layout, limit: int) -> bool:
    rows, least = find_body(grid, layout, limit).rows, 2 if layout.header_line else 3
    cells = [cell for column in layout.numeric[:2] for cell in grid.cells(column, rows[:least])]
    return len(cells) == 2 * least and all(map(is_value, cells))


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
    longest = max(len(body.rows) for body in bodies)
    for place, body in enumerate(bodies, 1):
        is_detail = _is_deep(body.layout) and len(body.rows) < min(longest / 2, 15)
        if len(body.rows) > 2 and len(body.layout.numeric) > 1 and not is_detail:
            return place
    return 1


def _is_deep(layout: Layout) -> bool:
    """Whether more than titles lie above it. Figures deep in a preamble are part of it."""
    return sum(not is_comment(row) for row in layout.above) > _TITLES


def title_of(grid: Grid, body: Body) -> str:
    """The line above its header, or else its names."""
    cells = body.layout.above[-1] if body.layout.above else body.layout.names
    words = (" " if body.layout.above else ", ").join(cell.strip("# \f") for cell in cells if cell.strip("# \f"))
    return words[:60] or f"From line {grid.lines[min(body.layout.top, len(grid) - 1)]:,}"
