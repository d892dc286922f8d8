"""The shape of a .regviz file of the current version. msgspec checks a file against these types."""

from typing import Annotated, Literal

from msgspec import Meta, Raw, Struct

from regviz.arrays import LARGEST_VALUE
from regviz.models.traits import MOST_INPUTS
from regviz.scene.veils import MOST_VEILS

VERSION = 2
MOST_POINTS, MOST_COLUMNS = 5_000_000, 5_000
MOST_CALLOUTS, LONGEST_CALLOUT = 20, 200
MOST_TITLES, LONGEST_TITLE = 100, 200

Value = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
Values = Annotated[list[Value], Meta(max_length=MOST_POINTS)]
Weights = Annotated[list[Annotated[float, Meta(gt=0, le=1e120)]], Meta(max_length=MOST_POINTS)]
Text = Annotated[str, Meta(max_length=100_000)]
CurveTitle = Annotated[str, Meta(max_length=60)]
Setting = bool | int | float | str | list[float | list[float]] | dict[str, float] | None
Settings = dict[str, Setting]


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


Place = Annotated[int, Meta(ge=0, le=MOST_POINTS)]  # of a row or a column, from 0
Runs = list[tuple[Annotated[int, Meta(ge=0, le=10**12)], Place]]  # of consecutive numbers: the first, and how many


class ColumnRecord(Record):
    name: Text
    values: Annotated[list[Value | None], Meta(max_length=MOST_POINTS)]
    date: bool = False
    edited: Runs = []  # rows
    levels: list[str] | None = None  # for text; the values are places among these
    coded: Runs = []  # rows whose value is a missing-value code
    written: "ColumnRecord | None" = None  # a column of numbers as text


Columns = Annotated[list[ColumnRecord], Meta(min_length=1, max_length=MOST_COLUMNS)]
Role = Place | Text  # a column, or an expression
Inputs = Annotated[list[Role], Meta(min_length=1, max_length=MOST_INPUTS)]


class RolesRecord(Record):
    inputs: Inputs
    output: Role
    where: Role | None = None
    group: Role | None = None
    label: Role | None = None
    folds: Role | None = None
    test: Role | None = None
    weight: Role | None = None
    error: Role | None = None
    absolute: bool = False


class ExcludedRecord(Record):
    reason: Text
    rows: Runs


class SourceRecord(Record):
    file: Text  # from the scene's folder
    sha256: Text
    reading: dict[str, bool | int | str] = {}


class SketchRecord(Record):
    x: Values
    y: Values


class GeneratorRecord(Record):
    settings: Settings
    sketch: SketchRecord | None = None


class ValidationRecord(Record):
    scheme: Literal["hold-out", "k-fold", "leave-one-out", "forward", "given", "test-rows"] | None = None
    settings: Settings = {}
    folds: list[Annotated[int, Meta(ge=-1, le=MOST_POINTS)]] | None = None


class CandidateRecord(Record):
    model: str
    settings: Settings = {}
    tuned: bool = False
    inputs: Inputs | None = None
    title: CurveTitle = ""


class PinRecord(Record):
    model: str
    settings: Settings = {}
    columns: Columns | None = None  # the inputs, then y; None for the scene's own points
    tested: Runs = []  # rows of those columns that were a test set
    weights: Weights | None = None
    error_bars: Literal["relative", "absolute"] | None = None  # if that is what the weights are
    title: CurveTitle = ""


class CalloutRecord(Record):
    text: Annotated[str, Meta(max_length=LONGEST_CALLOUT)]
    row: Place | None = None
    curve: Annotated[str, Meta(max_length=60)] = "fit"
    x: Value = 0.0


class InquiryRecord(Record):
    typed: Annotated[dict[Text, Text], Meta(max_length=1000)] = {}
    output: Text = ""
    columns: Columns | None = None  # of the new rows
    excluded: Annotated[list[ExcludedRecord], Meta(max_length=100)] = []


class FigureRecord(Record):
    settings: Settings = {}
    titles: Annotated[dict[Text, Annotated[str, Meta(max_length=LONGEST_TITLE)]], Meta(max_length=MOST_TITLES)] = {}


class OriginRecord(Record):
    title: Text = ""
    credit: Text = ""
    notes: list[Text] = []
    skipped: Annotated[int, Meta(ge=0)] = 0
    source: SourceRecord | None = None


class TimelineRecord(Record):
    track: Literal["folds", "descent", "training"]
    position: Place


class ViewRecord(Record):
    ranges: list[tuple[Value, Value]] | None = None
    axes: tuple[int, int] | None = None
    held: list[Value] | None = None
    layers: list[str] | None = None
    panels: Annotated[list[str], Meta(max_length=2)] | None = None
    maximised: str | None = None
    stage: Literal["canvas", "coin", "gaussian"] = "canvas"
    options: dict[str, bool | int | float | str] = {}
    timeline: TimelineRecord | None = None
    hidden: Annotated[list[str], Meta(max_length=MOST_VEILS)] = []  # until a click, in this order
    revealed: Place = 0  # how many of those


class SceneRecord(Record):
    """What is left out takes its default. Without columns, the generator or the example gives the points."""

    columns: Columns | None = None
    roles: RolesRecord | None = None  # by default the last column is y, and the others are inputs
    lines: Runs | None = None  # each row's line in the file that it came from; 0 for one that was added
    excluded: Annotated[list[ExcludedRecord], Meta(max_length=100)] = []
    weights: Weights | None = None  # given by hand, one for each row
    locked: bool = False
    keeps_columns: bool = False
    generator: GeneratorRecord | None = None
    example: str | None = None
    origin: OriginRecord | None = None
    model: str = "ols"
    models: dict[str, Settings] = {}
    validation: ValidationRecord | None = None
    scoring: Settings = {}
    compared: Annotated[list[CandidateRecord], Meta(max_length=10_000)] = []
    pins: Annotated[list[PinRecord], Meta(max_length=100)] = []
    callouts: Annotated[list[CalloutRecord], Meta(max_length=MOST_CALLOUTS)] = []
    predict: InquiryRecord | None = None
    hand: list[float] | None = None
    sketch: SketchRecord | None = None
    optimiser: Settings = {}
    coin: Settings = {}
    gaussian: Settings = {}
    figure: FigureRecord | None = None
    view: ViewRecord | None = None


class Header(Struct):
    """What every regviz file of any version starts with."""

    format: str
    version: Annotated[int, Meta(ge=1)]


class SceneFile(Header, forbid_unknown_fields=True):
    scene: Raw  # decoded by the schema of its version
