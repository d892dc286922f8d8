"""Marks for a height seen from above: contour lines, and points in the colour of their height."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from regviz import text
from regviz.figures.marks import Contours, Curve, Dots, ShadedDots
from regviz.ui.paint.areas import ramp
from regviz.ui.paint.surface import Surface, paint

_SHADES = 40
_PLACES = (0.25, 0.7, 0.45, 0.1, 0.9, 0.35, 0.6, 0.8, 0.02, 0.53)  # to try for a label, along the part that is in view


@paint.register
def _contours(mark: Contours, surface: Surface) -> None:
    if not mark.lines:
        return
    x = np.concatenate([np.append(line.x, np.nan) for line in mark.lines])
    y = np.concatenate([np.append(line.y, np.nan) for line in mark.lines])
    paint(Curve(x, y, mark.colour, mark.width, alpha=mark.alpha), surface)
    if mark.labelled:
        _paint_labels(mark, surface)


def _paint_labels(mark: Contours, surface: Surface) -> None:
    """In the lines' order, until the frame has as many as it can bear."""
    frame, metrics = surface.frame, QFontMetricsF(surface.theme.font(11))
    most = max(3, int(frame.rect.width() * frame.rect.height() / metrics.height() ** 2 / 60))
    taken: list[QRectF] = []
    for line in mark.lines:
        if len(taken) == most:
            break
        label, x, y = text.number(line.level), frame.px(line.x), frame.py(line.y)
        box = QRectF(0, 0, metrics.horizontalAdvance(label) + 14, metrics.height() + 6)
        seen = np.flatnonzero(np.maximum(abs(frame.x.share(line.x) - 0.5), abs(frame.y.share(line.y) - 0.5)) < 0.5)
        closed = len(seen) > 0 and abs(x[0] - x[-1]) + abs(y[0] - y[-1]) < 1
        peak = QPointF(np.nanmean(x), np.nanmean(y)) if closed else frame.rect.topLeft()
        for share in _PLACES if len(seen) else ():
            vertex = seen[int(share * len(seen))]
            box.moveCenter(QPointF(x[vertex], y[vertex]))
            buries = box.adjusted(-6, -6, 6, 6).contains(peak)
            if frame.rect.contains(box) and not buries and not any(map(box.intersects, taken)):
                surface.write(label, QPointF(box.center()), (0.5, 0.5), "ink", 11, backed=True)
                taken.append(box)
                break


@paint.register
def _shaded_dots(mark: ShadedDots, surface: Surface) -> None:
    # A white rim, in any theme, shows a point on its own colour. Small dots have none of their own.
    surface = replace(surface, theme=replace(surface.theme, name="light"))
    size = round(mark.size * min(max(surface.frame.rect.width() / 400, 0.7), 1))  # leave a small map some room
    if size < 6:
        paint(Dots(mark.x, mark.y, "paper", size + 1.5), surface)
    shades = np.rint(np.clip(mark.shares, 0, 1) * _SHADES)
    present = np.unique(shades[np.isfinite(shades)])
    for shade, argb in zip(present, ramp(present / _SHADES).tolist(), strict=True):
        chosen = shades == shade
        scales = None if mark.scales is None else mark.scales[chosen]
        paint(Dots(mark.x[chosen], mark.y[chosen], f"#{argb & 0xFFFFFF:06x}", size, scales=scales), surface)
