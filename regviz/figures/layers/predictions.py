"""What the Predict panel has been asked, on the canvas."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Boxes, Dots, Label, Mark, Segments
from regviz.figures.panels import predict
from regviz.figures.places import colouring
from regviz.models.inference.calibration import Calibration
from regviz.queries.inference import Calibrated
from regviz.queries.predictions import Forecast, TableForecast, TypedForecast
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.scene.view import View

_COLOUR = "guess"
_MOST_DRAWN, _MOST_WITH_INTERVALS = 2000, 100


class AskedPredictions(Layer):
    name = "predictions"
    on_maps = True
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return "predict" in state.view.shown_panels and "predict" not in state.view.veils and state.document.data.n > 0

    def wants(self, state: State) -> list[Query[Any]]:
        return predict.wants(state)

    def draw(self, state: State, results: Results) -> Drawing:
        data, view = state.document.data, state.view
        if (calibration := results.value(Calibrated)) is not None:
            return _backwards(calibration, data, view)
        forecast = results.value(TypedForecast) or results.value(TableForecast)
        return NOTHING if forecast is None or results.refusal() else _forwards(forecast, data, view)


def _forwards(forecast: Forecast, data: Sample, view: View) -> Drawing:
    found, count = forecast.found, len(forecast.rows)
    colour = "ink" if colouring(data, view) else _COLOUR  # which would pass for a level's
    some = slice(None, None, count // (_MOST_DRAWN + 1) + 1)
    x, far = forecast.places[some, view.axes[0]], found.extrapolated[some]
    y = found.values[some] if view.shows_output else forecast.places[some, view.axes[1]]
    size, marks, legend = 15 if count == 1 else 10 if count <= _MOST_WITH_INTERVALS else 6, list[Mark](), list[Swatch]()
    if view.shows_output and far.any():
        marks += _beyond(data, view)
    if view.shows_output and count <= _MOST_WITH_INTERVALS:
        for name, both, width in (("prediction", found.prediction, 1.5), ("confidence", found.confidence, 5.0)):
            if both is not None:
                marks.append(Segments(x, both[:, 0], x, both[:, 1], colour, width, key=f"{name} interval"))
    for key, rows, swatch in (
        ("inside", ~far, Swatch("Prediction", colour, "diamond")),
        ("beyond", far, Swatch("Extrapolation", colour, "ring")),
    ):
        if rows.any():
            shape = "circle" if key == "beyond" else "diamond"
            marks.append(Dots(x[rows], y[rows], "paper", size + 3, shape=shape, key=f"under {key}"))
            marks.append(Dots(x[rows], y[rows], colour, size, shape=shape, hollow=key == "beyond", key=key))
            legend.append(swatch)
    legend += [Swatch("95% intervals", colour)] * any(isinstance(mark, Segments) for mark in marks)
    if count == 1 and np.isfinite([x, y]).all():
        words, (low, high) = data.output.shown(float(found.values[0]), 5), view.y_range
        top = float(found.prediction[0, 1]) if view.shows_output and found.prediction is not None else np.nan
        height = top if top < low + 0.9 * (high - low) else float(y[0])  # above the interval, clear of the curve
        marks.append(replace(_tag(view, float(x[0]), height, words), colour=colour))
    held = [index for index in range(data.d) if index not in view.axes]
    if len(x) < count:
        return Drawing(marks, tuple(legend), f"Showing {len(x):,} of the {count:,} predictions.")
    off_slice = not np.allclose(forecast.places[:, held], np.take(view.held, held), rtol=1e-9, atol=0)
    return Drawing(marks, tuple(legend), "A prediction uses its own values of the other inputs." * off_slice)


def _beyond(data: Sample, view: View) -> list[Mark]:
    """Shade where there are no fitted points."""
    if data.inputs[view.axes[0]].levels is not None:
        return []
    (low, high), (left, right), (bottom, top) = data.training.ranges[view.axes[0]], view.x_range, view.y_range
    return [Boxes([min(left, low), high], bottom, [low, max(right, high)], top, "faint", alpha=0.16, key="no points")]


def _backwards(found: Calibration, data: Sample, view: View) -> Drawing:
    (left, right), bottom, y = view.x_range, view.y_range[0], found.y
    heights: Floats = np.full(len(found.x), y)
    marks: list[Mark] = [
        Segments(left, y, found.x.max() if len(found.x) else right, y, _COLOUR, 1.25, dashed=True, key="level"),
        Segments(found.x, heights, found.x, bottom, _COLOUR, 1.25, dashed=True, key="drops"),
    ]
    if found.intervals is not None:
        low, high = np.clip(found.intervals, left, right).T
        marks.append(Segments(low, heights, high, heights, _COLOUR, 5.0, key="intervals"))
    marks += [
        Dots(found.x, heights, "paper", 18, shape="diamond"),
        Dots(found.x, heights, _COLOUR, 15, shape="diamond"),
    ]
    marks += [_tag(view, x, y, data.inputs[0].shown(x, 5), key) for key, x in enumerate(found.x[:6].tolist())]
    return Drawing(marks, (Swatch("Read backwards", _COLOUR, "diamond"),) * bool(len(found.x)))


def _tag(view: View, x: float, y: float, words: str, place: int = 0) -> Label:
    side = -1 if x > view.x_range[0] + 0.8 * (view.x_range[1] - view.x_range[0]) else 1
    beside: dict[str, Any] = {"anchor": (side < 0, 1), "offset": (12 * side, -8)}
    return Label(x, y, text.signed(words), _COLOUR, size=13, bold=True, backed=True, key=f"tag {place}", **beside)
