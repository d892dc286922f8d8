"""A lesson without its answers: making the file, and reading it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import msgspec

from regviz.errors import InputError
from regviz.figures.marks import Remark
from regviz.figures.pictures import stage_picture
from regviz.homework import schema
from regviz.homework.imprints import imprints_of
from regviz.homework.own_data import own_lesson
from regviz.homework.schema import AssignedStep, AssignmentFile, Imprint, Posed, Student
from regviz.homework.sitting import opening_state
from regviz.lessons import markup, values
from regviz.lessons.files import check_size, decoded
from regviz.lessons.lesson import Lesson, Step, naming_step
from regviz.lessons.schema import (
    Choose,
    GiveNumber,
    Option,
    PlacePoints,
    Question,
    Reach,
    SketchFit,
    Sort,
    SortItem,
    WriteText,
)
from regviz.queries.query import Answers
from regviz.scene.files import format_of, read_file, write_file
from regviz.scene.records import record_of, scene_of
from regviz.scene.scenes import Scene
from regviz.scene.upgrades import current_record
from regviz.work import steps


@dataclass(frozen=True, eq=False)
class Assignment:
    lesson: Lesson  # its questions have the form of the real ones, and no key
    questions: Mapping[int, Imprint]  # by step
    own_data: frozenset[int]  # steps

    def lesson_for(self, student: Student) -> Lesson:
        return own_lesson(self.lesson, self.own_data, student)


def without_steps(lesson: Lesson, numbers: Collection[int]) -> Lesson:
    """Numbered steps, from 1, each with its parts."""
    if unknown := [number for number in numbers if not 1 <= number <= len(lesson.starts)]:
        raise InputError(f"There is no step {unknown[0]} to leave out. This lesson has {len(lesson.starts)}.")
    kept = tuple(step for index, step in enumerate(lesson.steps) if lesson.number_of(index) not in numbers)
    if not any(step.question for step in kept):
        raise InputError("An assignment needs at least one question.")
    return replace(lesson, steps=kept, cover=1)


def assignment_file(lesson: Lesson, own_data: Collection[int], *, hints: bool) -> AssignmentFile:
    """Built up from what a student may see, so that a new field of a lesson stays out until it is put in."""
    imprints, assigned = imprints_of(lesson), []
    for index in steps(range(len(lesson.steps))):
        step, own = lesson.steps[index], index in own_data
        posed = None
        if step.question is not None:
            posed = _posed(step.question, msgspec.structs.replace(imprints[index], own_data=own), hints)
        scene = msgspec.Raw(msgspec.json.encode(record_of(_as_seen(step))))
        assigned.append(AssignedStep(scene, step.title, step.text, step.setup, step.continues, own, posed))
    content = AssignmentFile(schema.ASSIGNMENT_FORMAT, schema.VERSION, lesson.title, assigned)
    readable = assignment_in(decoded(msgspec.json.encode(content), AssignmentFile)).lesson
    passages = (words for step in readable.steps for words in step.all_words if "](" in words)
    shown = {span.name for words in passages for block in markup.blocks(words) for span in block.spans}
    content.pictures = {name: file for name, file in lesson.pictures.items() if name in shown}
    return content


def _posed(question: Question, asked: Imprint, hints: bool) -> Posed:
    posed = Posed(asked, question.hint * hints)
    match question:
        case Choose():
            return Posed(asked, posed.hint, several=question.several)
        case Sort():
            return Posed(asked, posed.hint, groups=tuple(question.groups))
        case Reach(may_edit_points=points, may_change_model=model):
            return Posed(asked, posed.hint, may_edit_points=points, may_change_model=model)
        case WriteText():
            return Posed(asked, posed.hint, lines=question.lines)
    return posed


def _as_seen(step: Step) -> Scene:
    """Without the call-outs that wait for the answer."""
    document = step.scene.document
    if step.question is None or not document.callouts:
        return step.scene
    charts = stage_picture(opening_state(step), Answers()).charts
    drawn = {mark.text for chart in charts for mark in chart.marks if isinstance(mark, Remark)}
    return Scene(replace(document, callouts=tuple(c for c in document.callouts if c.text in drawn)), step.scene.view)


def save_assignment(content: AssignmentFile, path: Path) -> None:
    if (held := format_of(path)).startswith("regviz-") and held != schema.ASSIGNMENT_FORMAT:
        raise InputError(f"{path.name} is a {held[:40].replace('-', ' ', 1)}. Give the assignment another name.")
    write_file(content, path)


def load_assignment(path: Path) -> Assignment:
    content = read_file(path, AssignmentFile, schema.ASSIGNMENT_FORMAT, schema.VERSION)
    try:
        return assignment_in(content)
    except InputError as error:
        raise InputError(f"{path.name} is damaged. {error}") from None


def assignment_in(content: AssignmentFile) -> Assignment:
    loaded: list[Step] = []
    for index in steps(range(len(content.steps))):
        record = content.steps[index]
        with naming_step(index, record.title):
            loaded.append(_step(record, is_first=not index))
            check_size(sum(step.points for step in loaded) // 2)  # each scene is there twice
    questions = {index: record.question.asked for index, record in enumerate(content.steps) if record.question}
    if not (questions and content.title.strip()):
        raise InputError("An assignment needs a title and a question.")
    own = frozenset(index for index, record in enumerate(content.steps) if record.own_data)
    return Assignment(Lesson(content.title, tuple(loaded), pictures=content.pictures), questions, own)


def _step(record: AssignedStep, *, is_first: bool) -> Step:
    if is_first if record.continues else not record.title.strip():
        raise InputError("It needs a title, or a step before it to continue.")
    if not (checked := current_record(record.scene, schema.SCENE_VERSION)).columns:  # or the file would not bound them
        raise InputError("Its scene must hold its points.")
    scene, posed = scene_of(checked), record.question
    document = scene.document
    if record.own_data and not (document.generator and 0 < document.generator.n == document.data.n):
        raise InputError("Only generated points can differ for each student.")
    if posed and posed.asked.own_data != record.own_data:
        raise InputError("It and its question differ on whose points they are.")
    if posed and posed.asked.kind in ("points", "sketch") and document.data.d != 1:
        raise InputError("This kind of question needs one input.")
    question = _blank(posed) if posed else None
    step = Step(record.title, record.text, scene, record.setup, question, scene, record.continues)
    for passage in step.passages:
        values.quoted(passage)
    return step


def _blank(posed: Posed) -> Question:
    """A question that gives the card its form. Nothing is ever judged by it."""
    prompt, hint, rows = posed.asked.prompt, posed.hint, posed.asked.rows
    match posed.asked.kind:
        case "points":
            return PlacePoints(prompt=prompt, hint=hint)
        case "sketch":
            return SketchFit(prompt=prompt, hint=hint)
        case "condition":
            return Reach((), posed.may_edit_points, posed.may_change_model, prompt=prompt, hint=hint)
        case "number":
            return GiveNumber(0.0, prompt=prompt, hint=hint)
        case "text":
            return WriteText(posed.lines, prompt=prompt, hint=hint)
        case "choice" if len(rows) > 1:
            return Choose(tuple(map(Option, rows)), posed.several, prompt=prompt, hint=hint)
        case "sort" if 1 < len(posed.groups) <= len(rows):  # the groups are dealt out in turn, so that each is offered
            return Sort(tuple(map(SortItem, rows, cycle(posed.groups))), prompt=prompt, hint=hint)
    raise InputError("Its question has too few options or groups.")
