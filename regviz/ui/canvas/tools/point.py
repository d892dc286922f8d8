"""Adding, moving and removing points."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.figures.axis import round_step
from regviz.figures.places import row_at, settled, shown, snap_step
from regviz.scene import edits
from regviz.scene.document import Document
from regviz.scene.state import no_points
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch

_MOST_ROUNDED = 1000


def add(store: Store, touch: Touch) -> Drag:
    """The new point follows the pointer until it is let go."""
    gesture, start = store.begin("Add point"), store.document.data

    def row(at: Touch) -> Floats:
        return np.array([row_at(store.view, settled(store.state, (at.x, at.y)))])

    gesture.preview(lambda document: edits.add_points(document, row(touch)))
    added = store.document.data.ids[start.n :]
    store.point(selection=added, dragged_from=start)

    def place(at: Touch) -> None:
        if len(added):
            gesture.extend(lambda document: edits.move_points(document, added, row(at)))

    def finish() -> None:
        if gesture.live:
            gesture.commit()
            store.point(selection=no_points())

    return Drag(place, finish)


def grab(store: Store, touch: Touch, point: int) -> Drag | None:
    """Select a point, or with Shift toggle it, and drag the selection."""
    selection, its_id = store.pointer.selection, store.document.data.ids[[point]]
    if touch.shift:
        store.point(selection=np.setxor1d(selection, its_id))
        return None
    if its_id[0] not in selection:
        store.point(selection=(selection := its_id))
    gesture = store.begin("Move point" if len(selection) == 1 else "Move points")
    data, axes = store.document.data, store.view.axes
    x, y = (float(values[point]) for values in shown(data, store.view))

    def move(to: Touch) -> None:
        if gesture.live:
            target = settled(store.state, (x + to.x - touch.x, y + to.y - touch.y))
            store.point(dragged_from=data)
            gesture.preview(lambda document: _moved(document, selection, axes, (x, y), target))

    return Drag(move, gesture.commit)


def nudge(store: Store, across: int, up: int, *, repeat: bool) -> None:
    """Move the selection by grid steps if snap is on, and otherwise by about a hundredth of the view."""
    view, selection = store.view, store.pointer.selection
    spans = (view.x_range, view.y_range)
    step_x, step_y = (snap_step(s) if store.pointer.snap else round_step((s[1] - s[0]) / 150) for s in spans)

    def edit(document: Document) -> Document:
        rows = edits.values_of(document.data, selection)
        for axis, shift in zip(view.axes, (across * step_x, up * step_y), strict=True):
            rows[:, axis] += shift
            if shift and len(rows) <= _MOST_ROUNDED:  # 0.1 + 0.2 is 0.3
                tiny = np.abs(rows[:, axis]) < 1e-12 * abs(shift)
                rows[:, axis] = np.where(tiny, 0, [float(f"{value:.15g}") for value in rows[:, axis]])
        return edits.move_points(document, selection, rows)

    store.apply("Nudge points", edit, merge=repeat)


def remove(store: Store, rows: Ints) -> None:
    verb, ids = "Exclude" if store.document.points.measured else "Remove", store.document.data.ids[rows]
    label = f"{verb} point" if len(rows) == 1 else f"{verb} points"
    store.apply(label, lambda document: edits.remove_points(document, ids))


def remove_selected(store: Store) -> None:
    remove(store, store.state.selected)


def _moved(
    document: Document,
    points: Ints,
    axes: tuple[int, int],
    start: tuple[float, float],
    end: tuple[float, float],
) -> Document:
    rows = edits.values_of(document.data, points)
    rows[:, axes] = rows[:, axes] - start + end  # in this order, the grabbed point lands exactly on `end`
    return edits.move_points(document, points, rows)
