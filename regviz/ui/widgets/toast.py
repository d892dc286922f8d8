"""A quiet notice that floats over the window for a while and takes no clicks."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from regviz.ui.theme import theme_of
from regviz.ui.widgets.controls import styled


class Toast(QLabel):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, "toast").setObjectName("notice")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._window = window
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, sentence: str) -> None:
        self.setText(sentence)
        if not sentence:
            self.hide()
            return
        self.ensurePolished()
        room, theme = self._window.size(), theme_of(self)
        width = min(self.fontMetrics().horizontalAdvance(sentence) + 40, theme.px(640), room.width() - 40)
        height = self.heightForWidth(width)
        self.setGeometry((room.width() - width) // 2, room.height() - height - theme.px(40), width, height)
        self.show()
        self.raise_()
        self._timer.start(2500 + 45 * len(sentence))
