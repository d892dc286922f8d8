"""Edits: each takes a document and returns a new one."""

from dataclasses import replace

import numpy as np

from regviz.arrays import Floats, Ints, as_sample
from regviz.data.dataset import Dataset
from regviz.data.generators import Generator
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.catalog import entry_for
from regviz.scene.document import Candidate, Document, Origin, Pin
from regviz.selection.simulations import reseeded
from regviz.selection.splits import Scheme

MOST_PINS = 8


def add_points(document: Document, rows: Floats) -> Document:
    """Append rows of (inputs…, y). The other points stay in their folds."""
    data = document.data
    x, y = as_sample(rows[:, :-1], rows[:, -1])
    return replace(
        document,
        data=data.with_points(np.concatenate((data.x, x)), np.concatenate((data.y, y))),
        partition=document.scheme.extended(document.partition, len(rows)),
    )


def rows_of(data: Dataset, points: Ints) -> Floats:
    return np.column_stack((data.x[points], data.y[points]))


def move_points(document: Document, points: Ints, rows: Floats) -> Document:
    data = document.data
    new_x, new_y = as_sample(rows[:, :-1], rows[:, -1])
    if np.array_equal(rows_of(data, points), rows):
        return document
    x, y = data.x.copy(), data.y.copy()
    x[points], y[points] = new_x, new_y
    return replace(document, data=data.with_points(x, y))


def remove_points(document: Document, points: Ints) -> Document:
    if not len(points):
        return document
    data = document.data
    kept = np.ones(data.n, bool)
    kept[points] = False
    return replace(
        document,
        data=data.with_points(data.x.compress(kept, axis=0), data.y[kept]),
        partition=document.scheme.reduced(document.partition, kept),
    )


def clear_points(document: Document) -> Document:
    emptied = remove_points(document, np.arange(document.data.n))
    return replace(emptied, generator=None, origin=Origin(), hand=None)


def with_data(document: Document, data: Dataset, origin: Origin, generator: Generator | None = None) -> Document:
    """Other points altogether. Whatever was placed in the old points' units goes with them."""
    settings = {name: _unplaced(model) for name, model in document.settings.items()}
    compared = tuple(replace(row, model=_unplaced(row.model)) for row in document.compared if not row.tuned)
    opened = replace(
        document,
        data=data,
        partition=document.scheme.split(data.n),
        settings=settings,
        generator=generator,
        origin=origin,
        compared=tuple(dict.fromkeys(compared)),
        pins=(),
        hand=None,
        sketch=Sketch(),
        optimiser=replace(document.optimiser, step_size=None),
    )
    return choose_model(opened, "ols") if data.d > 1 and opened.model.one_input_only else opened


def generate(document: Document, generator: Generator) -> Document:
    """Draw a sample. Redrawing over the same range keeps folds, handles and ghosts."""
    data, before = generator.sample(), document.generator
    if before is None or (before.inputs, before.domain) != (generator.inputs, generator.domain):
        return with_data(document, data, Origin(), generator)
    partition = document.partition if data.n == document.data.n else document.scheme.split(data.n)
    return replace(document, data=data, partition=partition, generator=generator)


def redraw(document: Document) -> Document:
    if (generator := document.generator) is None:
        raise InputError("These points were not generated, so they cannot be drawn again.")
    return generate(document, generator.with_value("seed", (generator.seed + 1) % 2**63))


def choose_model(document: Document, name: str) -> Document:
    return document if name == document.model_name else replace(document, model_name=name, hand=None)


def set_model(document: Document, model: Model, name: str | None = None) -> Document:
    """Change the current model's settings or, given a catalog name, switch to it as well."""
    document = choose_model(document, name or document.model_name)
    if model == document.model:
        return document
    return replace(document, settings={**document.settings, document.model_name: model})


def set_parameter(document: Document, name: str, value: object) -> Document:
    return set_model(document, document.model.with_value(name, value))


def set_scheme(document: Document, scheme: Scheme) -> Document:
    if scheme == document.scheme:
        return document
    return replace(document, scheme=scheme, partition=scheme.split(document.data.n))


def reshuffle(document: Document) -> Document:
    return set_scheme(document, reseeded(document.scheme, (getattr(document.scheme, "seed", 0) + 1) % 2**63))


def pin(document: Document, model: Model | None = None, data: Dataset | None = None) -> Document:
    """Keep a curve as a ghost; the current one by default. The oldest gives way when there are too many."""
    ghost = Pin(model or document.model, data or document.data)
    if not ghost.data.n:
        raise InputError("There is no curve to pin yet: add a point first.")
    return document if ghost in document.pins else replace(document, pins=(*document.pins, ghost)[-MOST_PINS:])


def clear_marks(document: Document) -> Document:
    return replace(document, pins=(), sketch=Sketch())


def stop_by_hand(document: Document) -> Document:
    return document if document.hand is None else replace(document, hand=None)


def keep_for_comparison(document: Document) -> Document:
    if any(row.model == document.model for row in document.compared):
        return document
    return replace(document, compared=(*document.compared, Candidate(document.model_name, document.model)))


def candidate(model: Model, tuned: bool = False) -> Candidate:
    return Candidate(entry_for(model).name, model, tuned)


def _unplaced(model: Model) -> Model:
    """The model with its centres, knots and widths following the data again."""
    placed = [name for name in model.params() if model.follows_data(name) and model.param(name).in_data_units]
    return replace(model, **dict.fromkeys(placed))
