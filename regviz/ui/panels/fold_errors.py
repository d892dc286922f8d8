"""The panel of fold errors: pointing at a fold, and playing through them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.figures.panels.fold_errors import ROWS_PER_PAGE
from regviz.figures.panels.fold_grid import turn_at
from regviz.queries.folds import FoldCurves
from regviz.queries.results import Results
from regviz.scene import playback
from regviz.scene.settings import FoldSettings
from regviz.scene.state import State
from regviz.scene.timeline import FOLDS
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import IconButton, LiveText, row
from regviz.ui.widgets.table import TableView
from regviz.ui.widgets.touch import Drag, Touch, cell_under


class FoldErrorsPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self.watches = (*self.watches, "playing_to")
        self.tools.addWidget(self.offers.control("mode"))
        self.table, self._line = TableView("Errors by fold"), LiveText(right=True)
        self.table.weights, self.table.least_width = (0.6, 1.1, 1, 1), 40
        self._play = IconButton("play", "Play", self.toggle_playing, "Play through the folds, or pause.")
        self._play.setObjectName("play-folds")
        self._all = IconButton("x", "All points", lambda: self._show(None), "Stop, and show the fit to all the points.")
        previous = IconButton("chevron-left", "Previous fold", lambda: self._step(-1), "Previous fold (comma key).")
        following = IconButton("chevron-right", "Next fold", lambda: self._step(1), "Next fold (full stop key).")
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.table, 1)
        self.add_foot(row(previous, self._play, following, self._all, self._line, gap=0))
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.hovered.connect(self._hover)
        self.table.row_hovered.connect(lambda fold: store.point(hovered_fold=fold))
        self.table.clicked.connect(lambda index: self._show(index.row()))
        self.table.verticalScrollBar().valueChanged.connect(self._follow_scroll, Qt.ConnectionType.QueuedConnection)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self._all.setVisible(state.view.fold is not None)
        self._play.set_picture("pause" if self._playing else "play")
        self._line.setText(self.picture.caption)
        self._line.setEnabled(not self.picture.stale)

    def toggle_playing(self) -> None:
        state = self.store.state
        if self._playing:
            self._show(state.view.fold)
        elif (last := playback.last_fold(state)) >= 0:
            self.store.become(playback.playing(state, FOLDS, playback.fold_stepped(state, 1).view.fold or 0, last))

    @property
    def _playing(self) -> bool:
        return self.store.view.fold is not None and self.store.pointer.playing_to is not None

    def _follow_scroll(self) -> None:
        assert self.table is not None
        self.store.point(top_row=max(self.table.rowAt(0), 0) // ROWS_PER_PAGE * ROWS_PER_PAGE)

    def _fold_at(self, touch: Touch) -> int | None:
        if (cell := cell_under(touch, self.plot.chart)) is not None:
            fold = self.results.query(FoldCurves).folds[cell]
        elif self.store.view.settings(FoldSettings).mode == "grid":
            fold = turn_at(touch.y)
        else:
            on_bars = self.store.view.settings(FoldSettings).mode == "bars" and self.plot.chart.marks
            fold = round(touch.x) - 1 if on_bars else -1
        return fold if 0 <= fold < self.store.document.partition.count else None

    def _hover(self, touch: Touch | None) -> None:
        self.store.point(hovered_fold=None if touch is None or self._playing else self._fold_at(touch))

    def _press(self, touch: Touch) -> Drag:
        fold = self._fold_at(touch)
        self._show(None if fold == self.store.view.fold else fold)
        return Drag(lambda to: self._show(self._fold_at(to)))

    def _key(self, event: QKeyEvent) -> bool:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._step(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() == Qt.Key.Key_Space:
            self.toggle_playing()
        else:
            return False
        return True

    def _step(self, direction: int) -> None:
        self.store.become(playback.fold_stepped(self.store.state, direction))

    def _show(self, fold: int | None) -> None:
        self.store.become(playback.placed(self.store.state, FOLDS, fold))
