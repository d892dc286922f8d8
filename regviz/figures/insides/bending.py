"""A curve that pays for bending: what it buys, where it is spent, or the equivalent kernel."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, fit_colour, variable_axis
from regviz.figures.figure import Chart, Figure, Offer, Picture
from regviz.figures.insides import point_weights
from regviz.figures.marks import Band, Curve, Dots, Label, Mark, NameTags, Rule
from regviz.queries.inspection import Explained
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.smoothness import Balance, Balanced, TradedOff, TradeOff
from regviz.scene.controls import is_bare
from regviz.scene.settings import BendingSettings
from regviz.scene.state import State
from regviz.text import number, rounded

WATCHES = point_weights.WATCHES
_NAMED = (3, 5, 10, 20, 50, 100, 200, 500)


def wants(state: State) -> list[Query[Any]]:
    model, data = state.model, state.document.data
    if (mode := _mode(state)) == "kernel":
        return point_weights.wants(state)
    # It is the same wherever the slider is. While points are dragged it waits, and leaves each frame to the fit.
    trade_off = TradedOff(model.with_value(model.complexity or "", 2), state.pointer.dragged_from or data)
    return [Balanced(model, data), *[trade_off] * (mode == "trade-off")]


def picture(state: State, results: Results) -> Picture:
    offers, now = {BendingSettings.prefix: Offer(mode := _mode(state))}, results.value(Balanced)
    if mode == "kernel":
        return Picture([_kernel(state, results)], title="Smoothing", offers=offers)
    if state.hides_own_fit or now is None:
        chart = Chart.saying(HIDDEN_FIT if state.hides_own_fit else results.refusal(Balanced))
        return Picture([chart], title="Smoothing", offers=offers)
    chart = _bends(state, now) if mode == "bends" else _trade_off(state, now, results.value(TradedOff))
    caption = "" if is_bare(state.staging.controls) else _objective(now)
    return Picture([chart], caption, title="Smoothing", offers=offers)


def freedom_at(trade_off: TradeOff, bending: float) -> float:
    """The degrees of freedom of the curve that bends this much. Far enough to the left, it is the line."""
    if bending < trade_off.bending[0] / 1.5:
        return 2.0
    logs = np.log(np.maximum([bending, *trade_off.bending], 1e-300))
    return float(f"{np.exp(np.interp(logs[0], logs[1:], np.log(trade_off.freedom))):.3g}")


def _mode(state: State) -> str:
    return state.view.settings(BendingSettings).mode


def _kernel(state: State, results: Results) -> Chart:
    """Under a title that leaves room for its place."""
    (chart,), axis = point_weights.picture(state, results).charts, state.view.axes[0]
    if not chart.figure.title:
        return chart
    query = results.query(Explained)
    title = f"Each point’s share at {query.data.inputs[axis].shown(query.at[axis], 4)}"
    return replace(chart, figure=replace(chart.figure, title=title))


def _objective(now: Balance) -> str:
    if now.bending.freedom < 2 + 1e-9:
        return f"SSE {rounded(now.sse)}, and no bending"
    return f"SSE {rounded(now.sse)} + λ {rounded(now.bending.penalty)} × bending {rounded(now.bending.total)}"


def _trade_off(state: State, now: Balance, found: TradeOff | None) -> Chart:
    if found is None:
        return Chart()
    if not (len(found.freedom) and np.ptp(found.sse) > 0 and 1e-100 < found.bending[0] < found.bending[-1] < 1e100):
        return Chart.saying("No bending is worth anything here: add points that are off a straight line.")
    across = Axis.covering(found.bending, found.bending[0] / 3, log=True, label="Bending, ∫ f″²")
    up, colour = Axis.covering(found.sse, 1.12 * found.sse[0], zero=True, label="SSE"), fit_colour(state.document)
    named = np.isin(found.freedom, _NAMED)
    place = min(max(now.bending.total, across.at(0.02)), across.at(0.98))
    words, on_left = f"{number(now.bending.freedom, 3)} df", across.share(place) < 0.8
    apart = named & (np.abs(across.share(found.bending) - across.share(place)) > 0.09)
    marks: list[Mark] = [
        Curve(found.bending, found.sse, "muted", 2, alpha=1 if state.pointer.dragged_from is None else 0.3),
        Dots(found.bending[named], found.sse[named], "muted", 5),
        NameTags(found.bending[apart], found.sse[apart], tuple(map(number, found.freedom[apart])), 4),
        Dots(place, now.sse, colour, 12, at_edge=True, key="now"),
        Label(place, now.sse, words, colour, anchor=(not on_left, 1), offset=(4 if on_left else -4, -6), bold=True),
    ]
    return Chart(Figure(across, up), marks)


def _bends(state: State, now: Balance) -> Chart:
    """The bending is the area under the square of f″."""
    data, view, colour = state.document.data, state.view, fit_colour(state.document)
    across = variable_axis(data, view, view.axes[0], titled=False)
    if data.design is not None and (view.axes[0] or not data.design.plots_terms):
        across = Axis.covering(now.bending.knots, label=data.input_names[0])
    x = np.linspace(across.low, across.high, 400)
    if len(now.bending.knots) < 2000:
        x = np.union1d(x, now.bending.knots)
    second = np.interp(x, now.bending.knots, now.bending.curvature)
    marks: list[Mark] = [Rule(y=0, colour="line"), Band(x, 0 * x, second, colour, 0.2), Curve(x, second, colour, 2)]
    if len(knots := now.bending.knots) <= 300:
        marks.append(Dots(knots, 0, "faint", 4))
    least = np.ptp(view.ranges[-1]) / (across.high - across.low) / (across.high - across.low)  # so a line looks flat
    up = Axis.covering(second, -second, least, -least, zero=True)
    return Chart(Figure(across, up, title="Second derivative f″"), marks)
