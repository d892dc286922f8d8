"""Small controls. Each takes its tooltip up front, and labels never read their text as HTML."""

import re
import textwrap
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QListView,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from regviz.ui.theme import GAP, spelt_for, theme_of
from regviz.ui.widgets.style import icon

W = TypeVar("W", bound=QWidget)
STRETCH = None
_LIKE_MARKUP = re.compile("<|&(?=lt;)")  # what makes Qt take a tooltip for HTML


@lru_cache(maxsize=64)
def as_tooltip(tip: str) -> str:
    """Plain text, since screen readers are given it as it stands. Qt wraps only HTML, so it is wrapped here."""
    return _LIKE_MARKUP.sub("\\g<0>\N{WORD JOINER}", textwrap.fill(tip, 60, break_on_hyphens=False))


def described(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tooltip(tip or name))
    return widget


def styled(widget: W, look: str) -> W:
    """Give a widget one of the style sheet's looks."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def label(text: str = "", look: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setText(text)
    return styled(made, look) if look else made


def say(line: QLabel, text: str) -> None:
    """Set a label that takes no room while it is empty."""
    line.setText(spelt_for(line, text))
    line.setVisible(bool(text))


def button(text: str, tip: str, pressed: Callable[[], object], look: str = "") -> QPushButton:
    made = described(QPushButton(text, autoDefault=False), text, tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: pressed())
    return styled(made, look) if look else made


def surface(kind: str, layout: QLayout | None = None) -> QFrame:
    frame = QFrame()
    frame.setProperty("surface", kind)
    if layout is not None:
        frame.setLayout(layout)
    return frame


def row(*items: QWidget | QLayout | None, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, gap, margin)


def column(*items: QWidget | QLayout | None, gap: int = GAP, margin: int = 0) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, gap, margin)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def vacate(layout: QLayout) -> list[QWidget]:
    """Takes the widgets out of a layout, and returns them. PySide never frees the items that `takeAt` gives."""
    items = filter(None, map(layout.itemAt, range(layout.count())))
    widgets = [widget for item in items if (widget := item.widget()) is not None]
    for widget in widgets:
        layout.removeWidget(widget)
    return widgets


def scrolling(content: QWidget) -> QScrollArea:
    content.setObjectName("scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def _box(
    direction: QBoxLayout.Direction, items: tuple[QWidget | QLayout | None, ...], gap: int, margin: int
) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            box.addStretch()
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


class LiveText(QLabel):
    """One line of live text that never moves its neighbours. What does not fit ends in an ellipsis."""

    shortest = 6  # letters

    def __init__(self, look: str = "muted", *, right: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._words = ""
        styled(self, look)
        self.setAlignment(
            Qt.AlignmentFlag.AlignVCenter | (Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft)
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._words

    def setText(self, words: str) -> None:
        """QLabel's own would lay the whole window out again on every frame."""
        if (words := spelt_for(self, words)) != self._words:
            self._words = words
            self.setAccessibleName(words)
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            self.setToolTip(as_tooltip(self.text()))
        return super().event(event)

    def paintEvent(self, _: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        if shown == self.text() or len(shown) > self.shortest:  # a stump says nothing
            with QPainter(self) as painter:
                painter.drawText(self.rect(), int(self.alignment()), shown)


class IconButton(QToolButton):
    def __init__(self, picture: str, name: str, pressed: Callable[[], object], tip: str = "", text: str = "") -> None:
        super().__init__()
        self._picture = picture
        described(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if text:
            self.setText(" " + text)
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            styled(self, "framed")
        self.clicked.connect(lambda: pressed())

    def set_picture(self, picture: str) -> None:
        if picture != self._picture:
            self._picture = picture
            self._restyle()

    def _restyle(self) -> None:
        theme = theme_of(self)
        self.setIcon(icon(self._picture, theme))
        self.setIconSize(QSize(theme.px(16), theme.px(16)))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show or (event.type() == QEvent.Type.StyleChange and not self.icon().isNull()):
            self._restyle()
        return super().event(event)


class Picker(QComboBox):
    """A drop-down of keys with labels. `picked` comes from the user, never from `select`."""

    picked = Signal(str)

    def __init__(self, name: str, tip: str = "", options: Mapping[str, str] | None = None, look: str = "") -> None:
        super().__init__(maxVisibleItems=24)
        self.setView(QListView())
        described(self, name, tip)
        styled(self, look)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._options: Mapping[str, str] = {}
        self.offer(options or {})
        self.currentIndexChanged.connect(self._report)

    def _report(self) -> None:
        if self.currentData() is not None:
            self.picked.emit(self.currentData())

    def offer(self, options: Mapping[str, str]) -> None:
        options = {key: spelt_for(self, text) for key, text in options.items()}
        if list(options.items()) != list(self._options.items()):
            self._options = options
            with QSignalBlocker(self):
                self.clear()
                for key, text in options.items():
                    self.addItem(text, key)

    def select(self, key: str) -> None:
        if key != self.currentData():
            with QSignalBlocker(self):
                self.setCurrentIndex(self.findData(key))

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        if self.property("look") == "heading":  # as wide as the title it shows, not as its longest
            hint.setWidth(self.fontMetrics().horizontalAdvance(self.currentText()) + theme_of(self).px(26))
        return hint

    def minimumSizeHint(self) -> QSize:
        return QSize(60, super().minimumSizeHint().height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 32, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a control must not change it


class ButtonRow(QWidget):
    """A few choices side by side."""

    picked = Signal(str)

    def __init__(self, options: Mapping[str, tuple[str, str]], look: str = "segment") -> None:
        """`options` gives each key a label and a tooltip."""
        super().__init__()
        self._group = QButtonGroup(self)
        self.buttons: dict[str, QToolButton] = {}
        for key, (text, tip) in options.items():
            made = self.buttons[key] = styled(described(QToolButton(), text, tip), look)
            made.setText(text)
            made.setCheckable(True)
            made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            made.clicked.connect(lambda _=False, key=key: self.picked.emit(key))
            self._group.addButton(made)
        self.setLayout(row(*self.buttons.values(), gap=2))

    def select(self, key: str | None) -> None:
        if key not in self.buttons or not self.buttons[key].isChecked():
            self._group.setExclusive(False)
            for name, made in self.buttons.items():
                made.setChecked(name == key)
            self._group.setExclusive(True)
