"""A lesson as it is being written. It holds what was typed, whether or not that makes sense yet."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Self

import msgspec

from regviz import text
from regviz.errors import InputError
from regviz.lessons import markup
from regviz.lessons.lesson import Lesson, Step, naming_step
from regviz.lessons.schema import (
    MOST_LINES,
    MOST_PICTURES,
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
    WriteText,
)
from regviz.lessons.version_1 import WORDS
from regviz.scene.scenes import Scene

NO_QUESTION = "none"
ANSWERED_IN_THE_SCENE = ("points", "sketch")  # their answers follow from the question, so they need no solution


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
    continues: bool = False
    notes: str = ""
    linked_as: str = field(default="", compare=False)  # the title by which options point here

    @classmethod
    def of(cls, step: Step) -> Self:
        draft = cls(step.title, step.text, step.scene, step.setup, step.solution, linked_as=step.title)
        draft = replace(draft, continues=step.continues, notes=step.notes)
        if (question := step.question) is None:
            return draft
        kind = str(question.__struct_config__.tag)
        words = {"prompt": question.prompt, "hint": question.hint, "explanation": question.explanation}
        return replace(draft, kind=kind, forms={kind: _form_of(question)}, **words)  # type: ignore[arg-type]

    def step(self) -> Step:
        """Raises InputError for a number that cannot be read."""
        step = Step(self.title.strip(), self.text, self.scene, self.setup, continues=self.continues, notes=self.notes)
        if self.kind == NO_QUESTION:
            return step
        words = {"prompt": self.prompt, "hint": self.hint, "explanation": self.explanation}
        question = _question_of(self.kind, self.forms.get(self.kind, TypedForm()), words)
        setup = msgspec.structs.replace(self.setup, tool="point") if self.kind == "points" else self.setup
        return replace(step, setup=setup, question=question, solution=self.solution)

    @property
    def opening(self) -> Scene:
        """Its scene, with the fold that its setup holds out."""
        scene, fold = self.scene, self.setup.fold
        return scene if fold is None else Scene(scene.document, scene.view.with_fold(fold - 1))

    @property
    def all_words(self) -> tuple[str, ...]:
        """Every piece of markup, also in the kinds of question that are not chosen."""
        in_rows = (_words(row, name) for form in self.forms.values() for row in form.rows for name in WORDS)
        return tuple(filter(None, (self.text, self.prompt, self.hint, self.explanation, self.notes, *in_rows)))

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
    recap: str = ""
    pictures: Mapping[str, bytes] = field(default_factory=dict)  # also those that an Undo in a text may want back

    @classmethod
    def of(cls, lesson: Lesson) -> Self:
        steps = tuple(map(DraftStep.of, lesson.steps))
        return cls(lesson.title, lesson.summary, steps, lesson.cover, lesson.recap, lesson.pictures)

    def lesson(self) -> Lesson:
        """A number that cannot be read raises an InputError that names its step."""
        steps = []
        for index, draft in enumerate(self.steps):
            with naming_step(index, draft.title):
                steps.append(draft.step())
        cover, pictures = max(min(self.cover, len(steps)), 1), self._pictures_in(steps)
        return Lesson(self.title.strip(), tuple(steps), self.summary.strip(), cover, self.recap, pictures)

    @property
    def used_pictures(self) -> dict[str, bytes]:
        return self._pictures_in(self.steps)

    def _pictures_in(self, steps: Sequence[Step | DraftStep]) -> dict[str, bytes]:
        """One whose markup is only half typed counts too."""
        texts = [words for words in (self.recap, *(w for step in steps for w in step.all_words)) if "](" in words]
        shown = {span.name for words in texts for block in markup.blocks(words) for span in block.spans}
        typed = {name for words in texts for name in re.findall(r"\]\(([^\s()]+)", words)}
        return {name: file for name, file in self.pictures.items() if name in shown | typed}

    def with_picture(self, file: bytes) -> tuple[Self, str]:
        """And the name by which a text shows it."""
        if known := next((name for name, held in self.pictures.items() if held == file), None):
            return self, known
        kept = self.pictures if len(self.pictures) < MOST_PICTURES else self.used_pictures
        if len(kept) >= MOST_PICTURES:
            raise InputError(f"A lesson holds at most {MOST_PICTURES} pictures.")
        name = next(name for number in count(1) if (name := f"picture-{number}") not in self.pictures)
        return replace(self, pictures={**kept, name: file}), name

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
    "text": TypedForm({"lines": "4"}),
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
        case WriteText():
            return TypedForm(typed(lines=question.lines))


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
        case "text":
            if (lines := _number(boxes, "lines") or 0) not in range(1, MOST_LINES + 1):
                raise InputError(f"The room for an answer must be from 1 to {MOST_LINES} lines.")
            return WriteText(int(lines), **words)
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
    return round(percent / 100, 12)
