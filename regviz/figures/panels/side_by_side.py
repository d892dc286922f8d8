"""The compared models side by side: each fitted to the training points, with its errors on those held out."""

from dataclasses import replace
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Bools
from regviz.data.sample import Sample
from regviz.figures.charts import EVERYWHERE, candidate_colour, miniature
from regviz.figures.figure import Chart, Figure, Multiples, Swatch
from regviz.figures.looks import dot_size
from regviz.figures.marks import Curve, Dots, Label, Mark, Segments
from regviz.queries.choices import Standing, row_title
from regviz.queries.fits import Scored, Traced
from regviz.queries.folds import FoldShown
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State
from regviz.scene.veils import HELD, TRAIN
from regviz.scene.view import View

_MOST_IN_A_ROW = 3
_FEW = 100  # held-out points


def wants(state: State) -> list[Query[Any]]:
    document, line, fold = state.document, Transect.across(state.view), _fold(state)
    models, data, partition = [row.model for row in document.compared], document.data, document.partition
    if fold is None:
        return [Traced(model, data, line, 300) for model in models]
    curves: list[Query[Any]] = [FoldShown(model, data, partition, fold, line) for model in models]
    return curves + [Scored.of(document, model) for model in models]


def models_chart(state: State, results: Results, standings: list[Standing], best: int | None) -> Chart:
    cells = [_cell(state, results, index, standing, index == best) for index, standing in enumerate(standings)]
    in_time = state.document.data.inputs[state.view.axes[0]].is_date  # a time series needs width
    columns = None if len(cells) > _MOST_IN_A_ROW else 1 if in_time else len(cells)
    legend = (Swatch("Training", "point", "circle"), Swatch("Held out", _ring_colour(state), "ring"))
    return Chart(Figure(legend=legend * (_fold(state) is not None)), [Multiples(cells, columns)])


def _ring_colour(state: State) -> str:
    """A few held-out points stay on show while their errors are hidden. Many would trace the answer."""
    return "point" if HELD in state.view.veils and state.document.partition.sizes.max(initial=0) <= _FEW else HELD


def _fold(state: State) -> int | None:
    """A test set is always on show."""
    partition, fold = state.document.partition, state.shown_fold
    return 0 if partition.test_set is not None else fold if fold is not None and fold < partition.count else None


def _in_view(data: Sample, view: View) -> Bools:
    x, (low, high) = data.column(view.axes[0]), view.x_range
    return (x >= low) & (x <= high)


def _cell(state: State, results: Results, index: int, standing: Standing, is_best: bool) -> Chart:
    document, view, fold = state.document, state.view, _fold(state)
    row, colour, data = document.compared[index], candidate_colour(index), document.data
    seen = _in_view(data, view)  # a close-up of many points is a picture of a few
    size, crowd = 0.7 * dot_size(int(seen.sum())), 4 * len(document.compared)
    own = row.inputs is None  # one with other inputs has no curve over these
    marks: list[Mark] = [EVERYWHERE] if document.is_current(row) and not state.staging.in_lesson else []
    name, error, ink = "CV" if document.partition.test_set is None else "Test", standing.held_out, HELD
    if own and fold is not None and (found := results.value(FoldShown, index)) is not None:
        query = results.query(FoldShown, index)
        x, y, held = query.data.column(view.axes[0]), query.data.y, found.held_out
        training, few = query.partition.training(query.fold), int(_in_view(query.data, view)[held].sum()) <= _FEW
        stems = (x[held], y[held], x[held], found.predictions)
        marks += [
            Dots(x[training], y[training], "point", size, crowd=crowd, key="points"),
            Curve(*found.curve, colour, 2.25, key="curve"),
            Segments(*stems, HELD, 2.5 if few else 1, alpha=1 if few else 0.2, key="errors"),
            *[Dots(x[held], y[held], "paper", size + 1, crowd=crowd, key="under held out")] * few,
            Dots(x[held], y[held], _ring_colour(state), size + few, hollow=few, crowd=crowd, key="held out"),
        ]
    else:
        marks.append(Dots(data.column(view.axes[0]), data.y, "point", size, crowd=crowd, key="points"))
        if own and (curve := results.value(Traced, index)) is not None:
            marks.append(Curve(*curve, colour, 2.25, key="curve"))
    if fold is not None and document.partition.count > 1:  # one fold does not choose the model
        errors, is_best = score.fold_scores if own and (score := results.value(Scored, index)) else (), False
        name, error = f"Fold {fold + 1}", errors[fold] if fold < len(errors) else np.nan
    if state.staging.scores == "training":
        name, error, ink, is_best = "Training", standing.training, TRAIN, False
    figure = miniature(view, ("* " if row.tuned else "") + row_title(document, row))
    figure = replace(figure, y=replace(figure.y, high=figure.y.at(1.1)))  # room for the score
    if state.staging.scores != "none":
        words = f"{'✓ ' * is_best}{name}: {'–' if np.isnan(error) else text.rounded(error)}"
        middle, top, few = sum(view.x_range) / 2, figure.y.high, len(document.compared) <= _MOST_IN_A_ROW
        marks.append(Label(middle, top, words, ink, size=13 if few else 11, bold=True, backed=True, key="score"))
    return Chart(figure, marks)
