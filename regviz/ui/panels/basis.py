"""The basis functions, raw or weighted; or, for a model without them, the weights on the points."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.models.traits import Inside
from regviz.queries.inspection import BasisPicture, BasisShown, Explained
from regviz.queries.query import Query
from regviz.queries.slices import Transect
from regviz.ui.canvas.places import explanation_for, settled
from regviz.ui.panels.basis_handles import HandleRail
from regviz.ui.panels.panel import HIDDEN_FIT, Panel
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import variable_axis, weight_bars
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve, Rule, Segments
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.theme import SERIES_COUNT, series, theme_of

_MODES = {
    "raw": ("Raw", "The basis functions themselves, before any weights."),
    "weighted": ("Weighted", "Each function times its weight. With the intercept they add up to the fit."),
    "kernel": ("Kernel", "The equivalent kernel: how much each point’s y counts in one prediction."),
}


class BasisPanel(Panel):
    name = "basis"

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self._mode_buttons = self.add_modes(_MODES)
        self.plot, self.bars = Plot("Basis functions"), Plot("Weights of the basis functions")
        self._rail = HandleRail(store)
        self.tools.addWidget(self._rail.button)
        self.body.addWidget(self.plot, 3)
        self.body.addWidget(self.bars, 1)
        self._drawn: tuple[Floats, Floats] | None = None
        self.plot.on_press, self.bars.on_press = self._press, self._hover_bar
        self.plot.hovered.connect(self._hover_curve)
        self.bars.hovered.connect(self._hover_bar)

    def _shows_points(self, state: State) -> bool:
        return not _has_basis(state) or self.mode == "kernel"

    def wants(self, state: State) -> list[Query[Any]]:
        self.watches = ("probe", "hover") if self._shows_points(state) else ("function",)
        if self._shows_points(state):
            hover = state.pointer.hover
            return [explanation_for(state, settled(state, hover) if hover else state.pointer.probe)]
        return [BasisShown(state.document.model, state.document.data, Transect.across(state.view))]

    def present(self, state: State, results: Results) -> None:
        self._mode_buttons.setVisible(_has_basis(state))
        self.retitle("Basis" if _has_basis(state) else "Weights on the points")
        picture, hidden = results.value(BasisShown), "fit" not in state.view.layers or state.document.hand is not None
        self._drawn = None
        self._rail.hold(picture.handles if picture else None)
        self.bars.setVisible(not self._shows_points(state) and not hidden and state.document.data.n > 0)
        if hidden and (self._shows_points(state) or self.mode == "weighted"):
            self.plot.say(HIDDEN_FIT)
        elif picture is not None:
            self._show_functions(state, picture)
        elif results.value(Explained) is not None:
            self._show_weights(state, results)
        else:
            self.plot.say(results.refusal() or "")
            self.bars.say("")

    def _show_functions(self, state: State, picture: BasisPicture) -> None:
        data, view, expansion, lit = (
            state.document.data,
            state.view,
            picture.expansion,
            state.pointer.function,
        )
        weighted = self.mode == "weighted" and data.n > 0
        x, curves = picture.positions, (picture.weighted() if weighted else picture.functions).T
        constant = None if expansion.intercept is None else expansion.intercept if weighted else 1.0
        low, high = data.ranges[view.axes[0]]
        among_points = (x >= low) & (x <= high)
        framed = among_points if among_points.sum() > 20 else slice(None)  # powers soar beyond the data
        up = Axis.covering(curves[:, framed], constant or 0, picture.total[framed] * weighted, zero=True)
        up = self._rail.with_room(up)

        width = 1.75 if len(curves) <= 12 else 1
        marks: list[Mark] = [] if constant is None else [Rule(y=constant, colour="faint", width=1.25, dashed=True)]
        for first in range(min(len(curves), SERIES_COUNT)):
            marks.append(Curve(x, curves[first::SERIES_COUNT], series(first), width, alpha=1 if lit is None else 0.3))
        keys = [] if constant is None else [Swatch("Intercept" if weighted else "1", "faint", "dashed")]
        if len(curves) <= 5:
            keys += [Swatch(name, series(index)) for index, name in enumerate(expansion.names)]
        if weighted:
            marks.append(Curve(x, picture.total, "accent", 3))
            keys.append(Swatch("Sum", "accent"))
        if lit is not None and lit < len(curves):
            marks.append(Curve(x, curves[lit], series(lit), 3))
        marks += self._rail.marks(x, curves, up)
        title = f"The first {len(curves)} of {len(expansion.names):,}" * (len(curves) < len(expansion.names))
        across = variable_axis(data, view, view.axes[0], titled=data.d > 1)
        self.plot.display(Figure(across, up, tuple(keys), title), marks)
        self._drawn = x, curves
        figure, bars = weight_bars(expansion.weights, expansion.names, lit)
        self.bars.setMaximumHeight(theme_of(self).px(120))
        self.bars.display(replace(figure, y=replace(figure.y, label="θ")), bars)

    def _show_weights(self, state: State, results: Results) -> None:
        found, query, axis = results.value(Explained), results.query(Explained), state.view.axes[0]
        if found is None or found.weights is None:
            self.plot.say("This fit is not a fixed weighted sum of the y values.")
            return
        counting = np.flatnonzero(found.weights)
        x, weights = query.data.x[counting, axis], found.weights[counting]
        at = text.value(query.at[axis], query.data.inputs[axis].is_date, 6)
        marks: list[Mark] = [Rule(y=0, colour="line"), Rule(x=query.at[axis], colour="accent", dashed=True)]
        if len(x) <= 300:
            marks.append(Segments(x, 0, x, weights, "series1", 1.5))
        if query.data.n <= 300:
            marks.append(Dots(query.data.x[:, axis], 0, "faint", 5))
        marks.append(Dots(x, weights, "series1", 7 if len(x) <= 300 else 3, crowd=4))
        title = f"Each point’s share in the prediction at {query.data.inputs[axis].name} = {at}"
        message = "The prediction here is undefined." * bool(np.isnan(found.prediction))
        across = variable_axis(query.data, state.view, axis, titled=False)
        self.plot.display(Figure(across, Axis.covering(weights, zero=True), title=title, message=message), marks)

    def _press(self, touch: Touch) -> Drag | None:
        if self._shows_points(self.store.state):
            self._hover_curve(touch)
            return Drag(self._hover_curve)
        if drag := self._rail.press(touch):
            return drag
        self._hover_curve(touch)
        return None

    def _hover_curve(self, touch: Touch | None) -> None:
        state = self.store.state
        if self._shows_points(state):
            if touch is not None:
                self.store.point(
                    probe=settled(
                        state, (touch.x, (state.pointer.probe or (0, state.view.held[state.view.axes[1]]))[1])
                    )
                )
        elif not self.plot.dragging:
            self.store.point(function=touch and self._function_at(touch))

    def _function_at(self, touch: Touch) -> int | None:
        if self._drawn is None or not len(self._drawn[1]):
            return None
        x, curves = self._drawn
        heights = curves[:, min(int(np.searchsorted(x, touch.x)), len(x) - 1)]
        distances = np.nan_to_num(np.abs(touch.frame.py(heights) - touch.pixel.y()), nan=np.inf)
        return int(np.argmin(distances)) if distances.min() < 14 else None

    def _hover_bar(self, touch: Touch | None) -> None:
        self.store.point(function=touch and max(round(touch.x), 0))


def _has_basis(state: State) -> bool:
    return state.document.model.traits.inside is Inside.BASIS_FUNCTIONS
