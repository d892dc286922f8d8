"""The basis functions, raw or weighted; or, for a model without them, the weights on the points."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, variable_axis, weight_bars
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.looks import SERIES_COUNT, series
from regviz.figures.marks import Boxes, Curve, Dots, Mark, Rule, Segments
from regviz.figures.places import explanation_for, settled
from regviz.models.capabilities import Handles
from regviz.models.traits import Inside
from regviz.notation import WEIGHT
from regviz.queries.inspection import BasisCurves, BasisShown, Explained
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.settings import BasisSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("function", "probe", "hover")
RAIL = 0.13  # the share of the plot's height that the strip of centres or knots takes
_MOST_WIDTH_GRIPS = 16


def wants(state: State) -> list[Query[Any]]:
    if shows_points(state):
        hover = state.pointer.hover
        return [explanation_for(state, settled(state, hover) if hover else state.pointer.probe)]
    return [BasisShown(state.document.model, state.document.data, Transect.across(state.view))]


def picture(state: State, results: Results) -> Picture:
    if _is_hidden(state) and (shows_points(state) or _mode(state) == "weighted"):
        charts = [Chart.saying(HIDDEN_FIT)]
    elif (basis := results.value(BasisShown)) is not None:
        charts = _functions(state, basis)
    elif results.value(Explained) is not None:
        charts = [_point_weights(state, results)]
    else:
        charts = [Chart.saying(results.refusal())]
    if not _has_basis(state):
        return Picture(charts, title="Weights on the points")
    return Picture(charts, offers={"mode": Offer(_mode(state))})


def shows_points(state: State) -> bool:
    return not _has_basis(state) or _mode(state) == "kernel"


def drawn_curves(state: State, basis: BasisCurves) -> Floats:
    """A row for each function."""
    return (basis.weighted() if _is_weighted(state) else basis.functions).T


def width_grips(handles: Handles, axis: int, x: Floats, curves: Floats) -> Floats:
    """A place on each function, one width from its centre."""
    places = handles.positions[:, axis]
    if handles.widths is None or not len(places) == len(curves) <= _MOST_WIDTH_GRIPS:
        return np.empty((0, 2))
    reach = handles.widths[:, axis]
    edges = np.where(places + reach < x[-1], places + reach, places - reach)
    return np.column_stack((edges, [np.interp(edge, x, curve) for edge, curve in zip(edges, curves, strict=True)]))


def _functions(state: State, basis: BasisCurves) -> list[Chart]:
    data, view, expansion, lit = (
        state.document.data,
        state.view,
        basis.expansion,
        state.pointer.function,
    )
    weighted, x, curves = _is_weighted(state), basis.positions, drawn_curves(state, basis)
    constant = None if expansion.intercept is None else expansion.intercept if weighted else 1.0
    low, high = data.ranges[view.axes[0]]
    among_points = (x >= low) & (x <= high)
    framed = among_points if among_points.sum() > 20 else slice(None)  # powers soar beyond the data
    up = Axis.covering(curves[:, framed], constant or 0, basis.total[framed] * weighted, zero=True)
    up = replace(up, low=up.low - (up.high - up.low) * RAIL / (1 - RAIL)) if basis.handles else up

    width = 1.75 if len(curves) <= 12 else 1
    marks: list[Mark] = [] if constant is None else [Rule(y=constant, colour="faint", width=1.25, dashed=True)]
    for first in range(min(len(curves), SERIES_COUNT)):
        marks.append(Curve(x, curves[first::SERIES_COUNT], series(first), width, alpha=1 if lit is None else 0.3))
    legend = [] if constant is None else [Swatch("Intercept" if weighted else "Constant", "faint", "dashed")]
    if len(curves) <= 5:
        peaks = np.abs(curves).argmax(axis=1).tolist()
        places = [float(x[peak]) if 0 < peak < len(x) - 1 else None for peak in peaks]  # a bump is named at its top
        legend += [
            Swatch(name, series(i), at=at) for i, (name, at) in enumerate(zip(expansion.names, places, strict=False))
        ]
    if weighted:
        marks.append(Curve(x, basis.total, "accent", 3))
        legend.append(Swatch("Sum", "accent"))
    if lit is not None and lit < len(curves):
        marks.append(Curve(x, curves[lit], series(lit), 3))
    if basis.handles is not None:
        marks += _rail(basis.handles, view.axes[0], x, curves, up)
    title = f"The first {len(curves)} of {len(expansion.names):,}" if len(curves) < len(expansion.names) else ""
    across = variable_axis(data, view, view.axes[0], titled=data.d > 1)
    functions = Chart(Figure(across, up, tuple(legend), title), marks)
    if _is_hidden(state) or not data.n:
        return [functions]
    bars = weight_bars(expansion.weights, expansion.names, lit)
    return [functions, replace(bars, figure=replace(bars.figure, y=replace(bars.figure.y, label=WEIGHT)))]


def _point_weights(state: State, results: Results) -> Chart:
    found, query, axis = results.value(Explained), results.query(Explained), state.view.axes[0]
    if found is None or found.weights is None:
        return Chart.saying("This fit is not a fixed weighted sum of the y values.")
    counting = np.flatnonzero(found.weights)
    x, weights = query.data.column(axis)[counting], found.weights[counting]
    at = query.data.inputs[axis].shown(query.at[axis], 6)
    marks: list[Mark] = [Rule(y=0, colour="line"), Rule(x=query.at[axis], colour="accent", dashed=True)]
    if len(x) <= 300:
        marks.append(Segments(x, 0, x, weights, "series1", 1.5))
    if query.data.n <= 300:
        marks.append(Dots(query.data.column(axis), 0, "faint", 5))
    marks.append(Dots(x, weights, "series1", 7 if len(x) <= 300 else 3, crowd=4))
    title = f"Each point’s share in the prediction at {query.data.inputs[axis].plain_name} = {at}"
    message = "The prediction here is undefined." if np.isnan(found.prediction) else ""
    across = variable_axis(query.data, state.view, axis, titled=False)
    return Chart(Figure(across, Axis.covering(weights, zero=True), title=title, message=message), marks)


def _has_basis(state: State) -> bool:
    return state.document.model.traits.inside is Inside.BASIS_FUNCTIONS


def _rail(handles: Handles, axis: int, x: Floats, curves: Floats, up: Axis) -> list[Mark]:
    places = handles.positions[:, axis]
    marks: list[Mark] = [Boxes(x[0], up.low, x[-1], up.at(RAIL * 0.9), "window")]
    for first in range(min(len(places), SERIES_COUNT)):
        colour = "ink" if handles.noun == "knot" else series(first)
        marks.append(Dots(places[first::SERIES_COUNT], up.at(RAIL * 0.4), colour, 11, shape="triangle"))
    for index, (edge, height) in enumerate(width_grips(handles, axis, x, curves)):
        marks += [Dots(edge, height, "paper", 9), Dots(edge, height, series(index), 8, hollow=True)]
    return marks


def _mode(state: State) -> str:
    return state.view.settings(BasisSettings).mode


def _is_weighted(state: State) -> bool:
    return _mode(state) == "weighted" and state.document.data.n > 0


def _is_hidden(state: State) -> bool:
    return not state.shows_fit or state.document.hand is not None
