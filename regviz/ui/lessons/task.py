"""A step's question: its prompt, the place for the answer, and what comes of it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from regviz.lessons.card import CardWords
from regviz.lessons.player import Key, LessonPlayer
from regviz.lessons.schema import SketchFit
from regviz.ui.canvas.tools import sketch
from regviz.ui.lessons.answers import AnswerForm, NumberAnswer, form_for
from regviz.ui.lessons.keys import KEYS
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, TIGHT
from regviz.ui.widgets.controls import button, column, holder, row, say, styled
from regviz.ui.widgets.keys import with_keys
from regviz.ui.widgets.prose import Prose


class Task(QWidget):
    edited = Signal()

    def __init__(self, store: Store, press: Callable[[Key], None], see: Callable[[str], None]) -> None:
        super().__init__()
        self._check, self._see = partial(press, Key.CHECK), see
        self.form: AnswerForm | None = None
        self.prompt, self.feedback = Prose(look="prompt"), Prose(look="hint")
        self.feedback.setObjectName("lesson-feedback")
        self._explanation = ""

        def keyed(title: str, tip: str, key: Key, look: str = "") -> QWidget:
            return button(title, with_keys(tip, KEYS[key.name]), partial(press, key), look)

        buttons = {
            "check": keyed("Check", "Check your answer.", Key.CHECK, "primary"),
            "clear": button("Clear", "Rub the sketch out and draw again.", lambda: sketch.start(store, "guess")),
            "hint": keyed("Hint", "A nudge in the right direction.", Key.HINT),
            "answer": keyed("Answer", "Show the answer, and why.", Key.ANSWER),
        }
        for name, made in buttons.items():
            made.setObjectName(f"lesson-{name}")
        self._clear, self._hint = buttons["clear"], buttons["hint"]
        self._judging = buttons["check"], buttons["answer"]
        self._buttons = holder(row(*buttons.values(), None, gap=TIGHT))
        self._layout = column(self.prompt, self._buttons, self.feedback)
        self.setLayout(self._layout)

    def pose(self, player: LessonPlayer) -> None:
        question, pictures = None if player.at_summary else player.step.question, player.lesson.pictures
        if self.form is not None:
            self.form.hide()
            self.form.setParent(None)
            self.form.deleteLater()
        self.form = form_for(question, self._check, self._see, pictures)
        if self.form is not None:
            self._layout.insertWidget(1, self.form)
            self.form.fill_in(player.effort.response)
            self.form.mark(None, answered=player.beat.answered_on is not None)
            self.form.edited.connect(self.edited)
        self.prompt.pictures = self.feedback.pictures = pictures
        self._clear.setVisible(isinstance(question, SketchFit))
        self._hint.setVisible(bool(question and question.hint))
        for made in self._judging:
            made.setVisible(player.judges)
        say(self.feedback, "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not isinstance(self.form, NumberAnswer):
            self._check()
        else:
            super().keyPressEvent(event)

    def tab_stops(self) -> list[QWidget]:
        parts = (part for box in (self.form, self._buttons) if box for part in box.findChildren(QWidget))
        return [
            part for part in parts if part.focusPolicy() & Qt.FocusPolicy.TabFocus and part.window() is self.window()
        ]

    def display(self, words: CardWords, player: LessonPlayer, *, dragging: bool) -> None:
        self.setVisible(player.asks)
        self.prompt.setText(words.prompt)
        self._explanation = words.explanation
        self._buttons.setVisible(player.is_open)
        if not (player.is_open and dragging):  # the card keeps its size during a drag in the panel under it
            say(styled(self.feedback, words.look), words.feedback)
        if self.form is not None:
            self.form.mark(words.verdict, answered=player.beat.answered_on is not None)

    def height_to_come(self, width: int) -> int:
        """How much more room it will take, once it is asked and answered."""
        if not self.prompt.text():
            return 0
        form = self.form.layout() if self.form else None
        parts = (
            self.prompt.heightForWidth(width),
            max(form.totalHeightForWidth(width), form.totalSizeHint().height() * (not form.hasHeightForWidth()))
            if form
            else -GAP,
            max(self.feedback.height_of(self._explanation, width), self._buttons.sizeHint().height()),
        )
        now = 0 if self.isHidden() else self.heightForWidth(width) + GAP
        return max(sum(parts) + 3 * GAP - now, 0)
