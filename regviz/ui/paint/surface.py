"""Where marks are painted: a painter, the mapping from data to pixels, and the theme."""

from dataclasses import dataclass
from functools import cached_property, singledispatch
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from regviz.figures.axis import Axis
from regviz.figures.marks import Mark
from regviz.figures.morphs import axis_between
from regviz.ui.theme import Theme

_FAR = 1e9  # pixels; far enough that clipping a line to it leaves the visible slope as it is


def _pixels(axis: Axis, values: Any, start: float, length: float) -> Any:
    if isinstance(values, float | int):  # most marks place one value, where NumPy would cost ten times as much
        return min(max(start + float(axis.share(float(values))) * length, -_FAR), _FAR)
    with np.errstate(all="ignore"):
        return np.minimum(np.maximum(start + axis.share(values) * length, -_FAR), _FAR)


@dataclass(frozen=True)
class Viewport:
    rect: QRectF
    x: Axis
    y: Axis

    @cached_property
    def _spans(self) -> tuple[float, float, float, float]:
        return self.rect.left(), self.rect.width(), self.rect.bottom(), -self.rect.height()

    def px(self, x: Any) -> Any:
        return _pixels(self.x, x, self._spans[0], self._spans[1])

    def py(self, y: Any) -> Any:
        return _pixels(self.y, y, self._spans[2], self._spans[3])

    def towards(self, other: "Viewport", share: float) -> "Viewport":
        edges = (a + share * (b - a) for a, b in zip(self.rect.getRect(), other.rect.getRect(), strict=True))  # type: ignore[call-overload]
        return Viewport(QRectF(*edges), axis_between(self.x, other.x, share), axis_between(self.y, other.y, share))

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(self.px(x), self.py(y))

    def place(self, pixel: QPointF) -> tuple[float, float]:
        rect = self.rect
        return (
            self.x.at((pixel.x() - rect.left()) / rect.width()),
            self.y.at((rect.bottom() - pixel.y()) / rect.height()),
        )


@dataclass(frozen=True)
class Surface:
    painter: QPainter
    frame: Viewport
    theme: Theme
    vector: bool = False  # an export: real paths and shapes in place of the fast approximations

    def pen(self, colour: str, width: float, alpha: float = 1.0) -> QPen:
        """Not cosmetic, so that it scales with the screen and survives export."""
        pen = QPen(self.theme.colour(colour, alpha), width * self.theme.mark_scale)
        solid = alpha == 1 == self.painter.opacity()  # or round caps would show as beads where they overlap
        pen.setCapStyle(Qt.PenCapStyle.RoundCap if solid and width > 1 else Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def line(self, line: QLineF, colour: str, width: float, *, dashed: bool = False) -> None:
        """One straight line, in pixels."""
        pen = self.pen(colour, width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dashed:
            pen.setDashPattern([max(2.5, 4 / width), max(1.5, 3 / width)])
        elif pattern := dict(self.theme.patterns).get(colour):
            pen.setDashPattern(pattern)
        self.painter.setPen(pen)
        self.painter.drawLine(line)

    def write(
        self,
        text: str,
        at: QPointF,
        anchor: tuple[float, float] = (0.0, 0.5),
        colour: str = "muted",
        size: float = 11,
        *,
        bold: bool = False,
        within: QRectF | None = None,
        backed: bool = False,
    ) -> None:
        """Plain text. `anchor` is the part of its box, from (0, 0) at the top left, that lies at `at`."""
        text, font, width, height, ascent = self.theme.set_in_type(text, size, bold)
        if within is not None and width > within.width():
            text = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, within.width())
            width = self.theme.width(text, size, bold=bold)
        left, top = at.x() - anchor[0] * width, at.y() - anchor[1] * height
        if within is not None:
            left = max(min(left, within.right() - width), within.left())
            top = max(min(top, within.bottom() - height), within.top())
        if backed:
            self.painter.fillRect(QRectF(left - 3, top, width + 6, height), self.theme.colour("paper", 0.85))
        self.painter.setFont(font)
        self.painter.setPen(self.theme.colour(colour))
        self.painter.drawText(QPointF(left, top + ascent), text)


@singledispatch
def paint(mark: Mark, surface: Surface) -> None:
    """Each kind of mark registers its own painter, in a file beside this."""
    raise TypeError(f"Nothing paints a {type(mark).__name__}.")
