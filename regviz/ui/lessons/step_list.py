"""The editor's lists: of a lesson's steps, and of a playlist's lessons."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QListWidget

from regviz.lessons import markup, outline
from regviz.lessons.draft import DraftStep
from regviz.ui.lessons.pane import is_key
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, column, described, styled, surface

_INDENT = "\N{EM SPACE}" * 2


class OrderedList(QListWidget):
    """With buttons and keys that move or remove the chosen row."""

    def __init__(self, noun: str, move: Callable[[int], None], remove: Callable[[], None]) -> None:
        super().__init__()
        described(self, f"{noun.capitalize()}s", f"The {noun}s, in order.")
        self.setSpacing(1)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.buttons = {
            "up": IconButton("arrow-up", f"Move the {noun} up", lambda: move(-1)),
            "down": IconButton("arrow-down", f"Move the {noun} down", lambda: move(1)),
            "remove": IconButton("trash", f"Remove the {noun}", remove),
        }
        for made in self.buttons.values():
            styled(made, "tight")

    def framed(self) -> QFrame:
        return surface("card", column(self, margin=TIGHT - 1))

    def display(self, rows: Sequence[str], current: int) -> None:
        with QSignalBlocker(self):
            while self.count() > len(rows):
                self.takeItem(len(rows))
            self.addItems(rows[self.count() :])
            for index, words in enumerate(rows):
                self.item(index).setText(words)
            self.setCurrentRow(current)
        self.updateGeometry()

    def enable(self, *, up: bool, down: bool) -> None:
        for name, wanted in {"up": up, "down": down, "remove": self.count() > 0}.items():
            self.buttons[name].setEnabled(wanted)

    def sizeHint(self) -> QSize:
        """Room for its rows, as far as a tall window can spare it."""
        rows = min(max(self.count(), 2), max((self.window().height() - 360) // 70, 3))
        return QSize(100, rows * (max(self.sizeHintForRow(0), self.fontMetrics().height()) + 2 * self.spacing()) + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        for name, keys in {"up": ["Ctrl+Up"], "down": ["Ctrl+Down"], "remove": ["Del", "Backspace"]}.items():
            if is_key(event, *keys):
                self.buttons[name].click()
                return
        if is_key(event, "Ctrl+S", "Ctrl+Shift+S"):
            event.ignore()
        else:
            super().keyPressEvent(event)


def step_rows(steps: Sequence[DraftStep]) -> list[str]:
    """A step that continues another is indented, and goes by its first words if it has no title."""
    rows = []
    for number, step in zip(outline.numbers(steps), steps, strict=True):
        words = step.title.strip() or " ".join(markup.plain(step.text[:120]).split()) or "…"
        rows.append(f"{_INDENT * ('.' in number)}{number}  {words}")
    return rows
