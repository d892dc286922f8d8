"""The canvas's one plain sentence."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QLabel

from regviz.arrays import Floats
from regviz.figures.marks import Dots, Mark, ShadedDots
from regviz.ui.paint.labels import written_boxes
from regviz.ui.theme import GAP
from regviz.ui.widgets.controls import styled
from regviz.ui.widgets.plot import Plot

_MOST_AVOIDED = 2000  # points of one mark
_WIDTHS = (1, 0.5, 0.33)  # shares of the frame, at which it wraps
# Shares of the room across and down, the best first: the foot and the head, the corners, and then nearer the middle.
_PLACES = np.array([(x, y) for row in (0, 0.1, 0.2, 0.3, 0.4, 0.5) for x in (0.5, 1, 0) for y in (1 - row, row)])


class Notice(QLabel):
    """It floats where it hides no point and no words: at the foot of the plot if it can, or else over the frame."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(plot, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, "notice").setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setObjectName("canvas-notice")
        self._plot = plot
        self.hide()

    def say(self, sentence: str) -> None:
        stays = self._plot.dragging and sentence == self.text()
        self.setText(sentence)
        self.setVisible(bool(sentence))
        if not sentence:
            return
        self.ensurePolished()
        things = _boxes(list(self._plot.marks()), self._plot)
        if not (stays and not _hidden(np.array([self.geometry().getRect()]), things)[0]):
            self.setGeometry(self._place(things))

    def _place(self, things: Floats) -> QRect:
        frame = self._plot.frame.rect.toRect()
        room, whole = frame.adjusted(GAP, GAP, -GAP, -GAP), self.fontMetrics().horizontalAdvance(self.text()) + 32
        tried: list[tuple[int, QRect]] = []
        for width in dict.fromkeys(min(whole, int(share * room.width())) for share in _WIDTHS):
            size = np.array([width, self.heightForWidth(width)])
            if tried and size[1] > room.height() / 2:
                break
            corners = (room.left(), room.top()) + _PLACES * np.maximum((room.width(), room.height()) - size, 0)
            rects = np.column_stack((corners, np.broadcast_to(size, corners.shape))).astype(int)
            counts = _hidden(rects, things)
            tried.append((counts.min(), QRect(*rects[counts.argmin()].tolist())))
            if not counts.min():
                return tried[-1][1]
        if not self._plot.bare_figure.legend and whole <= self._plot.width():  # the legend's row is free
            left = min(max(frame.center().x() - whole // 2, 0), self._plot.width() - whole)
            return QRect(left, 0, whole, self.heightForWidth(whole))
        return min(tried, key=lambda pair: pair[0])[1]


def _boxes(marks: Sequence[Mark], plot: Plot) -> Floats:
    """The left, top, right and bottom of each point and each piece of writing."""
    frame, theme = plot.frame, plot.theme_used
    boxes = [np.reshape([box.getCoords() for box in written_boxes(marks, frame, theme)], (-1, 4))]
    for mark in (mark for mark in marks if isinstance(mark, Dots | ShadedDots)):
        x, y = np.broadcast_arrays(np.atleast_1d(mark.x), np.atleast_1d(mark.y))
        some, reach = slice(None, None, len(x) // _MOST_AVOIDED + 1), mark.size * theme.mark_scale / 2 + 2
        px, py = frame.px(x[some]), frame.py(y[some])
        boxes.append(np.column_stack((px - reach, py - reach, px + reach, py + reach)))
    return np.vstack(boxes)


def _hidden(rects: np.ndarray, things: Floats) -> np.ndarray:
    """How many things each (left, top, width, height) touches."""
    left, top, width, height = rects.T[..., None]
    across = (left < things[:, 2]) & (left + width > things[:, 0])
    return np.asarray(np.count_nonzero(across & (top < things[:, 3]) & (top + height > things[:, 1]), axis=1))
