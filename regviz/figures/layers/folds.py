"""Cross-validation on the canvas: which fold each point is in, and the fits that leave one out."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.figures.charts import fit_colour
from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer, Switch
from regviz.figures.layers.points import SPLIT_LEGEND, StillPoints, places, shaded, tested_dots
from regviz.figures.looks import FOLD_LOOKS, SERIES_COUNT, dot_size, fold_colour, fold_shape
from regviz.figures.marks import Curve, Dots, Mark, Segments
from regviz.figures.places import some_in_view
from regviz.queries.folds import FoldCurves, FoldShown
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.state import State

MOST_CURVES = 200


def fold_dots(x: Floats, y: Floats, ids: Ints, labels: Ints, count: int, size: float) -> list[Dots]:
    used = min(count, FOLD_LOOKS)
    looks = np.append(np.arange(count) % FOLD_LOOKS, -1).astype(np.int8).take(labels)
    rows = np.flatnonzero(looks < 0)  # taking rows is several times quicker than a random mask
    marks = [Dots(x[rows], y[rows], "point", size, crowd=2, ids=ids[rows])]
    for look in range(used):
        rows, colour, shape = np.flatnonzero(looks == look), fold_colour(look, count), fold_shape(look)
        marks.append(Dots(x[rows], y[rows], colour, size + 1, shape=shape, crowd=max(2, used), ids=ids[rows]))
    return marks


class FoldColours(StillPoints):
    name = "fold-colours"
    switch = Switch("Points by fold", "Give the points of each fold a colour and a shape of their own.", "K")
    on_maps = True

    def look(self, state: State) -> Hashable:
        return state.document.partition

    def marks(self, state: State, data: Sample, still: slice | np.ndarray) -> list[Dots]:
        partition = state.document.partition
        labels, (x, y), size = partition.labels[: data.n][still], places(state, data, still), dot_size(data.n)
        ids = data.ids[still]
        if partition.test_set is not None:
            return [
                Dots(x[labels < 0], y[labels < 0], "point", size, ids=ids[labels < 0]),
                tested_dots(x[labels == 0], y[labels == 0], size, ids[labels == 0]),
            ]
        return fold_dots(x, y, ids, labels, partition.count, size)

    def legend(self, state: State, data: Sample) -> tuple[Swatch, ...]:
        partition = state.document.partition
        if partition.test_set is not None:
            return SPLIT_LEGEND
        folds = range(partition.count if partition.count <= SERIES_COUNT else 0)
        legend = tuple(Swatch(f"Fold {i + 1}", fold_colour(i, len(folds)), fold_shape(i)) for i in folds)
        return (Swatch("Never held out", "point", "circle"), *legend) if partition.sizes.sum() < data.n else legend


class ShownFold(Layer):
    name = "shown-fold"
    watches = ("hovered_fold",)
    on_maps = True
    reveals_fit = True

    def applies(self, state: State) -> bool:
        return state.shown_fold is not None

    def wants(self, state: State) -> list[FoldShown]:
        document, fold = state.document, state.shown_fold or 0
        return [FoldShown(state.model, document.data, document.partition, fold, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (picture := results.value(FoldShown)) is None:
            return NOTHING
        query = results.query(FoldShown)
        fold, count, size = query.fold, query.partition.count, dot_size(query.data.n)
        colour, shape = fold_colour(fold, count), fold_shape(fold)
        x, y = places(state, query.data, picture.held_out)
        name = "the test set" if count == 1 else f"fold {fold + 1}"
        held_out = SPLIT_LEGEND[1] if count == 1 else Swatch(f"Held out: {name}", colour, shape)
        if not state.view.shows_output:  # the map is then this fold's fit, and each point keeps the colour of its y
            rows = np.intersect1d(picture.held_out, some_in_view(query.data, state.view)[0])
            badges = Dots(*places(state, query.data, rows), colour, 2 * size + 3, shape=shape, hollow=count == 1)
            return Drawing([badges, shaded(state, query.data, rows)], (held_out,))
        thick, ids, fitted = len(x) <= 100, query.data.ids[picture.held_out], fit_colour(state.document)
        coloured = "fold-colours" in state.view.layers and count > 1
        errors = Segments(x, y, x, picture.predictions, "held", 2.5 if thick else 1, alpha=1 if thick else 0.2)
        marks: list[Mark] = [replace(errors, key=f"errors {fold}"), Curve(*picture.curve, fitted, 3, key="fit")]
        ring = size + (12 if coloured else 5) if thick else size
        if len(x) <= 2000:  # a ring of paper lifts each out from among the points that were fitted
            marks.append(Dots(x, y, "paper", ring + 2, ids=ids))
        marks.append(tested_dots(x, y, ring, ids))
        if coloured:
            marks.append(Dots(x, y, colour, size, shape=shape, ids=ids))
        others = "the past" if query.partition.forward else "the rest" if count > 1 else "the training points"
        legend = [Swatch(f"Fit to {others}", fitted)]
        legend += [] if coloured else [SPLIT_LEGEND[0]]
        legend += [SPLIT_LEGEND[1] if count == 1 else Swatch("Held out", "held", "ring"), Swatch("Errors", "held")]
        return Drawing(marks, tuple(legend))


class AllFoldCurves(Layer):
    name = "fold-curves"
    switch = Switch("Every fold’s curve", "All the fits behind the score at once. Their spread shows the variance.")
    reveals_fit = True

    def wants(self, state: State) -> list[FoldCurves]:
        document = state.document
        count = document.partition.count
        folds = range(0, count, count // (MOST_CURVES + 1) + 1)
        return [FoldCurves(state.model, document.data, document.partition, folds, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (curves := results.value(FoldCurves)) is None:
            return NOTHING
        query = results.query(FoldCurves)
        count, few = query.partition.count, len(curves) <= SERIES_COUNT
        marks = [
            Curve(*curve, fold_colour(fold, count), 1.5 if few else 1, alpha=0.9 if few else 0.5)
            for fold, curve in zip(query.folds, curves, strict=True)
        ]
        note = f"Showing the curves of {len(curves)} of the {count:,} folds." if len(curves) < count else ""
        legend = (Swatch("Each fold’s fit", fold_colour(0, count)),) * state.staging.in_lesson
        return Drawing(marks, legend, note, cached=not few)
