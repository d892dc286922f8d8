"""The Predict panel: a box for each column that the inputs use, or a table of new rows."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from regviz.data import tables
from regviz.data.new_rows import source_variables, typed_value
from regviz.data.variable import Variable
from regviz.queries.inference import Calibrated
from regviz.queries.predictions import TableForecast, TypedForecast, as_typed, reads_backwards
from regviz.queries.results import Results
from regviz.scene.inquiry import Inquiry
from regviz.scene.settings import PredictSettings
from regviz.scene.state import State
from regviz.ui.files.exporting import Exports
from regviz.ui.files.new_rows import new_rows
from regviz.ui.files.preview import Reader
from regviz.ui.files.session import Session
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import PAD, TIGHT, service_of, theme_of
from regviz.ui.transfers import paths_and_text
from regviz.ui.widgets.controls import IconButton, LiveText, Picker, button, holder, label, row, say, scrolling
from regviz.ui.widgets.form import ControlGrid
from regviz.ui.widgets.slider import ValueBox
from regviz.ui.widgets.table import TableView

_MOST_MEASURED = 50  # levels


class _Entry(QWidget):
    """A column's name, and its value: typed, or for text picked from the levels."""

    def __init__(self, variable: Variable, tip: str) -> None:
        super().__init__()
        self.variable, name = variable, LiveText("")
        name.setText(variable.plain_name)
        levels = {level: level for level in variable.levels or ()}
        self.box = Picker(variable.name, tip, levels) if levels else ValueBox(variable.plain_name, tip)
        self.box.setObjectName(f"predict-{variable.plain_name}")
        self.entered = self.box.picked if isinstance(self.box, Picker) else self.box.typed
        self.line = row(name, self.box, gap=TIGHT)
        self.setLayout(self.line)

    def needs(self) -> tuple[int, int]:
        """The widths at which neither the name nor the box is cut."""
        metrics, theme = self.fontMetrics(), theme_of(self)
        longest = max(map(metrics.horizontalAdvance, (self.variable.levels or ("",))[:_MOST_MEASURED]))
        return metrics.horizontalAdvance(self.variable.plain_name) + PAD, max(longest + theme.px(44), theme.px(66))

    def display(self, typed: str, in_force: str) -> None:
        """A value that was not typed is faint."""
        if isinstance(self.box, Picker):
            self.box.select(in_force)
        else:
            self.box.show_text(typed)
            self.box.setPlaceholderText(in_force)


class PredictPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Predictions")
        self.tools.addWidget(self.offers.control("mode"))
        self.table = TableView("Predictions", text_columns=1)
        self.entries: list[_Entry] = []
        self._asking_for: tuple[Variable, ...] = ()
        self._grid, self._caption = ControlGrid(), label(look="muted", wrap=True)
        self._form = scrolling(self._grid)
        self._show_answer = False  # once it comes, since the user has just asked
        buttons = {
            "open": button("Open…", "Predict for the rows of a file.", self._open),
            "paste": button("Paste", "Predict for rows that were copied from a spreadsheet.", self._paste),
            "export": button("Export…", "Write the rows, with their predictions and intervals.", self._export),
            "clear": IconButton("trash", "Clear the new rows", lambda: self._ask(replace(self._inquiry, rows=None))),
        }
        for key, made in buttons.items():
            made.setObjectName(f"predict-rows-{key}")
        self._with_rows = buttons["export"], buttons["clear"]
        self._buttons = holder(row(buttons["open"], buttons["paste"], None, *self._with_rows, gap=TIGHT))
        for widget, stretch in ((self._form, 0), (self.table, 1), (self.plot, 1), (self._caption, 0)):
            self.body.addWidget(widget, stretch)
        self.body.addWidget(self._buttons)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def _inquiry(self) -> Inquiry:
        return self.store.document.inquiry

    @property
    def _takes_rows(self) -> bool:
        return self.store.view.settings(PredictSettings).mode == "rows"

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        say(self._caption, self.picture.caption)
        self._buttons.setVisible(self._takes_rows)
        self._form.setVisible(not self._takes_rows and state.document.data.n > 0)
        for made in self._with_rows:
            made.setEnabled(self._inquiry.rows is not None)
        assert self.table is not None
        self.table.setEnabled(not self.picture.stale)
        self.table.horizontalHeader().setVisible(results.value(TypedForecast) is None)
        if not self._takes_rows:
            self._display_entries(state, results)
        if self._show_answer and results.fresh():
            self._show_answer = False
            self._bring_into_view(results)

    def _display_entries(self, state: State, results: Results) -> None:
        document, inquiry = state.document, state.document.inquiry
        inputs = source_variables(document.points.usage)
        if (asking_for := (*inputs, *[document.data.output] * reads_backwards(document))) != self._asking_for:
            self._rebuild(asking_for, len(inputs))
        forecast, backwards = results.value(TypedForecast), results.value(Calibrated) is not None
        in_force = dict(zip(forecast.variables, forecast.rows[0].tolist(), strict=True)) if forecast else {}
        for entry in self.entries[: len(inputs)]:
            variable = entry.variable
            typed = "" if backwards else dict(inquiry.typed).get(variable.name, "")
            entry.display(typed, as_typed(variable, in_force[variable]) if variable in in_force else "?")
        for entry in self.entries[len(inputs) :]:
            entry.display(inquiry.output * backwards, "or type a y")
        self._arrange()

    def _rebuild(self, variables: tuple[Variable, ...], inputs: int) -> None:
        self._grid.arrange([])
        for entry in self.entries:
            entry.deleteLater()
        forwards = "Type a value to predict at. Left empty, it is the column’s middle value."
        backwards = "Type a value of y, to read the curve backwards."
        self.entries = [_Entry(v, forwards if index < inputs else backwards) for index, v in enumerate(variables)]
        for index, entry in enumerate(self.entries):
            entry.setParent(self._grid)
            entry.entered.connect(partial(self._type_input, entry.variable) if index < inputs else self._type_output)
        self._asking_for = variables

    def _arrange(self) -> None:
        """The answer keeps its room, and many boxes scroll."""
        theme = theme_of(self)
        widths = np.max([(1, 1), *(entry.needs() for entry in self.entries)], axis=0).clip(max=theme.px(180)).tolist()
        for entry in self.entries:
            for place, width in enumerate(widths):
                entry.line.setStretch(place, width)
        columns = max(1, self.width() // max(sum(widths) + PAD, theme.px(165))) if len(self.entries) > 2 else 1
        self._grid.arrange(self.entries, columns)
        wanted = self._grid.sizeHint().height()
        self._form.setFixedHeight(
            min(wanted, max(self.height() - theme.px(120 if self.picture.caption else 86), theme.px(56)))
        )

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() == Qt.FocusReason.OtherFocusReason and not self._takes_rows:
            self.engine.refresh()  # which makes the boxes, if the panel is new
            for entry in self.entries[:1]:
                entry.box.setFocus()

    def resizeEvent(self, _: object) -> None:
        self._arrange()

    def _type_input(self, variable: Variable, words: str) -> None:
        with self.store.telling_refusals():
            if words.strip():
                typed_value(words.strip(), variable, self.store.document.data)
            self._ask(self._inquiry.typing(variable.name, words))

    def _type_output(self, words: str) -> None:
        with self.store.telling_refusals():
            if words.strip():
                self.store.document.data.output.read(words)
            self._ask(replace(self._inquiry, output=words.strip()))

    def _ask(self, inquiry: Inquiry) -> None:
        self._show_answer = True
        self.store.apply("Predict", lambda old: old if old.inquiry == inquiry else replace(old, inquiry=inquiry))

    def _bring_into_view(self, results: Results) -> None:
        """The slice goes through a typed row, so that its prediction lies on the curve."""
        view, typed = self.store.view, results.value(TypedForecast)
        if (forecast := typed or results.value(TableForecast)) is None:
            return
        found = forecast.found
        heights = found.values if found.prediction is None or typed is None else found.prediction[0]
        view = view.reaching([*forecast.places.T, heights])
        if typed is not None and np.isfinite(forecast.places).all():
            view = replace(view, held=(*forecast.places[0].tolist(), view.held[-1]))
        self.store.set_view(view)

    def _open(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in tables.SUFFIXES)
        if path := self._session.chooser.source("Open rows to predict", f"Tables ({patterns});;All files (*)"):
            self._take(f"{path.name} could not be used.", partial(tables.read_table, path))

    def _paste(self) -> None:
        paths, pasted = paths_and_text(QGuiApplication.clipboard().mimeData())
        if paths or pasted.strip():
            reader = partial(tables.read_table, Path(paths[0])) if paths else partial(tables.read_pasted, pasted)
            self._take("What was pasted could not be used.", reader)
        else:
            self.store.told.emit("There are no rows to paste. Copy some cells first.")

    def _take(self, headline: str, reader: Reader) -> None:
        with self._session.reporting(headline):
            if (rows := new_rows(self, reader, source_variables(self.store.document.points.usage))) is not None:
                self._ask(replace(self._inquiry, rows=rows))

    def _export(self) -> None:
        exports = service_of(self, "exports", Exports)
        assert exports is not None
        exports.table("new-rows")

    @property
    def _session(self) -> Session:
        session = service_of(self, "session", Session)
        assert session is not None
        return session

    def event(self, event: QEvent) -> bool:
        """Here Paste means new rows, and not other data to fit."""
        pasting = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste) and self._takes_rows
        if pasting and event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            if event.type() == QEvent.Type.KeyPress:
                self._paste()
            event.accept()
            return True
        return super().event(event)
