"""Fitting by hand. A straight line has two handles; any curve can be dragged up and down."""

from dataclasses import replace

import numpy as np

from regviz.arrays import Floats
from regviz.queries.inspection import ByHand, HandFit, predict_by_hand
from regviz.queries.slices import Transect
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.canvas.places import GRAB_RADIUS, settled
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.lines import Curve
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store


class HandCurve(Layer):
    name = "hand"

    def __init__(self) -> None:
        self._shown: tuple[ByHand, HandFit] | None = None

    def applies(self, state: State) -> bool:
        return state.document.hand is not None

    def wants(self, state: State) -> list[ByHand]:
        document = state.document
        return [ByHand(document.model, document.data, document.hand or (), Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        self._shown = None
        if (fit := results.value(ByHand)) is None:
            return Drawing(note=results.refusal() or "") if results.refusal() else NOTHING
        self._shown = query, _ = results.query(ByHand), fit
        marks: list[Mark] = [Curve(*fit.curve, "guess", 3)]
        x, y = _handles(query, fit)
        marks += [Dots(x, y, "paper", 17), Dots(x, y, "guess", 17, hollow=True), Dots(x, y, "guess", 8)]
        return Drawing(marks, (Swatch("Your fit", "guess"),))

    def press(self, store: Store, touch: Touch) -> Drag | None:
        if self._shown is None or touch.secondary:
            return None
        query, fit = self._shown
        expansion, hand = fit.expansion, query.hand
        x, y = _handles(query, fit)
        distances = np.hypot(touch.frame.px(x) - touch.pixel.x(), touch.frame.py(y) - touch.pixel.y())
        grabbed = int(np.argmin(distances)) if len(x) and distances.min() < 2 * GRAB_RADIUS else None
        on_curve = abs(touch.frame.py(np.interp(touch.x, *fit.curve)) - touch.pixel.y()) < 2 * GRAB_RADIUS
        if grabbed is None and not (on_curve and expansion.intercept is not None and hand):
            return None
        gesture = store.begin("Move your fit")

        def move(to: Touch) -> None:
            if grabbed is None:
                moved = (hand[0] + to.y - touch.y, *hand[1:])
            else:  # the weights that take the curve through every handle
                heights = y.copy()
                heights[grabbed] = settled(store.state, (to.x, to.y))[1]
                phi = expansion.design(query.line.inputs(x))[:, 0]
                with np.errstate(all="ignore"):
                    slope = np.diff(heights)[0] / np.diff(phi)[0] if len(x) == 2 else heights[0] / phi[0]
                    moved = (float(heights[0] - slope * phi[0]) if len(x) == 2 else 0.0, float(slope))
            if np.isfinite(moved).all():
                gesture.preview(lambda document: replace(document, hand=moved))

        return Drag(move, gesture.commit)


def _handles(query: ByHand, fit: HandFit) -> tuple[Floats, Floats]:
    """A handle for each free number, where there are at most the two of a line."""
    shares = [] if len(fit.expansion.weights) != 1 else [0.8] if fit.expansion.intercept is None else [0.2, 0.8]
    x = query.line.low + np.array(shares) * (query.line.high - query.line.low)
    return x, predict_by_hand(fit.expansion, query.hand, query.line.inputs(x))
