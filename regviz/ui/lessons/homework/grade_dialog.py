"""Grading a download of hand-ins. On the way to the projector it shows no names."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from regviz import text
from regviz.errors import InputError
from regviz.homework.api import lesson_from
from regviz.homework.gradebook import Gradebook, graded
from regviz.homework.hand_ins import full_name
from regviz.homework.uploads import Upload, uploads_in
from regviz.lessons import markup
from regviz.ui.files.chooser import Chooser
from regviz.ui.lessons.fields import tick, titled
from regviz.ui.lessons.homework.lesson_choice import LessonChoice
from regviz.ui.lessons.homework.student_dialogs import HomeworkDialog
from regviz.ui.lessons.homework.study import file_stem
from regviz.ui.preferences import Preferences
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import LiveText, button, described, holder, label, row, say, styled
from regviz.ui.widgets.table import TableView
from regviz.work import Cancelled

_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}


class GradeDialog(HomeworkDialog):
    """Accepted to show the class its answers."""

    def __init__(self, parent: QWidget, choice: LessonChoice, chooser: Chooser, *, with_names: bool) -> None:
        super().__init__(parent)
        self.choice, self._chooser = choice, chooser
        self.book: Gradebook | None = None
        self.source: Path | None = None
        self._uploads: list[Upload] = []
        self._where = LiveText()
        self.pick_zip = button("A zip…", "The zip that your course site downloads.", self._choose_zip)
        self.pick_folder = button("A folder…", "A folder of hand-ins, with any folders in it.", self._choose_folder)
        self.summary = label(wrap=True)
        self.table = TableView("Marks", text_columns=1)
        self.detail = label(look="muted", wrap=True)
        self.table.selectionModel().currentChanged.connect(self._explain)
        self.problems = described(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "To look at")
        self.problems.setMaximumHeight(theme_of(parent).px(104))
        self._listed = titled("To look at", self.problems)
        self.answers = tick("Save their answers too", "Add a column to the gradebook for what each gave.", False)
        self.save = button("Save the gradebook…", "A row for each student, and a column for each question.", self._save)
        self.present = button("Show the class", "Their answers on the projector, without names.", self.accept)
        hand_ins = titled("Hand-ins", holder(row(self.pick_zip, self.pick_folder, self._where, gap=TIGHT)))
        if with_names:
            body = (
                holder(row(hand_ins, titled("Lesson", choice), gap=PAD)),
                self.summary,
                self.table,
                self.detail,
                self._listed,
            )
            self.furnish("Grade hand-ins", body, self.save, self.present, self.answers, leaving="Close")
            self.parts.setStretchFactor(self.table, 1)
            theme = theme_of(parent)
            self.resize(min(theme.px(900), parent.width()), min(theme.px(600), parent.height() - 2 * PAD))
        else:
            self.furnish("Show the class its answers", (hand_ins, titled("Lesson", choice), self.summary), self.present)
            for unused in (self.table, self.detail, self._listed, self.answers, self.save):
                unused.setParent(self)  # so that it goes when the dialog does
                unused.hide()
        self._with_names = with_names
        choice.chosen.connect(self._mark)
        self._show(None, "Choose the hand-ins, as your course site downloads them.")

    def take(self, source: Path) -> None:
        try:
            self._uploads = run_task(self, f"Reading {source.name}", lambda: uploads_in(source))
        except (InputError, Cancelled) as error:
            self._uploads, self.source = [], None
            self._where.setText("")
            return self._show(None, str(error), "wrong")
        self.source = source
        self._where.setText(source.name)
        titles = Counter(upload.hand_in.title for upload in self._uploads if upload.hand_in)
        if titles and not self.choice.source:
            self.choice.choose_titled(title := titles.most_common(1)[0][0])
            if not self.choice.source:
                return self._show(None, f"These are for “{title}”. Choose that lesson’s file.")
        return self._mark()

    def _choose_zip(self) -> None:
        if path := self._chooser.source("Choose the hand-ins", "Zip files (*.zip);;All files (*)"):
            self.take(path)

    def _choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "Choose the hand-ins", Preferences().text("folder")):
            self.take(Path(name))

    def _mark(self) -> None:
        source, uploads = self.choice.source, self._uploads
        if not (source and self.source):
            return self._show(None, "Choose the lesson." if self.source else "Choose the hand-ins.")
        try:
            book = run_task(self, "Marking", lambda: graded(lesson_from(source), uploads))
        except (InputError, Cancelled) as error:
            return self._show(None, str(error), "wrong")
        if not book.rows:
            return self._show(book, f"{self.source.name} holds no hand-in for “{book.lesson.title}”.", "wrong")
        return self._show(book, book.summary() if self._with_names else f"{text.counted(len(book.rows), 'student')}.")

    def _show(self, book: Gradebook | None, words: str, look: str = "") -> None:
        self.book, rows = book, book.rows if book else ()
        styled(self.summary, look).setText(words)
        for widget in (self.save, self.present):
            widget.setEnabled(bool(rows))
        if not self._with_names:
            return
        self.problems.setPlainText("\n".join(map(str, book.problems if book else ())))
        self._listed.setVisible(bool(book and book.problems))
        questions = book.questions if book else ()

        def cell(place: int, column: int) -> str:
            entry = rows[place]
            if not 0 < column <= len(questions):
                return f"{entry.total} of {entry.out_of}" if column else full_name(entry.student)
            answer = entry.answers[questions[column - 1]]
            if answer.doubt or not (answer.words or answer.mark):
                return "?" if answer.doubt else "–"
            return "text" if answer.mark is None else str(answer.mark)

        headings = ["Name", *(f"Q{number}" for number in range(1, len(questions) + 1)), "Total"] * bool(rows)
        self.table.weights = (4, *[1] * len(questions), 1.5) if rows else ()
        self.table.row_tip = lambda place: " ".join((rows[place].upload.file, *rows[place].notes))
        self.table.fill(headings, len(rows), cell)
        say(self.detail, "Click a mark for the answer, and why it is wrong. A dash was not answered." * bool(rows))

    def _explain(self, index: QModelIndex) -> None:
        if (book := self.book) is not None and 0 < index.column() <= len(book.questions):
            entry, step = book.rows[index.row()], book.questions[index.column() - 1]
            answer = entry.answers[step]
            verdict = (
                f"It {answer.doubt}." if answer.doubt else "Right." if answer.mark else markup.plain(answer.reason)
            )
            given = f"“{text.shortened(' '.join(answer.words.split()), 400)}”" if answer.words else "not answered."
            said = verdict if answer.scene is not None else f"{given} {verdict}"  # a scene has no words to quote
            say(self.detail, f"{entry.student.name}, {book.lesson.title_of(step)}: {said}")

    def _save(self) -> None:
        if (book := self.book) is None:
            return
        if path := self._chooser.target("Save the gradebook", file_stem(book.lesson.title, "grades"), _KINDS, self):
            try:
                book.save(path, answers=self.answers.isChecked())
                styled(self.summary, "").setText(f"{book.summary()} Saved {path.name}.")
            except InputError as error:
                styled(self.summary, "wrong").setText(str(error))
