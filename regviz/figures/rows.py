"""A frame's rows as a table. A cell is worked out only when it is shown."""

from collections.abc import Sequence

import numpy as np

from regviz import text
from regviz.data.column import Column
from regviz.data.frame import ADDED
from regviz.data.roles import columns_of
from regviz.data.writers import Cells, Sheet
from regviz.queries.rows import matching
from regviz.scene.points import Points
from regviz.work import steps


class RowTable:
    """The label, the inputs and the output, then each row's fold or why it has none, then the table's other columns."""

    def __init__(self, points: Points, others: Sequence[Column] = (), sought: str = "", only_out: bool = False) -> None:
        frame, roles = points.frame, points.roles
        self._points, self.names = points, frame.names
        self._used = np.zeros(frame.n, bool)
        self._used[points.usage.rows] = True
        wanted = ~self._used if only_out else np.ones(frame.n, bool)
        self._rows = np.flatnonzero(wanted & matching(points, sought) if sought.strip() else wanted)
        self.ids = frame.ids if len(self._rows) == frame.n else frame.ids[self._rows]
        in_use = list(columns_of(*filter(None, [roles.label]), *roles.inputs, roles.output))
        from_file = {column.place: column for column in others}
        rest = (column if column.values is not None else from_file.get(column.place) for column in frame.columns)
        unused = [column for index, column in enumerate(rest) if index not in in_use and column is not None]
        own: list[Column | None] = [frame.columns[index] for index in in_use]
        self._columns = [None, *own, *unused] if only_out else [*own, None, *unused[:200]]
        self._in_use = len(own) + 1
        self.editable = [] if only_out else in_use  # the places in the frame of the first columns
        status = "Why" if only_out else "Fold"
        self.headings = [status if column is None else column.variable.name for column in self._columns]
        self.weights = [min(max(len(heading) / 11, 1), 2) for heading in self.headings]
        self.weights[self._columns.index(None)] = 2.8 if only_out else 0.5 if self._used.all() else 0.8

    def row_name(self, place: int) -> str:
        if place >= len(self._rows):  # a header is measured before it hears that rows have gone
            return ""
        lines, row = self._points.frame.lines, int(self._rows[place])
        return str(row + 1) if lines is None else "+" if lines[row] == ADDED else str(lines[row])

    def cell(self, place: int, index: int) -> str:
        exact = self.exact_cell(place, index)
        column = self._columns[index]
        if len(exact) <= 12 or column is None or column.variable.levels is not None:
            return exact
        return column.variable.shown(self._value(column, place), 7)

    def exact_cell(self, place: int, index: int) -> str:
        if (column := self._columns[index]) is None:
            return self.tip(place) if self.headings[index] == "Why" else self._fold(int(self._rows[place]))
        if np.isnan(value := self._value(column, place)):
            return ""
        variable = column.variable
        return text.exact(value) if variable.levels is None and not variable.is_date else variable.shown(value)

    def sheet(self) -> Sheet:
        """Every cell in full."""
        columns, dates = list[Cells](), set[int]()
        for index, column in enumerate(self._columns):
            if column is None or column.values is None or column.variable.levels is not None:
                texts = (self.exact_cell(place, index) for place in steps(range(len(self._rows))))
                columns.append([int(each) if column is None and each.isdigit() else each or np.nan for each in texts])
            else:
                missing = np.full(max(self._points.frame.n - len(column.values), 0), np.nan)  # of rows added since
                columns.append(np.append(column.values, missing)[self._rows])
                dates |= {index} if column.variable.is_date else set()
        return Sheet("Points", self.headings, columns, frozenset(dates))

    def colour(self, place: int, index: int) -> str | None:
        column, row = self._columns[index], self._rows[place]
        if self._points.measured and column is not None and column.edited is not None and column.edited[row]:
            return "guess"
        return None if self._used[row] and index < self._in_use else "muted"

    def tip(self, place: int) -> str:
        row = int(self._rows[place])
        edited, added = self._points.changed_rows
        return self._points.usage.why_unused(row) or ("Edited" if edited[row] else "Added" if added[row] else "")

    def _value(self, column: Column, place: int) -> float:
        row = self._rows[place]
        return float(column.values[row]) if column.values is not None and row < len(column.values) else np.nan

    def _fold(self, row: int) -> str:
        if self._used[row]:
            return str(fold + 1) if (fold := self._points.folds[row]) >= 0 else "train"
        excluded = self._points.usage.excluded
        return "excluded" if excluded is not None and excluded[row] else "skipped"
