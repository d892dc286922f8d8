"""Pointing at a function or its weight lights both. Centres and knots are dragged on a rail."""

from dataclasses import replace

import numpy as np

from regviz.figures.figure import Chart
from regviz.figures.insides.basis_functions import RAIL, drawn_curves, shows_training
from regviz.queries.inspection import BasisCurves, BasisShown
from regviz.ui.panels.insides.controls import InsideControls
from regviz.ui.panels.insides.handle_rail import HandleRail
from regviz.ui.panels.insides.transport import scrubbing
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.widgets.controls import holder, row
from regviz.ui.widgets.touch import Drag, Touch, nearest


class BasisFunctionControls(InsideControls):
    @property
    def lower_height(self) -> int | None:  # type: ignore[override]
        return None if shows_training(self.store.state) else 120

    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self._rail = HandleRail(self.store)
        self.tools = holder(row(self._rail.button))

    def present(self) -> None:
        self._rail.hold(self._curves)

    @property
    def _curves(self) -> BasisCurves | None:
        return None if self.panel.plot.figure.message else self.panel.results.value(BasisShown)

    def on_screen(self, chart: Chart) -> Chart:
        """The two plots of training need the room, and the buttons under them name the stages."""
        if self.store.view.maximised or not shows_training(self.store.state):
            return chart
        figure = chart.figure
        curves = tuple(swatch for swatch in figure.legend if swatch.look == "line" and figure.x.whole)
        return replace(chart, figure=replace(figure, x=replace(figure.x, label=""), legend=curves))

    def press(self, plot: int, touch: Touch) -> Drag | None:
        if plot and shows_training(self.store.state):
            return scrubbing(self.store, self.panel.results, touch)
        return (None if plot else self._rail.press(touch)) or super().press(plot, touch)

    def hover(self, plot: int, touch: Touch | None) -> None:
        if plot and shows_training(self.store.state):
            return
        if plot:
            self.store.point(function=touch and max(round(touch.x), 0))
        elif not self.panel.plot.dragging:
            self.store.point(function=touch and self._function_at(touch))

    def _function_at(self, touch: Touch) -> int | None:
        if (shown := self._curves) is None or not shown.functions.shape[1]:
            return None
        if shown.handles is not None and touch.frame.y.share(touch.y) <= RAIL:  # where every bump has died away
            places = touch.frame.px(shown.handles.positions[:, self.store.view.axes[0]])
            return nearest(touch, places, np.array(touch.pixel.y())) if shown.handles.noun == "centre" else None
        x, curves = shown.positions, drawn_curves(self.store.state, shown)
        heights = curves[:, min(int(np.searchsorted(x, touch.x)), len(x) - 1)]
        distances = np.nan_to_num(np.abs(touch.frame.py(heights) - touch.pixel.y()), nan=np.inf)
        return int(np.argmin(distances)) if distances.min() < 14 else None
