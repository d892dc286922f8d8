"""A scene in three dimensions, painted with the flat marks. Show it on a bare `Figure()`.

Solids are painted in the order given, and the eye is never below the floor: list what lies under a `Sheet`
before it, and what lies on or over it after.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from regviz.arrays import Floats
from regviz.ui.plot.areas import ramp
from regviz.ui.plot.axis import Axis, ticks
from regviz.ui.plot.camera import Camera, Projection
from regviz.ui.plot.contours import ShadedDots
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.lines import Curve, Segments
from regviz.ui.plot.surface import Surface, Viewport
from regviz.ui.theme import Theme


class Solid(Protocol):
    def paint(self, surface: Surface, projection: Projection) -> None: ...


@dataclass(frozen=True, eq=False)
class Space:
    """A box with labelled axes, z upright, and what is in it."""

    x: Axis
    y: Axis
    z: Axis
    solids: Sequence[Solid] = ()
    camera: Camera = field(default_factory=Camera)

    def projection(self, rect: QRectF, theme: Theme) -> Projection:
        return Projection((self.x, self.y, self.z), self.camera, rect.width(), rect.height(), theme.px(44))

    def paint(self, surface: Surface) -> None:
        rect = surface.frame.rect
        projection = self.projection(rect, surface.theme)
        pixels = replace(surface, frame=Viewport(rect, Axis(0, rect.width()), Axis(0, rect.height())))
        _paint_box(pixels, projection)
        for solid in self.solids:
            solid.paint(pixels, projection)


@dataclass(frozen=True, eq=False)
class Mesh:
    """A surface with `z[row, column]` over (x[column], y[row]), cut off at the box and open where z is NaN.

    Each cell is a polygon, so keep the grid to about 30 by 30.
    """

    x: Floats
    y: Floats
    z: Floats
    _: KW_ONLY
    shares: Floats | None = None  # the colour at each node, from 0 to 1; by default its height in the box
    alpha: float = 0.85

    def paint(self, surface: Surface, projection: Projection) -> None:
        nodes = projection.shares(self.x, self.y[:, None], self.z)
        cells, colours = _corners(nodes), _corners(nodes[..., 2] if self.shares is None else self.shares).mean(axis=1)
        low, high = cells[..., 2].min(axis=1), cells[..., 2].max(axis=1)
        shown = np.flatnonzero((high >= 0) & (low <= 1))
        # For a surface over a floor, what is further across the floor is behind.
        shown = shown[np.argsort(projection.flat(cells[shown].mean(axis=1) * (1, 1, 0))[:, 2])]
        fills = ramp(np.clip(colours[shown], 0, 1)) & 0xFFFFFF | round(255 * self.alpha) << 24
        cut = (low < 0) | (high > 1)
        painter, frame = surface.painter, surface.frame

        def pixels(shares: Floats) -> Floats:
            flat = projection.flat(shares)
            return np.stack((frame.px(flat[..., 0]), frame.py(flat[..., 1])), axis=-1)

        # Smoothed neighbours would show a seam; on paper the seams are a welcome mesh.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)
        painter.setPen(QPen(QColor(255, 255, 255, 45), 0.4 if surface.vector else 0))
        for cell, corners, fill in zip(shown.tolist(), pixels(cells[shown]).tolist(), fills.tolist(), strict=True):
            outline = pixels(_within_box(cells[cell])).tolist() if cut[cell] else corners
            painter.setBrush(QColor.fromRgba(fill))
            painter.drawConvexPolygon([QPointF(x, y) for x, y in outline])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True, eq=False)
class Beads:
    """The points that lie in the box: in one colour or, with `shares`, on the scale of a `Sheet`."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    colour: str = "point"
    size: float = 8.0
    _: KW_ONLY
    shares: Floats | None = None
    shape: str = "circle"
    hollow: bool = False

    def paint(self, surface: Surface, projection: Projection) -> None:
        places = projection.shares(self.x, self.y, self.z)
        inside = _in_box(places)
        right, up, _ = projection.flat(places[inside]).T
        if self.shares is None:
            Dots(right, up, self.colour, self.size, shape=self.shape, hollow=self.hollow).paint(surface)
        else:
            ShadedDots(right, up, self.shares[inside], self.size).paint(surface)


@dataclass(frozen=True, eq=False)
class Stems:
    """Upright lines from z0 to z1."""

    x: ArrayLike
    y: ArrayLike
    z0: ArrayLike
    z1: ArrayLike
    colour: str = "muted"
    width: float = 1.0
    _: KW_ONLY
    alpha: float = 1.0

    def paint(self, surface: Surface, projection: Projection) -> None:
        ends = np.array(np.broadcast_arrays(*(projection.shares(self.x, self.y, z) for z in (self.z0, self.z1))))
        ends[..., 2] = np.clip(ends[..., 2], 0, 1)
        start, end = projection.flat(ends[:, _in_box(ends).all(axis=0)])
        _segments(start, end, self.colour, self.width, self.alpha).paint(surface)


