"""A scene in three dimensions, painted with the flat marks."""

from dataclasses import replace
from functools import lru_cache, singledispatch

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QColor, QFontMetricsF, QPainter, QPen

from regviz.arrays import Floats
from regviz.figures.axis import Axis, ticks
from regviz.figures.camera import Projection
from regviz.figures.marks import Curve, Dots, Segments, ShadedDots
from regviz.figures.solids import Beads, Mesh, Solid, Space, Stems, Trail
from regviz.ui.paint.areas import ramp
from regviz.ui.paint.surface import Surface, Viewport, paint
from regviz.ui.theme import Theme


@singledispatch
def _paint_solid(mark: Solid, surface: Surface, projection: Projection) -> None:
    raise TypeError(f"Nothing paints a {type(mark).__name__}.")


def projection_of(mark: Space, rect: QRectF, theme: Theme) -> Projection:
    return Projection((mark.x, mark.y, mark.z), mark.camera, rect.width(), rect.height(), theme.px(44))


@paint.register
def _space(mark: Space, surface: Surface) -> None:
    rect = surface.frame.rect
    projection = projection_of(mark, rect, surface.theme)
    pixels = replace(surface, frame=Viewport(rect, Axis(0, rect.width()), Axis(0, rect.height())))
    _paint_box(pixels, projection)
    for solid in mark.solids:
        _paint_solid(solid, pixels, projection)


@_paint_solid.register
def _mesh(mark: Mesh, surface: Surface, projection: Projection) -> None:
    nodes = projection.shares(mark.x, mark.y[:, None], mark.z)
    cells, colours = _corners(nodes), _corners(nodes[..., 2] if mark.shares is None else mark.shares).mean(axis=1)
    low, high = cells[..., 2].min(axis=1), cells[..., 2].max(axis=1)
    shown = np.flatnonzero((high >= 0) & (low <= 1))
    # For a surface over a floor, what is further across the floor is behind.
    shown = shown[np.argsort(projection.flat(cells[shown].mean(axis=1) * (1, 1, 0))[:, 2])]
    fills = ramp(np.clip(colours[shown], 0, 1)) & 0xFFFFFF | round(255 * mark.alpha) << 24
    cut = (low < 0) | (high > 1)
    painter, frame = surface.painter, surface.frame

    def pixels(shares: Floats) -> Floats:
        flat = projection.flat(shares)
        return np.stack((frame.px(flat[..., 0]), frame.py(flat[..., 1])), axis=-1)

    # Smoothed neighbours would show a seam; on paper the seams are a welcome mesh.
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)
    painter.setPen(QPen(QColor(255, 255, 255, 45), 0.4 if surface.vector else 0))
    whole = pg.functions.create_qpolygonf(4)
    vertices = pg.functions.ndarray_from_qpolygonf(whole)
    for cell, corners, fill in zip(shown.tolist(), pixels(cells[shown]), fills.tolist(), strict=True):
        painter.setBrush(_brush(fill))
        if cut[cell]:
            painter.drawConvexPolygon([QPointF(x, y) for x, y in pixels(_within_box(cells[cell])).tolist()])
        else:
            vertices[:] = corners
            painter.drawConvexPolygon(whole)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@lru_cache(maxsize=4096)
def _brush(argb: int) -> QBrush:
    return QBrush(QColor.fromRgba(argb))


@_paint_solid.register
def _beads(mark: Beads, surface: Surface, projection: Projection) -> None:
    places = projection.shares(mark.x, mark.y, mark.z)
    inside = _in_box(places)
    right, up, _ = projection.flat(places[inside]).T
    if mark.shares is None:
        paint(Dots(right, up, mark.colour, mark.size, shape=mark.shape, hollow=mark.hollow), surface)
    else:
        paint(ShadedDots(right, up, mark.shares[inside], mark.size), surface)


@_paint_solid.register
def _stems(mark: Stems, surface: Surface, projection: Projection) -> None:
    ends = np.array(np.broadcast_arrays(*(projection.shares(mark.x, mark.y, z) for z in (mark.z0, mark.z1))))
    ends[..., 2] = np.clip(ends[..., 2], 0, 1)
    start, end = projection.flat(ends[:, _in_box(ends).all(axis=0)])
    paint(_segments(start, end, mark.colour, mark.width, mark.alpha), surface)


@_paint_solid.register
def _trail(mark: Trail, surface: Surface, projection: Projection) -> None:
    places = projection.shares(mark.x, mark.y, mark.z)
    right, up, _ = projection.flat(np.where(_in_box(places)[:, None], places, np.nan)).T
    paint(Curve(right, up, mark.colour, mark.width, alpha=mark.alpha, dashed=mark.dashed), surface)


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
        paint(_segments(ends[:, 0], ends[:, 1], colour), surface)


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
