"""Each fold's error, as bars, small plots or a table, and playback through the folds."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent

from regviz import text
from regviz.arrays import Floats
from regviz.queries.fits import Scored, Trained
from regviz.queries.folds import FoldCurves, FoldTraining
from regviz.queries.query import Query
from regviz.queries.slices import Transect
from regviz.ui.panels.panel import HIDDEN_FIT, Panel
from regviz.ui.plot.areas import Boxes, Label
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.charts import miniature, small_points
from regviz.ui.plot.dots import Dots, fold_shape
from regviz.ui.plot.figure import Figure, Multiples, Swatch
from regviz.ui.plot.lines import Curve, Rule
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.plot.surface import Mark
from regviz.ui.state.engine import Engine
from regviz.ui.state.playback import step_fold
from regviz.ui.state.presenter import Results
from regviz.ui.state.store import State, Store
from regviz.ui.theme import SERIES_COUNT, fold_colour
from regviz.ui.widgets.controls import IconButton, LiveText, row
from regviz.ui.widgets.table import TableView
from regviz.validation.scores import Validation, why_unscorable

_MODES = {
    "bars": ("Bars", "A bar for each fold’s held-out error. Point at one to see its fit."),
    "plots": ("Plots", "A small plot for each fold: its fit, and the points it held out."),
    "table": ("Table", "Training and held-out error, a row for each fold."),
}
_PLOTS_PER_PAGE = 12
_ROWS_PER_PAGE = 25
_MOST_BARS = 600


class FoldErrorsPanel(Panel):
    name = "fold-errors"
    watches = ("fold", "hovered_fold")

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__(store, engine)
        self.add_modes(_MODES)
        self.plot, self.table, self._line = Plot("Fold errors"), TableView("Errors by fold"), LiveText(right=True)
        self._play = IconButton("play", "Play", self.toggle_playing, "Play through the folds, or pause.")
        self._play.setObjectName("play-folds")
        self._all = IconButton("x", "All points", self._rewind, "Stop, and show the fit to all the points again.")
        previous = IconButton("chevron-left", "Previous fold", lambda: self._step(-1), "Previous fold (comma key).")
        following = IconButton("chevron-right", "Next fold", lambda: self._step(1), "Next fold (full stop key).")
        self.body.addWidget(self.plot, 1)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(row(previous, self._play, following, self._all, self._line, gap=0))
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self._grid: tuple[Multiples, range] | None = None
        self.plot.on_press, self.plot.on_key = self._press, self._key
        self.plot.hovered.connect(lambda touch: store.point(hovered_fold=touch and self._fold_at(touch)))
        self.table.row_hovered.connect(lambda fold: store.point(hovered_fold=fold))
        self.table.clicked.connect(lambda index: store.point(fold=index.row()))
        self.table.verticalScrollBar().valueChanged.connect(lambda _: engine.invalidate(self))

    def toggle_playing(self) -> None:
        if self._timer.isActive():
            self._pause()
        elif step_fold(self.store, 1) or step_fold(self.store, 1):
            self._timer.start(int(np.clip(9000 / self.store.document.partition.count, 40, 1300)))
            self._play.set_picture("pause")

    def wants(self, state: State) -> list[Query[Any]]:
        model, data, partition = state.document.model, state.document.data, state.document.partition
        queries: list[Query[Any]] = [Scored(model, data, partition), Trained(model, data)]
        if self.mode == "plots":
            first = (state.pointer.fold or 0) // _PLOTS_PER_PAGE * _PLOTS_PER_PAGE
            folds = range(partition.count)[first : first + _PLOTS_PER_PAGE]
            queries.append(FoldCurves(model, data, partition, folds, Transect.across(state.view)))
        elif self.mode == "table":  # each training error costs a refit, so only the rows in view get one
            first = max(self.table.rowAt(0), 0) // _ROWS_PER_PAGE * _ROWS_PER_PAGE
            queries.append(
                FoldTraining(model, data, partition, range(partition.count)[first : first + 3 * _ROWS_PER_PAGE])
            )
        return queries

    def present(self, state: State, results: Results) -> None:
        score, fold = results.value(Scored), state.pointer.shown_fold
        reason = results.refusal(Scored) or (score and why_unscorable(score.partition))
        usable = score is not None and not reason
        self.table.setVisible(usable and self.mode == "table")
        self.plot.setVisible(not (usable and self.mode == "table"))
        self._all.setVisible(state.pointer.fold is not None)
        self._grid = None
        if state.pointer.fold is None:
            self._pause()
        if score is None or not usable:
            self.plot.say(reason or "")
            self._line.setText("")
            return
        fold = fold if fold is not None and fold < len(score.fold_mse) else None
        self._line.setText(_summary(score, fold))
        self._line.setEnabled(results.fresh(Scored))
        if self.mode == "bars":
            building = fold is not None and state.pointer.hovered_fold is None
            self.plot.display(*_bars(score, (results.value(Trained) or (np.nan,))[0], fold, building))
        elif self.mode == "plots":
            self._show_plots(state, results, score)
        else:
            self._show_table(results, score, state.pointer.fold)

    def caption(self) -> str:
        return self._line.text()

    def _show_plots(self, state: State, results: Results, score: Validation) -> None:
        if (curves := results.value(FoldCurves)) is None or "fit" not in state.view.layers:
            self.plot.say(results.refusal() or HIDDEN_FIT * (curves is not None))
            return
        query, cells = results.query(FoldCurves), []
        count, data = query.partition.count, query.data
        for fold, curve in zip(query.folds, curves, strict=True):
            rows = query.partition.held_out(fold)
            x, colour, shape = (
                data.column(state.view.axes[0]),
                fold_colour(fold, count),
                fold_shape(fold, count),
            )
            marks: list[Mark] = [small_points(data, state.view, "faint"), Curve(*curve, "accent", 1.5)]
            marks.append(Dots(x[rows], data.y[rows], colour, 7 if data.n <= 200 else 3, shape=shape, crowd=12))
            if fold == state.pointer.shown_fold:
                marks.insert(0, Boxes(-1e100, -1e100, 1e100, 1e100, "tint"))
            error = text.number(score.fold_mse[fold], 3) if fold < len(score.fold_mse) else ""
            cells.append((miniature(state.view, f"{fold + 1}: {error}"), marks))
        self._grid = Multiples(cells), query.folds
        self.plot.display(Figure(), [self._grid[0]])

    def _show_table(self, results: Results, score: Validation, fold: int | None) -> None:
        training = results.value(FoldTraining) if results.fresh() else None
        folds = range(0) if training is None else results.query(FoldTraining).folds
        sizes, trained_on = score.partition.sizes, score.partition.training_sizes

        def cell(index: int, column: int) -> str:
            trained = text.number(training[index - folds.start]) if training is not None and index in folds else "…"
            return (
                str(index + 1),
                f"{trained_on[index]} / {sizes[index]}",
                trained,
                text.number(score.fold_mse[index]),
            )[column]

        self.table.weights, self.table.least_width = (0.6, 1.1, 1, 1), 40
        self.table.colour = lambda _, column: (None, None, "train", "held")[column]
        self.table.fill(("Fold", "Train / test", "Train MSE", "Test MSE"), len(sizes), cell)
        self.table.mark_row(fold)

    def _fold_at(self, touch: Touch) -> int | None:
        count = self.store.document.partition.count
        if self._grid is not None:
            cell = self._grid[0].cell_at(touch.frame.rect, touch.pixel)
            fold = -1 if cell is None else self._grid[1][cell]
        else:
            fold = round(touch.x) - 1 if self.mode == "bars" and not self.plot.figure.message else -1
        return fold if 0 <= fold < count and not self._timer.isActive() else None

    def _press(self, touch: Touch) -> Drag:
        self._pause()
        fold = self._fold_at(touch)
        self.store.point(fold=None if fold == self.store.pointer.fold else fold, hovered_fold=None)
        return Drag(lambda to: self.store.point(fold=self._fold_at(to)))

    def _key(self, event: QKeyEvent) -> bool:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._step(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() == Qt.Key.Key_Space:
            self.toggle_playing()
        else:
            return False
        return True

    def _step(self, direction: int) -> None:
        self._pause()
        step_fold(self.store, direction)

    def _advance(self) -> None:
        if not (self.isVisible() and self.store.pointer.fold is not None and step_fold(self.store, 1)):
            self._rewind()

    def _pause(self) -> None:
        self._timer.stop()
        self._play.set_picture("play")

    def _rewind(self) -> None:
        self._pause()
        self.store.point(fold=None, hovered_fold=None)


def _summary(score: Validation, fold: int | None) -> str:
    count = len(score.fold_mse)
    if count == 1:
        return f"{text.counted(int(score.partition.sizes[0]), 'test point')}: {text.number(score.mse)}"
    if fold is None:
        return f"Mean of {count:,} folds: {text.number(score.mse)}"
    return (
        f"Fold {fold + 1}: {text.number(score.fold_mse[fold], 3)} · mean so far {text.number(_mean_to(score, fold), 3)}"
    )


def _mean_to(score: Validation, fold: int) -> float:
    return float((score.fold_mse[: fold + 1] / (fold + 1)).sum())


def _bars(score: Validation, train_mse: float, fold: int | None, building: bool) -> tuple[Figure, list[Mark]]:
    errors, count = score.fold_mse, len(score.fold_mse)
    up = Axis.covering(np.fmax.reduce(errors) * 1.12, train_mse, zero=True)
    marks: list[Mark] = []
    if count <= 2 * SERIES_COUNT:
        for index, error in enumerate(errors.tolist()):
            colour, half = fold_colour(index, count), 0.36 if count > 1 else 0.15
            alpha = 1 if fold in (None, index) else 0.12 if building and index > (fold or 0) else 0.45
            marks.append(Boxes(index + 1 - half, 0, index + 1 + half, error, colour, alpha=alpha))
            if np.isnan(error):
                marks.append(Label(index + 1, 0, "?", "held", bold=True))
            else:
                marks.append(
                    Dots(
                        index + 1,
                        error + 0.055 * up.high,
                        colour,
                        8,
                        shape=fold_shape(index, count),
                        alpha=alpha,
                    )
                )
    else:
        played = count if fold is None or not building else fold + 1
        marks += [_skyline(errors, 0, played, 0.75), _skyline(errors, played, count, 0.2)]
        if fold is not None:
            marks += [Rule(x=fold + 1, colour="ink"), Dots(fold + 1, errors[fold], "ink", 8)]
    mean = _mean_to(score, fold) if building and fold is not None else score.mse
    marks += [Rule(y=train_mse, colour="train", width=1.5, dashed=True), Rule(y=mean, colour="held", width=2)]
    keys = (
        Swatch("Mean so far" if building else "Mean held-out MSE", "held"),
        Swatch("Training MSE", "train", "dashed"),
    )
    named = ((1.0, "Test set"),) if count == 1 else None
    return Figure(Axis(0.4, count + 0.6, whole=True, named=named, grid=False), up, keys), marks


def _skyline(errors: Floats, start: int, end: int, alpha: float) -> Boxes:
    """Bars for a run of folds. Where several share a pixel, the tallest stands for them."""
    stride = -(-len(errors) // _MOST_BARS)
    firsts = np.arange(start, end, stride)
    heights = np.fmax.reduceat(errors[:end], firsts) if len(firsts) else firsts
    gap = 0.1 if len(errors) <= 80 else 0
    return Boxes(firsts + 0.5 + gap, 0, np.minimum(firsts + stride, end) + 0.5 - gap, heights, "held", alpha=alpha)
