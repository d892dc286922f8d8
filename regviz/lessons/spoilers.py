"""What an answer brings to light, so that a worksheet can keep it out of the steps that follow.

On screen a step is gone before the next one comes. On paper they lie side by side.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from regviz.figures.figure import Chart, Multiples, Phrase, Picture
from regviz.figures.marks import Band, Curve, Heat, Mark
from regviz.figures.veiled import UNKNOWN
from regviz.lessons import latex, markup, values
from regviz.lessons.checks import NumberWanted, answer_scene
from regviz.lessons.lesson import Step
from regviz.lessons.schema import Choose, GiveNumber, PlacePoints, Question, Reach, SketchFit, Sort
from regviz.queries.query import Ask
from regviz.scene.scenes import Scene

BLANK = "______"
_SHORTEST_NAME = 5  # of an option. Shorter ones, such as "Yes", turn up by chance
_NUMBER = re.compile(r"−?\d[\d,]*\.\d+")  # whole numbers agree by chance too often
_NUMBER_OR_SHARE = re.compile(rf"{_NUMBER.pattern}|\d+%")
_OWNERS = ("model", "scheme", "optimiser", "coin", "gaussian")


@dataclass(frozen=True, eq=False)
class Spoiler:
    number: int  # of the step that asks
    step: Step
    shapes: set[bytes]  # the marks that only its answer has shown
    words: frozenset[str]  # titles and numbers, as they are written
    quotes: frozenset[tuple[values.Quote, str]]
    wanted: str  # the number that was asked for

    @property
    def question(self) -> Question | None:
        return self.step.question

    def is_carried_into(self, scene: Scene) -> bool:
        """Whether a scene has the same points as the answer, and every setting that the answer changed."""
        answered = answer_scene(self.step)
        changed = changed_settings(self.step.scene, answered)
        kept = (getattr(getattr(scene.document, owner), name, None) == value for owner, name, value in changed)
        return bool(changed) and all(kept) and same_points(answered, scene)


def changed_settings(before: Scene, after: Scene) -> list[tuple[str, str, Any]]:
    """Each one's owner in the document, its name and its new value."""
    owners = {name: (getattr(before.document, name), getattr(after.document, name)) for name in _OWNERS}
    return [
        (owner, name, value)
        for owner, (old, new) in owners.items()
        for name, value in new.values().items()
        if type(old) is type(new) and name != "seed" and value != getattr(old, name)
    ]


def same_points(one: Scene, other: Scene) -> bool:
    first, second = one.document.data, other.document.data
    return np.array_equal(first.places, second.places) and np.array_equal(first.y, second.y)


