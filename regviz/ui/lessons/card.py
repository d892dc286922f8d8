"""A lesson's card: the way through its steps, the step's text, and its task."""

from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, QSize, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QSizePolicy, QWidget

from regviz.lessons import card
from regviz.lessons.catalog import LessonEntry
from regviz.lessons.checks import Response
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import Key, LessonPlayer
from regviz.lessons.values import unfilled
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State
from regviz.ui.lessons.keys import KEYS
from regviz.ui.lessons.task import Task
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store
from regviz.ui.theme import GAP, PAD, TIGHT, theme_of
from regviz.ui.widgets.controls import (
    IconButton,
    LiveText,
    button,
    column,
    described,
    holder,
    label,
    row,
    say,
    scrolling,
)
from regviz.ui.widgets.keys import with_keys


class LessonCard(QFrame, Presenter):
    pressed = Signal(object)  # a key of the player
    solved = Signal(object)  # an attempt that the engine has found right
    linked = Signal(str)  # the title of a step
    left = Signal()
    watches = ("before",)

    def __init__(self, store: Store, engine: Engine) -> None:
        super().__init__()
        self.setObjectName("lesson-card")
        self.setProperty("surface", "card")
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._engine, self._player = engine, LessonPlayer(Lesson("", ()))
        press = self.pressed.emit
        self._back = IconButton(
            "chevron-left", "Back", lambda: press(Key.PREVIOUS), with_keys("The step before.", KEYS["PREVIOUS"])
        )
        self._place = label(look="muted")
        self._next = button("Next", "", lambda: press(Key.NEXT))
        restart = IconButton(
            "rotate-ccw", "Restart", lambda: press(Key.RESTART), with_keys("Set this step up afresh.", KEYS["RESTART"])
        )
        leave = IconButton(
            "x", "Leave the lesson", self.left.emit, with_keys("Leave, and get your own work back.", KEYS["LEAVE"])
        )
        self._lesson, self.title = LiveText("heading"), label(look="title", wrap=True)
        self.words = label(look="lesson", wrap=True)
        self.task = Task(store, press, self.linked.emit)
        self.task.edited.connect(lambda: engine.invalidate(self))
        named = {"back": self._back, "next": self._next, "restart": restart, "leave": leave, "text": self.words}
        for name, widget in named.items():
            widget.setObjectName(f"lesson-{name}")
        self._way = (self._next, self._back, restart, leave)
        self._page = holder(column(column(self._lesson, self.title, gap=0), self.words, self.task, None))
        self.scroller = scrolling(self._page)
        self.scroller.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._bar = row(self._back, self._place, self._next, None, restart, leave, gap=TIGHT)
        self._bar.insertSpacing(2, TIGHT)
        self._layout = column(self._bar, self.scroller, gap=TIGHT)
        self._layout.setStretch(1, 1)
        self._layout.setContentsMargins(PAD, GAP, PAD, GAP)
        self.setLayout(self._layout)
        self._page.installEventFilter(self)

    @property
    def response(self) -> Response:
        return self.task.form.response if self.task.form else ""

    def is_shown(self) -> bool:
        return self.isVisible()

    def pose(self, player: LessonPlayer, next_lesson: LessonEntry | None) -> None:
        """Set the card up for a step that has just been opened."""
        step, count = player.step, len(player.lesson.steps)
        self._lesson.setText(player.lesson.title.upper())
        self.title.setText(step.title)
        self._place.setText(f"{player.index + 1} of {count}")
        self._back.setEnabled(player.index > 0)
        if player.index + 1 < count:
            caption, tip = "Next", "The next step"
        elif next_lesson is not None:
            caption, tip = "Next lesson", next_lesson.title
        else:
            caption, tip = "Finish", "Leave, and get your own work back"
        described(self._next, caption, with_keys(f"{tip}.", KEYS["NEXT"])).setText(caption)
        say(self.words, unfilled(step.text))
        self.task.pose(step.question)
        self.scroller.verticalScrollBar().setValue(0)
        self.follow(player)

    def follow(self, player: LessonPlayer) -> None:
        self._player = player
        if player.answered_on is not None and self.task.form is not None:
            self.task.form.show_answer()
        self._engine.invalidate(self)

    def wants(self, state: State) -> list[Query[Any]]:
        return card.wants(self._player, state, self.response)

    def present(self, state: State, results: Results) -> None:
        player, had_feedback = self._player, self.task.feedback.text()
        words = card.card_words(player, state, results, self.response)
        self.task.display(words, is_open=player.is_open, dragging=state.pointer.before is not None)
        self._set_roomy(not card.shares_column(state) and self.window().height() >= theme_of(self).px(560))
        say(self.words, words.text)
        self._next.setDefault(not player.is_open)
        if self.task.feedback.text() not in ("", had_feedback):
            QTimer.singleShot(0, self, lambda: self.scroller.ensureWidgetVisible(self.task.feedback, 0, 0))
        if words.solved is not None:
            self.solved.emit(words.solved)

    def _set_roomy(self, roomy: bool) -> None:
        """With the column to itself, the card's type is larger."""
        if self._page.property("roomy") != roomy:
            self._page.setProperty("roomy", roomy)
            for part in self._page.findChildren(QLabel):
                part.style().unpolish(part)
                part.style().polish(part)
                QApplication.sendEvent(part, QEvent(QEvent.Type.StyleChange))

    def sizeHint(self) -> QSize:
        margins = self._layout.contentsMargins()
        width = self.contentsRect().width() - margins.left() - margins.right()
        width -= self.scroller.verticalScrollBar().sizeHint().width()  # or the bar, once there, would need itself
        frame = margins.top() + margins.bottom() + self._bar.sizeHint().height() + TIGHT + 4
        return QSize(self.width(), frame + self._page.heightForWidth(width))

    def eventFilter(self, _: object, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return False

    def follow_in_tab_order(self, widget: QWidget) -> None:
        """Tab goes from the widget to the answer, and on to the way through the steps."""
        for earlier, later in pairwise((widget, *self.task.tab_stops(), *self._way)):
            QWidget.setTabOrder(earlier, later)

    def take_focus(self) -> None:
        next(stop for stop in (*self.task.tab_stops(), self._next) if stop.isVisible() and stop.isEnabled()).setFocus()
