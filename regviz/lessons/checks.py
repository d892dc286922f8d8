"""Judging an answer. Each kind of question has one check, and a failure says why."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.lessons import markup, values
from regviz.lessons.lesson import Lesson, Step, naming_step
from regviz.lessons.numerals import readings
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Reach, SketchFit, Sort, WriteText
from regviz.lessons.values import Snapshot
from regviz.models.catalog import CATALOG
from regviz.queries.differences import SketchAgainstFit
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene import edits
from regviz.scene.scenes import Scene
from regviz.work import steps

# A typed number or text; whether each option is ticked; or the group given to each example. The scene answers the rest.
Response = str | tuple[bool, ...] | tuple[str, ...]

_LEAST_COVERED = 0.9  # of the points' range of x, by a sketch
_LEAST_CLOSE = 0.95  # of what it covers


@dataclass(frozen=True)
class Judged(Query[str]):
    """Why an answer is wrong, or "" if it is right."""

    batch = True
    step: Step
    attempt: Snapshot
    response: Response = ""

    def run(self, ask: Ask) -> str:
        start, scene = self.step.scene, self.attempt.scene
        try:
            match question := self.step.question:
                case PlacePoints():
                    return _points(question, start, scene)
                case SketchFit():
                    return _sketch(question, start, scene, ask)
                case Reach():
                    return _conditions(question, start, scene, ask)
                case GiveNumber():
                    return _number(question, str(self.response), ask(NumberWanted(self.step)))
                case Choose():
                    return _choice(question, tuple(map(bool, self.response)))
                case Sort():
                    return _sorting(question, tuple(map(str, self.response)))
                case WriteText() if is_blank(self.step, scene, self.response):
                    return "Write your answer first."
        except InputError as error:
            return str(error)
        return ""


def is_blank(step: Step, scene: Scene, response: Response) -> bool:
    """Whether there is no whole answer yet, to be right or wrong."""
    match step.question:
        case SketchFit():
            return not scene.document.sketch.has_width
        case GiveNumber():
            try:
                readings(str(response), 0.0)
            except InputError:
                return True
        case Choose():
            return not any(response)
        case Sort():
            return not (response and all(response))
        case WriteText():
            return not str(response).strip()
    return False


def misstep(step: Step, scene: Scene, response: Response) -> str:
    """What is amiss with an answer whatever the key may be, or "". A student with no key can be told this much."""
    start = step.scene
    try:
        match question := step.question:
            case PlacePoints():
                _require_own_points_kept(start, scene)
            case SketchFit():
                _sketched_range(start, scene)
            case Reach():
                _require_same_task(question, start, scene)
                if start.document.hand is not None and scene.document.hand is None:
                    return "The question is about your own fit by hand. Undo, or restart the step."
            case GiveNumber():
                readings(str(response), 0.0)
            case Sort() if not all(response):
                return "Give every example a group."
    except InputError as error:
        return str(error)
    return ""


@lru_cache(maxsize=16)
def answer_scene(step: Step) -> Scene:
    """The scene that shows a step's answer. The same one each time, so that what it quotes is worked out once."""
    if step.solution is not None:
        return step.solution
    document = step.scene.document
    if isinstance(step.question, PlacePoints):
        document = edits.add_points(document, _missing(step.question, step.scene, step.scene))
    return Scene(document, step.scene.view.with_layer("fit", True))


@dataclass(frozen=True)
class NumberWanted(Query[float]):
    batch = True
    step: Step

    def run(self, ask: Ask) -> float:
        assert isinstance(self.step.question, GiveNumber)
        answer = self.step.question.answer
        return values.parse(answer).of(answer_scene(self.step), ask) if isinstance(answer, str) else answer


def rehearse(lesson: Lesson, ask: Ask) -> None:
    """Raise an InputError for bad markup, an undefined value, or a task that is done already or not by its solution."""
    for index in steps(range(len(lesson.steps))):
        step = lesson.steps[index]
        with naming_step(index, step.title):
            answered = answer_scene(step)
            for passage in step.all_words:
                markup.check(passage, lesson.pictures)
            for passage, scene in zip(step.passages, (step.scene, step.scene, step.scene, answered), strict=True):
                for quote in values.quoted(passage):
                    _defined(quote.of(scene, ask), quote.title)
            if isinstance(step.question, GiveNumber):
                _defined(ask(NumberWanted(step)), "The answer")
            if isinstance(step.question, PlacePoints | Reach):
                if not ask(Judged(step, Snapshot(step.scene))):
                    raise InputError("Its question is answered already when the step opens.")
                if reason := ask(Judged(step, Snapshot(answered))):
                    raise InputError(f"Its solution does not pass. {reason}")
    try:
        markup.check(lesson.recap, lesson.pictures)
        for quote in values.quoted(lesson.recap):
            _defined(quote.of(lesson.steps[-1].scene, ask), quote.title)
    except InputError as error:
        raise InputError(f"The summary at the end: {error}") from None


def _defined(value: float, title: str) -> None:
    if math.isnan(value):
        raise InputError(f"{title} is undefined in its scene.")


def _points(question: PlacePoints, start: Scene, scene: Scene) -> str:
    if scene.document.data.d == 1 and len(missing := _missing(question, start, scene)):
        return f"There is no point at {_place(missing[0])} yet."
    _require_own_points_kept(start, scene)
    if (extra := scene.document.data.n - start.document.data.n - len(_missing(question, start, start))) > 0:
        return f"There {'is' if extra == 1 else 'are'} {text.counted(extra, 'point')} too many. Undo, or erase."
    return ""


