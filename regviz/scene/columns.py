"""Edits of how a table is used: its roles, its excluded rows and its cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regviz.arrays import Ints, as_inputs
from regviz.data.frame import Frame
from regviz.data.naming import read_expression
from regviz.data.roles import OPTIONAL_ROLES, Roles
from regviz.data.usage import require_rows
from regviz.data.weighing import HEAVIEST
from regviz.errors import InputError
from regviz.expressions.tree import Expression
from regviz.scene import edits
from regviz.scene.defaults import suitable
from regviz.scene.document import Candidate, Document
from regviz.scene.points import Points
from regviz.validation.splits import Given, Scheme, TestRows, usual_scheme


def typed_roles(frame: Frame, roles: Roles, inputs: Sequence[str] = (), **others: str | None) -> Roles:
    """With some roles set from text. None leaves a role as it is, and an empty text clears an optional one."""
    chosen: dict[str, Any] = {}
    for role, typed in others.items():
        if typed is not None:
            clears = role in OPTIONAL_ROLES and isinstance(typed, str) and not typed.strip()
            chosen[role] = None if clears else read_expression(frame, typed)
    for role, other in (("weight", "error"), ("error", "weight")):
        if chosen.get(role):  # it takes the other's place, unless both are asked for
            chosen.setdefault(other, None)
    return replace(roles, inputs=tuple(read_expression(frame, typed) for typed in inputs) or roles.inputs, **chosen)


def with_absolute(roles: Roles, absolute: bool) -> Roles:
    """Takes the error bars as absolute, if asked."""
    if absolute and roles.error is None:
        raise InputError("Only error bars can be absolute. Say which column holds them.")
    return replace(roles, absolute=True) if absolute else roles


def with_roles(document: Document, roles: Roles) -> Document:
    """The same rows, edits and folds, seen another way."""
    if roles == (before := document.points.roles):
        return document
    points = document.points.with_roles(roles)
    require_rows(points.usage)
    if (scheme := _following(document, points)) != points.scheme:
        points = points.dealt(scheme)
    origin = replace(document.origin, notes=points.usage.notes)
    if (roles.inputs, roles.output) == (before.inputs, before.output):
        return replace(_refitted(document, points), origin=origin)
    name = document.model_name
    if points.sample.width > document.data.width or len(roles.inputs) > len(before.inputs):
        name = suitable(name, points.sample)
    switched = edits.in_other_units(document, points)
    compared = _with_own_inputs(document, points.roles) if points.measured else switched.compared
    return replace(switched, model_name=name, generator=None, origin=origin, compared=compared)


def _following(document: Document, points: Points) -> Scheme:
    """A new split is put to use, and a scheme that was only the usual one follows the inputs."""
    before, roles, usual = document.points.roles, points.roles, usual_scheme(points.sample)
    for role, scheme in (("test", TestRows()), ("folds", Given())):
        if getattr(roles, role) not in (None, getattr(before, role)):
            return scheme
        if getattr(roles, role) is None and document.scheme == scheme:
            return usual
    if document.scheme == usual_scheme(document.data) and roles.inputs != before.inputs:
        return usual
    return document.scheme


def _with_own_inputs(document: Document, roles: Roles) -> tuple[Candidate, ...]:
    """Compared models keep the inputs that they had. What was tuned for another output goes."""
    before, rows = document.points.roles, []
    for row in document.compared:
        inputs = row.inputs or before.inputs
        if roles.output not in inputs and not (row.tuned and roles.output != before.output):
            rows.append(replace(row, inputs=None if inputs == roles.inputs else inputs))
    return tuple(dict.fromkeys(rows))


def take_up(document: Document, row: Candidate) -> Document:
    """Make a compared model the current one, with its inputs."""
    roles = document.points.roles
    return edits.set_model(with_roles(document, replace(roles, inputs=row.inputs or roles.inputs)), row.model, row.name)


def with_split(document: Document, scheme: Scheme, expression: Expression | None = None) -> Document:
    """Another scheme, and the column that it goes by, if any. One that is no longer used is no longer saved."""
    points = document.points
    if points.measured or expression is not None:
        split = {"folds": None, "test": None, "test" if isinstance(scheme, TestRows) else "folds": expression}
        document = with_roles(document, replace(points.roles, **split))  # type: ignore[arg-type]
    return edits.set_scheme(document, scheme)


def exclude(document: Document, ids: Ints) -> Document:
    return with_frame(document, document.points.frame.excluding(ids))


def restore(document: Document, ids: Ints) -> Document:
    points = document.points
    restored = with_frame(document, points.frame.restoring(ids))
    if restored is document and len(rows := points.frame.rows_of(ids)) and (why := points.usage.why_unused(rows[0])):
        filtered = points.usage.filtered is not None and points.usage.filtered[rows[0]]
        raise InputError(f"{why}. {'Change the filter' if filtered else 'Give it one'} to use this row.")
    return restored


def weigh(document: Document, ids: Ints, weight: float) -> Document:
    """By hand. It multiplies any weight from a column, and zero excludes the points."""
    if not weight:
        return exclude(document, ids)
    if not 1 / HEAVIEST <= weight <= HEAVIEST:
        raise InputError(f"A weight must be 0, or from {1 / HEAVIEST:f} to {HEAVIEST:,.0f}.")
    return with_frame(document, document.points.frame.weighing(ids, weight))


def scale_weights(document: Document, ids: Ints, factor: float) -> Document:
    frame = document.points.frame
    return with_frame(document, frame.weighing(ids, np.clip(frame.weights_of(ids) * factor, 1 / HEAVIEST, HEAVIEST)))


def set_cell(document: Document, row_id: int, column: int, typed: str) -> Document:
    edits.require_unlocked(document)
    frame, ids = document.points.frame.reading([column]), np.array([row_id])
    if not len(frame.rows_of(ids)):
        return document
    variable = frame.columns[column].variable
    return with_frame(document, frame.with_cells(ids, {column: as_inputs([variable.read(typed)], variable.name)[0]}))


def keeping_columns(document: Document, keeps: bool) -> Document:
    frame = document.points.frame
    return replace(with_frame(document, frame.reading_all()) if keeps else document, keeps_columns=keeps)


def with_frame(document: Document, frame: Frame) -> Document:
    if (points := document.points.with_frame(frame)) is document.points:
        return document
    noted = points.frame.source is not None and points.sample.n != document.data.n
    origin = replace(document.origin, notes=points.usage.notes) if noted else document.origin
    return replace(_refitted(document, points), origin=origin)


def rejoined(document: Document) -> Document:
    """With the other columns of its table in reach again. Raises InputError if the file is gone or has changed."""
    frame, link = document.points.frame, document.origin.link
    if frame.source is not None or link is None or document.keeps_columns:
        return document
    return replace(document, points=document.points.with_frame(link.rejoined(frame)))


def _refitted(document: Document, points: Points) -> Document:
    """A level that comes or goes changes the number of weights, and so ends a fit by hand."""
    return replace(document, points=points, hand=document.hand if points.sample.width == document.data.width else None)
