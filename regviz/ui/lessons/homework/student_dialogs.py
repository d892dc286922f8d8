"""What a student is asked: who they are, and whether to hand in what they have."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QWidget

from regviz import text
from regviz.errors import InputError
from regviz.homework.coursework import Coursework
from regviz.homework.hand_ins import full_name, one_line, student_named
from regviz.homework.imprints import response_to
from regviz.homework.replies import in_words, is_empty
from regviz.homework.schema import LONGEST_NAME, HandIn, Student
from regviz.lessons import markup
from regviz.ui.lessons.fields import line, titled
from regviz.ui.theme import PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import Picker, button, column, described, holder, label, row, say, scrolling

_NEW = "new"


class HomeworkDialog(QDialog):
    """A title, a body, and Cancel beside the one thing to do."""

    def furnish(
        self, title: str, body: Sequence[QWidget], doing: QPushButton, *others: QWidget, leaving: str = "Cancel"
    ) -> None:
        self.setWindowTitle("regviz")
        doing.setDefault(True)
        foot = row(*others, None, button(leaving, "Close this (Esc).", self.reject), doing)
        self.parts = column(label(title, "title", wrap=True), *body, foot, gap=PAD, margin=PAD + TIGHT)
        self.setLayout(self.parts)
        self.setMinimumWidth(theme_of(self.parentWidget()).px(440))


class SignIn(HomeworkDialog):
    def __init__(
        self, parent: QWidget, title: str, known: Sequence[HandIn], own_data: bool, was: Student | None
    ) -> None:
        """With `was`, it corrects a name."""
        super().__init__(parent)
        self._known = known
        self.student = was or Student("")
        counts = (text.counted(sum(not is_empty(reply) for reply in work.replies), "answer") for work in known)
        names = (text.shortened(full_name(work.student), 50) for work in known)
        options = {
            str(place): f"{name} · {count}" for place, (name, count) in enumerate(zip(names, counts, strict=True))
        }
        self.who = Picker(
            "Who is working", "Your answers so far are kept under your name.", options | {_NEW: "Someone else…"}
        )
        self.name = line("Your full name", "As your course has it.", self.student.name, LONGEST_NAME)
        self.number = line("Student number", "Leave it empty if you have none.", self.student.number, LONGEST_NAME)
        note = "Your answers are kept on this computer as you go. When you are done, press Hand in."
        note += " Some questions have points that are drawn for your number, or else your name." * own_data
        self._fault = label(look="wrong", wrap=True)
        self._fault.hide()
        self._boxes = holder(column(titled("Name", self.name), titled("Student number, if you have one", self.number)))
        carry_on = titled("Carry on as", self.who)
        go = button("OK" if was else "Start", "Open the assignment.", self.accept)
        self.furnish(title, (carry_on, self._boxes, label(note, "muted", wrap=True), self._fault), go)
        carry_on.setVisible(bool(known))
        self.who.picked.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._boxes.setVisible(new := self.who.currentData() == _NEW)
        (self.name if new else self.who).setFocus()
        self.adjustSize()

    def accept(self) -> None:
        try:
            new = (chosen := self.who.currentData()) == _NEW
            self.student = (
                student_named(self.name.text(), self.number.text()) if new else self._known[int(chosen)].student
            )
        except InputError:
            say(self._fault, "Type your name first.")
        else:
            super().accept()


class Checklist(HomeworkDialog):
    """Each question as it stands, before the hand-in is saved."""

    def __init__(self, parent: QWidget, coursework: Coursework) -> None:
        super().__init__(parent)
        self.wanted_step: int | None = None
        self.renaming = False
        lines, lacking = column(gap=TIGHT), 0
        for number, (index, asked) in enumerate(coursework.assignment.questions.items(), 1):
            answered, fault = coursework.standing(index)
            lacking += bool(fault) or not answered
            state = label(fault or ("Answered" if answered else "Not answered"), "muted", wrap=True)
            state.setProperty("look", "problem" if fault or not answered else "muted")
            go = button("Go", "Go to this question.", lambda index=index: self._go(index))  # type: ignore[misc]
            entry = row(column(label(f"{number}. {asked.title}", "strong", wrap=True), state, gap=0), go)
            entry.setStretch(0, 1)
            lines.addLayout(entry)
        lines.addStretch()
        page = scrolling(holder(lines))
        rename = button("Change name…", "Correct your name or your number.", self._rename)
        note = "Upload the file to your course site. You can save another later, and the latest counts."
        save = button("Save it as it is…" if lacking else "Save the hand-in…", "Save one file to upload.", self.accept)
        body = (label(f"From {full_name(coursework.student)}", wrap=True), page, label(note, "muted", wrap=True))
        self.furnish(f"Hand in “{coursework.lesson.title}”", body, save, rename)
        theme = theme_of(parent)
        height = lines.totalHeightForWidth(theme.px(440)) + theme.px(190)
        self.resize(theme.px(500), min(height, parent.height() - 2 * PAD))

    def _go(self, index: int) -> None:
        self.wanted_step = index
        self.reject()

    def _rename(self) -> None:
        self.renaming = True
        self.reject()


class HandInViewer(HomeworkDialog):
    def __init__(self, parent: QWidget, hand_in: HandIn) -> None:
        super().__init__(parent)
        self.words = described(QPlainTextEdit(readOnly=True), "The answers")
        entries = []
        for number, reply in enumerate(hand_in.replies, 1):
            given = in_words(reply.asked, response_to(reply.asked, reply), bool(reply.scene)) or "Not answered"
            prompt = reply.asked.prompt if len(hand_in.replies) > 50 else markup.plain(reply.asked.prompt)
            entries.append(f"{number}. {one_line(reply.asked.title)}: {one_line(prompt)}\n{given}")
        self.words.setPlainText("\n\n".join(entries))
        self.words.setMinimumHeight(parent.height() // 3)
        when = datetime.fromtimestamp(min(hand_in.saved, 3e10))
        saved = label(f"From {full_name(hand_in.student)}. Saved on {when:%Y-%m-%d at %H:%M}.", wrap=True)
        go = button("Carry on working", "Open the assignment with these answers, and any newer ones.", self.accept)
        self.furnish(f"A hand-in for “{one_line(hand_in.title)}”", (saved, self.words), go)
