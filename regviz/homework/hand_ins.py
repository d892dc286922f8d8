"""Reading and writing a hand-in."""

import re
from pathlib import Path

import msgspec

from regviz.errors import InputError
from regviz.homework import schema
from regviz.homework.own_data import folded
from regviz.homework.schema import HandIn, Student
from regviz.scene.files import decoded_file, write_file

TOO_LARGE = f"past the most that a hand-in holds, {schema.MOST_HAND_IN_BYTES // 10**6} MB"


def one_line(words: str) -> str:
    """Without the characters that move a cursor or turn the text round."""
    return " ".join(re.sub("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", " ", words).split())


def student_named(name: str, number: str = "") -> Student:
    if not folded(name):
        raise InputError("A hand-in needs the student’s name.")
    return Student(one_line(name)[: schema.LONGEST_NAME], one_line(number)[: schema.LONGEST_NAME])


def full_name(student: Student) -> str:
    return f"{student.name} ({student.number})" if student.number else student.name


def hand_in_from(content: bytes, name: str) -> HandIn:
    if len(content) > schema.MOST_HAND_IN_BYTES:
        raise InputError(f"{name} is {TOO_LARGE}.")
    found = decoded_file(content, name, HandIn, schema.HAND_IN_FORMAT, schema.VERSION)
    found.student = student_named(found.student.name, found.student.number)
    return found


def load_hand_in(path: Path) -> HandIn:
    try:
        with path.open("rb") as file:
            return hand_in_from(file.read(schema.MOST_HAND_IN_BYTES + 1), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def save_hand_in(content: HandIn, path: Path) -> None:
    """Only what reads back is written."""
    if len(encoded := msgspec.json.encode(content)) > schema.MOST_HAND_IN_BYTES:
        raise InputError(f"Your answers are {TOO_LARGE}. Restart the step where you added so many points.")
    hand_in_from(encoded, path.name)
    write_file(content, path)
