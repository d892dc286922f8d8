"""Plots that show whether the model suits the data."""

from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.queries.fits import FittedValues
from regviz.queries.inspection import Influences
from regviz.queries.query import Query
from regviz.ui.canvas.places import nearest
from regviz.ui.panels.panel import HIDDEN_FIT, Panel
from regviz.ui.plot.areas import Label
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import variable_axis
from regviz.ui.plot.dots import Dots, dot_size
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve, Rule, Segments
from regviz.ui.plot.plot import Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store

_KINDS = {
    "residuals": "Residual by x",
    "fitted": "Residual by fit",
    "actual": "Fit by actual",
    "leverage": "Leverage",
}


class DiagnosticsPanel(Panel):
    name = "diagnostics"
    watches = ("selection",)

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        tip = "Residuals should look like plain noise. Leverage is each point’s weight in its own prediction."
        self._kind = self.option_picker("kind", "Diagnostic", tip, _KINDS)
        self.tools.addWidget(self._kind)
        self.plot = Plot("Diagnostics")
        self.plot.on_press = self._select
        self.body.addWidget(self.plot)
        self._places: tuple[Floats, Floats] | None = None

    def _chosen(self, state: State) -> str:
        return self.option("kind", _KINDS, "residuals" if state.document.data.d == 1 else "actual")

    def wants(self, state: State) -> list[Query[Any]]:
        kind = Influences if self._chosen(state) == "leverage" else FittedValues
        return [kind(state.document.model, state.document.data)]

    def present(self, state: State, results: Results) -> None:
        self._kind.select(kind := self._chosen(state))
        influence, self._places = results.value(Influences), None
        values = influence.leverage if influence else results.value(FittedValues)
        if values is None or not len(values) or "fit" not in state.view.layers:
            self.plot.say(
                results.refusal() or ("" if values is None else HIDDEN_FIT if len(values) else "Add a point to begin.")
            )
            return
        data, axis = (results.query(Influences) if influence else results.query(FittedValues)).data, state.view.axes[0]
        x, across = data.column(axis), variable_axis(data, state.view, axis)
        guides: list[Mark] = [Rule(y=0, colour="faint")]
        keys: tuple[Swatch, ...] = ()
        if influence is not None:
            y, up, colour = values, Axis.covering(values * 1.15, zero=True, label="Leverage"), "series1"
            guides.append(Rule(y=2 * float(np.nanmean(values)), colour="muted", dashed=True))
            pulling, keys = _pulling_hard(x, y, influence.cooks_distance, data.training.n)
            guides, keys = guides + pulling, (Swatch("Twice the mean: an unusual x", "muted", "dashed"), *keys)
        elif kind == "actual":
            x, y, colour = data.y, values, "train"
            across = Axis.covering(x, y, label=f"Actual {data.output.name}")
            up = Axis(across.low, across.high, "Predicted")
            guides = [Curve([up.low, up.high], [up.low, up.high], "faint", 1.5)]
        else:
            y, colour = data.y - values, "train"
            reach = np.fmax.reduce(np.abs(y))
            up = Axis.covering([-reach, reach], zero=True, label="Residual")
            if kind == "fitted":
                x, across = values, Axis.covering(values, label="Prediction")
        if kind != "actual" and len(x) <= 200:
            guides.append(Segments(x, 0, x, y, colour, alpha=0.4))
        chosen = data.rows_of(state.pointer.selection[:2000])
        dots = [
            Dots(x, y, colour, 0.8 * dot_size(len(x))),
            Dots(x[chosen], y[chosen], "accent", 15, hollow=True),
        ]
        self.plot.display(Figure(across, up, keys), [*guides, *dots])
        self._places = (x, y) if data is state.document.data else None

    def _select(self, touch: Touch) -> None:
        if self._places is not None:
            x, y = self._places
            point = nearest(touch, touch.frame.px(x), touch.frame.py(y))
            self.store.select([] if point is None else [point])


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
