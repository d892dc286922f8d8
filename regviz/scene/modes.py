"""Leaving the canvas's short modes, and revealing the fit. Each function takes a state and gives the next."""

from dataclasses import replace

from regviz.scene import edits
from regviz.scene.settings import HandSettings
from regviz.scene.state import State


def without_hand(state: State) -> State:
    view = state.view
    if view.settings(HandSettings).squares:
        view = view.with_layer("squares", False).with_settings(HandSettings, squares=False)
    return replace(state, document=edits.stop_by_hand(state.document), view=view)


def revealed(state: State) -> State:
    """Out of any mode, with the fit switched on."""
    state = without_hand(state)
    return replace(state, view=state.view.with_layer("fit", True)).pointing(sketching=None)
