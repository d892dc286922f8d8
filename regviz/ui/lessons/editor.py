"""Writing a lesson. The editor stands beside the window, whose scenes it captures as steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDialog, QListWidget, QMenu, QWidget

from regviz.data.atomic import fingerprint
from regviz.errors import InputError
from regviz.lessons import SUFFIX, schema
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.checks import rehearse
from regviz.lessons.draft import Draft, DraftStep
from regviz.lessons.draft_files import load_draft, save_draft
from regviz.lessons.files import checked_file
from regviz.lessons.lesson import Lesson
from regviz.scene.files import write_file
from regviz.scene.history import Filing
from regviz.text import counted
from regviz.ui.files.autosave import Autosave, Orphan
from regviz.ui.files.recovery import Recoverable
from regviz.ui.files.session import Session
from regviz.ui.lessons.classroom import Classroom
from regviz.ui.lessons.fields import line, titled
from regviz.ui.lessons.step_page import StepPage, captured
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, button, column, described, holder, label, row, say, scrolling, styled
from regviz.ui.widgets.dialogs import ask
from regviz.work import Cancelled

_EMPTY = (
    "Set the window up as your students should see it, then press “Capture step”.\n\n"
    "If this editor is in the way, hide it. Lessons > Capture this scene as a step brings it back."
)


class Editor(QDialog):
    """Closing only hides it, so a draft lasts as long as the window."""

    def __init__(self, window: QWidget, store: Store, engine: Engine, session: Session, classroom: Classroom) -> None:
        super().__init__(window)
        self.setWindowTitle("Write a lesson")
        self._window, self._store, self._engine = window, store, engine
        self._session, self._classroom = session, classroom
        self.filing = Filing()
        self._draft = self._saved = Draft()
        self._saved_finished = False  # whether the file can be played
        self.page: StepPage | None = None  # for the chosen step; the others are only values
        self._index = -1
        self.title, self.summary = line("Lesson title"), line("Summary", "One line on what it teaches.", longest=5000)
        self.steps = described(QListWidget(), "Steps", "The steps, in order.")
        self.steps.setSpacing(2)
        self.steps.currentRowChanged.connect(self._show_step)
        self._area = scrolling(QWidget())
        self.notice = label(wrap=True)
        copy = button("Copy a built-in", "Start from one of regviz’s own lessons.", lambda: None)
        copy.setMenu(copies := QMenu(self))
        for entry in catalog().values():
            copies.addAction(entry.title, partial(self._copy, entry.slug))
        self.buttons = {
            "capture": IconButton("camera", "Capture step", self.capture, "Add the window’s scene.", "Capture step"),
            "up": IconButton("arrow-up", "Move the step up", lambda: self._move(-1)),
            "down": IconButton("arrow-down", "Move the step down", lambda: self._move(1)),
            "remove": IconButton("trash", "Remove the step", self._remove),
            "new": button("New", "Start an empty lesson.", lambda: self._start_from(Draft())),
            "open": button("Open…", "Edit a lesson file.", self._open),
            "copy": copy,
            "hide": button("Hide", "Get at the window. The draft is kept, under Lessons > Write a lesson.", self.hide),
            "try": button("Try it", "Play the lesson in the window, from this step.", self._try),
            "save-as": button("Save as…", "Save it under another name.", lambda: self.save(Filing())),
            "save": button(
                "Save",
                "Save it for students, or as a draft.",
                lambda: self.save(self.filing),
                "primary",
            ),
        }
        made = self.buttons
        ordering = row(made["capture"], None, made["up"], made["down"], made["remove"], gap=0)
        left = holder(column(titled("Lesson", self.title), self.summary, titled("Steps", self.steps), ordering))
        left.setFixedWidth(theme_of(self).px(236))
        files = row(*(made[name] for name in ("new", "open", "copy")), None, gap=TIGHT)
        for name in ("hide", "try", "save-as", "save"):
            files.addWidget(made[name])
        self.setLayout(column(row(left, self._area, gap=PAD), self.notice, files, margin=PAD))
        self.resize(min(theme_of(self).px(860), window.width()), min(theme_of(self).px(620), window.height() - 40))
        self._load(Draft())
        self.autosave = Autosave(SUFFIX, lambda: self.draft if self.modified else None, save_draft, self)
        self.autosave.failed.connect(store.told)

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    @property
    def draft(self) -> Draft:
        """As it stands, with whatever is being typed."""
        steps = list(self._draft.steps)
        if self.page is not None:
            steps[self._index] = replace(self.page.step(), linked_as=steps[self._index].linked_as)
        return replace(self._draft, title=self.title.text(), summary=self.summary.text(), steps=tuple(steps))

    @property
    def modified(self) -> bool:
        return self.draft != self._saved

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        answer = ask(self._window, "Save the lesson that you are writing?", "", ("Save", "Don’t save", "Cancel"))
        return self.save(self.filing) if answer == "Save" else answer is not None

    def capture(self) -> None:
        self._session.settle()
        self.present()
        steps, at = self.draft.steps, self._index + 1
        if len(steps) >= schema.MOST_STEPS:
            self._say(f"A lesson has at most {schema.MOST_STEPS} steps.", "wrong")
            return
        title = f"Step {len(steps) + 1}"
        step = DraftStep(title, "", *captured(self._store), linked_as=title)
        self._set_steps((*steps[:at], step, *steps[at:]), at)
        assert self.page is not None
        self.page.title.setFocus()
        self.page.title.selectAll()

    def save(self, where: Filing) -> bool:
        """A lesson that has a fault is saved as a draft."""
        self._follow_titles()
        draft, chooser, content, fault = self.draft, self._session.chooser, None, ""
        with self._reporting():
            try:
                content = self._checked(draft)[1]
            except InputError as error:
                fault = str(error)
            stem = "".join(letter if letter.isalnum() else " " for letter in draft.title).strip() or "Lesson"
            spoils = fault and self._saved_finished
            objection = f"Students can play that file, but not this draft. {fault}" if spoils else ""
            if path := chooser.target_for(where, "Save lesson", stem, {SUFFIX: "regviz lesson"}, objection):
                write = partial(save_draft, draft) if content is None else partial(write_file, content)
                self.filing = Filing(path, fingerprint=run_task(self, f"Saving {path.name}", lambda: write(path)))
                self._saved, self._saved_finished = draft, not fault
                chooser.remember(path)
                if fault:
                    self._say(f"Saved {path.name} as a draft, which students cannot play yet. {fault}", "hint")
                else:
                    self._say(f"Saved {path.name}. Students open it with File > Open.", "right")
                return True
        return False

    def edit(self, path: Path) -> None:
        if self.may_discard():
            self.present()
            with self._reporting():
                seen, (draft, finished) = run_task(
                    self, f"Opening {path.name}", lambda: (fingerprint(path), load_draft(path))
                )
                self._load(draft)
                self.filing, self._saved_finished = Filing(path, fingerprint=seen), finished
                self._say("" if finished else "This is a draft. Students can play it once it is finished.", "hint")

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

    def _start_from(self, draft: Draft) -> None:
        if self.may_discard():
            self._load(draft)

    def _copy(self, slug: str) -> None:
        self._start_from(Draft.of(built_in(slug)))

    def _open(self) -> None:
        if path := self._session.chooser.source("Open a lesson", f"Lessons (*{SUFFIX})"):
            self.edit(path)

    def _try(self) -> None:
        self._follow_titles()
        with self._reporting():
            self._classroom.try_out(self._checked(self.draft)[0], index=max(self._index, 0))
            self.hide()
            self._store.told.emit("To go on writing, choose Lessons > Write a lesson.")

    def _checked(self, draft: Draft) -> tuple[Lesson, schema.LessonFile]:
        lesson = draft.lesson()

        def check() -> schema.LessonFile:
            content = checked_file(lesson)
            rehearse(lesson, self._engine.answers)
            return content

        return lesson, run_task(self, "Checking the lesson", check)

    def _load(self, draft: Draft) -> None:
        self.title.setText(draft.title)
        self.summary.setText(draft.summary)
        self.summary.setCursorPosition(0)
        self._draft = draft
        self._set_steps(draft.steps, 0)
        self.filing, self._saved, self._saved_finished = Filing(), self.draft, False
        self._say("", "right")

    def _follow_titles(self) -> None:
        before = self.draft
        self._draft = before.with_links_followed()
        if self.page is not None and self._draft.steps[self._index] != before.steps[self._index]:  # it points to itself
            self._set_steps(self._draft.steps, self._index)

    def _move(self, direction: int) -> None:
        steps = list(self.draft.steps)
        steps.insert(self._index + direction, steps.pop(self._index))
        self._set_steps(tuple(steps), self._index + direction)

    def _remove(self) -> None:
        steps, index = self.draft.steps, self._index
        if ask(self, f"Remove step {index + 1}?", steps[index].title, ("Remove", "Cancel")):
            self._set_steps(steps[:index] + steps[index + 1 :], index)

    def _show_step(self, index: int) -> None:
        self._set_page(self.draft.with_links_followed(), index)

    def _set_steps(self, steps: tuple[DraftStep, ...], current: int) -> None:
        with QSignalBlocker(self.steps):
            self.steps.clear()
            self.steps.addItems([f"{index + 1}  {step.title}" for index, step in enumerate(steps)])
            self.steps.setCurrentRow(current := min(current, len(steps) - 1))
        self._set_page(replace(self._draft, steps=steps), current)

    def _set_page(self, draft: Draft, index: int) -> None:
        if self.page is not None:
            self.page.title.blockSignals(True)  # it loses the focus as it goes
        self._area.takeWidget().deleteLater()
        self._draft, self._index = draft, index
        self.page = StepPage(draft.steps[index], self._store) if index >= 0 else None
        shown = self.page or holder(column(None, label(_EMPTY, "lesson", wrap=True), None, margin=4 * PAD))
        shown.setObjectName("scrolled")
        self._area.setWidget(shown)
        if self.page is not None:
            self.page.title.textEdited.connect(lambda title: self.steps.item(index).setText(f"{index + 1}  {title}"))
            self.page.title.editingFinished.connect(self._follow_titles)
        enabled = {"up": index > 0, "down": 0 <= index < len(draft.steps) - 1, "remove": index >= 0, "try": index >= 0}
        for name, wanted in enabled.items():
            self.buttons[name].setEnabled(wanted)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        self._say("", "right")
        try:
            yield
        except InputError as error:
            self._say(str(error), "wrong")
            self.present()
        except Cancelled:
            self._say("Cancelled.", "hint")

    def _say(self, words: str, look: str) -> None:
        say(styled(self.notice, look), words)
