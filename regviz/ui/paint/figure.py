"""A figure's axes and legend, laid out in any rectangle on screen or in a file."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from regviz.figures.axis import SCALE_TICKS, Axis, Tick, multiples, ticks
from regviz.figures.figure import Chart, Figure, Multiples, Swatch
from regviz.figures.marks import Dots, Heat, Mark
from regviz.figures.veiled import UNKNOWN
from regviz.ui.paint.labels import Wording, label_targets, without
from regviz.ui.paint.surface import Surface, Viewport, paint
from regviz.ui.theme import GAP, TIGHT, Theme

_BAR = 10  # the width of a map's bar of colours
_MOST_GRID_LINES = 60


def frame_of(figure: Figure, rect: QRectF, theme: Theme) -> Viewport:
    """Where the marks go, when the figure fills this rectangle."""
    if figure.scale is not None:
        return _beside_bar(figure, figure.scale, _map_rect(figure, figure.scale, rect, theme), theme)
    frame, across, up = _plain_frame(figure, rect, theme), figure.x, figure.y
    if figure.same_units:
        for _ in range(2):  # twice, since the numbers' width moves the frame
            room = frame.rect
            unit = max((across.high - across.low) / room.width(), (up.high - up.low) / room.height())
            widened = replace(figure, x=_spanning(across, unit * room.width()), y=_spanning(up, unit * room.height()))
            frame = _plain_frame(widened, rect, theme)
    return frame


def paint_chart(
    chart: Chart, painter: QPainter, rect: QRectF, theme: Theme, *, vector: bool, labelled: bool = True
) -> None:
    figure, frame, wording = laid_out(chart.figure, (*chart.backdrop, *chart.marks), rect, theme, labelled=labelled)
    surface = Surface(painter, frame, theme, vector)
    paint_axes(figure, surface, rect)
    paint_marks(surface, (*chart.backdrop, *chart.marks, *wording.marks))


def laid_out(
    figure: Figure, marks: Sequence[Mark], rect: QRectF, theme: Theme, *, labelled: bool = True
) -> tuple[Figure, Viewport, Wording]:
    """Curves are labelled on the plot. One that has no room there stays in the legend."""
    targets = label_targets(figure, marks) if labelled else {}
    while True:
        frame = frame_of(bare := without(figure, targets), rect, theme)
        wording = Wording.placed(targets, marks, frame, theme)
        if len(wording.labels) == len(targets):
            return bare, frame, wording
        targets = {swatch: targets[swatch] for swatch in wording.labels}


def paint_axes(figure: Figure, surface: Surface, outer: QRectF) -> None:
    if (scale := figure.scale) is None:
        _paint_plain_axes(figure, surface, outer)
        return
    outer = _map_rect(figure, scale, outer, surface.theme)
    _paint_plain_axes(figure, surface, outer)
    rect, painter = surface.frame.rect, surface.painter
    bar = Viewport(QRectF(rect.right() + GAP, rect.top(), surface.theme.px(_BAR), rect.height()), Axis(), scale)
    paint(Heat(np.linspace(0, 1, 128)[:, None], smooth=True), replace(surface, frame=bar))
    last = math.inf
    for value, label in ticks(scale, SCALE_TICKS):
        if last - bar.py(value) >= 0.8 * surface.theme.line_height():  # a short bar has no room for them all
            surface.write(label, QPointF(bar.rect.right() + TIGHT, last := bar.py(value)))
    painter.save()
    painter.translate(outer.right() - 2, rect.center().y())
    painter.rotate(-90)
    _write_title(scale, surface, QPointF(), 1, QRectF(-rect.height() / 2, -100, rect.height(), 100))
    painter.restore()


def _spanning(axis: Axis, span: float) -> Axis:
    more = (span - (axis.high - axis.low)) / 2
    return replace(axis, low=axis.low - more, high=axis.high + more)


def _map_rect(figure: Figure, scale: Axis, rect: QRectF, theme: Theme) -> QRectF:
    """A map is no taller than it is wide. In the same units both ways, it has the shape of its ranges."""
    full = _beside_bar(figure, scale, rect, theme).rect
    shape = (figure.x.high - figure.x.low) / (figure.y.high - figure.y.low) if figure.same_units else 1.0
    beside = max(full.width() - full.height() * shape, 0) / 2 if figure.same_units else 0
    above = max(full.height() - full.width() / shape, 0) / 2
    return rect.adjusted(beside, above, -beside, -above)


def _beside_bar(figure: Figure, scale: Axis, rect: QRectF, theme: Theme) -> Viewport:
    widest = max((theme.width(label) for _, label in ticks(scale, SCALE_TICKS)), default=0)
    room = theme.px(_BAR) + 2 * TIGHT + widest + theme.line_height() + TIGHT
    return _plain_frame(figure, rect.adjusted(0, 0, -min(room, rect.width() / 3), 0), theme)


def legend_rows(figure: Figure, rect: QRectF, theme: Theme) -> int:
    return max((row + 1 for _, row, _ in _swatch_places(figure.legend, rect.width() - GAP, theme)), default=0)


def _plain_frame(figure: Figure, rect: QRectF, theme: Theme) -> Viewport:
    line = theme.line_height()
    rows = max(legend_rows(figure, rect, theme), figure.legend_rows) + bool(figure.title)
    top = max(GAP, line / 2 - TIGHT) + (line + 2) * rows  # the top number stands half above the frame
    bottom = TIGHT + (line + 2) * ((figure.x.named != ()) + bool(figure.x.label))
    height = max(rect.height() - top - bottom, 10)
    # Whole multiples of two digits, so that the frame stays put while the numbers change.
    ups = filter(None, (figure.y, figure.stacked_with))
    widest = max((theme.width(label) for up in ups for _, label in _y_ticks(up, height, theme)), default=0)
    pair = 2 * theme.width("0")
    left = (
        TIGHT + (line + TIGHT) * bool(figure.y.label) + (pair * max(math.ceil(widest / pair), 2) + TIGHT) * (widest > 0)
    )
    left = min(left, rect.width() / 2)
    width = max(rect.width() - left - GAP, 10)
    return Viewport(QRectF(*map(round, (rect.left() + left, rect.top() + top, width, height))), figure.x, figure.y)


def _paint_plain_axes(figure: Figure, surface: Surface, outer: QRectF) -> None:
    painter, frame, theme, rect = surface.painter, surface.frame, surface.theme, surface.frame.rect
    across, up = _x_ticks(frame.x, rect.width(), theme), _y_ticks(frame.y, rect.height(), theme)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)  # an export is scaled by any factor
    painter.setPen(QPen(theme.colour("grid"), 1))
    for x in frame.px(_grid(frame.x, across)).tolist():
        painter.drawLine(QLineF(x, rect.top(), x, rect.bottom()))
    for y in frame.py(_grid(frame.y, up)).tolist():
        painter.drawLine(QLineF(rect.left(), y, rect.right(), y))
    if figure.x.grid or figure.y.grid:
        painter.setPen(QPen(theme.colour("line"), 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for x, (_, label) in zip(frame.px(np.array([t[0] for t in across])).tolist(), across, strict=True):
        surface.write(label, QPointF(x, rect.bottom() + 3), (0.5, 0), within=outer)
    for y, (_, label) in zip(frame.py(np.array([t[0] for t in up])).tolist(), up, strict=True):
        surface.write(label, QPointF(rect.left() - TIGHT - 1, y), (1, 0.5))
    if figure.x.label:
        _write_title(figure.x, surface, QPointF(rect.center().x(), outer.bottom() - 2), 1, outer)
    if figure.y.label:
        painter.save()
        painter.translate(outer.left() + 2, rect.center().y())
        painter.rotate(-90)
        room = QRectF(rect.center().y() - outer.bottom(), 0, y_title_room(rect, outer), 100)
        _write_title(figure.y, surface, QPointF(), 0, room)
        painter.restore()
    if figure.title:
        surface.write(figure.title, QPointF(rect.center().x(), rect.top() - 2), (0.5, 1), "ink", within=outer)
    _paint_swatches(surface, figure.legend, outer.adjusted(TIGHT, 2, -TIGHT, 0))
    if figure.message:
        painter.setFont(theme.font(48 if figure.message == UNKNOWN else 12))
        painter.setPen(theme.colour("muted"))
        painter.drawText(
            rect.adjusted(GAP, 0, -GAP, 0),
            Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
            figure.message,
        )


def _write_title(axis: Axis, surface: Surface, at: QPointF, anchor: float, within: QRectF) -> None:
    """The words stay put, with or without an arrow."""
    arrow = " ▾" * axis.opens
    at += QPointF(surface.theme.width(arrow) / 2, 0)
    surface.write(axis.label + arrow, at, (0.5, anchor), "ink", within=within)


def y_title_room(frame: QRectF, outer: QRectF) -> float:
    """A long title runs on below the frame. Above it is the legend."""
    return outer.bottom() - frame.top() + GAP


def paint_marks(surface: Surface, marks: Iterable[Mark]) -> None:
    painter = surface.painter
    outer = painter.clipBoundingRect().toRect() if painter.hasClipping() else None
    painter.save()
    try:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        kind = Qt.ClipOperation.ReplaceClip if outer is None else Qt.ClipOperation.IntersectClip
        painter.setClipRect(surface.frame.rect.toRect(), kind)
        opacity = painter.opacity()
        for mark in marks:
            if mark.opacity < 1:
                painter.setOpacity(opacity * mark.opacity)
            paint(mark, surface)
            if mark.opacity < 1:
                painter.setOpacity(opacity)
    finally:
        painter.restore()
        if surface.vector:  # the SVG writer does not notice a clip being restored
            painter.setClipRect(outer or painter.viewport())


@paint.register
def _multiples(mark: Multiples, surface: Surface) -> None:
    for chart, rect in zip(mark.cells, cell_rects(mark, surface.frame.rect), strict=True):
        paint_chart(chart, surface.painter, rect.adjusted(-3, -5, 5, 3), surface.theme, vector=surface.vector)


def cell_rects(grid: Multiples, rect: QRectF) -> list[QRectF]:
    count = max(len(grid.cells), 1)
    columns = grid.columns or max(
        range(1, count + 1), key=lambda c: min(rect.width() / c / 1.3, rect.height() / math.ceil(count / c))
    )
    width, height = rect.width() / columns, rect.height() / math.ceil(count / columns)
    corners = (divmod(index, columns) for index in range(len(grid.cells)))
    return [QRectF(rect.left() + c * width, rect.top() + r * height, width, height) for r, c in corners]


def _swatch_places(swatches: Sequence[Swatch], width: float, theme: Theme) -> Iterator[tuple[Swatch, int, float]]:
    """Each swatch with its row and its distance from the left."""
    row, left = 0, 0.0
    for swatch in swatches:
        length = theme.px(17) + theme.width(swatch.label)
        if left and left + length > width:
            row, left = row + 1, 0.0
        yield swatch, row, left
        left += length + theme.px(9)


def _paint_swatches(surface: Surface, swatches: Sequence[Swatch], rect: QRectF) -> None:
    theme = surface.theme
    line = theme.line_height() + 2
    for swatch, row, left in _swatch_places(swatches, rect.width(), theme):
        box = QRectF(rect.left() + left, rect.top() + row * line, theme.px(13), line)
        if swatch.look == "area":
            surface.painter.fillRect(box.adjusted(0, 3, 0, -3), theme.colour(swatch.colour, swatch.alpha))
        elif swatch.look in ("line", "dashed"):
            middle = box.center().y()
            surface.line(
                QLineF(box.left(), middle, box.right(), middle), swatch.colour, 2, dashed=swatch.look == "dashed"
            )
        else:
            ring, sample = swatch.look == "ring", replace(surface, frame=Viewport(box, Axis(), Axis()))
            paint(Dots(0.5, 0.5, swatch.colour, 8, shape="circle" if ring else swatch.look, hollow=ring), sample)
        surface.write(swatch.label, QPointF(box.left() + theme.px(17), box.center().y()), colour="ink")


def _grid(axis: Axis, marked: Sequence[Tick]) -> np.ndarray:
    # A view that is still flying in may be wider, by any factor, than the one that the step was chosen for.
    if axis.grid_step and axis.high - axis.low < _MOST_GRID_LINES * axis.grid_step:
        return np.array(multiples(axis.low, axis.high, axis.grid_step))
    return np.array([value for value, _ in marked if axis.grid])


@lru_cache(maxsize=256)
def _y_ticks(axis: Axis, height: float, theme: Theme) -> Sequence[Tick]:
    room = 12 if axis.named else 46 if height > theme.px(300) else 26
    marked = ticks(axis, max(2, min(int(height / theme.px(room)), 40 if axis.named else 14)))
    gaps = np.abs(np.diff(axis.share(np.array([value for value, _ in marked])))) * height
    touching = not axis.named and len(gaps) and gaps.min() < 0.8 * theme.line_height()
    return [min(marked, key=lambda tick: abs(tick[0]))] if touching else marked


@lru_cache(maxsize=256)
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
