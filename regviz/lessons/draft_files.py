"""Saving an unfinished lesson. It has the suffix of a finished one, and only the editor opens it."""

from pathlib import Path

import msgspec

from regviz.errors import InputError
from regviz.lessons import markup, schema
from regviz.lessons.draft import ANSWERED_IN_THE_SCENE, Draft, DraftStep
from regviz.lessons.files import decoded, lesson_in, read_heading
from regviz.lessons.lesson import naming_step
from regviz.lessons.version_1 import WORDS, with_markup
from regviz.scene.files import write_file
from regviz.scene.records import record_of, scene_of
from regviz.scene.scenes import Scene
from regviz.scene.upgrades import current_record
from regviz.work import steps

_TYPED = ("title", "text", "setup", "kind", "prompt", "hint", "explanation", "forms", "continues", "notes")


def save_draft(draft: Draft, path: Path) -> bytes:
    def raw(scene: Scene | None) -> msgspec.Raw:
        return msgspec.Raw(msgspec.json.encode(scene and record_of(scene)))

    records = (
        schema.DraftRecord(raw(step.scene), raw(step.solution), **{name: getattr(step, name) for name in _TYPED})
        for step in steps(draft.steps)
    )
    encoded = [msgspec.Raw(msgspec.json.encode(record)) for record in records]
    heading = (schema.FORMAT, schema.VERSION, draft.title, encoded, draft.summary, draft.cover)
    return write_file(schema.LessonFile(*heading, draft=True, recap=draft.recap, pictures=draft.used_pictures), path)


def load_draft(path: Path) -> tuple[Draft, bool]:
    """Any lesson file as a draft, and whether it is finished."""
    content = read_heading(path)
    if not content.draft:
        return Draft.of(lesson_in(content, path)), True
    loaded = []
    try:
        for index in steps(range(len(content.steps))):
            with naming_step(index):
                loaded.append(_step(decoded(content.steps[index], schema.DraftRecord), content.version))
    except InputError as error:
        raise InputError(f"{path.name} is damaged. {error}") from None
    return Draft(content.title, content.summary, tuple(loaded), content.cover, content.recap, content.pictures), False


def _step(record: schema.DraftRecord, version: int) -> DraftStep:
    def scene(raw: msgspec.Raw) -> Scene:
        if not (checked := current_record(raw, version)).columns:  # so that its size is bounded by the file's
            raise InputError("A draft's scene must hold its points.")
        return scene_of(checked)

    record = _upgraded(record) if version == 1 else record
    solution = None if bytes(record.solution) == b"null" else scene(record.solution)
    typed = {name: getattr(record, name) for name in _TYPED}
    return DraftStep(scene=scene(record.scene), solution=solution, linked_as=record.title, **typed)


def _upgraded(record: schema.DraftRecord) -> schema.DraftRecord:
    """In version 1 the text is plain, and a question that is answered in the scene ignores any solution."""

    def escaped(row: schema.Boxes) -> schema.Boxes:
        return {name: markup.escaped(str(typed)) if name in WORDS else typed for name, typed in row.items()}

    forms = {kind: schema.TypedForm(form.boxes, tuple(map(escaped, form.rows))) for kind, form in record.forms.items()}
    solution = msgspec.Raw(b"null") if record.kind in ANSWERED_IN_THE_SCENE else record.solution
    return msgspec.structs.replace(with_markup(record), forms=forms, solution=solution)
