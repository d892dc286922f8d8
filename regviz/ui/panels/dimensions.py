"""The panel on many dimensions: the sliders of its experiment."""

from functools import partial

from regviz import text
from regviz.params import Number
from regviz.queries.results import Results
from regviz.scene.settings import DimensionSettings
from regviz.scene.state import State
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import row
from regviz.ui.widgets.slider import SliderRow, Travel


class DimensionsPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Error or distance by number of inputs", "Distance by number of inputs")
        self.tools.addWidget(self.offers.control("mode"))
        self._sliders: dict[str, tuple[SliderRow, Travel]] = {}
        for key in ("n", "k"):
            param = DimensionSettings.param(key)
            assert isinstance(param, Number)
            made = SliderRow(param.label, param.help)
            made.slider.setObjectName(f"dimensions-{key}")
            made.slid.connect(partial(self._set, key))
            made.box.typed.connect(partial(self._set, key))
            self._sliders[key] = made, Travel(param.low, param.high, whole=key == "k", log=key == "n")
        self.body.addLayout(row(*self.plots, gap=0), 1)
        self.add_foot(row(self.offers.control("shape"), *(made for made, _ in self._sliders.values())))

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        values = state.view.settings(DimensionSettings).values()
        for key, (made, travel) in self._sliders.items():
            made.show_value(values[key], str(values[key]), travel)

    def _set(self, key: str, value: float | str) -> None:
        with self.store.telling_refusals():
            self.store.adjust(
                DimensionSettings, **{key: text.read_value(value) if isinstance(value, str) else round(value)}
            )
