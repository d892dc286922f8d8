"""A drop-down of the lessons that can be assigned or graded: the user's own, the built-in ones, or any file."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Signal

from regviz import text
from regviz.errors import InputError
from regviz.lessons import SUFFIX
from regviz.lessons.catalog import catalog
from regviz.lessons.files import read_heading
from regviz.ui.files.chooser import Chooser
from regviz.ui.widgets.controls import Picker

_OTHER = "other"


class LessonChoice(Picker):
    chosen = Signal()

    def __init__(self, own: Iterable[Path], chooser: Chooser) -> None:
        super().__init__("Lesson", "The lesson, with its answers.")
        self._chooser, self.source = chooser, ""
        self._titles: dict[str, str] = {}  # by source
        for path in own:
            with suppress(InputError):
                self._titles[str(path)] = read_heading(path).title
        self._titles |= {f"lesson:{slug}": entry.title for slug, entry in catalog().items()}
        self.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._choose("")
        self.picked.connect(self._pick)

    def choose_titled(self, title: str) -> None:
        self._choose(next((source for source, own in self._titles.items() if own == title), ""))

    def _choose(self, source: str) -> None:
        def named(source: str, title: str) -> str:
            return text.shortened(title, 60) + ("" if source.startswith("lesson:") else f"  ({Path(source).name})")

        self.source, listed = source, {source: named(source, title) for source, title in self._titles.items()}
        self.offer({"": "Choose a lesson…", _OTHER: "A lesson file…", **listed})
        self.select(source)

    def _pick(self, source: str) -> None:
        if source == _OTHER:
            path = self._chooser.source("Choose the lesson", f"Lessons (*{SUFFIX})")
            source = self.source if path is None else str(path)
            self._titles = self._titles if path is None else {source: path.stem} | self._titles
        self._choose(source)
        self.chosen.emit()
