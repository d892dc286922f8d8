"""Moving the view."""

from regviz.scene.view import View
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch


def press(store: Store, touch: Touch) -> Drag:
    gesture, start, rect = store.begin("Pan"), store.view, touch.frame.rect

    def move(to: Touch) -> None:
        if gesture.live:
            travelled = to.pixel - touch.pixel
            store.set_view(shifted(start, -travelled.x() / rect.width(), travelled.y() / rect.height()))

    return Drag(move, gesture.commit)


def shifted(view: View, across: float, up: float) -> View:
    """The view moved by shares of its width and height."""
    (left, right), (bottom, top) = view.x_range, view.y_range
    dx, dy = across * (right - left), up * (top - bottom)
    return view.with_window((left + dx, right + dx), (bottom + dy, top + dy))
