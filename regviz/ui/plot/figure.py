"""A figure: two axes, a key and perhaps a message, laid out in any rectangle on screen or in a file."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPen

from regviz.ui.plot.axis import Axis, Tick, multiples, ticks
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.surface import Mark, Surface, Viewport
from regviz.ui.theme import GAP, TIGHT, Theme


@dataclass(frozen=True)
class Swatch:
    """An entry of the legend."""

    label: str
    colour: str
    look: str = "line"  # "line", "dashed", "area", "ring" or a marker's shape


@dataclass(frozen=True)
class Figure:
    x: Axis = Axis(named=(), grid=False)  # noqa: RUF009  # frozen
    y: Axis = Axis(named=(), grid=False)  # noqa: RUF009
    keys: tuple[Swatch, ...] = ()  # above the frame
    title: str = ""
    message: str = ""  # shown in the middle, where there is nothing to draw

    def frame(self, rect: QRectF, theme: Theme) -> Viewport:
        line = QFontMetricsF(theme.font(11)).height()
        rows = max((row + 1 for _, row, _ in key_places(self.keys, rect.width() - GAP, theme)), default=0)
        top = GAP + (line + 2) * (rows + bool(self.title))
        bottom = TIGHT + (line + 2) * ((self.x.named != ()) + bool(self.x.label))
        height = max(rect.height() - top - bottom, 10)
        # Whole multiples of two digits, so that the frame stays put while the numbers change.
        widest = max((theme.width(label) for _, label in _y_ticks(self.y, height, theme)), default=0)
        pair = 2 * theme.width("0")
        left = (
            TIGHT
            + (line + TIGHT) * bool(self.y.label)
            + (pair * max(math.ceil(widest / pair), 2) + TIGHT) * (widest > 0)
        )
        left = min(left, rect.width() / 2)
        width = max(rect.width() - left - GAP, 10)
        return Viewport(QRectF(*map(round, (rect.left() + left, rect.top() + top, width, height))), self.x, self.y)

    def paint_axes(self, surface: Surface, outer: QRectF) -> None:
        painter, frame, theme, rect = surface.painter, surface.frame, surface.theme, surface.frame.rect
        across, up = _x_ticks(self.x, rect.width(), theme), _y_ticks(self.y, rect.height(), theme)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(theme.colour("grid"), 1))
        for x in frame.px(_grid(self.x, across)).tolist():
            painter.drawLine(QLineF(x, rect.top(), x, rect.bottom()))
        for y in frame.py(_grid(self.y, up)).tolist():
            painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
        if self.x.grid or self.y.grid:
            painter.setPen(QPen(theme.colour("line"), 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for x, (_, label) in zip(frame.px(np.array([t[0] for t in across])).tolist(), across, strict=True):
            surface.write(label, QPointF(x, rect.bottom() + 3), (0.5, 0), within=outer)
        for y, (_, label) in zip(frame.py(np.array([t[0] for t in up])).tolist(), up, strict=True):
            surface.write(label, QPointF(rect.left() - TIGHT - 1, y), (1, 0.5))
        if self.x.label:
            surface.write(self.x.label, QPointF(rect.center().x(), outer.bottom() - 2), (0.5, 1), "ink", within=outer)
        if self.y.label:
            painter.save()
            painter.translate(outer.left() + 2, rect.center().y())
            painter.rotate(-90)
            room = QRectF(-rect.height() / 2 - GAP, 0, rect.height() + 2 * GAP, 100)
            surface.write(self.y.label, QPointF(), (0.5, 0), "ink", within=room)
            painter.restore()
        if self.title:
            surface.write(self.title, QPointF(rect.center().x(), rect.top() - 2), (0.5, 1), "ink", within=outer)
        paint_keys(surface, self.keys, outer.adjusted(TIGHT, 2, -TIGHT, 0))
        if self.message:
            painter.setFont(theme.font(12))
            painter.setPen(theme.colour("muted"))
            painter.drawText(
                rect.adjusted(GAP, 0, -GAP, 0),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                self.message,
            )

    def paint(self, painter: QPainter, rect: QRectF, theme: Theme, marks: Iterable[Mark], vector: bool) -> None:
        surface = Surface(painter, self.frame(rect, theme), theme, vector)
        self.paint_axes(surface, rect)
        paint_marks(surface, marks)


def paint_marks(surface: Surface, marks: Iterable[Mark]) -> None:
    painter = surface.painter
    outer = painter.clipBoundingRect().toRect() if painter.hasClipping() else None
    painter.save()
    try:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        kind = Qt.ClipOperation.ReplaceClip if outer is None else Qt.ClipOperation.IntersectClip
        painter.setClipRect(surface.frame.rect.toRect(), kind)
        for mark in marks:
            mark.paint(surface)
    finally:
        painter.restore()
        if surface.vector:  # the SVG writer does not notice a clip being restored
            painter.setClipRect(outer or painter.viewport())


@dataclass(frozen=True, eq=False)
class Legend:
    """Keys inside the frame's top left corner, for a plot whose frame must not move."""

    keys: tuple[Swatch, ...]

    def paint(self, surface: Surface) -> None:
        paint_keys(surface, self.keys, surface.frame.rect.adjusted(GAP, TIGHT, -GAP, 0))


