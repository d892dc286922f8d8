"""The curse of dimensionality: distances and errors as useless inputs are added."""

from dataclasses import replace
from functools import partial

from regviz import text
from regviz.data.generators import SHAPES, Generator
from regviz.params import Integer
from regviz.queries.dimensions import NEIGHBOURS, POINTS, Cursed
from regviz.ui.panels.panel import Panel
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import error_curve
from regviz.ui.plot.export import Poster
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Rule
from regviz.ui.plot.plot import Plot
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.widgets.controls import row
from regviz.ui.widgets.slider import SliderRow, Track
from regviz.validation.dimensions import INPUT_COUNTS

_MODES = {
    "both": "Both",
    "error": "Error",
    "distance": "Distance",
}
_SHAPES = {name: SHAPES[name].title for name in ("sine", "line")}
_SETTINGS = {
    "n": (
        Integer("n", "The number of training points. Even many more barely help in many dimensions.", 60, 5000),
        POINTS,
    ),
    "k": (Integer("k", "How many neighbours kNN averages.", 1, 50), NEIGHBOURS),
}


class DimensionsPanel(Panel):
    name = "dimensions"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        tip = "The error of kNN and of least squares, or how far away the nearest point is, as inputs are added."
        self._mode = self.option_picker("mode", "What to plot", tip, _MODES)
        self.tools.addWidget(self._mode)
        self.errors, self.distances = Plot("Error by number of inputs"), Plot("Distance by number of inputs")
        tip = "How y depends on the first input. The other inputs have nothing to do with y."
        self._shape = self.option_picker("shape", "True function", tip, _SHAPES)
        self._sliders = {key: SliderRow(param.label, param.help) for key, (param, _) in _SETTINGS.items()}
        for key, made in self._sliders.items():
            made.slider.setObjectName(f"dimensions-{key}")
            made.slid.connect(partial(self._set, key))
            made.box.typed.connect(partial(self._set, key))
        self.body.addLayout(row(self.errors, self.distances, gap=0), 1)
        self.body.addLayout(row(self._shape, *self._sliders.values()))

    def _set(self, key: str, value: float | str) -> None:
        param = _SETTINGS[key][0]
        with self.store.telling_refusals():
            chosen = param.clean(key, text.read_value(value) if isinstance(value, str) else round(value))
            self.store.set_view(self.store.view.with_option(f"{self.name}.{key}", chosen))

    def _setting(self, key: str) -> int:
        param, default = _SETTINGS[key]
        return round(self.store.view.number(f"{self.name}.{key}", param.low, param.high, default))

    def wants(self, state: State) -> list[Cursed]:
        return [Cursed(Generator(self.option("shape", _SHAPES), self._setting("n")), self._setting("k"))]

    def present(self, state: State, results: Results) -> None:
        self._mode.select(mode := self.option("mode", _MODES))
        self._shape.select(self.option("shape", _SHAPES))
        for key, (param, _) in _SETTINGS.items():
            track = Track(param.low, param.high, whole=key == "k", log=key == "n")
            self._sliders[key].show_value(self._setting(key), str(self._setting(key)), track)
        self.errors.setVisible(mode != "distance")
        self.distances.setVisible(mode != "error")
        if (curse := results.value(Cursed)) is None:
            for plot in (self.errors, self.distances):
                plot.say(results.refusal() or "Simulating…")
            return
        across = Axis.covering(INPUT_COUNTS, log=True, label="Inputs")
        noise = results.query(Cursed).generator.noise ** 2
        up = Axis.covering(curse.knn_mse, curse.ols_mse, zero=True)
        marks = error_curve(INPUT_COUNTS, curse.ols_mse, "series0") + error_curve(
            INPUT_COUNTS, curse.knn_mse, "series1"
        )
        keys = Swatch("kNN", "series1"), Swatch("OLS", "series0")
        floor = Rule(y=noise, colour="muted", dashed=True, label="Noise")
        self.errors.display(Figure(across, up, keys, "Test MSE"), [floor, *marks])
        up = Axis.covering(curse.average, zero=True)
        marks = error_curve(INPUT_COUNTS, curse.average, "muted") + error_curve(INPUT_COUNTS, curse.nearest, "series1")
        keys = Swatch("Nearest", "series1"), Swatch("Mean", "muted")
        self.distances.display(Figure(across, up, keys, "Distance to points"), marks)

    def caption(self) -> str:
        return "y depends on the first input alone. Distances are in units of one input’s range."

    def poster(self) -> Poster:
        shape, points = _SHAPES[self.option("shape", _SHAPES)], text.counted(self._setting("n"), "point")
        return replace(super().poster(), phrases=[(f"{shape}, {points}, k = {self._setting('k')}", "muted")])
