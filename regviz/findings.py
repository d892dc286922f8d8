"""What is asked of a fit to a table beyond its summary, what is found, and that as text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data.variable import Variable
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.inference.calibration import Calibration
from regviz.models.inference.nesting import FTest
from regviz.models.inference.predictions import Bands, Predictions
from regviz.models.inference.summary import DIGITS
from regviz.models.inference.wording import TextColumn, digits_for, interval, tabulated, wrapped
from regviz.models.score import MSE
from regviz.scene.document import Candidate, Document
from regviz.validation.scores import Validation

_INTERVAL_DIGITS = 5
_LONGEST_PLACE = 40


@dataclass(frozen=True, eq=False)
class Questions:
    at: Floats | None = None  # rows of the columns that the inputs use
    at_y: Sequence[float] = ()  # in the original units of a logged y
    rival: Candidate | None = None  # for an F test
    most_listed: int | None = None  # of the predictions, in text


@dataclass(frozen=True, eq=False)
class Findings:
    predictions: Predictions | None
    calibrations: tuple[Calibration, ...]
    f_test: FTest | None
    notes: tuple[str, ...]  # on the rows, the fit and the predictions


@contextmanager
def in_group(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"In the group '{name}': {error}") from None


def score_rows(fit: Fit, found: Validation, scheme: str) -> list[tuple[str, str]]:
    """Those that follow the training MSE."""
    score, spread = (
        found.scorer,
        "" if np.isnan(found.score_se) else f" ± {text.number(found.score_se)} (standard error)",
    )
    rows = [] if score == MSE else [(f"Training {score.name}", text.number(fit.train_score(score), DIGITS))]
    rows.append((f"{scheme} {score.describe()}", text.number(found.score, DIGITS) + spread))
    if 1 < len(found.fold_scores) <= 10:
        rows.append(
            (f"Fold {score.name}s" if score.name.isupper() else "Folds", ", ".join(map(text.number, found.fold_scores)))
        )
    return rows


def f_test_lines(test: FTest, document: Document, rival: Candidate) -> str:
    inputs = zip(document.points.input_titles, document.points.roles.inputs, strict=True)
    dropped = [name for name, term in inputs if term not in (rival.inputs or ())]
    other = "the fit" if rival.model == document.model else f"“{rival.model.describe()}”"
    lacking = f" without {', '.join(dropped)}" if dropped else ""
    return "\n".join(wrapped(line, "  ") for line in (f"Against {other}{lacking}:", f"  {test}"))


def prediction_table(output: str, bands: Bands, extrapolated: Sequence[bool], places: Sequence[str]) -> str:
    """Of as many predictions as there are places."""
    count, marks = len(places), ["*" if flag else "" for flag in extrapolated]
    values = [text.number(value, DIGITS) for value in bands.values[:count].tolist()]
    labels = [f"{place} {mark}".rstrip() for place, mark in zip(places, marks, strict=False)]
    columns = [TextColumn(output, labels), TextColumn("Prediction", values, numeric=True)]
    for heading, both in (("95% confidence", bands.confidence), ("95% prediction", bands.prediction)):
        if both is not None:
            columns.append(TextColumn(heading, [interval(row, _INTERVAL_DIGITS) for row in both[:count].tolist()]))
    lines = [tabulated(columns)]
    if more := len(bands.values) - count:
        lines.append(f"… and {text.counted(more, 'more row')}")
    return "\n".join([*lines, "* an extrapolation"] if any(marks[:count]) else lines)


def place_labels(variables: Sequence[Variable], rows: Floats) -> list[str]:
    """Such as f(45, Gentoo), or each row's number where that would be too long."""

    def shown(variable: Variable, value: float) -> str:
        return "?" if np.isnan(value) else variable.shown(value, 15)

    labels = [f"f({', '.join(map(shown, variables, row))})" for row in rows.tolist()]
    return labels if max(map(len, labels), default=0) <= _LONGEST_PLACE else [f"Row {i + 1}" for i in range(len(rows))]


def calibration_lines(found: Calibration, output: Variable, along: Variable) -> str:
    """The calibration is in the original units of any logarithm."""
    lines = [f"{output.plain_name} = {text.value(found.y, output.is_date, 15)}{' at' if len(found.x) else ':'}"]
    for index, x in enumerate(found.x.tolist()):
        both = None if found.intervals is None else found.intervals[index].tolist()
        width = both[1] - both[0] if both else 0.0
        place = text.value(
            round(x) if along.is_date and width > 20 else x, along.is_date, digits_for(abs(x), width / 10, DIGITS)
        )
        within = f", 95% interval {interval(both, _INTERVAL_DIGITS, along.is_date)}" if both else ""
        lines.append(f"  {along.plain_name} = {place}{within}")
    return "\n".join(wrapped(line, "  ") for line in [*lines, *(f"  {sentence}" for sentence in found.notes)])
