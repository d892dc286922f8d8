"""Dragging along the errors goes to that stage."""

from regviz.ui.panels.insides.transport import scrubbing
from regviz.ui.panels.insides.two_plots import TwoPlotControls
from regviz.ui.widgets.touch import Drag, Touch


class BoostingControls(TwoPlotControls):
    plots = (
        ("Residuals", "What the trees before left unfitted, and the small tree that is fitted to it."),
        ("Errors", "The training and held-out errors after each tree. Click to go there."),
    )

    def press(self, plot: int, touch: Touch) -> Drag | None:
        return None if self.is_first(plot) else scrubbing(self.store, self.panel.results, touch)
