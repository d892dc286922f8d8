"""Marks: things drawn in the data's units. Colours are the theme's roles, and sizes are pixels."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, Ints
from regviz.queries.contours import Contour

DRIFT_RATES = (0.35, 0.35 * 1.618034)  # radians a second, in the golden ratio so that no shape comes round again


@dataclass(frozen=True, eq=False)
class Mark:
    key: str = field(default="", kw_only=True)  # where its kind and its colour would not tell what it is
    opacity: float = field(default=1.0, kw_only=True)  # below 1 only on its way in or out

    @property
    def name(self) -> str:
        """What stays the same from one picture to the next. A colour means one thing, so it is part of that."""
        kind, colour = type(self).__name__.lower(), getattr(self, "colour", None)
        return self.key or (f"{kind}:{colour}" if colour else kind)


@dataclass(frozen=True, eq=False)
class Curve(Mark):
    """A polyline with NaN for gaps. With y of shape (curves, len(x)) it is a bundle of them."""

    x: ArrayLike
    y: ArrayLike
    colour: str = "accent"
    width: float = 2.5
    _: KW_ONLY
    alpha: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Drifting(Curve):
    """Curves that wander as they are painted: a mean, plus Σ aₖ cos ωₖt + bₖ sin ωₖt. `y` is where they are at t = 0.

    If a and b are independent draws from one Gaussian, then at every moment each curve is an exact draw too.
    """

    _: KW_ONLY
    swings: Floats  # (2, len(DRIFT_RATES), curves, len(x)): a, then b
    still: bool = False

    def at(self, seconds: float) -> Curve:
        angles = np.multiply(DRIFT_RATES, seconds)
        with np.errstate(all="ignore"):
            moved = np.tensordot([np.cos(angles) - 1, np.sin(angles)], self.swings[..., : np.size(self.x)])
            return Curve(self.x, np.add(self.y, moved), self.colour, self.width, alpha=self.alpha, opacity=self.opacity)


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colour: str = "muted"
    width: float = 1.0
    _: KW_ONLY
    alpha: float = 1.0
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Rule(Mark):
    """A line right across the frame, at x or at y."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    colour: str = "faint"
    width: float = 1.0
    dashed: bool = False
    label: str = ""


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    x: ArrayLike
    y: ArrayLike
    colour: str = "point"
    size: float = 8.0
    _: KW_ONLY
    shape: str = "circle"
    hollow: bool = False
    alpha: float = 1.0
    fixed: bool = False  # the size does not grow with the theme
    crowd: int = 1  # how many such marks share the plot, and so the budget of stamps
    at_edge: bool = False  # one that is out of view waits at the frame's edge
    ids: Ints | None = None  # of the rows that they stand for
    scales: Floats | None = None  # of each one's size


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Rectangles between two corners. With `widths`, each starts at x0 and is as wide on screen as that much of y."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colour: str = "accent"
    _: KW_ONLY
    alpha: float = 1.0
    outlined: bool = False
    widths: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves, with gaps where either is NaN."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: str = "accent"
    alpha: float = 0.15


@dataclass(frozen=True, eq=False)
class Heat(Mark):
    """Cells coloured by `shares` from 0 to 1, filling the frame. The first row is at the bottom."""

    shares: Floats
    _: KW_ONLY
    smooth: bool = False
    wash: str | None = None  # in place of the scale: this one colour, as dense as the share
    alpha: float = 1.0


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Plain text by a point, kept inside the frame."""

    x: float
    y: float
    text: str
    colour: str = "ink"
    _: KW_ONLY
    anchor: tuple[float, float] = (0.5, 1.0)  # from (0, 0) at the text's top left
    offset: tuple[float, float] = (0.0, -4.0)
    size: float = 11
    bold: bool = False
    backed: bool = False
    roams: bool = False  # it goes on whichever side of its point has room, and is drawn once it has been given some


@dataclass(frozen=True, eq=False)
class Callout(Mark):
    """Lines of plain text in a box beside a point, on the side that has room. The first is their heading."""

    x: float
    y: float
    lines: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Remark(Mark):
    """Plain text in a bubble, with an arrow to a place. It is drawn once it has been given room."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    clearance: float = 3.0  # between the arrow and the place
    offset: tuple[float, float] | None = None  # of the bubble's middle


