"""The spray can and the eraser."""

import math

import numpy as np

from regviz.figures.places import BRUSH_RADIUS, row_at, settled
from regviz.scene import edits
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch, within

_PIXELS_PER_POINT = 7
_FIRST_BURST = 5


def spray(store: Store, touch: Touch) -> Drag:
    """Points come by distance travelled, so a stroke is as dense on a slow machine as on a fast one."""
    gesture = store.begin("Spray points")
    rng = np.random.default_rng(store.document.data.n)
    last = touch.pixel

    def scatter(to: Touch, count: int) -> None:
        nonlocal last
        rows = []
        for share, (dx, dy) in zip(rng.random(count), rng.normal(0, BRUSH_RADIUS / 2.2, (count, 2)), strict=True):
            pixel = last + (to.pixel - last) * share + type(last)(dx, dy)
            rows.append(row_at(store.view, settled(store.state, to.frame.place(pixel))))
        if rows:
            last = to.pixel
            gesture.extend(lambda document: edits.add_points(document, np.array(rows)))

    scatter(touch, _FIRST_BURST)
    return Drag(
        lambda to: scatter(to, int(math.dist(to.pixel.toTuple(), last.toTuple()) / _PIXELS_PER_POINT)),
        gesture.commit,
    )


def erase(store: Store, touch: Touch) -> Drag:
    gesture = store.begin("Erase points")
    last = touch.pixel

    def wipe(to: Touch) -> None:
        nonlocal last
        stops = 1 + int((to.pixel - last).manhattanLength() / (BRUSH_RADIUS / 2))  # a fast stroke skips nothing
        pixels = [last + (to.pixel - last) * ((index + 1) / stops) for index in range(stops)]
        hit = np.concatenate(
            [within(store.state, Touch(*to.frame.place(p), p, to.frame), BRUSH_RADIUS) for p in pixels]
        )
        last = to.pixel
        gesture.extend(lambda document: edits.remove_points(document, document.data.ids[hit]))

    wipe(touch)
    return Drag(wipe, gesture.commit)
