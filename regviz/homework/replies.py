"""Between what a student has done at a step and its record in a hand-in."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import msgspec
from msgspec import Raw

from regviz import text
from regviz.errors import InputError
from regviz.homework import schema
from regviz.homework.imprints import response_to
from regviz.homework.own_data import checksum
from regviz.homework.schema import Imprint, Reply
from regviz.lessons import markup
from regviz.lessons.checks import Response
from regviz.lessons.lesson import Step
from regviz.lessons.progress import Effort
from regviz.lessons.schema import Reach
from regviz.scene.records import record_of, scene_of
from regviz.scene.scenes import Scene
from regviz.scene.upgrades import current_record

IN_THE_SCENE = ("points", "sketch", "condition")
_OF_THE_POINTS = {"columns", "roles", "lines", "excluded", "weights", "validation"}
_NO_ANSWER = {"view", "locked", "pins", "callouts", "figure", "predict"}  # kept with an answer, but none by themselves


def _fields(scene: Scene) -> dict[str, Raw]:
    return msgspec.json.decode(msgspec.json.encode(record_of(scene)), type=dict[str, Raw])


@lru_cache(maxsize=32)
def _opening_fields(step: Step) -> dict[str, Raw]:
    return _fields(step.scene)


def reply_of(step: Step, asked: Imprint, effort: Effort) -> Reply:
    sample = checksum(step) if asked.own_data else None
    if asked.kind not in IN_THE_SCENE:
        return Reply(asked, effort.response if any(effort.response) else "", sample=sample)
    if (scene := effort.scene) is None:
        return Reply(asked, sample=sample)
    if asked.kind == "sketch":  # only the sketch is judged, so a slip elsewhere in the scene costs nothing
        scene = Scene(replace(step.scene.document, sketch=scene.document.sketch), step.scene.view)
    before, after = _opening_fields(step), _fields(scene)
    changes = {
        name: after.get(name, Raw(b"null")) for name in {**before, **after} if after.get(name) != before.get(name)
    }
    views = [(view.with_fold(None).timeline, view.held, view.options) for view in (scene.view, step.scene.view)]
    answered = changes.keys() - _NO_ANSWER or (asked.kind == "condition" and views[0] != views[1])
    return Reply(asked, scene=changes if answered else {}, sample=sample)


def is_empty(reply: Reply) -> bool:
    return not (reply.scene or any(reply.response.strip() if isinstance(reply.response, str) else reply.response))


def effort_of(step: Step, asked: Imprint, reply: Reply) -> Effort:
    """Raises InputError for a scene that does not hold together."""
    changes = {name: raw for name, raw in reply.scene.items() if asked.kind != "sketch" or name == "sketch"}
    scene = _changed(step, changes) if changes and asked.kind in IN_THE_SCENE else None
    return Effort(response_to(asked, reply), scene)


def _changed(step: Step, changes: Mapping[str, Raw]) -> Scene:
    fields = {name: raw for name, raw in {**_opening_fields(step), **changes}.items() if bytes(raw) != b"null"}
    if "columns" not in fields:  # or the file would not bound them
        raise InputError("Its scene must hold its points.")
    scene, start = scene_of(current_record(Raw(msgspec.json.encode(fields)), schema.SCENE_VERSION)), step.scene.document
    if changes.keys() & _OF_THE_POINTS:
        return scene
    # The step's very points, so that what is worked out for one student serves the next.
    return Scene(replace(scene.document, points=start.points), scene.view)


def as_judged(step: Step, scene: Scene) -> Scene:
    """With the step's own points goes the step's own truth."""
    if isinstance(step.question, Reach) and step.question.may_edit_points:
        return scene
    return Scene(replace(scene.document, generator=step.scene.document.generator), scene.view)


def in_words(asked: Imprint, response: Response, has_scene: bool) -> str:
    """As plain text, and "" for no answer."""
    if asked.kind in IN_THE_SCENE:
        return {"points": "Points placed", "sketch": "A sketch"}.get(asked.kind, "A scene as it was left") * has_scene
    if isinstance(response, str):
        return response.strip()
    # A picture with no description has no words.
    names = (text.shortened(markup.plain(row).strip(), 80) or f"No. {n}" for n, row in enumerate(asked.rows, 1))
    rows = zip(names, response, strict=True)
    return "; ".join(row if given is True else f"{row}: {given}" for row, given in rows if given)
