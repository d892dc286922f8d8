"""Keeping a student's homework in their satchel, a moment after each change."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from regviz.errors import InputError
from regviz.homework.coursework import Coursework
from regviz.homework.satchel import Satchel
from regviz.homework.schema import Imprint, Reply
from regviz.lessons.player import LessonPlayer
from regviz.ui.lessons.register import Register

_DELAY = 400  # ms


class Keeper(Register):
    noted = Signal()

    def __init__(
        self, coursework: Coursework, satchel: Satchel, work: Callable[[], LessonPlayer | None], parent: QObject
    ) -> None:
        super().__init__(work, parent)
        self.coursework, self.satchel = coursework, satchel
        self.unkept: dict[Imprint, Reply] = {}  # tried again at every change
        self._timer.setInterval(_DELAY)

    def give_to_class(self) -> set[int]:
        return set()

    def note_change(self) -> None:
        """Steady typing does not put it off."""
        if not self._timer.isActive():
            self._timer.start()

    def flush(self) -> None:
        self._timer.stop()
        if (player := self._work()) is None or player.lesson is not self.coursework.lesson:
            return
        self.unkept |= {reply.asked: reply for reply in self.coursework.note(player.efforts)}
        try:
            if self.unkept:
                self.satchel.keep(self.coursework.student, self.unkept.values())
                self.unkept = {}
        except InputError as error:
            if not self._complained:
                self._complained = True
                self.failed.emit(str(error))
        self.noted.emit()
