"""Asking why the prediction at a place is what it is."""

from regviz.ui.canvas.places import settled
from regviz.ui.plot.plot import Drag, Touch
from regviz.ui.state.store import Store


def press(store: Store, touch: Touch) -> Drag:
    def move(to: Touch) -> None:
        store.point(probe=settled(store.state, (to.x, to.y)))

    move(touch)
    return Drag(move)
