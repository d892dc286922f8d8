"""A last resort for large text in a small window: what has no room scrolls, and is not cut off."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

_SQUEEZE = 24  # pixels that a layout can take from its margins and gaps


class Overflow(QScrollArea):
    """Unlike `widgetResizable`, it goes by the least size, and not by the height that wrapped text would like."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._content = content
        content.setObjectName("scrolled")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._size_content()
        return super().eventFilter(watched, event)

    def resizeEvent(self, _: object) -> None:
        self._size_content()

    def _size_content(self) -> None:
        least, bar = self._content.minimumSizeHint(), self.verticalScrollBar().sizeHint().width()
        wide, tall = least.width() > self.width() + _SQUEEZE, least.height() > self.height() + _SQUEEZE
        policies = Qt.ScrollBarPolicy.ScrollBarAlwaysOff, Qt.ScrollBarPolicy.ScrollBarAlwaysOn
        self.setHorizontalScrollBarPolicy(policies[wide])
        self.setVerticalScrollBarPolicy(policies[tall])
        width, height = self.width() - bar * tall, self.height() - bar * wide
        self._content.resize(QSize(least.width() if wide else width, least.height() if tall else height))
