"""Where an answer is typed, ticked or sorted."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QGridLayout, QLabel, QLineEdit, QRadioButton, QWidget

from regviz.lessons.checks import Response
from regviz.lessons.schema import Choose, GiveNumber, Question, Sort
from regviz.lessons.values import written
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import Picker, button, column, described, label, row, styled


class AnswerForm(QWidget):
    edited = Signal()

    @property
    def response(self) -> Response:
        raise NotImplementedError

    def show_answer(self) -> None:
        raise NotImplementedError


def form_for(question: Question | None, check: Callable[[], None], see: Callable[[str], None]) -> AnswerForm | None:
    """None for the questions that are answered in the scene."""
    match question:
        case GiveNumber():
            return NumberAnswer(check)
        case Choose():
            return ChoiceForm(question, see)
        case Sort():
            return SortForm(question)
    return None


class NumberAnswer(AnswerForm):
    def __init__(self, check: Callable[[], None]) -> None:
        super().__init__()
        self.box = described(QLineEdit(), "Your answer", "A number such as 0.75, or a fraction such as 3/4.")
        self.box.setPlaceholderText("Your answer")
        self.box.setAcceptDrops(False)
        self.box.textEdited.connect(self.edited)
        self.box.returnPressed.connect(check)
        self.setLayout(row(self.box))

    @property
    def response(self) -> str:
        return self.box.text()

    def show_answer(self) -> None:
        self.box.setReadOnly(True)
        self.box.clearFocus()

    def show_number(self, number: float | None) -> None:
        self.box.setText("" if number is None else written(number))


class _Caption(QLabel):
    """An option's words, which wrap as a button's own cannot. Pressing them presses the button."""

    def __init__(self, words: str, box: QAbstractButton) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, "lesson").setText(words)
        self._box = box

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self._box.click()


class ChoiceForm(AnswerForm):
    def __init__(self, question: Choose, see: Callable[[str], None]) -> None:
        super().__init__()
        self._question = question
        self.boxes: list[QAbstractButton] = []
        self.links: list[QWidget] = []
        lines = column(gap=GAP if question.several else TIGHT)
        self.setLayout(lines)
        for option in question.options:
            box = described(QCheckBox() if question.several else QRadioButton(), option.text)
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.toggled.connect(self.edited)
            self.boxes.append(box)
            line = row(box, _Caption(option.text, box), gap=0)
            line.setAlignment(box, Qt.AlignmentFlag.AlignTop)
            line.setStretch(1, 1)
            lines.addLayout(line)
            if option.see:
                self.links.append(link := button("Why?", f"Go to “{option.see}”.", partial(see, option.see)))
                line.addWidget(link, 0, Qt.AlignmentFlag.AlignTop)
                link.hide()

    @property
    def response(self) -> tuple[bool, ...]:
        return tuple(box.isChecked() for box in self.boxes)

    def show_answer(self) -> None:
        for box, option in zip(self.boxes, self._question.options, strict=True):
            box.setChecked(option.correct)
            box.setEnabled(False)
        for link in self.links:
            link.show()


class SortForm(AnswerForm):
    def __init__(self, question: Sort) -> None:
        super().__init__()
        self._question = question
        self.pickers: list[Picker] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        grid.setColumnStretch(0, 1)
        for index, example in enumerate(question.examples):
            options = {"": "Choose…", **{group: group for group in question.groups}}
            self.pickers.append(picker := Picker(example.text, "The group that this example belongs to.", options))
            picker.picked.connect(self.edited)
            grid.addWidget(label(example.text, "example", wrap=True), index, 0)
            grid.addWidget(picker, index, 1)

    @property
    def response(self) -> tuple[str, ...]:
        return tuple(picker.currentData() for picker in self.pickers)

    def show_answer(self) -> None:
        for picker, example in zip(self.pickers, self._question.examples, strict=True):
            picker.offer({example.group: example.group})
