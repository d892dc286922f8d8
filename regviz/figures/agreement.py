"""Predicted against actual: the one picture that holds all the inputs at once."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.figures.charts import HIDDEN_FIT, saying, variable_axis
from regviz.figures.figure import Chart, Figure, Picture, Swatch
from regviz.figures.layers.maps import shows_some_fit
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Dots, Mark
from regviz.queries.fits import FittedValues
from regviz.queries.inspection import ByHand
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.queries.surfaces import HeldOutValues
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("selection", "hovered_fold")


def wants(state: State) -> list[Query[Any]]:
    document = state.document
    if document.hand is not None:
        return [ByHand(document.model, document.data, document.hand, Transect.across(state.view))]
    return [
        FittedValues(state.model, document.data),
        HeldOutValues(state.model, document.data, document.partition),
    ]


def picture(state: State, results: Results) -> Picture:
    data, hand, fold = state.document.data, results.value(ByHand), state.shown_fold
    fitted, held_out = hand.fitted if hand else results.value(FittedValues), results.value(HeldOutValues)
    if not data.n or not shows_some_fit(state):
        return saying(HIDDEN_FIT if data.n else "There are no points to predict.")
    actual = variable_axis(data, state.view, -1)
    ends, size = [actual.low, actual.high], dot_size(data.n)
    marks: list[Mark] = [Curve(ends, ends, "faint", 1.5)]
    legend = [Swatch("Perfect prediction", "faint")]
    if held_out is not None and len(held_out) == data.n and np.isfinite(held_out).any():
        rows = slice(None) if fold is None else state.document.partition.held_out(fold)
        marks.append(Dots(data.y[rows], held_out[rows], "held", size + 1, shape="diamond", crowd=2))
        legend.append(Swatch("Held out" if fold is None else f"Held out: fold {fold + 1}", "held", "diamond"))
    if fitted is not None and len(fitted) == data.n:
        chosen, colour = state.selected[:2000], "guess" if hand else "train"
        marks.append(Dots(data.y, fitted, colour, 0.8 * size, alpha=1 if fold is None else 0.3, crowd=2, ids=data.ids))
        marks.append(Dots(data.y[chosen], fitted[chosen], "accent", size + 8, hollow=True))
        legend.insert(1, Swatch("Your fit" if hand else "Training", colour, "circle"))
    across, up = (replace(actual, label=f"{kind} {actual.label}") for kind in ("Actual", "Predicted"))
    drawn = [np.broadcast_arrays(mark.x, mark.y) for mark in marks if isinstance(mark, Dots) and not mark.hollow]
    x, y = np.hstack([np.empty((2, 0)), *drawn])
    if (beyond := (y < up.low) | (y > up.high)).any():
        marks.append(Dots(x[beyond], np.clip(y[beyond], up.at(0.012), up.at(0.988)), "muted", 8, shape="cross"))
        legend.append(Swatch(f"{np.count_nonzero(beyond):,} off the scale", "muted", "cross"))
    return Picture([Chart(Figure(across, up, tuple(legend)), marks)])
