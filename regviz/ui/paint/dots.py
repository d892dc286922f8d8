"""Points: stamped from one small pixmap or, when there are too many to tell apart, shown as a density."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF, QTransform

from regviz.arrays import Bools, Floats
from regviz.figures.looks import MOST_STAMPS
from regviz.figures.marks import Dots
from regviz.ui.paint.surface import Surface, paint
from regviz.ui.theme import Theme


@paint.register
def _dots(mark: Dots, surface: Surface) -> None:
    if mark.scales is not None and len(mark.scales) <= MOST_STAMPS // mark.crowd:
        sizes = np.rint(2 * mark.size * mark.scales) / 2
        for each in np.unique(sizes)[::-1].tolist():  # a small one is never buried
            x, y = (np.asarray(along)[sizes == each] for along in (mark.x, mark.y))
            paint(replace(mark, x=x, y=y, size=each, scales=None), surface)
        return
    size, frame = mark.size * (1 if mark.fixed else surface.theme.mark_scale), surface.frame
    rect = frame.rect.adjusted(-size, -size, size, size)
    if isinstance(mark.x, float | int) and isinstance(mark.y, float | int) and not mark.at_edge:
        if rect.contains(pixel := frame.pixel(mark.x, mark.y)) and not math.isnan(mark.x + mark.y):
            _paint_shapes(mark, surface, [pixel.x()], [pixel.y()], size)
        return
    x, y = np.broadcast_arrays(np.atleast_1d(mark.x), np.atleast_1d(mark.y))
    if mark.at_edge:
        x, y = np.clip(x, frame.x.low, frame.x.high), np.clip(y, frame.y.low, frame.y.high)
    most = MOST_STAMPS // mark.crowd
    if len(x) > most:
        inside = (x >= frame.x.low) & (x <= frame.x.high) & (y >= frame.y.low) & (y <= frame.y.high)
        if (count := np.count_nonzero(inside)) > most and mark.crowd == 1:
            _paint_density(mark, surface, x, y, inside)
            return
        some = np.flatnonzero(inside)[:: count // most + 1]
        x, y = x[some], y[some]
    px, py = frame.px(x), frame.py(y)
    inside = (px > rect.left()) & (px < rect.right()) & (py > rect.top()) & (py < rect.bottom())
    if inside.any():
        (_paint_shapes if surface.vector else _paint_stamps)(mark, surface, px[inside], py[inside], size)


def _paint_shapes(mark: Dots, surface: Surface, px: Iterable[float], py: Iterable[float], size: float) -> None:
    path = _dress(surface.painter, surface.theme, mark.shape, size, mark.colour, mark.hollow, mark.alpha)
    for x, y in zip(px, py, strict=True):
        surface.painter.drawPath(path.translated(x, y))


def _paint_stamps(mark: Dots, surface: Surface, px: Floats, py: Floats, size: float) -> None:
    ratio = surface.painter.device().devicePixelRatioF()
    stamp = _stamp(surface.theme, mark.shape, size, mark.colour, mark.hollow, mark.alpha, ratio)
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(px))
    fields = fragments.ndarray()  # x, y, the source rectangle, two scales, rotation and opacity
    fields[:, 0], fields[:, 1] = px, py
    fields[:, 2:] = (0, 0, stamp.width(), stamp.height(), 1 / ratio, 1 / ratio, 0, 1)
    first, count = fragments.drawargs()
    surface.painter.drawPixmapFragments(first, count, stamp)


def _paint_density(mark: Dots, surface: Surface, x: Floats, y: Floats, inside: Bools) -> None:
    frame, cell = surface.frame, 2.5 * surface.theme.mark_scale
    columns, rows = max(1, int(frame.rect.width() / cell)), max(1, int(frame.rect.height() / cell))
    counts = np.zeros(rows * columns, np.intp)
    for start in range(0, len(x), 2**15):  # blocks that stay in the processor's cache
        part = slice(start, start + 2**15)
        block_x, block_y = (x[part], y[part]) if inside[part].all() else (x[part][inside[part]], y[part][inside[part]])
        cells = (frame.y.share(block_y) * (rows - 1e-6)).astype(np.intp) * columns
        cells += (frame.x.share(block_x) * (columns - 1e-6)).astype(np.intp)
        np.add.at(counts, cells, 1)
    counts = counts.reshape(rows, columns)[::-1]
    # A lone point stays visible, and the densest place stays light enough for the curve to show on it.
    opacity = 0.3 + 0.45 * np.sqrt(np.arange(counts.max() + 1) / counts.max())
    opacity[0] = 0
    rgb = surface.theme.colour(mark.colour).rgb() & 0xFFFFFF
    pixels = ((opacity * mark.alpha * 255).astype(np.uint32) << 24 | rgb)[counts]
    image = QImage(np.ascontiguousarray(pixels).data, columns, rows, QImage.Format.Format_ARGB32)
    surface.painter.drawImage(frame.rect, image.copy())


def _dress(
    painter: QPainter, theme: Theme, shape: str, size: float, colour: str, hollow: bool, alpha: float
) -> QPainterPath:
    """Set the pen and brush for a marker, and return its outline."""
    if hollow:
        painter.setPen(QPen(theme.colour(colour, alpha), 1.6 * theme.mark_scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        rimmed = size >= 6 * theme.mark_scale  # small ones come in crowds, where rims would rub each other out
        painter.setPen(QPen(theme.colour("paper", alpha), 1) if rimmed else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(theme.colour(colour, alpha))
    return QTransform.fromScale(size / 2, size / 2).map(_outline(shape))


@lru_cache(maxsize=512)
def _stamp(theme: Theme, shape: str, size: float, colour: str, hollow: bool, alpha: float, ratio: float) -> QPixmap:
    side = 2 * int((0.7 * size + 2 * theme.mark_scale) * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        painter.drawPath(_dress(painter, theme, shape, size, colour, hollow, alpha))
    return pixmap


@cache
def _outline(shape: str) -> QPainterPath:
    """A marker of about the area of the unit circle."""
    path = QPainterPath()
    if shape == "circle":
        path.addEllipse(QRectF(-1, -1, 2, 2))
        return path
    radii, turn = {
        "square": ([1.28] * 4, 0.125),
        "triangle": ([1.4] * 3, 0.0),
        "diamond": ([1.28] * 4, 0.0),
        "wedge": ([1.4] * 3, 0.5),
        "star": ([1.45, 0.7] * 5, 0.0),
        "cross": ([0.6, 1.3, 1.3] * 4, 0.0),
    }[shape]
    angles = 2 * np.pi * (np.arange(len(radii)) / len(radii) + turn)
    path.addPolygon(QPolygonF([QPointF(r * np.sin(a), -r * np.cos(a)) for r, a in zip(radii, angles, strict=True)]))
    path.closeSubpath()
    return path
