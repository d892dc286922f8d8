"""What a lecturer should know before a lesson goes out as homework, where a student can page back and forth."""

import math
import re
from collections.abc import Iterator

import msgspec
import numpy as np

from regviz.errors import InputError
from regviz.homework.own_data import TO_THE_BEST
from regviz.homework.sitting import opening_state
from regviz.lessons import markup, values
from regviz.lessons.checks import Judged, NumberWanted, answer_scene
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.schema import Choose, Condition, GiveNumber, PlacePoints, Reach, Sort
from regviz.lessons.values import Filled, Snapshot
from regviz.queries.query import Ask
from regviz.scene.records import record_of
from regviz.scene.scenes import Scene
from regviz.scene.veils import BEST, CANVAS, FIT, HELD, NAMED, TRAIN
from regviz.work import steps

_NUMBER = re.compile(r"(?<![\w.])[-−]?\d+(?:,\d{3})*(?:\.\d+)?%?")
_LEAST_PHRASE = 8  # letters; "Yes" or "Up" turns up anywhere


def warnings_for(lesson: Lesson, numbers: list[int], ask: Ask, *, hints: bool) -> list[str]:
    """`numbers` are those that the lecturer knows the numbered steps by."""

    def named(index: int) -> str:
        return f"{numbers[lesson.number_of(index) - 1]} (“{lesson.title_of(index)}”)"

    found = []
    for index in steps([index for index, step in enumerate(lesson.steps) if step.is_marked]):
        step = lesson.steps[index]
        words = " ".join(_words(part, ask, hints) for part in lesson.leading_to(index))
        ways: dict[int, str] = {}  # by the later step's number
        for later in range(index + 1, len(lesson.steps)) if not _is_told(step, words) else ():
            if how := _gives_away(step, lesson.steps[later], ask, hints):
                ways.setdefault(numbers[lesson.number_of(later) - 1], how)
        if ways:
            listed = "; ".join(f"step {number} {how}" for number, how in ways.items())
            found.append(f"A later step may give away the answer to step {named(index)}: {listed}.")
        if limits := ", and ".join(_unstated(step, words, ask)):
            found.append(f"Step {named(index)} is marked on a limit that it does not state: {limits}.")
    return list(dict.fromkeys(found))


def _words(step: Step, ask: Ask, hints: bool) -> str:
    passages = filter(None, step.passages[: 2 + hints])
    return " ".join(markup.plain(ask(Filled(passage, Snapshot(step.scene)))) for passage in passages)


def _numbers(words: str) -> Iterator[float]:
    for found in _NUMBER.findall(words):
        yield (number := float(found.replace("−", "-").replace(",", "").rstrip("%")))
        if found.endswith("%"):
            yield from (number / 100, 1 + number / 100)


def _is_told(step: Step, words: str) -> bool:
    """A task whose own words say what to place or to set has no answer to give away."""
    stated = set(_numbers(words))
    if isinstance(step.question, Reach):
        return all(c.at_least == c.at_most and c.at_least in stated for c in step.question.conditions)
    return isinstance(step.question, PlacePoints) and stated >= set(np.ravel(step.question.points).tolist())


def _gives_away(step: Step, later: Step, ask: Ask, hints: bool) -> str:
    question, words = step.question, _words(later, ask, hints)
    if isinstance(question, PlacePoints | Reach):
        data = step.scene.document.data
        kept = np.isin(data.y, later.scene.document.data.y).sum() >= 0.75 * data.n  # the task may move a few
        same = kept and later.scene.view.stage == step.scene.view.stage
        return "opens with that task done" * bool(same and not ask(Judged(step, Snapshot(later.scene))))
    if isinstance(question, GiveNumber) and _states(wanted := ask(NumberWanted(step)), question, later, words, ask):
        return f"says {values.written(wanted)}"
    if isinstance(question, Choose):
        if any(option.see == later.title != "" for option in question.options):
            return "is where an option points for the reason"
        phrases = {markup.plain(option.text).strip(" .").casefold(): option.correct for option in question.options}
        said = [phrase for phrase in phrases if len(phrase) >= _LEAST_PHRASE and phrase in words.casefold()]
        if said and all(phrases[phrase] for phrase in said):
            return f"says “{said[0][:60]}”"
    return _shows(step, later) if not isinstance(question, Sort) else ""


