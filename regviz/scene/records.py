"""Between scenes and their records in a file."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from msgspec import structs

from regviz.data.examples import EXAMPLES
from regviz.data.frame import Frame
from regviz.data.generators import Generator
from regviz.data.roles import Roles, framed
from regviz.data.sample import Sample
from regviz.data.sketch import Sketch
from regviz.data.tables import ReadOptions
from regviz.data.usage import usage_of
from regviz.errors import InputError
from regviz.likelihood.settings import Coin, Gaussian
from regviz.models.base import Model
from regviz.models.catalog import entry_for, entry_named
from regviz.optimise.settings import Optimiser
from regviz.params import Declared
from regviz.scene import scenes, schema
from regviz.scene.defaults import usual_model
from regviz.scene.document import Annotation, Candidate, Document, Origin, Pin
from regviz.scene.figure_settings import FigureSettings
from regviz.scene.frame_records import (
    SavedColumns,
    encoded,
    expression_of,
    frame_of,
    roles_of,
    row_records,
    sample_of,
    sample_records,
    weights_of,
)
from regviz.scene.inquiry import Inquiry
from regviz.scene.links import EXAMPLES_FOLDER, Link
from regviz.scene.panels import PANELS, SWITCHED_LAYERS
from regviz.scene.points import Points
from regviz.scene.scenes import Scene
from regviz.scene.scoring import ScoreChoice
from regviz.scene.timeline import Timeline
from regviz.scene.veils import Veils
from regviz.scene.view import View, drawable
from regviz.validation.splits import SCHEMES, usual_scheme

D = TypeVar("D", bound=Declared)


def record_of(scene: Scene, folder: Path | None = None) -> schema.SceneRecord:
    """A record to encode. Its long lists are JSON already, so it cannot be read back without decoding.

    Given the folder that it is for, it says where its table lies from there.
    """
    document, view, timeline = scene.document, scene.view, scene.view.timeline
    generator, origin, scheme = document.generator, document.origin, document.scheme
    saved = SavedColumns(document.points.frame.reading(document.saved_columns), document.saved_columns)
    lines, excluded = row_records(document.points.frame)
    source = _source_record(origin.link, folder) if origin.link and folder else None
    return schema.SceneRecord(
        columns=saved.records(),
        roles=saved.roles(document.points.roles),
        lines=lines,
        excluded=excluded,
        weights=None if (weights := document.points.frame.weights) is None else encoded(weights),
        locked=document.locked,
        keeps_columns=document.keeps_columns,
        generator=schema.GeneratorRecord(generator.values(), _sketch_record(generator.sketch)) if generator else None,
        origin=schema.OriginRecord(origin.title, origin.credit, list(origin.notes), origin.skipped, source),
        model=document.model_name,
        # Every setting is written, so that a later change of default cannot change a saved scene.
        models={name: document.model_for(name).values() for name in {*document.settings, document.model_name}},
        validation=schema.ValidationRecord(
            cast(Any, scheme.name), scheme.values(), None if scheme.reads_points else encoded(document.partition.labels)
        ),
        scoring=document.scoring.values(),
        compared=[
            schema.CandidateRecord(
                row.name,
                row.model.values(),
                row.tuned,
                (row.inputs and list(map(saved.role, row.inputs))) or None,
                title=row.title,
            )
            for row in document.compared
        ],
        pins=[_pin_record(pin, document) for pin in document.pins],
        callouts=[record for callout in document.callouts for record in _callout_records(callout, document)],
        predict=_inquiry_record(document),
        hand=None if document.hand is None else list(document.hand),
        sketch=_sketch_record(document.sketch),
        optimiser=document.optimiser.values(),
        coin=document.coin.values(),
        gaussian=document.gaussian.values(),
        figure=_figure_record(document.figure),
        view=schema.ViewRecord(
            list(view.ranges),
            view.axes,
            list(view.held),
            sorted(view.layers),
            list(view.panels),
            view.maximised,
            cast(Any, view.stage),
            view.options,
            schema.TimelineRecord(cast(Any, timeline.track), timeline.position) if timeline.track else None,
            [*view.veils.names, *view.veils.fixed],
            view.veils.lifted,
        ),
    )


def scene_of(record: schema.SceneRecord, folder: Path | None = None) -> Scene:
    """The scene of a decoded record, or an InputError that says what does not hold together."""
    generator = None
    if record.generator:
        generator = _with_settings(Generator(sketch=_sketch(record.generator.sketch)), record.generator.settings)
    frame, roles, origin = _data(record, generator)
    frame = replace(frame, weights=weights_of(record.weights, frame.n))
    if generator and generator.inputs != len(roles.inputs):
        raise InputError("The generator and the points differ in their number of inputs.")
    points = _dealt(frame, roles, record.validation or schema.ValidationRecord())
    data = points.sample

    def model(name: str, settings: schema.Settings) -> Model:
        return _with_settings(usual_model(entry_named(name).name, data.width), settings)

    def candidate(row: schema.CandidateRecord) -> Candidate:
        inputs = tuple(expression_of(frame, role) for role in row.inputs) if row.inputs else None
        return Candidate(entry_named(row.model).name, model(row.model, row.settings), row.tuned, inputs, row.title)

    pins = tuple(Pin(model(pin.model, pin.settings), sample_of(pin, data), pin.title) for pin in record.pins)
    if saved := record.origin:
        link = _link(saved.source, folder) if saved.source and folder else None
        origin = Origin(saved.title, saved.credit, tuple(saved.notes), saved.skipped, link)
    settings = {entry_named(name).name: model(name, values) for name, values in record.models.items()}
    document = Document(
        points,
        model_name=entry_named(record.model).name,
        settings={name: chosen for name, chosen in settings.items() if chosen != usual_model(name, data.width)},
        generator=generator,
        origin=origin,
        scoring=_with_settings(ScoreChoice(), record.scoring),
        compared=tuple(map(candidate, record.compared)),
        pins=pins,
        callouts=tuple(_callout(callout, frame) for callout in record.callouts),
        inquiry=_inquiry(record.predict or schema.InquiryRecord()),
        hand=None if record.hand is None else tuple(record.hand),
        sketch=_sketch(record.sketch),
        optimiser=_with_settings(Optimiser(), record.optimiser),
        coin=_with_settings(Coin(), record.coin),
        gaussian=_with_settings(Gaussian(), record.gaussian),
        figure=_figure(record.figure or schema.FigureRecord()),
        locked=record.locked,
        keeps_columns=record.keeps_columns,
    )
    return Scene(document, _view(record.view or schema.ViewRecord(), _usual_view(record, document), document))


def _inquiry_record(document: Document) -> schema.InquiryRecord | None:
    """Of the new rows too, only the columns in use are saved."""
    inquiry, names = document.inquiry, [document.points.frame.names[index] for index in document.saved_columns]
    if inquiry == Inquiry():
        return None
    columns, excluded = [], []
    if (rows := inquiry.rows) is not None:
        kept = tuple(rows.columns[index] for index in inquiry.columns_among(names))
        columns = SavedColumns(replace(rows, columns=kept).reading_all(), range(len(kept))).records()
        excluded = row_records(rows)[1]
    return schema.InquiryRecord(
        {n: v for n, v in inquiry.typed if n in names}, inquiry.output, columns or None, excluded
    )


def _inquiry(record: schema.InquiryRecord) -> Inquiry:
    rows = frame_of(record.columns, None, record.excluded) if record.columns else None
    return Inquiry(tuple(record.typed.items()), record.output, rows)


def _data(record: schema.SceneRecord, generator: Generator | None) -> tuple[Frame, Roles, Origin]:
    if record.columns:
        frame = frame_of(record.columns, record.lines, record.excluded)
        return frame, roles_of(frame, record.roles), Origin()
    if record.example is not None:
        if record.example not in EXAMPLES:
            raise InputError(f"There is no example '{record.example}'.")
        opened = _example(record.example)
        frame = opened.points.frame
        return frame, roles_of(frame, record.roles) if record.roles else opened.points.roles, opened.origin
    return *framed(generator.sample() if generator else Sample.empty()), Origin()


@lru_cache(maxsize=4)
def _example(name: str) -> Document:
    """Every step of a lesson may name it."""
    return scenes.with_example(scenes.blank(), EXAMPLES[name]).document


def _dealt(frame: Frame, roles: Roles, record: schema.ValidationRecord) -> Points:
    kind = SCHEMES[record.scheme] if record.scheme else type(usual_scheme(usage_of(frame, roles).sample))
    labels = None if record.folds is None else np.array(record.folds, np.intp)
    return Points.of(frame, roles, _with_settings(kind(), record.settings), labels)


def _pin_record(pin: Pin, document: Document) -> schema.PinRecord:
    points = () if pin.data is document.data else sample_records(pin.data)
    return structs.replace(schema.PinRecord(entry_for(pin.model).name, pin.model.values(), *points), title=pin.title)


def _callout_records(callout: Annotation, document: Document) -> list[schema.CalloutRecord]:
    """None for a point that has gone."""
    if callout.row is None:
        return [schema.CalloutRecord(callout.text, None, callout.curve, callout.x)]
    rows = document.points.frame.rows_of(np.array([callout.row]))
    return [schema.CalloutRecord(callout.text, row) for row in rows.tolist()]


def _callout(record: schema.CalloutRecord, frame: Frame) -> Annotation:
    if record.row is None:
        return Annotation(record.text, None, record.curve, record.x)
    if record.row >= frame.n:
        raise InputError("A call-out belongs to a row that the points do not have.")
    return Annotation(record.text, int(frame.ids[record.row]))


def _figure_record(figure: FigureSettings) -> schema.FigureRecord | None:
    return None if figure == FigureSettings() else schema.FigureRecord(figure.values(), dict(figure.titles))


def _figure(record: schema.FigureRecord) -> FigureSettings:
    return _with_settings(FigureSettings(titles=tuple(record.titles.items())), record.settings)


def _source_record(link: Link, folder: Path) -> schema.SourceRecord:
    """A path from the scene's folder says no more of this machine than it must."""
    path, file = link.path, link.path.name
    if path.parent != EXAMPLES_FOLDER:
        with suppress(ValueError):  # on another drive
            file = Path(os.path.relpath(path, folder.absolute())).as_posix()
    reading = {name: value for name, value in vars(link.options).items() if value is not None}
    return schema.SourceRecord(file, link.sha256, reading)


