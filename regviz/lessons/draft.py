"""A lesson as it is being written. It holds what was typed, whether or not that makes sense yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import msgspec

from regviz import text
from regviz.errors import InputError
from regviz.lessons.lesson import Lesson, Step, naming_step
from regviz.lessons.schema import (
    Boxes,
    Choose,
    Condition,
    GiveNumber,
    Option,
    PlacePoints,
    Question,
    Reach,
    Setup,
    SketchFit,
    Sort,
    SortItem,
    TypedForm,
)
from regviz.scene.scenes import Scene

NO_QUESTION = "none"
ANSWERED_IN_THE_SCENE = ("points", "sketch")  # their answers follow from the question, so they take no solution


@dataclass(frozen=True)
class DraftStep:
    title: str
    text: str
    scene: Scene
    setup: Setup
    solution: Scene | None = None
    kind: str = NO_QUESTION
    prompt: str = ""
    hint: str = ""
    explanation: str = ""
    forms: Mapping[str, TypedForm] = field(default_factory=dict)  # by kind, so that trying another loses nothing
    linked_as: str = field(default="", compare=False)  # the title by which options point here

    @classmethod
    def of(cls, step: Step) -> Self:
        draft = cls(step.title, step.text, step.scene, step.setup, step.solution, linked_as=step.title)
        if (question := step.question) is None:
            return draft
        kind = str(question.__struct_config__.tag)
        words = {"prompt": question.prompt, "hint": question.hint, "explanation": question.explanation}
        return replace(draft, kind=kind, forms={kind: _form_of(question)}, **words)  # type: ignore[arg-type]

    def step(self) -> Step:
        """Raises InputError for a number that cannot be read."""
        if self.kind == NO_QUESTION:
            return Step(self.title.strip(), self.text, self.scene, self.setup)
        words = {"prompt": self.prompt, "hint": self.hint, "explanation": self.explanation}
        question = _question_of(self.kind, self.forms.get(self.kind, TypedForm()), words)
        setup = msgspec.structs.replace(self.setup, tool="point") if self.kind == "points" else self.setup
        solution = None if self.kind in ANSWERED_IN_THE_SCENE else self.solution
        return Step(self.title.strip(), self.text, self.scene, setup, question, solution)

    def relinked(self, old: str, new: str) -> Self:
        if (form := self.forms.get("choice")) is None:
            return self
        rows = tuple({**row, "see": new} if _words(row, "see").strip() == old else row for row in form.rows)
        return replace(self, forms={**self.forms, "choice": TypedForm(form.boxes, rows)})


@dataclass(frozen=True)
class Draft:
    title: str = ""
    summary: str = ""
    steps: tuple[DraftStep, ...] = ()
    cover: int = 1

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        return cls(lesson.title, lesson.summary, tuple(map(DraftStep.of, lesson.steps)), lesson.cover)

    def lesson(self) -> Lesson:
        """A number that cannot be read raises an InputError that names its step."""
        steps = []
        for index, draft in enumerate(self.steps):
            with naming_step(index, draft.title):
                steps.append(draft.step())
        return Lesson(self.title.strip(), tuple(steps), self.summary.strip(), max(min(self.cover, len(steps)), 1))

    def with_links_followed(self) -> Self:
        """Options follow a step that is renamed, once its new title tells it from the others."""
        steps = list(self.steps)
        for index, step in enumerate(self.steps):
            old, new, known = step.linked_as, step.title.strip(), [other.linked_as for other in steps]
            if new and new not in known:
                steps[index] = replace(steps[index], linked_as=new)
                if old and known.index(old) == index:  # a shared title means the first step with it
                    steps = [other.relinked(old, new) for other in steps]
        return replace(self, steps=tuple(steps))


EMPTY_FORMS = {
    "points": TypedForm({"tolerance": "3"}, ({},)),
    "sketch": TypedForm({"tolerance": "5"}),
    "condition": TypedForm({}, ({},)),
    "number": TypedForm({"tolerance": "0.01"}),
    "choice": TypedForm({}, ({}, {})),
    "sort": TypedForm({}, ({}, {})),
}


def _form_of(question: Question) -> TypedForm:
    def typed(**values: object) -> Boxes:
        return {name: _as_typed(value) for name, value in values.items()}

    def rows(parts: tuple[msgspec.Struct, ...]) -> tuple[Boxes, ...]:
        return tuple(typed(**msgspec.structs.asdict(part)) for part in parts)

    match question:
        case PlacePoints():
            return TypedForm(typed(tolerance=_percent(question)), tuple(typed(x=x, y=y) for x, y in question.points))
        case SketchFit():
            return TypedForm(typed(tolerance=_percent(question)))
        case Reach():
            freedoms = typed(may_edit_points=question.may_edit_points, may_change_model=question.may_change_model)
            return TypedForm(freedoms, rows(question.conditions))
        case GiveNumber():
            return TypedForm(typed(answer=question.answer, tolerance=question.tolerance))
        case Choose():
            return TypedForm(typed(several=question.several), rows(question.options))
        case Sort():
            return TypedForm({}, rows(question.examples))


def _question_of(kind: str, form: TypedForm, words: dict[str, Any]) -> Question:
    boxes, rows = form.boxes, form.rows
    match kind:
        case "points":
            points = tuple((text.read_value(_words(row, "x")), text.read_value(_words(row, "y"))) for row in rows)
            return PlacePoints(points, _share(boxes), **words)
        case "sketch":
            return SketchFit(_share(boxes), **words)
        case "condition":
            conditions = tuple(
                Condition(
                    _words(row, "value"), _number(row, "at_least"), _number(row, "at_most"), _words(row, "otherwise")
                )
                for row in rows
            )
            return Reach(conditions, bool(boxes.get("may_edit_points")), bool(boxes.get("may_change_model")), **words)
        case "number":
            typed = _words(boxes, "answer").strip()
            answer = typed if typed[:1].isalpha() else text.read_value(typed)
            return GiveNumber(answer, abs(_number(boxes, "tolerance") or 0.0), **words)
        case "choice":
            options = tuple(
                Option(_words(row, "text"), bool(row.get("correct")), _words(row, "why"), _words(row, "see").strip())
                for row in rows
            )
            return Choose(options, bool(boxes.get("several")), **words)
    return Sort(tuple(SortItem(_words(row, "text"), _words(row, "group").strip()) for row in rows), **words)


def _as_typed(value: object) -> str | bool:
    if isinstance(value, str | bool):
        return value
    return text.exact(value) if isinstance(value, int | float) else ""


def _percent(question: PlacePoints | SketchFit) -> float:
    return round(100 * question.tolerance, 10)


def _words(boxes: Boxes, name: str) -> str:
    return str(boxes.get(name, ""))


def _number(boxes: Boxes, name: str) -> float | None:
    return text.read_value(typed) if (typed := _words(boxes, name)).strip() else None


def _share(boxes: Boxes) -> float:
    if not 0 < (percent := _number(boxes, "tolerance") or 0) <= 50:
        raise InputError("The tolerance must be above 0% and at most 50%.")
    return percent / 100
