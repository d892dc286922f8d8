"""The grid of fits: the boxes for its values and its sample sizes."""

from regviz import text
from regviz.figures.panels import sample_grid
from regviz.queries.results import Results
from regviz.scene.settings import MOST_GRID_VALUES
from regviz.scene.state import State
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import label, row
from regviz.ui.widgets.slider import ValueBox


class SampleGridPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Fits by parameter and sample size")
        self.values = ValueBox("Values", f"Up to {MOST_GRID_VALUES} values, with semicolons between them.")
        self.sizes = ValueBox("Sample sizes", f"Up to {MOST_GRID_VALUES} sample sizes, with semicolons between them.")
        self.values.typed.connect(lambda typed: self._set_list(sample_grid.chosen_parameter(store.state), typed))
        self.sizes.typed.connect(lambda typed: self._set_list("n", typed))
        self.body.addWidget(self.plot, 1)
        self.add_foot(row(self.offers.control("parameter"), self.values, label("n"), self.sizes, gap=4))

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        for box, name in ((self.values, sample_grid.chosen_parameter(state)), (self.sizes, "n")):
            box.setVisible(name is not None)
            box.show_text("; ".join(map(text.number, sample_grid.listed(state, name))) if name else "")

    def _set_list(self, name: str | None, typed: str) -> None:
        if name is not None:
            with self.store.telling_refusals():
                sample_grid.checked(self.store.state, name, text.read_list(typed))
                self.store.set_view(self.store.view.with_option(f"{self.name}.{name}", typed))
