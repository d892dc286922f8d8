"""The coefficients panel: pointing lights a weight, and a click on the path sets λ."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from regviz.figures.marks import CurveNames
from regviz.figures.panels import coefficients
from regviz.queries.inspection import Coefficients, PathOfWeights
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.state import State
from regviz.ui.paint.curve_names import name_heights
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT, theme_of
from regviz.ui.widgets.controls import (
    IconButton,
    LiveText,
    column,
    described,
    holder,
    label,
    row,
    say,
    scrolling,
    styled,
)
from regviz.ui.widgets.table import TableView
from regviz.ui.widgets.touch import GRAB_RADIUS, Drag, Touch

_ROW, _MARGINS = 13, 66  # the least height of a named row of the plot, and what its legend and axis take


class CoefficientsPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Weights")
        self.tools.addWidget(self.offers.control("mode"))
        self.table, self._line = TableView("Coefficients", text_columns=1), LiveText("")
        self.summary = described(QPlainTextEdit(readOnly=True), "Summary of the fit")
        self.summary.setToolTip("")
        self.summary.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.summary.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self._copy = styled(IconButton("copy", "Copy the summary", self._copy_summary), "tight")
        self._copy.setObjectName("copy-summary")
        self.tools.addWidget(self._copy)
        self.note, self._scroller = label(look="muted", wrap=True), scrolling(holder(column(self.plot)))
        self.more = LiveText()
        for widget in (self._scroller, self.table, self.summary):
            self.body.addWidget(widget, 1)
        self.body.addWidget(self.more)
        self.body.addWidget(self.note)
        self.body.addLayout(row(self._line, self.offers.control("units"), gap=TIGHT))
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.hovered.connect(self._hover)
        self.table.row_hovered.connect(self._hover_row)
        self.table.left_out.connect(self._offer_columns)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        scores, _, remarks = self.picture.caption.partition(coefficients.BEFORE_REMARKS)
        self._line.setText(scores)
        self._line.setEnabled(not self.picture.stale)
        say(self.note, remarks)
        rows = len(self.plot.figure.y.named or ()) if self._mode == "tests" else 0
        self.plot.setMinimumHeight(theme_of(self).px(_ROW * rows + _MARGINS) if rows else 48)
        self._scroller.setVisible(bool(self.picture.charts))
        self._show_summary(self.picture.listing)
        if self.picture.table is None:
            self._offer_columns([])

    def _offer_columns(self, headings: list[str]) -> None:
        self.more.setText(f"Enlarge the panel for {', '.join(headings)}.")
        self.more.setVisible(bool(headings) and self.picture.table is not None)

    def _show_summary(self, words: str) -> None:
        box = self.summary
        for widget, shown in ((box, words), (self._copy, words), (self._line, not words)):
            widget.setVisible(bool(shown))
        if words:
            family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
            font = f'font-family: "{family}"; font-size: {theme_of(self).type_px(12)}px'
            style = f"QPlainTextEdit {{ {font}; border: none; padding: 0 }}"
            if style != box.styleSheet():
                box.setStyleSheet(style)
        if words != box.toPlainText():
            places = [(bar, bar.value()) for bar in (box.horizontalScrollBar(), box.verticalScrollBar())]
            box.setPlainText(words)
            for bar, place in places:
                bar.setValue(place)

    def _copy_summary(self) -> None:
        QGuiApplication.clipboard().setText(self.summary.toPlainText())
        self.store.told.emit("Copied the summary.")

    @property
    def _mode(self) -> str:
        return coefficients.mode_of(self.store.state)

    def _hover_row(self, row: int | None) -> None:
        first = coefficients.first_weight(report) if (report := self.results.value(Coefficients)) else 0
        self.store.point(function=None if row is None or row < first else row - first)

    def _hover(self, touch: Touch | None) -> None:
        if touch is None or self.plot.dragging or (report := self.results.value(Coefficients)) is None:
            self.store.point(function=None)
        elif self._mode == "path":
            self.store.point(function=self._path_at(touch))
        else:
            lying = self._mode == "tests" or coefficients.bars_lie_down(self.store.state, report)
            self.store.point(function=max(round(-touch.y if lying else touch.x), 0))

    def _names_at(self, touch: Touch) -> CurveNames | None:
        return next((m for m in self.plot.chart.marks if isinstance(m, CurveNames) and touch.x < m.x), None)

    def _path_at(self, touch: Touch) -> int | None:
        if (path := self.results.value(PathOfWeights)) is None or not touch.frame.x.log:
            return None
        if names := self._names_at(touch):
            heights = name_heights(names, touch.frame, theme_of(self))
        else:
            logs, curves = np.log(path.penalties), path.weights.T[: coefficients.MOST_PATHS]
            heights = {i: touch.frame.py(np.interp(np.log(touch.x), logs, curve)) for i, curve in enumerate(curves)}
        near = {i: gap for i, height in heights.items() if (gap := abs(height - touch.pixel.y())) < GRAB_RADIUS}
        return min(near, key=near.__getitem__, default=None)

    def _key(self, event: QKeyEvent) -> bool:
        """Up and Down go through the weights, as pointing at each would."""
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        report, lit = self.results.value(Coefficients), self.store.pointer.function
        if step is None or report is None or report.expansion is None or not (count := len(report.expansion.names)):
            return False
        self.store.point(function=(min(step, 0) if lit is None else lit + step) % count)
        return True

    def _press(self, touch: Touch) -> Drag | None:
        if self._mode != "path" or not touch.frame.x.log or self._names_at(touch):
            self._hover(touch)
            return None
        gesture = self.store.begin("Change penalty")

        def move(to: Touch) -> None:
            gesture.preview(
                lambda document: edits.set_model(document, document.model.with_strength(float(f"{to.x:.3g}")))
            )

        move(touch)
        return Drag(move, gesture.commit)
