"""Plots that show whether the model suits the data, and which points it rests on."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, saying, variable_axis
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.looks import MOST_STAMPS, dot_size
from regviz.figures.marks import Curve, Dots, Label, Mark, Namings, Rule, Segments
from regviz.figures.row_names import row_name, row_numbers
from regviz.queries.diagnostics import MOST_EXTREMES, Spots, Spotted
from regviz.queries.results import Results
from regviz.scene.settings import DiagnosticSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("selection",)
_MOST_NAMED, _MOST_STEMS, _MOST_RINGS = 3, 200, 60
_MOST_AVOIDED = MOST_EXTREMES  # a name keeps clear of this many extreme points, and of as many others


@dataclass(frozen=True)
class _Kind:
    """How to read one kind of plot."""

    up: str  # the axis's label
    advice: str = ""


_KINDS = {
    "residuals": _Kind("Residual"),
    "fitted": _Kind("Residual"),
    "actual": _Kind("Predicted"),
    "leverage": _Kind("Leverage"),
    "qq": _Kind("Standardized residual", "Gaussian noise keeps to the line, which passes through the quartiles."),
    "scale": _Kind("√|standardized residual|", "Noise of one size makes a level band. A slope means that it varies."),
    "studentised": _Kind("Studentised residual", "With Gaussian noise, about 1 point in 20 lies beyond ±2."),
    "cook": _Kind("Cook’s distance", "How far the fit moves without each point. Look at those above 4/n."),
    "influence": _Kind("Standardized residual", "A point pulls hard if it has both leverage and a large residual."),
}


def wants(state: State) -> list[Spotted]:
    return [Spotted(state.model, state.document.data, _kind(state))]


def picture(state: State, results: Results) -> Picture:
    offers, spots = {"kind": Offer(_kind(state))}, results.value(Spotted)
    if spots is None or not state.shows_fit:
        return saying(results.refusal() if spots is None else HIDDEN_FIT, offers)
    kind, data = (query := results.query(Spotted)).kind, query.data
    x, across = _across(state, kind, data, spots)
    up = _up(kind, spots, across)
    y = np.nan_to_num(spots.y, nan=np.nan, posinf=up.at(0.96), neginf=up.at(0.04))
    colour = "series1" if kind == "leverage" else "train"
    guides, legend = _guides(kind, spots, Figure(across, up), data.training.n)
    if kind in ("residuals", "fitted", "leverage", "cook") and data.n <= _MOST_STEMS * (5 if kind == "cook" else 1):
        guides.append(Segments(x, 0, x, y, colour, alpha=0.4))
    size = 0.8 * dot_size(data.n) if data.n <= 100 else 0.65 * dot_size(data.n) if data.n <= 2000 else 3.2
    points = Dots(x, y, colour, size, alpha=1 if data.n <= 100 else 0.75, ids=data.ids, key="points")
    marks = [*guides, points]
    if data.n > MOST_STAMPS:  # a density would lose the very points that are looked for
        far = spots.most_extreme
        marks.append(Dots(x[far], y[far], colour, size + 1, key="extremes"))
    if spots.trend is not None:
        marks.append(Curve(*spots.trend, "ink", 1.5, key="trend"))
    if kind == "leverage":
        pulling, pulls = _pulling_hard(state, data, x, spots, size)
        marks, legend = marks + pulling, legend + pulls
    elif _KINDS[kind].advice or state.document.points.measured:
        marks.append(_names(state, data, spots, points))
    chosen = data.rows_of(state.pointer.selection)
    few = len(chosen) <= _MOST_RINGS
    marks.append(Dots(x[chosen], y[chosen], "accent", 15 if few else size + 1, hollow=few, key="selection"))
    caption = " ".join(filter(None, (_KINDS[kind].advice, spots.approximate, _alone(kind, spots))))
    return Picture([Chart(Figure(across, up, legend), marks)], caption, offers=offers)


def _kind(state: State) -> str:
    return state.view.settings(DiagnosticSettings).kind or ("residuals" if state.document.data.d == 1 else "actual")


def _across(state: State, kind: str, data: Sample, spots: Spots) -> tuple[Floats, Axis]:
    if kind == "cook":
        points = state.document.points
        x = row_numbers(points) if points.sample.n == data.n else np.arange(1.0, data.n + 1)  # an old answer
        return x, Axis.covering(x, label="Line in the file" if points.measured else "Point", whole=True)
    if spots.x is None:
        return data.column(state.view.axes[0]), variable_axis(data, state.view, state.view.axes[0])
    if kind == "actual":
        return spots.x, Axis.covering(spots.x, spots.y, label=f"Actual {data.output.name}")
    label = {"qq": "Normal quantile", "influence": "Leverage"}.get(kind, "Prediction")
    return spots.x, Axis.covering(spots.x, zero=kind == "influence", label=label)


def _up(kind: str, spots: Spots, across: Axis) -> Axis:
    label, sizes = _KINDS[kind].up, np.abs(spots.y)
    reach = float(sizes.max(initial=0, where=np.isfinite(sizes)))
    match kind:
        case "actual":
            return Axis(across.low, across.high, label)
        case "residuals" | "fitted":
            return Axis.covering([-reach, reach], zero=True, label=label)
        case "leverage" | "scale":
            return Axis.covering(reach * 1.15, zero=True, label=label)
        case "cook":
            return Axis.covering(max(reach, 4 / len(spots.plotted)) * 1.15, zero=True, label=label)
    return Axis.covering(spots.y * 1.1, [-2.4, 2.4], label=label)


def _guides(kind: str, spots: Spots, figure: Figure, n: int) -> tuple[list[Mark], tuple[Swatch, ...]]:
    zero, ends = Rule(y=0, colour="faint"), np.array([figure.x.low, figure.x.high])
    match kind:
        case "actual":
            return [Curve(ends, ends, "faint", 1.5)], ()
        case "qq":
            assert spots.line is not None
            return [Curve(ends, spots.line[0] + spots.line[1] * ends, "muted", 1.5, dashed=True)], ()
        case "scale":
            return [], ()
        case "leverage":
            twice = Rule(y=2 * float(np.nanmean(spots.y)), colour="muted", dashed=True)
            return [zero, twice], (Swatch("Twice the mean: an unusual x", "muted", "dashed"),)
        case "studentised":
            return [zero, *(Rule(y=limit, colour="muted", dashed=True) for limit in (-2, 2))], ()
        case "cook":
            limits = {4 / n: "4/n"} | ({1.0: "1"} if figure.y.share(1 - 4 / n) > 0.12 else {})
            return [Rule(y=limit, colour="muted", dashed=True, label=name) for limit, name in limits.items()], ()
        case "influence":
            h = np.linspace(1e-3, 1, 200) * min(figure.x.high, 1)
            reach = np.sqrt(4 / n * spots.parameters * (1 - h) / h)  # D = r² h / (p (1 − h))
            contour = Curve(h, np.array([reach, -reach]), "muted", 1.25, dashed=True)
            return [zero, contour], (Swatch("Cook’s D = 4/n", "muted", "dashed"),)
    return [zero], ()


def _names(state: State, data: Sample, spots: Spots, points: Dots) -> Namings:
    """Of the most extreme points. What is only rounding stands out from nothing."""
    x, y, ranking = np.asarray(points.x), np.asarray(points.y), spots.most_extreme
    rows = ranking[: min(_MOST_NAMED, len(ranking) // 2)]
    rows = rows[spots.extremity[rows] > 1e-12 * (np.abs(data.y).max() if spots.in_units_of_y else 1)]
    names = tuple(row_name(state.document.points, row_id) for row_id in data.ids[rows].tolist())
    others = np.append(ranking[len(rows) :], np.setdiff1d(spots.plotted[:: len(x) // _MOST_AVOIDED + 1], ranking))
    return Namings(x[rows], y[rows], names, points.colour, points.size / 2, np.array([x[others], y[others]]))


def _alone(kind: str, spots: Spots) -> str:
    """On the points of leverage 1, which the fit must pass through."""
    if kind not in ("cook", "influence") or not np.isinf(spots.extremity).any():
        return ""
    return f"A point that alone sets the fit is {'at the top' if kind == 'cook' else 'not drawn'}."


def _pulling_hard(
    state: State, data: Sample, x: Floats, spots: Spots, size: float
) -> tuple[list[Mark], tuple[Swatch, ...]]:
    """Leverage is only the chance to pull. Cook's distance, which counts the residual too, says which points do."""
    y, distance, points = spots.y, spots.extremity, state.document.points
    if np.isnan(distance).all():
        return [], ()
    hardest = int(np.nanargmax(distance))
    pull = "it alone sets the fit here" if np.isinf(distance[hardest]) else f"D = {distance[hardest]:.2g}"
    name = f"{row_name(points, int(data.ids[hardest]))}, " if points.measured else ""
    words = f"Pulls hardest: {name}{pull}"
    marks: list[Mark] = [Label(x[hardest], y[hardest], words, "guess", offset=(0, -9), bold=True, backed=True)]
    if not (flagged := distance > 4 / data.training.n).any():
        return marks, ()
    rings = Dots(x[flagged], y[flagged], "guess", size + 5, hollow=True, crowd=1 + 20 * (data.n > 2000))
    return [rings, *marks], (Swatch("Pulls hard: Cook’s D above 4/n", "guess", "ring"),)