def _link(record: schema.SourceRecord, folder: Path) -> Link:
    """A path that starts from a root could name a server, so only its last part is taken."""
    try:
        options = msgspec.convert(record.reading, ReadOptions)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}.") from None
    file = PureWindowsPath(record.file)
    paths = (folder.absolute() / (file.name if file.anchor else record.file), folder / file.name)
    return Link((*paths, EXAMPLES_FOLDER / file.name), options, record.sha256)


def _usual_view(record: schema.SceneRecord, document: Document) -> View:
    view = View().opened_on(document.data)
    if record.columns:
        return view
    if record.example is not None:
        return replace(view, panels=EXAMPLES[record.example].panels or view.panels)
    return scenes.generated_view(view, document.data, document.generator) if document.generator else view


def _view(record: schema.ViewRecord, default: View, document: Document) -> View:
    inputs = document.data.d
    view = View(
        default.ranges if record.ranges is None else tuple(drawable(*span) for span in record.ranges),
        record.axes or default.axes,
        default.held if record.held is None else tuple(record.held),
        default.layers if record.layers is None else frozenset(record.layers),
        default.panels if record.panels is None else tuple(dict.fromkeys(record.panels)),
        record.maximised,
        record.stage,
        Timeline(record.timeline.track, record.timeline.position) if record.timeline else Timeline(),
        Veils.checked(record.hidden, record.revealed),
    )
    for key, value in record.options.items():
        view = view.with_option(key, value)
    panels = {*view.panels, *filter(None, [view.maximised])}
    for noun, unknown in (("layer", view.layers - SWITCHED_LAYERS), ("panel", panels - PANELS.keys())):
        if unknown:
            raise InputError(f"There is no {noun} '{min(unknown)[:60]}'.")
    if view.fold is not None and view.fold >= document.partition.count:
        raise InputError("The view shows a fold that the points do not have.")
    across, up = view.axes
    if not (len(view.ranges) == len(view.held) == inputs + 1 and 0 <= across < inputs and 0 <= up <= inputs):
        raise InputError("The view and the points differ in their number of columns.")
    if across == up:
        raise InputError("The view has one column on both axes.")
    return view


def _with_settings(start: D, settings: schema.Settings) -> D:
    for name, value in settings.items():
        param = start.param(name)
        if value is None and not start.follows_data(name):
            param.clean(name, value)
    return replace(start, **settings)


def _sketch_record(sketch: Sketch) -> schema.SketchRecord | None:
    return schema.SketchRecord(list(sketch.x), list(sketch.y)) if sketch.x else None


def _sketch(record: schema.SketchRecord | None) -> Sketch:
    if record is None:
        return Sketch()
    if len(record.x) != len(record.y) or record.x != sorted(record.x):
        raise InputError("A sketch needs a y for each x, and must run from left to right.")
    return Sketch(tuple(record.x), tuple(record.y))
