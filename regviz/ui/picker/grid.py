"""The open picker: a tile for each model, by family."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QWidget

from regviz.figures import previews
from regviz.models.catalog import CATALOG
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.picker.tile import TYPE_SIZE, ModelTile
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import LiveText, column, holder, label, row, scrolling, vacate
from regviz.ui.widgets.touch import ARROWS

_MOST_COLUMNS = 8
_Key = Qt.Key


def packed(sizes: Sequence[int], columns: int) -> list[list[tuple[int, int]]]:
    """The row and column of each member of each family. A family goes in the first row that has room for it."""
    filled: list[int] = []
    places = []
    for size in sizes:
        line = next((line for line, used in enumerate(filled) if used + size <= columns), len(filled))
        start = filled[line] if line < len(filled) else 0
        own = [divmod(line * columns + start + member, columns) for member in range(size)]
        filled += [columns] * (own[-1][0] + 1 - len(filled))
        filled[own[-1][0]] = own[-1][1] + 1
        places.append(own)
    return places


class ModelGrid(QFrame, Presenter):
    picked = Signal(str)

    def __init__(self, box: QWidget, engine: Engine) -> None:
        super().__init__(box.window(), Qt.WindowType.Popup)  # Qt leaves a frame in a combo box unstyled
        self.setObjectName("model-grid")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self._box, self._engine = box, engine
        self.tiles = {name: ModelTile(name) for name in CATALOG}
        self._families: dict[str, list[ModelTile]] = {}
        for name, tile in self.tiles.items():
            self._families.setdefault(CATALOG[name].group, []).append(tile)
            tile.clicked.connect(partial(self._pick, tile))
            tile.focused.connect(partial(self._explain, tile))
            tile.keyed.connect(self.keyPressEvent)
        self._headings = [label(family.upper(), "heading") for family in self._families]
        self._cells, self._places = QGridLayout(), dict[ModelTile, tuple[int, int]]()
        self._cells.setSpacing(TIGHT)
        self._sheet = holder(column(self._cells, None, gap=0))
        self._scroller = scrolling(self._sheet)
        self.summary, self._remark = LiveText(), label(look="muted")
        self._foot = holder(row(self.summary, self._remark))
        self.setLayout(column(self._scroller, self._foot, margin=PAD))
        self._typed, self._typed_at = "", 0.0
        engine.add(self)

    def open(self, titles: Mapping[str, str], current: str) -> None:
        for name, tile in self.tiles.items():
            tile.setText(titles[name])
            tile.is_current, tile.preview = name == current, None
        window = self._box.window()
        room = QRect(window.mapToGlobal(QPoint()), window.size()).adjusted(GAP, GAP, -GAP, -GAP)
        self._arrange(room)
        self.setGeometry(self._beside_box(room))
        self.show()
        self.tiles[current].setFocus()
        self._engine.invalidate(self)

    def _arrange(self, room: QRect) -> None:
        theme = theme_of(self)
        words = (word for tile in self.tiles.values() for word in tile.text().split())
        width = max(theme.px(112), round(max(theme.width(word, TYPE_SIZE, bold=True) for word in words)) + 2 * GAP)
        columns = min(max((room.width() - 3 * PAD) // (width + TIGHT), 2), _MOST_COLUMNS)
        height = round(0.58 * width + 2 * theme.line_height(TYPE_SIZE))
        places = packed([len(family) for family in self._families.values()], columns)
        vacate(self._cells)
        for heading, family, own in zip(self._headings, self._families.values(), places, strict=True):
            heading.setContentsMargins(2, GAP * (own[0][0] > 0), 0, 0)
            self._cells.addWidget(heading, 2 * own[0][0], own[0][1], 1, min(len(own), columns))
            for tile, (line, place) in zip(family, own, strict=True):
                tile.setFixedSize(width, height)
                self._cells.addWidget(tile, 2 * line + 1, place)
                self._places[tile] = line, place
        self._cells.activate()

    def _beside_box(self, room: QRect) -> QRect:
        """Under the box if it can be, and always inside the window."""
        sheet, foot = self._cells.sizeHint(), self._foot.sizeHint().height()
        width, height = sheet.width() + 2 * PAD + 2, sheet.height() + foot + 2 * PAD + GAP + 4
        if height > room.height():
            width, height = width + self._scroller.verticalScrollBar().sizeHint().width(), room.height()
        corner = self._box.mapToGlobal(self._box.rect().bottomLeft()) + QPoint(0, TIGHT)
        left, top = min(corner.x(), room.right() - width), min(corner.y(), room.bottom() - height)
        return QRect(max(left, room.left()), max(top, room.top()), width, height)

    def is_shown(self) -> bool:
        return self.isVisible()

    def hideEvent(self, _: object) -> None:
        self._engine.invalidate(self)  # which drops the fits that are still to do

    def wants(self, state: State) -> list[Query[Any]]:
        return previews.wants(state)

    def present(self, state: State, results: Results) -> None:
        for name, preview in previews.previews(state, results).items():
            tile = self.tiles[name]
            if tile.preview is None or (len(tile.preview.chart.marks), tile.why_not) != (
                len(preview.chart.marks),
                preview.why_not,
            ):
                tile.preview = preview
                tile.update()
        self._remark.setText(previews.remark(state))
        self._explain(self._focused)

    @property
    def _focused(self) -> ModelTile:
        return tile if isinstance(tile := self.focusWidget(), ModelTile) else next(iter(self.tiles.values()))

    def _explain(self, tile: ModelTile) -> None:
        self.summary.setText(words := tile.why_not or f"{CATALOG[tile.name].summary}.")
        tile.setAccessibleDescription(words)

    def _pick(self, tile: ModelTile) -> None:
        self.hide()
        self.picked.emit(tile.name)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, in_order = _Key(event.key()), sorted(self._places, key=self._places.__getitem__)
        typing = time.monotonic() - self._typed_at < QApplication.keyboardInputInterval() / 400
        if key in (_Key.Key_Return, _Key.Key_Enter) or (key == _Key.Key_Space and not typing):
            self._pick(self._focused)
        elif key in ARROWS:
            self._go_to(self._neighbour(in_order, *ARROWS[key]))
        elif key in (_Key.Key_Home, _Key.Key_End):
            self._go_to(in_order[-(key == _Key.Key_End)])
        elif event.text() and event.text().isprintable():
            self._typed, self._typed_at = self._typed * typing + event.text().casefold(), time.monotonic()
            self._go_to(self._named(in_order))
        else:
            super().keyPressEvent(event)

    def _go_to(self, tile: ModelTile) -> None:
        tile.setFocus()
        self._scroller.ensureWidgetVisible(tile)

    def _neighbour(self, in_order: list[ModelTile], across: int, up: int) -> ModelTile:
        now = self._focused
        if across:
            return in_order[min(max(in_order.index(now) + across, 0), len(in_order) - 1)]
        line, place = self._places[now]
        beyond = (tile for tile in in_order if self._places[tile][0] == line - up)
        return min(beyond, key=lambda tile: abs(self._places[tile][1] - place), default=now)

    def _named(self, in_order: list[ModelTile]) -> ModelTile:
        """The next whose title starts with what was typed, or else has a word that does. One letter again moves on."""
        start, typed = in_order.index(self._focused), self._typed
        if len(set(typed)) == 1:
            start, typed = start + 1, typed[0]
        tiles = in_order[start:] + in_order[:start]
        titles = {tile: f" {tile.text()} {tile.name}".casefold().replace("(", " ") for tile in tiles}
        starting = (tile for tile in tiles if titles[tile].startswith(f" {typed}"))
        return next(starting, None) or next((tile for tile in tiles if f" {typed}" in titles[tile]), self._focused)
