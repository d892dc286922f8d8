"""Plots that show whether the model suits the data."""

from typing import Any

import numpy as np

from regviz.analysis.fitting import FittedValues
from regviz.analysis.inspection import Leverages
from regviz.analysis.query import Query
from regviz.arrays import Floats
from regviz.ui.canvas.places import nearest
from regviz.ui.panels.panel import HIDDEN_FIT, Panel
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import variable_axis
from regviz.ui.plot.dots import Dots, dot_size
from regviz.ui.plot.figure import Figure, Key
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
        tip = "Residuals should look like plain noise. Leverage is each point’s pull on its own prediction."
        self._kind = self.option_picker("kind", "Diagnostic", tip, _KINDS)
        self.tools.addWidget(self._kind)
        self.plot = Plot("Diagnostics")
        self.plot.on_press = self._select
        self.body.addWidget(self.plot)
        self._places: tuple[Floats, Floats] | None = None

    def _chosen(self, state: State) -> str:
        return self.option("kind", _KINDS, "residuals" if state.document.data.d == 1 else "actual")

    def wants(self, state: State) -> list[Query[Any]]:
        kind = Leverages if self._chosen(state) == "leverage" else FittedValues
        return [kind(state.document.model, state.document.data)]

    def present(self, state: State, results: Results) -> None:
        self._kind.select(kind := self._chosen(state))
        asked: type[Leverages | FittedValues] = Leverages if kind == "leverage" else FittedValues
        values, self._places = results.value(asked), None
        if values is None or not len(values) or "fit" not in state.view.layers:
            self.plot.say(
                results.refusal() or ("" if values is None else HIDDEN_FIT if len(values) else "Add a point to begin.")
            )
            return
        data, axis = results.query(asked).data, state.view.axes[0]
        x, across = data.column(axis), variable_axis(data, state.view, axis)
        guides: list[Mark] = [Rule(y=0, colour="faint")]
        keys: tuple[Key, ...] = ()
        if kind == "leverage":
            y, up, colour = values, Axis.covering(values, zero=True, label="Leverage"), "series1"
            guides.append(Rule(y=2 * float(values.mean()), colour="muted", dashed=True))
            keys = (Key("Twice the mean: points above it pull hard", "muted", "dashed"),)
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
        chosen = state.pointer.selection[state.pointer.selection < len(x)][:2000]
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
            self.store.point(selection=np.array([] if point is None else [point], np.intp))
