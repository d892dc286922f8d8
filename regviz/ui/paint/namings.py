"""Names for a few points: each goes where it hides the least, with a leader if that is not beside its point."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from regviz.figures.marks import Namings
from regviz.ui.paint.surface import Surface, Viewport, paint
from regviz.ui.theme import Theme

# Each place that is tried: to the right (1), the left (−1) or neither, and so many lines down.
_SIDES, _LINES = np.array([(side, lines / 2) for lines in range(-10, 11) for side in (1, -1, 0)]).T
_PER_LINE_AWAY, _TOO_CROWDED, _HIDES_A_NAME = 1.2, 2.0, 1000  # costs, beside 1 for each point that is covered
_ALWAYS_WRITTEN = 2


def name_boxes(mark: Namings, frame: Viewport, theme: Theme) -> list[QRectF]:
    room, height, boxes = frame.rect.adjusted(4, 1, -4, -1), theme.line_height(), list[QRectF]()
    reach = (mark.clearance + 1) * theme.mark_scale
    px, py = frame.px(np.append(mark.x, mark.among[0])), frame.py(np.append(mark.y, mark.among[1]))
    hidden = np.where(np.arange(len(px)) < len(mark.names), _HIDES_A_NAME, 1)
    for index, name in enumerate(mark.names):
        x, y, width = px[index], py[index], min(theme.width(name, bold=not index), room.width())
        lefts = np.clip(x - width / 2 + _SIDES * (width / 2 + reach + 7), room.left(), room.right() - width)
        tops = np.clip(y + (_LINES - 0.5) * height, room.top(), room.bottom() - height)
        dx, dy = np.abs(px - lefts[:, None] - width / 2), np.abs(py - tops[:, None] - height / 2)
        costs = ((dx < width / 2 + reach) & (dy < height / 2 + reach - 2)) @ hidden
        costs = costs + _PER_LINE_AWAY * dy[:, index] / height + 0.3 * (_SIDES == 0)
        for box in boxes:
            beside = (lefts > box.right() + 6) | (lefts + width < box.left() - 6)
            costs += _HIDES_A_NAME * (~beside & (np.abs(tops - box.top()) < height - 1))
        if costs[best := int(costs.argmin())] > _TOO_CROWDED and index >= _ALWAYS_WRITTEN:
            break
        boxes.append(QRectF(lefts[best], tops[best], width, height))
    return boxes


@paint.register
def _namings(mark: Namings, surface: Surface) -> None:
    frame = surface.frame
    for index, box in enumerate(name_boxes(mark, frame, surface.theme)):
        at = frame.pixel(float(mark.x[index]), float(mark.y[index]))
        if not frame.rect.contains(at):
            continue
        if abs(at.y() - box.center().y()) > box.height() / 4:
            near = box.adjusted(-2, 2, 2, -2)
            end = QPointF(min(max(at.x(), near.left()), near.right()), min(max(at.y(), near.top()), near.bottom()))
            leader = QLineF(end, at)
            leader.setLength(max(leader.length() - mark.clearance * surface.theme.mark_scale, 1))
            surface.line(leader, "muted", 1)
        colour = "muted" if index else "ink"
        surface.write(mark.names[index], box.topLeft(), (0, 0), colour, bold=not index, within=frame.rect)
