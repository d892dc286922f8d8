"""What a lesson's card says, as a value. Its passages are markup."""

import re
from dataclasses import dataclass, replace
from typing import Any

from regviz.lessons import markup
from regviz.lessons.checks import Judged, NumberWanted, Response, answer_scene, is_blank
from regviz.lessons.lesson import Step
from regviz.lessons.player import LessonPlayer
from regviz.lessons.progress import Effort, tally_of
from regviz.lessons.schema import GiveNumber, PlacePoints, Reach
from regviz.lessons.values import Filled, Snapshot, quoted, unfilled, written
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State

RIGHT, WRONG = "✓", "✗"
# The spaces of a short formula or a pair of coordinates, which must not end a line.
_UNBROKEN = re.compile(r"(?<=\S) (?=[=−÷×>] )|(?<=\S [=−÷×>]) |(?<=\(\d,) ")


@dataclass(frozen=True)
class CardWords:
    title: str
    text: str
    whole_text: str  # once every line has appeared, for keeping room
    outdated: bool = False  # the answer has changed the numbers that the text quotes
    prompt: str = ""
    feedback: str = ""
    look: str = "hint"  # of the feedback: or "wrong", "right" or "shown"
    explanation: str = ""  # for keeping room, and for the speaker
    verdict: bool | None = None  # on the response that is in the form
    solved: Judged | None = None  # the attempt, if it is right and the player has yet to be told


def wants(player: LessonPlayer, state: State, response: Response) -> list[Query[Any]]:
    """With the passages of the step to come, so that they are ready for its click."""
    step, beat = player.step, player.beat
    coming = player.lesson.steps[player.index + 1 : player.index + 2]
    passages = [*_passages(player), *(fill for later in coming for fill in _opening_passages(later))]
    queries: list[Query[Any]] = [fill for fill in dict.fromkeys(passages) if quoted(fill.passage)]
    if not (player.asks and player.judges):
        return queries
    if isinstance(step.question, GiveNumber):
        queries.append(NumberWanted(step))
    if beat.answered_on is not None:
        return [*queries, beat.checked] if beat.checked else queries
    # Points and conditions are judged after every edit. The other kinds wait for Check.
    live = isinstance(step.question, PlacePoints | Reach) and state.pointer.before is None
    attempt = player.attempt(state, response)
    return [*queries, attempt] if live or attempt == beat.checked else queries


def card_words(player: LessonPlayer, state: State, results: Results, response: Response) -> CardWords:
    lesson, step, beat = player.lesson, player.step, player.beat

    def filled(fill: Filled) -> str:
        words = results.answer_to(fill) or unfilled(fill.passage)
        return words if "$" in words else _UNBROKEN.sub("\N{NBSP}", words)

    if player.at_summary:
        summary = _summary(player, filled(_passages(player)[0]))
        return CardWords("Summary", summary, summary)
    *chain, prompt, hint, explanation, requoted = map(filled, _passages(player))
    own = player.index - lesson.starts[lesson.number_of(player.index) - 1]
    whole = [markup.up_to(part, markup.pauses(part)) for part in chain]
    text = _joined(*whole[:own], markup.up_to(chain[own], beat.pause))
    words = CardWords(lesson.title_of(player.index), text, _joined(*whole), False, prompt, explanation=explanation)
    if not player.judges:
        return replace(words, feedback=hint if beat.hinted else "")
    reason = results.value(Judged) if player.asks and results.fresh(Judged) else None
    if reason and isinstance(step.question, GiveNumber):  # it may repeat what was typed
        reason = markup.escaped(reason)
    if beat.answered_on is not None:
        outdated = (
            all(map(results.answer_to, (_opening_passages(step)[0], _passages(player)[-1]))) and requoted != chain[own]
        )
        return _answered(replace(words, outdated=outdated), player, reason, results)
    attempt = player.attempt(state, response)
    if reason and attempt == beat.checked and is_blank(step, state.scene, response):
        return replace(words, feedback=reason)
    if reason and attempt == beat.checked:
        return replace(words, feedback=_wrong(step, reason), look="wrong", verdict=False)
    return replace(words, feedback=hint if beat.hinted else "", solved=attempt if reason == "" else None)


def _answered(words: CardWords, player: LessonPlayer, reason: str | None, results: Results) -> CardWords:
    beat, number = player.beat, results.value(NumberWanted) if results.fresh(NumberWanted) else None
    if beat.passed or reason == "":
        feedback, solved = _after(f"**{RIGHT} Right.**", words.explanation), None if beat.passed else beat.checked
        return replace(words, feedback=feedback, look="right", verdict=True, solved=solved)
    answer = "" if number is None else f"**The answer is {written(number)}.**"
    feedback = _after(_wrong(player.step, reason) if reason else "", _after(answer, words.explanation))
    return replace(words, feedback=feedback, look="wrong" if reason else "shown", verdict=False if reason else None)


def _wrong(step: Step, reason: str) -> str:
    return _after(f"**{WRONG} {'Not yet' if isinstance(step.question, PlacePoints | Reach) else 'Wrong'}.**", reason)


def _after(start: str, passage: str) -> str:
    """On the same line, unless that would spoil a list."""
    return ("\n" if re.match(r"[-+*] |\d+[.)] ", passage) else " ").join(filter(None, (start, passage)))


def _joined(*passages: str) -> str:
    return "\n\n".join(filter(None, passages))


def _opening_passages(step: Step) -> list[Filled]:
    return [Filled(passage, Snapshot(step.scene)) for passage in step.passages[:3]]


def _passages(player: LessonPlayer) -> list[Filled]:
    """The text of each part of this numbered step; the prompt, hint and explanation; and its text once answered."""
    lesson, step = player.lesson, player.step
    if player.at_summary:
        return [Filled(lesson.recap, Snapshot(step.scene))]
    answered = player.beat.answered_on or Snapshot(answer_scene(step))
    texts = [_opening_passages(part)[0] for part in lesson.parts_of(player.index)]
    requoted = Filled(step.text, player.beat.answered_on or Snapshot(step.scene))
    return [*texts, *_opening_passages(step)[1:], Filled(step.passages[3], answered), requoted]


def _summary(player: LessonPlayer, recap: str) -> str:
    """The author's words, or else the steps. Marks appear once the student has tried something."""
    lesson, efforts = player.lesson, player.efforts
    asked = {index: efforts.get(index, Effort()) for index, step in enumerate(lesson.steps) if step.is_marked}
    if not any(effort.tried or effort.passed for effort in asked.values()):
        return recap or "\n".join(f"- {markup.escaped(lesson.title_of(index))}" for index in lesson.starts)
    tally = tally_of(lesson, efforts)
    marks = (
        f"{_mark(effort)} {markup.escaped(lesson.title_of(index))}{_remark(effort)}" for index, effort in asked.items()
    )
    return _joined(recap, "\n".join((f"**Your turn: {tally.right} of {tally.questions} right**", *marks)))


def _mark(effort: Effort) -> str:
    return RIGHT if effort.passed else WRONG if effort.tried else "○"


def _remark(effort: Effort) -> str:
    return "" if effort.passed else " (answer shown)" if effort.shown else "" if effort.tried else " (not tried)"


def shares_column(state: State) -> bool:
    return bool(panels := state.view.shown_panels) and state.view.maximised not in panels
