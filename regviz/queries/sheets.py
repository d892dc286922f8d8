"""Results as tables, for files and the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz import text
from regviz.arrays import Bools, Floats
from regviz.data.frame import LINE, Frame
from regviz.data.naming import title
from regviz.data.new_rows import inputs_for, rows_in, source_variables
from regviz.data.roles import columns_of
from regviz.data.sample import Sample
from regviz.data.variable import Variable
from regviz.data.writers import Cells, Sheet
from regviz.errors import InputError
from regviz.expressions.tree import Reference
from regviz.models.inference.predictions import Bands, banded, predicted
from regviz.models.score import Score
from regviz.queries.choices import Compared, Swept, chosen, row_title
from regviz.queries.complexity import evidence_of, grid_sheet, sweep_of, truth_of
from regviz.queries.fits import Fitted, Scored
from regviz.queries.folds import FoldTraining
from regviz.queries.groups import Parted
from regviz.queries.inference import Correlated, Diagnosed, TermsTested
from regviz.queries.predictions import typed_row
from regviz.queries.query import Ask
from regviz.queries.significance import RowsTested
from regviz.queries.slices import Transect
from regviz.scene.document import Document
from regviz.scene.points import Points
from regviz.scene.scenes import Scene
from regviz.scene.settings import PredictSettings
from regviz.scene.state import State
from regviz.validation.sweeps import Sweep
from regviz.work import steps

MOST_REFITS = 2_000  # each fold's training error costs a refit


def points(scene: Scene, ask: Ask) -> Sheet:
    usage, data = scene.document.points.usage, scene.document.data
    names = [variable.name for variable in data.variables]
    columns = [_cells(variable, data.column(index)) for index, variable in enumerate(data.variables)]
    roles, rows = usage.roles, np.arange(usage.frame.n)[usage.rows]
    for source in map(Reference, columns_of(*roles.inputs, roles.output)):  # the values behind a log or a product
        if (variable := usage.variable(source)) not in data.variables and variable.name not in names:
            names.append(variable.name)
            values = usage.operand(source).values[rows]
            columns.append(list(map(text.date, values)) if variable.is_date else _cells(variable, values))
    for role in filter(None, (roles.group, roles.label)):
        if (name := title(usage.frame.names, role)) not in names:
            names.append(name)
            operand = usage.operand(role)
            is_number = operand.levels is None and operand.written is None and not operand.is_date
            columns.append(operand.values[rows] if is_number else [usage.cell(role, r) for r in steps(rows.tolist())])
    if (errors := data.errors) is not None or data.weights is not None:
        names.append("weight" if errors is None else "error bar")
        columns.append(np.asarray(data.weights) if errors is None else errors)
    return Sheet("Points", names, columns, _dates(data.variables))


def whole_table(scene: Scene, ask: Ask) -> Sheet:
    """The columns that a scene would hold, with what became of each row."""
    used = scene.document.points
    frame = used.frame.reading(saved := scene.document.saved_columns)
    variables = [frame.columns[index].variable for index in saved]
    columns = [_cells(variable, frame.values(index)) for index, variable in zip(saved, variables, strict=True)]
    status = _changes(used, slice(None))
    for row in steps(np.delete(np.arange(frame.n), used.usage.rows).tolist()):
        status[row] = used.usage.why_unused(row) or ""
    lines = used.usage.operand(Reference(LINE)).values
    more: dict[str, Cells] = {"line": lines, "status": status}
    if frame.weights is not None:
        more["weight by hand"] = frame.weights
    return Sheet("Table", [*(v.name for v in variables), *more], [*columns, *more.values()], _dates(variables))


def _cells(variable: Variable, values: Floats) -> NDArray[Any] | list[str]:
    if variable.levels is None:
        return values
    return ["" if code != code else variable.levels[int(code)] for code in values.tolist()]


def _changes(used: Points, rows: Bools | slice) -> list[str]:
    edited, added = used.changed_rows
    return [("", "edited", "added")[code] for code in (edited + 2 * added)[rows].tolist()]


def _remarked(make: Callable[[Scene, Ask], Sheet], of_points: bool = False) -> Callable[[Scene, Ask], Sheet]:
    """Where the points differ from their table, a last column says so: "3 excluded, 1 edited"."""

    def remarked(scene: Scene, ask: Ask) -> Sheet:
        sheet, used = make(scene, ask), scene.document.points
        if not used.remark:
            return sheet
        cells = _changes(used, used.usage.rows) if of_points else [""] * len(sheet.columns[0])
        return replace(sheet, names=[*sheet.names, used.remark], columns=[*sheet.columns, cells])

    return remarked


def predictions(scene: Scene, ask: Ask) -> Sheet:
    document, data, plain = scene.document, scene.document.data, points(scene, ask)
    fit = ask(Fitted(scene.model, document.data))
    score = ask(Scored.of(document, scene.model))
    fold = np.where(score.labels < 0, np.nan, score.labels + 1.0)  # from 1, as on screen
    fitted = fit.fitted if document.data.tested is None else fit.evaluate(document.data.x)
    more = {"prediction": fitted, "residual": data.y - fitted, "fold": fold, "held-out prediction": score.predictions}
    if data.output.logged:
        more[f"predicted {data.output.plain_name}"] = _unlogged(data.output, fitted)
    if data.groups:
        more["prediction of its group"] = own = np.full(data.n, np.nan)
        for _, part in _groups(document, ask):
            own[data.rows_of(part.ids)] = ask(Fitted(scene.model, part)).evaluate(part.x)
    bands = banded(fit, data.x)
    more |= _interval_columns(bands, data.output)
    return Sheet("Predictions", [*plain.names, *more], [*plain.columns, *more.values()], plain.dates)


def _interval_columns(bands: Bands, output: Variable) -> dict[str, Floats]:
    """Nothing for a fit that has no intervals."""
    scales, columns = {"": bands}, dict[str, Floats]()
    if output.logged:
        scales[f"{output.plain_name} "] = bands.unlogged(output.logged[1])
    for prefix, scaled in scales.items():
        for kind, both in (("confidence", scaled.confidence), ("prediction", scaled.prediction)):
            if both is not None:
                columns |= {f"{prefix}95% {kind} low": both[:, 0], f"{prefix}95% {kind} high": both[:, 1]}
    return columns


def new_predictions(scene: Scene, ask: Ask, rows: Floats, table: Frame | None = None) -> Sheet:
    """For rows of the columns that the inputs use. If they come from a table, its other columns are kept too."""
    document, output = scene.document, scene.document.data.output
    usage = document.points.usage
    if table is None:
        given = list(zip(source_variables(usage), rows.T, strict=True))
    else:
        table = table.reading_all()
        given = [(column.variable, table.values(index)) for index, column in enumerate(table.columns)]
    found = predicted(ask(Fitted(scene.model, document.data)), inputs_for(usage, document.data, rows))
    more: dict[str, Cells] = {"prediction": found.values}
    if output.logged:
        more[f"predicted {output.plain_name}"] = _unlogged(output, found.values)
    more |= _interval_columns(found, output)
    more["extrapolation"] = np.where(np.isnan(found.values), "", np.where(found.extrapolated, "yes", "no")).tolist()
    variables = [variable for variable, _ in given]
    columns = [*(_cells(*each) for each in given), *more.values()]
    return Sheet("New predictions", [*(v.name for v in variables), *more], columns, _dates(variables))


def new_rows(scene: Scene, ask: Ask) -> Sheet:
    """The table in the Predict panel, or else the row that is typed there."""
    points, inquiry = scene.document.points, scene.document.inquiry
    if inquiry.rows is None or scene.view.settings(PredictSettings).mode != "rows":
        return new_predictions(scene, ask, typed_row(points, inquiry.typed, ask))
    return new_predictions(scene, ask, rows_in(inquiry.rows, source_variables(points.usage)), inquiry.rows)


def diagnostics(scene: Scene, ask: Ask) -> Sheet:
    plain, found = points(scene, ask), ask(Diagnosed(scene.model, scene.document.data))
    more = {
        "prediction": found.fitted,
        "residual": found.residuals,
        "leverage": found.leverage,
        "standardised residual": found.standardised,
        "studentised residual": found.studentised,
        "Cook's distance": found.cooks_distance,
        "normal quantile": found.normal_quantiles,
    }
    return Sheet("Diagnostics", [*plain.names, *more], [*plain.columns, *more.values()], plain.dates)


def correlations(scene: Scene, ask: Ask) -> Sheet:
    found = ask(Correlated(scene.document.data))
    return Sheet("Correlations", ["variable", *found.names], [found.names, *found.matrix])


def _score_headings(score: Score) -> list[str]:
    return [f"training {score.describe()}", f"CV {score.describe()}", "CV standard error"]


def swept(sweep: Sweep) -> Sheet:
    values = [value if type(value) in (int, float) else str(value) for value in sweep.values]
    choices = [sweep.verdicts.get(index, "") for index in range(len(values))]
    return Sheet(
        "Sweep",
        [sweep.name, *_score_headings(sweep.scorer), "choice"],
        [values, sweep.train_score, sweep.cv_score, sweep.score_se, choices],
    )


def complexity(scene: Scene, ask: Ask) -> Sheet:
    return complexity_of(State.of(scene), ask)


def complexity_of(state: State, ask: Ask) -> Sheet:
    """What the complexity panel plots."""
    if (query := sweep_of(state)) is None:
        raise InputError("This model has no number to tune, so it has no complexity curve.")
    if not isinstance(query, Swept):
        return grid_sheet(ask(query), query.names)
    sheet = swept(ask(query))
    if (evidence := evidence_of(state, query)) is not None:
        sheet = replace(sheet, names=[*sheet.names, "log evidence"], columns=[*sheet.columns, ask(evidence)[1]])
    if (truth := truth_of(query, state.document)) is None:
        return sheet
    return replace(
        sheet, names=[*sheet.names, f"true {query.score.describe()}"], columns=[*sheet.columns, ask(truth)[1]]
    )


def _groups(document: Document, ask: Ask) -> list[tuple[str, Sample]]:
    groups = document.data.groups
    parts = zip(groups.levels, ask(Parted(document.points)), strict=True) if groups else ()
    return [(name, part.sample) for name, part in parts if isinstance(part, Points)]


@np.errstate(over="ignore")
def _unlogged(variable: Variable, values: Floats) -> Floats:
    assert variable.logged is not None
    return variable.logged[1] ** values


def curve(scene: Scene, ask: Ask) -> Sheet:
    data, line = scene.document.data, Transect.across(scene.view)
    positions, heights = line.trace(fit := ask(Fitted(scene.model, data)), data)
    drawn = np.isfinite(positions) if data.design is None else np.isfinite(heights)
    names = [*(variable.name for variable in data.inputs), f"predicted {data.output.name}"]
    values = (*line.places(positions[drawn]).T, heights[drawn])
    columns = [_cells(v, np.rint(at) if v.levels else at) for v, at in zip(data.variables, values, strict=True)]
    for variable, at in zip(data.variables, values, strict=True):
        if variable.logged:
            names.append(("predicted " if variable is data.output else "") + variable.plain_name)
            columns.append(_unlogged(variable, at))
    more = _interval_columns(banded(fit, line.inputs(_off_jumps(positions[drawn]), data)), data.output)
    return Sheet("Curve", [*names, *more], [*columns, *more.values()], _dates(data.variables))


def _off_jumps(positions: Floats) -> Floats:
    """A jump has two vertices at one x. Move each just to its own side."""
    moved, first = positions.copy(), np.flatnonzero(np.diff(positions) == 0)
    if len(first):
        nudge = 1e-10 * np.ptp(positions) + 64 * np.spacing(np.abs(positions).max())
        moved[first] -= nudge
        moved[first + 1] += nudge
    return moved


def coefficients(scene: Scene, ask: Ask) -> Sheet:
    document, names, terms, parts = scene.document, [], list[str](), []
    for name, data in [("", document.data), *_groups(document, ask)]:
        found, fit = ask(TermsTested(scene.model, data)), ask(Fitted(scene.model, data))
        if (values := fit.coefficients) is None:
            raise InputError("This model has no coefficients: it predicts straight from the points.")
        names += [name] * len(values)
        terms += found.terms
        tests = found.inference
        low, high = (None, None) if tests.intervals is None else tests.intervals.T
        columns = (values, fit.standard_errors, tests.t, tests.p, low, high, found.standardised)
        parts.append([values * np.nan if column is None else column for column in columns])
    headings = ["term", "coefficient", "standard error", "t", "p", "95% low", "95% high", "standardised"]
    sheet = Sheet("Coefficients", headings, [terms, *np.hstack(parts)])
    if (groups := document.data.groups) is None:
        return sheet
    return replace(
        sheet, names=[*sheet.names, groups.name], columns=[*sheet.columns, names]
    )  # blank for the pooled fit


def fold_errors(scene: Scene, ask: Ask) -> Sheet:
    model, data, partition = scene.model, scene.document.data, scene.document.partition
    folds, score = range(partition.count), scene.document.score
    names = ["fold", "training points", "held-out points", f"held-out {score.describe()}"]
    columns: list[NDArray[Any]] = [np.arange(len(folds)) + 1, partition.training_sizes, partition.sizes]
    columns.append(ask(Scored.of(scene.document, model)).fold_scores)
    if len(folds) <= MOST_REFITS:
        names.append(f"training {score.describe()}")
        columns.append(ask(FoldTraining(model, data, partition, folds, score)))
    return Sheet("Fold errors", names, columns)


def comparison(scene: Scene, ask: Ask) -> Sheet:
    document = scene.document
    if not document.compared:
        raise InputError("The comparison table is empty. Keep some models in it first, under Choose.")
    standings = ask(Compared.of(document))
    best = chosen(standings)
    sheet = Sheet(
        "Comparison",
        ["model", *_score_headings(document.score), "degrees of freedom", "choice", "note"],
        [
            [row_title(document, row) for row in document.compared],
            *np.array([(s.training, s.held_out, s.held_out_se, s.degrees_of_freedom) for s in standings]).T,
            ["yes" if index == best else "" for index in range(len(standings))],
            [
                standing.note or ("optimistic: tuned on these folds" if row.tuned else "")
                for row, standing in zip(document.compared, standings, strict=True)
            ],
        ],
    )
    query = RowsTested.of(document)
    tests = {index: test for index, test in ask(query).items() if not test.why_not}
    if not tests:
        return sheet
    against, rows = row_title(document, document.compared[query.against]), list(map(tests.get, range(sheet.rows)))
    numbers = np.array([(t.f, t.df, t.residual_df, t.p) if t else (np.nan,) * 4 for t in rows], float)
    return replace(
        sheet,
        names=[*sheet.names, "F test against", "F", "added df", "residual df", "p"],
        columns=[*sheet.columns, [against if test else "" for test in rows], *numbers.T],
    )


def _dates(variables: Sequence[Variable]) -> frozenset[int]:
    return frozenset(index for index, variable in enumerate(variables) if variable.is_date)


SHEETS: dict[str, tuple[str, Callable[[Scene, Ask], Sheet]]] = {
    "points": ("Points", _remarked(points, of_points=True)),
    "predictions": ("Points with predictions, residuals and folds", _remarked(predictions, of_points=True)),
    "new-rows": ("What is in the Predict panel", new_rows),
    "table": ("Every row, with those left out", whole_table),
    "curve": ("Sampled curve", _remarked(curve)),
    "coefficients": ("Coefficients", _remarked(coefficients)),
    "folds": ("Fold errors", _remarked(fold_errors)),
    "diagnostics": ("Points with leverages and studentised residuals", _remarked(diagnostics, of_points=True)),
    "correlations": ("Correlations", _remarked(correlations)),
    "comparison": ("Comparison table", _remarked(comparison)),
    "complexity": ("Complexity curve", _remarked(complexity)),
}