class Censor:
    """Goes through one lesson in order.

    An answer's numbers become blanks, and a curve that was to be drawn is taken out. Any other picture of an answer
    is left out, unless a later question cannot be answered without it. That one, like words that may tell, must go
    over the page: `met` collects the numbers of the questions concerned.
    """

    def __init__(self, ask: Ask) -> None:
        self.met: set[int] = set()
        self._ask, self._spoilers = ask, list[Spoiler]()
        self._shapes, self._words = set[bytes](), set[str]()  # all that the worksheet has shown

    def note_answer(self, number: int, step: Step, pictures: Sequence[Picture]) -> None:
        scene, is_task = answer_scene(step), isinstance(step.question, Reach)
        shapes, words = set[bytes](), {picture.title for picture in pictures}
        quoted = values.quoted(step.passages[3])
        if is_task:  # its answer is a setting, which no curve tells
            changed = changed_settings(step.scene, scene)
            quoted = [values.Quote("setting", name) for owner, name, _ in changed if owner == "model"]
        else:
            shapes = _shapes(pictures)
            words = {word for picture in pictures for word in _numbers(picture)}
        quotes = {(quote, values.written(quote.of(scene, self._ask))) for quote in quoted}
        quotes -= {(quote, values.written(quote.of(step.scene, self._ask))) for quote in values.quoted(step.text)}
        wanted = values.written(self._ask(NumberWanted(step))) if isinstance(step.question, GiveNumber) else ""
        for written in () if is_task else (wanted, *(written for _, written in quotes)):
            words |= {*_NUMBER.findall(written), f"{written}%"}
        news = shapes - self._shapes, frozenset(words - self._words), frozenset(quotes)
        self._spoilers.append(Spoiler(number, step, *news, wanted))

    def note_words(self, number: int, parts: Sequence[Step]) -> None:
        """A step that asks nothing discusses the answer before it. So does one that names a right option alone."""
        said = " ".join(f"{part.title} {markup.plain(values.unfilled(part.text))}" for part in parts).lower()
        for spoiler in (spoiler for spoiler in self._spoilers if spoiler.number == number - 1):
            options = spoiler.question.options if isinstance(spoiler.question, Choose) else ()
            names = ((markup.plain(o.text).lower().removeprefix("the "), o.correct) for o in options)
            named = {correct for name, correct in names if len(name) > _SHORTEST_NAME and name in said}
            goes_on = same_points(answer_scene(spoiler.step), parts[0].scene) and not isinstance(spoiler.question, Sort)
            self._meet([spoiler] * ((goes_on and not any(part.question for part in parts)) or named == {True}))

    def passage(self, words: str, scene: Scene) -> str:
        """With a blank for each value that an earlier answer holds."""

        def blanked(places: set[int], blank: str, found: re.Match[str]) -> str:
            if found.start(1) - 1 not in places:  # it is escaped, or in code
                return found[0]
            written = values.written((quote := values.parse(found[1])).of(scene, self._ask))
            for spoiler in self._spoilers:
                was_wanted = written == spoiler.wanted and quote.name != "n"
                if was_wanted or (quote, written) in spoiler.quotes or written in spoiler.words:
                    return blank
            self._words.add(written)
            return found[0]

        for pattern, kind, blank in ((markup.QUOTE, "text", BLANK), (latex.VALUE, "maths", rf"\text{{{UNKNOWN}}}")):
            places = {at for at, its in markup.braces(words).items() if its == kind and words[at - 1 : at] != "\\"}
            words = pattern.sub(partial(blanked, places, blank), words)
        return words

    def pictures(self, pictures: Sequence[Picture], step: Step) -> tuple[list[Picture], set[int]]:
        """Those that may be printed, and the questions for whose sake the others are left out."""
        kept, spared, met = [], set[int](), set(self.met)
        needed = step.question is not None and not isinstance(step.question, Reach)
        latest = [spoiler for spoiler in self._spoilers[-1:] if spoiler.is_carried_into(step.scene)]
        for picture in map(self._censored, pictures):
            shapes = _shapes([picture])
            spoiled = [s for s in self._spoilers if _is_prediction(s) and (shapes & s.shapes or s in latest)]
            if spoiled and not needed:
                spared |= {spoiler.number for spoiler in spoiled}
                continue
            self._meet(spoiled)
            for spoiler in spoiled:
                spoiler.shapes.difference_update(shapes)
            self._shapes |= shapes
            self._words |= {picture.title, *_numbers(picture)}
            kept.append(picture)
        self.met = self.met if needed else met | (spared & {spoiler.number for spoiler in self._spoilers[-1:]})
        return kept, spared

    def _censored(self, picture: Picture) -> Picture:
        table = picture.table
        if table is not None:
            cell, rows = table.cell, range(table.rows)
            cells = [
                [self._wording(cell(row, column), hints=True) for column in range(len(table.headings))] for row in rows
            ]
            if any(UNKNOWN in words for row in cells for words in row):  # which row is best would tell as much
                table, cells = replace(table, bold=None), [[words.removeprefix("✓ ") for words in r] for r in cells]
            table = replace(table, cell=lambda row, column: cells[row][column])
        return replace(
            picture,
            title=self._wording(picture.title),
            charts=list(map(self._chart, picture.charts)),
            phrases=[Phrase(self._wording(words), colour) for words, colour in picture.phrases or ()],
            caption=self._wording(picture.caption),
            table=table,
        )

    def _wording(self, words: str, *, hints: bool = False) -> str:
        """Where a number stands in a table or on a plot, what is round it still `hints` at it."""

        def hidden(found: re.Match[str]) -> str:
            spoiled = [spoiler for spoiler in self._spoilers if found[0] in spoiler.words]
            self._meet(spoiled * hints)
            return UNKNOWN if spoiled else found[0]

        if any(isinstance(spoiler.question, Reach) and words in spoiler.words for spoiler in self._spoilers):
            return re.split(",| of ", words)[0]  # a model, without its settings
        return _NUMBER_OR_SHARE.sub(hidden, words)

    def _chart(self, chart: Chart) -> Chart:
        drawn = [spoiler.shapes for spoiler in self._spoilers if isinstance(spoiler.question, SketchFit | PlacePoints)]
        kept, gone = list[Mark](), set()
        for mark in (*chart.backdrop, *chart.marks):
            if isinstance(mark, Multiples):
                kept.append(replace(mark, cells=list(map(self._chart, mark.cells))))
            elif isinstance(mark, Curve | Band) and any(_shape(mark) in shapes for shapes in drawn):
                gone.add(mark.colour)
            else:
                reworded: dict[str, Any] = {}
                for name, own in _words_of(mark).items():
                    new = tuple(self._wording(words, hints=True) for words in own)
                    reworded[name] = new[0] if isinstance(getattr(mark, name), str) else new
                kept.append(replace(mark, **reworded))
        gone -= {mark.colour for mark in kept if isinstance(mark, Curve | Band)}
        legend = tuple(replace(s, label=self._wording(s.label)) for s in chart.figure.legend if s.colour not in gone)
        return Chart(replace(chart.figure, legend=legend, title=self._wording(chart.figure.title)), kept)

    def _meet(self, spoilers: Iterable[Spoiler]) -> None:
        self.met |= {spoiler.number for spoiler in spoilers if _is_prediction(spoiler)}


