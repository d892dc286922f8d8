"""The point that is being examined in a diagnostic plot: its card, and what the fit would be without it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from regviz import text
from regviz.data.column import Column
from regviz.figures.figure import Chart
from regviz.figures.marks import Callout, Dots, Mark
from regviz.figures.row_names import row_name
from regviz.queries.diagnostics import Shift, Shifted, Spots
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.rows import OtherColumns
from regviz.scene.points import Points
from regviz.scene.state import State
from regviz.text import shortened

_MOST_TEXTS = 3


def examined(state: State) -> int | None:
    """The id of its row, while the panel is on show and the fit rests on it."""
    row_id, data = state.pointer.examined, state.document.data
    if row_id is None or "diagnostics" not in state.view.shown_panels or not state.shows_fit:
        return None
    rows = data.rows_of(np.array([row_id]))
    return row_id if len(rows) and (data.tested is None or not data.tested[rows[0]]) else None


def wants(state: State) -> list[Query[Any]]:
    document, points = state.document, state.document.points
    if (row_id := examined(state)) is None:
        return []
    unread = any(column.variable.levels is not None and column.values is None for column in points.frame.columns)
    source = points.frame.source if unread and points.roles.label is None else None
    return [Shifted(state.model, document.data, row_id), *([OtherColumns(source)] if source else [])]


def card(state: State, results: Results, chart: Chart, spots: Spots) -> list[Mark]:
    dots, row_id, points = chart.keyed().get("points"), examined(state), state.document.points
    if row_id is None or not isinstance(dots, Dots) or dots.ids is None:
        return []
    for row in np.flatnonzero(dots.ids == row_id).tolist():
        at, name = (np.asarray(dots.x)[row], np.asarray(dots.y)[row]), row_name(points, row_id, in_full=True)
        texts = [] if points.roles.label else _texts(points, row_id, results.value(OtherColumns) or ())
        value = "infinite" if np.isinf(spots.y[row]) else text.rounded(spots.y[row])
        lines = (name if points.roles.label else name.capitalize(), *texts, f"{chart.figure.y.label}: {value}")
        return [Dots(*at, "ink", 16, hollow=True), Callout(*at, lines)]
    return []


def _texts(points: Points, row_id: int, from_file: Sequence[Column]) -> list[str]:
    """The row's text cells, those that best tell it from the others first."""
    row, read = int(points.frame.rows_of(np.array([row_id]))[0]), {column.place: column for column in from_file}
    columns = (c if c.values is not None else read.get(c.place, c) for c in points.frame.columns)
    cells = [(c.variable, c.values[row]) for c in columns if c.values is not None and row < len(c.values)]
    texts = [(variable, code) for variable, code in cells if variable.levels and not np.isnan(code)]
    texts.sort(key=lambda cell: -len(cell[0].levels or ()))
    return [f"{shortened(v.name, 16)}: {shortened(v.shown(code), 32)}" for v, code in texts[:_MOST_TEXTS]]


def sentence(state: State, results: Results) -> str:
    if examined(state) is None:
        return ""
    if (shift := results.value(Shifted)) is None:
        return results.refusal(Shifted) or ""
    name = shortened(row_name(state.document.points, results.query(Shifted).row_id), 24)
    if np.isnan(shift.after):
        return f"Without {name}, there is no prediction there."
    if shift.term is None:
        return f"Without {name}, the prediction there goes from {_from_to(shift)}."
    return f"Without {name}, the coefficient of {shortened(shift.term, 20)} moves most: {_from_to(shift)}."


def _from_to(shift: Shift) -> str:
    """With enough digits to tell the two apart."""
    for digits in range(3, 8):
        before, after = (text.number(value, digits).replace("-", "−") for value in (shift.before, shift.after))
        if before != after:
            break
    return f"{before} to {after}"
