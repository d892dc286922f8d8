"""Assigning and grading, for the window, the command line and scripts."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from regviz import text
from regviz.errors import InputError
from regviz.homework import ASSIGNMENT_SUFFIX, schema
from regviz.homework.assignment import assignment_file, save_assignment, without_steps
from regviz.homework.gradebook import Gradebook, graded
from regviz.homework.own_data import own_lesson, steps_that_can_differ
from regviz.homework.review import warnings_for
from regviz.homework.schema import AssignmentFile, Student
from regviz.homework.uploads import uploads_in
from regviz.lessons.catalog import built_in
from regviz.lessons.files import load_lesson
from regviz.lessons.lesson import Lesson
from regviz.lessons.playlists import is_playlist
from regviz.queries.query import Answers
from regviz.scene.files import format_of

LessonSource = str | Path | Lesson  # a file, or "lesson:SLUG"


@dataclass(frozen=True, eq=False)
class Assigned:
    content: AssignmentFile
    warnings: list[str]

    def summary(self) -> str:
        asked = [step.question.asked for step in self.content.steps if step.question]
        written = sum(question.kind == "text" for question in asked)
        own = ", ".join(f"Q{number}" for number, question in enumerate(asked, 1) if question.own_data)
        words = text.counted(len(asked), "question") + (f", of which you mark {written} yourself." if written else ".")
        return words + (f" Each student has their own points in {own}." if own else "")

    def save(self, path: Path) -> None:
        save_assignment(self.content, path)


def lesson_from(source: LessonSource) -> Lesson:
    if isinstance(source, Lesson):
        return source
    if str(source).startswith("lesson:"):
        return built_in(str(source).removeprefix("lesson:"))
    if is_playlist(path := Path(source)):
        raise InputError(f"{path.name} is a playlist. Homework is one lesson at a time.")
    if format_of(path) == schema.ASSIGNMENT_FORMAT:
        raise InputError(
            f"{path.name} is an assignment, which holds no answers. Give the lesson that it was made from."
        )
    return load_lesson(path)


def prepared(lesson: Lesson, *, hints: bool, own_data: bool, omit: Collection[int], ask: Answers) -> Assigned:
    kept = without_steps(lesson, omit)
    own = steps_that_can_differ(kept, ask) if own_data else frozenset()
    numbers = [number for number in range(1, len(lesson.starts) + 1) if number not in omit]
    warnings = warnings_for(own_lesson(kept, own, Student("A student")), numbers, ask, hints=hints)
    if own_data and not own:
        warnings.insert(0, "Everyone gets the same points: no answer here is worked out from a generated sample.")
    return Assigned(assignment_file(kept, own, hints=hints), warnings)


def assignment_path(out: str | Path) -> Path:
    return path if (path := Path(out)).suffix or path.is_dir() else path.with_suffix(ASSIGNMENT_SUFFIX)


def assign(
    lesson: LessonSource, out: str | Path, *, hints: bool = True, own_data: bool = False, omit: Collection[int] = ()
) -> Assigned:
    """Write a lesson without its answers, and without the numbered steps in `omit`. Read the result's `warnings`."""
    assigned = prepared(lesson_from(lesson), hints=hints, own_data=own_data, omit=omit, ask=Answers())
    assigned.save(path := assignment_path(out))
    if path.suffix.lower() != ASSIGNMENT_SUFFIX:
        assigned.warnings.append(f"To open by double-click, its name must end in {ASSIGNMENT_SUFFIX}.")
    return assigned


def grade(lesson: LessonSource, hand_ins: str | Path, out: str | Path | None = None) -> Gradebook:
    """Mark a folder or a zip of hand-ins against the lesson itself. Read the result's `problems`."""
    book = graded(lesson_from(lesson), uploads_in(Path(hand_ins)))
    if out is not None:
        book.save(out)
    return book
