"""Validation as a grid: a row for each turn, a column for each part of the points, and each turn's error."""

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.marks import Boxes, Inscriptions, Label, Mark, Segments
from regviz.models.partition import Partition
from regviz.scene.state import State
from regviz.validation.scores import Validation

MOST_TURNS = 20  # on one page
_MOST_WORDED = 5  # parts that have room for a word in a small card
# The points lie from 0 to 1 across, between the turns' names and their errors. Fold f is at height −f.
_LEFT, _ERRORS, _RIGHT = -0.24, 1.03, 1.3
_HALF = 0.44


def turn_at(height: float) -> int:
    """The fold of the row at this height. Outside the rows there is no such fold."""
    return round(-height)


def grid_chart(state: State, score: Validation) -> Chart:
    partition, played = score.partition, state.view.fold
    count, edges = partition.count, partition.bounds / len(partition.labels)
    first = min(played or 0, count - 1) // MOST_TURNS * MOST_TURNS
    folds = range(first, min(first + MOST_TURNS, count))
    margin = max(1.0, len(folds) / 8)  # the height of the head; the foot has half as much again
    head, foot = 0.5 - first + margin / 2, -0.5 - folds[-1] - 0.75 * margin
    parts = np.unique(np.append(0, edges)) if count <= MOST_TURNS else np.array([0.0, 1.0])
    marks: list[Mark] = []
    for fold in folds:
        alpha = 1.0 if state.shown_fold in (None, fold) else 0.15 if played is not None and fold > played else 0.5
        marks += _turn(partition, fold, edges, parts, alpha)
    marks.append(Segments(parts[1:-1], 0.5 - first, parts[1:-1], -0.5 - folds[-1], "paper", 2.5, key="cuts"))
    if count > 1:
        names = tuple(f"Turn {fold + 1:,}" if fold < 99 else f"{fold + 1:,}" for fold in folds)
        marks.append(Inscriptions(_LEFT / 2, -np.array(folds), (-_LEFT, 1), names, "muted", 13, key="turns"))
    marks.append(_heads(partition, parts, head, margin))
    if (fold := state.shown_fold or 0) in folds and state.shown_fold is not None and count > 1:
        marks.append(Boxes(_LEFT, -fold - 0.5, 1.01, -fold + 0.5, "ink", alpha=0.04, outlined=True, key="now"))
    if state.staging.scores != "none":
        marks.append(
            Inscriptions((_ERRORS + _RIGHT) / 2, head, (0.27, margin), (score.scorer.title,), "held", 13, key="measure")
        )
        marks += _errors(state, score, folds)
        if played is None and count > 1:
            words = f"Mean {_shown(score.score)}"
            marks.append(
                Label(_RIGHT, foot, words, "held", anchor=(1, 0.5), offset=(0, 0), size=14, bold=True, key="mean")
            )
    spare = max(3 - len(folds), 0) / 2
    up = Axis.hidden(foot - 0.75 * margin - spare, head + margin / 2 + spare)
    legend = (Swatch("Train", "train", "area"), Swatch("Test", "held", "area", alpha=1)) * (count > _MOST_WORDED)
    return Chart(Figure(Axis.hidden(_LEFT * (count > 1) - 0.01, _RIGHT + 0.01), up, legend), marks)


def _turn(partition: Partition, fold: int, edges: Floats, parts: Floats, alpha: float) -> list[Mark]:
    """Going forward, the parts after the held-out one are not used."""
    (start, end), low, high, name = edges[fold : fold + 2].tolist(), -fold - _HALF, -fold + _HALF, f"turn {fold + 1}"
    last = end if partition.forward else 1.0
    spans = np.array([(0, start), (end, last)])
    spans = spans[spans[:, 0] < spans[:, 1]]
    marks: list[Mark] = [
        Boxes(spans[:, 0], low, spans[:, 1], high, "train", alpha=0.3 * alpha, key=f"{name} train"),
        Boxes(start, low, end, high, "held", alpha=alpha, key=f"{name} test"),
    ]
    if last < 1:
        marks.append(Boxes(last, low, 1, high, "faint", alpha=0.12, key=f"{name} unused"))
    if partition.count <= MOST_TURNS and alpha > 0.2:
        middles, room = (parts[1:] + parts[:-1]) / 2, (float(np.diff(parts).min()), 1)
        trained = middles[(middles < start) | ((middles > end) & (middles < last))]
        marks += [
            Inscriptions(trained, -fold, room, ("train",) * len(trained), "train", 14, key=f"{name} train words"),
            Inscriptions((start + end) / 2, -fold, room, ("test",), "paper" if alpha == 1 else "ink", 14, bold=True,
                         peers=("train",), key=f"{name} test word"),
        ]  # fmt: skip
    return marks


def _heads(partition: Partition, parts: Floats, head: float, margin: float) -> Inscriptions:
    if partition.count > MOST_TURNS:
        names: tuple[str, ...] = (f"{partition.count + bool(partition.bounds[0]):,} parts",)
    elif partition.count == 1:
        names = tuple(text.counted(round(share * len(partition.labels)), "point") for share in np.diff(parts))
    else:
        noun = "" if len(parts) > _MOST_WORDED + 1 else "Part " if partition.forward else "Fold "
        names = tuple(f"{noun}{part}" for part in range(1, len(parts)))
    room = float(np.diff(parts).min()), margin
    return Inscriptions((parts[1:] + parts[:-1]) / 2, head, room, names, "muted", 13, key="parts")


def _errors(state: State, score: Validation, folds: range) -> list[Mark]:
    """Those that have been played. The one on show is written even where the rows are too thin for the others."""
    played, now, marks = state.view.fold, state.shown_fold, list[Mark]()
    words = {fold: _shown(score.fold_scores[fold]) for fold in folds}
    lengths = np.nan_to_num(score.fold_scores / (np.fmax.reduce(score.fold_scores) or 1)) * (_RIGHT - _ERRORS)
    for fold in (fold for fold in folds if played is None or fold <= played or fold == now):
        end, name = _ERRORS + lengths[fold], f"turn {fold + 1}"
        marks += [
            Boxes(_ERRORS, -fold - _HALF, end, -fold + _HALF, "held", alpha=0.16, key=f"{name} bar"),
            Inscriptions((_ERRORS + _RIGHT) / 2, -fold, (_RIGHT - _ERRORS, 1), (words[fold],), "held", 15, bold=True,
                         needed=fold == now, peers=tuple(words.values()), key=f"{name} error"),
        ]  # fmt: skip
    return marks


def _shown(error: float) -> str:
    return "–" if np.isnan(error) else text.rounded(error)
