"""Where an answer is typed, ticked or sorted, and marked."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QTextCursor
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QGridLayout,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from regviz.lessons import markup
from regviz.lessons.card import RIGHT, WRONG
from regviz.lessons.checks import Response
from regviz.lessons.schema import LONGEST_ANSWER, Choose, GiveNumber, Question, Sort, WriteText
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import Picker, button, column, described, label, row, styled
from regviz.ui.widgets.prose import Prose


class AnswerForm(QWidget):
    edited = Signal()

    @property
    def response(self) -> Response:
        raise NotImplementedError

    def fill_in(self, response: Response) -> None:
        raise NotImplementedError

    def mark(self, verdict: bool | None, *, answered: bool) -> None:
        """Until it is answered, a mark must not tell which part is right."""
        raise NotImplementedError


def form_for(
    question: Question | None, check: Callable[[], None], see: Callable[[str], None], pictures: Mapping[str, bytes]
) -> AnswerForm | None:
    """None for the questions that are answered in the scene."""
    form: AnswerForm
    match question:
        case GiveNumber():
            form = NumberAnswer(check)
        case Choose():
            form = ChoiceForm(question, see)
        case Sort():
            form = SortForm(question)
        case WriteText():
            form = TextAnswer(question)
        case _:
            return None
    for words in form.findChildren(Prose):
        words.pictures = pictures
    return form


def _show_mark(line: QLabel, right: bool | None) -> None:
    styled(line, "tick" if right else "cross").setText("" if right is None else RIGHT if right else WRONG)
    line.setFixedWidth(line.fontMetrics().horizontalAdvance(RIGHT) + TIGHT)


class NumberAnswer(AnswerForm):
    def __init__(self, check: Callable[[], None]) -> None:
        super().__init__()
        self.box = described(QLineEdit(maxLength=100), "Your answer", "A number such as 0.75, 3/4 or 75%.")
        self.box.setPlaceholderText("Your answer")
        self.box.setAcceptDrops(False)
        self.box.setInputMethodHints(Qt.InputMethodHint.ImhPreferNumbers)
        self.box.textEdited.connect(self.edited)
        self.box.returnPressed.connect(check)
        self.sign = label()
        self.setLayout(row(self.box, self.sign))

    @property
    def response(self) -> str:
        return self.box.text()

    def fill_in(self, response: Response) -> None:
        self.box.setText(response if isinstance(response, str) else "")

    def mark(self, verdict: bool | None, *, answered: bool) -> None:
        styled(self.box, "wrong" if verdict is False else "").setReadOnly(answered)
        _show_mark(self.sign, verdict)
        self.setVisible(not answered or bool(self.response.strip()))
        if answered:
            self.box.clearFocus()


class _Lines(QPlainTextEdit):
    def __init__(self, lines: int) -> None:
        super().__init__(tabChangesFocus=True, placeholderText="Your answer")
        self.setAcceptDrops(False)
        self._lines = lines

    def sizeHint(self) -> QSize:
        margins = self.contentsMargins().top() + self.contentsMargins().bottom() + 2 * self.document().documentMargin()
        return QSize(0, round(self._lines * self.fontMetrics().lineSpacing() + margins) + 1)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class TextAnswer(AnswerForm):
    def __init__(self, question: WriteText) -> None:
        super().__init__()
        self.box = described(_Lines(question.lines), "Your answer", "Write in your own words.")
        self.box.textChanged.connect(self._keep_to_the_limit)
        self._full = label(f"An answer holds at most {LONGEST_ANSWER:,} characters.", "muted", wrap=True)
        self._full.hide()
        self.setLayout(column(self.box, self._full, gap=TIGHT))

    @property
    def response(self) -> str:
        return self.box.toPlainText()

    def fill_in(self, response: Response) -> None:
        self.box.setPlainText(response if isinstance(response, str) else "")

    def mark(self, verdict: bool | None, *, answered: bool) -> None:
        self.box.setReadOnly(answered)
        self.setVisible(not answered or bool(self.response.strip()))

    def _keep_to_the_limit(self) -> None:
        """It is what was just typed or pasted that gives way, and not the end of what was there."""
        if (excess := len(self.response) - LONGEST_ANSWER) > 0:
            cursor = self.box.textCursor()
            end = QTextCursor.MoveOperation.End
            cursor.movePosition(end if cursor.atStart() else QTextCursor.MoveOperation.NoMove)
            cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, QTextCursor.MoveMode.KeepAnchor, excess)
            cursor.removeSelectedText()
        self._full.setVisible(len(self.response) >= LONGEST_ANSWER or excess > 0)
        self.edited.emit()


class _Caption(Prose):
    """An option's words, which wrap as a button's own cannot. Pressing them presses the button."""

    def __init__(self, words: str, box: QAbstractButton) -> None:
        super().__init__(words, "lesson")
        self._box = box

    def mousePressEvent(self, _: QMouseEvent) -> None:
        self._box.click()


class ChoiceForm(AnswerForm):
    def __init__(self, question: Choose, see: Callable[[str], None]) -> None:
        super().__init__()
        self._question = question
        self.boxes: list[QAbstractButton] = []
        self.signs: list[QLabel] = []
        self._captions: list[Prose] = []
        self.links: list[QWidget] = []
        lines = column(gap=TIGHT)
        self.setLayout(lines)
        for option in question.options:
            box = described(QCheckBox() if question.several else QRadioButton(), markup.plain(option.text))
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.setProperty("on_stage", True)
            box.toggled.connect(self.edited)
            self.boxes.append(box)
            self.signs.append(sign := label())
            self._captions.append(caption := _Caption(option.text, box))
            line = row(box, sign, caption, gap=0)
            for lead in (box, sign):
                line.setAlignment(lead, Qt.AlignmentFlag.AlignTop)
            line.setStretch(2, 1)
            lines.addLayout(line)
            if option.see:
                self.links.append(link := button("Why?", f"Go to “{option.see}”.", partial(see, option.see)))
                line.addWidget(link, 0, Qt.AlignmentFlag.AlignTop)

    @property
    def response(self) -> tuple[bool, ...]:
        return tuple(box.isChecked() for box in self.boxes)

    def fill_in(self, response: Response) -> None:
        for box, ticked in zip(self.boxes, response, strict=False):
            with QSignalBlocker(box):
                box.setChecked(ticked is True)

    def mark(self, verdict: bool | None, *, answered: bool) -> None:
        for box, sign, option in zip(self.boxes, self.signs, self._question.options, strict=True):
            mistaken = box.isChecked() and not option.correct and (answered or not self._question.several)
            right = True if answered and option.correct else False if mistaken and verdict is False else None
            _show_mark(sign, right)
            sign.setVisible(answered or right is not None)
            box.setEnabled(not answered)
            box.setVisible(not answered)
            if answered:  # in the box's place, so that the words stay put
                sign.setFixedWidth(box.sizeHint().width())
        for caption, option in zip(self._captions, self._question.options, strict=True):
            caption.setEnabled(option.correct or not answered)
        for link in self.links:
            link.setVisible(answered)


class SortForm(AnswerForm):
    def __init__(self, question: Sort) -> None:
        super().__init__()
        self._question = question
        self.pickers: list[Picker] = []
        self.answers: list[QLabel] = []
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(TIGHT)
        grid.setColumnStretch(0, 1)
        self._groups = label("  ·  ".join(question.groups), "muted", wrap=True)  # a room cannot see into the lists
        grid.addWidget(self._groups, 0, 0, 1, 2)
        for index, example in enumerate(question.examples, 1):
            options = {"": "Choose…", **{group: group for group in question.groups}}
            picker = Picker(markup.plain(example.text), "The group that this example belongs to.", options)
            picker.picked.connect(self.edited)
            self.pickers.append(picker)
            self.answers.append(label())
            grid.addWidget(Prose(example.text, "example"), index, 0, Qt.AlignmentFlag.AlignVCenter)
            grid.addLayout(row(picker, self.answers[-1]), index, 1)

    @property
    def response(self) -> tuple[str, ...]:
        return tuple(picker.currentData() for picker in self.pickers)

    def fill_in(self, response: Response) -> None:
        for picker, group in zip(self.pickers, response, strict=False):
            picker.select(group if group in self._question.groups else "")

    def mark(self, verdict: bool | None, *, answered: bool) -> None:
        examples = self._question.examples
        self._groups.setEnabled(not answered)
        mistakes = [verdict is False and given != e.group for given, e in zip(self.response, examples, strict=True)]
        for index, (picker, answer) in enumerate(zip(self.pickers, self.answers, strict=True)):
            first = mistakes[index] and not any(mistakes[:index])  # the one that the feedback names
            picker.setProperty("on_stage", bool(picker.currentData()))
            styled(picker, "wrong" if first else "").setVisible(not answered)
            lead = f"{WRONG} " if mistakes[index] else f"{RIGHT} " if verdict is not None else ""
            styled(answer, "cross" if mistakes[index] else "tick").setText(lead + examples[index].group)
            answer.setVisible(answered)
