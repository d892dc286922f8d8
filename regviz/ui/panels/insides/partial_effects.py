"""A click on an input's plot slices the canvas along that input."""

from regviz.figures.insides.partial_effects import shown_effects
from regviz.queries.smoothness import Effects
from regviz.ui.panels.insides.controls import InsideControls
from regviz.ui.widgets.touch import Touch, cell_under


class PartialEffectControls(InsideControls):
    def press(self, plot: int, touch: Touch) -> None:
        found, cell = self.panel.results.value(Effects), cell_under(touch, self.panel.plot.chart)
        if found is None or cell is None or self.store.document.data.d < 2:
            return
        if (variable := shown_effects(self.store.state, found[0])[cell].variable) is not None:
            self.store.set_view(self.store.view.with_picture("slice").with_axis(0, variable))
