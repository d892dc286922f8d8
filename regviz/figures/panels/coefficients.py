"""The weights as bars, the coefficients as a table, and their path as the penalty grows."""

from dataclasses import replace
from typing import Any

from regviz import text
from regviz.figures.axis import Axis
from regviz.figures.charts import current_value, weight_bars
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch, Tabulation
from regviz.figures.looks import SERIES_COUNT, series
from regviz.figures.marks import Curve, Mark, Rule
from regviz.models.capabilities import PenaltyPath
from regviz.models.traits import Capability
from regviz.notation import WEIGHT
from regviz.queries.inspection import CoefficientReport, Coefficients, PathOfWeights
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.controls import is_bare
from regviz.scene.settings import CoefficientSettings
from regviz.scene.state import State

WATCHES: tuple[str, ...] = ("function",)
_MOST_LYING = 12


def wants(state: State) -> list[Query[Any]]:
    model, data = state.document.model, state.document.data
    if state.view.settings(CoefficientSettings).mode == "path" and model.traits.offers(Capability.PENALTY_PATH):
        return [Coefficients(model, data), PathOfWeights(model.unpenalised(), data)]
    return [Coefficients(model, data)]


def picture(state: State, results: Results) -> Picture:
    report, mode = results.value(Coefficients), state.view.settings(CoefficientSettings).mode
    caption = _summary(report) if report and not is_bare(state.staging.controls) else ""
    plain = Picture(caption=caption, offers={"mode": Offer(mode)}, stale=not results.fresh(Coefficients))
    if report is None or results.refusal():
        chart = Chart.saying(results.refusal())
    elif (expansion := report.expansion) is None:
        chart = Chart.saying("This model has no coefficients: it keeps the points, and predicts straight from them.")
    elif mode == "table":
        return replace(plain, table=_table(report, state.pointer.function))
    elif mode == "bars":
        lying = bars_lie_down(state, report)
        names = report.names[first_weight(report) :] if lying else expansion.names
        chart = weight_bars(expansion.weights, names, state.pointer.function, lying=lying)
        if expansion.intercept is not None:
            chart = replace(
                chart, figure=replace(chart.figure, title=f"Intercept b = {text.number(expansion.intercept)}")
            )
    elif (path := results.value(PathOfWeights)) is not None:
        chart = _path_chart(path, expansion.names, state.document.model.penalty_term.strength)
    else:
        chart = Chart()
    return replace(plain, charts=[chart])


def first_weight(report: CoefficientReport) -> int:
    """Its row in the table: 1 where the intercept comes before it."""
    return int(report.expansion is not None and report.expansion.intercept is not None)


def bars_lie_down(state: State, report: CoefficientReport) -> bool:
    """Columns have longer names than x₁ and x₂."""
    names = report.names[first_weight(report) :]
    own_names = report.expansion is not None and names != report.expansion.names
    return state.document.data.d > 1 and own_names and len(names) <= _MOST_LYING


def _table(report: CoefficientReport, lit: int | None) -> Tabulation:
    columns = [column for column in (report.values, report.standard_errors) if column is not None]
    return Tabulation(
        ("Term", "Coefficient", "Standard error")[: 1 + len(columns)],
        len(report.names),
        lambda row, column: text.number(columns[column - 1][row], 6) if column else report.names[row],
        marked=None if lit is None else lit + first_weight(report),
    )


def _summary(report: CoefficientReport) -> str:
    r2, rmse, freedom = (
        text.rounded(report.r2),
        text.rounded(report.rmse),
        text.number(report.degrees_of_freedom, 3),
    )
    return f"R² {r2}  ·  RMSE {rmse}  ·  Effective df {freedom}"


def _path_chart(path: PenaltyPath, names: tuple[str, ...], penalty: float) -> Chart:
    curves = path.weights.T[:200]
    marks: list[Mark] = [Rule(y=0, colour="faint")]
    for first in range(min(len(curves), SERIES_COUNT)):
        marks.append(Curve(path.penalties, curves[first::SERIES_COUNT], series(first), 2 if len(curves) <= 12 else 1))
    across = Axis.covering(path.penalties, log=True, label="Penalty λ")
    marks += current_value(across, penalty)
    legend = tuple(Swatch(name, series(index)) for index, name in enumerate(names)) if len(names) <= 8 else ()
    return Chart(Figure(across, Axis.covering(curves, zero=True, label=f"Weight {WEIGHT}"), legend), marks)
