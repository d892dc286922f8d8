"""Selecting points with a box, or one by one from the keyboard."""

import numpy as np

from regviz.figures.places import shown
from regviz.scene.state import no_points
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch


def press(store: Store, touch: Touch) -> Drag:
    gesture = store.begin("Select")
    kept = store.state.selected if touch.shift else no_points()
    store.select(kept)
    x, y = shown(store.document.data, store.view)

    def move(to: Touch) -> None:
        if gesture.live:
            (left, right), (bottom, top) = sorted((touch.x, to.x)), sorted((touch.y, to.y))
            inside = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
            inside[kept] = True
            store.select(np.flatnonzero(inside), band=((touch.x, touch.y), (to.x, to.y)))

    return Drag(move, gesture.commit)


def step(store: Store, direction: int) -> None:
    """Select the next point to the right (1) or to the left (−1)."""
    x, selection = direction * shown(store.document.data, store.view)[0], store.state.selected
    if not len(x):
        return
    later = np.empty(0, np.intp)
    if len(selection):
        last = selection[x[selection] == x[selection].max()].max()
        later = np.flatnonzero((x > x[last]) | ((x == x[last]) & (np.arange(len(x)) > last)))  # ties go by row
    store.select([int(later[np.argmin(x[later])] if len(later) else np.argmin(x))])
