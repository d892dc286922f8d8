"""The shapes of an assignment and of a hand-in. Neither has a field that could hold a key or a mark."""

from typing import Annotated, Literal

from msgspec import Meta, Raw, field

from regviz.lessons.schema import (
    LONGEST_ANSWER,
    MOST_LINES,
    MOST_ROWS,
    MOST_STEPS,
    Part,
    Pictures,
    Setup,
    Title,
    Words,
)
from regviz.scene.schema import Header

ASSIGNMENT_FORMAT, HAND_IN_FORMAT = "regviz-assignment", "regviz-hand-in"
VERSION, SCENE_VERSION = 1, 2  # of both files, and of the scenes in them
MOST_HAND_IN_BYTES = 10 * 10**6
LONGEST_NAME = 100

Kind = Literal["points", "sketch", "condition", "number", "choice", "sort", "text"]
Digest = Annotated[str, Meta(pattern="^[0-9a-f]{16}$")]
Name = Annotated[str, Meta(max_length=LONGEST_NAME)]
Seconds = Annotated[float, Meta(ge=0, le=1e11)]  # since 1970, by the student's clock
Rows = Annotated[tuple[Words, ...], Meta(max_length=MOST_ROWS)]
Typed = Annotated[str, Meta(max_length=LONGEST_ANSWER)]


class Imprint(Part, frozen=True):
    """What a student was asked. It tells which question of the lesson a reply is to, even after an edit."""

    kind: Kind
    title: Title
    prompt: Words
    scene: Digest  # of what the answer depends on
    text: Digest
    rows: Rows = ()  # the options, or the examples to sort
    own_data: bool = False
    repeat: Annotated[int, Meta(ge=0, le=MOST_STEPS)] = 0  # how many earlier questions are alike in all of that


class Posed(Part, frozen=True):
    """A question without its answer."""

    asked: Imprint
    hint: Words = ""
    several: bool = False
    groups: Annotated[tuple[Title, ...], Meta(max_length=MOST_ROWS)] = ()
    may_edit_points: bool = False
    may_change_model: bool = False
    lines: Annotated[int, Meta(ge=1, le=MOST_LINES)] = 4


class AssignedStep(Part, frozen=True):
    scene: Raw
    title: Title = ""
    text: Words = ""
    setup: Setup = field(default_factory=Setup)
    continues: bool = False
    own_data: bool = False
    question: Posed | None = None


class AssignmentFile(Header, forbid_unknown_fields=True, omit_defaults=True):
    title: Title
    steps: Annotated[list[AssignedStep], Meta(min_length=1, max_length=MOST_STEPS)]
    pictures: Pictures = field(default_factory=dict)


class Student(Part, frozen=True):
    name: Name
    number: Name = ""


class Reply(Part, frozen=True):
    asked: Imprint
    response: Typed | Annotated[tuple[bool | Title, ...], Meta(max_length=MOST_ROWS)] = ""
    # The fields that differ from the step's, each whole.
    scene: Annotated[dict[Title, Raw], Meta(max_length=50)] = field(default_factory=dict)
    sample: float | None = None  # a checksum of the student's own points
    changed: Seconds = 0.0


class HandIn(Header, forbid_unknown_fields=True):
    title: Title
    student: Student
    saved: Seconds
    replies: Annotated[list[Reply], Meta(max_length=10 * MOST_STEPS)]  # one for each question, answered or not
