"""Between scenes and their records in a file."""

from dataclasses import replace
from typing import Any, cast

import msgspec
import numpy as np
from numpy.typing import NDArray

from regviz.data.dataset import Dataset, Variable
from regviz.data.examples import EXAMPLES
from regviz.data.generators import Generator
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.labs.settings import Coin, Gaussian, Optimiser
from regviz.models.base import Model
from regviz.models.catalog import entry_for, entry_named
from regviz.params import Declared
from regviz.scene import scenes, schema
from regviz.scene.document import Candidate, Origin, Pin
from regviz.scene.scenes import Scene
from regviz.scene.view import View, drawable
from regviz.selection.splits import SCHEMES, Folds
from regviz.work import blocks


def record_of(scene: Scene) -> schema.SceneRecord:
    """A record to encode. Its long lists are JSON already, so it cannot be read back without decoding."""
    document, view = scene.document, scene.view
    generator, origin = document.generator, document.origin
    return schema.SceneRecord(
        columns=_columns(document.data),
        generator=schema.GeneratorRecord(generator.values(), _sketch_record(generator.sketch)) if generator else None,
        origin=schema.OriginRecord(origin.title, origin.credit, list(origin.notes), origin.skipped),
        model=document.model_name,
        # Every setting is written, so that a later change of default cannot change a saved scene.
        models={name: document.model_for(name).values() for name in {*document.settings, document.model_name}},
        validation=schema.ValidationRecord(
            cast(Any, document.scheme.name), document.scheme.values(), _encoded(document.partition.labels)
        ),
        compared=[schema.CandidateRecord(row.name, row.model.values(), row.tuned) for row in document.compared],
        pins=[
            schema.PinRecord(
                entry_for(pin.model).name,
                pin.model.values(),
                None if pin.data is document.data else _columns(pin.data),
            )
            for pin in document.pins
        ],
        hand=None if document.hand is None else list(document.hand),
        sketch=_sketch_record(document.sketch),
        optimiser=document.optimiser.values(),
        coin=document.coin.values(),
        gaussian=document.gaussian.values(),
        view=schema.ViewRecord(
            list(view.ranges),
            view.axes,
            list(view.held),
            sorted(view.layers),
            list(view.panels),
            view.maximised,
            cast(Any, view.stage),
            dict(view.options),
        ),
    )


def scene_of(record: schema.SceneRecord) -> Scene:
    """The scene of a decoded record, or an InputError that says what does not hold together."""
    generator = None
    if record.generator:
        generator = _with_settings(Generator(sketch=_sketch(record.generator.sketch)), record.generator.settings)
    start = _starting_points(record, generator)
    data = start.document.data
    if generator and generator.inputs != data.d:
        raise InputError("The generator and the points differ in their number of inputs.")

    validation = record.validation or schema.ValidationRecord()
    scheme = _with_settings(SCHEMES[validation.scheme](), validation.settings)
    pins = tuple(
        Pin(_model(pin.model, pin.settings), _dataset(pin.columns) if pin.columns else data) for pin in record.pins
    )
    if any(pin.data.d != data.d for pin in pins):
        raise InputError("A pinned curve and the points differ in their number of inputs.")
    origin = record.origin
    document = replace(
        start.document,
        partition=(scheme if validation.folds is None else Folds(np.array(validation.folds, int))).split(data.n),
        scheme=scheme,
        model_name=entry_named(record.model).name,
        settings={entry_named(name).name: _model(name, settings) for name, settings in record.models.items()},
        generator=generator,
        origin=Origin(origin.title, origin.credit, tuple(origin.notes), origin.skipped)
        if origin
        else start.document.origin,
        compared=tuple(
            Candidate(entry_named(row.model).name, _model(row.model, row.settings), row.tuned)
            for row in record.compared
        ),
        pins=pins,
        hand=None if record.hand is None else tuple(record.hand),
        sketch=_sketch(record.sketch),
        optimiser=_with_settings(Optimiser(), record.optimiser),
        coin=_with_settings(Coin(), record.coin),
        gaussian=_with_settings(Gaussian(), record.gaussian),
    )
    return Scene(document, _view(record.view or schema.ViewRecord(), start.view, data.d))


def _starting_points(record: schema.SceneRecord, generator: Generator | None) -> Scene:
    if record.columns:
        return scenes.with_data(scenes.blank(), _dataset(record.columns), Origin())
    if record.example is not None:
        if record.example not in EXAMPLES:
            raise InputError(f"There is no example '{record.example}'.")
        return scenes.with_example(scenes.blank(), EXAMPLES[record.example])
    return scenes.with_generator(scenes.blank(), generator) if generator else scenes.blank()


def _view(record: schema.ViewRecord, default: View, inputs: int) -> View:
    view = View(
        default.ranges if record.ranges is None else tuple(drawable(*span) for span in record.ranges),
        record.axes or default.axes,
        default.held if record.held is None else tuple(record.held),
        default.layers if record.layers is None else frozenset(record.layers),
        default.panels if record.panels is None else tuple(dict.fromkeys(record.panels)),
        record.maximised,
        record.stage,
        record.options,
    )
    across, up = view.axes
    if not (len(view.ranges) == len(view.held) == inputs + 1 and 0 <= across < inputs and 0 <= up <= inputs):
        raise InputError("The view and the points differ in their number of columns.")
    if across == up:
        raise InputError("The view has one column on both axes.")
    return view


def _with_settings(start: Declared, settings: schema.Settings) -> Any:
    for name, value in settings.items():
        param = start.param(name)
        if value is None and not start.follows_data(name):
            param.clean(name, value)
    return replace(start, **settings)


def _model(name: str, settings: schema.Settings) -> Model:
    model: Model = _with_settings(entry_named(name).model, settings)
    return model


def _columns(data: Dataset) -> list[schema.ColumnRecord]:
    return [
        schema.ColumnRecord(variable.name, _encoded(data.column(index)), variable.is_date)
        for index, variable in enumerate(data.variables)
    ]


def _dataset(columns: list[schema.ColumnRecord]) -> Dataset:
    if len({len(column.values) for column in columns}) > 1:
        raise InputError("The columns differ in length.")
    *inputs, output = (Variable(column.name, column.date) for column in columns)
    *x, y = (np.array(column.values, float) for column in columns)
    return Dataset(np.column_stack(x), y, tuple(inputs), output)


def _encoded(values: NDArray[Any]) -> Any:
    """A JSON list, encoded in blocks so that a long one never keeps other threads waiting."""
    parts = [msgspec.json.encode(values[rows].tolist())[1:-1] for rows in blocks(len(values), 20_000)]
    return msgspec.Raw(b"[" + b",".join(parts) + b"]")


def _sketch_record(sketch: Sketch) -> schema.SketchRecord | None:
    return schema.SketchRecord(list(sketch.x), list(sketch.y)) if sketch.x else None


def _sketch(record: schema.SketchRecord | None) -> Sketch:
    if record is None:
        return Sketch()
    if len(record.x) != len(record.y) or record.x != sorted(record.x):
        raise InputError("A sketch needs a y for each x, and must run from left to right.")
    return Sketch(tuple(record.x), tuple(record.y))
