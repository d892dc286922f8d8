"""A dialog of a few fields, which stays open and says why until what is in them can be used."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from regviz.errors import InputError
from regviz.ui.theme import GAP, PAD, theme_of
from regviz.ui.widgets.controls import button, column, label, row, say


class FieldsDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, hint: str, fields: Mapping[str, QWidget], use: Callable[[], object]
    ) -> None:
        """`use` raises InputError to refuse."""
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(theme_of(parent).px(400))
        self._use, self.problem = use, label(look="problem", wrap=True)
        self.problem.hide()
        form = QFormLayout()
        form.setSpacing(GAP)
        for caption, field in fields.items():
            form.addRow(label(caption), field)
        done = button("OK", "Use these values.", self.accept)
        done.setDefault(True)
        buttons = row(None, button("Cancel", "Change nothing.", self.reject), done)
        self.setLayout(column(form, label(hint, "muted", wrap=True), self.problem, None, buttons, margin=PAD))

    def accept(self) -> None:
        try:
            self._use()
        except InputError as error:
            say(self.problem, str(error))
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            super().accept()