@dataclass(frozen=True, eq=False)
class Multiples:
    """Small figures that share out the frame, row by row."""

    cells: Sequence[tuple[Figure, Sequence[Mark]]]
    columns: int | None = None  # by default, whatever makes the cells nearest to 3:2

    def rects(self, rect: QRectF) -> list[QRectF]:
        count = max(len(self.cells), 1)
        columns = self.columns or max(
            range(1, count + 1),
            key=lambda c: min(rect.width() / c / 1.3, rect.height() / math.ceil(count / c)),
        )
        width, height = rect.width() / columns, rect.height() / math.ceil(count / columns)
        corners = (divmod(index, columns) for index in range(len(self.cells)))
        return [QRectF(rect.left() + c * width, rect.top() + r * height, width, height) for r, c in corners]

    def cell_at(self, rect: QRectF, pixel: QPointF) -> int | None:
        return next((index for index, cell in enumerate(self.rects(rect)) if cell.contains(pixel)), None)

    def paint(self, surface: Surface) -> None:
        for (figure, marks), rect in zip(self.cells, self.rects(surface.frame.rect), strict=True):
            figure.paint(surface.painter, rect.adjusted(-3, -5, 5, 3), surface.theme, marks, surface.vector)


def key_places(keys: Sequence[Swatch], width: float, theme: Theme) -> Iterator[tuple[Swatch, int, float]]:
    """Each key with its row and its distance from the left."""
    row, left = 0, 0.0
    for key in keys:
        length = theme.px(17) + theme.width(key.label)
        if left and left + length > width:
            row, left = row + 1, 0.0
        yield key, row, left
        left += length + theme.px(9)


def paint_keys(surface: Surface, keys: Sequence[Swatch], rect: QRectF) -> None:
    theme = surface.theme
    line = QFontMetricsF(theme.font(11)).height() + 2
    for key, row, left in key_places(keys, rect.width(), theme):
        box = QRectF(rect.left() + left, rect.top() + row * line, theme.px(13), line)
        if key.look == "area":
            surface.painter.fillRect(box.adjusted(0, 3, 0, -3), theme.colour(key.colour, 0.3))
        elif key.look in ("line", "dashed"):
            middle = box.center().y()
            surface.line(QLineF(box.left(), middle, box.right(), middle), key.colour, 2, dashed=key.look == "dashed")
        else:
            ring, swatch = key.look == "ring", replace(surface, frame=Viewport(box, Axis(), Axis()))
            Dots(0.5, 0.5, key.colour, 8, shape="circle" if ring else key.look, hollow=ring).paint(swatch)
        surface.write(key.label, QPointF(box.left() + theme.px(17), box.center().y()), colour="ink", backed=True)


def _grid(axis: Axis, marked: Sequence[Tick]) -> np.ndarray:
    if axis.grid_step:
        return np.array(multiples(axis.low, axis.high, axis.grid_step))
    return np.array([value for value, _ in marked if axis.grid])


def _y_ticks(axis: Axis, height: float, theme: Theme) -> Sequence[Tick]:
    room = 12 if axis.named else 46 if height > theme.px(300) else 26
    return ticks(axis, max(2, min(int(height / theme.px(room)), 40 if axis.named else 14)))


def _x_ticks(axis: Axis, width: float, theme: Theme) -> Sequence[Tick]:
    """As many marks as there is room for, without their labels touching."""
    most = max(2, int(width / theme.px(14 if axis.named else 26 if axis.whole else 48)))
    most = most if axis.named else min(most, 20 if axis.whole else 14)
    while True:
        marked = ticks(axis, most)
        widest = max((theme.width(label) for _, label in marked), default=0)
        gaps = np.diff(axis.share(np.array([value for value, _ in marked]))) * width
        if most <= 1 or not len(gaps) or gaps.min() >= widest + GAP:
            return marked
        most = most * 3 // 4
