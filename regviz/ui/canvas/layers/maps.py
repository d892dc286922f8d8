"""The fit seen from above, and the contours of what it is compared with."""

from collections.abc import Hashable, Iterator

import numpy as np

from regviz.data.generators import Generator
from regviz.models.traits import Inside
from regviz.queries.slices import InputPlane
from regviz.queries.surfaces import Mapped, MappedFinely, Predictor, predictor_for
from regviz.ui.canvas.layer import NOTHING, Drawing, Layer
from regviz.ui.canvas.places import row_at
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.contours import Contours
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.maps import Patch, contour_levels
from regviz.ui.plot.surface import Mark
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State
from regviz.ui.theme import series

_ON_COLOURS = "#10141c"  # the map's colours are the same in every theme, so the lines on them are too


def shows_fit(state: State) -> bool:
    return "fit" in state.view.layers or state.document.hand is not None


def mapped(state: State, source: Predictor | Generator) -> Mapped:
    return Mapped(source, InputPlane.across(state.view), contour_levels(Axis(*state.view.ranges[-1])))


class FitMap(Layer):
    name = "map"
    watches = ("shown_fold", "dragged_from", "tool")
    on_curves, on_maps = False, True

    def __init__(self) -> None:
        self._drawn_for: Hashable = None
        self._drawing = NOTHING

    def applies(self, state: State) -> bool:
        return shows_fit(state)

    def wants(self, state: State) -> list[Mapped]:
        document = state.document
        rough = mapped(state, predictor_for(document, state.pointer.shown_fold))
        if state.pointer.dragged_from is not None:
            return [rough]
        size = (
            241 if document.model.traits.inside is Inside.BASIS_FUNCTIONS or document.data.n <= 1000 else 97
        )  # the others search the points
        return [rough, MappedFinely(rough.source, rough.plane, rough.levels, size)]

    def draw(self, state: State, results: Results) -> Drawing:
        relief = (results.value(MappedFinely) if results.fresh(MappedFinely) else None) or results.value(Mapped)
        if relief is None:
            return NOTHING
        data, view = state.document.data, state.view
        pale = "fold-colours" in view.layers or state.pointer.tool == "probe"  # other colours must show on it
        if (key := (relief, view.ranges[-1], pale)) != self._drawn_for:
            shares = np.clip(Axis(*view.ranges[-1]).share(relief.heights), 0, 1)
            marks: list[Mark] = [
                Patch(relief.x, relief.y, shares, 0.35 if pale else 1),
                Contours(relief.contours, "ink" if pale else _ON_COLOURS, alpha=0.45),
            ]
            gaps = (Swatch("Blank: no prediction", "paper", "area"),) if data.n and np.isnan(shares).any() else ()
            self._drawn_for, self._drawing = key, Drawing(marks, gaps, cached=True)
        return self._drawing


class OtherContours(Layer):
    """The true function, pinned fits and "what if?", at the same heights as the fit's contours."""

    name = "other-contours"
    watches = ("trial",)
    on_curves, on_maps = False, True

    def _sources(self, state: State) -> Iterator[tuple[Predictor | Generator, Swatch]]:
        document, trial = state.document, state.pointer.trial
        if document.generator is not None and "truth" in state.view.layers:
            yield document.generator, Swatch("True function", "truth")
        for index, pin in enumerate(document.pins):
            yield Predictor(pin.model, pin.data), Swatch(f"Pinned: {pin.model.describe()}", series(index + 1))
        if trial is not None and "fit" in state.view.layers:
            with_point = Predictor(document.model, document.data, extra=row_at(state.view, trial))
            yield with_point, Swatch("With a point here", "guess")

    def wants(self, state: State) -> list[Mapped]:
        return [mapped(state, source) for source, _ in self._sources(state)]

    def draw(self, state: State, results: Results) -> Drawing:
        marks: list[Mark] = []
        keys = []
        for index, (source, key) in enumerate(self._sources(state)):
            relief = results.value(Mapped, index)
            if relief is not None and type(results.query(Mapped, index).source) is type(source):
                marks += [Contours(relief.contours, "paper", 3.5, alpha=0.6)]
                marks += [Contours(relief.contours, key.colour, 1.75, alpha=1)]
                keys.append(key)
        if marks and state.pointer.trial is not None:
            marks.append(Dots(*state.pointer.trial, "guess", 11, hollow=True))
        return Drawing(marks, tuple(keys)) if marks else NOTHING
