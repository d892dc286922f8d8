"""The fit over two inputs as a surface that can be turned."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.queries.query import Query
from regviz.queries.slices import InputPlane
from regviz.queries.surfaces import AtPoints, Mapped, predictor_for
from regviz.scene import edits
from regviz.scene.view import View
from regviz.ui.canvas.gestures import ARROWS
from regviz.ui.canvas.layers.maps import shows_fit
from regviz.ui.canvas.places import nearest, shown, some_in_view
from regviz.ui.canvas.tools import point
from regviz.ui.plot.axis import round_step, snapped
from regviz.ui.plot.camera import Camera, rotation
from regviz.ui.plot.charts import variable_axis
from regviz.ui.plot.dots import dot_size, fold_shape
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.plot import Drag, Plot, Touch
from regviz.ui.plot.space import Beads, Mesh, Solid, Space, Stems
from regviz.ui.state.pointer import no_points
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State, Store
from regviz.ui.theme import SERIES_COUNT, fold_colour
from regviz.ui.widgets.controls import described

_NODES = 27
_DEGREES_PER_KEY = 5


def camera_of(view: View) -> Camera:
    return Camera(view.number("inputs.turn", -360, 360, Camera.turn), view.number("inputs.tilt", 0, 90, Camera.tilt))


class SolidView(Plot, Presenter):
    watches = ("selection", "shown_fold")

    def __init__(self, store: Store) -> None:
        super().__init__("3-D view")
        self.setObjectName("solid")
        described(self, "3-D view", "Drag to turn it. Click a point to select it, then drag it to change its y.")
        self._store = store
        self.space: Space | None = None
        self._turning: Camera | None = None  # during a drag, which then disturbs nothing else on screen
        self.on_press, self.on_key = self._press, self._key
        self.on_zoom = lambda _, factor: store.set_view(store.view.zoomed(factor))
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)

    def is_shown(self) -> bool:
        return bool(self.isVisible())

    def set_overdue(self, overdue: bool) -> None:
        self.fade("marks", 0.3 if overdue else 1.0)

    def wants(self, state: State) -> list[Query[Any]]:
        if not shows_fit(state):
            return []
        source = predictor_for(state.document, state.pointer.shown_fold)
        rows = some_in_view(source.data, state.view)[0]
        return [Mapped(source, InputPlane.across(state.view), size=_NODES), AtPoints(source, rows.tobytes())]

    def present(self, state: State, results: Results) -> None:
        data, view = state.document.data, state.view
        rows, keys = some_in_view(data, view)
        predictions, relief = results.value(AtPoints), results.value(Mapped)
        if predictions is None or results.query(AtPoints).rows != rows.tobytes():
            predictions = np.full(len(rows), np.nan)
        under = data.y[rows] < predictions
        solids = _points(state, rows[under], predictions[under])
        if relief is not None:
            solids.append(Mesh(relief.x, relief.y, relief.heights, alpha=0.72))
        solids += _points(state, rows[~under], predictions[~under])
        chosen = state.selected[:2000]
        solids.append(Beads(*_places(data, view, chosen), "accent", dot_size(data.n) + 8, hollow=True))
        x, y, z = (variable_axis(data, view, index) for index in (*view.axes, -1))
        self.space = Space(x, y, z, solids, self._turning or camera_of(view))
        if np.isfinite(predictions).any():
            keys += (Swatch("Residuals" if data.d == 2 else "Residuals, at each point’s own inputs", "train"),)
        if state.pointer.shown_fold is not None:
            keys += (Swatch("Held-out errors", "held"),)
        self.display(Figure(keys=keys), [self.space])

    def pixels(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        assert self.space is not None
        rect = self.frame.rect
        projection = self.space.projection(rect, self.theme_used)
        right, up, _ = projection.flat(projection.shares(x, y, z)).T
        return rect.left() + right, rect.bottom() - up

    def _press(self, touch: Touch) -> Drag | None:
        store = self._store
        if self.space is None:
            return None
        rows = some_in_view(store.document.data, store.view)[0]
        found = nearest(touch, *self.pixels(*_places(store.document.data, store.view, rows)))
        hit = no_points() if found is None else rows[[found]]
        if touch.secondary:
            point.remove(store, hit)
            return None
        if np.isin(hit, store.state.selected).any():
            return self._lift(touch, self.space)

        def finish() -> None:
            camera, self._turning = self._turning, None
            if camera is None:
                store.select(hit)
            else:
                self._keep(camera)

        return Drag(rotation(touch, self.space.camera, self._turn).move, finish)

    def _lift(self, touch: Touch, space: Space) -> Drag:
        """Drag the selection up and down."""
        store, span = self._store, space.z.high - space.z.low
        gesture, selection = store.begin("Change y"), store.pointer.selection
        floor, ceiling = space.projection(self.frame.rect, self.theme_used).flat([(0, 0, 0), (0, 0, 1)])[:, 1]
        start = edits.values_of(store.document.data, selection)

        def move(to: Touch) -> None:
            rows, rise = start.copy(), (touch.pixel.y() - to.pixel.y()) / max(ceiling - floor, 50) * span
            rows[:, -1] += snapped(rise, round_step(span / 1000))
            gesture.preview(lambda document: edits.move_points(document, selection, rows))

        return Drag(move, gesture.commit)

    def _turn(self, camera: Camera) -> None:
        if self.space is not None:
            self._turning, self.space = camera, replace(self.space, camera=camera)
            self.draw("marks", [self.space])

    def _keep(self, camera: Camera) -> None:
        view = self._store.view.with_option("inputs.turn", round(camera.turn, 1))
        self._store.set_view(view.with_option("inputs.tilt", round(camera.tilt, 1)))

    def _key(self, event: QKeyEvent) -> bool:
        if (step := ARROWS.get(Qt.Key(event.key()))) is not None:
            self._keep(camera_of(self._store.view).turned(_DEGREES_PER_KEY * step[0], -_DEGREES_PER_KEY * step[1]))
        return step is not None


def _places(data: Sample, view: View, rows: Ints) -> tuple[Floats, Floats, Floats]:
    x, y = shown(data, view)
    return x[rows], y[rows], data.y[rows]


def _points(state: State, rows: Ints, predictions: Floats) -> list[Solid]:
    """Points and their stems. Those of the fold on show, or of every fold if asked, have its colour and shape."""
    data, partition, shown_fold = state.document.data, state.document.partition, state.pointer.shown_fold
    x, y, z = _places(data, state.view, rows)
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
        inside, shape = labels == fold, fold_shape(fold, partition.count)
        solids.append(Beads(x[inside], y[inside], z[inside], fold_colour(fold, partition.count), size + 3, shape=shape))
    return solids
