"""Coefficients with their tests: as dots with whiskers, as a table, and in words."""

import math
from collections.abc import Mapping

import numpy as np

from regviz import text
from regviz.figures.axis import Axis, ticks
from regviz.figures.figure import Chart, Figure, Swatch, Tabulation
from regviz.figures.marks import Boxes, Dots, Label, Mark, Rule, Segments
from regviz.models.inference.estimates import DateSlope
from regviz.models.inference.nesting import FTest
from regviz.models.inference.wording import interval
from regviz.queries.inference import TermReport
from regviz.text import shortened_term

MOST_WHISKERS = 40
LEVEL = 0.05
_P_ROOM = 0.34  # the share of the frame's width that is kept for p
_LONGEST_NAME = 20


def short_p(p: float) -> str:
    """Three decimals, and more where those would put it on the wrong side of the level."""
    if math.isnan(p):
        return "–"
    return "< 0.001" if p < 0.001 else f"{math.floor(p * 1e4) / 1e4:.4f}" if 0.0495 <= p < LEVEL else f"{p:.3f}"


def p_statement(p: float) -> str:
    return (f"p {short_p(p)}" if p < 0.001 else f"p = {short_p(p)}").replace(" ", "\N{NO-BREAK SPACE}")


def whisker_chart(
    report: TermReport, first: int, categories: Mapping[str, FTest], standardised: bool, lit: int | None
) -> Chart:
    """The terms from `first` on run down the page at 0, −1, −2, …, and then each category as a whole."""
    tests, shown = report.inference, slice(first, first + MOST_WHISKERS)
    assert report.coefficients is not None
    names, units = list(report.terms[shown]), np.ones(len(report.terms))
    if standardised and report.standardising is not None:
        units, title = report.standardising, "Standardized coefficient"
    else:
        title = "Coefficient"
        for slope in (slope for slope in report.date_slopes if slope.term in names):
            names[place := names.index(slope.term)] = f"{slope.term}, per {slope.per}"
            units[first + place] = slope.days
    values, rows = (report.coefficients * units)[shown], -np.arange(len(names), dtype=float)
    marks: list[Mark] = (
        [Boxes(-1e100, -lit - 0.5, 1e100, 0.5 - lit, "tint")] if lit in range(len(names)) and lit is not None else []
    )
    marks.append(Rule(x=0, colour="faint"))
    legend = list[Swatch]()
    if tests.intervals is None or tests.p is None:
        across, chances = Axis.covering(values, 0, label=title, grid=False), []
        marks.append(Dots(values, rows, "ink", 8))
    else:
        (low, high), p = (tests.intervals * units[:, None])[shown].T, tests.p[shown]
        span, chances, clear = Axis.covering(low, high, 0), p.tolist(), p < LEVEL
        across = Axis(span.low, span.at(1 / (1 - _P_ROOM)), f"{title}, 95% interval", named=ticks(span, 5), grid=False)
        for which, colour, words in ((clear, "accent", "Excludes 0"), (~clear, "muted", "Includes 0")):
            if which.any():
                hollow = colour == "muted"
                marks.append(Segments(low[which], rows[which], high[which], rows[which], colour, 2))
                marks.append(Dots(values[which], rows[which], colour, 8, hollow=hollow))
                legend.append(Swatch(words, colour, "ring" if hollow else "circle"))
        for name, test in categories.items():
            statement = f"F = {text.number(test.f, 3)} on {test.df} df"
            marks.append(
                Label(across.low, -len(names), statement, "muted", anchor=(0, 0.5), offset=(0, 0), backed=True)
            )
            names.append(f"{name} as a whole")
            chances.append(test.p)
    for row, chance in enumerate(chances):
        colour = "accent" if chance < LEVEL else "muted"
        marks.append(
            Label(across.high, -row, p_statement(chance), colour, anchor=(1, 0.5), offset=(0, 0), key=f"p {row}")
        )
    up = Axis(
        0.4 - len(names),
        0.6,
        named=tuple((-i, shortened_term(name, _LONGEST_NAME)) for i, name in enumerate(names)),
        grid=False,
    )
    count = len(report.terms) - first
    heading = f"The first {MOST_WHISKERS} of {count:,}" if count > MOST_WHISKERS else ""
    return Chart(Figure(across, up, tuple(legend), heading), marks)


def tested_table(report: TermReport, categories: Mapping[str, FTest], marked: int | None) -> Tabulation:
    """For a fit whose coefficients have tests. A category as a whole has only a p."""
    tests, wholes = report.inference, list(categories.values())
    assert tests.intervals is not None
    names = (*report.terms, *(f"{name} as a whole" for name in categories))
    columns = (report.coefficients, tests.standard_errors, tests.t, tests.p, *tests.intervals.T)
    numbers = np.vstack((np.array(columns).T, np.full((len(wholes), len(columns)), np.nan)))
    numbers[len(report.terms) :, 3] = [test.p for test in wholes]

    def cell(row: int, column: int) -> str:
        if not column:
            return names[row]
        if math.isnan(value := numbers[row, column - 1]):
            return ""
        return short_p(value) if column == 4 else text.number(value, (6, 3, 3, 0, 4, 4)[column - 1])

    def tip(row: int) -> str:
        return (
            f"{names[row]}: {wholes[row - len(report.terms)] if row >= len(report.terms) else term_words(report, row)}"
        )

    return Tabulation(
        ("Term", "Coefficient", "SE", "t", "p", "95% low", "95% high"),
        len(names),
        cell,
        colour=lambda row, column: "accent" if column == 4 and numbers[row, 3] < LEVEL else None,
        tip=tip,
        marked=marked,
        spare=((3,), (5, 6), (2,)),
        exact=lambda row, column: float(numbers[row, column - 1]) if column else None,
    )


def term_words(report: TermReport, index: int) -> str:
    """Its coefficient and interval, in the data's units."""
    tests = report.inference
    assert report.coefficients is not None
    if slope := next((slope for slope in report.date_slopes if slope.term == report.terms[index]), None):
        return _per_unit(slope)
    value = text.number(report.coefficients[index])
    if tests.intervals is None:
        return value
    return f"{value} {interval(tests.intervals[index].tolist(), 3)}"


def slope_sentence(slope: DateSlope) -> str:
    return f"Slope of {slope.term}: {_per_unit(slope)}."


def _per_unit(slope: DateSlope) -> str:
    within = "" if slope.interval is None else f", 95% interval {interval(slope.interval)}"
    return f"{text.number(slope.slope)} per {slope.per}{within}"
