"""The shape of a .regviz-lesson file. It holds text, numbers and names, and nothing that can run."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct, field

from regviz.scene.schema import Header, Value

FORMAT = "regviz-lesson"
VERSION = 2  # its scenes have the same version
MOST_STEPS = 200
MOST_ROWS = 12  # of options, examples or conditions
MOST_TARGETS = 50
MOST_LINES, LONGEST_ANSWER = 30, 10_000  # of free text: the room for it, and its characters
MOST_PICTURES, MOST_PICTURE_BYTES = 100, 5 * 10**6
PLAYLIST_FORMAT, PLAYLIST_VERSION = "regviz-playlist", 1
MOST_LESSONS = 100  # in a playlist

Title = Annotated[str, Meta(max_length=200)]
Words = Annotated[str, Meta(max_length=5000)]
Share = Annotated[float, Meta(gt=0, le=0.5)]  # of the view's width and height
Tool = Literal["point", "select", "spray", "erase", "probe", "pan"]
Scores = Literal["both", "training", "sse", "none"]
Patch = dict[str, Any]  # a scene, or the part of one that changes
Pictures = Annotated[  # PNG or JPEG, by the name that the text uses
    dict[Title, Annotated[bytes, Meta(max_length=MOST_PICTURE_BYTES)]], Meta(max_length=MOST_PICTURES)
]


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Asking(Part, frozen=True, tag_field="kind", kw_only=True):
    prompt: Words
    hint: Words = ""
    explanation: Words = ""


class PlacePoints(Asking, frozen=True, tag="points"):
    points: Annotated[tuple[tuple[Value, Value], ...], Meta(max_length=MOST_TARGETS)] = ()
    tolerance: Share = 0.03


class SketchFit(Asking, frozen=True, tag="sketch"):
    tolerance: Share = 0.05


class Condition(Part, frozen=True):
    value: Title  # as it is written between braces in text
    at_least: Value | None = None
    at_most: Value | None = None
    otherwise: Words = ""  # said while it does not hold, in place of "too low" or "too high"


class Reach(Asking, frozen=True, tag="condition"):
    conditions: Annotated[tuple[Condition, ...], Meta(max_length=MOST_ROWS)] = ()
    may_edit_points: bool = False
    may_change_model: bool = False  # to another entry of the picker; its settings are always free


class GiveNumber(Asking, frozen=True, tag="number"):
    answer: Value | Title  # a number, or a named value of the solution's scene
    tolerance: Annotated[float, Meta(ge=0, le=1e100)] = 0.01


class Option(Part, frozen=True):
    text: Words
    correct: bool = False
    why: Words = ""  # said when this option is got wrong
    see: Title = ""  # the title of a step that shows why


class Choose(Asking, frozen=True, tag="choice"):
    options: Annotated[tuple[Option, ...], Meta(max_length=MOST_ROWS)] = ()
    several: bool = False


class SortItem(Part, frozen=True):
    text: Words
    group: Title


class Sort(Asking, frozen=True, tag="sort"):
    examples: Annotated[tuple[SortItem, ...], Meta(max_length=MOST_ROWS)] = ()

    @property
    def groups(self) -> list[str]:
        return sorted({example.group for example in self.examples})


class WriteText(Asking, frozen=True, tag="text"):
    """Only a person can mark it. Its explanation is a model answer."""

    lines: Annotated[int, Meta(ge=1, le=MOST_LINES)] = 4  # of room to write in


Question = PlacePoints | SketchFit | Reach | GiveNumber | Choose | Sort | WriteText


class Setup(Part, frozen=True):
    """What a step sets besides its scene."""

    tool: Tool = "select"
    snap: bool = False
    probe: Value | None = None  # the x at which the Probe tool starts
    fold: Annotated[int, Meta(ge=1, le=10**7)] | None = None  # the fold that is held out at first
    controls: Annotated[tuple[Title, ...], Meta(max_length=50)] | None = None  # those that the strip shows
    scores: Scores = "both"
    stay_hidden: Annotated[tuple[Title, ...], Meta(max_length=50)] = ()  # veils that no click lifts
    plays_folds: bool = True  # with the fold errors on show, the clicker goes through the folds
    reveals_fit: bool = True  # with no question, a click shows a fit that is switched off or made by hand


class StepRecord(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Without a scene, a step starts from the scene and the setup of the one before."""

    title: Title = ""
    text: Words = ""
    scene: Patch | None = None
    changes: Patch = {}
    setup: Patch = {}
    question: Question | None = None
    solution: Patch | None = None  # changes to the scene that show the answer
    continues: bool = False  # the step before: it keeps that title and number, and its text goes under that text
    notes: Words = ""  # for the speaker


Boxes = dict[str, str | bool]  # what stands in each box of a form, by the name of its field


class TypedForm(Part, frozen=True):
    """A question as it was typed."""

    boxes: Boxes = {}
    rows: Annotated[tuple[Boxes, ...], Meta(max_length=MOST_TARGETS)] = ()


class DraftRecord(Struct, forbid_unknown_fields=True):
    """A step of an unfinished lesson."""

    scene: Raw
    solution: Raw  # a whole scene, or null
    title: str
    text: str
    setup: Setup
    kind: Literal["none", "points", "sketch", "condition", "number", "choice", "sort", "text"]
    prompt: str
    hint: str
    explanation: str
    forms: dict[str, TypedForm]
    continues: bool = False
    notes: str = ""


class LessonFile(Header, forbid_unknown_fields=True, omit_defaults=True):
    title: Title
    steps: Annotated[list[Raw], Meta(max_length=MOST_STEPS)]  # decoded one by one, so that a fault names its step
    summary: Words = ""
    cover: Annotated[int, Meta(ge=1)] = 1  # the step that the gallery pictures
    draft: bool = False  # unfinished: its steps hold what was typed, and only the editor opens it
    recap: Words = ""  # what the summary at its end says
    pictures: Pictures = field(default_factory=dict)


class PlaylistFile(Header, forbid_unknown_fields=True, omit_defaults=True):
    """It has the suffix of a lesson, and opens in the same ways."""

    title: Title
    lessons: Annotated[list[Title | LessonFile], Meta(min_length=1, max_length=MOST_LESSONS)]  # a slug is a built-in
    summary: Words = ""
