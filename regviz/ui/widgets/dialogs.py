"""Small dialogs. Whatever they are given is shown as plain text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QPushButton, QWidget


def ask(parent: QWidget, question: str, detail: str, answers: Sequence[str]) -> str | None:
    """The answer chosen, or None if the box was dismissed. The first answer is the default; "Cancel" dismisses."""
    box = _box(parent, question, detail, answers)
    box.exec()
    chosen = clicked.text() if (clicked := box.clickedButton()) else "Cancel"
    box.deleteLater()
    return None if chosen == "Cancel" else chosen


def inform(parent: QWidget, headline: str, detail: str) -> None:
    """Does not block: the caller goes on while the box is up."""
    box = _box(parent, headline, detail, ("OK",))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


def accepted(dialog: QDialog) -> bool:
    """Run a dialog. It can be read until control returns to the event loop."""
    result = dialog.exec()
    dialog.deleteLater()
    return result == QDialog.DialogCode.Accepted


def _box(parent: QWidget, headline: str, detail: str, answers: Sequence[str]) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText, text=f"{headline}\n\n{detail}".strip())
    box.setWindowTitle("regviz")
    role = QMessageBox.ButtonRole
    for answer in answers:
        # Made here, not by the box: PySide can keep a dead wrapper for a button that Qt made and destroyed.
        made = QPushButton(answer, box)
        box.addButton(made, role.RejectRole if answer == "Cancel" else role.AcceptRole)
        if answer == answers[0]:
            box.setDefaultButton(made)
    return box
