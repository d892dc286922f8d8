"""A class's marks: a row for each student, and a list of all that was passed over."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regviz import text
from regviz.data.writers import Cells, Sheet, write_sheet
from regviz.errors import InputError
from regviz.homework.hand_ins import full_name, one_line
from regviz.homework.imprints import matched, wording
from regviz.homework.marking import Marked, Marker
from regviz.homework.own_data import folded
from regviz.homework.replies import is_empty
from regviz.homework.schema import HandIn, Reply, Student
from regviz.homework.uploads import Upload
from regviz.lessons.lesson import Lesson
from regviz.work import steps


class Snag(NamedTuple):
    file: str  # "" if it is about the whole class
    kind: str  # "unreadable", "other assignment", "duplicate" or "check"
    words: str

    def __str__(self) -> str:
        return f"{self.file}: {self.words}" if self.file else self.words


@dataclass(eq=False)
class GradeRow:
    upload: Upload
    hand_in: HandIn
    replies: dict[int, Reply]  # by the lesson's step
    answers: dict[int, Marked] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def student(self) -> Student:
        return self.hand_in.student

    @property
    def marks(self) -> list[int | None]:
        return [answer.mark for answer in self.answers.values()]

    @property
    def total(self) -> int:
        return sum(filter(None, self.marks))

    @property
    def out_of(self) -> int:
        return sum(mark is not None for mark in self.marks)


@dataclass(frozen=True, eq=False)
class Gradebook:
    lesson: Lesson
    questions: tuple[int, ...]  # the steps that were assigned
    rows: Sequence[GradeRow]
    problems: Sequence[Snag]

    def summary(self) -> str:
        words = f"{text.counted(len(self.rows), 'student')}, {text.counted(len(self.questions), 'question')}."
        if not (most := max((row.out_of for row in self.rows), default=0)):
            return words
        return f"{words} The mean mark is {np.mean([row.total for row in self.rows]):.1f} out of {most}."

    def sheet(self, *, answers: bool = False) -> Sheet:
        """With `answers`, also what each student gave."""
        rows, given = self.rows, dict[str, Cells]()
        columns: dict[str, Cells] = {
            "Name": [row.student.name for row in rows],
            "Number": [row.student.number for row in rows],
            "Account": [row.upload.account for row in rows],
        }
        for number, index in enumerate(self.questions, 1):
            heading = f"Q{number} {one_line(self.lesson.title_of(index))}"
            words = [re.sub("[\0-\x08\x0b-\x1f]", " ", row.answers[index].words.replace("\r\n", "\n")) for row in rows]
            if self.lesson.steps[index].is_marked:
                marks = (row.answers[index].mark for row in rows)
                columns[heading] = np.array([math.nan if mark is None else mark for mark in marks], float)
                given[f"Q{number} answer"] = words
            else:
                columns[heading] = words
        columns["Total"] = np.array([row.total for row in rows], float)
        columns["Out of"] = np.array([row.out_of for row in rows], float)
        columns["Notes"] = [" ".join(row.notes) for row in rows]
        dated = len(columns)
        columns["Saved (UTC)"] = np.array([row.hand_in.saved // 1 / 86400 for row in rows])
        columns["File"] = [row.upload.file for row in rows]
        columns |= given if answers else {}
        return Sheet(self.lesson.title, list(columns), list(columns.values()), frozenset({dated}))

    def save(self, path: str | Path, *, answers: bool = False) -> None:
        """As .csv, .tsv or .xlsx."""
        write_sheet(self.sheet(answers=answers), Path(path))


def graded(lesson: Lesson, uploads: Sequence[Upload]) -> Gradebook:
    marker, problems, rows = Marker(lesson), [], []
    if not marker.questions:
        raise InputError(f"“{lesson.title}” has no questions to mark.")
    for upload in uploads:
        if (hand_in := upload.hand_in) is None:
            problems.append(Snag(upload.file, "unreadable", upload.fault))
        elif replies := _replies_to(marker, hand_in):
            rows.append(GradeRow(upload, hand_in, replies))
        else:
            which = "another version of" if hand_in.title == lesson.title else "another assignment,"
            words = f"{full_name(hand_in.student)} answered {which} “{one_line(hand_in.title)}”."
            problems.append(Snag(upload.file, "other assignment", words))
    rows = _latest(rows, problems)
    questions = _assigned(marker, rows, problems)
    for row in steps(rows):
        _mark(row, marker, questions)
    _note_strangers(rows, questions)
    problems += (Snag(row.upload.file, "check", f"{row.student.name}: {note}") for row in rows for note in row.notes)
    for row in rows:
        row.notes += ["The course site has it as late."] * row.upload.late
    rows.sort(key=lambda row: (folded(row.student.name), row.student.number, row.upload.file))
    return Gradebook(lesson, questions, rows, problems)


def _replies_to(marker: Marker, hand_in: HandIn) -> dict[int, Reply]:
    """Lessons share questions, so one under another title counts only if it is this very lesson, renamed."""
    found = matched(marker.questions, hand_in.replies)
    if hand_in.title == marker.lesson.title:
        return found
    same = all(wording(reply.asked) == wording(marker.questions[index]) for index, reply in found.items())
    return found if same and len(found) == len(hand_in.replies) == len(marker.questions) else {}


def _latest(rows: list[GradeRow], problems: list[Snag]) -> list[GradeRow]:
    kept: list[GradeRow] = []
    known: dict[str, list[GradeRow]] = {}  # by a name, and by a number
    for row in sorted(rows, key=lambda row: -row.hand_in.saved):
        keys = [key for key in (folded(row.student.name), f"#{folded(row.student.number)}") if key != "#"]
        if later := next((other for key in keys for other in known.get(key, ()) if _same_person(row, other)), None):
            words = f"{full_name(row.student)} handed in more than once. The latest counts: {later.upload.file}"
            problems.append(Snag(row.upload.file, "duplicate", words))
            if _answered(row) - _answered(later):
                later.notes.append(f"An earlier hand-in has answers that this one lacks: {row.upload.file}")
        else:
            kept.append(row)
            for key in keys:
                known.setdefault(key, []).append(row)
    return kept


def _answered(row: GradeRow) -> set[int]:
    return {index for index, reply in row.replies.items() if not is_empty(reply)}


def _same_person(one: GradeRow, other: GradeRow) -> bool:
    """Of two that share a name or a number. In doubt both keep their rows: two students can have one name."""
    if one.upload.account and other.upload.account:
        return one.upload.account == other.upload.account
    numbers = {folded(row.student.number) for row in (one, other)} - {""}
    return len(numbers) < 2 and folded(one.student.name) == folded(other.student.name)


def _assigned(marker: Marker, rows: Sequence[GradeRow], problems: list[Snag]) -> tuple[int, ...]:
    """The questions that anyone was asked. What the lesson has lost or changed since is said once, for the class."""
    questions = tuple(index for index in marker.questions if any(index in row.replies for row in rows))
    lost = Counter(
        reply.asked.title
        for row in rows
        for reply in row.hand_in.replies
        if not any(reply is found for found in row.replies.values())
    )
    for title, count in lost.items():
        why = "but the lesson no longer has that question with that scene and those options. It is not marked."
        problems.append(Snag("", "check", f"{text.counted(count, 'student')} had “{one_line(title)}”, {why}"))
    for number, index in enumerate(questions, 1):
        asked = (row.replies[index].asked for row in rows if index in row.replies)
        if count := sum(wording(then) != wording(marker.questions[index]) for then in asked):
            words = f"Q{number} was worded otherwise for {text.counted(count, 'student')}. It is marked by today’s key."
            problems.append(Snag("", "check", words))
    return questions


def _mark(row: GradeRow, marker: Marker, questions: Sequence[int]) -> None:
    for number, index in enumerate(questions, 1):
        if index in row.replies:
            answer = marker.marked(index, row.replies[index], row.student)
        else:
            answer = Marked(marker.lesson.steps[index], doubt="is not in this hand-in")
        row.answers[index] = answer
        row.notes += [f"Q{number} {answer.doubt}, so it has no mark."] * bool(answer.doubt)


def _note_strangers(rows: Sequence[GradeRow], questions: Sequence[int]) -> None:
    def sharing(keys: list[str]) -> Iterator[GradeRow]:
        counts = Counter(keys)
        return (row for row, key in zip(rows, keys, strict=True) if key and counts[key] > 1)

    for what, keys in (
        ("name", [folded(row.student.name) for row in rows]),
        ("number", [folded(row.student.number) for row in rows]),
        ("account", [row.upload.account for row in rows]),
    ):
        for row in sharing(keys):
            row.notes.append(f"Another row has this {what}.")
    for number, index in enumerate(questions, 1):
        shared = [row for row in rows if index in row.replies and not row.replies[index].asked.own_data]
        if 2 * len(shared) <= sum(index in row.replies for row in rows):
            for row in shared:
                row.notes.append(f"Q{number} was answered on the lesson’s points, though others had their own.")
