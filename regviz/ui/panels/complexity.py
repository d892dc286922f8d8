"""The complexity panel: a click, a drag or Tune sets the parameters."""

from typing import Any

import numpy as np

from regviz.errors import InputError
from regviz.figures.panels import complexity
from regviz.params import Integer
from regviz.queries.choices import Swept, SweptPair
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.state import State
from regviz.scene.veils import BEST
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.state.tasks import run_task
from regviz.ui.widgets.controls import button, row
from regviz.ui.widgets.touch import Drag, Touch


class ComplexityPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Error against complexity")
        self._tune = button("Tune", "Jump to the value with the lowest held-out error.", self.tune)
        self._tune.setObjectName("tune")
        self.plot.on_press = self._press
        self.body.addWidget(self.plot, 1)
        self.add_foot(row(self.offers.control("across"), self.offers.control("up"), None, self._tune, gap=4))

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self._tune.setVisible("across" in self.picture.offers and BEST not in state.view.veils)

    def tune(self) -> None:
        if (query := complexity.sweep_of(self.store.state)) is None:
            self.store.told.emit("This model has no number to tune.")
            return
        with self.store.telling_refusals():
            best = run_task(self, "Tuning", lambda: self._best(query))
            self.store.apply("Tune", lambda document: edits.set_model(document, document.model.with_values(best)))

    def _best(self, query: Swept | SweptPair) -> dict[str, Any]:
        if isinstance(query, Swept) and (sweep := self.engine.answers(query)).best_index is not None:
            return {query.name: sweep.best}
        if isinstance(query, SweptPair) and (cell := (grid := self.engine.answers(query)).best):
            return dict(zip(query.names, (grid.across[cell[1]], grid.up[cell[0]]), strict=True))
        raise InputError("No value has a defined score, so there is no best.")

    def _press(self, touch: Touch) -> Drag | None:
        if not (self.plot.chart.marks and (names := complexity.varied(self.store.state))):
            return None
        gesture, grid = self.store.begin(f"Change {' and '.join(names)}"), self.results.value(SweptPair)

        def move(to: Touch) -> None:
            model = gesture.start.document.model
            if grid is not None:
                values = [
                    side[int(np.clip(round(at), 0, len(side) - 1))]
                    for side, at in ((grid.across, to.x), (grid.up, to.y))
                ]
            else:
                at = to.frame.x.at(float(np.clip(to.frame.x.share(to.x), 1 / 22, 21 / 22)))  # inside the padding
                values = [
                    round(at)
                    if isinstance(model.param(names[0]), Integer)
                    else float(f"{at:.3g}")
                    if at > 1e-12 * to.frame.x.high or to.frame.x.log
                    else 0.0
                ]
            gesture.preview(lambda d: edits.set_model(d, model.with_values(dict(zip(names, values, strict=True)))))

        move(touch)
        return Drag(move, gesture.commit)
