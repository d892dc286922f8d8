"""Asking why the prediction at a place is what it is."""

from regviz.figures.places import settled
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch


def press(store: Store, touch: Touch) -> Drag:
    def move(to: Touch) -> None:
        store.point(probe=settled(store.state, (to.x, to.y)))

    move(touch)
    return Drag(move)
