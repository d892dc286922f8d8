"""Pointing along the weights moves the place that they explain. Dragging along the errors goes to that stage."""

from regviz.ui.panels.insides.point_weights import PointWeightControls
from regviz.ui.panels.insides.transport import scrubbing
from regviz.ui.panels.insides.two_plots import TwoPlotControls
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.widgets.touch import Drag, Touch


class ForestControls(TwoPlotControls):
    plots = (
        ("Weights", "How much each point’s y counts in one prediction. Point at the canvas to move it."),
        ("Errors", "The training and held-out errors as the trees join. Click to go there."),
    )

    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self._weights = PointWeightControls(panel)

    def press(self, plot: int, touch: Touch) -> Drag | None:
        if self.is_first(plot):
            return self._weights.press(plot, touch)
        return scrubbing(self.store, self.panel.results, touch)

    def hover(self, plot: int, touch: Touch | None) -> None:
        if self.is_first(plot):
            self._weights.hover(plot, touch)
