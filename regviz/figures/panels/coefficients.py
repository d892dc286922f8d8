"""The weights as bars, the coefficients with their tests, and their path as the penalty grows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.data.sample import Sample
from regviz.figures.axis import Axis
from regviz.figures.charts import current_value, weight_bars
from regviz.figures.figure import Chart, Figure, Offer, Picture, Swatch, Tabulation
from regviz.figures.hues import by_colour, function_colours
from regviz.figures.marks import Curve, CurveNames, Dots, Label, Mark, Rule
from regviz.figures.veiled import UNKNOWN
from regviz.figures.whiskers import slope_sentence, term_words, tested_table, whisker_chart
from regviz.models.basis.text.steps import step_interval
from regviz.models.capabilities import PenaltyPath
from regviz.models.traits import Capability
from regviz.notation import WEIGHT
from regviz.queries.inference import TermReport, TermsTested
from regviz.queries.inspection import CoefficientReport, Coefficients, PathOfWeights
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.significance import CategoriesTested, SummaryWritten
from regviz.queries.true_weights import TrueWeights
from regviz.scene.controls import is_bare
from regviz.scene.settings import CoefficientSettings
from regviz.scene.starts import has_parameters
from regviz.scene.state import State
from regviz.scene.veils import TRAIN
from regviz.text import shortened, shortened_term

WATCHES: tuple[str, ...] = ("function",)
MOST_PATHS = 200
BEFORE_REMARKS = "\N{EM SPACE}"
_MOST_LYING = 12
_MOST_IN_LEGEND = 6
_NAMES_ROOM = 0.5  # beside the paths, as a share of their width


def wants(state: State) -> list[Query[Any]]:
    model, data, mode = state.model, state.document.data, mode_of(state)
    queries: list[Query[Any]] = [Coefficients(model, data)]
    if mode == "path" and model.traits.offers(Capability.PENALTY_PATH):
        queries.append(PathOfWeights(state.document.model.unpenalised(), data))
    elif mode == "summary":
        queries.append(SummaryWritten(model, data, CategoriesTested.of(state.document)))
    elif _shows_tests(state):
        queries += [TermsTested(model, data), CategoriesTested.of(state.document)]
    elif mode == "bars" and state.document.generator is not None:
        queries.append(TrueWeights(model, data, state.document.generator))
    return queries


def picture(state: State, results: Results) -> Picture:
    """The caption is a line of scores and then, after BEFORE_REMARKS, any sentences."""
    report, mode = results.value(Coefficients), mode_of(state)
    bare, lit = is_bare(state.staging.controls), state.pointer.function
    modes = dict.fromkeys(("bars", "table", "path", mode), "") if bare else None
    modes = dict.fromkeys(("table", "summary"), "") if has_parameters(state.document.model) else modes
    caption = _summary(report) if report and not bare else ""
    plain = Picture(caption=caption, offers={"mode": Offer(mode, modes)}, stale=not results.fresh(Coefficients))
    if report is None or results.refusal():
        chart = Chart.saying(results.refusal())
    elif mode == "summary":
        hidden = "coefficients" in state.view.veils or TRAIN in state.view.veils
        if not hidden and (listing := results.value(SummaryWritten)):
            return replace(plain, caption="", listing=listing)
        return replace(plain, caption="", charts=[Chart.saying(UNKNOWN * hidden)])
    elif report.values is None:
        chart = Chart.saying("This model has no coefficients. To see inside it, go to Fit.")
    elif _shows_tests(state) and (tested := results.value(TermsTested)) and tested.terms == report.names:
        return _with_tests(plain, state, results, report, tested)
    elif mode == "table":
        return replace(plain, table=_table(report, lit))
    elif (expansion := report.expansion) is None:
        chart = Chart()
    elif mode == "bars":
        lying = bars_lie_down(state, report)
        names = report.names[first_weight(report) :] if lying else expansion.names
        truth = results.value(TrueWeights)
        truth = truth if truth is not None and len(truth) == len(names) else None
        chart = weight_bars(expansion.weights, names, function_colours(state, names), lit, lying=lying, truth=truth)
        chart = _with_brief_steps(chart, state, report) if lying else chart
        if expansion.intercept is not None:
            in_z = " at z = 0, the mean of x" * (not lying and expansion.names[:1] == ("z",))
            title = f"Intercept b = {text.signed(text.number(expansion.intercept))}{in_z}"
            chart = replace(chart, figure=replace(chart.figure, title=title))
    elif mode == "path" and (path := results.value(PathOfWeights)) and path.weights.shape[1] == len(expansion.names):
        plain_x = state.document.data.input_names == ("x",)
        names = expansion.names if plain_x else report.names[first_weight(report) :]
        chart = _path_chart(
            path, names, function_colours(state, names), state.document.model.penalty_term.strength, lit
        )
    else:
        chart = Chart()
    return replace(plain, charts=[chart])


def mode_of(state: State) -> str:
    """A formula's parameters each have their own units, so they share no axis."""
    mode = state.view.settings(CoefficientSettings).mode
    return "table" if mode != "summary" and has_parameters(state.document.model) else mode


def _shows_tests(state: State) -> bool:
    mode = mode_of(state)
    return mode == "tests" or (mode == "table" and not is_bare(state.staging.controls))


