"""Dragging along the trade-off sets the degrees of freedom. Pointing along the kernel moves its place."""

from regviz.figures.insides.bending import freedom_at
from regviz.queries.smoothness import TradedOff
from regviz.scene import edits
from regviz.scene.settings import BendingSettings
from regviz.ui.panels.insides.point_weights import PointWeightControls
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.widgets.controls import holder, row
from regviz.ui.widgets.offers import OfferControls
from regviz.ui.widgets.touch import Drag, Touch


class BendingControls(PointWeightControls):
    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self._offers = OfferControls(self.store, BendingSettings.prefix)
        self.tools = holder(row(self._offers.control("mode")))

    def present(self) -> None:
        self._offers.display({"mode": self.panel.picture.offers[BendingSettings.prefix]})

    def press(self, plot: int, touch: Touch) -> Drag:
        trade_off, name = self.panel.results.value(TradedOff), self.store.document.model.complexity
        if trade_off is None or name is None or touch.secondary or not self.panel.plot.chart.marks:
            return super().press(plot, touch)
        gesture = self.store.begin("Change degrees of freedom")

        def move(to: Touch) -> None:
            gesture.preview(lambda document: edits.set_parameter(document, name, freedom_at(trade_off, to.x)))

        move(touch)
        return Drag(move, gesture.commit)

    def hover(self, plot: int, touch: Touch | None) -> None:
        if self.store.view.settings(BendingSettings).mode == "kernel":
            super().hover(plot, touch)
