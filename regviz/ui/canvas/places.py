"""Between places on the canvas and points of the data."""

import math

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.queries.inspection import Explained
from regviz.queries.slices import Transect
from regviz.scene.view import Range, View
from regviz.ui.plot.axis import round_step, snapped
from regviz.ui.plot.figure import Swatch
from regviz.ui.plot.plot import Touch
from regviz.ui.state.pointer import Place
from regviz.ui.state.store import State

GRAB_RADIUS = 11
BRUSH_RADIUS = 30
MOST_SHADED = 1500  # more points would hide the surface that they lie on


def shown(data: Sample, view: View) -> tuple[Floats, Floats]:
    """Each point's place across and up the canvas."""
    return data.column(view.axes[0]), data.column(view.axes[1])


def some_in_view(data: Sample, view: View) -> tuple[Ints, tuple[Swatch, ...]]:
    """The points to draw over a surface: all of them, or an even share of those in view and a key that says so."""
    if data.n <= MOST_SHADED:
        return np.arange(data.n), ()
    (x, y), (left, right), (bottom, top) = shown(data, view), view.x_range, view.y_range
    inside = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    stride = math.ceil(len(inside) / MOST_SHADED) or 1
    return inside[::stride], (Swatch(f"1 point in {stride:,} is drawn", "point", "ring"),) * (stride > 1)


def nearest(touch: Touch, px: Floats, py: Floats) -> int | None:
    """Which of some pixels is nearest to a touch, if any is within reach."""
    distances = np.nan_to_num(np.hypot(px - touch.pixel.x(), py - touch.pixel.y()), nan=np.inf)
    return int(np.argmin(distances)) if len(distances) and distances.min() < GRAB_RADIUS else None


def row_at(view: View, place: Place) -> tuple[float, ...]:
    """The inputs and y of a point at this place; the variables that are not on an axis stand where they are held."""
    row = list(view.held)
    row[view.axes[0]], row[view.axes[1]] = place
    return tuple(row)


def explanation_for(state: State, place: Place | None) -> Explained:
    """At a place or, until there is one, in the middle of the view."""
    view = state.view
    place = place or settled(state, (sum(view.x_range) / 2, sum(view.y_range) / 2))
    return Explained(state.document.model, state.document.data, row_at(view, place)[:-1], Transect.across(view))


def snap_step(span: Range) -> float:
    return round_step((span[1] - span[0]) / 15)


def settled(state: State, place: Place) -> Place:
    """On the grid if snap is on, and otherwise with no more digits than a pointer can aim."""
    spans = (state.view.x_range, state.view.y_range)
    steps = (
        snap_step(s) if state.pointer.snap else 10.0 ** math.floor(math.log10((s[1] - s[0]) / 1000)) for s in spans
    )
    x, y = map(snapped, place, steps)
    return x, y


def within(state: State, touch: Touch, radius: float) -> Ints:
    """The points within `radius` pixels of a touch, nearest first and, among equals, the one on top."""
    (x, y), frame = shown(state.document.data, state.view), touch.frame
    reach_x = radius * (frame.x.high - frame.x.low) / frame.rect.width()
    reach_y = radius * (frame.y.high - frame.y.low) / frame.rect.height()
    near = np.flatnonzero((x > touch.x - reach_x) & (x < touch.x + reach_x))[::-1]
    near = near[np.abs(y[near] - touch.y) < reach_y]
    distances = np.hypot((x[near] - touch.x) / reach_x, (y[near] - touch.y) / reach_y)
    order = np.argsort(distances, kind="stable")
    return near[order[distances[order] <= 1]]
