"""The coefficients panel: pointing lights a weight, and a click on the path sets λ."""

from regviz.figures.panels import coefficients
from regviz.queries.inspection import Coefficients
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.settings import CoefficientSettings
from regviz.scene.state import State
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import LiveText
from regviz.ui.widgets.table import TableView
from regviz.ui.widgets.touch import Drag, Touch


class CoefficientsPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Weights")
        self.tools.addWidget(self.offers.control("mode"))
        self.table, self._line = TableView("Coefficients", text_columns=1), LiveText("")
        for widget, stretch in ((self.plot, 1), (self.table, 1), (self._line, 0)):
            self.body.addWidget(widget, stretch)
        self.plot.on_press = self._press
        self.plot.hovered.connect(self._hover)
        self.table.row_hovered.connect(self._hover_row)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self._line.setText(self.picture.caption)
        self._line.setEnabled(not self.picture.stale)

    @property
    def _mode(self) -> str:
        return self.store.view.settings(CoefficientSettings).mode

    def _hover_row(self, row: int | None) -> None:
        first = coefficients.first_weight(report) if (report := self.results.value(Coefficients)) else 0
        self.store.point(function=None if row is None or row < first else row - first)

    def _hover(self, touch: Touch | None) -> None:
        if touch is None or self._mode != "bars" or (report := self.results.value(Coefficients)) is None:
            self.store.point(function=None)
        else:
            place = -touch.y if coefficients.bars_lie_down(self.store.state, report) else touch.x
            self.store.point(function=max(round(place), 0))

    def _press(self, touch: Touch) -> Drag | None:
        if self._mode != "path" or not touch.frame.x.log:
            self._hover(touch)
            return None
        gesture = self.store.begin("Change penalty")

        def move(to: Touch) -> None:
            gesture.preview(
                lambda document: edits.set_model(document, document.model.with_strength(float(f"{to.x:.3g}")))
            )

        move(touch)
        return Drag(move, gesture.commit)
