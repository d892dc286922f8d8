"""Filled marks and text."""

import math
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from regviz.arrays import Floats, true_runs
from regviz.figures.marks import Band, Boxes, Callout, Heat, Label, Patch, Tint
from regviz.ui.paint.lines import thinned
from regviz.ui.paint.surface import Surface, paint
from regviz.ui.theme import GAP, TIGHT

# Viridis, from low to high: even in lightness, and safe for every kind of colour vision.
_RAMP = np.array([(68, 1, 84), (70, 50, 127), (54, 92, 141), (39, 127, 142), (31, 161, 135), (74, 194, 109),
                  (160, 218, 57), (253, 231, 37)])  # fmt: skip


def ramp(shares: Floats) -> NDArray[np.uint32]:
    """ARGB colours for values from 0 to 1. NaN is clear."""
    stops, known = np.linspace(0, 1, len(_RAMP)), np.nan_to_num(shares)
    red, green, blue = (np.interp(known, stops, channel).astype(np.uint32) for channel in _RAMP.T)
    return np.where(np.isnan(shares), 0, 0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)


@paint.register
def _boxes(mark: Boxes, surface: Surface) -> None:
    frame, in_y = surface.frame, mark.widths is not None
    sides = mark.x0, mark.y0, mark.x1 if mark.widths is None else mark.widths, mark.y1
    corners = np.broadcast(*sides)
    if corners.size > 300:
        columns = np.broadcast_arrays(*map(np.asarray, sides))
        some = thinned(columns[0], surface, 300 if in_y else 1000)
        corners = np.broadcast(*(column[some] for column in columns))
    limits, rects = frame.rect.adjusted(-4, -4, 4, 4), []
    for corner in corners:
        x0, y0, x1, y1 = map(float, corner)
        left, top, bottom = frame.px(x0), frame.py(y0), frame.py(y1)
        width = top - frame.py(y0 + x1) if in_y else frame.px(x1) - left
        if not math.isnan(left + width + top + bottom):
            rects.append(QRectF(left, top, width if abs(width) > 1 else 1, bottom - top).normalized() & limits)
    painter = surface.painter
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)
    painter.setPen(surface.pen(mark.colour, 1, 0.7) if mark.outlined else Qt.PenStyle.NoPen)
    painter.setBrush(surface.theme.colour(mark.colour, mark.alpha))
    painter.drawRects([rect for rect in rects if not rect.isEmpty()])
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@paint.register
def _band(mark: Band, surface: Surface) -> None:
    frame, rect = surface.frame, surface.frame.rect
    px = np.clip(frame.px(np.asarray(mark.x, float)), rect.left() - 4000, rect.right() + 4000)
    low, high = (
        np.clip(frame.py(np.asarray(edge, float)), rect.top() - 4000, rect.bottom() + 4000)
        for edge in (mark.low, mark.high)
    )
    known = np.isfinite(px + low + high)
    surface.painter.setPen(Qt.PenStyle.NoPen)
    surface.painter.setBrush(surface.theme.colour(mark.colour, mark.alpha))
    for start, end in true_runs(known):
        polygon = pg.functions.create_qpolygonf(2 * int(end - start))
        corners = pg.functions.ndarray_from_qpolygonf(polygon)
        corners[:, 0] = np.concatenate((px[start:end], px[start:end][::-1]))
        corners[:, 1] = np.concatenate((low[start:end], high[start:end][::-1]))
        surface.painter.drawPolygon(polygon)


@paint.register
def _heat(mark: Heat, surface: Surface) -> None:
    if mark.wash is None:
        colours = ramp(mark.shares)
    else:
        densities = (255 * np.nan_to_num(mark.shares)).astype(np.uint32)
        colours = (densities << 24 | surface.theme.colour(mark.wash).rgb() & 0xFFFFFF).astype(np.uint32)
    pixels = np.ascontiguousarray(colours[::-1])
    if surface.vector and not mark.smooth:  # viewers blur a small image when they enlarge it
        pixels = pixels.repeat(24, axis=0).repeat(24, axis=1)
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32).copy()
    painter = surface.painter
    painter.save()
    painter.setOpacity(painter.opacity() * mark.alpha)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
    painter.drawImage(surface.frame.rect, image)
    painter.restore()


@paint.register
def _label(mark: Label, surface: Surface) -> None:
    if math.isfinite(mark.x + mark.y) and not mark.roams:
        at = surface.frame.pixel(mark.x, mark.y) + QPointF(*mark.offset) * surface.theme.mark_scale
        within = surface.frame.rect.adjusted(3, 1, -3, -1)
        surface.write(
            mark.text,
            at,
            mark.anchor,
            mark.colour,
            mark.size,
            bold=mark.bold,
            within=within,
            backed=mark.backed,
        )


@paint.register
def _patch(mark: Patch, surface: Surface) -> None:
    frame, dx, dy = surface.frame, (mark.x[1] - mark.x[0]) / 2, (mark.y[1] - mark.y[0]) / 2
    rect = QRectF(frame.pixel(mark.x[0] - dx, mark.y[-1] + dy), frame.pixel(mark.x[-1] + dx, mark.y[0] - dy))
    if rect.intersects(frame.rect) and max(rect.width(), rect.height()) < 30_000:  # Qt fails on larger images
        paint(
            Heat(mark.shares, smooth=True, alpha=mark.alpha, wash=mark.wash),
            replace(surface, frame=replace(frame, rect=rect)),
        )


@paint.register
def _tint(mark: Tint, surface: Surface) -> None:
    painter, frame = surface.painter, surface.frame
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)  # a line will cover the edge
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(surface.theme.colour(mark.colour, mark.alpha))
    painter.drawPolygon(list(map(QPointF, frame.px(mark.x).tolist(), frame.py(mark.y).tolist())))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@paint.register
def _callout(mark: Callout, surface: Surface) -> None:
    theme, frame, at = surface.theme, surface.frame.rect, surface.frame.pixel(mark.x, mark.y)
    if not frame.contains(at):
        return
    step, reach = theme.line_height() + 1, theme.px(12)
    width = max(theme.width(line, 11, bold=not index) for index, line in enumerate(mark.lines))
    box = QRectF(0, 0, width + 2 * GAP, step * len(mark.lines) + 2 * TIGHT + 2)
    left = at.x() + reach if at.x() + reach + box.width() < frame.right() else at.x() - reach - box.width()
    top = at.y() - reach - box.height() if at.y() - reach - box.height() > frame.top() else at.y() + reach
    box.moveTo(max(left, frame.left() + 1), top)
    surface.painter.setPen(QPen(theme.colour("faint"), 1))
    surface.painter.setBrush(theme.colour("paper"))
    surface.painter.drawRoundedRect(box, 5, 5)
    for index, line in enumerate(mark.lines):
        place = QPointF(box.left() + GAP, box.top() + TIGHT + 1 + index * step)
        surface.write(line, place, (0, 0), "muted" if index else "ink", bold=not index)
