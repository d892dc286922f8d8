"""The fit seen from above, and the contours of what it is compared with."""

from collections.abc import Hashable, Iterator

import numpy as np

from regviz.data.generators import Generator
from regviz.figures.axis import Axis, contour_levels
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.looks import series
from regviz.figures.marks import Contours, Dots, Mark, Patch
from regviz.figures.places import row_at
from regviz.models.traits import Inside
from regviz.queries.results import Results
from regviz.queries.slices import InputPlane
from regviz.queries.surfaces import Mapped, MappedFinely, Predictor, Relief, predictor_for
from regviz.scene.state import State

_ON_COLOURS = "#10141c"  # the map's colours are the same in every theme, so the lines on them are too


def shows_some_fit(state: State) -> bool:
    """The model's own, or one by hand."""
    return state.shows_fit or state.document.hand is not None


def mapped(state: State, source: Predictor | Generator) -> Mapped:
    return Mapped(source, InputPlane.across(state.view), contour_levels(Axis(*state.view.ranges[-1])))


class FitMap(Layer):
    name = "map"
    watches = ("hovered_fold", "dragged_from", "tool")
    on_curves, on_maps = False, True

    def applies(self, state: State) -> bool:
        return shows_some_fit(state)

    def wants(self, state: State) -> list[Mapped]:
        document = state.document
        rough = mapped(state, predictor_for(state, state.shown_fold))
        if state.pointer.dragged_from is not None:
            return [rough]
        size = (
            241 if document.model.traits.inside is Inside.BASIS_FUNCTIONS or document.data.n <= 1000 else 97
        )  # the others search the points
        return [rough, MappedFinely(rough.source, rough.plane, rough.levels, size)]

    def draw(self, state: State, results: Results) -> Drawing:
        if (relief := _finest(results)) is None:
            return NOTHING
        pale, shares = _is_pale(state), np.clip(Axis(*state.view.ranges[-1]).share(relief.heights), 0, 1)
        marks: list[Mark] = [
            Patch(relief.x, relief.y, shares, 0.35 if pale else 1),
            Contours(relief.contours, "ink" if pale else _ON_COLOURS, alpha=0.45, key="contours"),
        ]
        blank = state.document.data.n and np.isnan(shares).any()
        return Drawing(marks, (Swatch("Blank: no prediction", "paper", "area"),) if blank else (), cached=True)

    def drawn_from(self, state: State, results: Results) -> Hashable:
        return _finest(results), state.view.ranges[-1], _is_pale(state)

    def is_current(self, results: Results) -> bool:
        return results.fresh(Mapped)  # only the detail may be missing


def _finest(results: Results) -> Relief | None:
    return (results.value(MappedFinely) if results.fresh(MappedFinely) else None) or results.value(Mapped)


def _is_pale(state: State) -> bool:
    """Where other colours must show on the map."""
    return "fold-colours" in state.view.layers or state.pointer.tool == "probe"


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
            yield Predictor(pin.model, pin.data), Swatch(f"Pinned: {pin.model.describe()}", series(index + 2))
        if trial is not None and state.shows_fit:
            with_point = Predictor(state.model, document.data, extra=row_at(state.view, trial))
            yield with_point, Swatch("With a point here", "guess")

    def wants(self, state: State) -> list[Mapped]:
        return [mapped(state, source) for source, _ in self._sources(state)]

    def draw(self, state: State, results: Results) -> Drawing:
        marks: list[Mark] = []
        legend = []
        for index, (source, swatch) in enumerate(self._sources(state)):
            relief = results.value(Mapped, index)
            if relief is not None and type(results.query(Mapped, index).source) is type(source):
                marks += [Contours(relief.contours, "paper", 3.5, alpha=0.6)]
                marks += [Contours(relief.contours, swatch.colour, 1.75, alpha=1)]
                legend.append(swatch)
        if marks and state.pointer.trial is not None:
            marks.append(Dots(*state.pointer.trial, "guess", 11, hollow=True))
        return Drawing(marks, tuple(legend)) if marks else NOTHING
