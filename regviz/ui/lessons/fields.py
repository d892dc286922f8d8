"""The editor's small parts: boxes for words and numbers, and a list of rows that grows."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from regviz import text
from regviz.lessons.quantities import QUANTITIES
from regviz.lessons.values import example
from regviz.ui.theme import TIGHT
from regviz.ui.widgets.controls import IconButton, Picker, column, described, holder, label, row

Parts = Sequence[QWidget | str]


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


def number_line(name: str, tip: str, value: float | None) -> QLineEdit:
    return line(name, tip, "" if value is None else text.exact(value))


def number_in(box: QLineEdit) -> float | None:
    return text.read_value(box.text()) if box.text().strip() else None


def tick(name: str, tip: str, ticked: bool) -> QCheckBox:
    made = described(QCheckBox(name), name, tip)
    made.setChecked(ticked)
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


class Rows(QWidget):
    """`make` gives a row's fields, for an item or for None. A string among them is a caption."""

    def __init__(self, noun: str, make: Callable[[Any], Parts], items: Sequence[Any], most: int) -> None:
        super().__init__()
        self._make, self._most = make, most
        self.rows: list[Any] = []
        self.adder = IconButton("plus", f"Add {noun}", lambda: self.add(None)[0].setFocus(), text=f"Add {noun}")
        self._layout = column(row(self.adder, None), gap=TIGHT)
        self.setLayout(self._layout)
        for item in items:
            self.add(item)

    def add(self, item: Any) -> Sequence[QWidget]:
        parts = self._make(item)
        fields = [part for part in parts if isinstance(part, QWidget)]
        shown = (label(part, "muted") if isinstance(part, str) else part for part in parts)
        strip = holder(row(*shown, IconButton("x", "Remove this row", lambda: self._remove(strip, fields)), gap=TIGHT))
        self._layout.insertWidget(len(self.rows), strip)
        self.rows.append(fields)
        self.adder.setEnabled(len(self.rows) < self._most)
        return fields

    def _remove(self, strip: QWidget, fields: Sequence[QWidget]) -> None:
        self.rows.remove(fields)
        strip.hide()
        strip.deleteLater()
        self.adder.setEnabled(True)
