"""A mouse or a finger on a plot, and what it is on."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt

from regviz.arrays import Floats, Ints
from regviz.figures.camera import Camera
from regviz.figures.figure import Chart, Multiples
from regviz.figures.marks import Dots
from regviz.figures.places import shown
from regviz.scene.state import State, no_points
from regviz.ui.paint.figure import cell_rects
from regviz.ui.paint.surface import Viewport

GRAB_RADIUS = 11
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Down: (0, -1), Qt.Key.Key_Up: (0, 1)}
_DEGREES_PER_PIXEL, _DEGREES_PER_KEY = 0.4, 5


@dataclass(frozen=True)
class Touch:
    """A mouse or finger at a place."""

    x: float
    y: float
    pixel: QPointF
    frame: Viewport
    button: Qt.MouseButton = Qt.MouseButton.LeftButton
    shift: bool = False

    @property
    def secondary(self) -> bool:
        return self.button == Qt.MouseButton.RightButton


@dataclass(frozen=True)
class Drag:
    """What follows a press. `move` is called only once the pointer has really moved."""

    move: Callable[[Touch], object]
    finish: Callable[[], object] = lambda: None


def rotation(start: Touch, camera: Camera, turned: Callable[[Camera], object]) -> Drag:
    """The drag that turns a scene with the pointer."""

    def move(touch: Touch) -> None:
        moved = (touch.pixel - start.pixel) * _DEGREES_PER_PIXEL
        turned(camera.turned(moved.x(), moved.y()))

    return Drag(move)


def turned_by_key(camera: Camera, arrow: tuple[int, int]) -> Camera:
    return camera.turned(_DEGREES_PER_KEY * arrow[0], -_DEGREES_PER_KEY * arrow[1])


def nearest(touch: Touch, px: Floats, py: Floats) -> int | None:
    """Which of some pixels is nearest to a touch, if any is within reach."""
    distances = np.nan_to_num(np.hypot(px - touch.pixel.x(), py - touch.pixel.y()), nan=np.inf)
    return int(np.argmin(distances)) if len(distances) and distances.min() < GRAB_RADIUS else None


def within(state: State, touch: Touch, radius: float) -> Ints:
    """The points within `radius` pixels of a touch, nearest first and, among equals, the one on top."""
    (x, y), frame = shown(state.document.data, state.view), touch.frame
    reach_x = radius * (frame.x.high - frame.x.low) / frame.rect.width()
    reach_y = radius * (frame.y.high - frame.y.low) / frame.rect.height()
    near = np.flatnonzero((x > touch.x - reach_x) & (x < touch.x + reach_x))[::-1]
    near = near[np.abs(y[near] - touch.y) < reach_y]
    distances = np.hypot((x[near] - touch.x) / reach_x, (y[near] - touch.y) / reach_y)
    order = np.argsort(distances, kind="stable")
    return near[order[distances[order] <= 1]]


def row_under(touch: Touch, chart: Chart) -> Ints:
    """The id, if any, of the row whose point is under a touch."""
    for mark in chart.marks:
        if isinstance(mark, Dots) and mark.ids is not None:
            found = nearest(touch, touch.frame.px(np.asarray(mark.x)), touch.frame.py(np.asarray(mark.y)))
            return no_points() if found is None else mark.ids[[found]]
    return no_points()


def cell_under(touch: Touch, chart: Chart) -> int | None:
    rects = (rect for grid in chart.marks if isinstance(grid, Multiples) for rect in cell_rects(grid, touch.frame.rect))
    return next((index for index, rect in enumerate(rects) if rect.contains(touch.pixel)), None)
