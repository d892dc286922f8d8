"""Scenes of format version 1: their shape, which never changes, and the step up to version 2."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, to_builtins

from regviz.errors import InputError
from regviz.scene.panels import PANELS, SWITCHED_LAYERS
from regviz.scene.view import View

Value = Annotated[float, Meta(ge=-1e100, le=1e100)]
Values = Annotated[list[Value], Meta(max_length=5_000_000)]
Text = Annotated[str, Meta(max_length=100_000)]
Settings = dict[str, bool | int | float | str | list[float | list[float]] | None]


class _Record(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class _Column(_Record):
    name: Text
    values: Values
    date: bool = False


_Columns = Annotated[list[_Column], Meta(min_length=2, max_length=51)]


class _Sketch(_Record):
    x: Values
    y: Values


class _Generator(_Record):
    settings: Settings
    sketch: _Sketch | None = None


class _Validation(_Record):
    scheme: Literal["hold-out", "k-fold", "leave-one-out"] = "k-fold"
    settings: Settings = {}
    folds: list[Annotated[int, Meta(ge=-1, le=5_000_000)]] | None = None


class _Candidate(_Record):
    model: str
    settings: Settings = {}
    tuned: bool = False


class _Pin(_Record):
    model: str
    settings: Settings = {}
    columns: _Columns | None = None


class _Origin(_Record):
    title: Text = ""
    credit: Text = ""
    notes: list[Text] = []
    skipped: Annotated[int, Meta(ge=0)] = 0


class _View(_Record):
    ranges: list[tuple[Value, Value]] | None = None
    axes: tuple[int, int] | None = None
    held: list[Value] | None = None
    layers: list[str] | None = None
    panels: Annotated[list[str], Meta(max_length=2)] | None = None
    maximised: str | None = None
    stage: Literal["canvas", "coin", "gaussian"] = "canvas"
    options: dict[str, bool | int | float | str] = {}


class SceneRecord1(_Record):
    columns: _Columns | None = None
    generator: _Generator | None = None
    example: str | None = None
    origin: _Origin | None = None
    model: str = "ols"
    models: dict[str, Settings] = {}
    validation: _Validation | None = None
    compared: Annotated[list[_Candidate], Meta(max_length=10_000)] = []
    pins: Annotated[list[_Pin], Meta(max_length=100)] = []
    hand: list[float] | None = None
    sketch: _Sketch | None = None
    optimiser: Settings = {}
    coin: Settings = {}
    gaussian: Settings = {}
    view: _View | None = None


# By default, however many inputs there were.
_UNSCALED = ("ridge", "lasso", "rbf", "sigmoid", "fourier", "knn", "kernel", "local")
_QUOTED_LABEL = re.compile(r"^((?:Kept|Left out) [^:]*, from line [\d,]+): .*", re.DOTALL)


def upgraded(record: SceneRecord1) -> dict[str, Any]:
    """The same scene as version 2 JSON. What was left to a default that has since changed is written out."""
    scene: dict[str, Any] = to_builtins(record)
    models = {name.strip().lower(): settings for name, settings in scene.get("models", {}).items()}
    scene["models"] = models | {name: {"standardize": False, **models.get(name, {})} for name in _UNSCALED}
    for row in (*scene.get("compared", ()), *scene.get("pins", ())):
        if row["model"].strip().lower() in _UNSCALED:
            row["settings"] = {"standardize": False, **row.get("settings", {})}
    scene["validation"] = {"scheme": "k-fold", **scene.get("validation", {})}
    if record.origin:  # the label of a row that was left out could be a name, from a column that was not chosen
        scene["origin"]["notes"] = [_QUOTED_LABEL.sub(r"\1.", note) for note in record.origin.notes]
    if record.view:
        scene["view"] |= _known_parts(record.view)
    return scene


def _known_parts(view: _View) -> dict[str, Any]:
    """Version 1 passed over a layer, a panel or an option that it did not know. Later versions refuse one."""
    options = {}
    for key, value in view.options.items():
        if is_list := key.startswith("sample-grid.") and key != "sample-grid.parameter":
            value = "; ".join(str(value).replace(",", " ").split())  # a comma is now a decimal mark
        elif key in ("descent.step", "dimensions.n", "dimensions.k") and isinstance(value, float):
            value = int(value) if key == "descent.step" else round(value)
        elif key in ("landscape.across", "landscape.up") and re.fullmatch("[0-9]{1,5}", str(value)):
            value = int(value)
        with suppress(InputError):
            read = View().with_option(key, value).options.get(key, value)
            if is_list or read == value:  # it took no "Weighted" for "weighted", and no "30" for 30
                options[key] = value
    return {
        "options": options,
        "hidden": ["best"] if view.options.get("comparison.choice") == "hidden" else [],
        "layers": view.layers and [name for name in view.layers if name in SWITCHED_LAYERS],
        "panels": view.panels and [name for name in view.panels if name in PANELS],
        "maximised": view.maximised if view.maximised in PANELS else None,
    }