def _is_prediction(spoiler: Spoiler) -> bool:
    return not isinstance(spoiler.question, Reach | SketchFit | PlacePoints)


def _marks(charts: Iterable[Chart]) -> Iterator[Mark]:
    for mark in (mark for chart in charts for mark in (*chart.backdrop, *chart.marks)):
        yield from _marks(mark.cells) if isinstance(mark, Multiples) else (mark,)


def _words_of(mark: Mark) -> dict[str, Sequence[str]]:
    """By field. Names of colours and shapes come too, but hold no numbers."""
    lists = (
        (name, [value] if isinstance(value, str) else value) for name, value in vars(mark).items() if name != "key"
    )
    return {name: own for name, own in lists if isinstance(own, list | tuple) and own and isinstance(own[0], str)}


def _numbers(picture: Picture) -> list[str]:
    words = [picture.caption, *(phrase.words for phrase in picture.phrases or ())]
    words += [swatch.label for chart in picture.charts for swatch in chart.figure.legend]
    words += [each for mark in _marks(picture.charts) for own in _words_of(mark).values() for each in own]
    if table := picture.table:
        words += [table.cell(row, column) for row in range(table.rows) for column in range(len(table.headings))]
    return _NUMBER.findall(" ".join(words))


def _shapes(pictures: Iterable[Picture]) -> set[bytes]:
    return {shape for picture in pictures for mark in _marks(picture.charts) if (shape := _shape(mark))}


def _shape(mark: Mark) -> bytes:
    """A digest of where it lies, whatever its colour and weight. A lone dot, a level line and the truth have none."""
    given = (getattr(mark, name, None) for name in ("x", "y", "x0", "y0", "x1", "y1", "low", "high", "shares"))
    with np.errstate(over="ignore"):
        places = [np.asarray(along, np.float32) for along in given if isinstance(along, np.ndarray | Sequence)]
    varied = [along for along in places if along.size > 1 and not (along == along.flat[0]).all()]
    if len(varied) < 2 - isinstance(mark, Heat) or getattr(mark, "colour", None) == "truth":
        return b""
    return hashlib.sha256(type(mark).__name__.encode() + b"".join(along.tobytes() for along in places)).digest()
