"""Gestures on a formula's landscape. Its draggable point is the fit by hand, from which a fit can then start."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from regviz.arrays import Floats
from regviz.figures import valleys
from regviz.figures.camera import Camera
from regviz.queries.valleys import Land
from regviz.ui.state.store import Edit, Store
from regviz.ui.widgets.touch import Drag, Touch, rotation, turned_by_key

_EDIT = "Move your fit"
ADVICE = "Click a place to try it, then fit from there."


def press(store: Store, land: Land, touch: Touch, turn: Callable[[Camera], None]) -> Drag | None:
    if touch.secondary:
        return None
    if camera := valleys.camera_of(store.state, land):
        return rotation(touch, camera, turn)
    gesture, (low, high) = store.begin(_EDIT), np.transpose(land.survey.window)

    def move(to: Touch) -> None:
        gesture.preview(_moved_to(land, np.clip([to.x, to.y][: len(low)], low, high)))

    move(touch)
    return Drag(move, gesture.commit)


def nudge(store: Store, land: Land, arrow: tuple[int, int], turn: Callable[[Camera], None], *, merge: bool) -> None:
    if camera := valleys.camera_of(store.state, land):
        turn(turned_by_key(camera, arrow))
        return
    hand = valleys.hand_place(store.state, land)
    spot = (land.best if hand is None else hand) + np.ptp(land.survey.window, axis=1) / 100 * arrow[: len(land.axes)]
    store.apply(_EDIT, _moved_to(land, spot), merge=merge)


def _moved_to(land: Land, spot: Floats) -> Edit:
    place = land.survey.profile.at(spot[None])[0][0]
    return lambda document: replace(document, hand=tuple(place.tolist())) if np.isfinite(place).all() else document
