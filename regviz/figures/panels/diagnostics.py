"""Plots that show whether the model suits the data."""

from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, saying, variable_axis
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Dots, Label, Mark, Rule, Segments
from regviz.queries.fits import FittedValues
from regviz.queries.inspection import Influences
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.settings import DiagnosticSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("selection",)


def wants(state: State) -> list[Query[Any]]:
    kind = Influences if _kind(state) == "leverage" else FittedValues
    return [kind(state.document.model, state.document.data)]


def picture(state: State, results: Results) -> Picture:
    offers = {"kind": Offer(kind := _kind(state))}
    influence, fitted = results.value(Influences), results.value(FittedValues)
    if influence is None and fitted is None:
        return saying(results.refusal(), offers)
    data = (results.query(Influences) if influence else results.query(FittedValues)).data
    if not data.n or not state.shows_fit:
        return saying(HIDDEN_FIT if data.n else "Add a point to begin.", offers)
    x, across = data.column(state.view.axes[0]), variable_axis(data, state.view, state.view.axes[0])
    guides: list[Mark] = [Rule(y=0, colour="faint")]
    legend: tuple[Swatch, ...] = ()
    colour = "train"
    if influence is not None:
        y, colour = influence.leverage, "series1"
        up = Axis.covering(y * 1.15, zero=True, label="Leverage")
        pulling, legend = _pulling_hard(x, y, influence.cooks_distance, data.training.n)
        guides += [Rule(y=2 * float(np.nanmean(y)), colour="muted", dashed=True), *pulling]
        legend = (Swatch("Twice the mean: an unusual x", "muted", "dashed"), *legend)
    elif kind == "actual":
        assert fitted is not None
        x, y = data.y, fitted
        across = Axis.covering(x, y, label=f"Actual {data.output.name}")
        up = Axis(across.low, across.high, "Predicted")
        guides = [Curve([up.low, up.high], [up.low, up.high], "faint", 1.5)]
    else:
        assert fitted is not None
        y = data.y - fitted
        reach = np.fmax.reduce(np.abs(y))
        up = Axis.covering([-reach, reach], zero=True, label="Residual")
        if kind == "fitted":
            x, across = fitted, Axis.covering(fitted, label="Prediction")
    if kind != "actual" and len(x) <= 200:
        guides.append(Segments(x, 0, x, y, colour, alpha=0.4))
    chosen = data.rows_of(state.pointer.selection[:2000])
    points = Dots(x, y, colour, 0.8 * dot_size(len(x)), ids=data.ids, key="points")
    rings = Dots(x[chosen], y[chosen], "accent", 15, hollow=True, key="selection")
    return Picture([Chart(Figure(across, up, legend), [*guides, points, rings])], offers=offers)


def _kind(state: State) -> str:
    return state.view.settings(DiagnosticSettings).kind or ("residuals" if state.document.data.d == 1 else "actual")


def _pulling_hard(x: Floats, y: Floats, distance: Floats, n: int) -> tuple[list[Mark], tuple[Swatch, ...]]:
    """Leverage is only the chance to pull. Cook's distance, which counts the residual too, says which points do."""
    if np.isnan(distance).all():
        return [], ()
    hardest = int(np.nanargmax(distance))
    size = "it alone sets the fit here" if np.isinf(distance[hardest]) else f"D = {distance[hardest]:.2g}"
    words = f"Pulls hardest: {size}"
    label = Label(x[hardest], y[hardest], words, "guess", offset=(0, -9), bold=True, backed=True)
    if not (flagged := distance > 4 / n).any():
        return [label], ()
    rings = Dots(x[flagged], y[flagged], "guess", 0.8 * dot_size(n) + 5, hollow=True)
    return [rings, label], (Swatch("Pulls hard: Cook’s D above 4/n", "guess", "ring"),)