def _states(wanted: float, question: GiveNumber, later: Step, words: str, ask: Ask) -> bool:
    """A lone digit is too common to mean anything, unless it is quoted by the answer's own name."""
    if isinstance(question.answer, str):
        quote = values.parse(question.answer)
        quoted = any(quote in values.quoted(passage) for passage in later.passages[:2])
        if quoted and abs(quote.of(later.scene, ask) - wanted) <= question.tolerance:
            return True
    telling = (number for number in _numbers(words) if not (number.is_integer() and abs(number) < 10))
    return any(abs(number - wanted) <= question.tolerance + 1e-9 * abs(wanted) for number in telling)


def _shows(step: Step, later: Step) -> str:
    answer, scene = answer_scene(step), later.scene
    if not _same_subject(answer, scene):
        return ""
    start, end, shown = (_settings(each) for each in (step.scene, answer, scene))
    changed = [name for name in end if end[name] != start[name]]
    if changed and all(shown[name] == end[name] for name in changed):
        return "opens on the scene that shows the answer"
    if shown["model"] != end["model"] and not (scene.document.compared and answer.document.compared):
        return ""
    hidden = opening_state(later).view.veils.fixed  # a click lifts the others
    for name in opening_state(step).view.veils.fixed:
        if name not in (*hidden, *step.setup.stay_hidden) and _is_on_screen(name, later, answer):
            return f"shows {NAMED.get(name, 'What is hidden there').lower()}"
    return ""


def _same_subject(one: Scene, other: Scene) -> bool:
    first, second = one.document, other.document
    if one.view.stage != other.view.stage:
        return False
    if one.view.stage != CANVAS:
        return bool(getattr(first, one.view.stage) == getattr(second, one.view.stage))
    return (
        bool(first.data.n)
        and np.array_equal(first.data.x, second.data.x)
        and np.array_equal(first.data.y, second.data.y)
    )


def _settings(scene: Scene) -> dict[str, object]:
    document, record = scene.document, record_of(scene)
    encoded = {name: msgspec.json.encode(getattr(record, name)) for name in ("columns", "validation", "scoring")}
    labs = {"coin": document.coin, "gaussian": document.gaussian}
    return {"model": document.model, "panels": scene.view.panels, **encoded, **labs}


def _is_on_screen(veil: str, step: Step, answer: Scene) -> bool:
    view, place = step.scene.view, veil.partition("/")[0]
    if veil == FIT:
        return "fit" in view.layers or (step.question is None and step.setup.reveals_fit)
    shares_a_panel = bool(set(view.shown_panels) & set(answer.view.shown_panels))
    if veil in (TRAIN, HELD):
        return shares_a_panel or step.setup.scores in (("both", "training") if veil == TRAIN else ("both",))
    return shares_a_panel if veil == BEST else place in (view.stage, *view.shown_panels)


def _unstated(step: Step, words: str, ask: Ask) -> Iterator[str]:
    """In a lesson the card says when a limit is met. In homework only the words can."""
    if not isinstance(step.question, Reach):
        return
    stated, conditions = list(_numbers(words)), step.question.conditions
    for condition in conditions:
        quote = values.parse(condition.value)
        is_the_answer = condition.at_least == condition.at_most or (quote.name == "setting" and len(conditions) == 1)
        if is_the_answer or _is_exact(condition, quote.name):
            continue
        for side, limit in (("at least", condition.at_least), ("at most", condition.at_most)):
            if limit is not None and not any(math.isclose(limit, number) for number in stated):
                yield f"{quote.title[0].lower()}{quote.title[1:]} must be {side} {values.written(limit)}"


def _is_exact(condition: Condition, name: str) -> bool:
    """A limit that only allows for rounding, at 0 or at a ratio of 1."""
    limit = condition.at_most if condition.at_least is None else condition.at_least
    if limit is None:
        raise InputError(f"The condition on {condition.value} needs a limit.")
    return abs(limit) <= 1e-6 or ((name in TO_THE_BEST or name.endswith("_ratio")) and abs(limit - 1) <= 1.001e-3)
