"""A lecturer's side of homework."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from regviz.homework.class_answers import ClassAnswers, class_answers
from regviz.homework.gradebook import Gradebook
from regviz.queries.query import Answers
from regviz.ui.files.session import Session
from regviz.ui.lessons.homework.assign_dialog import AssignDialog
from regviz.ui.lessons.homework.class_view import ClassView
from regviz.ui.lessons.homework.grade_dialog import GradeDialog
from regviz.ui.lessons.homework.lesson_choice import LessonChoice
from regviz.ui.lessons.shelf import Shelf
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.dialogs import accepted
from regviz.ui.widgets.prose import Formulas
from regviz.work import steps


class Office:
    def __init__(self, window: QWidget, store: Store, session: Session, shelf: Shelf) -> None:
        self._window, self._store, self._session, self._shelf = window, store, session, shelf
        self._typeset: object = None  # a formula is drawn for as long as it is held

    def assign(self, title: str | None) -> None:
        """`title` is that of the lesson to start with."""
        choice = self._choice()
        choice.choose_titled(title or "")
        if accepted(dialog := AssignDialog(self._window, choice, self._session.chooser)):
            self._remember(choice)
            self._store.told.emit(dialog.told)

    def grade(self, *, with_names: bool) -> None:
        dialog = GradeDialog(self._window, choice := self._choice(), self._session.chooser, with_names=with_names)
        presenting, book = accepted(dialog), dialog.book
        if book is not None:
            self._remember(choice)
        if presenting and book is not None:
            with self._session.reporting("The class’s answers could not be shown."):
                self.present(book)

    def present(self, book: Gradebook) -> ClassView:
        def prepare() -> list[ClassAnswers]:
            ask = Answers()
            pages = [class_answers(book, index, ask) for index in steps(book.questions)]
            self._typeset = ask(Formulas(tuple(w for page in pages for w in page.passages if "$" in w), True))
            return pages

        view = ClassView(self._window, book.lesson, run_task(self._window, "Gathering the answers", prepare))
        view.finished.connect(view.deleteLater)
        view.setScreen(screen := self._window.screen())
        view.setGeometry(screen.geometry())
        view.showFullScreen()
        view.activateWindow()
        return view

    def _choice(self) -> LessonChoice:
        return LessonChoice(self._shelf.paths, self._session.chooser)

    def _remember(self, choice: LessonChoice) -> None:
        """So that grading finds the lesson by its title."""
        if not choice.source.startswith("lesson:"):
            self._shelf.remember(Path(choice.source))