@dataclass(frozen=True, eq=False)
class Trail:
    """A polyline, with gaps where it is NaN or leaves the box."""

    x: ArrayLike
    y: ArrayLike
    z: ArrayLike
    colour: str = "accent"
    width: float = 2.0
    _: KW_ONLY
    alpha: float = 1.0
    dashed: bool = False

    def paint(self, surface: Surface, projection: Projection) -> None:
        places = projection.shares(self.x, self.y, self.z)
        right, up, _ = projection.flat(np.where(_in_box(places)[:, None], places, np.nan)).T
        Curve(right, up, self.colour, self.width, alpha=self.alpha, dashed=self.dashed).paint(surface)


def _segments(start: Floats, end: Floats, colour: str, width: float = 1.0, alpha: float = 1.0) -> Segments:
    return Segments(start[:, 0], start[:, 1], end[:, 0], end[:, 1], colour, width, alpha=alpha)


def _in_box(places: Floats) -> np.ndarray:
    return np.asarray((np.abs(places - 0.5) <= 0.5 + 1e-9).all(axis=-1))


def _corners(nodes: Floats) -> Floats:
    """The four corners of every cell of a grid, in order round it."""
    corners = np.stack((nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]), axis=2)
    return corners.reshape(-1, *corners.shape[2:])


def _within_box(cell: Floats) -> Floats:
    """The part of a polygon between the floor and the ceiling."""
    outline, corners = [], cell.tolist()
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        if 0 <= a[2] <= 1:
            outline.append(a)
        for share in sorted((level - a[2]) / (b[2] - a[2]) for level in (0, 1) if (a[2] - level) * (b[2] - level) < 0):
            outline.append([start + share * (end - start) for start, end in zip(a, b, strict=True)])
    return np.array(outline)


def _paint_box(surface: Surface, projection: Projection) -> None:
    """The floor and the two far walls with their grids, and numbers along three outer edges."""
    floor = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)], float)
    seen = projection.flat(floor)
    far = floor[np.argmin(seen[:, 2])]
    near = (1, 1, 0) - far
    grid, edges = [], []
    for index, axis in enumerate(projection.axes):
        along = np.eye(3)[index]
        foot = floor[np.argmin(seen[:, 0])] if index == 2 else near * (1 - along)
        start, end = projection.flat([foot, foot + along])[:, :2]
        length = float(np.hypot(*(end - start)))
        marked = ticks(axis, max(2, int(length / surface.theme.px(34 if index == 2 else 50))))
        shares = [float(axis.share(value)) for value, _ in marked]
        for other in {0, 1, 2} - {index}:
            across = np.eye(3)[other]
            corner = far * (1 - along - across)
            grid += [(corner + share * along, corner + share * along + across) for share in shares]
            edges += [(corner + side * across, corner + side * across + along) for side in (0, 1)]
        if length > surface.theme.px(40):  # an axis seen end on has no room
            outward = projection.flat([foot + along / 2, (0.5, 0.5, 0)])[:, :2]
            normal = np.array([end[1] - start[1], start[0] - end[0]]) / length
            normal *= 1 if normal @ (outward[0] - outward[1]) >= 0 else -1
            numbers = [(start + share * (end - start), tick[1]) for share, tick in zip(shares, marked, strict=True)]
            _paint_numbers(surface, numbers, normal, axis.label, end if index == 2 else (start + end) / 2, index == 2)
    for lines, colour in ((grid, "grid"), (edges, "line")):
        ends = projection.flat(np.reshape(lines, (-1, 2, 3)))
        _segments(ends[:, 0], ends[:, 1], colour).paint(surface)


def _paint_numbers(
    surface: Surface, numbers: list[tuple[Floats, str]], normal: Floats, name: str, at: Floats, upright: bool
) -> None:
    """Numbers beside an edge, on the side that `normal` points to, and the axis's name beyond them."""
    metrics, frame = QFontMetricsF(surface.theme.font(11)), surface.frame
    lean = normal / np.abs(normal).max()
    anchor = (0.5 - lean[0] / 2, 0.5 + lean[1] / 2)
    for place, label in numbers:
        surface.write(label, frame.pixel(*(place + 5 * normal)), anchor, size=10)
    if upright:
        surface.write(name, frame.pixel(at[0], at[1] + 10), (0.5, 1), "ink", within=frame.rect)
        return
    widest = max((metrics.horizontalAdvance(label) for _, label in numbers), default=0)
    clear = 9 + np.abs(normal) @ (widest, metrics.height())
    surface.write(name, frame.pixel(*(at + clear * normal)), anchor, "ink", within=frame.rect)
