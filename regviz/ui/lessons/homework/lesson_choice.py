"""A drop-down of the lessons that can be assigned or graded: the user's own, the built-in ones, or any file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from regviz import text
from regviz.errors import InputError
from regviz.lessons import SUFFIX
from regviz.lessons.catalog import catalog
from regviz.lessons.files import read_heading
from regviz.ui.files.chooser import Chooser
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import Picker, button, row


class LessonChoice(QWidget):
    chosen = Signal()

    def __init__(self, own: Iterable[Path], chooser: Chooser) -> None:
        super().__init__()
        self._chooser, self.source = chooser, ""
        self._titles: dict[str, str] = {}  # by source
        for path in own:
            with suppress(InputError):
                self._titles[str(path)] = read_heading(path).title
        self._titles |= {f"lesson:{slug}": entry.title for slug, entry in catalog().items()}
        self.picker = Picker("Lesson", "The lesson, with its answers.")
        self.picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.picker.picked.connect(self._pick)
        self.browse = button("A file…", "Choose a lesson file.", self._browse)
        self.setLayout(line := row(self.picker, self.browse, gap=TIGHT))
        line.setStretch(0, 1)
        self._show("")

    def choose_titled(self, title: str) -> None:
        """The user's own, before a built-in one that it was copied from."""
        self._show(next((source for source, own in self._titles.items() if own == title), ""))

    def _show(self, source: str) -> None:
        def named(source: str, title: str) -> str:
            return text.shortened(title, 60) + ("" if source.startswith("lesson:") else f"  ({Path(source).name})")

        self.source, listed = source, {source: named(source, title) for source, title in self._titles.items()}
        self.picker.offer({"": "Choose a lesson…", **listed})
        self.picker.select(source)

    def _browse(self) -> None:
        if path := self._chooser.source("Choose the lesson", f"Lessons (*{SUFFIX})"):
            self._titles = {str(path): path.stem} | self._titles
            self._pick(str(path))

    def _pick(self, source: str) -> None:
        self._show(source)
        self.chosen.emit()
