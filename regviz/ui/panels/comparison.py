"""The choice table: models kept side by side, on the same folds."""

from dataclasses import replace
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QToolButton

from regviz import text
from regviz.data.writers import sheet_text
from regviz.queries import sheets
from regviz.queries.choices import BestOfEachFamily, Compared, Standing, chosen, three_classics
from regviz.queries.fits import Traced
from regviz.queries.query import Query
from regviz.queries.slices import Transect
from regviz.scene import edits
from regviz.scene.document import Candidate
from regviz.ui.panels.panel import HIDDEN_FIT, Panel
from regviz.ui.plot.areas import Boxes, Label
from regviz.ui.plot.charts import candidate_colour, miniature, small_points
from regviz.ui.plot.figure import Figure, Multiples
from regviz.ui.plot.lines import Curve
from regviz.ui.plot.plot import Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, button, label, row, say
from regviz.ui.widgets.table import TableView

_MODES = {
    "table": ("Table", "The scores in a table, with the curves overlaid on the canvas."),
    "side-by-side": ("Side by side", "A small plot for each model."),
}
_EMPTY = "Keep models here to compare them on the same folds. “Classic 3” starts you off."
_OPTIMISTIC = "* Optimistic: tuned on the same folds that score it."


class ComparisonPanel(Panel):
    name = "comparison"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self.add_modes(_MODES)
        self.table, self.plot = TableView("Models compared", text_columns=1), Plot("Models side by side")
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
                lambda: self._fill("Compare three models", three_classics(store.document.data.d)),
            ),
            "compare-best": button(
                "Best of each", "Tune every family on these folds, and compare the winners.", self._best_of_each
            ),
        }
        for name, made in buttons.items():
            made.setObjectName(name)
        for widget, stretch in ((self.table, 1), (self.plot, 1), (self._footnote, 0)):
            self.body.addWidget(widget, stretch)
        self.body.addLayout(row(*buttons.values(), None, more, gap=TIGHT))
        self._grid: Multiples | None = None
        self.table.clicked.connect(lambda index: self._choose(index.row()))
        self.table.activated.connect(lambda index: self._choose(index.row()))
        self.plot.on_press = self._press

    def wants(self, state: State) -> list[Query[Any]]:
        document = state.document
        rows = document.compared if self.mode == "side-by-side" else ()
        curves = [Traced(row.model, document.data, Transect.across(state.view), 300) for row in rows]
        return [Compared(document.compared, document.data, document.partition), *curves]

    def present(self, state: State, results: Results) -> None:
        rows, standings = state.document.compared, results.value(Compared)
        if standings is None or results.query(Compared).rows != rows:
            standings = [Standing()] * len(rows)
        tabulated = bool(rows) and self.mode == "table"
        self.table.setVisible(tabulated)
        self.plot.setVisible(not tabulated)
        say(self._footnote, _OPTIMISTIC * any(row.tuned for row in rows))
        self._grid = None
        if tabulated:
            self._show_table(state, standings)
        elif not rows or "fit" not in state.view.layers:
            self.plot.say(HIDDEN_FIT if rows else _EMPTY)
        else:
            self._grid = Multiples([self._cell(state, results, standings, index) for index in range(len(rows))])
            self.plot.display(Figure(), [self._grid])

    def caption(self) -> str:
        return self._footnote.text()

    def _show_table(self, state: State, standings: list[Standing]) -> None:
        document, best = state.document, self._choice(standings)
        self.table.colour = lambda index, column: (candidate_colour(document, index), "train", "held", None)[column]
        self.table.row_tip = lambda index: f"{document.compared[index].model.describe()}. {standings[index].note}"
        moved, self.table.bold_row = best != self.table.bold_row, best
        self.table.fill_rows(
            ("Model", "Train", "CV", "df"),
            [
                (
                    "✓ " * (index == best) + _title(row),
                    *(_shown(v) for v in (s.train_mse, s.cv_mse)),
                    _shown(s.degrees_of_freedom, 3),
                )
                for index, (row, s) in enumerate(zip(document.compared, standings, strict=True))
            ],
        )
        self.table.mark_row(next((i for i, row in enumerate(document.compared) if row.model == document.model), None))
        if moved and best is not None:
            self.table.scrollTo(self.table.cells.index(best, 0))

    def _choice(self, standings: list[Standing]) -> int | None:
        """A lesson hides it while it asks which model wins."""
        return None if self.option("choice", ["shown", "hidden"]) == "hidden" else chosen(standings)

    def _cell(self, state: State, results: Results, standings: list[Standing], index: int) -> tuple[Figure, list[Mark]]:
        document, view = state.document, state.view
        marks: list[Mark] = [Boxes(-1e100, -1e100, 1e100, 1e100, "tint")] * (
            document.compared[index].model == document.model
        )
        marks.append(small_points(document.data, view))
        if curve := results.value(Traced, index):
            marks.append(Curve(*curve, candidate_colour(document, index), 1.75))
        words = "✓ " * (index == self._choice(standings)) + _shown(standings[index].cv_mse)
        marks.append(Label(view.x_range[0], view.ranges[-1][1], words, "held", anchor=(0, 0), bold=True, backed=True))
        return miniature(view, _title(document.compared[index])), marks

    def _press(self, touch: Touch) -> None:
        if self._grid is not None and (index := self._grid.cell_at(touch.frame.rect, touch.pixel)) is not None:
            self._choose(index)

    def _choose(self, index: int) -> None:
        for candidate in self.store.document.compared[index : index + 1]:
            self.store.apply("Choose model", lambda d, row=candidate: edits.set_model(d, row.model, row.name))  # type: ignore[misc]

    def _fill(self, label: str, rows: tuple[Candidate, ...]) -> None:
        self.store.apply(label, lambda d: d if d.compared == rows else replace(d, compared=rows))

    def _remove_current(self) -> None:
        document = self.store.document
        self._fill("Remove from comparison", tuple(row for row in document.compared if row.model != document.model))

    def _best_of_each(self) -> None:
        query = BestOfEachFamily(self.store.document.data, self.store.document.partition)
        with self.store.telling_refusals():
            self._fill(
                "Compare the best of each",
                run_task(self, "Tuning every family", lambda: self.engine.answers(query)),
            )

    def _copy(self) -> None:
        scene = self.store.scene
        with self.store.telling_refusals():
            sheet = run_task(self, "Scoring the models", lambda: sheets.comparison(scene, self.engine.answers))
            QGuiApplication.clipboard().setText(sheet_text(sheet))
            self.store.told.emit("Copied the table.")


def _title(candidate: Candidate) -> str:
    return "* " * candidate.tuned + candidate.model.describe()


def _shown(value: float, digits: int = 4) -> str:
    return "–" if value != value else text.number(value, digits)
