"""Edits: each takes a document and returns a new one."""

from dataclasses import replace

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.generators import Generator
from regviz.data.sample import Sample
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.catalog import entry_for
from regviz.models.traits import Capability
from regviz.scene.defaults import carried_over, only_typed, suitable, with_loss_of
from regviz.scene.document import Annotation, Candidate, Document, Origin, Pin
from regviz.scene.inquiry import Inquiry
from regviz.scene.points import Points
from regviz.scene.schema import LONGEST_CALLOUT, MOST_CALLOUTS
from regviz.scene.scoring import ScoreChoice
from regviz.validation.splits import Given, Scheme

MOST_PINS = 8


def require_unlocked(document: Document) -> None:
    if document.locked:
        raise InputError("These are measurements, so they are locked. To change them, tick Data > Edit the data.")


def add_points(document: Document, rows: Floats) -> Document:
    """Append rows of (inputs…, y). The other points stay in their folds."""
    require_unlocked(document)
    return replace(document, points=document.points.added(rows))


def values_of(data: Sample, ids: Ints) -> Floats:
    """Rows of (inputs…, y)."""
    rows = data.rows_of(ids)
    return np.column_stack((data.places[rows], data.y[rows]))


def move_points(document: Document, ids: Ints, rows: Floats) -> Document:
    """A point that has gone is passed over."""
    require_unlocked(document)
    if len(present := document.data.rows_of(ids)) < len(ids):
        kept = np.isin(ids, document.data.ids[present])
        ids, rows = ids[kept], rows[kept]
    moved = document.points.moved(ids, rows)
    return document if moved is document.points else replace(document, points=moved)


def remove_points(document: Document, ids: Ints) -> Document:
    present = document.data.ids[document.data.rows_of(ids)]
    return replace(document, points=document.points.without(present)) if len(present) else document


def clear_points(document: Document) -> Document:
    data = document.data
    if data.design is not None:
        return with_points(document, Points.holding(Sample.empty()), Origin())
    emptied = Points.holding(data.take(np.empty(0, np.intp)), _own_scheme(document))
    compared = tuple(row for row in document.compared if row.inputs is None)
    unlocked = replace(document, locked=False, keeps_columns=False)
    return replace(unlocked, points=emptied, generator=None, origin=Origin(), hand=None, compared=compared)


def with_points(document: Document, points: Points, origin: Origin, generator: Generator | None = None) -> Document:
    """Other data altogether, with the settings that suit it."""
    opened = replace(in_other_units(document, points), locked=points.measured, keeps_columns=False)
    name = suitable(document.model_name, points.sample)
    opened = replace(opened, figure=replace(document.figure, titles=()), inquiry=Inquiry(), scoring=ScoreChoice())
    return replace(opened, model_name=name, settings=only_typed(document.settings), generator=generator, origin=origin)


def without_points(document: Document) -> Document:
    """What outlasts a change of data."""
    return with_points(document, Points.holding(Sample.empty()), Origin())


def in_other_units(document: Document, points: Points) -> Document:
    """Whatever was placed in the old points' units goes with them."""
    inputs = document.data.width, points.sample.width
    kept = (replace(row, inputs=None) for row in document.compared if not row.tuned)
    return replace(
        document,
        points=points,
        settings={name: carried_over(name, model, *inputs) for name, model in document.settings.items()},
        compared=tuple(dict.fromkeys(replace(row, model=carried_over(row.name, row.model, *inputs)) for row in kept)),
        pins=(),
        callouts=(),
        hand=None,
        sketch=Sketch(),
        optimiser=replace(document.optimiser, step_size=None),
    )


def _own_scheme(document: Document) -> Scheme | None:
    """The scheme, unless it stands for folds that belong to these very points."""
    return None if isinstance(document.scheme, Given) else document.scheme


def generate(document: Document, generator: Generator) -> Document:
    """Draw a sample. Redrawing over the same range keeps settings, folds, handles and ghosts."""
    data, before = generator.sample(), document.generator
    if before is None or (before.inputs, before.domain) != (generator.inputs, generator.domain):
        return with_points(document, Points.holding(data), Origin(), generator)
    return replace(document, points=document.points.redrawn(data), generator=generator)


def redraw(document: Document) -> Document:
    if (generator := document.generator) is None:
        raise InputError("These points were not generated, so they cannot be drawn again.")
    return generate(document, generator.with_value("seed", (generator.seed + 1) % 2**63))


def choose_model(document: Document, name: str) -> Document:
    if name == document.model_name:
        return document
    chosen = replace(document, model_name=name, hand=None)
    return set_model(chosen, with_loss_of(chosen.model, document.model))


def set_model(document: Document, model: Model, name: str | None = None) -> Document:
    """Change the current model's settings or, given a catalog name, switch to it as well."""
    document = choose_model(document, name or document.model_name)
    if model == document.model:
        return document
    hand = None if model.traits.offers(Capability.PARAMETERS) else document.hand  # it may have other parameters now
    return replace(document, settings={**document.settings, document.model_name: model}, hand=hand)


def set_parameter(document: Document, name: str, value: object) -> Document:
    return set_model(document, document.model.with_value(name, value))


def set_scoring(document: Document, scoring: ScoreChoice) -> Document:
    return document if scoring == document.scoring else replace(document, scoring=scoring)


def set_scheme(document: Document, scheme: Scheme) -> Document:
    return document if scheme == document.scheme else replace(document, points=document.points.dealt(scheme))


def reshuffle(document: Document) -> Document:
    return set_scheme(document, document.scheme.reseeded((document.scheme.values().get("seed", 0) + 1) % 2**63))


def pin(document: Document, model: Model | None = None, data: Sample | None = None) -> Document:
    """Keep a curve as a ghost; the current one by default. The oldest gives way when there are too many."""
    ghost = Pin(model or document.model, data or document.data)
    if not ghost.data.n:
        raise InputError("There is no curve to pin yet: add a point first.")
    return document if ghost in document.pins else replace(document, pins=(*document.pins, ghost)[-MOST_PINS:])


def clear_marks(document: Document, stage: str = "canvas") -> Document:
    """Those of the canvas, or of one lab."""
    cleared = replace(document, callouts=tuple(callout for callout in document.callouts if callout.stage != stage))
    if stage == "canvas":
        return replace(cleared, pins=(), sketch=Sketch())
    return replace(cleared, coin=replace(document.coin, pinned=())) if stage == "coin" else cleared


def pin_flips(document: Document) -> Document:
    coin = document.coin
    return replace(document, coin=replace(coin, pinned=(coin.heads, coin.tails)))


def call_out(document: Document, callout: Annotation, replacing: Annotation | None = None) -> Document:
    """With no words it only removes the one that it replaces."""
    kept = tuple(other for other in document.callouts if other != replacing)
    if not (words := " ".join(callout.text.split())[:LONGEST_CALLOUT]):
        return document if kept == document.callouts else replace(document, callouts=kept)
    if len(kept) >= MOST_CALLOUTS:
        raise InputError(f"A scene has room for {MOST_CALLOUTS} call-outs.")
    return replace(document, callouts=(*kept, replace(callout, text=words)))


def stop_by_hand(document: Document) -> Document:
    return document if document.hand is None else replace(document, hand=None)


def keep_for_comparison(document: Document) -> Document:
    if any(map(document.is_current, document.compared)):
        return document
    return replace(document, compared=(*document.compared, Candidate(document.model_name, document.model)))


def candidate(model: Model, tuned: bool = False) -> Candidate:
    return Candidate(entry_for(model).name, model, tuned)
