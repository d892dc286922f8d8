"""The shape of a .regviz file. msgspec checks a file against these types."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from regviz.arrays import LARGEST_VALUE
from regviz.models.base import MOST_INPUTS

VERSION = 1
MOST_POINTS = 5_000_000

Value = Annotated[float, Meta(ge=-LARGEST_VALUE, le=LARGEST_VALUE)]
Values = Annotated[list[Value], Meta(max_length=MOST_POINTS)]
Text = Annotated[str, Meta(max_length=100_000)]
Setting = bool | int | float | str | list[float | list[float]] | None
Settings = dict[str, Setting]


class Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class ColumnRecord(Record):
    name: Text
    values: Values
    date: bool = False


Columns = Annotated[list[ColumnRecord], Meta(min_length=2, max_length=MOST_INPUTS + 1)]  # inputs, then y


class SketchRecord(Record):
    x: Values
    y: Values


class GeneratorRecord(Record):
    settings: Settings
    sketch: SketchRecord | None = None


class ValidationRecord(Record):
    scheme: Literal["hold-out", "k-fold", "leave-one-out"] = "k-fold"
    settings: Settings = {}
    folds: list[Annotated[int, Meta(ge=-1, le=MOST_POINTS)]] | None = None


class CandidateRecord(Record):
    model: str
    settings: Settings = {}
    tuned: bool = False


class PinRecord(Record):
    model: str
    settings: Settings = {}
    columns: Columns | None = None  # None: the scene's own points


class OriginRecord(Record):
    title: Text = ""
    credit: Text = ""
    notes: list[Text] = []
    skipped: Annotated[int, Meta(ge=0)] = 0


class ViewRecord(Record):
    ranges: list[tuple[Value, Value]] | None = None
    axes: tuple[int, int] | None = None
    held: list[Value] | None = None
    layers: list[str] | None = None
    panels: Annotated[list[str], Meta(max_length=2)] | None = None
    maximised: str | None = None
    stage: Literal["canvas", "coin", "gaussian"] = "canvas"
    options: dict[str, bool | int | float | str] = {}


class SceneRecord(Record):
    """What is left out takes its default. Without columns, the generator or the example gives the points."""

    columns: Columns | None = None
    generator: GeneratorRecord | None = None
    example: str | None = None
    origin: OriginRecord | None = None
    model: str = "ols"
    models: dict[str, Settings] = {}
    validation: ValidationRecord | None = None
    compared: Annotated[list[CandidateRecord], Meta(max_length=10_000)] = []
    pins: Annotated[list[PinRecord], Meta(max_length=100)] = []
    hand: list[float] | None = None
    sketch: SketchRecord | None = None
    optimiser: Settings = {}
    coin: Settings = {}
    gaussian: Settings = {}
    view: ViewRecord | None = None


class Header(Struct):
    """What every regviz file of any version starts with."""

    format: str
    version: Annotated[int, Meta(ge=1)]


class SceneFile(Header, forbid_unknown_fields=True):
    scene: SceneRecord
