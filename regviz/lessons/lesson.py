"""A lesson, and the rules that make one playable."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from regviz.errors import InputError
from regviz.lessons import values
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Question, Reach, Setup, SketchFit, Sort, WriteText
from regviz.models.catalog import CATALOG
from regviz.scene.controls import PART_NAMES
from regviz.scene.scenes import Scene

CONTROLS = frozenset({"model", "validation", *(name for entry in CATALOG.values() for name in entry.model.params())})
CONTROLS |= {"score", "fan", *PART_NAMES}


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    text: str
    scene: Scene
    setup: Setup = field(default_factory=Setup)
    question: Question | None = None
    solution: Scene | None = None
    continues: bool = False
    notes: str = ""

    @property
    def passages(self) -> tuple[str, str, str, str]:
        """The text, the prompt, the hint and the explanation: all that may quote values."""
        asked = self.question
        return (self.text, asked.prompt, asked.hint, asked.explanation) if asked else (self.text, "", "", "")

    @property
    def is_marked(self) -> bool:
        """Whether it has a question that the engine can judge."""
        return self.question is not None and not isinstance(self.question, WriteText)

    @cached_property
    def all_words(self) -> tuple[str, ...]:
        """Every piece of markup."""
        asked = self.question
        rows = (*getattr(asked, "options", ()), *getattr(asked, "examples", ()), *getattr(asked, "conditions", ()))
        in_rows = (getattr(row, name, "") for row in rows for name in ("text", "why", "otherwise"))
        return tuple(filter(None, (*self.passages, self.notes, *in_rows)))

    @cached_property
    def points(self) -> int:
        """With whatever else a step can repeat at length from the one before."""
        total = 0
        for document in (scene.document for scene in (self.scene, self.solution) if scene):
            samples = {id(data): data.x.size for data in (document.data, *(pin.data for pin in document.pins))}
            drawn = len(document.sketch.x) + len(document.generator.sketch.x if document.generator else ())
            total += sum(samples.values()) + drawn + len(document.compared) + len(document.gaussian.samples)
        return total


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    summary: str = ""
    cover: int = 1
    recap: str = ""
    pictures: Mapping[str, bytes] = field(default_factory=dict)

    @property
    def points(self) -> int:
        return sum(step.points for step in self.steps)

    @cached_property
    def starts(self) -> tuple[int, ...]:
        """Where each numbered step is. The others continue one of these."""
        return tuple(index for index, step in enumerate(self.steps) if not step.continues)

    def number_of(self, index: int) -> int:
        """From 1."""
        return bisect_right(self.starts, index)

    def leading_to(self, index: int) -> tuple[Step, ...]:
        """A step, after those that it continues."""
        return self.steps[self.starts[self.number_of(index) - 1] : index + 1]

    def parts_of(self, index: int) -> tuple[Step, ...]:
        """All of the numbered step that this one is in."""
        first, end = (*self.starts, len(self.steps))[self.number_of(index) - 1 :][:2]
        return self.steps[first:end]

    def title_of(self, index: int) -> str:
        return next(step.title for step in reversed(self.leading_to(index)) if step.title.strip())

    def step_titled(self, title: str) -> int | None:
        return next((index for index, step in enumerate(self.steps) if step.title == title), None)


class StepFaultError(InputError):
    index, reason = 0, ""  # the step's position, and the fault without the step's name


@contextmanager
def naming_step(index: int, title: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        named = f" (“{title[:60]}”)" if title.strip() else ""
        fault = StepFaultError(f"Step {index + 1}{named}: {error}")
        fault.index, fault.reason = index, str(error)
        raise fault from None


def validate(lesson: Lesson) -> None:
    _require(lesson.title.strip(), "The lesson needs a title.")
    _require(lesson.steps, "The lesson needs at least one step.")
    values.quoted(lesson.recap)
    _require(lesson.cover <= len(lesson.steps), f"The cover is step {lesson.cover}, but there is no such step.")
    for index, step in enumerate(lesson.steps):
        with naming_step(index, step.title):
            _require(index or not step.continues, "It has no step before it to continue.")
            _require(step.title.strip() or step.continues, "It needs a title.")
            for name in step.setup.controls or ():
                _require(name in CONTROLS, f"There is no control '{name}'. Use model, validation or a parameter.")
            for passage in step.passages:
                values.quoted(passage)
            if step.question is not None:
                _validate_question(step.question, step, lesson)


def _validate_question(question: Question, step: Step, lesson: Lesson) -> None:
    _require(question.prompt.strip(), "Its question needs a prompt.")
    data = step.scene.document.data
    if isinstance(question, PlacePoints | SketchFit):
        on_canvas = data.d == 1 and step.scene.view.stage == "canvas"
        _require(on_canvas, "This kind of question needs the canvas, with one input.")
    match question:
        case PlacePoints():
            _require(question.points, "Its question needs at least one point to place.")
        case SketchFit():
            _require(data.n, "There is no fit to sketch, because the scene has no points.")
        case Reach():
            _require(question.conditions, "Its question needs at least one condition.")
            for condition in question.conditions:
                values.parse(condition.value)
                low, high = condition.at_least, condition.at_most
                _require((low, high) != (None, None), f"The condition on {condition.value} needs a limit.")
                _require(low is None or high is None or low <= high, f"The limits on {condition.value} are crossed.")
            _require(step.solution, "Its question needs a solution: a scene in which the conditions hold.")
        case GiveNumber(answer=str(name)):
            values.parse(name)
        case Choose():
            _require(len(question.options) > 1, "Its question needs at least two options.")
            right = sum(option.correct for option in question.options)
            _require(right, "None of its options is marked as correct.")
            _require(question.several or right == 1, "Several options are correct, but only one may be chosen.")
            for option in question.options:
                _require(option.text.strip(), "One of its options has no text.")
                found = not option.see or lesson.step_titled(option.see) is not None
                _require(found, f"An option points to the step “{option.see}”, but no step has that title.")
        case Sort():
            _require(all(e.text.strip() and e.group.strip() for e in question.examples), "An example is incomplete.")
            _require(len(question.groups) > 1, "Its examples must fall into at least two groups.")


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise InputError(fault)
