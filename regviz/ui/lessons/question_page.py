"""The editor's page for a step's question."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from regviz.errors import InputError
from regviz.lessons import scene_words
from regviz.lessons.checks import answer_scene
from regviz.lessons.draft import ANSWERED_IN_THE_SCENE, EMPTY_FORMS, NO_QUESTION, DraftStep
from regviz.scene.scenes import Scene
from regviz.ui.lessons.fields import follow_layout_with_tab, titled
from regviz.ui.lessons.markup_field import MarkupField
from regviz.ui.lessons.question_forms import KINDS, QuestionForm
from regviz.ui.lessons.viewfinder import Viewfinder
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, Picker, button, column, holder, label, row


class QuestionPage(QWidget):
    changed = Signal()

    def __init__(
        self, step: DraftStep, staged: Callable[[], DraftStep], finder: Viewfinder, titles: Sequence[str]
    ) -> None:
        """`staged` gives the step with its scene as that now stands."""
        super().__init__()
        self._staged, self._finder, self._titles = staged, finder, titles
        self._kind, self._forms, self.solution = step.kind, step.forms, step.solution
        self.kind = Picker("Question", "What the student is asked to do.")
        self.kind.offer({NO_QUESTION: "No question", **{name: kind.title for name, kind in KINDS.items()}})
        self.kind.select(step.kind)
        self.kind.picked.connect(self._show_kind)
        self.prompt = MarkupField("What to do", "The one thing to do.", step.prompt, quotes=self._opening)
        self.hint = MarkupField("Hint", "Shown when the student asks for it.", step.hint, quotes=self._opening)
        why = "Why the answer is what it is."
        self.explanation = MarkupField("Explanation", why, step.explanation, 2, quotes=self._answered)
        self._about = label(look="muted", wrap=True)
        self.solve = button("Capture the solution", "Solve it in the window, then press this.", self._capture_solution)
        self.shower = button("Show", "Put the solution in the window.", self._show_solution)
        self.forget = IconButton("trash", "Remove the solution", lambda: self._set_solution(None))
        buttons = holder(row(self.solve, self.shower, self.forget, None, gap=TIGHT))
        self._solution_part = titled("Solution", self._about, buttons)
        self.form: QuestionForm | None = None
        self._form_place = column()
        parts = (titled("Hint", self.hint), titled("Explanation", self.explanation))
        self._question = holder(column(self.prompt, self._form_place, self._solution_part, *parts))
        self.setLayout(column(self.kind, self._question))
        self._show_kind(step.kind)

    def onto(self, step: DraftStep) -> DraftStep:
        forms = {**self._forms, self._kind: self.form.form()} if self.form else self._forms
        step = replace(step, prompt=self.prompt.text(), hint=self.hint.text(), explanation=self.explanation.text())
        return replace(step, kind=self._kind, forms=forms, solution=self.solution)

    def _opening(self) -> Scene:
        return self._staged().scene

    def _answered(self) -> Scene:
        with suppress(InputError):
            return answer_scene(self.onto(self._staged()).step())
        return self.solution or self._opening()

    def _show_kind(self, name: str) -> None:
        if self.form is not None:
            self._forms = {**self._forms, self._kind: self.form.form()}
            self._form_place.removeWidget(self.form)
            self.form.hide()
            self.form.deleteLater()
        self._kind, self.form = name, None
        if name in KINDS:
            self.form = QuestionForm(KINDS[name], self._forms.get(name, EMPTY_FORMS[name]), self._titles)
            self._form_place.addWidget(self.form)
        self._question.setVisible(name in KINDS)
        follow_layout_with_tab(self)
        self._set_solution(self.solution)

    def _set_solution(self, scene: Scene | None) -> None:
        self.solution = scene
        needed = "Solve it in the window, and capture that."
        wanted = needed if self._kind == "condition" else "Optional: a scene to show with the answer."
        self._about.setText(scene_words.summary(scene) if scene else wanted)
        self._solution_part.setVisible(scene is not None or self._kind not in ANSWERED_IN_THE_SCENE)
        for widget in (self.shower, self.forget):
            widget.setVisible(scene is not None)
        self.changed.emit()

    def _capture_solution(self) -> None:
        self._set_solution(self._finder.captured()[0])

    def _show_solution(self) -> None:
        if self.solution is not None:
            self._finder.show(self.solution, self._staged().setup)
