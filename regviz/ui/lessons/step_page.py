"""The editor's page for one step."""

from dataclasses import replace
from typing import cast

import msgspec
from PySide6.QtWidgets import QWidget

from regviz import text
from regviz.lessons.lesson import Step
from regviz.lessons.schema import Question, Scores, Setup, Tool
from regviz.scene.scenes import Scene
from regviz.ui.lessons.fields import line, paragraph, titled, value_picker
from regviz.ui.lessons.question_forms import KINDS, ChoiceForm, QuestionForm
from regviz.ui.state.store import Store
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import Line, Picker, button, column, holder, row

_SCORES = {"both": "Show both scores", "training": "Show the training score only", "none": "Show no scores"}
_SCENE_ANSWERS = ("points", "sketch")  # their answers follow from the question


def captured(store: Store) -> tuple[Scene, Setup]:
    """The window's scene, with the tool in hand."""
    store.settle()
    pointer = store.pointer
    probe = pointer.probe[0] if pointer.probe and pointer.tool == "probe" else None
    fold = None if pointer.fold is None else pointer.fold + 1
    return store.scene, Setup(cast(Tool, pointer.tool), pointer.snap, probe, fold)


class StepPage(QWidget):
    def __init__(self, step: Step, store: Store) -> None:
        super().__init__()
        self._store, self._scene, self._setup, self._solution = store, step.scene, step.setup, step.solution
        _, prompt, hint, explanation = step.passages
        self.title = line("Step title", "A few words that say what this step shows.", step.title)
        self.linked_as = step.title  # the title by which options point here
        self.words = paragraph("Text", "A few short sentences, to be read from the back of a room.", step.text, 4)
        quote = value_picker("Insert a value", "Quote a number that the engine fills in.", self._quote)
        self._scores = Picker("Scores", "The scores over the canvas can give an answer away.", _SCORES)
        self._scores.select(step.setup.scores)
        self._about_scene, self._about_solution = Line(), Line()
        show = button("Show", "Put this step’s scene in the window. Undo brings yours back.", self._show_scene)
        self.recapture = button("Capture again", "Use the window’s scene for this step.", self._capture_scene)
        self.kind = Picker("Question", "What the student is asked to do.")
        self.kind.offer({"none": "No question", **{name: kind[0] for name, kind in KINDS.items()}})
        self.kind.picked.connect(self._show_kind)
        self.prompt = line("What to do", "The one thing to do.", prompt, 5000)
        self.hint = line("Hint", "Shown when the student asks for it.", hint, 5000)
        self.explanation = paragraph("Explanation", "Why the answer is what it is.", explanation, 2)
        self.solve = button("Capture the solution", "Solve it in the window, then press this.", self._capture_solution)
        self._forget = button("Remove", "Keep the step’s own scene when the answer is shown.", self._drop_solution)
        self._solution_row = holder(row(self._about_solution, self._forget, self.solve, gap=TIGHT))
        self._forms: dict[str, QuestionForm] = {}  # kept, so that trying another kind loses nothing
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
        name = next((name for name, kind in KINDS.items() if type(kind[1]) is type(step.question)), "none")
        self.kind.select(name)
        self._show_kind(name, step.question)

    @property
    def form(self) -> QuestionForm | None:
        return self._forms.get(self.kind.currentData())

    def step(self) -> Step:
        """Raises InputError for a number that cannot be read."""
        question, kind = None, self.kind.currentData()
        setup = msgspec.structs.replace(self._setup, scores=cast(Scores, self._scores.currentData()))
        if self.form is not None:
            words = {"prompt": self.prompt.text(), "hint": self.hint.text()}
            words["explanation"] = self.explanation.toPlainText()
            question = msgspec.structs.replace(KINDS[kind][1], **words, **self.form.fields())
        if kind == "points":
            setup = msgspec.structs.replace(setup, tool="point")
        step = Step(self.title.text().strip(), self.words.toPlainText(), self._scene, setup, question)
        return replace(step, solution=self._solution) if question and kind not in _SCENE_ANSWERS else step

    def relink(self, old: str, new: str) -> None:
        if isinstance(form := self._forms.get("choice"), ChoiceForm):
            form.relink(old, new)

    def _show_kind(self, name: str, question: Question | None = None) -> None:
        if name in KINDS and name not in self._forms:
            _, empty, form = KINDS[name]
            self._forms[name] = form(question or empty)
            self._form_place.addWidget(self._forms[name])
        for other, made in self._forms.items():
            made.setVisible(other == name)
        self._question.setVisible(name in KINDS)
        self._solution_row.setVisible(name not in _SCENE_ANSWERS)
        self._describe()

    def _describe(self) -> None:
        self._about_scene.setText(_summary(self._scene))
        needed = "No solution yet." if self.kind.currentData() == "condition" else "Optional: a scene for the answer."
        self._about_solution.setText(f"Solution: {_summary(self._solution)}" if self._solution else needed)
        self._forget.setVisible(self._solution is not None)

    def _quote(self, spec: str) -> None:
        self.words.insertPlainText(f"{{{spec}}}")
        self.words.setFocus()

    def _show_scene(self) -> None:
        self._store.open("Show the step", self._scene)
        self._store.point(tool=self._setup.tool, snap=self._setup.snap)

    def _capture_scene(self) -> None:
        self._scene, setup = captured(self._store)
        self._setup = msgspec.structs.replace(setup, controls=self._setup.controls)
        self._describe()

    def _capture_solution(self) -> None:
        self._solution = captured(self._store)[0]
        self._describe()

    def _drop_solution(self) -> None:
        self._solution = None
        self._describe()


def _summary(scene: Scene) -> str:
    if scene.view.stage != "canvas":
        return {"coin": "The coin lab", "gaussian": "The Gaussian lab"}[scene.view.stage]
    return f"{scene.document.model.describe()}; {text.counted(scene.document.data.n, 'point')}"