def _with_tests(
    plain: Picture, state: State, results: Results, report: CoefficientReport, tested: TermReport
) -> Picture:
    settings, first, lit = state.view.settings(CoefficientSettings), first_weight(report), state.pointer.function
    tests, categories = tested.inference, results.value(CategoriesTested) or {}
    sentences = [tests.why_not, _baselines(state.document.data), *map(slope_sentence, tested.date_slopes)]
    scores, count = plain.caption, len(tested.terms) - first
    if mode_of(state) == "table":
        marked = None if lit is None else lit + first
        sentences += ["The table has it per day."] * any(slope.per != "day" for slope in tested.date_slopes)
        table = _table(report, lit) if tests.p is None else tested_table(tested, categories, marked)
        plain = replace(plain, table=table)
    else:
        standardised = (settings.units or ("standardised" if count > 1 else "own")) == "standardised"
        offers = dict(plain.offers)
        if count and tested.standardising is not None:
            offers["units"] = Offer("standardised" if standardised else "own")
        chart = whisker_chart(tested, first if count else 0, categories, standardised and "units" in offers, lit)
        plain = replace(plain, charts=[_with_brief_steps(chart, state, report)], offers=offers)
        if scores and lit is not None and lit < count:
            scores = "Raw: " * standardised + term_words(tested, first + lit)
        elif scores and tests.residual_df is not None:
            scores = f"Adj. R² {text.rounded(tests.adjusted_r2)}  ·  Residual SE {text.rounded(tests.sigma)}"
        elif scores:
            scores = f"R² {text.rounded(report.r2)}  ·  RMSE {text.rounded(report.rmse)}"
    remarks = " ".join(filter(None, sentences))
    return replace(plain, caption=f"{scores}{BEFORE_REMARKS}{remarks}" if remarks else scores)


def _baselines(data: Sample) -> str:
    """The level of each category that has no term of its own."""
    used = data.design.used if data.design else {}
    firsts = [shortened(data.inputs[index].shown(levels[0]), 24) for index, levels in used.items() if len(levels) > 1]
    return f"Levels are measured from {', '.join(firsts[:3])}{', …' if firsts[3:] else '.'}" if firsts else ""


def first_weight(report: CoefficientReport) -> int:
    """Its row in the table: 1 where the intercept comes before it."""
    return int(report.expansion is not None and report.expansion.intercept is not None)


def bars_lie_down(state: State, report: CoefficientReport) -> bool:
    """Columns and steps have longer names than x₁ and x₂."""
    names = report.names[first_weight(report) :]
    own_names = report.expansion is not None and names != report.expansion.names
    steps = report.expansion is not None and any(map(step_interval, report.expansion.names[:1]))
    return (steps or (state.document.data.width > 1 and own_names)) and len(names) <= _MOST_LYING


def _with_brief_steps(chart: Chart, state: State, report: CoefficientReport) -> Chart:
    """Rows that are steps go by their intervals, under one title that names the column."""
    rows = chart.figure.y
    intervals = dict(enumerate(map(step_interval, report.expansion.names))) if report.expansion else {}
    if not intervals.get(0):
        return chart
    named = tuple((place, intervals.get(index) or name) for index, (place, name) in enumerate(rows.named or ()))
    rows = replace(rows, named=named, label=state.document.data.input_names[0])
    return replace(chart, figure=replace(chart.figure, y=rows))


def _table(report: CoefficientReport, lit: int | None) -> Tabulation:
    columns = [column for column in (report.values, report.standard_errors) if column is not None]
    return Tabulation(
        ("Term", "Coefficient", "Standard error")[: 1 + len(columns)],
        len(report.names),
        lambda row, column: text.number(columns[column - 1][row], 6) if column else report.names[row],
        marked=None if lit is None else lit + first_weight(report),
        exact=lambda row, column: float(columns[column - 1][row]) if column else None,
    )


def _summary(report: CoefficientReport) -> str:
    r2, rmse, freedom = (
        text.rounded(report.r2),
        text.rounded(report.rmse),
        text.number(report.degrees_of_freedom, 3),
    )
    return f"R² {r2}  ·  RMSE {rmse}  ·  Effective df {freedom}"


def _path_chart(path: PenaltyPath, names: Sequence[str], colours: list[str], penalty: float, lit: int | None) -> Chart:
    curves, x = path.weights.T[:MOST_PATHS], path.penalties
    lit = lit if lit is not None and lit < len(curves) else None
    marks: list[Mark] = [Rule(y=0, colour="faint")]
    for colour, which in by_colour(colours, len(curves)):
        width = 2 if len(curves) <= 12 else 1.5 if len(curves) <= 30 else 1
        marks.append(Curve(x, curves[which], colour, width, alpha=1 if lit is None else 0.25))
    across = Axis.covering(x, log=True, label="Penalty λ")
    up, legend = Axis.covering(curves, zero=True, label=f"Weight {WEIGHT}"), tuple[Swatch, ...]()
    marks += current_value(across, penalty)
    if len(curves) <= _MOST_IN_LEGEND:
        legend = tuple(Swatch(shortened_term(name, 24), colours[index]) for index, name in enumerate(names))
    else:
        room = _NAMES_ROOM * min(max(map(len, names)) + 3, 13) / 13
        across = replace(across, low=across.at(-room))
        marks.append(CurveNames(float(x[0]), curves[:, 0], tuple(names[:MOST_PATHS]), tuple(colours[:MOST_PATHS]), lit))
    if lit is not None:
        at = min(max(penalty, x[0]), x[-1])
        weight = float(np.interp(np.log(at), np.log(x), curves[lit]))
        words = f"{names[lit]}: {text.number(weight)} at λ = {text.number(at, 3)}"
        marks += [Curve(x, curves[lit], colours[lit], 3, key="lit"), Dots(at, weight, colours[lit], 8)]
        marks.append(Label(across.high, up.high, words, anchor=(1, 0), offset=(0, 0), bold=True, backed=True))
    return Chart(Figure(across, up, legend), marks)