def _require_own_points_kept(start: Scene, scene: Scene) -> None:
    if scene.document.data.d != 1:
        raise InputError("These points have other inputs. Restart the step to get its own back.")
    if not np.isin(_as_keys(_rows(start)), _as_keys(_rows(scene))).all():
        raise InputError("One of the step’s own points has moved or gone. Undo, or restart the step.")


def _missing(question: PlacePoints, start: Scene, scene: Scene) -> Floats:
    """The wanted points that have no point of their own near them."""
    reach = question.tolerance * np.ptp(start.view.ranges, axis=1)
    rows, missing = _rows(scene), []
    for target in question.points:
        distances = (np.abs(rows - target) / reach).max(axis=1)
        if len(rows) and distances.min() <= 1:
            rows = np.delete(rows, np.argmin(distances), axis=0)
        else:
            missing.append(target)
    return np.reshape(missing, (-1, 2)).astype(float)


def _sketched_range(start: Scene, scene: Scene) -> tuple[float, float]:
    """The stretch of x that a sketch is judged over. Raises InputError unless it is there to be judged."""
    document = scene.document
    _require_same_points(start, scene)
    if document.model != start.document.model:
        model = start.document.model.describe()
        raise InputError(f"The question is about this model: {model}. Undo, or restart the step.")
    low, high = np.clip(document.data.ranges[0], *start.view.x_range).tolist()
    low, high = (low, high) if low < high else start.view.x_range
    sketch, whole = document.sketch, f"from x = {text.number(low, 3)} to {text.number(high, 3)}"
    if not sketch.has_width:
        raise InputError(f"Draw your curve on the canvas first, {whole}.")
    if min(sketch.x[-1], high) - max(sketch.x[0], low) < _LEAST_COVERED * (high - low):
        raise InputError(f"Your sketch stops short. Carry it all the way {whole}.")
    return low, high


def _sketch(question: SketchFit, start: Scene, scene: Scene, ask: Ask) -> str:
    document, sketch, (low, high) = scene.document, scene.document.sketch, _sketched_range(start, scene)
    line = replace(Transect.across(start.view), low=low, high=high)
    size = np.ptp(start.view.ranges, axis=1).tolist()
    gap = ask(SketchAgainstFit(document.model, document.data, sketch, line, (size[0], size[1]), question.tolerance))
    return "" if gap.close_share >= _LEAST_CLOSE else gap.reason


def _require_same_task(question: Reach, start: Scene, scene: Scene) -> None:
    if not question.may_edit_points:
        _require_same_points(start, scene)
    if not question.may_change_model and scene.document.model_name != (name := start.document.model_name):
        raise InputError(f"The question is about this model: {CATALOG[name].title}. Choose it again.")


def _conditions(question: Reach, start: Scene, scene: Scene, ask: Ask) -> str:
    _require_same_task(question, start, scene)
    for condition in question.conditions:
        quote = values.parse(condition.value)
        value, low, high = quote.of(scene, ask), condition.at_least, condition.at_most
        if math.isnan(value):
            return condition.otherwise or f"{quote.title} is undefined here."
        if (too_low := low is not None and value < low) or (high is not None and value > high):
            side = "low" if too_low else "high"  # the limit itself stays unsaid: it is often the answer
            return condition.otherwise or f"{quote.title} is {values.written(value)}, which is too {side}."
    return ""


def _number(question: GiveNumber, typed: str, wanted: float) -> str:
    if not typed.strip():
        return "Type a number first."
    meanings = readings(typed, wanted)
    _defined(wanted, "The answer")
    given = min(meanings, key=lambda meaning: abs(meaning - wanted))
    if abs(given - wanted) <= question.tolerance + 1e-9 * abs(wanted):
        return ""
    return f"{values.written(given)} is too {'high' if given > wanted else 'low'}."


def _choice(question: Choose, ticked: tuple[bool, ...]) -> str:
    if not any(ticked):
        return "Tick every statement that holds." if question.several else "Choose an answer first."
    wrong = [option for option, tick in zip(question.options, ticked, strict=True) if tick != option.correct]
    if mistaken := [option for option in wrong if not option.correct]:
        return mistaken[0].why or ("One that you ticked does not hold." if question.several else "Not that one.")
    return f"So far so good, but {len(wrong)} more {'holds' if len(wrong) == 1 else 'hold'}." if wrong else ""


def _sorting(question: Sort, groups: tuple[str, ...]) -> str:
    if len(groups) != len(question.examples) or not all(groups):
        return "Give every example a group first."
    wrong = [(e, group) for e, group in zip(question.examples, groups, strict=True) if group != e.group]
    return f"“{wrong[0][0].text}” does not belong under {wrong[0][1]}." if wrong else ""


def _require_same_points(start: Scene, scene: Scene) -> None:
    if not np.array_equal(_rows(start), _rows(scene)):
        raise InputError("The question is about the step’s own points. Undo, or restart the step.")


def _rows(scene: Scene) -> Floats:
    return np.column_stack((scene.document.data.places, scene.document.data.y))


def _as_keys(rows: Floats) -> np.ndarray:
    keys: np.ndarray = rows[:, 0] + 1j * rows[:, 1]
    return keys


def _place(row: Floats) -> str:
    return f"({', '.join(map(values.written, row.tolist()))})"
