"""Figures that several panels share."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.figures.axis import LOG_SCALE, Axis
from regviz.figures.figure import Chart, Figure, Offer, Phrase, Picture, Swatch
from regviz.figures.hues import by_colour
from regviz.figures.looks import series
from regviz.figures.marks import Band, Boxes, Curve, Dots, Label, Mark, Rule
from regviz.models.base import Model
from regviz.models.basis.text.steps import step_interval
from regviz.notation import WEIGHT
from regviz.params import Integer, Number, Param
from regviz.scene.document import Document
from regviz.scene.view import View
from regviz.text import shortened_term
from regviz.validation.sweeps import Sweep

HIDDEN_FIT = "The fit is hidden."
EVERYWHERE = Boxes(-1e100, -1e100, 1e100, 1e100, "tint")  # the ground of the small chart that is chosen
_ROW_SERIES = (8, 3, 5, 7, 9, 6, 4, 2)  # those that the first few folds do not have


def variable_axis(data: Sample, view: View, index: int, *, titled: bool = True) -> Axis:
    variable = data.variables[index]
    return Axis(
        *view.ranges[index],
        "" if not titled else variable.plain_name + LOG_SCALE if variable.logged else variable.name,
        dates=variable.is_date,
        exponents_of=variable.logged[1] if variable.logged else None,
        named=None if variable.levels is None else tuple(enumerate(level[:24] for level in variable.levels)),
    )


def miniature(view: View, title: str = "") -> Figure:
    """The canvas's ranges along its horizontal input and y, with no marks on the axes."""
    return Figure(Axis(*view.x_range, named=()), Axis(*view.ranges[-1], named=()), title=title)


def small_points(data: Sample, view: View, colour: str = "point", crowd: int = 12) -> Dots:
    return Dots(data.column(view.axes[0]), data.y, colour, 4.5 if data.n <= 100 else 3, alpha=0.8, crowd=crowd)


def candidate_colour(index: int) -> str:
    """A row of the comparison keeps its colour wherever it is drawn: in the table, as the fit, or pinned."""
    return series(_ROW_SERIES[index % len(_ROW_SERIES)])


def model_colour(document: Document, model: Model) -> str | None:
    rows = (index for index, row in enumerate(document.compared) if row.model == model and row.inputs is None)
    return next(map(candidate_colour, rows), None)


def fit_colour(document: Document) -> str:
    return model_colour(document, document.model) or "accent"


def parameter_axis(param: Param, values: Sequence[Any], spacing: str = "auto") -> Axis:
    whole, low, high = isinstance(param, Integer), min(values), max(values)
    log = low > 0 and high >= 30 * low and (high > 40 if whole else isinstance(param, Number) and param.log)
    log = log if spacing == "auto" else spacing == "log" and low > 0
    return Axis.covering(values, log=log, label=param.label, whole=whole)


def current_value(axis: Axis, value: object) -> list[Mark]:
    """A line at the parameter's present value, or a dashed one at the edge that it lies beyond."""
    if not isinstance(value, int | float):
        return []
    place = min(max(value, axis.at(0.004)), axis.at(0.996))
    return [Rule(x=place, colour="accent", width=2, dashed=place != value, key="now")]


def error_axis(*errors: Floats | float | None, floor: float | None = None, label: str = "MSE") -> Axis:
    """Linear from zero or, where the errors span decades, logarithmic round the part that matters."""
    flat = np.concatenate([np.ravel(part) for part in errors if part is not None])
    flat = flat[np.isfinite(flat) & (flat > 0)]
    if not len(flat):
        return Axis(0, 1, label)
    if floor is None or not floor > 0:
        floor = float(np.median(flat))
    if flat.max() < 8 * floor:
        return Axis.covering(flat, zero=True, label=label)
    return Axis.covering(np.clip(flat, floor / 20, floor * 100), log=True, label=label)


def error_curve(x: Sequence[Any] | Floats, errors: Floats, colour: str, *, dashed: bool = False) -> list[Mark]:
    curve = Curve(x, errors, colour, 2, dashed=dashed)
    return [curve] if dashed else [curve, Dots(x, errors, colour, 5.5)]


def complexity_chart(
    sweep: Sweep,
    param: Param,
    true_errors: tuple[list[Any], Floats] | None = None,
    *,
    picks: Collection[str] = ("best", "one-se"),
    banded: bool = True,
    spacing: str = "auto",
    scale: str = "auto",
) -> Chart:
    values, best, one_se = sweep.values, sweep.best_index, sweep.one_se_index
    across = parameter_axis(param, values, spacing) if _all_numbers(values) else _named_axis(param, values)
    x = np.array(values if _all_numbers(values) else range(len(values)), float)
    order = np.argsort(x)
    up = _scaled_errors(sweep, None if true_errors is None else true_errors[1], scale)
    low, high = (sweep.cv_score + sign * sweep.score_se for sign in (-1, 1))
    marks = list[Mark]([Band(x[order], low[order], high[order], "held", 0.16)] * banded)
    name = "Test" if not np.isfinite(low).any() else "CV ± SE" if banded else "CV"
    legend = [Swatch("Training", "train"), Swatch(name, "held")]
    if true_errors is not None:
        marks += error_curve(*true_errors, "truth", dashed=True)
        legend.append(Swatch("True", "truth", "dashed"))
    marks += error_curve(x[order], sweep.train_score[order], "train") + error_curve(
        x[order], sweep.cv_score[order], "held"
    )
    if scale == "close" and (above := sweep.cv_score > up.high).any():
        marks.append(Dots(x[above], up.at(0.96), "held", 7, shape="triangle", key="above"))
    best, one_se = (index if name in picks else None for name, index in (("best", best), ("one-se", one_se)))
    if one_se is not None:
        marks.append(Dots(x[one_se], sweep.cv_score[one_se], "ink", 15, hollow=True, key="one-se"))
        legend.append(Swatch("1-SE pick", "ink", "ring"))
    if best is not None:
        marks.append(Dots(x[best], sweep.cv_score[best], "ink", 11, shape="star", key="best"))
        legend.insert(len(legend) - (one_se is not None), Swatch("Best", "ink", "star"))
    return Chart(Figure(across, up, tuple(legend)), marks)


