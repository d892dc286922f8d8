"""The basis panel: pointing at a function or its weight lights both."""

import numpy as np

from regviz.figures.panels import basis
from regviz.figures.places import settled
from regviz.queries.inspection import BasisCurves, BasisShown
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.panels.basis_handles import HandleRail
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.theme import theme_of
from regviz.ui.widgets.touch import Drag, Touch


class BasisPanel(PicturePanel):
    def __init__(self, name: str, store: Store, engine: Engine) -> None:
        super().__init__(name, store, engine, "Basis functions", "Weights of the basis functions")
        self.bars, self._rail = self.plots[1], HandleRail(store)
        self.tools.addWidget(self.offers.control("mode"))
        self.tools.addWidget(self._rail.button)
        self.body.addWidget(self.plot, 3)
        self.body.addWidget(self.bars, 1)
        self.plot.on_press, self.bars.on_press = self._press, self._hover_bar
        self.plot.hovered.connect(self._hover_curve)
        self.bars.hovered.connect(self._hover_bar)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        self.watches = ("probe", "hover") if basis.shows_points(state) else ("function",)  # and so not every move
        self.bars.setMaximumHeight(theme_of(self).px(120))
        self._rail.hold(self._curves)

    @property
    def _curves(self) -> BasisCurves | None:
        return None if self.plot.figure.message else self.results.value(BasisShown)

    def _press(self, touch: Touch) -> Drag | None:
        if basis.shows_points(self.store.state):
            self._hover_curve(touch)
            return Drag(self._hover_curve)
        if drag := self._rail.press(touch):
            return drag
        self._hover_curve(touch)
        return None

    def _hover_curve(self, touch: Touch | None) -> None:
        state = self.store.state
        if basis.shows_points(state):
            if touch is not None:
                self.store.point(
                    probe=settled(
                        state, (touch.x, (state.pointer.probe or (0, state.view.held[state.view.axes[1]]))[1])
                    )
                )
        elif not self.plot.dragging:
            self.store.point(function=touch and self._function_at(touch))

    def _function_at(self, touch: Touch) -> int | None:
        if (shown := self._curves) is None or not shown.functions.shape[1]:
            return None
        x, curves = shown.positions, basis.drawn_curves(self.store.state, shown)
        heights = curves[:, min(int(np.searchsorted(x, touch.x)), len(x) - 1)]
        distances = np.nan_to_num(np.abs(touch.frame.py(heights) - touch.pixel.y()), nan=np.inf)
        return int(np.argmin(distances)) if distances.min() < 14 else None

    def _hover_bar(self, touch: Touch | None) -> None:
        self.store.point(function=touch and max(round(touch.x), 0))
