"""Pointing along the plot moves the place whose prediction is explained."""

from regviz.figures.places import settled
from regviz.ui.panels.insides.controls import InsideControls
from regviz.ui.widgets.touch import Drag, Touch


class PointWeightControls(InsideControls):
    def press(self, plot: int, touch: Touch) -> Drag:
        self.hover(plot, touch)
        return Drag(lambda moved: self.hover(plot, moved))

    def hover(self, plot: int, touch: Touch | None) -> None:
        if touch is not None:
            state = self.store.state
            up = state.pointer.probe[1] if state.pointer.probe else state.view.held[state.view.axes[1]]
            self.store.point(probe=settled(state, (touch.x, up)))
