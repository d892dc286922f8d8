"""Pinned curves, and where the fit has moved away from the newest."""

import numpy as np

from regviz.figures.charts import model_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.looks import series
from regviz.figures.marks import Boxes, Curve
from regviz.queries.differences import Changed
from regviz.queries.fits import Traced
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.document import Document, Pin
from regviz.scene.state import State
from regviz.text import counted


class Ghosts(Layer):
    name = "ghosts"

    def wants(self, state: State) -> list[Traced]:
        return [Traced(pin.model, pin.data, Transect.across(state.view)) for pin in state.document.pins]

    def draw(self, state: State, results: Results) -> Drawing:
        marks, legend, pins = [], [], state.document.pins
        for index, pin in enumerate(pins):
            waiting = state.staging.in_lesson and _is_the_fit(pin, state)  # for the fit to move off it
            if not waiting and (curve := results.value(Traced, index)) is not None:
                colour = pin_colour(state.document, index)
                marks.append(Curve(*curve, colour, 2, dashed=True, key=f"pin {index + 1}"))
                legend.append(Swatch(pin.title or _title(pin, state.document), colour, "dashed"))
        return Drawing(marks, tuple(legend))


def _is_the_fit(pin: Pin, state: State) -> bool:
    data = state.document.data
    return pin.model == state.model and np.array_equal(pin.data.x, data.x) and np.array_equal(pin.data.y, data.y)


def pin_colour(document: Document, index: int) -> str:
    """Its model's, unless the fit has that. Otherwise the newest is grey."""
    model = document.pins[index].model
    own = None if model == document.model else model_colour(document, model)
    return own or ("muted" if index == len(document.pins) - 1 else series(index + 2))


def _title(pin: Pin, document: Document) -> str:
    if pin.data is document.data or pin.model != document.model:
        return pin.model.describe() if pin.model != document.model else "Pinned"
    return "Before" if abs(pin.data.n - document.data.n) <= 1 else f"Before, with {counted(pin.data.n, 'point')}"


class ChangedIntervals(Layer):
    name = "changed"
    switch = Switch("What changed since the pin", "Shade the x where the fit differs from the newest pinned curve.")
    reveals_fit = True

    def wants(self, state: State) -> list[Changed]:
        document = state.document
        return [Changed(state.model, document.data, pin, Transect.across(state.view)) for pin in document.pins[-1:]]

    def draw(self, state: State, results: Results) -> Drawing:
        if not (intervals := results.value(Changed)):
            return NOTHING
        (starts, ends), (bottom, top) = zip(*intervals, strict=True), state.view.y_range
        return Drawing(
            [Boxes(starts, bottom, ends, top, "series1", alpha=0.18)], (Swatch("Changed", "series1", "area"),)
        )
