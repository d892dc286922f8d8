"""Bias², variance and noise against complexity. The fits themselves are on the canvas."""

from typing import Any

import numpy as np

from regviz import text
from regviz.params import Param
from regviz.queries.choices import apart_from, tunable
from regviz.queries.fits import InForce, value_in_force
from regviz.queries.query import Query
from regviz.queries.simulations import REDRAW, REPEATS, Bundled, Decomposed, bundle_for
from regviz.scene import edits
from regviz.ui.canvas.tools import sketch
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.areas import Boxes
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import current_value, error_axis, error_curve, parameter_axis
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Rule
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.widgets.controls import IconButton, label, row
from regviz.validation.simulations import Decomposition

_BIAS, _VARIANCE = "truth", "series4"


class BiasVariancePanel(Panel):
    name = "bias-variance"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self._redraw = self.option_picker(
            "redraw", "What to redraw", "Keep x and redraw the noise, or redraw both.", REDRAW
        )
        self._repeats = self.option_picker("repeats", "Samples", "How many samples to fit.", REPEATS)
        self._sketch = IconButton("pencil", "Sketch the true function", lambda: sketch.start(store, "truth"))
        self.plot, self._words = Plot("Bias and variance"), label(look="muted", wrap=True)
        self.plot.on_press = self._press
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self._words)
        self.body.addLayout(row(self._redraw, self._repeats, None, self._sketch, gap=4))
        self._shown: tuple[str, list[Any]] | None = None

    def wants(self, state: State) -> list[Query[Any]]:
        bundle = bundle_for(state.document, state.view)
        return [bundle, InForce(bundle.model, bundle.data)] + [
            Decomposed(
                apart_from(bundle.model, name),
                bundle.data,
                bundle.generator,
                bundle.repeats,
                bundle.redraw_x,
                name,
            )
            for name in tunable(state.document)[:1]
        ]

    def present(self, state: State, results: Results) -> None:
        document = state.document
        self._redraw.select(self.option("redraw", REDRAW))
        self._repeats.select(self.option("repeats", REPEATS))
        self._redraw.setVisible(document.generator is not None)
        self._sketch.setVisible(document.data.d == 1)
        bundle, curves = results.value(Bundled), results.value(Decomposed)
        self._words.setText(_summary(bundle.parts) if bundle else "")
        self._words.setEnabled(results.fresh(Bundled))
        self._shown = None
        if curves is not None and type((query := results.query(Decomposed)).model) is type(document.model):
            figure, marks = _against(document.model.param(query.name), *curves)
            now = value_in_force(document.model, results.value(InForce), query.name)
            self.plot.display(figure, [*current_value(figure.x, now), *marks])
            self._shown = query.name, curves[0]
        elif bundle is not None and not tunable(document):
            self.plot.display(*_as_bars(bundle.parts))
        else:
            self.plot.say(results.refusal() or "Fitting the samples…")

    def caption(self) -> str:
        return self._words.text()

    def _press(self, touch: Touch) -> Drag | None:
        if self._shown is None:
            return None
        (name, values), gesture = self._shown, self.store.begin(f"Change {self._shown[0]}")

        def move(to: Touch) -> None:
            nearest = values[int(np.argmin(np.abs(to.frame.px(np.array(values, float)) - to.pixel.x())))]
            gesture.preview(lambda document: edits.set_parameter(document, name, nearest))

        move(touch)
        return Drag(move, gesture.commit)


def _summary(parts: Decomposition) -> str:
    variance = text.number(parts.variance[0], 3)
    if parts.bias2 is None or parts.noise is None or parts.total is None:
        return f"Bootstrap variance {variance}. Bias and noise need the true function, which real data does not give."
    values = (parts.bias2[0], parts.noise, parts.total[0])
    bias2, noise, total = ("≈ 0" if 0 < value < 1e-6 * parts.total[0] else text.number(value, 3) for value in values)
    return f"Bias² {bias2} + variance {variance} + noise {noise} = {total}"


def _against(param: Param, values: list[Any], parts: Decomposition) -> tuple[Figure, list[Mark]]:
    marks, keys = error_curve(values, parts.variance, _VARIANCE), [Swatch("Variance", _VARIANCE)]
    floor = None
    if parts.bias2 is not None and parts.total is not None:
        marks += [Rule(y=parts.noise, colour="muted", width=1.5, dashed=True)]
        marks += error_curve(values, parts.bias2, _BIAS) + error_curve(values, parts.total, "held")
        keys = [Swatch("Bias²", _BIAS), *keys, Swatch("Noise", "muted", "dashed"), Swatch("Test error", "held")]
        floor = float(np.fmin.reduce(parts.total))
    up = error_axis(parts.variance, parts.bias2, parts.total, floor=floor, label="")
    return Figure(parameter_axis(param, values), up, tuple(keys)), marks


def _as_bars(parts: Decomposition) -> tuple[Figure, list[Mark]]:
    bars = [("Variance", _VARIANCE, parts.variance[0])]
    if parts.bias2 is not None and parts.noise is not None and parts.total is not None:
        bars = [
            ("Bias²", _BIAS, parts.bias2[0]),
            *bars,
            ("Noise", "muted", parts.noise),
            ("Test error", "held", parts.total[0]),
        ]
    across = Axis(-0.6, len(bars) - 0.4, named=tuple((index, bar[0]) for index, bar in enumerate(bars)), grid=False)
    marks: list[Mark] = [Boxes(i - 0.3, 0, i + 0.3, height, colour) for i, (_, colour, height) in enumerate(bars)]
    return Figure(across, Axis.covering([bar[2] for bar in bars], zero=True)), marks
