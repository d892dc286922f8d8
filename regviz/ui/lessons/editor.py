"""Writing a lesson. The editor stands beside the window, whose scenes it captures as steps."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QFileDialog, QListWidget, QMenu, QScrollArea, QStackedWidget

from regviz.errors import InputError
from regviz.lessons import SUFFIX, schema
from regviz.lessons.catalog import built_in, catalog
from regviz.lessons.checks import rehearse
from regviz.lessons.files import checked_file, load_lesson
from regviz.lessons.lesson import Lesson, Step, naming_step
from regviz.scene.files import write_file
from regviz.ui.lessons.fields import line, titled
from regviz.ui.lessons.step_page import StepPage, captured
from regviz.ui.state.tasks import run_task
from regviz.ui.theme import PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import IconButton, button, column, described, holder, label, row, say, scrolling, styled
from regviz.ui.widgets.dialogs import ask
from regviz.work import Cancelled

if TYPE_CHECKING:
    from regviz.ui.window import Window

_EMPTY = (
    "Set the window up as your students should see it, then press “Capture step”.\n\n"
    "If this editor is in the way, hide it. Lessons > Capture this scene as a step brings it back."
)


class Editor(QDialog):
    """Closing only hides it, so a draft lasts as long as the window."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.setWindowTitle("Write a lesson")
        self._window = window
        self.path: Path | None = None
        self.pages: list[StepPage] = []
        self.title, self.summary = line("Lesson title"), line("Summary", "One line on what it teaches.", longest=5000)
        self.steps = described(QListWidget(), "Steps", "The steps, in order.")
        self.steps.setSpacing(2)
        self.steps.currentRowChanged.connect(self._show_step)
        self._stack = QStackedWidget()
        self._stack.addWidget(holder(column(None, label(_EMPTY, "lesson", wrap=True), None, margin=4 * PAD)))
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
            "new": button("New", "Start an empty lesson.", lambda: self._start_from(Lesson("", ()))),
            "open": button("Open…", "Edit a lesson file.", self._open),
            "copy": copy,
            "hide": button("Hide", "Get at the window. The draft is kept, under Lessons > Write a lesson.", self.hide),
            "try": button("Try it", "Play the lesson in the window, from this step.", self._try),
            "save-as": button("Save as…", "Save it under another name.", lambda: self.save(None)),
            "save": button("Save", "Save one file that students open.", lambda: self.save(self.path), "primary"),
        }
        made = self.buttons
        ordering = row(made["capture"], None, made["up"], made["down"], made["remove"], gap=0)
        left = holder(column(titled("Lesson", self.title), self.summary, titled("Steps", self.steps), ordering))
        left.setFixedWidth(theme_of(self).px(236))
        files = row(*(made[name] for name in ("new", "open", "copy")), None, gap=TIGHT)
        for name in ("hide", "try", "save-as", "save"):
            files.addWidget(made[name])
        self.setLayout(column(row(left, self._stack, gap=PAD), self.notice, files, margin=PAD))
        self.resize(min(theme_of(self).px(860), window.width()), min(theme_of(self).px(620), window.height() - 40))
        self._load(Lesson("", ()))

    def present(self) -> None:
        self.show()
        self.raise_()
        self.activateWindow()

    def lesson(self) -> Lesson:
        """The draft as it stands. A number that cannot be read raises an InputError that names its step."""
        steps = []
        for index, page in enumerate(self.pages):
            with naming_step(index, page.title.text()):
                steps.append(page.step())
        return Lesson(self.title.text().strip(), tuple(steps), self.summary.text().strip())

    @property
    def modified(self) -> bool:
        try:
            return _contents(self.lesson()) != self._saved
        except InputError:
            return True

    def may_discard(self) -> bool:
        if not self.modified:
            return True
        answer = ask(self._window, "Save the lesson that you are writing?", "", ("Save", "Don’t save", "Cancel"))
        return self.save(self.path) if answer == "Save" else answer is not None

    def capture(self) -> None:
        self.present()
        if len(self.pages) >= schema.MOST_STEPS:
            self._say(f"A lesson has at most {schema.MOST_STEPS} steps.", "wrong")
            return
        at = self.steps.currentRow() + 1
        self._insert(at, Step(f"Step {len(self.pages) + 1}", "", *captured(self._window.store)))
        self._list_steps(at)
        self.pages[at].title.setFocus()
        self.pages[at].title.selectAll()

    def save(self, path: Path | None) -> bool:
        with self._reporting():
            lesson, content = self._checked()
            stem = "".join(letter if letter.isalnum() else " " for letter in lesson.title).strip()
            if target := path or self._window.session.choose_target("Save lesson", stem, {SUFFIX: "regviz lesson"}):
                run_task(self, f"Saving {target.name}", lambda: write_file(content, target))
                self.path, self._saved = target, _contents(lesson)
                self._window.session.remember(target)
                self._say(f"Saved {target.name}. Students open it with File > Open.", "right")
                return True
        return False

    def edit(self, path: Path) -> None:
        with self._reporting():
            self._load(run_task(self, f"Opening {path.name}", lambda: load_lesson(path)))
            self.path = path

    def _start_from(self, lesson: Lesson) -> None:
        if self.may_discard():
            self._load(lesson)

    def _copy(self, slug: str) -> None:
        self._start_from(built_in(slug))

    def _open(self) -> None:
        if self.may_discard():
            folder = self._window.preferences.text("folder")
            if name := QFileDialog.getOpenFileName(self, "Open a lesson", folder, f"Lessons (*{SUFFIX})")[0]:
                self.edit(Path(name))

    def _try(self) -> None:
        with self._reporting():
            self._window.classroom.start(self._checked()[0], index=max(self.steps.currentRow(), 0))
            self.hide()
            self._window.store.told.emit("To go on writing, choose Lessons > Write a lesson.")

    def _checked(self) -> tuple[Lesson, schema.LessonFile]:
        self._follow_titles()
        lesson = self.lesson()

        def check() -> schema.LessonFile:
            content = checked_file(lesson)
            rehearse(lesson, self._window.engine.answers)
            return content

        return lesson, run_task(self, "Checking the lesson", check)

    def _load(self, lesson: Lesson) -> None:
        while self.pages:
            self._take_out(0)
        self.title.setText(lesson.title)
        self.summary.setText(lesson.summary)
        self.summary.setCursorPosition(0)
        for index, step in enumerate(lesson.steps):
            self._insert(index, step)
        self._list_steps(0)
        self.path, self._saved = None, _contents(self.lesson())
        self._say("", "right")

    def _insert(self, index: int, step: Step) -> None:
        self.pages.insert(index, page := StepPage(step, self._window.store))
        self._stack.addWidget(scrolling(page))
        page.title.textEdited.connect(lambda: self._list_steps(self.pages.index(page)))
        page.title.editingFinished.connect(self._follow_titles)

    def _follow_titles(self) -> None:
        """Options follow a step that is renamed, once its new title tells it from the others."""
        for page in self.pages:
            old, new, known = page.linked_as, page.title.text().strip(), [other.linked_as for other in self.pages]
            if new and new not in known:
                page.linked_as = new
                if old and self.pages[known.index(old)] is page:  # a shared title means the first step with it
                    for other in self.pages:
                        other.relink(old, new)

    def _take_out(self, index: int) -> None:
        self._stack.removeWidget(area := self._area_of(self.pages.pop(index)))
        area.deleteLater()

    def _area_of(self, page: StepPage) -> QScrollArea:
        return next(area for area in self._stack.findChildren(QScrollArea) if area.widget() is page)

    def _move(self, direction: int) -> None:
        index = self.steps.currentRow()
        self.pages.insert(index + direction, self.pages.pop(index))
        self._list_steps(index + direction)

    def _remove(self) -> None:
        index = self.steps.currentRow()
        if ask(self, f"Remove step {index + 1}?", self.pages[index].title.text(), ("Remove", "Cancel")):
            self._take_out(index)
            self._list_steps(min(index, len(self.pages) - 1))

    def _list_steps(self, current: int) -> None:
        self.steps.blockSignals(True)
        self.steps.clear()
        self.steps.addItems([f"{index + 1}  {page.title.text()}" for index, page in enumerate(self.pages)])
        self.steps.setCurrentRow(current)
        self.steps.blockSignals(False)
        self._show_step(self.steps.currentRow())

    def _show_step(self, index: int) -> None:
        chosen = 0 <= index < len(self.pages)
        self._stack.setCurrentIndex(self._stack.indexOf(self._area_of(self.pages[index])) if chosen else 0)
        enabled = {"up": index > 0, "down": chosen and index < len(self.pages) - 1, "remove": chosen}
        for name, wanted in (enabled | dict.fromkeys(("try", "save", "save-as"), bool(self.pages))).items():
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


def _contents(lesson: Lesson) -> object:
    """What tells one draft from another. Scenes are never changed, only replaced."""
    steps = [(step.title, step.text, step.setup, step.question, step.scene, step.solution) for step in lesson.steps]
    return lesson.title, lesson.summary, steps