@dataclass(frozen=True, eq=False)
class NameTags(Mark):
    """Plain names for points. They are written in this order, each only if there is room beside its point."""

    x: Floats
    y: Floats
    names: tuple[str, ...]
    clearance: float  # from the point's middle


@dataclass(frozen=True, eq=False)
class CurveNames(Mark):
    """Plain names in a column to the left of x, each led to the height at which its curve starts."""

    x: float
    y: Floats
    names: tuple[str, ...]
    colours: tuple[str, ...]
    lit: int | None = None


@dataclass(frozen=True, eq=False)
class Namings(Mark):
    """Plain names for a few points. The first stands out, and the first two are written even without room."""

    x: Floats
    y: Floats
    names: tuple[str, ...]
    colour: str  # of the points, so that a veil takes both
    clearance: float  # from a point's middle
    among: Floats  # the x and the y of other points, to keep clear of


@dataclass(frozen=True, eq=False)
class Contours(Mark):
    lines: Sequence[Contour]
    colour: str = "ink"
    width: float = 1.0
    _: KW_ONLY
    alpha: float = 0.5
    labelled: bool = False  # write each line's height on it, where there is room


@dataclass(frozen=True, eq=False)
class ShadedDots(Mark):
    """Points coloured by `shares` from 0 to 1, on the scale of `Heat`."""

    x: Floats
    y: Floats
    shares: Floats
    size: float = 8.0
    scales: Floats | None = None


@dataclass(frozen=True, eq=False)
class Patch(Mark):
    """The colours of `shares[row, column]`, from 0 to 1, at evenly spaced (x[column], y[row])."""

    x: Floats
    y: Floats
    shares: Floats
    alpha: float = 1.0
    wash: str | None = None  # as for `Heat`


@dataclass(frozen=True, eq=False)
class Tint(Mark):
    """A tint over the inside of a closed curve."""

    x: Floats
    y: Floats
    colour: str
    alpha: float


@dataclass(frozen=True, eq=False)
class Inscriptions(Mark):
    """Plain texts, each centred in a box, at the largest size that suits them all. Without room they are left out."""

    x: ArrayLike
    y: ArrayLike
    room: tuple[float, float]  # the width and height of a box
    texts: tuple[str, ...]
    colour: str = "ink"
    size: float = 16  # at the most
    _: KW_ONLY
    bold: bool = False
    needed: bool = False  # written even without room, on two lines if that helps
    peers: tuple[str, ...] = ()  # texts in other marks, whose size these must share


@dataclass(frozen=True, eq=False)
class MatrixEquation(Mark):
    """X θ ≈ y in brackets, filling the frame with as many of the given rows and columns as there is room for."""

    extent: tuple[int, int]  # the rows and columns of the whole of X
    names: tuple[str, ...]  # of its first columns
    rows: tuple[int, ...]  # the places of some of its rows, ascending
    entries: tuple[tuple[str, ...], ...]  # for each of those
    weights: tuple[str, ...]
    outputs: tuple[str, ...]
    _: KW_ONLY
    ones: bool = False  # the first column is the intercept's
    lit: tuple[int, ...] = ()  # among `rows`


@dataclass(frozen=True, eq=False)
class Pill(Mark):
    """Plain text in a rounded box: the first wording that there is room for, or else only a dot."""

    x: float
    y: float
    wordings: tuple[str, ...]
    room: tuple[float, float]  # across and up
    colour: str = "muted"
    _: KW_ONLY
    tinted: bool = False
    bold: bool = False
    needed: bool = False  # the last wording is written even without room
