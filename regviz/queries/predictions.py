"""Predictions for what the user has typed or opened, in the table's own columns."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data.frame import Frame
from regviz.data.new_rows import inputs_for, places_for, rows_in, source_variables, sources, typed_value
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.models.base import Model
from regviz.models.inference.predictions import Predictions, predicted
from regviz.queries.fits import Fitted
from regviz.queries.inference import Calibrated
from regviz.queries.query import Ask, Query
from regviz.scene.document import Document
from regviz.scene.points import Points


@dataclass(frozen=True, eq=False)
class Forecast:
    variables: list[Variable]  # the columns that the inputs use
    rows: Floats  # of those
    places: Floats  # the same rows, as they are plotted
    found: Predictions


@dataclass(frozen=True)
class UsualRow(Query[tuple[float, ...]]):
    """Each column's middle value, which unlike a mean is always one of its levels."""

    points: Points

    def run(self, ask: Ask) -> tuple[float, ...]:
        usage = self.points.usage
        columns = (source.values[usage.rows] for source in sources(usage))
        return tuple(float(np.quantile(column, 0.5, method="lower")) if len(column) else np.nan for column in columns)


def typed_row(points: Points, typed: tuple[tuple[str, str], ...], ask: Ask) -> Floats:
    """A column for which nothing that it can read was typed has its usual value."""
    row, given = list(ask(UsualRow(points))), dict(typed)
    for index, variable in enumerate(source_variables(points.usage)):
        with suppress(InputError, KeyError):
            row[index] = typed_value(given[variable.name], variable, points.sample)
    return np.array([row])


def _forecast(model: Model, points: Points, rows: Floats, ask: Ask) -> Forecast:
    usage, data = points.usage, points.sample
    if not data.n:
        raise InputError("There are no points to predict from.")
    found = predicted(ask(Fitted(model, data)), inputs_for(usage, data, rows))
    return Forecast(source_variables(usage), rows, places_for(usage, data, rows), found)


@dataclass(frozen=True)
class TypedForecast(Query[Forecast]):
    model: Model
    points: Points
    typed: tuple[tuple[str, str], ...]

    def run(self, ask: Ask) -> Forecast:
        return _forecast(self.model, self.points, typed_row(self.points, self.typed, ask), ask)


@dataclass(frozen=True)
class RowsRead(Query[Floats]):
    table: Frame
    variables: tuple[Variable, ...]

    def run(self, ask: Ask) -> Floats:
        return rows_in(self.table, self.variables)


@dataclass(frozen=True)
class TableForecast(Query[Forecast]):
    batch = True
    model: Model
    points: Points
    table: Frame

    def run(self, ask: Ask) -> Forecast:
        rows = ask(RowsRead(self.table, tuple(source_variables(self.points.usage))))
        return _forecast(self.model, self.points, rows, ask)


def reads_backwards(document: Document) -> bool:
    return document.data.d == 1 and document.data.inputs[0].levels is None


def asked(model: Model, document: Document, mode: str) -> TypedForecast | TableForecast | Calibrated | None:
    points, inquiry = document.points, document.inquiry
    if mode == "rows":
        return None if inquiry.rows is None else TableForecast(model, points, inquiry.rows)
    if inquiry.output and reads_backwards(document):
        with suppress(InputError):  # it was typed for another y
            return Calibrated(model, document.data, document.data.output.read(inquiry.output))
    return TypedForecast(model, points, inquiry.typed)


def as_typed(variable: Variable, value: float) -> str:
    return text.UNDEFINED if np.isnan(value) else variable.shown(value, 8)
