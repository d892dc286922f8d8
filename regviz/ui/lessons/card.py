"""A lesson's card: the way through its steps, the step's text, and its task."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QEvent, QSize, QTimer, Signal
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QSizePolicy, QWidget

from regviz.lessons import card
from regviz.lessons.card import CardWords
from regviz.lessons.checks import Response
from regviz.lessons.lesson import Lesson
from regviz.lessons.player import Key, LessonPlayer
from regviz.lessons.values import Filled, unfilled
from regviz.queries.query import Ask, Query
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
from regviz.ui.widgets.prose import Formulas, Prose


@dataclass(frozen=True)
class FilledMaths(Query[object]):
    """Formulas that quote values, which can be typeset only once those are known."""

    batch = True
    filled: Filled
    large_indices: bool

    def run(self, ask: Ask) -> object:
        return ask(Formulas((ask(self.filled),), self.large_indices))


class LessonCard(QFrame, Presenter):
    pressed = Signal(object)  # a key of the player
    solved = Signal(object)  # an attempt that the engine has found right
    linked = Signal(str)  # the title of a step
    left = Signal()
    resumed = Signal()
    worded = Signal()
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
        restart = self._restart = IconButton(
            "rotate-ccw", "Restart", lambda: press(Key.RESTART), with_keys("Set this step up afresh.", KEYS["RESTART"])
        )
        leave = IconButton(
            "x", "Leave the lesson", self.left.emit, with_keys("Leave, and get your own work back.", KEYS["LEAVE"])
        )
        self._lesson, self.title = LiveText("heading"), label(look="title", wrap=True)
        self.words, self._caption = Prose(look="lesson"), LiveText("heading")
        self.said = CardWords("", "", "")
        self.task = Task(store, press, self.linked.emit)
        self.task.edited.connect(lambda: engine.invalidate(self))
        named = {"back": self._back, "next": self._next, "restart": restart, "leave": leave, "text": self.words}
        for name, widget in named.items():
            widget.setObjectName(f"lesson-{name}")
        self._resume = button("Carry on", "Go to the step that you had reached.", self.resumed.emit)
        self._resume.setObjectName("lesson-resume")
        self._holding = self._on_stage = False
        self._way = (self._resume, self._next, self._back, restart, leave)
        self._page = holder(column(column(self._lesson, self.title, gap=0), self.words, self.task, None))
        self.scroller = scrolling(self._page)
        self.scroller.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._bar = row(
            self._caption, self._back, self._place, self._next, self._resume, None, restart, leave, gap=TIGHT
        )
        self._bar.insertSpacing(3, TIGHT)
        self._bar.setStretch(0, 1)
        self._caption.hide()
        self._foot_layout = column()
        self._foot = holder(self._foot_layout)
        self._layout = column(self._bar, self.scroller, self._foot, gap=TIGHT)
        self._layout.setStretch(1, 1)
        self._layout.setContentsMargins(PAD, GAP, PAD, GAP)
        self.setLayout(self._layout)
        self._page.installEventFilter(self)

    @property
    def response(self) -> Response:
        return self.task.form.response if self.task.form else ""

    def set_foot(self, foot: QWidget) -> None:
        """What stays in sight during homework."""
        self._foot_layout.addWidget(foot)

    def is_shown(self) -> bool:
        return self.isVisible()

    def set_on_stage(self, on_stage: bool) -> None:
        """There the clicker and the toolbar go back and forth, and the lesson's name takes the buttons' place."""
        self._on_stage = on_stage
        self._caption.setVisible(on_stage)
        self._offer_resuming()
        for widget in (self._lesson, self._back, self._next):
            widget.setVisible(not on_stage)

    def pose(self, player: LessonPlayer, next_lesson: str | None) -> None:
        """Set the card up for a step that has just been opened."""
        lesson = player.lesson
        for line in (self._lesson, self._caption):
            line.setText(lesson.title.upper())
        self._place.setText(
            "The end" if player.at_summary else f"{lesson.number_of(player.index)} of {len(lesson.starts)}"
        )
        self._foot.setVisible(not player.judges)
        if not player.judges and player.index == len(lesson.steps) - 1:
            caption, tip = "Finish", "Go on to hand in"
        elif not player.at_summary:
            caption, tip = "Next", "The next line or step"
        elif next_lesson is not None:
            caption, tip = "Next lesson", next_lesson
        else:
            caption, tip = "Finish", "Leave, and get your own work back"
        described(self._next, caption, with_keys(f"{tip}.", KEYS["NEXT"])).setText(caption)
        afresh = "Forget your answers, and start the lesson again." if player.at_summary else "Set this step up afresh."
        described(self._restart, "Restart", with_keys(afresh, KEYS["RESTART"]))
        self.words.pictures = lesson.pictures
        self.task.pose(player)
        self.scroller.verticalScrollBar().setValue(0)
        self.follow(player)
        self._offer_resuming()

    def _offer_resuming(self) -> None:
        player = self._player
        self._resume.setVisible(offered := not self._on_stage and player.index == 0 < player.resumes_at)
        if offered:
            self._resume.setText(f"Resume at {player.lesson.number_of(player.resumes_at)}")

    def hold_conclusion(self, holding: bool) -> None:
        """While the picture is on its way to the answer, the card does not yet say what it will show."""
        self._holding = holding
        self._engine.invalidate(self)

    def follow(self, player: LessonPlayer) -> None:
        self._player = player
        self._engine.invalidate(self)

    def wants(self, state: State) -> list[Query[Any]]:
        """Maths is typeset two steps ahead."""
        player, wanted = self._player, card.wants(self._player, state, self.response)
        steps = (*player.lesson.leading_to(player.index - player.at_summary), *player.lesson.steps[player.index :][:3])
        passages = (*(words for step in steps for words in step.all_words), player.lesson.recap)
        large = theme_of(self).large_indices
        maths = [Formulas((unfilled(words),), large) for words in dict.fromkeys(passages) if "$" in words]
        return [
            *wanted,
            *maths,
            *(FilledMaths(fill, large) for fill in wanted if isinstance(fill, Filled) and "$" in fill.passage),
        ]

    def present(self, state: State, results: Results) -> None:
        player, before = self._player, self.said
        words = self.said = card.card_words(player, state, results, self.response)
        self._set_roomy(not card.shares_column(state) and self.window().height() >= theme_of(self).px(500))
        self.title.setText(words.title)
        say(self.words, words.text)
        self.words.setEnabled(not words.outdated)
        held = self._holding and words.look == "shown"
        self.task.display(
            replace(words, feedback="") if held else words, player, dragging=state.pointer.before is not None
        )
        typeset = [passage.refresh() for passage in self.findChildren(Prose)]
        if any(typeset) or words != before:
            self.updateGeometry()  # it keeps room for words to come, which no label on show tells a layout of
        self._next.setDefault(not (player.is_open and player.judges))
        if (words.text, words.feedback) != (before.text, before.feedback) and words.title == before.title:
            QTimer.singleShot(0, self, self._show_newest)
        if words.solved is not None:
            self.solved.emit(words.solved)
        self.worded.emit()

    def _show_newest(self) -> None:
        newest = next((part for part in (self.task.feedback, self.task, self.words) if part.isVisible()), self.title)
        self.scroller.ensureVisible(0, newest.mapTo(self._page, newest.rect().bottomLeft()).y(), 0, 0)

    def _set_roomy(self, roomy: bool) -> None:
        """With the column to itself, the card's type is larger."""
        if self._page.property("roomy") != roomy:
            self._page.setProperty("roomy", roomy)
            for part in self._page.findChildren(QLabel):
                part.style().unpolish(part)
                part.style().polish(part)
                QApplication.sendEvent(part, QEvent(QEvent.Type.StyleChange))

    def hasHeightForWidth(self) -> bool:
        """The foot's would make layouts pass over the size hint."""
        return False

    def sizeHint(self) -> QSize:
        margins = self._layout.contentsMargins()
        width = self.contentsRect().width() - margins.left() - margins.right()
        width -= self.scroller.verticalScrollBar().sizeHint().width()  # or the bar, once there, would need itself
        frame = margins.top() + margins.bottom() + self._bar.sizeHint().height() + TIGHT + 4
        frame += 0 if self._foot.isHidden() else self._foot.heightForWidth(width) + TIGHT
        # Room for the lines and the answer to come, so that the panel below stays put.
        to_come = self.words.height_of(self.said.whole_text, width) - self.words.heightForWidth(width)
        return QSize(self.width(), frame + self._page.heightForWidth(width) + to_come + self.task.height_to_come(width))

    def eventFilter(self, _: object, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return False

    def follow_in_tab_order(self, widget: QWidget) -> None:
        """Tab goes from the widget to the answer, and on to the way through the steps."""
        for earlier, later in pairwise((widget, *self.task.tab_stops(), *self._way)):
            QWidget.setTabOrder(earlier, later)

    def take_focus(self) -> None:
        stops = (*self.task.tab_stops(), self._next, self._restart)  # a stage has no Next
        next((stop for stop in stops if stop.isVisible() and stop.isEnabled()), self).setFocus()
