"""The fit over two inputs as a surface that can be turned."""

from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.figures.camera import Camera
from regviz.figures.charts import variable_axis
from regviz.figures.figure import Chart, Figure, Picture, Swatch
from regviz.figures.layers.maps import shows_some_fit
from regviz.figures.looks import SERIES_COUNT, dot_size, fold_colour, fold_shape
from regviz.figures.places import shown, some_in_view
from regviz.figures.solids import Beads, Mesh, Solid, Space, Stems
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import InputPlane
from regviz.queries.surfaces import AtPoints, Mapped, predictor_for
from regviz.scene.settings import InputsSettings
from regviz.scene.state import State
from regviz.scene.view import View

WATCHES: tuple[str, ...] = ("selection", "hovered_fold")
_NODES = 27


def camera_of(view: View) -> Camera:
    settings = view.settings(InputsSettings)
    return Camera(settings.turn, settings.tilt)


def wants(state: State) -> list[Query[Any]]:
    if not shows_some_fit(state):
        return []
    source = predictor_for(state, state.shown_fold)
    rows = some_in_view(source.data, state.view)[0]
    return [Mapped(source, InputPlane.across(state.view), size=_NODES), AtPoints(source, rows.tobytes())]


def picture(state: State, results: Results) -> Picture:
    data, view = state.document.data, state.view
    rows, legend = some_in_view(data, view)
    predictions, relief = results.value(AtPoints), results.value(Mapped)
    if predictions is None or results.query(AtPoints).rows != rows.tobytes():
        predictions = np.full(len(rows), np.nan)
    under = data.y[rows] < predictions
    solids = _points(state, rows[under], predictions[under])
    if relief is not None:
        solids.append(Mesh(relief.x, relief.y, relief.heights, alpha=0.72))
    solids += _points(state, rows[~under], predictions[~under])
    chosen = state.selected[:2000]
    solids.append(Beads(*places_in_space(data, view, chosen), "accent", dot_size(data.n) + 8, hollow=True))
    x, y, z = (variable_axis(data, view, index) for index in (*view.axes, -1))
    space = Space(x, y, z, solids, camera_of(view))
    if np.isfinite(predictions).any():
        legend += (Swatch("Residuals" if data.d == 2 else "Residuals, at each point’s own inputs", "train"),)
    if state.shown_fold is not None:
        legend += (Swatch("Held-out errors", "held"),)
    return Picture([Chart(Figure(legend=legend), [space])])


def places_in_space(data: Sample, view: View, rows: Ints) -> tuple[Floats, Floats, Floats]:
    x, y = shown(data, view)
    return x[rows], y[rows], data.y[rows]


def _points(state: State, rows: Ints, predictions: Floats) -> list[Solid]:
    """Points and their stems. Those of the fold on show, or of every fold if asked, have its colour and shape."""
    data, partition, shown_fold = state.document.data, state.document.partition, state.shown_fold
    x, y, z = places_in_space(data, state.view, rows)
    labels, size, few = partition.labels[rows], 0.8 * dot_size(data.n), data.n <= 200
    by_fold = "fold-colours" in state.view.layers and partition.count <= SERIES_COUNT
    folds = range(partition.count * by_fold) if shown_fold is None else [shown_fold]
    plain = ~np.isin(labels, folds)
    trained = np.full(len(rows), True) if data.tested is None else ~data.tested[rows]
    stemmed = trained if shown_fold is None else ~plain
    colour = "train" if shown_fold is None else "held"
    ends = x[stemmed], y[stemmed], z[stemmed], predictions[stemmed]
    stems = [Stems(*ends, "paper", 3.5, alpha=0.7), Stems(*ends, colour, 2)] if few else [Stems(*ends, colour)]
    tested = plain & (False if data.tested is None else data.tested[rows])
    solid = plain & ~tested
    solids: list[Solid] = [*stems, Beads(x[solid], y[solid], z[solid], "point", size)]
    if tested.any():
        solids.append(Beads(x[tested], y[tested], z[tested], "held", size, hollow=True))
    for fold in folds:
        inside, shape = labels == fold, fold_shape(fold)
        solids.append(Beads(x[inside], y[inside], z[inside], fold_colour(fold, partition.count), size + 3, shape=shape))
    return solids
