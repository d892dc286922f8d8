"""Each fold's error, as bars, small plots or a table."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.charts import EVERYWHERE, HIDDEN_FIT, miniature, saying, small_points
from regviz.figures.figure import Chart, Figure, Multiples, Offer, Picture, Swatch, Tabulation
from regviz.figures.looks import FOLD_ERROR, SERIES_COUNT, fold_colour, fold_shape
from regviz.figures.marks import Boxes, Curve, Dots, Label, Mark, Rule
from regviz.figures.panels.fold_grid import grid_chart
from regviz.figures.veiled import UNKNOWN
from regviz.queries import sheets
from regviz.queries.fits import Scored, Trained
from regviz.queries.folds import FoldCurves, FoldTraining
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.settings import FoldSettings
from regviz.scene.state import State
from regviz.scene.veils import HELD
from regviz.validation.scores import Validation, why_unscorable

WATCHES: tuple[str, ...] = ("hovered_fold", "top_row")
_PLOTS_PER_PAGE = 12
ROWS_PER_PAGE = 25
_MOST_BARS = 600
_COLOURING = {"fold-colours", "fold-curves"}


def wants(state: State) -> list[Query[Any]]:
    model, data, partition = state.model, state.document.data, state.document.partition
    mode, folds = state.view.settings(FoldSettings).mode, range(partition.count)
    queries: list[Query[Any]] = [Scored.of(state.document, model), Trained.of(state.document, model)]
    if mode == "plots":
        first = (state.view.fold or 0) // _PLOTS_PER_PAGE * _PLOTS_PER_PAGE
        page = folds[first : first + _PLOTS_PER_PAGE]
        queries.append(FoldCurves(model, data, partition, page, Transect.across(state.view)))
    elif mode == "table":  # each training error costs a refit, so only the rows in view get one
        first = state.pointer.top_row
        queries.append(
            FoldTraining(model, data, partition, folds[first : first + 3 * ROWS_PER_PAGE], state.document.score)
        )
    return queries


def picture(state: State, results: Results) -> Picture:
    score, fold, mode = results.value(Scored), state.shown_fold, state.view.settings(FoldSettings).mode
    reason = results.refusal(Scored) or (why_unscorable(score.partition) if score else None)
    if score is None or reason:
        return saying(reason, {"mode": Offer(mode)})
    fold = fold if fold is not None and fold < len(score.fold_scores) else None
    plain = Picture(
        caption=_summary(score, fold, HELD in state.view.veils),
        offers={"mode": Offer(mode)},
        stale=not results.fresh(Scored),
    )
    if mode == "table":
        return replace(plain, table=_table(state, results, score, state.view.fold))
    if mode == "grid":
        return replace(plain, charts=[grid_chart(state, score)])
    if mode == "plots":
        return replace(plain, charts=[_plots(state, results, score)])
    building = fold is not None and state.pointer.hovered_fold is None
    training, keyed = (results.value(Trained) or (np.nan,))[0], bool(state.view.layers & _COLOURING)
    return replace(plain, charts=[_bars(score, training, fold, building=building, keyed=keyed)])


def _plots(state: State, results: Results, score: Validation) -> Chart:
    if (curves := results.value(FoldCurves)) is None:
        return Chart.saying(results.refusal())
    if not state.shows_fit:
        return Chart.saying(HIDDEN_FIT)
    query, cells = results.query(FoldCurves), []
    data, x = query.data, query.data.column(state.view.axes[0])
    for fold, curve in zip(query.folds, curves, strict=True):
        rows, colour = query.partition.held_out(fold), fold_colour(fold, query.partition.count)
        marks: list[Mark] = [EVERYWHERE] if fold == state.shown_fold else []
        marks += [small_points(data, state.view, "faint"), Curve(*curve, "accent", 1.5)]
        marks.append(Dots(x[rows], data.y[rows], colour, 7 if data.n <= 200 else 3, shape=fold_shape(fold), crowd=12))
        error = text.rounded(score.fold_scores[fold]) if fold < len(score.fold_scores) else ""
        cells.append(Chart(miniature(state.view, f"{fold + 1}: {error}"), marks))
    return Chart(marks=[Multiples(cells)])


def _table(state: State, results: Results, score: Validation, fold: int | None) -> Tabulation:
    training = results.value(FoldTraining) if results.fresh() else None
    folds = range(0) if training is None else results.query(FoldTraining).folds
    sizes, trained_on = score.partition.sizes, score.partition.training_sizes

    def cell(index: int, column: int) -> str:
        trained = text.rounded(training[index - folds.start]) if training is not None and index in folds else "…"
        counts = f"{trained_on[index]} / {sizes[index]}"
        return (str(index + 1), counts, trained, text.rounded(score.fold_scores[index]))[column]

    def exact(index: int, column: int) -> float | None:
        trained = training[index - folds.start] if training is not None and index in folds else np.nan
        return (None, None, trained, score.fold_scores[index])[column]

    headings = ("Fold", "Train / test", f"Train {score.scorer.name}", f"Test {score.scorer.name}")
    return Tabulation(
        headings,
        len(sizes),
        cell,
        colour=lambda _, at: (None, None, "train", "held")[at],
        marked=fold,
        exact=exact,
        sheet=partial(sheets.fold_errors, state.scene),
    )


def _summary(score: Validation, fold: int | None, veiled: bool) -> str:
    count, mean = len(score.fold_scores), UNKNOWN if veiled else text.rounded(score.score)
    if count == 1:
        return f"{text.counted(int(score.partition.sizes[0]), 'test point')}: {mean}"
    noun = "point" if score.partition.sizes.max() == 1 else "fold"
    if fold is None:
        return f"Mean of {count:,} {noun}s: {mean}"
    own = f"{noun.title()} {fold + 1}: {text.rounded(score.fold_scores[fold])}"
    return own if veiled else f"{own} · mean so far {text.rounded(_mean_to(score, fold))}"


def _mean_to(score: Validation, fold: int) -> float:
    return float((score.fold_scores[: fold + 1] / (fold + 1)).sum())


def _bars(score: Validation, training: float, fold: int | None, *, building: bool, keyed: bool) -> Chart:
    """`keyed`: the canvas tells the folds apart by colour, so the bars do too."""
    errors, count = score.fold_scores, len(score.fold_scores)
    up = Axis.covering(np.fmax.reduce(errors) * 1.12, training, zero=True)
    played = fold + 1 if building and fold is not None else count  # the rest have yet to have their turn
    marks: list[Mark] = []
    if count <= 2 * SERIES_COUNT:
        for index, error in enumerate(errors[:played].tolist()):
            colour, half = fold_colour(index, count) if keyed else FOLD_ERROR, 0.36 if count > 1 else 0.15
            alpha = (1 if keyed else 0.6) * (1 if fold in (None, index) else 0.45)  # the mean must show over orange
            marks.append(
                Boxes(index + 1 - half, 0, index + 1 + half, error, colour, alpha=alpha, key=f"fold {index + 1}")
            )
            if np.isnan(error):
                marks.append(Label(index + 1, 0, "?", "held", bold=True))
            elif keyed:
                marks.append(Dots(index + 1, error + 0.055 * up.high, colour, 8, shape=fold_shape(index), alpha=alpha))
    else:
        marks.append(_skyline(errors, played))
        if fold is not None:
            marks += [Rule(x=fold + 1, colour="ink"), Dots(fold + 1, errors[fold], "ink", 8)]
    mean = _mean_to(score, fold) if building and fold is not None else score.score
    marks += [Rule(y=training, colour="train", width=1.5, dashed=True), Rule(y=mean, colour="held", width=2)]
    legend = (
        Swatch("Mean so far" if building else "Mean held-out", "held"),
        Swatch("Training", "train", "dashed"),
    )
    named = ((1.0, "Test set"),) if count == 1 else None
    return Chart(Figure(Axis(0.4, count + 0.6, whole=True, named=named, grid=False), up, legend), marks)


def _skyline(errors: Floats, end: int) -> Boxes:
    """Bars for the first folds. Where several share a pixel, the tallest stands for them."""
    stride = -(-len(errors) // _MOST_BARS)
    firsts = np.arange(0, end, stride)
    heights = np.fmax.reduceat(errors[:end], firsts) if len(firsts) else firsts
    gap = 0.1 if len(errors) <= 80 else 0
    return Boxes(firsts + 0.5 + gap, 0, np.minimum(firsts + stride, end) + 0.5 - gap, heights, "held", alpha=0.75)
