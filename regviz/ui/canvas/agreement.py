"""Predicted against actual: the one picture that holds all the inputs at once."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.queries.fits import FittedValues
from regviz.queries.inspection import ByHand
from regviz.queries.query import Query
from regviz.queries.slices import Transect
from regviz.queries.surfaces import HeldOutValues
from regviz.ui.canvas.layers.maps import shows_fit
from regviz.ui.canvas.places import nearest
from regviz.ui.plot.charts import variable_axis
from regviz.ui.plot.dots import Dots, dot_size
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve
from regviz.ui.plot.plot import Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State, Store


class AgreementView(Plot, Presenter):
    watches = ("selection", "shown_fold")

    def __init__(self, store: Store) -> None:
        super().__init__("Predicted against actual")
        self.setObjectName("agreement")
        self._store = store
        self._fitted: Floats | None = None
        self.on_press = self._select

    def is_shown(self) -> bool:
        return bool(self.isVisible())

    def set_overdue(self, overdue: bool) -> None:
        self.fade("marks", 0.3 if overdue else 1.0)

    def wants(self, state: State) -> list[Query[Any]]:
        document = state.document
        if document.hand is not None:
            return [ByHand(document.model, document.data, document.hand, Transect.across(state.view))]
        return [
            FittedValues(document.model, document.data),
            HeldOutValues(document.model, document.data, document.partition),
        ]

    def present(self, state: State, results: Results) -> None:
        data, hand, fold = state.document.data, results.value(ByHand), state.pointer.shown_fold
        fitted, held_out = hand.fitted if hand else results.value(FittedValues), results.value(HeldOutValues)
        self._fitted = None
        if not data.n or not shows_fit(state):
            self.say("The fit is hidden." if data.n else "There are no points to predict.")
            return
        actual = variable_axis(data, state.view, -1)
        ends, size = [actual.low, actual.high], dot_size(data.n)
        marks: list[Mark] = [Curve(ends, ends, "faint", 1.5)]
        keys = [Swatch("Perfect prediction", "faint")]
        if held_out is not None and len(held_out) == data.n and np.isfinite(held_out).any():
            rows = slice(None) if fold is None else state.document.partition.held_out(fold)
            marks.append(Dots(data.y[rows], held_out[rows], "held", size + 1, shape="diamond", crowd=2))
            keys.append(Swatch("Held out" if fold is None else f"Held out: fold {fold + 1}", "held", "diamond"))
        if fitted is not None and len(fitted) == data.n:
            self._fitted, chosen, colour = fitted, state.selected[:2000], "guess" if hand else "train"
            marks.append(Dots(data.y, fitted, colour, 0.8 * size, alpha=1 if fold is None else 0.3, crowd=2))
            marks.append(Dots(data.y[chosen], fitted[chosen], "accent", size + 8, hollow=True))
            keys.insert(1, Swatch("Your fit" if hand else "Training", colour, "circle"))
        across, up = (replace(actual, label=f"{kind} {actual.label}") for kind in ("Actual", "Predicted"))
        drawn = [np.broadcast_arrays(mark.x, mark.y) for mark in marks if isinstance(mark, Dots) and not mark.hollow]
        x, y = np.hstack([np.empty((2, 0)), *drawn])
        if (beyond := (y < up.low) | (y > up.high)).any():
            marks.append(Dots(x[beyond], np.clip(y[beyond], up.at(0.012), up.at(0.988)), "muted", 8, shape="cross"))
            keys.append(Swatch(f"{np.count_nonzero(beyond):,} off the scale", "muted", "cross"))
        self.display(Figure(across, up, tuple(keys)), marks)

    def _select(self, touch: Touch) -> None:
        y = self._store.document.data.y
        if self._fitted is not None and len(self._fitted) == len(y):
            found = nearest(touch, touch.frame.px(y), touch.frame.py(self._fitted))
            self._store.select([] if found is None else [found])
