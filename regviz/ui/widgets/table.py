"""A table that asks for the text of its visible cells only, so that its size costs nothing."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from regviz.ui.theme import theme_of
from regviz.ui.widgets.controls import as_tooltip, described

Index = QModelIndex | QPersistentModelIndex
Cell = Callable[[int, int], str]
_ROOT = QModelIndex()
_MOST_MEASURED = 100  # rows
_ROLE = Qt.ItemDataRole


class _Cells(QAbstractTableModel):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.table = table
        self.headings: Sequence[str] = ()
        self.rows = 0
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
            return self.headings[section] if across else str(section + 1)
        return self._alignment(section) if role == _ROLE.TextAlignmentRole and across else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() < self.table.editable_columns else flags

    def setData(self, index: Index, value: Any, role: int = _ROLE.EditRole) -> bool:
        if value != self.data(index, _ROLE.EditRole):
            self.table.typed.emit(index.row(), index.column(), str(value))
        return True

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignLeft if column < self.table.text_columns else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView):
    typed = Signal(int, int, str)
    row_hovered = Signal(object)  # a row, or None on leaving

    def __init__(self, name: str, *, text_columns: int = 0, numbered: bool = False) -> None:
        super().__init__()
        self.text_columns, self.editable_columns = text_columns, 0
        self.weights: Sequence[float] = ()  # the columns' shares of the width; equal by default
        self.least_width = 52
        self.exact_cell: Cell | None = None  # what to edit, where the cell shown is rounded
        self.bold_row: int | None = None
        self.colour: Callable[[int, int], str | None] = lambda *_: None
        self.row_tip: Callable[[int], str] = lambda _: ""
        self.cells = _Cells(self)
        self.setModel(self.cells)
        described(self, name).setToolTip("")
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(numbered)
        self.setWordWrap(False)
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

    def fill(self, headings: Sequence[str], rows: int, cell: Cell) -> None:
        """The cursor and the scroll position stay, unless the columns change."""
        cells = self.cells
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
        cells.cell = cell
        self._share_width()
        self.viewport().update()

    def fill_rows(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.fill(headings, len(rows), lambda row, column: rows[row][column])

    def mark_row(self, row: int | None) -> None:
        if row is None or row >= self.cells.rows:
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(row):
            self.setCurrentIndex(self.cells.index(row, 0))

    def _share_width(self) -> None:
        theme, count = theme_of(self), len(self.cells.headings)
        if self.verticalHeader().defaultSectionSize() != theme.px(24):
            self.verticalHeader().setDefaultSectionSize(theme.px(24))
        weights = self.weights if len(self.weights) == count else [1.0] * count
        unit = max(self.viewport().width() / (sum(weights) or 1), theme.px(self.least_width))
        widths = [int(unit * weight) for weight in weights]
        if self.text_columns and count > 1 and self.cells.rows <= _MOST_MEASURED:  # a name may be cut, a number never
            metrics = QFontMetrics(theme.font(bold=True))
            for column in range(1, count):
                texts = (self.cells.headings[column], *(self.cells.cell(row, column) for row in range(self.cells.rows)))
                widths[column] = max(map(metrics.horizontalAdvance, texts)) + theme.px(14)
            widths[0] = max(self.viewport().width() - sum(widths[1:]), theme.px(70))
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def leaveEvent(self, _: object) -> None:
        self.row_hovered.emit(None)
