"""Bias², variance and noise against complexity. The fits themselves are on the canvas."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.figures.axis import Axis
from regviz.figures.charts import current_value, error_axis, error_curve, parameter_axis
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch
from regviz.figures.marks import Boxes, Curve, Dots, Mark, Rule
from regviz.figures.veiled import UNKNOWN
from regviz.params import Param
from regviz.queries.choices import apart_from, tunable
from regviz.queries.fits import InForce, value_in_force
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.simulations import Bundled, Decomposed, bundle_for
from regviz.scene.settings import BiasVarianceSettings
from regviz.scene.state import State
from regviz.validation.simulations import Decomposition

WATCHES: tuple[str, ...] = ()
_BIAS, _VARIANCE = "truth", "series0"


def wants(state: State) -> list[Query[Any]]:
    bundle = bundle_for(state.document, state.view)
    return [bundle, InForce(bundle.model, bundle.data)] + [
        Decomposed(
            apart_from(bundle.model, name),
            bundle.data,
            bundle.generator,
            bundle.repeats,
            bundle.redraw_x,
            name,
        )
        for name in tunable(state.document)[:1]
    ]


def picture(state: State, results: Results) -> Picture:
    document, settings, bundle = state.document, state.view.settings(BiasVarianceSettings), results.value(Bundled)
    if (found := varied(state, results)) is not None:
        name, values, parts = found
        chart = _against(document.model.param(name), values, parts)
        value = value_in_force(document.model, results.value(InForce), name)
        marks = [_up_to(mark, value) for mark in chart.marks] if settings.curves == "so-far" else chart.marks
        chart = replace(chart, marks=[*current_value(chart.figure.x, value), *marks])
    elif bundle is not None and not tunable(document):
        chart = _as_bars(bundle.parts)
    else:
        chart = Chart.saying(results.refusal() or "Fitting the samples…")
    offers = {"repeats": Offer(settings.repeats)} | ({"redraw": Offer(settings.redraw)} if document.generator else {})
    caption = _summary(bundle.parts, state.view.veils.colours_in("bias-variance")) if bundle else ""
    return Picture([chart], caption, offers=offers, stale=not results.fresh(Bundled))


def _up_to(mark: Mark, value: object) -> Mark:
    if not (isinstance(mark, Curve | Dots) and isinstance(value, int | float)):
        return mark
    reached = np.asarray(mark.x) <= value
    return replace(mark, x=np.asarray(mark.x, float)[reached], y=np.asarray(mark.y)[reached])


def varied(state: State, results: Results) -> tuple[str, list[Any], Decomposition] | None:
    """The parameter on the axis, its values and the parts at each, unless they are still another model's."""
    curves = results.value(Decomposed)
    if curves is None or type((query := results.query(Decomposed)).model) is not type(state.document.model):
        return None
    return query.name, *curves


def _summary(parts: Decomposition, hidden: Collection[str]) -> str:
    """Without the terms whose curves are hidden."""
    variance = text.number(parts.variance[0], 3)
    if parts.bias2 is None or parts.noise is None or parts.total is None:
        return f"Bootstrap variance {variance}. Bias and noise need the true function, which real data does not give."
    values = (parts.bias2[0], parts.noise, parts.total[0])
    bias2, noise, total = ("≈ 0" if 0 < value < 1e-6 * parts.total[0] else text.number(value, 3) for value in values)
    terms = {_BIAS: f"Bias² {bias2}", _VARIANCE: f"variance {variance}", "muted": f"noise {noise}"}
    shown = [words for colour, words in terms.items() if colour not in hidden]
    if len(shown) < len(terms):
        return ", ".join(shown).capitalize()
    return f"{' + '.join(shown)} = {UNKNOWN if 'held' in hidden else total}"


def _against(param: Param, values: list[Any], parts: Decomposition) -> Chart:
    marks, legend = error_curve(values, parts.variance, _VARIANCE), [Swatch("Variance", _VARIANCE)]
    floor = None
    if parts.bias2 is not None and parts.total is not None:
        marks += [Rule(y=parts.noise, colour="muted", width=1.5, dashed=True)]
        marks += error_curve(values, parts.bias2, _BIAS) + error_curve(values, parts.total, "held")
        legend = [Swatch("Bias²", _BIAS), *legend, Swatch("Noise", "muted", "dashed"), Swatch("Test error", "held")]
        floor = float(np.fmin.reduce(parts.total))
    up = error_axis(parts.variance, parts.bias2, parts.total, floor=floor, label="")
    return Chart(Figure(parameter_axis(param, values), up, tuple(legend)), marks)


def _as_bars(parts: Decomposition) -> Chart:
    bars = [("Variance", _VARIANCE, parts.variance[0])]
    if parts.bias2 is not None and parts.noise is not None and parts.total is not None:
        bars = [
            ("Bias²", _BIAS, parts.bias2[0]),
            *bars,
            ("Noise", "muted", parts.noise),
            ("Test error", "held", parts.total[0]),
        ]
    across = Axis(-0.6, len(bars) - 0.4, named=tuple((index, bar[0]) for index, bar in enumerate(bars)), grid=False)
    marks: list[Mark] = [Boxes(i - 0.3, 0, i + 0.3, height, colour) for i, (_, colour, height) in enumerate(bars)]
    return Chart(Figure(across, Axis.covering([bar[2] for bar in bars], zero=True)), marks)
