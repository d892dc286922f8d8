"""Assigning a lesson: which steps, with or without hints, and what the lecturer should know first."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from regviz.errors import InputError
from regviz.homework import ASSIGNMENT_SUFFIX
from regviz.homework.api import Assigned, lesson_from, prepared
from regviz.lessons.lesson import Lesson
from regviz.queries.query import Answers
from regviz.ui.files.chooser import Chooser
from regviz.ui.lessons.fields import tick, titled
from regviz.ui.lessons.homework.lesson_choice import LessonChoice
from regviz.ui.lessons.homework.student_dialogs import HomeworkDialog
from regviz.ui.lessons.homework.study import file_stem
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import button, column, described, holder, label, row, styled
from regviz.work import Cancelled

_TICKED, _CLEAR = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class AssignDialog(HomeworkDialog):
    def __init__(self, parent: QWidget, choice: LessonChoice, chooser: Chooser) -> None:
        super().__init__(parent)
        self.choice, self._chooser, self._answers = choice, chooser, Answers()
        self.told = ""
        self._lesson: Lesson | None = None
        self._assigned: Assigned | None = None
        self.steps = described(QListWidget(), "Steps", "Untick a step to leave it out.")
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hints = tick("Show hints", "Otherwise they are left out of the file.", True)
        tip = "Where the engine works the answer out from a generated sample. It is drawn for their number or name."
        self.own_data = tick("Give each student their own points", tip, False)
        self.warnings = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Warnings")
        self.summary = label(wrap=True)
        self.save = button("Save the assignment…", "Write one file for your students.", self._save)
        sides = row(titled("Steps", self.steps), titled("Warnings", self.warnings), gap=PAD)
        sides.setStretch(0, 2)
        sides.setStretch(1, 3)
        note = "Keep the lesson: you grade with it. This is for practice and coursework, not exams. The file holds no"
        note += " answers, but regviz can compute them, and every student has the built-in lessons."
        options = holder(column(row(self.hints, self.own_data, None, gap=2 * PAD), self.summary, gap=TIGHT))
        self.furnish("Assign a lesson", (choice, holder(sides), options, label(note, "muted", wrap=True)), self.save)
        theme = theme_of(parent)
        self.resize(min(theme.px(780), parent.width()), min(theme.px(540), parent.height() - 2 * PAD))
        choice.chosen.connect(self._load)
        for signal in (self.hints.toggled, self.own_data.toggled, self.steps.itemChanged):
            signal.connect(self._review)
        self.save.setEnabled(False)
        QTimer.singleShot(0, self, self._load)

    def _load(self) -> None:
        self._lesson, source = None, self.choice.source
        self.steps.clear()
        self._show(None)
        try:
            self._lesson = lesson = (
                run_task(self, "Opening the lesson", lambda: lesson_from(source)) if source else None
            )
        except (InputError, Cancelled) as error:
            return self._show(None, str(error))
        with QSignalBlocker(self.steps):
            for number, start in enumerate(lesson.starts if lesson else (), 1):
                asks = lesson and any(part.question for part in lesson.parts_of(start))
                title = f"{number}. {lesson and lesson.title_of(start)}{'' if asks else '  (no question)'}"
                QListWidgetItem(title, self.steps).setCheckState(_TICKED)
        return self._review()

    def _review(self) -> None:
        if (lesson := self._lesson) is not None:
            omit = [place + 1 for place in range(self.steps.count()) if self.steps.item(place).checkState() == _CLEAR]
            hints, own = self.hints.isChecked(), self.own_data.isChecked()

            def review() -> Assigned:
                return prepared(lesson, hints=hints, own_data=own, omit=omit, ask=self._answers)

            try:
                self._show(run_task(self, "Checking the lesson", review))
            except (InputError, Cancelled) as error:
                self._show(None, str(error))

    def _show(self, assigned: Assigned | None, fault: str = "") -> None:
        self._assigned = assigned
        self.save.setEnabled(assigned is not None)
        self.warnings.setPlainText(("\n\n".join(assigned.warnings) or "None.") if assigned else "")
        styled(self.summary, "wrong" if fault else "").setText(assigned.summary() if assigned else fault)

    def _save(self) -> None:
        if (assigned := self._assigned) is None:
            return
        stem, kinds = file_stem(assigned.content.title), {ASSIGNMENT_SUFFIX: "regviz assignment"}
        if path := self._chooser.target("Save the assignment", stem, kinds, self):
            try:
                assigned.save(path)
            except InputError as error:
                styled(self.summary, "wrong").setText(str(error))
            else:
                self.told = f"Saved {path.name}. Put it on your course site."
                self.accept()
