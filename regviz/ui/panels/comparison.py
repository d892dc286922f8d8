"""The comparison panel: keeping models, and choosing one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QToolButton

from regviz.data.writers import sheet_text
from regviz.queries import sheets
from regviz.queries.choices import best_of_each, three_classics
from regviz.queries.results import Results
from regviz.scene import columns, edits
from regviz.scene.document import Candidate, Document
from regviz.scene.state import State
from regviz.ui.columns.chooser import RoleChooser
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, button, label, row, say
from regviz.ui.widgets.table import TableView
from regviz.ui.widgets.touch import Touch, cell_under


class ComparisonPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Models side by side")
        self.tools.addWidget(self.offers.control("mode"))
        self.table = TableView("Models compared", text_columns=1)
        self._footnote = label(look="muted", wrap=True)
        more = IconButton("chevron-down", "Copy, remove or clear", lambda: None)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        more.setMenu(menu := QMenu(more))
        menu.addAction("Copy the table", self._copy)
        menu.addAction("Remove the current model", self._remove_current)
        menu.addAction("Clear the table", lambda: self._fill("Clear comparison", ()))
        buttons = {
            "keep-model": button(
                "Keep",
                "Add the current model to the table.",
                lambda: store.apply("Keep model", edits.keep_for_comparison),
            ),
            "compare-classics": button(
                "Classic 3",
                "Compare a line, a quadratic and join-the-dots.",
                lambda: store.apply("Compare three models", lambda d: _refilled(d, three_classics(d.data.width))),
            ),
            "compare-best": button(
                "Best of each", "Tune every family on these folds, and compare the winners.", self._best_of_each
            ),
        }
        for key, made in buttons.items():
            made.setObjectName(key)
        for widget, stretch in ((self.table, 1), (self.plot, 1), (self._footnote, 0)):
            self.body.addWidget(widget, stretch)
        self.add_foot(row(*buttons.values(), None, more, gap=TIGHT))
        self.table.clicked.connect(lambda index: self._choose(index.row()))
        self.table.activated.connect(lambda index: self._choose(index.row()))
        self.plot.on_press = self._press

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        say(self._footnote, self.picture.caption)

    def _press(self, touch: Touch) -> None:
        if (index := cell_under(touch, self.plot.chart)) is not None:
            self._choose(index)

    def _choose(self, index: int) -> None:
        for candidate in self.store.document.compared[index : index + 1]:
            if candidate.inputs is None:
                self.store.apply("Choose model", partial(columns.take_up, row=candidate))
            else:
                RoleChooser(self, self.store).edit("Choose model", partial(columns.take_up, row=candidate))

    def _fill(self, label: str, rows: tuple[Candidate, ...]) -> None:
        self.store.apply(label, partial(_filled, rows=rows))

    def _remove_current(self) -> None:
        document = self.store.document
        self._fill("Remove from comparison", tuple(row for row in document.compared if not document.is_current(row)))

    def _best_of_each(self) -> None:
        """The winners join the table as they are found, in one undo step. Cancel keeps those so far."""
        document, found = self.store.document, list[Candidate]()
        gesture = self.store.begin("Compare the best of each")

        def show() -> None:
            if found:
                gesture.extend(partial(_refilled, rows=tuple(found)))

        ticks = QTimer(self, interval=100)
        ticks.timeout.connect(show)
        ticks.start()
        try:
            with self.store.telling_refusals():
                run_task(self, "Tuning every family", lambda: found.extend(best_of_each(document, self.engine.answers)))
        finally:
            ticks.deleteLater()
            show()
            gesture.commit()

    def _copy(self) -> None:
        scene, veils = self.store.scene, self.store.view.veils
        if veils.hidden or veils.fixed:  # only what is on show
            if self.table is not None and self.picture.table is not None:
                self.table.copy()
            else:
                self.store.told.emit("Some scores are hidden. Show them, or the table, to copy it.")
            return
        with self.store.telling_refusals():
            sheet = run_task(self, "Scoring the models", lambda: sheets.comparison(scene, self.engine.answers))
            QGuiApplication.clipboard().setText(sheet_text(sheet))
            self.store.told.emit("Copied the table.")


def _filled(document: Document, rows: tuple[Candidate, ...]) -> Document:
    return document if document.compared == rows else replace(document, compared=rows)


def _refilled(document: Document, rows: tuple[Candidate, ...]) -> Document:
    """In place of the rows on these inputs."""
    return _filled(document, (*(row for row in document.compared if row.inputs is not None), *rows))
