"""The import preview: the table as it was understood, a thumbnail, the choice of columns, and overrides."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QListWidget, QListWidgetItem, QWidget

from regviz import text
from regviz.data import tables
from regviz.data.tables import AmbiguousError, ReadOptions
from regviz.data.tables.options import CLOCKS, SURPLUSES
from regviz.errors import InputError
from regviz.figures.charts import variable_axis
from regviz.figures.figure import Chart, Figure
from regviz.figures.marks import Dots
from regviz.scene.document import Origin
from regviz.scene.points import Points
from regviz.scene.scenes import chosen_columns
from regviz.scene.view import View
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import Picker, button, column, described, holder, label, row, say, styled, vacate
from regviz.ui.widgets.plot import Plot
from regviz.ui.widgets.table import TableView
from regviz.work import Cancelled

Reader = Callable[[ReadOptions], "tables.Table"]
_AUTO = ""
_OVERRIDES: dict[str, tuple[str, dict[str, str]]] = {
    "header_row": ("Header row", {"0": "None", **{str(number): f"Row {number}" for number in range(1, 201)}}),
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "tab": "Tab", "space": "Spaces", "|": "Bar"}),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
    "date_order": ("Date order", {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}),
    "encoding": (
        "Encoding",
        {name: name for name in ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "mac-roman",
                                 "shift-jis", "gbk", "big5", "euc-kr")},
    ),
    "clock": ("Times", CLOCKS),
    "surplus": ("Surplus values", SURPLUSES),
    "unit": ("Unit", {}),
}  # fmt: skip
_RARE = ("clock", "surplus", "unit")  # shown once a question or a note has brought them up
_WITHIN = {"sheet": ("table", "header_row"), "table": ("header_row",)}  # what means nothing in another sheet or table


class ImportPreview(QDialog):
    """After it is accepted, `chosen` holds the points."""

    def __init__(
        self, parent: QWidget, reader: Reader | None, table: "tables.Table | None", columns: tuple[int, ...] = ()
    ) -> None:
        super().__init__(parent)
        self.setObjectName("import-preview")
        self.setWindowTitle("Choose the columns")
        room, theme = parent.window().size(), theme_of(parent)
        self.resize(QSize(theme.px(920), theme.px(600)).expandedTo(room * 0.75).boundedTo(room))
        self.chosen: tuple[Points, Origin] | None = None
        self._reader, self._table, self._options = reader, table, ReadOptions()
        self._sheets: tuple[str, ...] = ()  # and tables: they outlast a reading that fails, as the way back
        self._tables: tuple[str, ...] = ()
        self.cells, self._thumbnail = (
            TableView("The table as it was understood", numbered=True),
            Plot("Thumbnail"),
        )
        self.cells.least_width = 84
        self.inputs = described(
            QListWidget(), "Inputs", "Click a name to use that input alone. Tick boxes to use several."
        )
        self.inputs.setSpacing(2)
        self.output = Picker("Output", "The column to predict.")
        self.errors = Picker("Error bars", "A column that holds each y’s standard error.")
        error_row = holder(row(label("Error bars", "strong"), self.errors, gap=PAD))
        self.status, self._answers = label(wrap=True), row()
        self._open = button("Open", "Put these columns on the canvas.", self.accept, "primary")
        self._open.setDefault(True)
        self.overrides = {"sheet": Picker("Sheet", "The workbook’s sheet to read.")}
        self.overrides["table"] = Picker("Table", "The table to read, of those that lie one under another.")
        self.overrides |= {
            name: Picker(title, f"{title}, if it was not worked out right.") for name, (title, _) in _OVERRIDES.items()
        }
        self._captions = {name: label(picker.accessibleName(), "muted") for name, picker in self.overrides.items()}
        strip = QGridLayout()
        strip.setVerticalSpacing(2)
        for index, (name, picker) in enumerate(self.overrides.items()):
            strip.addWidget(self._captions[name], 0, index)
            strip.addWidget(picker, 1, index)
            picker.picked.connect(lambda value, name=name: self._override(name, value))
        choice = holder(
            column(
                label("Input x", "strong"),
                self.inputs,
                label("Output y", "strong"),
                self.output,
                error_row,
                self._thumbnail,
                gap=TIGHT,
            )
        )
        choice.setFixedWidth(theme.px(270))
        foot = row(
            self.status,
            self._answers,
            button("Cancel", "Leave the current work as it is.", self.reject),
            self._open,
        )
        foot.setStretch(0, 1)
        strip_holder = holder(column(strip))
        self.setLayout(column(strip_holder, row(self.cells, choice, gap=PAD), foot, gap=PAD, margin=PAD))
        for for_new_table in (strip_holder, error_row):
            for_new_table.setVisible(reader is not None)
        self._just_ticked = False
        self.inputs.itemPressed.connect(lambda _: setattr(self, "_just_ticked", False))
        self.inputs.itemChanged.connect(self._tick)
        self.inputs.itemClicked.connect(self._use_alone)
        self.output.picked.connect(self._choose_output)
        self.errors.picked.connect(self._select)
        if table is None:
            self._read()
        else:
            self._show_table(table, columns)

    def _tick(self) -> None:
        self._just_ticked = True
        *inputs, output = self._columns() or (None,)
        if output in inputs:  # y makes way, to the last column that is free
            free = [index for index in range(self.output.count()) if int(self.output.itemData(index)) not in inputs]
            self.output.select(self.output.itemData(free[-1]) if free else str(output))
        self._select()

    def _choose_output(self, column: str) -> None:
        with QSignalBlocker(self.inputs):
            for item in map(self.inputs.item, range(self.inputs.count())):
                if item.data(Qt.ItemDataRole.UserRole) == int(column):
                    item.setCheckState(Qt.CheckState.Unchecked)
        self._select()

    def _use_alone(self, chosen: QListWidgetItem) -> None:
        if not self._just_ticked:
            with QSignalBlocker(self.inputs):
                for item in map(self.inputs.item, range(self.inputs.count())):
                    item.setCheckState(Qt.CheckState.Checked if item is chosen else Qt.CheckState.Unchecked)
            self._tick()

    def _override(self, name: str, value: str) -> None:
        given: Any = None if value == _AUTO else int(value) if name in ("header_row", "table") else value
        self._options = replace(self._options, **{name: given, **dict.fromkeys(_WITHIN.get(name, ()))})
        self._read()

    def _read(self) -> None:
        reader, before, columns = self._reader, self._table, self._columns()
        assert reader is not None
        try:
            self._table = table = run_task(self, "Reading the table", lambda: reader(self._options))
        except (InputError, Cancelled) as error:
            self._table = None
            self._show_overrides(ReadOptions())
            self.cells.fill_rows((), ())
            self.inputs.clear()
            self._refuse(error)
        else:
            self._show_table(table, columns if before and before.names == table.names else ())

    def _show_overrides(self, understood: ReadOptions) -> None:
        own = {
            "sheet": {sheet: sheet for sheet in self._sheets},
            "table": {str(number): f"{number}. {title[:30]}" for number, title in enumerate(self._tables, 1)},
            "unit": {self._options.unit: self._options.unit} if self._options.unit else {},
        }
        for name, picker in self.overrides.items():
            choices = own[name] if name in own else _OVERRIDES[name][1]
            found, given = (_key(getattr(options, name)) for options in (understood, self._options))
            picker.offer({_AUTO: f"Auto: {choices.get(found, found)}" if found and not given else "Auto", **choices})
            picker.select(given)
            if name in ("sheet", "table"):
                self._reveal(name, len(choices) > 1 or bool(given))
            else:
                self._reveal(
                    name, bool(given) if name in _RARE else not (self._sheets and name in ("separator", "encoding"))
                )

    def _reveal(self, name: str, applies: bool) -> None:
        for widget in (self.overrides[name], self._captions[name]):
            widget.setVisible(applies)

    def _show_table(self, table: "tables.Table", columns: tuple[int, ...]) -> None:
        self._sheets, self._tables = table.sheets, table.tables
        self._show_overrides(table.understood)
        self.cells.weights = [min(max(len(name), 11), 28) / 11 for name in table.names]
        self.cells.row_name = lambda row: "".join(map(str, table.lines[row : row + 1]))
        self.cells.fill_rows(table.names, table.preview())
        numeric = [index for index, kind in enumerate(table.kinds) if kind != "text"]
        columns = columns or table.likely_columns()
        with QSignalBlocker(self.inputs):
            self.inputs.clear()
            for index in range(len(table.names)):  # text is a category
                item = QListWidgetItem(table.names[index], self.inputs)
                item.setData(Qt.ItemDataRole.UserRole, index)
                item.setCheckState(Qt.CheckState.Checked if index in columns[:-1] else Qt.CheckState.Unchecked)
        self.output.offer({str(index): table.names[index] for index in numeric or range(len(table.names))})
        self.output.select(str(columns[-1]) if columns else "")
        self.errors.offer({"": "None"} | {str(i): table.names[i] for i in numeric if table.kinds[i] != "date"})
        self._select()

    def _columns(self) -> tuple[int, ...]:
        items = (self.inputs.item(index) for index in range(self.inputs.count()))
        ticked = [item.data(Qt.ItemDataRole.UserRole) for item in items if item.checkState() == Qt.CheckState.Checked]
        return (*ticked, int(self.output.currentData())) if ticked and self.output.currentData() else ()

    def _select(self) -> None:
        table, columns = self._table, self._columns()
        self.cells.colour = lambda _, index: (
            "held" if index in columns[-1:] else "accent" if index in columns else "muted"
        )
        self.cells.viewport().update()
        try:
            if table is None or not columns:
                raise InputError("Tick an input, and choose an output that holds numbers or dates.")
            errors = int(key) if (key := self.errors.currentData()) else None
            self.chosen = points, origin = run_task(
                self, "Reading the columns", lambda: chosen_columns(table, columns[:-1], columns[-1], errors)
            )
        except (InputError, Cancelled) as error:
            self._refuse(error)
            return
        data = points.sample
        self._offer_answers(None)
        for name in _RARE:
            self._reveal(name, bool(getattr(self._options, name)) or any(f"--{name}" in note for note in origin.notes))
        self._open.setEnabled(True)
        say(styled(self.status, ""), " ".join((f"{text.counted(data.n, 'point')}.", *origin.notes)))
        view = View().opened_on(data)
        figure = Figure(variable_axis(data, view, 0, titled=False), variable_axis(data, view, data.d, titled=False))
        self._thumbnail.display(Chart(figure, [Dots(data.column(0), data.y, "accent", 4, alpha=0.7)]))

    def _refuse(self, error: BaseException) -> None:
        self.chosen = None
        self._open.setEnabled(False)
        self._thumbnail.display(Chart())
        question = error if isinstance(error, AmbiguousError) and self._reader else None
        say(styled(self.status, "problem"), question.question if question else str(error) or "Cancelled.")
        self._offer_answers(question)

    def _offer_answers(self, question: AmbiguousError | None) -> None:
        for widget in vacate(self._answers):
            widget.hide()
            widget.deleteLater()
        if question is not None:
            for value, words in question.choices.items():
                answer = partial(self._override, question.option, value)
                self._answers.addWidget(button(words.replace("&", "&&"), "Read the table this way.", answer))


def _key(value: object) -> str:
    return (
        _AUTO
        if value is None
        else {"\t": "tab", "comma": ",", "semicolon": ";", " ": "space"}.get(str(value), str(value))
    )
