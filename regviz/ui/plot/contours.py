"""Marks for a height seen from above: contour lines, and points in the colour of their height."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF

from regviz import text
from regviz.arrays import Floats
from regviz.queries.contours import Contour
from regviz.ui.plot.areas import ramp
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.lines import Curve
from regviz.ui.plot.surface import Surface

_SHADES = 40


@dataclass(frozen=True, eq=False)
class Contours:
    lines: Sequence[Contour]
    colour: str = "ink"
    width: float = 1.0
    _: KW_ONLY
    alpha: float = 0.5
    labelled: bool = False  # write each line's height on it, where there is room

    def paint(self, surface: Surface) -> None:
        if not self.lines:
            return
        x = np.concatenate([np.append(line.x, np.nan) for line in self.lines])
        y = np.concatenate([np.append(line.y, np.nan) for line in self.lines])
        Curve(x, y, self.colour, self.width, alpha=self.alpha).paint(surface)
        if self.labelled:
            self._paint_labels(surface)

    def _paint_labels(self, surface: Surface) -> None:
        frame, metrics = surface.frame, QFontMetricsF(surface.theme.font(10))
        taken: list[QRectF] = []
        for line in self.lines:
            label = text.number(line.level)
            box = QRectF(0, 0, metrics.horizontalAdvance(label) + 14, metrics.height() + 6)
            for share in (0.25, 0.7, 0.45, 0.1, 0.9):
                vertex = int(share * len(line.x))
                box.moveCenter(frame.pixel(line.x[vertex], line.y[vertex]))
                if np.isfinite(line.x[vertex]) and frame.rect.contains(box) and not any(map(box.intersects, taken)):
                    surface.write(label, QPointF(box.center()), (0.5, 0.5), "ink", 10, backed=True)
                    taken.append(box)
                    break


@dataclass(frozen=True, eq=False)
class ShadedDots:
    """Points coloured by `shares` from 0 to 1, on the scale of `Heat`."""

    x: Floats
    y: Floats
    shares: Floats
    size: float = 8.0

    def paint(self, surface: Surface) -> None:
        # A white rim, in any theme, shows a point on its own colour. Small dots have none of their own.
        surface = replace(surface, theme=replace(surface.theme, name="light"))
        size = round(self.size * min(max(surface.frame.rect.width() / 400, 0.7), 1))  # leave a small map some room
        if size < 6:
            Dots(self.x, self.y, "paper", size + 1.5).paint(surface)
        shades = np.rint(np.clip(self.shares, 0, 1) * _SHADES)
        present = np.unique(shades[np.isfinite(shades)])
        for shade, argb in zip(present, ramp(present / _SHADES).tolist(), strict=True):
            chosen = shades == shade
            Dots(self.x[chosen], self.y[chosen], f"#{argb & 0xFFFFFF:06x}", size).paint(surface)
