"""Playing a lesson in the window, with the user's own work set aside."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from regviz.lessons import catalog
from regviz.lessons.files import UnfinishedError, load_lesson
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.schema import SketchFit
from regviz.scene.history import History
from regviz.ui.canvas.modes import leave_mode, mode_of
from regviz.ui.lessons.card import LessonCard
from regviz.ui.panels.descent import DescentPanel
from regviz.ui.state.playback import step_fold
from regviz.ui.state.pointer import Pointer
from regviz.ui.state.tasks import run_task

if TYPE_CHECKING:
    from regviz.ui.window import Window


class Classroom(QObject):
    """Every step opens on its own scene with nothing to undo, so Back, Next and Restart always work."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._store = window, window.store
        self.lesson = Lesson("", ())
        self.index: int = 0
        self.next_lesson: catalog.LessonEntry | None = None
        self._answered: set[int] = set()
        self._folds_played = False
        self.card: LessonCard = LessonCard(window.store, window.engine, self)
        self.card.setParent(window.workspace)
        self.card.hide()
        window.engine.add(self.card)
        window.session.taken_back.connect(self._put_away)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    def open_built_in(self, slug: str) -> None:
        self.start(catalog.built_in(slug), catalog.following(slug))

    def open_file(self, path: Path) -> None:
        try:
            self.start(run_task(self._window, f"Opening {path.name}", lambda: load_lesson(path)))
        except UnfinishedError:
            self._window.editor.edit(path)

    def start(self, lesson: Lesson, next_lesson: catalog.LessonEntry | None = None, index: int = 0) -> None:
        window = self._window
        window.session.lend(lesson.title)
        self.lesson, self.next_lesson, self._answered = lesson, next_lesson, set()
        window.lesson, window.stage.welcoming = self, False
        window.workspace.set_lead(self.card)
        self._open_step(index)

    def go(self, index: int) -> None:
        """Questions that have been answered stay so, unless the answer was something done on the canvas."""
        if 0 <= index < len(self.lesson.steps):
            if self.card.task.answered and self.card.task.form is not None:
                self._answered.add(self.index)
            self._open_step(index)

    def onward(self) -> None:
        """The next step; after the last, the next lesson or the user's own work."""
        if self.index + 1 < len(self.lesson.steps):
            self.go(self.index + 1)
        elif self.next_lesson is not None:
            self.open_built_in(self.next_lesson.slug)
        else:
            self.leave()

    def restart(self) -> None:
        self._answered.discard(self.index)
        self._open_step(self.index)

    def leave(self) -> None:
        self._window.session.take_back()

    def release_mode(self) -> None:
        """Once a question is answered, sketching and fitting by hand have their usual bar and their usual ways out."""
        self._set_stage(self.step.setup.scores, holds_mode=False)

    def replay_descent(self) -> None:
        """An answer that lies many steps into an optimiser's run is played, so that the room sees the fit move."""
        if self._descent is not None and "descent" in self._store.view.panels:
            self._descent.replay()

    @property
    def _descent(self) -> DescentPanel | None:
        card = self._window.workspace.cards.get("descent")
        return card.panel if card and isinstance(card.panel, DescentPanel) else None

    def turn(self, direction: int) -> None:
        """A clicker's key: the folds one by one, then the answer, then the next step or lesson."""
        store, task = self._store, self.card.task
        if direction < 0:
            if store.pointer.fold is None or store.pointer.fold + 1 == self.step.setup.fold:
                self.go(self.index - 1)
            else:
                step_fold(store, -1)
            return
        if "fold-errors" in store.view.panels and not self._folds_played:
            if step_fold(store, 1):
                return
            self._folds_played = True
            if store.document.partition.count > 1:
                return  # the score of all the folds gets a click of its own
        if task.is_open:
            task.give_answer()
        elif mode_of(store.state) or (self.step.question is None and "fit" not in store.view.layers):
            leave_mode(store)
            store.set_view(store.view.with_layer("fit", True))
        elif self.index + 1 < len(self.lesson.steps) or self.next_lesson is not None:
            self.onward()
        else:
            store.told.emit("That was the last step of this lesson.")

    def _open_step(self, index: int) -> None:
        window, store = self._window, self._store
        self.index, self._folds_played = index, False
        step, setup = self.step, self.step.setup
        view, sketching = step.scene.view, isinstance(step.question, SketchFit)
        pointer = Pointer(
            setup.tool,
            setup.snap,
            "guess" if sketching else None,
            probe=None if setup.probe is None else (setup.probe, sum(view.y_range) / 2),
        )
        by_hand = step.question is not None and step.scene.document.hand is not None
        self._set_stage(setup.scores, holds_mode=sketching or by_hand)
        if self._descent is not None:
            self._descent.pause()
        store.settle()
        store.history = History()
        store.put(step.scene.document, view.with_layer("fit", False) if sketching else view, pointer)
        self._hold_lab(view.stage)
        if setup.fold is not None and setup.fold <= step.scene.document.partition.count:
            store.point(fold=setup.fold - 1)
        self.card.show_step(answered=index in self._answered)
        self.card.follow_in_tab_order(window.stage.canvas)
        window.arrange()
        window.stage.canvas.setFocus()

    def _set_stage(self, scores: str, *, holds_mode: bool) -> None:
        stage = self._window.stage
        stage.scores.shown, stage.mode_bar.suppressed = scores, holds_mode
        self._window.engine.invalidate()

    def _hold_lab(self, held: str | None) -> None:
        """A step that is set in a lab has no canvas to go back to."""
        for name, lab in self._window.centre.labs.items():
            lab.back.setVisible(name != held)

    def _put_away(self) -> None:
        window = self._window
        window.lesson = None
        window.workspace.set_lead(None)
        self._set_stage("both", holds_mode=False)
        self._hold_lab(None)
        window.arrange()
