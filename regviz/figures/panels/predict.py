"""Predictions with their intervals: for one typed row, for a table of new rows, or backwards from y to x."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data.frame import Frame
from regviz.data.variable import Variable
from regviz.data.writers import Sheet
from regviz.figures.charts import HIDDEN_FIT
from regviz.figures.figure import Chart, Offer, Picture, Tabulation
from regviz.models.inference.calibration import Calibration
from regviz.models.inference.predictions import Bands
from regviz.models.inference.wording import digits_for, ends
from regviz.queries.inference import Calibrated
from regviz.queries.predictions import Forecast, TableForecast, TypedForecast, as_typed, asked
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.sheets import new_rows
from regviz.scene.settings import PredictSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()
_DIGITS = 5
_MEANINGS = {
    "confidence": "The true curve lies in this interval, with 95% confidence.",
    "prediction": "A new point here falls in this interval 95% of the time.",
}


def wants(state: State) -> list[Query[Any]]:
    query = asked(state.model, state.document, state.view.settings(PredictSettings).mode)
    return [query] if query else []


def picture(state: State, results: Results) -> Picture:
    output, offers = state.document.data.output, {"mode": Offer(state.view.settings(PredictSettings).mode)}
    table, notes = None, tuple[str, ...]()
    if (calibration := results.value(Calibrated)) is not None:
        table, notes = _backwards(calibration, results.query(Calibrated).data.inputs[0]), calibration.notes
    elif (forecast := results.value(TypedForecast)) is not None:
        table, notes = _one(forecast, output), _notes(forecast, state)
    elif (forecast := results.value(TableForecast)) is not None:
        table, notes = _many(forecast, output, results.query(TableForecast).table), _notes(forecast, state)
    if table is None or results.refusal() or not state.shows_fit:
        idle = "" if wants(state) else "Open or paste new rows. Their columns are found by name."
        return Picture([Chart.saying(results.refusal() or idle if state.shows_fit else HIDDEN_FIT)], offers=offers)
    if calibration is not None and "predict" in state.view.veils:  # a veil spares the first column, which has x
        return Picture([Chart()], offers=offers)
    if calibration is None:
        table = replace(table, sheet=partial(new_rows, state.scene))
    return Picture(caption=" ".join(notes), table=table, offers=offers, stale=not results.fresh())


def _notes(forecast: Forecast, state: State) -> tuple[str, ...]:
    found, data = forecast.found, state.document.data
    remarks = (
        found.confidence is None and found.remark,
        data.groups is not None and "This is the fit to all the groups together.",
        data.output.logged and f"As y is logged, the prediction is a median of {data.output.plain_name}.",
    )
    return (*found.notes, *(remark for remark in remarks if remark))


def _in_own_units(bands: Bands, output: Variable) -> Bands:
    return bands.unlogged(output.logged[1]) if output.logged else bands


def _intervals(bands: Bands) -> dict[str, Floats]:
    both = {"confidence": bands.confidence, "prediction": bands.prediction}
    return {kind: values for kind, values in both.items() if values is not None}


def _value(value: float, both: Floats | None, variable: Variable) -> str:
    """With as many digits as tell it from the ends of its interval."""
    width = 0.0 if both is None else float(both[1] - both[0])
    value = round(value) if variable.is_date and width > 20 and np.isfinite(value) else value
    return text.signed(text.value(value, variable.is_date, digits_for(abs(value), width, _DIGITS)))


def _span(both: Floats, variable: Variable) -> str:
    low, high = both.tolist()
    words = " to ".join(ends(low, high, _DIGITS, variable.is_date))
    return text.UNDEFINED if np.isnan(both).any() else text.signed(words)


def _one(forecast: Forecast, output: Variable) -> Tabulation:
    bands = _in_own_units(forecast.found, output)
    intervals = {kind: values[0] for kind, values in _intervals(bands).items()}
    name = "Extrapolation" if forecast.found.extrapolated[0] else "Prediction"
    rows = [(name, _value(float(bands.values[0]), intervals.get("confidence"), output))]
    rows += [(f"95% {kind}", _span(both, output)) for kind, both in intervals.items()]
    tips = [text.number(float(bands.values[0]), 12), *(f"{_MEANINGS[kind]} {bands.remark}" for kind in intervals)]
    return Tabulation(("", output.plain_name), len(rows), lambda r, c: rows[r][c], tip=tips.__getitem__, bold=0)


def _many(forecast: Forecast, output: Variable, table: Frame) -> Tabulation:
    bands, variables, far = _in_own_units(forecast.found, output), forecast.variables, forecast.found.extrapolated
    intervals = _intervals(bands)
    confidence = intervals.get("confidence")

    def where(row: int) -> list[str]:
        return list(map(as_typed, variables, forecast.rows[row].tolist()))

    def cell(row: int, column: int) -> str:
        if column > 1:
            return _span(list(intervals.values())[column - 2][row], output)
        if column:
            return _value(float(bands.values[row]), None if confidence is None else confidence[row], output)
        return (where(row)[0] if len(variables) == 1 else str(row + 1)) + " *" * bool(far[row])

    def tip(row: int) -> str:
        values = ", ".join(f"{variable.name} {value}" for variable, value in zip(variables, where(row), strict=True))
        return f"{values}.{' * An extrapolation.' * bool(far[row])}"

    first = variables[0].name if len(variables) == 1 else "Row"
    return Tabulation((first, output.plain_name, *(f"95% {kind}" for kind in intervals)), table.n, cell, tip=tip)


def _backwards(calibration: Calibration, along: Variable) -> Tabulation:
    found = calibration.unlogged(along.logged[1]) if along.logged else calibration
    intervals = found.intervals

    def cell(row: int, column: int) -> str:
        both = None if intervals is None else intervals[row]
        return _span(both, along) if column and both is not None else _value(float(found.x[row]), both, along)

    tip = "The stretch in which the 95% prediction band holds this y."
    headings = (along.plain_name, "95% interval")[: 1 + (intervals is not None)]
    columns = [found.x, *(() if intervals is None else intervals.T)]
    names = [along.plain_name, "95% low", "95% high"][: len(columns)]
    whole = Sheet("Calibration", names, columns, frozenset(range(len(columns) * along.is_date)))
    return Tabulation(headings, len(found.x), cell, tip=lambda _: tip, sheet=lambda _: whole)
