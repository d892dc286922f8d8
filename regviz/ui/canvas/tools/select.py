"""Selecting points with a box, or one by one from the keyboard."""

import numpy as np

from regviz.ui.canvas.places import shown
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.state.pointer import no_points
from regviz.ui.state.store import Store


def press(store: Store, touch: Touch) -> Drag:
    gesture = store.begin("Select")
    kept = store.pointer.selection if touch.shift else no_points()
    store.point(selection=kept)
    x, y = shown(store.document.data, store.view)

    def move(to: Touch) -> None:
        if gesture.live:
            (left, right), (bottom, top) = sorted((touch.x, to.x)), sorted((touch.y, to.y))
            inside = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
            inside[kept] = True
            store.point(selection=np.flatnonzero(inside), band=((touch.x, touch.y), (to.x, to.y)))

    return Drag(move, gesture.commit)


def step(store: Store, direction: int) -> None:
    """Select the next point to the right (1) or to the left (−1)."""
    order = np.argsort(shown(store.document.data, store.view)[0], kind="stable")[::direction]
    if len(order):
        current = np.flatnonzero(np.isin(order, store.pointer.selection))
        store.point(selection=order[[(current[-1] + 1) % len(order) if len(current) else 0]])
