"""A scene in three dimensions. Show it on a bare `Figure()`.

Solids are painted in the order given, and the eye is never below the floor: list what lies under a `Mesh`
before it, and what lies on or over it after.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

from numpy.typing import ArrayLike

from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.camera import Camera
from regviz.figures.marks import Mark


@dataclass(frozen=True, eq=False)
class Solid(Mark):
    """It is drawn only inside a `Space`."""


@dataclass(frozen=True, eq=False)
class Space(Mark):
    """A box with labelled axes, z upright, and what is in it."""

    x: Axis
    y: Axis
    z: Axis
    solids: Sequence[Solid] = ()
    camera: Camera = field(default_factory=Camera)


@dataclass(frozen=True, eq=False)
class Mesh(Solid):
    """A surface with `z[row, column]` over (x[column], y[row]), cut off at the box and open where z is NaN.

    Each cell is a polygon, so keep the grid to about 30 by 30.
    """

    x: Floats
    y: Floats
    z: Floats
    _: KW_ONLY
    shares: Floats | None = None  # the colour at each node, from 0 to 1; by default its height in the box
    alpha: float = 0.85


@dataclass(frozen=True, eq=False)
class Beads(Solid):
    """The points that lie in the box: in one colour or, with `shares`, on the scale of a `Mesh`."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    colour: str = "point"
    size: float = 8.0
    _: KW_ONLY
    shares: Floats | None = None
    shape: str = "circle"
    hollow: bool = False


@dataclass(frozen=True, eq=False)
class Stems(Solid):
    """Upright lines from z0 to z1."""

    x: ArrayLike
    y: ArrayLike
    z0: ArrayLike
    z1: ArrayLike
    colour: str = "muted"
    width: float = 1.0
    _: KW_ONLY
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Trail(Solid):
    """A polyline, with gaps where it is NaN or leaves the box."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    colour: str = "accent"
    width: float = 2.0
    _: KW_ONLY
    alpha: float = 1.0
    dashed: bool = False
