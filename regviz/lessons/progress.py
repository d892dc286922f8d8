"""What a student has done in a lesson, and the file that keeps it between launches.

Work is filed under each step's fingerprint, so it stays with its step when a lesson is reordered or reworded, and is
not laid over a question or a scene that has changed.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec

from regviz.errors import InputError
from regviz.lessons.checks import Response
from regviz.lessons.lesson import Lesson, Step
from regviz.scene import schema
from regviz.scene.files import read_file, write_file
from regviz.scene.records import record_of, scene_of
from regviz.scene.scenes import Scene
from regviz.scene.upgrades import current_record

_FORMAT, _VERSION = "regviz-progress", 1


@dataclass(frozen=True, eq=False)
class Effort:
    """At one step."""

    response: Response = ""
    scene: Scene | None = None  # with the student's sketch, points or settings; once passed, the one that was answered
    tried: bool = False
    shown: bool = False
    passed: bool = False

    def matches(self, other: "Effort | None") -> bool:
        def parts(effort: Effort) -> tuple[object, ...]:
            return (
                effort.response,
                effort.scene and id(effort.scene.document),
                effort.tried,
                effort.shown,
                effort.passed,
            )

        return other is not None and parts(self) == parts(other)

    @property
    def is_the_students(self) -> bool:
        return any(self.response) or self.scene is not None or self.tried or self.passed


class Tally(msgspec.Struct, frozen=True):
    reached: int = 0  # steps
    steps: int = 0
    right: int = 0
    questions: int = 0

    @property
    def finished(self) -> bool:
        return self.reached == self.steps > 0


class _EffortRecord(msgspec.Struct, omit_defaults=True):
    response: str | list[bool | str] = ""
    scene: msgspec.Raw = msgspec.Raw(b"null")
    scene_version: int = 0
    tried: bool = False
    shown: bool = False
    passed: bool = False


class _ProgressFile(schema.Header):
    tally: Tally
    steps: dict[str, _EffortRecord]


def tally_of(lesson: Lesson, efforts: Mapping[int, Effort]) -> Tally:
    reached = {lesson.number_of(index) for index in efforts}
    asked = [index for index, step in enumerate(lesson.steps) if step.is_marked]
    right = sum(index in efforts and efforts[index].passed for index in asked)
    return Tally(len(reached), len(lesson.starts), right, len(asked))


class Notebook:
    """A folder with a file for each lesson, by its title. One that cannot be read counts as empty."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def tally(self, title: str) -> Tally:
        return self._read(title).tally

    def efforts(self, lesson: Lesson) -> dict[int, Effort]:
        records = self._read(lesson.title).steps
        found = ((index, records.get(key)) for index, key in enumerate(_fingerprints(lesson) if records else ()))
        return {index: _effort(record) for index, record in found if record is not None}

    def keep(self, lesson: Lesson, changed: Mapping[int, Effort | None]) -> None:
        """None forgets a step. The others stay as the file has them, which may be as another window left them."""
        records, keys = self._read(lesson.title).steps, _fingerprints(lesson)
        for index, effort in changed.items():
            records.pop(keys[index], None)
            if effort is not None:
                records[keys[index]] = _record(effort, lesson.steps[index])
        marks = {index: Effort(passed=records[key].passed) for index, key in enumerate(keys) if key in records}
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {self._folder}: {error.strerror}.") from None
        write_file(_ProgressFile(_FORMAT, _VERSION, tally_of(lesson, marks), records), self._path(lesson.title))

    def _path(self, title: str) -> Path:
        return self._folder / f"{hashlib.sha256(title.encode()).hexdigest()[:24]}.json"

    def _read(self, title: str) -> _ProgressFile:
        try:
            return read_file(self._path(title), _ProgressFile, _FORMAT, _VERSION)
        except InputError:
            return _ProgressFile(_FORMAT, _VERSION, Tally(), {})


def _fingerprints(lesson: Lesson) -> list[str]:
    """Of what an answer depends on. Steps that are alike in that are told apart by their order."""
    prints: list[str] = []
    for step in lesson.steps:
        data = step.scene.document.data
        asked = step.question and msgspec.structs.replace(step.question, hint="", explanation="")
        what = msgspec.json.encode([asked or step.title, step.scene.document.model_name])
        digest = hashlib.sha256(what + data.y.round(9).tobytes()).hexdigest()[:24]
        prints.append(f"{digest}-{sum(other.startswith(digest) for other in prints)}")
    return prints


def _record(effort: Effort, step: Step) -> _EffortRecord:
    """What was tried out on a step without a question is not kept."""
    response = effort.response if isinstance(effort.response, str) else list[bool | str](effort.response)
    scene = msgspec.Raw(msgspec.json.encode(record_of(effort.scene) if effort.scene and step.question else None))
    return _EffortRecord(response, scene, schema.VERSION, effort.tried, effort.shown, effort.passed)


def _effort(record: _EffortRecord) -> Effort:
    response: Response = record.response if isinstance(record.response, str) else tuple(record.response)  # type: ignore[assignment]
    try:
        known = bytes(record.scene) != b"null" and record.scene_version <= schema.VERSION
        scene = scene_of(current_record(record.scene, record.scene_version)) if known else None
    except InputError:
        scene = None
    return Effort(response, scene, record.tried, record.shown, record.passed and scene is not None)
