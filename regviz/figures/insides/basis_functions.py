"""The basis functions, raw or weighted, over a bar for each one's weight."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, variable_axis, weight_bars
from regviz.figures.figure import Chart, Figure, Picture, Swatch
from regviz.figures.hues import by_colour, function_colours
from regviz.figures.level_rows import in_rows, level_axis
from regviz.figures.marks import Boxes, Curve, Dots, Mark, Rule
from regviz.figures.stage_errors import stage_chart, stage_errors
from regviz.models.capabilities import Handles
from regviz.notation import WEIGHT
from regviz.queries.inspection import BasisCurves, BasisShown
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.settings import BasisSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("function",)
RAIL = 0.13  # the share of the plot's height that the strip of centres or knots takes
_MOST_WIDTH_GRIPS = 16
_MOST_UNLIKE = 20


def wants(state: State) -> list[Query[Any]]:
    shown = BasisShown(state.model, state.document.data, Transect.across(state.view))
    return [shown, stage_errors(state)] if shows_training(state) else [shown]


def picture(state: State, results: Results) -> Picture:
    if state.hides_own_fit and mode_of(state) == "weighted":
        return Picture([Chart.saying(HIDDEN_FIT)])
    basis = results.value(BasisShown)
    charts = [Chart.saying(results.refusal())] if basis is None else _functions(state, basis)
    return Picture([charts[0], stage_chart(state, results)] if shows_training(state) and charts[1:] else charts)


def drawn_curves(state: State, basis: BasisCurves) -> Floats:
    """A row for each function."""
    if (sizes := _unlike_sizes(state, basis)) is not None:
        return (basis.functions / sizes).T
    curves = (basis.weighted() if _is_weighted(state) else basis.functions).T
    return in_rows(curves, levels) if (levels := _levels(state, basis)) else curves


def _levels(state: State, basis: BasisCurves) -> tuple[int, ...]:
    """Weighted functions share one axis, on which they add up."""
    levels = basis.expansion.levels[: basis.functions.shape[1]]
    return levels if len(levels) == basis.functions.shape[1] and not _is_weighted(state) else ()


def _unlike_sizes(state: State, basis: BasisCurves) -> Floats | None:
    """Of raw functions that would not all show on one scale, as x² and sin x would not."""
    if _is_weighted(state) or not basis.expansion.of_any_size or not basis.functions.size:
        return None
    sizes = np.quantile(np.nan_to_num(np.abs(basis.functions), posinf=0), 0.95, axis=0)  # a pole sets no scale
    sizes = np.where(sizes > 1e-100, sizes, 1.0)
    return sizes if sizes.max() / _MOST_UNLIKE > sizes.min() else None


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
    learned = expansion.centres is not None and data.design is None
    constant = None if expansion.intercept is None else expansion.intercept if weighted else 1.0
    low, high = data.ranges[view.axes[0]]
    among_points = (x >= low) & (x <= high)
    framed = among_points if among_points.sum() > 20 else slice(None)  # powers soar beyond the data
    up = Axis.covering(curves[:, framed], constant or 0, basis.total[framed] * weighted, zero=True)
    up = replace(up, low=up.low - (up.high - up.low) * RAIL / (1 - RAIL)) if basis.handles or learned else up
    if levels := _levels(state, basis):
        up, constant = level_axis(levels), None

    width, colours = 1.75 if len(curves) <= 12 else 1, function_colours(state, expansion.names)
    marks: list[Mark] = [] if constant is None else [Rule(y=constant, colour="faint", width=1.25, dashed=True)]
    for colour, which in by_colour(colours, len(curves)):
        marks.append(Curve(x, curves[which], colour, width, alpha=1 if lit is None else 0.3))
    legend = [] if constant is None else [Swatch("Intercept" if weighted else "Constant", "faint", "dashed")]
    if len(curves) <= 5 and not levels:
        peaks = np.abs(curves).argmax(axis=1).tolist()
        places = [float(x[peak]) if 0 < peak < len(x) - 1 else None for peak in peaks]  # a bump is named at its top
        legend += [
            Swatch(name, colour, at=at) for name, colour, at in zip(expansion.names, colours, places, strict=False)
        ]
    if weighted:
        marks.append(Curve(x, basis.total, "accent", 3))
        legend.append(Swatch("Sum", "accent"))
    if lit is not None and lit < len(curves):
        marks.append(Curve(x, curves[lit], colours[lit], 3))
    if basis.handles is not None:
        marks += _rail(basis.handles, view.axes[0], x, curves, colours, up)
    if learned and expansion.centres is not None:
        marks += _triangles(expansion.centres, colours, up.at(0.05), 10)
    title = f"The first {len(curves)} of {len(expansion.names):,}" if len(curves) < len(expansion.names) else ""
    title = title if _unlike_sizes(state, basis) is None else "Each scaled to one height"
    across = variable_axis(data, view, view.axes[0], titled=data.d > 1)
    functions = Chart(Figure(across, up, tuple(legend), title), marks)
    if state.hides_own_fit or not data.n:
        return [functions]
    bars = weight_bars(expansion.weights, expansion.names, colours, lit)
    return [functions, replace(bars, figure=replace(bars.figure, y=replace(bars.figure.y, label=WEIGHT)))]


def _rail(handles: Handles, axis: int, x: Floats, curves: Floats, colours: list[str], up: Axis) -> list[Mark]:
    places = handles.positions[:, axis]
    marks: list[Mark] = [Boxes(x[0], up.low, x[-1], up.at(RAIL * 0.9), "window")]
    marks += _triangles(places, ["ink"] * len(places) if handles.noun == "knot" else colours, up.at(RAIL * 0.4), 11)
    for index, (edge, height) in enumerate(width_grips(handles, axis, x, curves)):
        marks += [Dots(edge, height, "paper", 9), Dots(edge, height, colours[index], 8, hollow=True)]
    return marks


def _triangles(places: Floats, colours: list[str], height: float, size: float) -> list[Mark]:
    bunches = by_colour(colours, len(places))
    return [Dots(places[which], height, colour, size, shape="triangle") for colour, which in bunches]


def mode_of(state: State) -> str:
    mode = state.view.settings(BasisSettings).mode
    return "raw" if mode == "training" and not state.document.model.traits.stage_name else mode


def shows_training(state: State) -> bool:
    return mode_of(state) == "training" and not state.hides_own_fit


def _is_weighted(state: State) -> bool:
    return mode_of(state) == "weighted" and state.document.data.n > 0
