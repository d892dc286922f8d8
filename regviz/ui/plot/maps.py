"""A map's colours, and a figure with the key to them."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from regviz.arrays import Floats
from regviz.ui.plot.areas import Heat
from regviz.ui.plot.axis import Axis, ticks
from regviz.ui.plot.figure import Figure, Legend, key_places
from regviz.ui.plot.surface import Surface, Viewport
from regviz.ui.theme import GAP, TIGHT, Theme

_BAR = 10
_LEVELS = 10


def contour_levels(scale: Axis) -> tuple[float, ...]:
    """Round heights along a colour scale and, in the same steps, as far again beyond each end."""
    span = scale.high - scale.low
    return tuple(level for level, _ in ticks(Axis(scale.low - span, scale.high + span), 3 * _LEVELS + 6))


@dataclass(frozen=True, eq=False)
class Patch:
    """The colours of `shares[row, column]`, from 0 to 1, at evenly spaced (x[column], y[row])."""

    x: Floats
    y: Floats
    shares: Floats
    alpha: float = 1.0

    def paint(self, surface: Surface) -> None:
        frame, dx, dy = surface.frame, (self.x[1] - self.x[0]) / 2, (self.y[1] - self.y[0]) / 2
        rect = QRectF(frame.pixel(self.x[0] - dx, self.y[-1] + dy), frame.pixel(self.x[-1] + dx, self.y[0] - dy))
        if rect.intersects(frame.rect) and max(rect.width(), rect.height()) < 30_000:  # Qt fails on larger images
            Heat(self.shares, smooth=True, alpha=self.alpha).paint(replace(surface, frame=replace(frame, rect=rect)))


@dataclass(frozen=True, eq=False)
class MapLegend(Legend):
    """Keys on a strip of paper, where their colours cannot be lost in the map's."""

    def paint(self, surface: Surface) -> None:
        rect, theme = surface.frame.rect, surface.theme
        metrics, places = QFontMetricsF(theme.font(11)), list(key_places(self.keys, rect.width() - 2 * GAP, theme))
        width = max(left + metrics.horizontalAdvance(key.label) for key, _, left in places) + theme.px(17) + 2 * GAP
        height = (places[-1][1] + 1) * (metrics.height() + 2) + 2 * TIGHT
        surface.painter.fillRect(QRectF(rect.left(), rect.top(), width, height), theme.colour("paper", 0.85))
        super().paint(surface)


@dataclass(frozen=True)
class MapFigure(Figure):
    """A figure with a bar of colours on its right, running along `scale`."""

    scale: Axis = Axis()  # noqa: RUF009  # frozen

    def frame(self, rect: QRectF, theme: Theme) -> Viewport:
        return self._beside_bar(self._no_taller_than_wide(rect, theme), theme)

    def _no_taller_than_wide(self, rect: QRectF, theme: Theme) -> QRectF:
        full = self._beside_bar(rect, theme).rect
        spare = max(full.height() - full.width(), 0) / 2
        return rect.adjusted(0, spare, 0, -spare)

    def _beside_bar(self, rect: QRectF, theme: Theme) -> Viewport:
        metrics = QFontMetricsF(theme.font(11))
        widest = max((metrics.horizontalAdvance(label) for _, label in ticks(self.scale, _LEVELS)), default=0)
        room = theme.px(_BAR) + 2 * TIGHT + widest + metrics.height() + TIGHT
        return super().frame(rect.adjusted(0, 0, -min(room, rect.width() / 3), 0), theme)

    def paint_axes(self, surface: Surface, outer: QRectF) -> None:
        super().paint_axes(surface, self._no_taller_than_wide(outer, surface.theme))
        rect, painter = surface.frame.rect, surface.painter
        bar = Viewport(
            QRectF(rect.right() + GAP, rect.top(), surface.theme.px(_BAR), rect.height()), Axis(), self.scale
        )
        Heat(np.linspace(0, 1, 128)[:, None], smooth=True).paint(replace(surface, frame=bar))
        for value, label in ticks(self.scale, _LEVELS):
            surface.write(label, QPointF(bar.rect.right() + TIGHT, bar.py(value)))
        painter.save()
        painter.translate(outer.right() - 2, rect.center().y())
        painter.rotate(-90)
        room = QRectF(-rect.height() / 2, -100, rect.height(), 100)
        surface.write(self.scale.label, QPointF(), (0.5, 1), "ink", within=room)
        painter.restore()
