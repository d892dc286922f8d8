"""What a lesson's card says, as a value."""

import re
from dataclasses import dataclass
from typing import Any

from regviz.lessons.checks import Judged, NumberWanted, Response
from regviz.lessons.player import LessonPlayer
from regviz.lessons.schema import GiveNumber, PlacePoints, Reach
from regviz.lessons.values import Filled, Snapshot, unfilled
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State

# The spaces of a short formula or a pair of coordinates, which must not end a line.
_UNBROKEN = re.compile(r" (?=[=−÷×>] )|(?<= [=−÷×>]) |(?<=\(\d,) ")


@dataclass(frozen=True)
class CardWords:
    text: str
    prompt: str
    feedback: str = ""
    look: str = "hint"  # of the feedback: or "wrong", "right" or "shown"
    number: float | None = None  # the answer, to put in the box of a student who did not find it
    solved: Judged | None = None  # the attempt, if it is right and the player has yet to be told


def wants(player: LessonPlayer, state: State, response: Response) -> list[Query[Any]]:
    step = player.step
    queries: list[Query[Any]] = [Filled(passage, Snapshot(step.scene)) for passage in step.passages[:3]]
    if player.answered_on is not None:
        queries += [Filled(step.passages[3], player.answered_on), Filled(step.text, player.answered_on)]
        if isinstance(step.question, GiveNumber):
            queries.append(NumberWanted(step))
        return [*queries, player.checked] if player.checked else queries
    # Points and conditions are judged after every edit. The other kinds wait for Check.
    live = isinstance(step.question, PlacePoints | Reach) and state.pointer.before is None
    attempt = player.attempt(state, response)
    return [*queries, attempt] if live or attempt == player.checked else queries


def card_words(player: LessonPlayer, state: State, results: Results, response: Response) -> CardWords:
    def filled(index: int) -> str:
        passage, value = (*player.step.passages, player.step.text)[index], results.value(Filled, index)
        known = value and results.query(Filled, index).passage == passage
        return _UNBROKEN.sub("\N{NBSP}", value if value and known else unfilled(passage))

    text, prompt, hint, explanation, requoted = map(filled, range(5))
    reason = results.value(Judged) if results.fresh(Judged) else None
    if player.answered_on is None:
        attempt = player.attempt(state, response)
        if reason and attempt == player.checked:
            return CardWords(text, prompt, reason, "wrong")
        return CardWords(text, prompt, hint if player.hinted else "", solved=attempt if reason == "" else None)
    passed = player.passed or reason == ""
    return CardWords(
        # Above a panel there is no room for the text too. Nor does it stay if the answer has changed its numbers.
        "" if shares_column(state) or requoted != text else text,
        prompt,
        " ".join(filter(None, ("✓ Right." if passed else reason, explanation))),
        "right" if passed else "shown",
        results.value(NumberWanted) if results.fresh(NumberWanted) and not passed else None,
    )


def shares_column(state: State) -> bool:
    return bool(panels := state.view.shown_panels) and state.view.maximised not in panels
