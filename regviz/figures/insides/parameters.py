"""What each of a formula's parameters does: its slope ∂f/∂θ, which is to a formula what a function is to a basis."""

from typing import Any

from regviz import text
from regviz.figures.axis import Axis
from regviz.figures.charts import HIDDEN_FIT, variable_axis
from regviz.figures.figure import Chart, Figure, Picture, Swatch
from regviz.figures.looks import series
from regviz.figures.marks import Curve, Mark, Rule
from regviz.queries.parameters import Adjustable, ParameterReport, Sensitivities
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ()
TITLE = "Parameters"
_MOST_NAMED = 9


def wants(state: State) -> list[Query[Any]]:
    model, data, hand = state.document.model, state.document.data, state.document.hand
    return [Adjustable(model, data), Sensitivities(model, data, hand, Transect.across(state.view))]


def shown_report(state: State, results: Results) -> ParameterReport | None:
    return results.value(Adjustable) if state.shows_fit or state.document.hand is not None else None


def picture(state: State, results: Results) -> Picture:
    report, effects = shown_report(state, results), results.value(Sensitivities)
    if report is None or effects is None:
        return Picture([Chart.saying(results.refusal() or ("" if state.shows_fit else HIDDEN_FIT))], title=TITLE)
    names, positions, slopes = effects
    marks: list[Mark] = [Rule(y=0, colour="line")]
    marks += [Curve(positions, slope, series(index), 1.75) for index, slope in enumerate(slopes)]
    legend = tuple(Swatch(name, series(index)) for index, name in enumerate(names) if len(names) <= _MOST_NAMED)
    data, view = state.document.data, state.view
    across, up = variable_axis(data, view, view.axes[0], titled=data.d > 1), Axis(-1.25, 1.25, named=((0.0, "0"),))
    figure = Figure(across, up, legend, "How raising each moves the curve")
    return Picture([Chart(figure, marks)], _caption(state, report), title=TITLE)


def _caption(state: State, report: ParameterReport) -> str:
    if state.document.hand is not None or not report.is_stuck or state.staging.in_lesson:
        return ""
    own, least = text.rounded(report.sse), text.rounded(report.least_sse)
    return f"From this start the SSE falls to {own}. A search finds {least}."
