"""Writing a lesson. The editor stands beside the canvas, whose scenes it captures as steps."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage

from regviz.errors import InputError
from regviz.lessons import SUFFIX, outline, schema
from regviz.lessons.catalog import built_in
from regviz.lessons.checks import rehearse
from regviz.lessons.draft import Draft
from regviz.lessons.draft_files import load_draft, save_draft
from regviz.lessons.files import checked_file
from regviz.lessons.lesson import Lesson, StepFaultError
from regviz.scene.files import write_file
from regviz.scene.history import Filing
from regviz.text import counted
from regviz.ui.files.autosave import Autosave, Orphan
from regviz.ui.files.recovery import Recoverable
from regviz.ui.lessons.details_page import DetailsPage
from regviz.ui.lessons.fields import follow_layout_with_tab
from regviz.ui.lessons.markup_field import Proofreader
from regviz.ui.lessons.pane import WritingDesk, WritingPane, built_in_lessons
from regviz.ui.lessons.picture_import import stored
from regviz.ui.lessons.steps_page import StepsPage
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.controls import button, column, holder
from regviz.ui.widgets.menus import Menu


class Editor(WritingPane):
    noun = "lesson"

    def __init__(self, desk: WritingDesk) -> None:
        super().__init__(desk)
        self._saved = Draft()
        self._saved_finished = False  # whether the file can be played
        self.steps = StepsPage(desk, self.capture, self.built_ins, self.choose_and_edit)
        self.details = DetailsPage(desk.session.chooser, lambda: next((s.scene for s in self.draft.steps[-1:]), None))
        self.details.cover.picked.connect(lambda place: self.steps.amend(cover=int(place)))
        self.buttons["details"] = details = button(
            "Summary and recap", "The summary, the cover and the recap.", lambda: None
        )
        details.setCheckable(True)
        details.toggled.connect(self._show_details)
        self.proofreader = Proofreader(self, desk.engine, lambda: self.steps.pictures, self._keep_picture)
        self.furnish(holder(column(self.steps, self.details)), details)
        self.steps.changed.connect(self._follow_steps)
        self.steps.turned.connect(lambda: follow_layout_with_tab(self))
        self._load(Draft())
        self.autosave = Autosave(SUFFIX, lambda: self.draft if self.modified else None, save_draft, self)
        self.autosave.failed.connect(desk.store.told)

    @property
    def draft(self) -> Draft:
        """As it stands, with whatever is being typed."""
        details = self.details
        return replace(
            self.steps.draft, title=self.title.text(), summary=details.summary.text(), recap=details.recap.text()
        )

    @property
    def modified(self) -> bool:
        return self.draft != self._saved

    def capture(self, *, continuing: bool = False) -> None:
        """A presentation is not interrupted."""
        with self.reporting():
            self.come_forward()
            self.buttons["details"].setChecked(False)
            self.steps.capture(continuing=continuing)
            if self.isHidden():
                self.desk.store.told.emit("Captured as a step of the lesson that you are writing.")

    def save(self, where: Filing) -> bool:
        """A lesson that has a fault is saved as a draft."""
        self.steps.follow_titles()
        draft, content, fault = self.draft, None, ""
        with self.reporting():
            try:
                content = self._checked(draft)[1]
            except InputError as error:
                fault = outline.explained(draft, error)
            spoils = fault and self._saved_finished
            if path := self.target(
                where, f"Students can play that file, but not this draft. {fault}" if spoils else ""
            ):
                write = partial(save_draft, draft) if content is None else partial(write_file, content)
                self.file_under(path, run_task(self, f"Saving {path.name}", lambda: write(path)))
                self._saved, self._saved_finished = draft, not fault
                if fault:
                    self.tell(f"Saved {path.name} as a draft, which students cannot play yet. {fault}")
                else:
                    self.tell(f"Saved {path.name}. Students open it with File > Open.", "right")
                return True
        return False

    def edit(self, path: Path) -> None:
        def take(opened: tuple[Draft, bool]) -> None:
            draft, finished = opened
            self._load(draft)
            self._saved_finished = finished
            self.tell("" if finished else "This is a draft. Students can play it once it is finished.")

        self.open_file(path, load_draft, take)

    def start_anew(self) -> None:
        if self.may_discard():
            self._load(Draft())
            self.title.setFocus()

    def built_ins(self) -> Menu:
        return Menu("pane-copy", "&Copy a built-in", built_in_lessons(self._copy))

    def play(self) -> None:
        self.steps.follow_titles()
        try:
            lesson = self._checked(self.draft)[0]
        except StepFaultError as fault:
            self.buttons["details"].setChecked(False)
            self.steps.list.setCurrentRow(fault.index)
            raise InputError(outline.explained(self.draft, fault)) from None
        at_recap = self.buttons["details"].isChecked()
        self.desk.classroom.try_out(lesson, index=len(lesson.steps) if at_recap else self.steps.index)

    @property
    def recoverable(self) -> Recoverable:
        def describe(draft: Draft) -> str:
            return f"{draft.title or 'Untitled'}: {counted(len(draft.steps), 'step')}."

        question = "Recover the lesson that you were writing?"
        return Recoverable(question, lambda path: load_draft(path)[0], describe, self._recover)

    def _recover(self, draft: Draft, copy: Orphan) -> bool:
        if agreed := self.may_discard():
            self._load(draft)
            self._saved = Draft()
            self.autosave.adopt(copy)
            self.present()
        return agreed

    def _copy(self, slug: str) -> None:
        if self.may_discard():
            self._load(Draft.of(built_in(slug)))

    def _checked(self, draft: Draft) -> tuple[Lesson, schema.LessonFile]:
        lesson = draft.lesson()

        def check() -> schema.LessonFile:
            content = checked_file(lesson)
            rehearse(lesson, self.desk.engine.answers)
            return content

        return lesson, run_task(self, "Checking the lesson", check)

    def _load(self, draft: Draft) -> None:
        self.title.setText(draft.title)
        self.title.setCursorPosition(0)
        self.details.load(draft)
        self.buttons["details"].setChecked(False)
        self._show_details(False)
        self.steps.load(draft)
        self.filing, self._saved, self._saved_finished = Filing(), self.draft, False

    def _keep_picture(self, source: Path | QImage) -> str | None:
        with self.reporting():
            file = run_task(self, "Adding the picture", lambda: stored(source))
            draft, name = self.draft.with_picture(file)
            self.steps.amend(pictures=draft.pictures)
            return name
        return None

    def _show_details(self, shown: bool) -> None:
        self.details.offer_covers(self.steps.rows, self.steps.draft.cover)
        self.steps.setHidden(shown)
        self.details.setVisible(shown)

    def _follow_steps(self) -> None:
        self.buttons["try"].setEnabled(self.steps.index >= 0)
        self.proofreader.read_again()
        if self.notice.property("look") != "wrong":  # a fault stays in sight while it is mended
            self.tell("")
