"""A step's question: its prompt, the place for the answer, and what comes of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from regviz.lessons.checks import Judged, NumberWanted, answer_scene
from regviz.lessons.lesson import Step
from regviz.lessons.schema import GiveNumber, PlacePoints, Reach, SketchFit
from regviz.lessons.values import Filled, Snapshot
from regviz.queries.query import Query
from regviz.scene.scenes import Scene
from regviz.ui.canvas.tools import sketch
from regviz.ui.lessons.answers import AnswerForm, NumberAnswer, form_for
from regviz.ui.lessons.tips import tip_for
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import button, column, holder, label, row, say, styled

if TYPE_CHECKING:
    from regviz.ui.lessons.classroom import Classroom

_CHOICE = "comparison.choice"


class Task(QWidget):
    """Points and conditions are judged after every edit. The other kinds wait for Check."""

    def __init__(self, store: Store, room: "Classroom", changed: Callable[[], None]) -> None:
        super().__init__()
        self._store, self._room, self._changed = store, room, changed
        self._step: Step | None = None
        self.form: AnswerForm | None = None
        self.passed = False
        self.answered_on: Snapshot | None = None
        self._checked: Judged | None = None
        self._hinted = False
        self.prompt, self.feedback = label(look="prompt", wrap=True), label(look="hint", wrap=True)
        self.feedback.setObjectName("lesson-feedback")
        buttons = {
            "check": button("Check", tip_for("step-check", "Check your answer."), self.check, "primary"),
            "clear": button("Clear", "Rub the sketch out and draw again.", lambda: sketch.start(store, "guess")),
            "hint": button("Hint", tip_for("step-hint", "A nudge in the right direction."), self.hint),
            "answer": button("Answer", tip_for("step-answer", "Show the answer, and why."), self.give_answer),
        }
        for name, made in buttons.items():
            made.setObjectName(f"lesson-{name}")
        self._clear, self._hint = buttons["clear"], buttons["hint"]
        self._buttons = holder(row(*buttons.values(), None, gap=TIGHT))
        self._layout = column(self.prompt, self._buttons, self.feedback)
        self.setLayout(self._layout)

    @property
    def answered(self) -> bool:
        return self.answered_on is not None

    @property
    def is_open(self) -> bool:
        return self._step is not None and self._step.question is not None and not self.answered

    def pose(self, step: Step, *, answered: bool) -> None:
        self._step, self.answered_on, self._checked, self._hinted, self.passed = step, None, None, False, False
        if self.form is not None:
            self.form.hide()
            self.form.setParent(None)
            self.form.deleteLater()
        self.form = form_for(step.question, self.check, self._see)
        if self.form is not None:
            self._layout.insertWidget(1, self.form)
            self.form.edited.connect(self._changed)
        self.setVisible(step.question is not None)
        self._clear.setVisible(isinstance(step.question, SketchFit))
        self._hint.setVisible(bool(step.question and step.question.hint))
        say(self.feedback, "")
        if answered:
            self.give_answer()
        self._changed()

    def tab_stops(self) -> list[QWidget]:
        parts = (part for box in (self.form, self._buttons) if box for part in box.findChildren(QWidget))
        return [
            part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus and part.window() is self.window()
        ]

    def check(self) -> None:
        if self.is_open:
            self._store.settle()
            self._checked, self._hinted = self._attempt(self._store.state), False
            self._changed()

    def hint(self) -> None:
        if self.is_open:
            self._checked, self._hinted = None, True
            self._changed()

    def give_answer(self) -> None:
        """A sketch that is there already is judged too, and stays to be compared with the fit."""
        if self.is_open and self._step is not None:
            drawn = isinstance(self._step.question, SketchFit) and self._store.document.sketch.has_width
            self._checked = self._attempt(self._store.state) if drawn else None
            self._finish(self._step, shows_answer=True)

    def wants(self, state: State) -> list[Query[Any]]:
        if (step := self._step) is None or step.question is None:
            return []
        if self.answered_on is not None:
            number = [NumberWanted(step)] if isinstance(step.question, GiveNumber) else []
            return [Filled(step.question.explanation, self.answered_on), *number, *filter(None, [self._checked])]
        if (attempt := self._attempt(state)) != self._checked:
            self._checked = None  # what was said of another answer no longer holds
        live = isinstance(step.question, PlacePoints | Reach) and self._store.gesture is None
        return [attempt] if live or self._checked else []

    def present(self, state: State, results: Results, prompt: str, hint: str, explanation: str) -> None:
        if (step := self._step) is None or step.question is None:
            return
        reason = results.value(Judged) if results.fresh(Judged) else None
        if self.is_open and reason == "" and results.query(Judged) == self._attempt(state):
            # Ending a fit by hand shows the best one, which is the answer given away and not the answer found.
            self.passed = step.scene.document.hand is None or state.document.hand is not None
            self._finish(step, shows_answer=not isinstance(step.question, PlacePoints | Reach))
            return
        self.prompt.setText(prompt)
        self._buttons.setVisible(self.is_open)
        if self.answered:
            self.passed |= reason == ""
            if isinstance(self.form, NumberAnswer) and results.fresh(NumberWanted) and not self.passed:
                self.form.show_number(results.value(NumberWanted))
            words = " ".join(filter(None, ("✓ Right." if self.passed else reason, explanation)))
            say(styled(self.feedback, "right" if self.passed else "shown"), words)
        elif self._store.gesture is None:  # the card keeps its size during a drag in the panel under it
            wrong = reason if self._checked else None
            say(styled(self.feedback, "wrong" if wrong else "hint"), wrong or (hint if self._hinted else ""))

    def _attempt(self, state: State) -> Judged:
        assert self._step is not None
        return Judged(self._step, Snapshot(Scene(state.document, state.view)), self.form.response if self.form else "")

    def _finish(self, step: Step, *, shows_answer: bool) -> None:
        store, scene = self._store, answer_scene(step)
        if isinstance(step.question, SketchFit):
            scene = replace(scene, document=replace(scene.document, sketch=store.document.sketch))
        if opens := shows_answer and Snapshot(scene) != Snapshot(store.scene):
            probe = store.pointer.probe
            store.open("Show the answer", scene)
            store.point(probe=probe)
        if store.view.options.get(_CHOICE) == "hidden":
            store.set_view(store.view.with_option(_CHOICE, "shown"))
        self.answered_on = Snapshot(store.scene)
        if self.form is not None:
            self.form.show_answer()
        self._room.release_mode()
        if opens:
            self._room.replay_descent()
        self._changed()

    def _see(self, title: str) -> None:
        if (index := self._room.lesson.step_titled(title)) is not None:
            self._room.go(index)
