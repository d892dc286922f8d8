"""Small dialogs. Whatever they are given is shown as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget


def ask(parent: QWidget, question: str, detail: str, answers: Sequence[str]) -> str | None:
    """The answer chosen, or None if the box was dismissed. The first answer is the default; "Cancel" dismisses."""
    box = _box(parent, question, detail)
    role = QMessageBox.ButtonRole
    buttons = {box.addButton(a, role.RejectRole if a == "Cancel" else role.AcceptRole): a for a in answers}
    box.setDefaultButton(next(iter(buttons)))
    box.exec()
    chosen = next((answer for made, answer in buttons.items() if made is box.clickedButton()), None)
    box.deleteLater()
    return None if chosen == "Cancel" else chosen


def inform(parent: QWidget, headline: str, detail: str) -> None:
    """Does not block: the caller goes on while the box is up."""
    box = _box(parent, headline, detail)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(QMessageBox.StandardButton.Ok)
    box.open()


def accepted(dialog: QDialog) -> bool:
    """Run a dialog. It can be read until control returns to the event loop."""
    result = dialog.exec()
    dialog.deleteLater()
    return result == QDialog.DialogCode.Accepted


def _box(parent: QWidget, headline: str, detail: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=f"{headline}\n\n{detail}".strip())
    box.setWindowTitle("regviz")
    return box
