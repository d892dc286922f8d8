"""The editor's page for one step."""

from dataclasses import replace
from typing import Any, cast

import msgspec
from PySide6.QtWidgets import QWidget

from regviz import text
from regviz.lessons.draft import ANSWERED_IN_THE_SCENE, EMPTY_FORMS, NO_QUESTION, DraftStep
from regviz.lessons.schema import Scores, Setup, Tool
from regviz.scene.scenes import Scene
from regviz.ui.lessons.fields import line, paragraph, titled, value_picker
from regviz.ui.lessons.question_forms import KINDS, QuestionForm
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import LiveText, Picker, button, column, holder, row

_SCORES = {"both": "Show both scores", "training": "Show the training score only", "none": "Show no scores"}


def captured(store: Store) -> tuple[Scene, Setup]:
    """The window's scene, with the tool in hand."""
    store.settle()
    pointer = store.pointer
    probe = pointer.probe[0] if pointer.probe and pointer.tool == "probe" else None
    return store.scene, Setup(cast(Tool, pointer.tool), pointer.snap, probe)


class StepPage(QWidget):
    def __init__(self, step: DraftStep, store: Store) -> None:
        super().__init__()
        self._store, self._step = store, step
        prompt, hint, explanation = step.prompt, step.hint, step.explanation
        self.title = line("Step title", "A few words that say what this step shows.", step.title)
        self.words = paragraph("Text", "A few short sentences, to be read from the back of a room.", step.text, 4)
        quote = value_picker("Insert a value", "Quote a number that the engine fills in.", self._quote)
        self._scores = Picker("Scores", "The scores over the canvas can give an answer away.", _SCORES)
        self._scores.select(step.setup.scores)
        self._about_scene, self._about_solution = LiveText(), LiveText()
        show = button("Show", "Put this step’s scene in the window.", self._show_scene)
        self.recapture = button("Capture again", "Use the window’s scene for this step.", self._capture_scene)
        self.kind = Picker("Question", "What the student is asked to do.")
        self.kind.offer({NO_QUESTION: "No question", **{name: kind.title for name, kind in KINDS.items()}})
        self.kind.picked.connect(self._show_kind)
        self.prompt = line("What to do", "The one thing to do.", prompt, 5000)
        self.hint = line("Hint", "Shown when the student asks for it.", hint, 5000)
        self.explanation = paragraph("Explanation", "Why the answer is what it is.", explanation, 2)
        self.solve = button("Capture the solution", "Solve it in the window, then press this.", self._capture_solution)
        self._forget = button("Remove", "Keep the step’s own scene when the answer is shown.", self._drop_solution)
        self._solution_row = holder(row(self._about_solution, self._forget, self.solve, gap=TIGHT))
        self.form: QuestionForm | None = None
        self._form_place = column()
        self._question = holder(
            column(
                self.prompt,
                self._form_place,
                self._solution_row,
                titled("Hint", self.hint),
                titled("Explanation", self.explanation),
            )
        )
        self.setLayout(
            column(
                titled("Step", self.title),
                self.words,
                row(quote, self._scores, None),
                titled("Scene", holder(row(self._about_scene, show, self.recapture, gap=TIGHT))),
                titled("Your turn", self.kind),
                self._question,
                None,
            )
        )
        self.kind.select(step.kind)
        self._show_kind(step.kind)
        self._given, self._as_shown = step, self._typed()

    def step(self) -> DraftStep:
        """Boxes tidy their text, so a step that has not been touched is given back as it came."""
        return self._given if (typed := self._typed()) == self._as_shown else typed

    def _typed(self) -> DraftStep:
        step = self._step
        return replace(
            step,
            title=self.title.text(),
            text=self.words.toPlainText(),
            setup=msgspec.structs.replace(step.setup, scores=cast(Scores, self._scores.currentData())),
            prompt=self.prompt.text(),
            hint=self.hint.text(),
            explanation=self.explanation.toPlainText(),
            forms={**step.forms, step.kind: self.form.form()} if self.form else step.forms,
        )

    def _show_kind(self, name: str) -> None:
        self._step = replace(self._typed(), kind=name)
        if self.form is not None:
            self.form.hide()
            self.form.deleteLater()
        self.form = QuestionForm(KINDS[name], self._step.forms.get(name, EMPTY_FORMS[name])) if name in KINDS else None
        if self.form is not None:
            self._form_place.addWidget(self.form)
        self._question.setVisible(name in KINDS)
        self._solution_row.setVisible(name not in ANSWERED_IN_THE_SCENE)
        self._change()

    def _change(self, **fields: Any) -> None:
        step = self._step = replace(self._step, **fields)
        self._about_scene.setText(_summary(step.scene))
        needed = "No solution yet." if step.kind == "condition" else "Optional: a scene for the answer."
        self._about_solution.setText(f"Solution: {_summary(step.solution)}" if step.solution else needed)
        self._forget.setVisible(step.solution is not None)

    def _quote(self, spec: str) -> None:
        self.words.insertPlainText(f"{{{spec}}}")
        self.words.setFocus()

    def _show_scene(self) -> None:
        if self._store.offer("Show the step", self._step.scene):
            self._store.point(tool=self._step.setup.tool, snap=self._step.setup.snap)

    def _capture_scene(self) -> None:
        scene, setup = captured(self._store)
        self._change(scene=scene, setup=msgspec.structs.replace(setup, controls=self._step.setup.controls))

    def _capture_solution(self) -> None:
        self._change(solution=captured(self._store)[0])

    def _drop_solution(self) -> None:
        self._change(solution=None)


def _summary(scene: Scene) -> str:
    if scene.view.stage != "canvas":
        return {"coin": "The coin lab", "gaussian": "The Gaussian lab"}[scene.view.stage]
    return f"{scene.document.model.describe()}; {text.counted(scene.document.data.n, 'point')}"
