"""A student's side of homework: opening an assignment, the foot of its card, and handing in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from regviz.errors import InputError
from regviz.homework import ASSIGNMENT_SUFFIX, HAND_IN_SUFFIX
from regviz.homework.assignment import Assignment, load_assignment
from regviz.homework.coursework import Coursework
from regviz.homework.hand_ins import full_name, load_hand_in, save_hand_in
from regviz.homework.imprints import digest
from regviz.homework.own_data import seed_words
from regviz.homework.replies import IN_THE_SCENE, is_empty
from regviz.homework.satchel import Satchel
from regviz.homework.schema import Reply, Student
from regviz.ui.files.autosave import data_folder
from regviz.ui.files.session import Session
from regviz.ui.lessons.classroom import Classroom
from regviz.ui.lessons.homework.keeper import Keeper
from regviz.ui.lessons.homework.student_dialogs import Checklist, HandInViewer, SignIn
from regviz.ui.preferences import Preferences
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import LiveText, button, column, holder, label, row, styled
from regviz.ui.widgets.dialogs import accepted, ask, inform


def file_stem(*parts: str) -> str:
    """Safe on every system, and on a course site."""
    return " - ".join(" ".join(re.sub(r"[^\w-]", " ", part).split())[:60] for part in parts if part)


def _satchel(title: str) -> Satchel:
    return Satchel(data_folder() / "homework", title)


class Study(QObject):
    def __init__(self, window: QWidget, session: Session, classroom: Classroom) -> None:
        super().__init__(window)
        self._window, self._session, self._room = window, session, classroom
        self._preferences = Preferences()
        self.keeper: Keeper | None = None
        self.standing, self.progress = label(look="muted", wrap=True), LiveText()
        self.standing.setAlignment(Qt.AlignmentFlag.AlignBottom)
        hand_in = button("Hand in…", "Save your answers as one file, for your course site.", self.hand_in)
        hand_in.setObjectName("hand-in")
        classroom.card.set_foot(holder(column(self.standing, row(self.progress, hand_in), gap=TIGHT)))
        classroom.turned.connect(self._flush)
        classroom.finished.connect(self.hand_in, Qt.ConnectionType.QueuedConnection)
        classroom.may_restart = self._may_restart

    @property
    def active(self) -> Keeper | None:
        return self.keeper if self._room.register is self.keeper else None

    def open_assignment(self, path: Path) -> None:
        assignment = self._load(path)
        self._flush()
        title, known = assignment.lesson.title, _satchel(assignment.lesson.title).students()
        if accepted(dialog := SignIn(self._window, title, known, bool(assignment.own_data), None)):
            self.begin(assignment, dialog.student)
            self._keep_copy(path, title)

    def open_hand_in(self, path: Path) -> None:
        """To look at it, or to go on from it on another computer."""
        hand_in = load_hand_in(path)
        if not accepted(HandInViewer(self._window, hand_in)):
            return
        source: Path | None = _satchel(hand_in.title).copy
        if not (source and source.exists()):
            kinds = f"regviz assignments (*{ASSIGNMENT_SUFFIX})"
            source = self._session.chooser.source(f"Where is the assignment “{hand_in.title}”?", kinds)
        if source is not None:
            if (assignment := self._load(source)).lesson.title != hand_in.title:
                raise InputError(f"It is for “{hand_in.title}”, and {source.name} is “{assignment.lesson.title}”.")
            self.begin(assignment, hand_in.student, hand_in.replies)
            self._keep_copy(source, hand_in.title)

    def hand_in(self) -> bool:
        if (keeper := self.active) is None:
            return False
        self._session.settle()
        keeper.flush()
        work, saved = self._caught_up(keeper), False
        if accepted(dialog := Checklist(self._window, work)):
            stem = file_stem(work.lesson.title, work.student.name, work.student.number)
            if path := self._session.chooser.target("Save the hand-in", stem, {HAND_IN_SUFFIX: "regviz hand-in"}):
                with self._session.reporting(f"{path.name} could not be saved."):
                    save_hand_in(work.hand_in(), path)
                    self._preferences.put(self._key(work), self._content(work))
                    self._session.chooser.remember(path)
                    inform(self._window, "Now upload this file to your course site.", str(path))
                    saved = True
        elif dialog.wanted_step is not None:
            self._room.go(dialog.wanted_step)
        elif dialog.renaming:
            self._rename(work)
        self._show()
        return saved

    def _caught_up(self, keeper: Keeper) -> Coursework:
        """A second double-click opens a second window, and what was answered there belongs in the hand-in too."""
        work, index = keeper.coursework, self._room.index
        with suppress(InputError):
            if work.is_behind(keeper.satchel.replies(work.student)):
                self.begin(work.assignment, work.student)
                self._room.go(index)
        return (self.keeper or keeper).coursework

    def _load(self, path: Path) -> Assignment:
        return run_task(self._window, f"Opening {path.name}", lambda: load_assignment(path))

    def _keep_copy(self, path: Path, title: str) -> None:
        with suppress(InputError):  # without it, opening a hand-in asks for the assignment
            _satchel(title).keep_copy(path)

    def begin(self, assignment: Assignment, student: Student, brought: Sequence[Reply] = ()) -> None:
        """Of the replies that are kept here and those that are brought, the newer counts."""
        self._flush()
        satchel, brought = (
            _satchel(assignment.lesson.title),
            [reply for reply in brought if reply.changed or not is_empty(reply)],
        )
        last = self.keeper and self.keeper.coursework
        if self.keeper and last and (last.student, last.lesson.title) == (student, assignment.lesson.title):
            brought += self.keeper.unkept.values()
        try:
            kept = satchel.replies(student)
        except InputError as error:
            kept, words = [], f"{error} It is now {satchel.set_aside(student)}. If you saved a hand-in, open that."
            inform(self._window, "Your earlier answers could not be read.", words)
        work = Coursework(assignment, student, sorted((*kept, *brought), key=lambda reply: -reply.changed))
        keeper = Keeper(work, satchel, self._room.work, self)
        try:
            satchel.keep(student, brought, only_newer=True)
        except InputError:
            keeper.unkept = {reply.asked: reply for reply in work.replies.values()}
        keeper.noted.connect(self._show)
        keeper.failed.connect(self._warn, Qt.ConnectionType.QueuedConnection)
        before, self.keeper = self.keeper, keeper
        self._room.sit(work.sitting(), work.resumes_at, keeper)
        self._session.saving_instead = self.hand_in
        if before is not None:
            before.deleteLater()

    def _rename(self, work: Coursework) -> None:
        assignment = work.assignment
        if not accepted(dialog := SignIn(self._window, "Your name", (), bool(assignment.own_data), work.student)):
            return
        replies = list(work.replies.values())
        if seed_words(dialog.student) != seed_words(work.student):
            lost = [str(n) for n, reply in enumerate(replies, 1) if reply.asked.own_data and not is_empty(reply)]
            detail = (
                f"The points are drawn for each student. You would answer these questions again: {', '.join(lost)}."
            )
            if lost and not ask(self._window, "Change to other points?", detail, ("Change", "Cancel")):
                return
            replies = [reply for reply in replies if not reply.asked.own_data]
        self.begin(assignment, dialog.student, replies)

    def _may_restart(self) -> bool:
        self._flush()
        reply = self.keeper.coursework.replies.get(self._room.index) if self.keeper else None
        if reply is None or reply.asked.kind not in IN_THE_SCENE or is_empty(reply):
            return True
        question, detail = "Restart this question?", "Your answer to it will be cleared."
        return ask(self._window, question, detail, ("Cancel", "Restart")) is not None

    def _flush(self) -> None:
        if keeper := self.active:
            keeper.flush()

    def _warn(self, reason: str) -> None:
        advice = "Before you close regviz, press Hand in and save the file. Open that file to carry on."
        inform(self._window, "Your answers cannot be kept on this computer.", f"{reason}\n\n{advice}")

    def _key(self, work: Coursework) -> str:
        return f"hand-ins/{digest(work.lesson.title, work.student)}"

    def _content(self, work: Coursework) -> str:
        return digest([reply.changed for reply in work.replies.values()])

    def _show(self) -> None:
        if (keeper := self.active) is None:
            return
        work, index = keeper.coursework, self._room.index
        if asked := work.assignment.questions.get(index):
            answered, fault = work.standing(index)
            as_left = " The scene as it stands is your answer." if answered else " Answer it in the scene."
            as_left *= asked.kind in ("points", "condition")
            state = fault or ("Answered." if answered else "Not answered yet.") + as_left
            own = " These points are your own." * asked.own_data
            if moved := work.has_other_points(index):
                own = " You have changed the points. Restart the step to get its own back."
            words = f"Question {list(work.replies).index(index) + 1}: {state}{own}"
            styled(self.standing, "problem" if fault or moved else "muted").setText(words)
        self.standing.setVisible(asked is not None)
        lines = 2 if asked and asked.kind in IN_THE_SCENE else 1  # so that a panel under it stays put during a drag
        self.standing.setMinimumHeight(lines * self.standing.fontMetrics().lineSpacing() + 2)
        count = sum(not is_empty(reply) for reply in work.replies.values())
        handed = self._preferences.text(self._key(work))
        news = "Hand-in saved" if handed == self._content(work) else "Changed since your hand-in" if handed else ""
        news = "NOT KEPT: save a hand-in" if keeper.unkept else news or full_name(work.student)
        self.progress.setText(f"{count} of {len(work.replies)} answered · {news}")
