"""Between places on the canvas and points of the data."""

import math

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.sample import Groups, Sample
from regviz.figures.axis import round_step, snapped
from regviz.figures.figure import Swatch
from regviz.figures.looks import SERIES_COUNT
from regviz.queries.inspection import Explained
from regviz.queries.slices import Transect
from regviz.scene.points import Points
from regviz.scene.state import Place, State
from regviz.scene.view import Range, View

BRUSH_RADIUS = 30
BRUSHES = ("spray", "erase")  # the tools that act on all that is within it
MOST_SHADED = 1500  # more points would hide the surface that they lie on


def shown(data: Sample, view: View) -> tuple[Floats, Floats]:
    """Each point's place across and up the canvas."""
    return data.column(view.axes[0]), data.column(view.axes[1])


def shown_aside(points: Points, view: View) -> tuple[Ints, Floats, Floats]:
    """The ids of the excluded rows that have a place on the canvas, and those places."""
    ids, columns = points.usage.aside
    x, y = columns[view.axes[0]], columns[view.axes[1]]
    placed = ~np.isnan(x + y)
    return ids[placed], x[placed], y[placed]


def colouring_category(data: Sample, view: View) -> int | None:
    """Without a group, a slice tells apart the levels of the first category that is off its axes."""
    if data.groups is not None or not view.shows_output:
        return None
    few = (index for index, v in enumerate(data.inputs) if v.levels and len(v.levels) <= SERIES_COUNT)
    return next((index for index in few if index != view.axes[0]), None)


def colouring(data: Sample, view: View) -> Groups | None:
    if (index := colouring_category(data, view)) is None:
        return data.groups
    return Groups(data.inputs[index].name, data.inputs[index].levels or (), data.column(index).astype(np.intp))


def some_in_view(data: Sample, view: View) -> tuple[Ints, tuple[Swatch, ...]]:
    """The points to draw over a surface: all of them, or an even share of those in view and a key that says so."""
    if data.n <= MOST_SHADED:
        return np.arange(data.n), ()
    (x, y), (left, right), (bottom, top) = shown(data, view), view.x_range, view.y_range
    inside = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
    stride = math.ceil(len(inside) / MOST_SHADED) or 1
    return inside[::stride], (Swatch(f"1 point in {stride:,} is drawn", "point", "ring"),) * (stride > 1)


def row_at(view: View, place: Place) -> tuple[float, ...]:
    """The inputs and y of a point at this place; the variables that are not on an axis stand where they are held."""
    row = list(view.held)
    row[view.axes[0]], row[view.axes[1]] = place
    return tuple(row)


def explanation_for(state: State, place: Place | None) -> Explained:
    """At a place or, until there is one, in the middle of the view."""
    view = state.view
    place = place or settled(state, (sum(view.x_range) / 2, sum(view.y_range) / 2))
    return Explained(state.model, state.document.data, row_at(view, place)[:-1], Transect.across(view))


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


def dot_scales(points: Points, ids: Ints) -> Floats | None:
    """A point's area shows its weight, within limits. Error bars show their own."""
    data, frame = points.sample, points.frame
    if points.roles.weight is not None and data.weights is not None:
        rows = data.ids.searchsorted(ids).clip(max=data.n - 1)
        weights = np.where(data.ids[rows] == ids, data.weights[rows] / data.usual_weight, 1)  # or it is not in use
    elif frame.weights is not None:
        weights = frame.weights.take(frame.ids.searchsorted(ids), mode="clip")
    else:
        return None
    return np.clip(np.sqrt(weights), 0.35, 4)
