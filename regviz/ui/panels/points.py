"""The rows as a table: those in use, and those left out with the reason."""

from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QAbstractItemView, QLineEdit

from regviz.arrays import Ints
from regviz.figures.rows import RowTable
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.rows import OtherColumns, matching
from regviz.scene import columns, edits
from regviz.scene.document import Document
from regviz.scene.state import State, no_points
from regviz.ui.panels.panel import Panel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import ButtonRow, IconButton, described, holder, row
from regviz.ui.widgets.entry import PointEntry
from regviz.ui.widgets.table import TableView

_MOST_MIRRORED = 500  # selected points that are also marked in the table


class PointsPanel(Panel):
    watches = ("selection",)

    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._remove = IconButton("trash", "Remove the selected points", lambda: self._act("Remove points"))
        self._exclude = IconButton("eye-off", "Exclude the selected rows", lambda: self._act("Exclude"))
        self._restore = IconButton("eye", "Restore the selected rows", lambda: self._act("Restore"))
        for made, key in (
            (self._exclude, "exclude-rows"),
            (self._restore, "restore-rows"),
            (self._remove, "remove-rows"),
        ):
            made.setObjectName(key)
            self.tools.addWidget(made)
        self.search = described(QLineEdit(placeholderText="Find a name or a line"), "Find", "Find and select rows.")
        self.search.setObjectName("point-search")
        self.search.setAcceptDrops(False)
        self.search.textChanged.connect(self._find)
        self.which = ButtonRow(
            {"all": ("All", "Every row."), "out": ("Left out", "The rows that are not in use, and why.")}
        )
        self.which.select("all")
        self.which.picked.connect(lambda _: engine.invalidate(self))
        self._finder = holder(row(self.search, self.which, gap=TIGHT))
        self.table, self.entry = TableView("Points", numbered=True), PointEntry(store)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        for widget, stretch in ((self._finder, 0), (self.table, 1), (self.entry, 0)):
            self.body.addWidget(widget, stretch)
        self.setFocusProxy(self.entry)
        self._mirroring = False
        self._mirrored: object = None
        self._shown: RowTable | None = None
        self._ids = no_points()  # of the table's rows
        self.table.chosen_rows = self._chosen_rows
        self.table.typed.connect(self._edit)
        self.table.selectionModel().selectionChanged.connect(self._select)

    def wants(self, state: State) -> list[Query[Any]]:
        source = state.document.points.frame.source
        return [OtherColumns(source)] if source else []

    def set_overdue(self, overdue: bool) -> None:
        """Only the columns that are not in use can be late."""

    def present(self, state: State, results: Results) -> None:
        document, table = state.document, self.table
        points = document.points
        finds = points.measured or points.sample.n < points.frame.n
        only_out = finds and self.which.buttons["out"].isChecked()
        others = results.value(OtherColumns) if results.fresh() else None
        self._shown = shown = RowTable(points, others or (), self.search.text() if finds else "", only_out)
        before, self._ids = self._ids, shown.ids
        self._mirroring = True
        table.editable_columns = 0 if document.locked else len(shown.editable)
        table.least_width, table.weights, table.exact_cell = 84, shown.weights, shown.exact_cell
        table.colour, table.row_tip, table.row_name = shown.colour, shown.tip, shown.row_name
        table.sheet = lambda _: shown.sheet()
        table.fill(shown.headings, len(shown.ids), shown.cell, shown.ids)
        if state.pointer.selection is not self._mirrored or not np.array_equal(before, self._ids):
            self._mirror(state.pointer.selection)
        self._mirroring = False
        self._finder.setVisible(finds)
        self._remove.setVisible(not points.measured)
        self._exclude.setVisible(finds)
        self._restore.setVisible(finds)
        self._offer_actions()
        self.entry.setVisible(not document.locked)
        self.entry.ask_for(document.data)

    def _mirror(self, selection: Ints) -> None:
        places, cells = np.flatnonzero(np.isin(self._ids, selection[:_MOST_MIRRORED])).tolist(), self.table.cells
        rows, self._mirrored = QItemSelection(), selection
        for place in places:
            rows.select(cells.index(place, 0), cells.index(place, cells.columnCount() - 1))
        self.table.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if places:
            self.table.scrollTo(cells.index(places[0], 0))

    def _marked(self) -> Ints:
        parts = self.table.selectionModel().selection()
        spans = [np.arange(parts.at(index).top(), parts.at(index).bottom() + 1) for index in range(parts.size())]
        marked: Ints = self._ids[np.unique(np.concatenate([*spans, no_points()]))]
        return marked

    def _chosen_rows(self) -> Ints:
        """More can be selected than are marked. With every point selected, the table is copied whole."""
        selection = self.store.pointer.selection
        if 0 < len(selection) == self.store.document.data.n:
            return no_points()
        return np.flatnonzero(np.isin(self._ids, np.append(selection, self._marked())))

    def _select(self) -> None:
        if not self._mirroring:
            self.store.select(self.store.document.data.rows_of(self._marked()))
            self._mirrored = self.store.pointer.selection
            self._offer_actions()

    def _offer_actions(self) -> None:
        marked, selected = self._marked(), bool(len(self.store.pointer.selection))
        self._remove.setEnabled(selected)
        self._exclude.setEnabled(selected)
        self._restore.setEnabled(len(self.store.document.data.rows_of(marked)) < len(marked))

    def _act(self, label: str) -> None:
        edit = {"Remove points": edits.remove_points, "Exclude": columns.exclude, "Restore": columns.restore}[label]
        ids = self._marked() if label == "Restore" else self.store.pointer.selection
        self.store.apply(label, lambda document: edit(document, ids))

    def _find(self, typed: str) -> None:
        points = self.store.document.points
        found = points.frame.ids[matching(points, typed)] if typed.strip() else no_points()
        self.store.select(points.sample.rows_of(found))
        self.engine.invalidate(self)

    def _edit(self, row_id: int, heading: str, column: int, typed: str) -> None:
        shown = self._shown

        def edit(document: Document) -> Document:
            if (
                shown is None
                or shown.headings[column : column + 1] != [heading]
                or shown.names != document.points.frame.names
            ):
                return document
            return columns.set_cell(document, row_id, shown.editable[column], typed)

        self.store.apply("Edit point", edit)
