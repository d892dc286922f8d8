"""Telling which question a reply is to. A lesson's key may be mended, and its words too, after it was assigned."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import cast

import msgspec
import numpy as np

from regviz.homework.schema import Imprint, Kind, Reply
from regviz.lessons.checks import Response
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.schema import Choose, Sort


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:16]


def imprints_of(lesson: Lesson) -> dict[int, Imprint]:
    """By step."""
    found, seen = {}, Counter[Imprint]()
    for index in (index for index, step in enumerate(lesson.steps) if step.question):
        imprint = _imprint(lesson, index)
        found[index] = msgspec.structs.replace(imprint, repeat=seen[imprint])
        seen[imprint] += 1
    return found


def _imprint(lesson: Lesson, index: int) -> Imprint:
    step = lesson.steps[index]
    question = step.question
    assert question is not None
    rows = question.options if isinstance(question, Choose) else question.examples if isinstance(question, Sort) else ()
    kind, text = cast(Kind, question.__struct_config__.tag), digest(step.text)
    return Imprint(kind, lesson.title_of(index), question.prompt, _of_scene(step), text, tuple(r.text for r in rows))


def _of_scene(step: Step) -> str:
    """In single precision, since a generated sample's last bit can differ between machines."""
    document = step.scene.document
    with np.errstate(over="ignore"):
        points = [np.asarray(part, "<f4").tobytes() for part in (document.data.x, document.data.y)]
    model, usual = document.model.values(), type(document.model)().values()
    settings = {name: value for name, value in model.items() if value != usual[name]}
    labs = document.coin.heads, document.coin.tails, document.gaussian.samples
    folds = np.asarray(document.partition.labels, "<i4").tobytes()
    return digest(points, document.model_name, settings, folds, labs)


def wording(imprint: Imprint) -> tuple[object, ...]:
    return imprint.title, imprint.prompt, imprint.text, sorted(imprint.rows), imprint.repeat


def matched(questions: dict[int, Imprint], replies: Sequence[Reply]) -> dict[int, Reply]:
    """The reply to each question that has one: on the same scene, and with the same prompt or the same title."""
    found: dict[int, Reply] = {}
    free = list(replies)
    for alike in (wording, lambda i: (i.title, i.prompt), lambda i: (i.prompt, sorted(i.rows)), lambda i: i.title):
        for index, question in questions.items():
            if index in found:
                continue
            for place, reply in enumerate(free):
                same_scene = (reply.asked.kind, reply.asked.scene) == (question.kind, question.scene)
                if same_scene and alike(reply.asked) == alike(question) and _order(reply.asked, question) is not None:
                    found[index] = free.pop(place)
                    break
    return dict(sorted(found.items()))


def _order(then: Imprint, now: Imprint) -> Sequence[int] | None:
    """Where each row was. Rows may be reordered, or one may be reworded in its place."""
    if len(then.rows) != len(now.rows):
        return None
    differing = sum(old != new for old, new in zip(then.rows, now.rows, strict=True))
    if differing <= 1:
        return range(len(now.rows))
    reordered = sorted(then.rows) == sorted(now.rows) and len(set(now.rows)) == len(now.rows)
    return [then.rows.index(row) for row in now.rows] if reordered else None


def response_to(question: Imprint, reply: Reply) -> Response:
    """In the question's own order. One of the wrong shape is no response."""
    given, order = reply.response, _order(reply.asked, question)
    if question.kind in ("number", "text"):
        return given if isinstance(given, str) else ""
    if isinstance(given, str) or not order or len(given) != len(order):
        return ""
    if question.kind == "choice":
        return tuple(given[place] is True for place in order)
    return tuple(group if isinstance(group := given[place], str) else "" for place in order)
