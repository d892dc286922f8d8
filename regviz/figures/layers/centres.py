"""A basis's centres on the map, each in a ring one width away."""

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.marks import Curve, Dots, Mark, Segments
from regviz.models.capabilities import Handles
from regviz.queries.results import Results
from regviz.queries.surfaces import Placed
from regviz.scene.settings import InputsSettings
from regviz.scene.state import State
from regviz.scene.view import View

_MOST_RINGS = 40
_MOST_GRIPS = 9
_CIRCLE = np.append(np.exp(1j * np.linspace(0, 2 * np.pi, 49)), complex(np.nan, np.nan))


class Centres(Layer):
    name = "centres"
    watches = ("function", "centre")
    on_curves, on_maps = False, True

    def applies(self, state: State) -> bool:
        return state.view.settings(InputsSettings).centres

    def wants(self, state: State) -> list[Placed]:
        return [Placed(state.document.model, state.document.data)]

    def draw(self, state: State, results: Results) -> Drawing:
        handles = results.value(Placed)
        if handles is None:
            return NOTHING
        x, y = handles.positions[:, state.view.axes].T
        marks: list[Mark] = []
        if len(grips := grip_places(handles, state.view)):
            assert handles.widths is not None
            across, up = handles.widths[:, state.view.axes].T
            rings = x[:, None] + across[:, None] * _CIRCLE.real, y[:, None] + up[:, None] * _CIRCLE.imag
            active = with_grips(handles, state)
            if len(active) < len(x):
                marks.append(Curve(rings[0].ravel(), rings[1].ravel(), "paper", 1, alpha=0.3))
            marks.append(Curve(rings[0][active].ravel(), rings[1][active].ravel(), "guess", 2))
            marks.append(Segments(x[active], y[active], grips[active, 0], grips[active, 1], "guess", dashed=True))
            if (lit := state.pointer.function) is not None and lit < len(x):
                marks.append(Curve(rings[0][lit], rings[1][lit], "paper", 3))
            marks.append(Dots(grips[active, 0], grips[active, 1], "guess", 9))
        marks.append(Dots(x, y, "guess", 15 if len(x) <= _MOST_RINGS else 8, shape="cross"))
        return Drawing(marks)


def with_grips(handles: Handles, state: State) -> Ints:
    """All of a few rings or, of many, only that of the centre last pointed at: more would bury the map."""
    count = len(grip_places(handles, state.view))
    return np.arange(count) if count <= _MOST_GRIPS else np.array([min(state.pointer.centre, count - 1)])


def grip_places(handles: Handles, view: View) -> Floats:
    """Where each ring is dragged: on a diagonal, clear of a grid's other centres, and towards the middle."""
    if handles.widths is None or len(handles.widths) > _MOST_RINGS:
        return np.empty((0, 2))
    centres = handles.positions[:, view.axes]
    inwards = np.where(centres > (sum(view.x_range) / 2, sum(view.y_range) / 2), -1, 1)
    grips: Floats = centres + inwards * handles.widths[:, view.axes] * (0.8, 0.6)
    return grips
