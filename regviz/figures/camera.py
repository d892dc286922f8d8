"""Looking at a box of three axes from a direction, without perspective."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats
from regviz.figures.axis import Axis

_LOWEST, _TALLEST = 0.75, 1.25  # the height of the box, whose floor is a unit square, follows the frame's shape


@dataclass(frozen=True)
class Camera:
    turn: float = 35.0  # degrees about the upright axis; at 0 the first axis runs to the right
    tilt: float = 25.0  # degrees above the floor

    def turned(self, around: float, up: float) -> "Camera":
        return Camera((self.turn + around) % 360, min(max(self.tilt + up, 0), 90))


@dataclass(frozen=True)
class Projection:
    """From the data's units to pixels right and up from the bottom left corner of a frame."""

    axes: tuple[Axis, Axis, Axis]
    camera: Camera
    width: float
    height: float
    margin: float  # kept clear for the labels

    @cached_property
    def _matrix(self) -> Floats:
        """Its rows point right, up and towards the eye."""
        turn, tilt = math.radians(self.camera.turn), math.radians(self.camera.tilt)
        right, away = np.array([math.cos(turn), -math.sin(turn), 0]), np.array([math.sin(turn), math.cos(turn), 0])
        rise = min(max(self.height / self.width, _LOWEST), _TALLEST)
        up = np.array([0, 0, rise])
        # The scale suits every turn, so that the box does not breathe as it spins.
        tall = math.sqrt(2) * math.sin(tilt) + rise * math.cos(tilt)
        scale = min((self.width - 1.5 * self.margin) / math.sqrt(2), (self.height - self.margin) / tall)
        rows = right, away * math.sin(tilt) + up * math.cos(tilt), up * math.sin(tilt) - away * math.cos(tilt)
        return np.array([max(scale, 1) * row for row in rows])

    def shares(self, x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Floats:
        """Places in the box, from 0 to 1 along each axis, with the three coordinates last."""
        with np.errstate(all="ignore"):
            along = [axis.share(np.asarray(v, float)) for axis, v in zip(self.axes, (x, y, z), strict=True)]
        places: Floats = np.stack(np.broadcast_arrays(*map(np.atleast_1d, along)), axis=-1)
        return np.clip(places, -1e6, 1e6, out=places)

    def flat(self, shares: ArrayLike) -> Floats:
        """Right, up and nearness for places in the box."""
        centre = np.array([self.width / 2 + self.margin / 4, self.height / 2 + self.margin / 3, 0])
        flat: Floats = (np.asarray(shares, float) - 0.5) @ self._matrix.T + centre
        return flat
