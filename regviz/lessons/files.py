"""Reading and writing lesson files."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from regviz.errors import InputError
from regviz.lessons import schema
from regviz.lessons.lesson import Lesson, Step, naming_step, validate
from regviz.lessons.version_1 import with_markup
from regviz.scene.files import read_file, write_file
from regviz.scene.records import record_of, scene_of
from regviz.scene.scenes import Scene
from regviz.scene.upgrades import current_record
from regviz.work import steps

MOST_POINTS = 1_000_000  # over all the scenes of a lesson

T = TypeVar("T")


class UnfinishedError(InputError):
    """The file is a draft, which the editor can open."""


def read_heading(path: Path) -> schema.LessonFile:
    """The file with its steps still unread, which is quick."""
    return read_file(path, schema.LessonFile, schema.FORMAT, schema.VERSION)


def load_lesson(path: Path) -> Lesson:
    return lesson_in(read_heading(path), path)


def lesson_in(content: schema.LessonFile, path: Path) -> Lesson:
    if content.draft:
        raise UnfinishedError(f"{path.name} is an unfinished lesson. Finish it under Lessons > Write a lesson.")
    try:
        return _lesson_of(content)
    except InputError as error:
        raise InputError(f"{path.name} has a fault. {error}") from None


def save_lesson(lesson: Lesson, path: Path) -> None:
    """Only what reads back is written."""
    write_file(checked_file(lesson), path)


def checked_file(lesson: Lesson) -> schema.LessonFile:
    validate(lesson)
    check_size(lesson.points)
    records = [msgspec.Raw(msgspec.json.encode(_record_of(step))) for step in steps(lesson.steps)]
    heading = (schema.FORMAT, schema.VERSION, lesson.title, records, lesson.summary, lesson.cover)
    content = schema.LessonFile(*heading, recap=lesson.recap, pictures=dict(lesson.pictures))
    _lesson_of(decoded(msgspec.json.encode(content), schema.LessonFile))
    return content


def _lesson_of(content: schema.LessonFile) -> Lesson:
    scene: schema.Patch = {}
    setup: schema.Patch = {}
    loaded: list[Step] = []
    for index in steps(range(len(content.steps))):
        with naming_step(index):
            title = decoded(content.steps[index], _Titled).title
        with naming_step(index, title):
            record = decoded(content.steps[index], schema.StepRecord)
            record = with_markup(record) if content.version == 1 else record
            if record.scene is not None:
                scene, setup = record.scene, {}
            scene, setup = patched(scene, record.changes), patched(setup, record.setup)
            opening, staged = _scene(scene, content.version), _converted(setup, schema.Setup)
            step = Step(title, record.text, opening, staged, record.question, None, record.continues, record.notes)
            if record.solution is not None:
                step = replace(step, solution=_scene(patched(scene, record.solution), content.version))
            loaded.append(step)
            check_size(sum(step.points for step in loaded))
    lesson = Lesson(content.title, tuple(loaded), content.summary, content.cover, content.recap, content.pictures)
    validate(lesson)
    return lesson


def patched(before: schema.Patch, changes: schema.Patch, depth: int = 0) -> schema.Patch:
    """A JSON merge patch (RFC 7386): objects merge key by key, null removes, and anything else replaces."""
    if depth > 10:
        raise InputError("Its changes are nested more deeply than any scene.")
    after = dict(before)
    for key, value in changes.items():
        if value is None:
            after.pop(key, None)
        elif isinstance(value, dict):
            after[key] = patched(inner if isinstance(inner := before.get(key), dict) else {}, value, depth + 1)
        else:
            after[key] = value
    return after


def _changes(before: schema.Patch, after: schema.Patch) -> schema.Patch:
    """The patch that turns one into the other."""
    changes: schema.Patch = dict.fromkeys(before.keys() - after.keys())
    for key, value in after.items():
        if value != (old := before.get(key)):
            changes[key] = _changes(old, value) if isinstance(old, dict) and isinstance(value, dict) else value
    return changes


def _record_of(step: Step) -> schema.StepRecord:
    scene = _plain(record_of(step.scene))
    solution = _changes(scene, _plain(record_of(step.solution))) if step.solution else None
    return schema.StepRecord(
        step.title, step.text, scene, {}, _plain(step.setup), step.question, solution, step.continues, step.notes
    )


class _Titled(msgspec.Struct):
    title: schema.Title = ""


def _scene(plain: schema.Patch, version: int) -> Scene:
    """Changes apply to the JSON of the file's own version, so a scene is upgraded only once it is patched."""
    return scene_of(current_record(plain, version))


def _plain(record: msgspec.Struct) -> schema.Patch:
    return msgspec.json.decode(msgspec.json.encode(record), type=dict[str, Any])


def _converted(plain: schema.Patch, kind: type[T]) -> T:
    try:
        return msgspec.convert(plain, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}.") from None


def decoded(encoded: bytes | msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(encoded, type=kind)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{error}.") from None


def check_size(points: int) -> None:
    if points > MOST_POINTS:
        raise InputError(
            f"The scenes of a lesson or a playlist may hold {MOST_POINTS:,} points in all, counted once for each input."
        )
