"""Dragging what a layer draws: a basis's centres on a map, and a fit by hand. Handles win over points."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt

from regviz.figures.layers.centres import grip_places, with_grips
from regviz.figures.layers.hand import hand_grips
from regviz.figures.places import settled
from regviz.models.traits import Inside
from regviz.queries.inspection import ByHand
from regviz.queries.results import Results
from regviz.queries.surfaces import Placed
from regviz.scene import handles as handle_edits
from regviz.scene.document import Document
from regviz.ui.canvas.tools import TOOLS
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import GRAB_RADIUS, Drag, Touch, nearest


def _press_centre(store: Store, touch: Touch, results: Results) -> Drag | None:
    handles, view, frame = results.value(Placed), store.view, touch.frame
    if handles is None or not TOOLS[store.pointer.tool].grabs_points or store.pointer.what_if:
        return None
    centres, active = handles.positions[:, view.axes], with_grips(handles, store.state)
    x, y = np.vstack((centres, grip_places(handles, view)[active])).T
    if (found := nearest(touch, frame.px(x), frame.py(y))) is None:
        return None
    on_ring = found >= len(centres)
    index = int(active[found - len(centres)]) if on_ring else found
    store.point(centre=index)
    if touch.secondary and not on_ring:
        store.apply("Remove centre", lambda document: handle_edits.removed(document, handles, index))
        return Drag(lambda _: None)
    if touch.button != Qt.MouseButton.LeftButton:
        return None

    def moved(document: Document, to: Touch) -> Document:
        position = handles.positions[index].copy()
        position[list(view.axes)] = settled(store.state, (x[index] + to.x - touch.x, y[index] + to.y - touch.y))
        return handle_edits.moved(document, handles, index, position)

    def widened(document: Document, to: Touch) -> Document:
        """So that the ring passes through the pointer."""
        assert handles.widths is not None
        across, up = handles.widths[index, view.axes]
        reach = np.hypot(to.x - x[index], (to.y - y[index]) * across / up)
        least = (frame.x.high - frame.x.low) / 100
        return handle_edits.widened(document, handles, index, view.axes[0], float(f"{max(reach, least):.3g}"))

    edit: Callable[[Document, Touch], Document] = widened if on_ring else moved
    gesture = store.begin("Change width" if on_ring else "Move centre")
    return Drag(lambda to: gesture.preview(lambda document: edit(document, to)), gesture.commit)


def _press_hand(store: Store, touch: Touch, results: Results) -> Drag | None:
    if (fit := results.value(ByHand)) is None or fit.expansion is None or touch.secondary:
        return None
    query = results.query(ByHand)
    expansion, hand = fit.expansion, query.hand
    x, y = hand_grips(query, fit)
    distances = np.hypot(touch.frame.px(x) - touch.pixel.x(), touch.frame.py(y) - touch.pixel.y())
    grabbed = int(np.argmin(distances)) if len(x) and distances.min() < 2 * GRAB_RADIUS else None
    on_curve = abs(touch.frame.py(np.interp(touch.x, *fit.curve)) - touch.pixel.y()) < 2 * GRAB_RADIUS
    if grabbed is None and not (on_curve and expansion.intercept is not None and hand):
        return None
    gesture = store.begin("Move your fit")

    def move(to: Touch) -> None:
        if grabbed is None:
            moved = (hand[0] + to.y - touch.y, *hand[1:])
        else:  # the weights that take the curve through every handle
            heights = y.copy()
            heights[grabbed] = settled(store.state, (to.x, to.y))[1]
            phi = expansion.design(query.line.inputs(x, query.data))[:, 0]
            with np.errstate(all="ignore"):
                slope = np.diff(heights)[0] / np.diff(phi)[0] if len(x) == 2 else heights[0] / phi[0]
                moved = (float(heights[0] - slope * phi[0]) if len(x) == 2 else 0.0, float(slope))
        if np.isfinite(moved).all():
            gesture.preview(lambda document: replace(document, hand=moved))

    return Drag(move, gesture.commit)


def _press_split(store: Store, touch: Touch, results: Results) -> Drag | None:
    if store.document.model.traits.inside is not Inside.TREE or store.pointer.what_if:
        return None
    from regviz.ui.canvas import splits

    return splits.press(store, touch, results) if TOOLS[store.pointer.tool].grabs_points else None


def point_at_centre(store: Store, touch: Touch, results: Results) -> None:
    if (handles := results.value(Placed)) is not None and store.gesture is None:
        x, y = handles.positions[:, store.view.axes].T
        if (found := nearest(touch, touch.frame.px(x), touch.frame.py(y))) is not None:
            store.point(centre=found)


# By the layer's name, from the top down.
PRESSES = {"splits": _press_split, "centres": _press_centre, "hand": _press_hand}
