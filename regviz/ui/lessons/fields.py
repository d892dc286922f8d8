"""The editor's small parts: boxes, lists to pick from, and the order that Tab takes them in."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDockWidget, QLayout, QLineEdit, QScrollArea, QWidget

from regviz.lessons.quantities import QUANTITIES
from regviz.lessons.values import example
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import Picker, column, described, holder, label


def line(name: str, tip: str = "", words: str = "", longest: int = 200) -> QLineEdit:
    made = described(QLineEdit(maxLength=longest, placeholderText=name), name, tip)
    made.setText(words)
    made.setCursorPosition(0)
    return made


def chooser(title: str, tip: str, options: Mapping[str, str], chosen: Callable[[str], object]) -> Picker:
    """A drop-down that hands over the key that is picked, and goes back to its title."""
    picker = Picker(title, tip, {"": title, **options})
    picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.setMinimumContentsLength(2)

    def hand_over(index: int) -> None:
        if index:
            picker.select("")
            chosen(picker.itemData(index))

    picker.activated.connect(hand_over)
    return picker


def value_picker(title: str, tip: str, chosen: Callable[[str], object]) -> Picker:
    """Offers the named values, and hands over the one picked as it is written."""
    return chooser(title, tip, {example(name): quantity.title for name, quantity in QUANTITIES.items()}, chosen)


def tick(name: str, tip: str, ticked: bool) -> QCheckBox:
    made = described(QCheckBox(name.replace("&", "&&")), name, tip)
    made.setChecked(ticked)
    return made


def titled(title: str, *fields: QWidget) -> QWidget:
    return holder(column(label(title.upper(), "heading"), *fields, gap=TIGHT))


def follow_layout_with_tab(top: QWidget) -> None:
    """Tab goes through a widget's parts as they are laid out, whenever each was made."""
    for earlier, later in pairwise(_tab_stops(top)):
        QWidget.setTabOrder(earlier, later)


def _tab_stops(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _tab_stops(item.widget() or item.layout())
    elif isinstance(part, QScrollArea | QDockWidget):
        yield from _tab_stops(part.widget())
    elif part is not None:
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield part
        yield from _tab_stops(part.layout())
