"""The canvas's one plain sentence."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QLabel, QWidget

from regviz.arrays import Floats
from regviz.ui.paint.surface import Viewport
from regviz.ui.theme import GAP, theme_of
from regviz.ui.widgets.controls import styled

_MOST_AVOIDED = 2000


class Notice(QLabel):
    """It floats at the foot of the plot or, where that would hide more points, under the key at its head."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, "notice").setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def say(self, sentence: str, frame: Viewport, x: Floats, y: Floats) -> None:
        self.setText(sentence)
        self.setVisible(bool(sentence))
        if not sentence:
            return
        self.ensurePolished()
        room = frame.rect.toRect()
        width = min(self.fontMetrics().horizontalAdvance(sentence) + 32, room.width() - 4 * GAP)
        left, height = room.center().x() - width // 2, self.heightForWidth(width)
        px, py = frame.px(x[:_MOST_AVOIDED]), frame.py(y[:_MOST_AVOIDED])
        across = py[(px > left - GAP) & (px < left + width + GAP)]
        tops = (room.bottom() - height - GAP, room.top() + theme_of(self).px(24))
        top = min(tops, key=lambda top: np.count_nonzero((across > top - GAP) & (across < top + height + GAP)))
        self.setGeometry(QRect(left, top, width, height))
