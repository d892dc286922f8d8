"""What the user is pointing at. It is neither saved nor undone."""

from dataclasses import dataclass, field

import numpy as np

from regviz.arrays import Ints
from regviz.data.sample import Sample

Place = tuple[float, float]  # across and up the canvas, in the data's units


def no_points() -> Ints:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Pointer:
    tool: str = "point"
    snap: bool = False
    sketching: str | None = None  # "guess" or "truth"
    what_if: bool = False  # the toggle; a held Shift key does the same
    hover: Place | None = None
    by_keys: bool = False  # the arrow keys placed `hover`, so it needs a mark of its own
    trial: Place | None = None  # where "what if?" adds its point
    probe: Place | None = None
    selection: Ints = field(default_factory=no_points)  # ids of rows
    dragged_from: Sample | None = None  # the points as they were when the selection began to move
    band: tuple[Place, Place] | None = None  # the corners of a selection box
    fold: int | None = None  # the playhead
    hovered_fold: int | None = None
    function: int | None = None  # the highlighted basis function, and so its weight

    @property
    def shown_fold(self) -> int | None:
        return self.fold if self.hovered_fold is None else self.hovered_fold
