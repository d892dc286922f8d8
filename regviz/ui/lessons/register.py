"""Keeping a student's work on the open lesson in the notebook, a moment after each change."""

from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from regviz.errors import InputError
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import LessonPlayer
from regviz.lessons.progress import Effort, Notebook
from regviz.ui.files.autosave import data_folder

_DELAY = 1000  # ms


def notebook() -> Notebook:
    return Notebook(data_folder() / "progress")


class Register(QObject):
    """In front of a class, old answers are not read, and only a right answer replaces one."""

    failed = Signal(str)

    def __init__(self, work: Callable[[], LessonPlayer | None], parent: QObject) -> None:
        super().__init__(parent)
        self._work = work
        self._recorded = self._for_class = self._complained = False
        self._kept: dict[int, Effort] = {}  # as the notebook has them
        self._old: set[int] = set()  # steps that had the student's work when the lesson was opened
        self._forgotten: set[int] = set()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY)
        self._timer.timeout.connect(self.flush)

    def begin(self, *, recorded: bool, for_class: bool) -> None:
        self._recorded, self._for_class = recorded, for_class

    def open(self, lesson: Lesson, known: Mapping[int, Effort] | None = None) -> dict[int, Effort]:
        """`known` is what this run has for the lesson already."""
        saved = notebook().efforts(lesson) if self._recorded else {}
        self._old = {index for index, effort in saved.items() if effort.is_the_students}
        self._kept, self._forgotten = saved | dict(known or {}), set()
        return {} if self._for_class else saved

    def give_to_class(self) -> set[int]:
        """The steps whose answers are from before, the first time that it is asked."""
        self.flush()
        was, self._for_class = self._for_class, True
        return set() if was else self._old

    def forget(self, steps: Iterable[int]) -> None:
        self._forgotten |= set(steps) - (self._old if self._for_class else set())

    def note_change(self) -> None:
        if self._recorded:
            self._timer.start()

    def close(self) -> None:
        self.flush()
        self._kept, self._old = {}, set()

    def flush(self) -> None:
        self._timer.stop()
        if not self._recorded or (player := self._work()) is None:
            return
        changed: dict[int, Effort | None] = dict.fromkeys(self._forgotten)
        for index, effort in player.efforts.items():
            outranked = self._for_class and index in self._old and not effort.passed
            if not outranked and (index in changed or not effort.matches(self._kept.get(index))):
                changed[index] = effort
        try:
            if changed:
                notebook().keep(player.lesson, changed)
        except InputError as error:
            if not self._complained:
                self.failed.emit(f"Your answers could not be kept for next time. {error}")
            self._complained = True
            return
        self._kept, self._forgotten = self._kept | dict(player.efforts), set()