def looks_flat(sweep: Sweep) -> bool:
    """Whether many scores, and the training error with them, are too near the best to tell apart from zero."""
    if (best := sweep.best_index) is None or not (floor := sweep.cv_score[best]) > 0:
        return False
    near = (sweep.cv_score < 1.1 * floor) & (sweep.train_score > 0.9 * floor)
    return bool(near.sum() >= max(5, len(near) / 3))


def _scaled_errors(sweep: Sweep, true_errors: Floats | None, scale: str) -> Axis:
    errors = np.concatenate([sweep.train_score, sweep.cv_score, *([] if true_errors is None else [true_errors])])
    floor = None if sweep.best_index is None else float(sweep.cv_score[sweep.best_index])
    name = sweep.scorer.title
    if scale == "zero":
        return Axis.covering(errors, zero=True, label=name)
    if scale == "log":  # an interpolating fit's training error is only rounding
        return Axis.covering(errors[errors > (floor or 0) * 1e-6], log=True, label=name)
    if scale == "close" and floor:
        spread = float(np.nan_to_num(sweep.score_se[sweep.best_index]))
        reach = max(0.3 * floor, 3 * spread)
        near = errors[np.abs(errors - floor) <= reach]
        top = floor + (reach / 2 if (errors > floor + reach).any() else spread)
        return Axis.covering(near, max(floor - spread, 0), top, label=f"{name}, near the best")
    return error_axis(errors, floor=floor, label=name)


def weight_bars(
    weights: Floats,
    names: Sequence[str],
    colours: Sequence[str],
    highlighted: int | None,
    *,
    lying: bool = False,
    truth: Floats | None = None,
) -> Chart:
    """A bar per basis function, in the function's colour. Lying bars run down the page, at 0, −1, −2, …"""

    def bars(which: Ints | list[int], colour: str, alpha: float) -> Boxes:
        places, heights = np.arange(len(weights))[which], weights[which]
        if lying:
            return Boxes(0, -places - 0.36, heights, -places + 0.36, colour, alpha=alpha)
        return Boxes(places - 0.36, 0, places + 0.36, heights, colour, alpha=alpha)

    marks: list[Mark] = [Rule(x=0, colour="line") if lying else Rule(y=0, colour="line")]
    for colour, which in by_colour(colours, len(weights)):
        marks.append(bars(which, colour, 1 if highlighted is None else 0.3))
    if truth is not None:
        across, up = (truth, -np.arange(len(truth))) if lying else (np.arange(len(truth)), truth)
        marks.append(Dots(across, up, "truth", 14, shape="star", key="truth"))
    if highlighted is not None and highlighted < len(weights):
        weight = weights[highlighted]
        marks.append(bars([highlighted], colours[highlighted], 1))
        x, y, anchor = (0, -highlighted, (weight >= 0, 0.5)) if lying else (highlighted, 0, (0.5, weight < 0))
        words = f"{names[highlighted]}: {text.number(weight)}"
        marks.append(Label(x, y, words, anchor=anchor, offset=(0, 0), bold=True, backed=True))
    legend = () if truth is None else (Swatch("True weight", "truth", "star"),)
    sizes = Axis.covering(weights, () if truth is None else truth, zero=True, grid=False, label=f"Weight {WEIGHT}")
    if lying:
        named = tuple((-index, shortened_term(name, 24)) for index, name in enumerate(names))
        return Chart(Figure(sizes, Axis(0.4 - len(weights), 0.6, named=named, grid=False), legend), marks)
    brief = tuple(enumerate(step_interval(name) or name for name in names))
    return Chart(Figure(Axis(-0.6, len(weights) - 0.4, named=brief, grid=False), sizes, legend), marks)


def _all_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def _named_axis(param: Param, values: Sequence[Any]) -> Axis:
    return Axis(-0.5, len(values) - 0.5, param.label, named=tuple((i, str(v)) for i, v in enumerate(values)))


def sweep_picture(sweep: Sweep, document: Document) -> Picture:
    phrases = [Phrase(f"{document.scheme.describe(document.data.n)} validation", "muted")]
    chart = complexity_chart(sweep, document.model.param(sweep.name))
    return Picture([chart], title=f"Error against {sweep.name.replace('_', ' ')}", phrases=phrases)


def saying(message: str | None, offers: Mapping[str, Offer] | None = None) -> Picture:
    return Picture([Chart.saying(message)], offers=offers or {})
