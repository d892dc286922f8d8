"""A fit in words, after R's summary(lm)."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from regviz import text
from regviz.models.inference.estimates import DateSlope, is_exact
from regviz.models.inference.wording import (
    TextColumn,
    f_statement,
    interval,
    labelled,
    note,
    numbers,
    p_value,
    tabulated,
    wrapped,
)

if TYPE_CHECKING:
    from regviz.models.base import Fit

DIGITS = 7
_QUARTILES = ("min", "Q1", "median", "Q3", "max")


class Summary(str):
    """Text that shows as itself at a prompt."""

    def __repr__(self) -> str:
        return str(self)


def summarised(
    fit: "Fit",
    heading: str | None = None,
    scores: Iterable[tuple[str, str]] = (),
    blocks: Iterable[str] = (),
    notes: Iterable[str] | None = None,
) -> Summary:
    """A caller that knows more gives its own heading and notes, more scores, and blocks of text to follow them."""
    parts = [heading or heading_of(fit.model.describe(), fit.naming.output, fit.naming.inputs, _count(fit))]
    if len(fit.y):
        parts += [_coefficients(fit), labelled([*_statistics(fit), *scores]), *blocks]
    parts.append("\n".join(map(note, (*fit.notes, *caveats(fit)) if notes is None else notes)))
    return Summary("\n\n".join(filter(None, parts)))


def heading_of(title: str, output: str, inputs: Sequence[str], rows: str) -> str:
    return f"{wrapped(title)}\n{wrapped(f'{output} on ' + ', '.join(inputs) + f': {rows}', '  ')}"


def caveats(fit: "Fit") -> list[str]:
    """On reading the coefficients and their tests."""
    return [sentence for sentence in (*fit.coefficient_notes(DIGITS), fit.inference.why_not) if sentence]


def one_line(fit: "Fit", inputs: Sequence[str] | None = None) -> str:
    """Such as "Least squares; y on x; 50 points; R² 0.651"."""
    names = fit.naming.inputs if inputs is None else inputs
    listed = ", ".join(names) if len(names) <= 4 else text.counted(len(names), "input")
    return f"{fit.model.describe()}; {fit.naming.output} on {listed}; {_count(fit)}; R² {text.number(fit.r2, 3)}"


def _count(fit: "Fit") -> str:
    return text.counted(len(fit.y), "point" if fit.sample_weight is None else "weighted point")


def _coefficients(fit: "Fit") -> str:
    if (values := fit.quick_coefficients) is None or not len(values):
        return ""
    tests, columns = fit.inference, [TextColumn("Term", fit.terms), numbers("Coefficient", values, DIGITS)]
    if not (tests.standard_errors is None or tests.t is None or tests.log_p is None or tests.intervals is None):
        columns += [
            numbers("Std. error", tests.standard_errors, 4),
            TextColumn(
                "t", [f"{t:.2f}" if abs(t) < 1e5 else text.number(t, 3) for t in tests.t.tolist()], numeric=True
            ),
            TextColumn("p", [p_value(each) for each in tests.log_p.tolist()]),
            TextColumn("95% interval", [interval(both) for both in tests.intervals.tolist()]),
        ]
    if fit.x.shape[1] > 1 and (standardised := fit.standardised_coefficients) is not None:
        cells = ["" if math.isnan(value) else f"{value:.3f}" for value in standardised.tolist()]
        columns.append(TextColumn("Standardized", cells, numeric=True))
    tables = [tabulated(columns)]
    if "\n\n" in tables[0] and len(columns) > 6:  # the last column would stand alone
        tables = [tabulated(columns[:5]), tabulated([columns[0], *columns[5:]])]
    return "\n\n".join([*tables, *(wrapped(_slope(each), "  ") for each in fit.date_slopes)])


def _slope(found: DateSlope) -> str:
    within = "" if found.interval is None else f", 95% interval {interval(found.interval)}"
    return f"Slope of {found.term}: {text.number(found.slope)} per {found.per}{within}"


def _statistics(fit: "Fit") -> list[tuple[str, str]]:
    tests, r2, rows = fit.inference, text.number(fit.r2, DIGITS), []
    if math.isfinite(fit.sse) and not is_exact(fit):
        rows.append(("Residuals" if fit.sample_weight is None else "Weighted residuals", _quartiles(fit)))
    if tests.residual_df is None:
        rows += [("Effective df", text.number(fit.degrees_of_freedom)), ("R²", r2)]
    else:
        rows.append(("Residual SE", f"{text.number(tests.sigma, DIGITS)} on {tests.residual_df:,} df"))
        rows.append(("R²", f"{r2}, adjusted {text.number(tests.adjusted_r2, DIGITS)}"))
        if tests.f_df:
            rows.append(("F", f_statement(tests.f, tests.f_df, tests.residual_df, tests.f_log_p)))
        rows.append(("AIC, BIC", f"{tests.aic:.2f}, {tests.bic:.2f}"))
    if fit.chosen and fit.prior_covariance is not None:
        rows.append(("Tuned", ", ".join(f"{name} {text.number(value, DIGITS)}" for name, value in fit.chosen.items())))
    if fit.prior_covariance is not None and fit.log_evidence is not None:
        rows.append(("Log evidence", text.number(fit.log_evidence, DIGITS)))
    if fit.model.error_bars is not None:
        rows.append(("Reduced χ²", f"{text.number(fit.reduced_chi_squared)}, {fit.model.error_bars.value} error bars"))
    if "threshold" in fit.chosen:
        rows.append(("Threshold δ", text.number(fit.chosen["threshold"], DIGITS)))
    return [*rows, ("Training MSE", text.number(fit.train_mse, DIGITS))]


def _quartiles(fit: "Fit") -> str:
    ordered = np.sort(fit.weighted_residuals)
    places = [(len(ordered) - 1) * quarter / 4 for quarter in range(5)]
    values = (ordered[int(at)] * (1 - at % 1) + ordered[math.ceil(at)] * (at % 1) for at in places)
    return ", ".join(f"{name} {text.number(value, 3)}" for name, value in zip(_QUARTILES, values, strict=True))
