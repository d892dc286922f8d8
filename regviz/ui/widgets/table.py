"""A table that asks for the text of its visible cells only, so that its size costs nothing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPalette,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from regviz.arrays import Ints
from regviz.data.writers import Sheet, sheet_text
from regviz.figures.copies import sheet_of
from regviz.figures.figure import Tabulation
from regviz.figures.veiled import UNKNOWN
from regviz.queries.query import Answers, Ask
from regviz.text import counted
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import service_of, spelt_for, theme_of
from regviz.ui.widgets.controls import as_tooltip, described
from regviz.ui.widgets.menus import Command, pop_up
from regviz.work import Cancelled

Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int], str]
_ROOT = QModelIndex()
_MOST_MEASURED = 100  # rows
_ROLE = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self, table: "TableView") -> None:
        super().__init__(table)
        self.table = table
        self.headings: Sequence[str] = ()
        self.rows = 0
        self.ids: Ints | None = None  # what each row stands for, in a table that can be edited
        self.cell: Cell = lambda *_: ""

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.DisplayRole:
            return self.cell(index.row(), index.column())
        if role == _ROLE.EditRole:
            return (self.table.exact_cell or self.cell)(index.row(), index.column())
        if role == _ROLE.TextAlignmentRole:
            return self._alignment(index.column())
        if role == _ROLE.ToolTipRole:
            return as_tooltip(self.table.row_tip(index.row()) or self.data(index, _ROLE.EditRole))
        if role == _ROLE.FontRole and index.row() == self.table.bold_row:
            return theme_of(self.table).font(bold=True)
        if role == _ROLE.ForegroundRole and (colour := self.table.colour(index.row(), index.column())):
            return theme_of(self.table).colour(colour)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == _ROLE.DisplayRole:
            return self.headings[section] if across else self.table.row_name(section)
        return self._alignment(section) if role == _ROLE.TextAlignmentRole and across else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < self.table.editable_columns else flags

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        """For screen readers and scripts, which open no editor."""
        if self.ids is not None:
            self.table.typed.emit(int(self.ids[index.row()]), self.headings[index.column()], index.column(), str(value))
        return self.ids is not None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignLeft if column < self.table.text_columns else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


class _Editors(QStyledItemDelegate):
    """An editor belongs to the row and the column that it was opened on, wherever they have moved since."""

    def __init__(self, table: "TableView") -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """A marked row keeps its colours."""
        super().initStyleOption(option, index)
        palette = option.palette
        palette.setColor(QPalette.ColorRole.HighlightedText, palette.color(QPalette.ColorRole.Text))
        option.palette = palette

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        cells = self._table.cells
        if editor.property("opened_on") is None and cells.ids is not None:
            super().setEditorData(editor, index)
            editor.setProperty("opened_on", [str(cells.ids[index.row()]), cells.headings[index.column()]])

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            row_id, heading = editor.property("opened_on")
            self._table.typed.emit(int(row_id), heading, index.column(), editor.text())


class TableView(QTableView):
    typed = Signal(object, str, int, str)  # the row's id, the column's heading and place, and the text
    row_hovered = Signal(object)  # a row, or None on leaving
    left_out = Signal(list)  # the headings of the columns that have no room

    def __init__(self, name: str, *, text_columns: int = 0, numbered: bool = False) -> None:
        super().__init__()
        self.text_columns, self.editable_columns = text_columns, 0
        self.weights: Sequence[float] = ()  # the columns' shares of the width; equal by default
        self.least_width = 52
        self._spare: Sequence[Sequence[int]] = ()
        self.exact_cell: Cell | None = None  # what to edit, where the cell shown is rounded
        self.exact: Callable[[int, int], float | str | None] = lambda *_: None  # these two are as a Tabulation's
        self.sheet: Callable[[Ask], Sheet] | None = None
        self.chosen_rows: Callable[[], Ints] = lambda: np.empty(0, np.intp)  # those that Copy takes; none means all
        self.bold_row: int | None = None
        self.colour: Callable[[int, int], str | None] = lambda *_: None
        self.row_name: Callable[[int], str] = lambda row: str(row + 1)
        self.row_tip: Callable[[int], str] = lambda _: ""
        self.cells = _Cells(self)
        self.setModel(self.cells)
        self.setItemDelegate(_Editors(self))
        described(self, name).setToolTip("")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(numbered)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle if text_columns else Qt.TextElideMode.ElideRight)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setMinimumHeight(48)
        self.verticalHeader().setVisible(numbered)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setMinimumSectionSize(16)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
        self.entered.connect(lambda index: self.row_hovered.emit(index.row()))

    def fill(self, headings: Sequence[str], rows: int, cell: Cell, ids: Ints | None = None) -> None:
        """The cursor and the scroll position stay, unless the columns change."""
        cells = self.cells
        self._close_displaced_editor(ids)
        if list(headings) != list(cells.headings):
            cells.beginResetModel()
            cells.headings, cells.rows, cells.cell = headings, rows, cell
            cells.endResetModel()
        elif rows > cells.rows:
            cells.beginInsertRows(_ROOT, cells.rows, rows - 1)
            cells.rows, cells.cell = rows, cell
            cells.endInsertRows()
        elif rows < cells.rows:
            cells.beginRemoveRows(_ROOT, rows, cells.rows - 1)
            cells.rows, cells.cell = rows, cell
            cells.endRemoveRows()
        cells.cell, cells.ids = cell, ids
        self._share_width()
        self.viewport().update()
        if rows and self.verticalHeader().isVisible():
            self.verticalHeader().viewport().update()
            self.updateGeometries()

    def _close_displaced_editor(self, ids: Ints | None) -> None:
        row, before = self.currentIndex().row(), self.cells.ids
        if ids is None or before is None or not (editor := self.indexWidget(self.currentIndex())):
            return
        if row >= len(ids) or ids[row] != before[row]:
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def display(self, table: Tabulation) -> None:
        moved = table.bold != self.bold_row
        self.colour, self.row_tip, self.bold_row = table.colour, table.tip, table.bold
        self.exact, self.sheet, self._spare = table.exact, table.sheet, table.spare
        self.fill(table.headings, table.rows, table.cell)
        self.mark_row(table.marked)
        if moved and table.bold is not None:
            self.scrollTo(self.cells.index(table.bold, 0))

    def fill_rows(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.fill(headings, len(rows), lambda row, column: rows[row][column])

    def mark_row(self, row: int | None) -> None:
        if row is None or row >= self.cells.rows:
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(row):
            self.setCurrentIndex(self.cells.index(row, 0))

    def copy(self, rows: Ints | None = None) -> None:
        """With the headings, as tab-separated text: these rows, or else all."""
        cells, engine, store = self.cells, service_of(self, "engine", Engine), service_of(self, "store", Store)
        headings = [spelt_for(self, heading) for heading in cells.headings]
        table = Tabulation(headings, cells.rows, cells.cell, exact=self.exact, sheet=self.sheet)

        def written() -> str:
            sheet = sheet_of(table, engine.answers if engine else Answers(), self.text_columns)
            if rows is not None:
                some = [c[rows] if isinstance(c, np.ndarray) else [c[row] for row in rows] for c in sheet.columns]
                sheet = replace(sheet, columns=some)
            return sheet_text(sheet).replace(f"\t'{UNKNOWN}", f"\t{UNKNOWN}")  # it is no formula

        with store.telling_refusals() if store else suppress(Cancelled):
            QGuiApplication.clipboard().setText(run_task(self, "Copying", written))
            if store:
                store.told.emit("Copied the table." if rows is None else f"Copied {counted(len(rows), 'row')}.")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy(rows if len(rows := self.chosen_rows()) else None)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:  # asking for the menu marks no other row
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        items = [Command("copy-table", "Copy the table", self.copy, enabled=lambda: self.cells.headings)]
        if len(rows := self.chosen_rows()):
            items.append(Command("copy-rows", "Copy the selected rows", lambda: self.copy(rows)))
        pop_up(self, items, self.mapFromGlobal(event.globalPos()))

    def _share_width(self) -> None:
        theme, count = theme_of(self), len(self.cells.headings)
        if self.verticalHeader().defaultSectionSize() != theme.px(24):
            self.verticalHeader().setDefaultSectionSize(theme.px(24))
        weights = self.weights if len(self.weights) == count else [1.0] * count
        unit = max(self.viewport().width() / (sum(weights) or 1), theme.px(self.least_width))
        widths = [int(unit * weight) for weight in weights]
        if self.text_columns and count > 1 and self.cells.rows <= _MOST_MEASURED:
            widths = self._measured_widths()
        for column, width in enumerate(widths):
            self.setColumnHidden(column, not width)
            self.setColumnWidth(column, width)
        self.left_out.emit([heading for heading, width in zip(self.cells.headings, widths, strict=True) if not width])

    def _measured_widths(self) -> list[int]:
        """A name may be cut, a number never. A spare column that has no room gets none."""
        theme, cells, room = theme_of(self), self.cells, self.viewport().width()
        metrics = QFontMetrics(theme.font(bold=True))
        names, *numbers = (
            max(map(metrics.horizontalAdvance, (heading, *(cells.cell(row, column) for row in range(cells.rows)))))
            + theme.px(10)
            for column, heading in enumerate(cells.headings)
        )
        widths = [min(max(names, theme.px(70)), max(theme.px(130), room * 2 // 5)), *numbers]
        for bunch in self._spare:
            if sum(widths) > room:
                widths = [0 if column in bunch else width for column, width in enumerate(widths)]
        air = min(max(room - names - sum(widths[1:]), 0) // len(widths), theme.px(20))
        widths[1:] = [width and width + air for width in widths[1:]]
        if (left := room - sum(widths[1:])) >= theme.px(70):  # or it scrolls, and the names may as well be legible
            widths[0] = left
        return widths

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def leaveEvent(self, _: object) -> None:
        self.row_hovered.emit(None)
