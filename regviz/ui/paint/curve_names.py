"""The names of many curves in a column beside their ends, moved apart just enough to be read."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from regviz.figures.marks import CurveNames
from regviz.ui.paint.surface import Surface, Viewport, paint
from regviz.ui.theme import Theme

_LEADER = 14


def name_heights(mark: CurveNames, frame: Viewport, theme: Theme) -> dict[int, float]:
    """In pixels, by the curve's index. Where there is no room for all, those furthest from zero are named."""
    line, rect = 0.88 * theme.line_height(), frame.rect
    finite = np.flatnonzero(np.isfinite(mark.y))
    named = finite[np.argsort(-np.abs(mark.y[finite]), kind="stable")][: max(int(rect.height() / line), 0)]
    named = named[np.argsort(-mark.y[named], kind="stable")]
    offsets = line * np.arange(len(named))
    runs: list[list[float]] = []  # of names that touch, each centred on its curves: pool adjacent violators
    for wanted in (frame.py(mark.y[named]) - offsets).tolist():
        runs.append([wanted])
        while len(runs) > 1 and np.mean(runs[-2]) > np.mean(runs[-1]):
            runs[-2:] = [runs[-2] + runs[-1]]
    starts = np.array([np.mean(run) for run in runs for _ in run])
    heights = np.clip(starts, rect.top() + line / 2, rect.bottom() - line * (len(named) - 0.5)) + offsets
    return dict(zip(named.tolist(), heights.tolist(), strict=True))


@paint.register
def _curve_names(mark: CurveNames, surface: Surface) -> None:
    frame, theme = surface.frame, surface.theme
    end, line = float(frame.px(mark.x)), theme.line_height()
    right = end - theme.px(_LEADER)
    for index, height in name_heights(mark, frame, theme).items():
        colour = mark.colours[index] if mark.lit in (None, index) else "faint"
        surface.line(QLineF(right + 2, height, end - 1, float(frame.py(mark.y[index]))), colour, 0.75)
        room = QRectF(frame.rect.left() + 2, height - line, max(right - frame.rect.left() - 2, 1), 2 * line)
        surface.write(mark.names[index], QPointF(right, height), (1, 0.5), colour, bold=index == mark.lit, within=room)
