"""The points as an editable table, and the choice of columns."""

from functools import partial

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QAbstractItemView

from regviz import text
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.document import Document
from regviz.scene.state import State, no_points
from regviz.ui.canvas.tools import point
from regviz.ui.files.importing import switch_columns
from regviz.ui.panels.panel import Panel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import IconButton, button, label, say
from regviz.ui.widgets.entry import PointEntry
from regviz.ui.widgets.table import TableView

_MOST_MIRRORED = 500  # selected points that are also marked in the table


class PointsPanel(Panel):
    watches = ("selection",)

    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._columns = button(
            "Columns…", "Choose other columns of the same table.", lambda: switch_columns(self, store)
        )
        self._remove = IconButton("trash", "Remove the selected points", lambda: point.remove_selected(store))
        self.tools.addWidget(self._columns)
        self.tools.addWidget(self._remove)
        self.table, self.entry, self._notes = (
            TableView("Points", numbered=True),
            PointEntry(store),
            label(look="muted", wrap=True),
        )
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        for widget, stretch in ((self.table, 1), (self.entry, 0), (self._notes, 0)):
            self.body.addWidget(widget, stretch)
        self.setFocusProxy(self.entry)
        self._mirroring = False
        self._mirrored: object = None
        self._ids = no_points()  # of the table's rows
        self.table.typed.connect(self._edit)
        self.table.selectionModel().selectionChanged.connect(self._select)

    def present(self, state: State, results: Results) -> None:
        data, labels, selection = (
            state.document.data,
            state.document.partition.labels,
            state.pointer.selection,
        )

        def cell(row: int, column: int, exact: bool = False) -> str:
            if column > data.d:
                return str(labels[row] + 1) if labels[row] >= 0 else "train"
            value, is_date = data.column(column)[row], data.variables[column].is_date
            short = len(full := text.exact(value)) <= 12
            return full if (exact or short) and not is_date else text.value(value, is_date, 7)

        self._mirroring = True
        self.table.editable_columns, self.table.weights = data.d + 1, [1] * (data.d + 1) + [0.5]
        self.table.least_width, self.table.exact_cell = 84, partial(cell, exact=True)
        self.table.fill([*(variable.name for variable in data.variables), "Fold"], data.n, cell, data.ids)
        if selection is not self._mirrored or data.ids is not self._ids:
            rows, cells = QItemSelection(), self.table.cells
            for row in state.selected[:_MOST_MIRRORED].tolist():
                rows.select(cells.index(row, 0), cells.index(row, data.d + 1))
            self.table.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if len(selection):
                self.table.scrollTo(cells.index(int(state.selected[0]), 0))
        self._mirroring, self._mirrored, self._ids = False, selection, data.ids
        self._columns.setVisible(state.document.points.frame.source is not None)
        self._remove.setEnabled(bool(len(selection)))
        self.entry.ask_for(data)
        say(self._notes, " ".join(state.document.origin.notes))

    def _select(self) -> None:
        if not self._mirroring:
            parts = self.table.selectionModel().selection()
            spans = [np.arange(parts.at(index).top(), parts.at(index).bottom() + 1) for index in range(parts.size())]
            rows = np.unique(np.concatenate([*spans, np.empty(0, np.intp)]))
            self._mirrored = ids = self._ids[rows]
            self.store.point(selection=ids)

    def _edit(self, row_id: int, heading: str, column: int, typed: str) -> None:
        def edit(document: Document) -> Document:
            ids, variables = np.array([row_id]), document.data.variables
            values = edits.values_of(document.data, ids)
            if not len(values) or column >= len(variables) or variables[column].name != heading:
                return document
            values[0, column] = text.read_value(typed, variables[column].is_date)
            return edits.move_points(document, ids, values)

        self.store.apply("Edit point", edit)
