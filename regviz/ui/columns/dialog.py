"""Typing an expression, with the columns at hand. A mistake is shown in place, and what was typed stays."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QWidget

from regviz.data.naming import written
from regviz.errors import InputError
from regviz.expressions.evaluation import FACTOR, FUNCTIONS
from regviz.expressions.tree import Reference
from regviz.ui.theme import PAD, theme_of
from regviz.ui.widgets.controls import button, column, described, label, row, say
from regviz.work import Cancelled


class ExpressionDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, advice: str, names: Sequence[str], typed: str, attempt: Callable[[str], None]
    ) -> None:
        """`attempt` raises InputError for text that will not do."""
        super().__init__(parent)
        self.setObjectName("expression-dialog")
        self.setWindowTitle(title)
        self._names, self._attempt = names, attempt
        self.box = described(QLineEdit(typed), title, advice)
        self.box.setAcceptDrops(False)
        self.problem = label(look="problem", wrap=True)
        self.problem.hide()
        self.columns = described(QListWidget(), "Columns", "Click a column to put its name in.")
        self.columns.addItems(list(names))
        self.columns.itemClicked.connect(self._insert)
        use = button("Use", "Use this expression.", self._use, "primary")
        use.setDefault(True)
        help_text = label(f"{advice}\nFunctions: {', '.join(FUNCTIONS)}, {FACTOR}.", "muted", wrap=True)
        foot = row(None, button("Cancel", "Leave things as they are.", self.reject), use)
        self.setLayout(column(self.box, self.problem, help_text, self.columns, foot, margin=PAD))
        self.resize(theme_of(parent).px(520), theme_of(parent).px(340))

    def _insert(self) -> None:
        self.box.insert(written(self._names, Reference(self.columns.currentRow())))
        self.box.setFocus()
        self.box.deselect()

    def _use(self) -> None:
        try:
            self._attempt(self.box.text())
        except (InputError, Cancelled) as error:
            say(self.problem, str(error))
            self.box.setFocus()
        else:
            self.accept()
