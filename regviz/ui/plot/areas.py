"""Filled marks and text."""

import math
from dataclasses import KW_ONLY, dataclass

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from regviz.arrays import Floats, true_runs
from regviz.ui.plot.lines import thinned
from regviz.ui.plot.surface import Surface

# Viridis, from low to high: even in lightness, and safe for every kind of colour vision.
_RAMP = np.array([(68, 1, 84), (70, 50, 127), (54, 92, 141), (39, 127, 142), (31, 161, 135), (74, 194, 109),
                  (160, 218, 57), (253, 231, 37)])  # fmt: skip


def ramp(shares: Floats) -> NDArray[np.uint32]:
    """ARGB colours for values from 0 to 1. NaN is clear."""
    stops, known = np.linspace(0, 1, len(_RAMP)), np.nan_to_num(shares)
    red, green, blue = (np.interp(known, stops, channel).astype(np.uint32) for channel in _RAMP.T)
    return np.where(np.isnan(shares), 0, 0xFF000000 | red << 16 | green << 8 | blue).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class Boxes:
    """Rectangles between two corners. With `square`, each is as wide on screen as it is tall, from x0."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    colour: str = "accent"
    _: KW_ONLY
    alpha: float = 1.0
    outlined: bool = False
    square: bool = False

    def paint(self, surface: Surface) -> None:
        frame, corners = surface.frame, np.broadcast(self.x0, self.y0, self.x1, self.y1)
        if corners.size > 300:
            columns = np.broadcast_arrays(*map(np.asarray, (self.x0, self.y0, self.x1, self.y1)))
            some = thinned(columns[0], surface, 300 if self.square else 1000)
            corners = np.broadcast(*(column[some] for column in columns))
        limits, rects = frame.rect.adjusted(-4, -4, 4, 4), []
        for corner in corners:
            x0, y0, x1, y1 = map(float, corner)
            left, top, bottom = frame.px(x0), frame.py(y0), frame.py(y1)
            width = abs(top - bottom) if self.square else frame.px(x1) - left
            if not math.isnan(left + width + top + bottom):
                rects.append(QRectF(left, top, width if abs(width) > 1 else 1, bottom - top).normalized() & limits)
        painter = surface.painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)
        painter.setPen(surface.pen(self.colour, 1, 0.7) if self.outlined else Qt.PenStyle.NoPen)
        painter.setBrush(surface.theme.colour(self.colour, self.alpha))
        painter.drawRects([rect for rect in rects if not rect.isEmpty()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True, eq=False)
class Band:
    """The area between two curves, with gaps where either is NaN."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike
    colour: str = "accent"
    alpha: float = 0.15

    def paint(self, surface: Surface) -> None:
        frame, rect = surface.frame, surface.frame.rect
        px = np.clip(frame.px(np.asarray(self.x, float)), rect.left() - 4000, rect.right() + 4000)
        low, high = (
            np.clip(frame.py(np.asarray(edge, float)), rect.top() - 4000, rect.bottom() + 4000)
            for edge in (self.low, self.high)
        )
        known = np.isfinite(px + low + high)
        surface.painter.setPen(Qt.PenStyle.NoPen)
        surface.painter.setBrush(surface.theme.colour(self.colour, self.alpha))
        for start, end in true_runs(known):
            polygon = pg.functions.create_qpolygonf(2 * int(end - start))
            corners = pg.functions.ndarray_from_qpolygonf(polygon)
            corners[:, 0] = np.concatenate((px[start:end], px[start:end][::-1]))
            corners[:, 1] = np.concatenate((low[start:end], high[start:end][::-1]))
            surface.painter.drawPolygon(polygon)


@dataclass(frozen=True, eq=False)
class Heat:
    """Cells coloured by `shares` from 0 to 1, filling the frame. The first row is at the bottom."""

    shares: Floats
    _: KW_ONLY
    smooth: bool = False
    alpha: float = 1.0

    def paint(self, surface: Surface) -> None:
        pixels = np.ascontiguousarray(ramp(self.shares)[::-1])
        if surface.vector and not self.smooth:  # viewers blur a small image when they enlarge it
            pixels = pixels.repeat(24, axis=0).repeat(24, axis=1)
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32).copy()
        painter = surface.painter
        painter.save()
        painter.setOpacity(painter.opacity() * self.alpha)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        painter.drawImage(surface.frame.rect, image)
        painter.restore()


@dataclass(frozen=True, eq=False)
class Label:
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

    def paint(self, surface: Surface) -> None:
        if np.isfinite(self.x + self.y):
            at = surface.frame.pixel(self.x, self.y) + QPointF(*self.offset) * surface.theme.mark_scale
            within = surface.frame.rect.adjusted(3, 1, -3, -1)
            surface.write(
                self.text,
                at,
                self.anchor,
                self.colour,
                self.size,
                bold=self.bold,
                within=within,
                backed=self.backed,
            )
