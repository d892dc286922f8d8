"""Turning the 3-D view, and selecting and lifting points in it."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.arrays import Floats
from regviz.figures import solid
from regviz.figures.axis import round_step, snapped
from regviz.figures.camera import Camera
from regviz.figures.places import some_in_view
from regviz.figures.solids import Space
from regviz.queries.results import Results
from regviz.scene import edits
from regviz.scene.settings import InputsSettings
from regviz.scene.state import State, no_points
from regviz.ui.canvas.tools import point
from regviz.ui.canvas.views import PictureView
from regviz.ui.paint.space import projection_of
from regviz.ui.state.store import Store
from regviz.ui.widgets.controls import described
from regviz.ui.widgets.touch import ARROWS, Drag, Touch, nearest, rotation, turned_by_key


class SolidView(PictureView):
    def __init__(self, store: Store) -> None:
        super().__init__(store, solid, "solid", "3-D view")
        described(self, "3-D view", "Drag to turn it. Click a point to select it, then drag it to change its y.")
        self._turning: Camera | None = None  # during a drag, which then disturbs nothing else on screen
        self.on_press, self.on_key = self._press, self._key
        self.on_zoom = lambda _, factor: store.set_view(store.view.zoomed(factor))
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)

    @property
    def space(self) -> Space | None:
        return next((mark for mark in self.chart.marks if isinstance(mark, Space)), None)

    def present(self, state: State, results: Results) -> None:
        super().present(state, results)
        if self._turning is not None:
            self._turn(self._turning)

    def pixels(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        assert self.space is not None
        rect = self.frame.rect
        projection = projection_of(self.space, rect, self.theme_used)
        right, up, _ = projection.flat(projection.shares(x, y, z)).T
        return rect.left() + right, rect.bottom() - up

    def _press(self, touch: Touch) -> Drag | None:
        store = self._store
        if self.space is None:
            return None
        rows = some_in_view(store.document.data, store.view)[0]
        found = nearest(touch, *self.pixels(*solid.places_in_space(store.document.data, store.view, rows)))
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
        floor, ceiling = projection_of(space, self.frame.rect, self.theme_used).flat([(0, 0, 0), (0, 0, 1)])[:, 1]
        start = edits.values_of(store.document.data, selection)

        def move(to: Touch) -> None:
            rows, rise = start.copy(), (touch.pixel.y() - to.pixel.y()) / max(ceiling - floor, 50) * span
            rows[:, -1] += snapped(rise, round_step(span / 1000))
            gesture.preview(lambda document: edits.move_points(document, selection, rows))

        return Drag(move, gesture.commit)

    def _turn(self, camera: Camera) -> None:
        if self.space is not None:
            self._turning = camera
            self.display(replace(self.chart, marks=[replace(self.space, camera=camera)]))

    def _keep(self, camera: Camera) -> None:
        self._store.adjust(InputsSettings, turn=round(camera.turn, 1), tilt=round(camera.tilt, 1))

    def _key(self, event: QKeyEvent) -> bool:
        if (step := ARROWS.get(Qt.Key(event.key()))) is not None:
            self._keep(turned_by_key(solid.camera_of(self._store.view), step))
        return step is not None
