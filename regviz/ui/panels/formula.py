"""The model written out: its fitted equation, its definition and solution, and the first rows of Φ."""

import re
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QSizePolicy

from regviz import text
from regviz.queries.fits import Fitted
from regviz.queries.inspection import Writing, WrittenOut
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.panels.panel import Panel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import GAP, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, column, holder, label, say, scrolling
from regviz.ui.widgets.formula import FormulaView, Typeset
from regviz.ui.widgets.table import TableView

_LONGEST_SHOWN = 200
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", "^")


def _readable(equation: str) -> str:
    """As it is printed in a book. What is copied stays as it is typed into a program."""
    raised = re.sub(r"\^\d+(?![\w.^])", lambda power: power[0].translate(_RAISED), equation)  # only whole powers
    return re.sub(r"(?<=[ (])-", "−", raised).replace("*", "·")


class FormulaPanel(Panel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine)
        self._copy = IconButton(
            "copy", "Copy the equation", self._copy_equation, "Copy the equation with all its digits."
        )
        self.tools.addWidget(self._copy)
        self.equation, self._note = label(look="equation", wrap=True), label(look="muted", wrap=True)
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.equation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._blocks: list[tuple[QLabel, FormulaView, QLabel]] = []
        self._formulas = column(gap=2)
        self._design_title, self._design = (
            label("THE FIRST ROWS OF Φ", "heading"),
            TableView("The first rows of Φ"),
        )
        content = column(self.equation, self._note, self._formulas, self._design_title, self._design, None, gap=TIGHT)
        self.body.addWidget(scrolling(holder(content)))

    def wants(self, state: State) -> list[Query[Any]]:
        model, data = state.document.model, state.document.data
        return [
            WrittenOut(model, data),
            Typeset.of(self, *(formula.latex for formula in model.formulas(state.document.own_inputs))),
        ]

    def present(self, state: State, results: Results) -> None:
        formulas = state.document.model.formulas(state.document.own_inputs)
        pictures = (results.value(Typeset) if results.fresh(Typeset) else None) or ("",) * len(formulas)
        while len(self._blocks) < len(formulas):
            self._blocks.append((label(look="heading"), FormulaView(), label(look="muted", wrap=True)))
            self._blocks[-1][0].setContentsMargins(0, GAP, 0, 0)
            for widget in self._blocks[-1]:
                self._formulas.addWidget(widget)
        for index, (title, view, caption) in enumerate(self._blocks):
            formula = formulas[index] if index < len(formulas) else None
            repeated = formula and index and formula.title == formulas[index - 1].title
            say(title, formula.title.upper() if formula and not repeated else "")
            say(caption, formula.caption if formula else "")
            view.setVisible(formula is not None)
            if formula:
                view.show_svg(pictures[index], formula.title)
        self._show_numbers(results.value(WrittenOut), results.refusal(WrittenOut))
        self.equation.setEnabled(results.fresh(WrittenOut))

    def _show_numbers(self, writing: Writing | None, refusal: str | None) -> None:
        equation = writing and writing.equation
        words = _readable(equation.text[: 2 * _LONGEST_SHOWN]) if equation else ""
        say(
            self.equation,
            words if len(words) <= _LONGEST_SHOWN else words[:_LONGEST_SHOWN] + " … (copy it for the rest)",
        )
        say(self._note, refusal or (equation.note if equation else ""))
        self._copy.setEnabled(equation is not None)
        for widget in (self._design_title, self._design):
            widget.setVisible(bool(writing and writing.design_names))
        if writing:
            rows = writing.design_rows
            self._design.setFixedHeight(theme_of(self).px(24 * len(rows) + 38))
            self._design.exact = lambda row, column: float(rows[row, column])
            self._design.fill(writing.design_names, len(rows), lambda row, column: text.number(rows[row, column], 3))

    def _copy_equation(self) -> None:
        data, query = self.store.document.data, Fitted(self.store.document.model, self.store.document.data)
        with self.store.telling_refusals():
            equation = run_task(
                self,
                "Writing the equation",
                lambda: self.engine.answers(query).equation(data.input_names, data.output.name),
            )
            if equation is not None:
                QGuiApplication.clipboard().setText(equation.text)
                self.store.told.emit("Copied the equation.")
