"""Results as tables, for files and the clipboard."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from regviz.data.sample import Sample
from regviz.data.writers import Sheet
from regviz.errors import InputError
from regviz.queries.choices import Compared, chosen
from regviz.queries.fits import Fitted, Scored
from regviz.queries.folds import FoldTraining
from regviz.queries.inspection import Coefficients
from regviz.queries.query import Ask
from regviz.queries.slices import Transect
from regviz.scene.scenes import Scene

MOST_REFITS = 2_000  # each fold's training error costs a refit


def points(scene: Scene, ask: Ask) -> Sheet:
    data = scene.document.data
    columns = [data.column(index) for index in range(data.d + 1)]
    return Sheet("Points", [variable.name for variable in data.variables], columns, _dates(data))


def predictions(scene: Scene, ask: Ask) -> Sheet:
    document, plain = scene.document, points(scene, ask)
    fit = ask(Fitted(document.model, document.data))
    score = ask(Scored(document.model, document.data, document.partition))
    fold = np.where(score.labels < 0, np.nan, score.labels + 1.0)  # from 1, as on screen
    fitted = fit.fitted if document.data.tested is None else fit.evaluate(document.data.x)
    return Sheet(
        "Predictions",
        [*plain.names, "prediction", "residual", "fold", "held-out prediction"],
        [*plain.columns, fitted, document.data.y - fitted, fold, score.predictions],
        plain.dates,
    )


def curve(scene: Scene, ask: Ask) -> Sheet:
    data, line = scene.document.data, Transect.across(scene.view)
    positions, heights = line.trace(ask(Fitted(scene.document.model, data)))
    drawn = np.isfinite(positions)
    names = [*data.input_names, f"predicted {data.output.name}"]
    return Sheet("Curve", names, [*line.inputs(positions[drawn]).T, heights[drawn]], _dates(data))


def coefficients(scene: Scene, ask: Ask) -> Sheet:
    report = ask(Coefficients(scene.document.model, scene.document.data))
    if report.values is None:
        raise InputError("This model has no coefficients: it predicts straight from the points.")
    errors = np.full(len(report.values), np.nan) if report.standard_errors is None else report.standard_errors
    return Sheet("Coefficients", ["term", "coefficient", "standard error"], [report.names, report.values, errors])


def fold_errors(scene: Scene, ask: Ask) -> Sheet:
    model, data, partition = scene.document.model, scene.document.data, scene.document.partition
    folds = range(partition.count)
    names = ["fold", "training points", "held-out points", "held-out MSE"]
    columns: list[NDArray[Any]] = [np.arange(len(folds)) + 1, partition.training_sizes, partition.sizes]
    columns.append(ask(Scored(model, data, partition)).fold_mse)
    if len(folds) <= MOST_REFITS:
        names.append("training MSE")
        columns.append(ask(FoldTraining(model, data, partition, folds)))
    return Sheet("Fold errors", names, columns)


def comparison(scene: Scene, ask: Ask) -> Sheet:
    document = scene.document
    if not document.compared:
        raise InputError("The comparison table is empty. Keep some models in it first, under Choose.")
    standings = ask(Compared(document.compared, document.data, document.partition))
    best = chosen(standings)
    return Sheet(
        "Comparison",
        ["model", "training MSE", "CV MSE", "CV standard error", "degrees of freedom", "choice", "note"],
        [
            [row.model.describe() for row in document.compared],
            *np.array([(s.train_mse, s.cv_mse, s.cv_se, s.degrees_of_freedom) for s in standings]).T,
            ["yes" if index == best else "" for index in range(len(standings))],
            [
                standing.note or ("optimistic: tuned on these folds" if row.tuned else "")
                for row, standing in zip(document.compared, standings, strict=True)
            ],
        ],
    )


def _dates(data: Sample) -> frozenset[int]:
    return frozenset(index for index, variable in enumerate(data.variables) if variable.is_date)


SHEETS: dict[str, tuple[str, Callable[[Scene, Ask], Sheet]]] = {
    "points": ("Points", points),
    "predictions": ("Points with predictions, residuals and folds", predictions),
    "curve": ("Sampled curve", curve),
    "coefficients": ("Coefficients", coefficients),
    "folds": ("Fold errors", fold_errors),
    "comparison": ("Comparison table", comparison),
}
