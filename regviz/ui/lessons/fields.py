"""The editor's small parts: boxes for words, and the list of named values."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from regviz.lessons.quantities import QUANTITIES
from regviz.lessons.values import example
from regviz.ui.widgets.controls import Picker, column, described, holder, label


def line(name: str, tip: str = "", words: str = "", longest: int = 200) -> QLineEdit:
    made = described(QLineEdit(maxLength=longest, placeholderText=name), name, tip)
    made.setText(words)
    made.setCursorPosition(0)
    return made


def paragraph(name: str, tip: str, words: str, lines: int) -> QPlainTextEdit:
    made = described(QPlainTextEdit(tabChangesFocus=True, placeholderText=tip), name, tip)
    made.setPlainText(words)
    made.setFixedHeight(made.fontMetrics().lineSpacing() * lines + 20)
    return made


def value_picker(title: str, tip: str, chosen: Callable[[str], object]) -> Picker:
    """Offers the named values, and hands over the one picked as it is written."""
    picker = Picker(title, tip, {"": title, **{name: quantity.title for name, quantity in QUANTITIES.items()}})
    picker.setSizeAdjustPolicy(Picker.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    picker.setMinimumContentsLength(len(title))

    def hand_over(index: int) -> None:
        if index:
            chosen(example(picker.itemData(index)))
            picker.select("")

    picker.activated.connect(hand_over)
    return picker


def titled(title: str, field: QWidget) -> QWidget:
    return holder(column(label(title.upper(), "heading"), field, gap=2))
