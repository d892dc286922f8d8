"""A lesson's card: the way through its steps, the step's text, and its task."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QSize, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QSizePolicy, QWidget

from regviz.lessons.values import Filled, Snapshot, unfilled
from regviz.queries.query import Query
from regviz.scene.view import View
from regviz.ui.lessons.task import Task
from regviz.ui.lessons.tips import tip_for
from regviz.ui.state.engine import Engine
from regviz.ui.state.presenter import Presenter, Results
from regviz.ui.state.store import State, Store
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
from regviz.ui.workspace import shown_panels

if TYPE_CHECKING:
    from regviz.ui.lessons.classroom import Classroom


# The spaces of a short formula or a pair of coordinates, which must not end a line.
_UNBROKEN = re.compile(r" (?=[=−÷×>] )|(?<= [=−÷×>]) |(?<=\(\d,) ")


class LessonCard(QFrame, Presenter):
    watches = ("sketching", "dragged_from")

    def __init__(self, store: Store, engine: Engine, room: "Classroom") -> None:
        super().__init__()
        self.setObjectName("lesson-card")
        self.setProperty("surface", "card")
        self.setAccessibleName("Lesson")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._room = room
        self._back = IconButton(
            "chevron-left", "Back", lambda: room.go(room.index - 1), tip_for("step-back", "The step before.")
        )
        self._place = label(look="muted")
        self._next = button("Next", tip_for("step-next", "The next step."), room.onward)
        restart = IconButton("rotate-ccw", "Restart", room.restart, tip_for("step-restart", "Set this step up afresh."))
        leave = IconButton(
            "x", "Leave the lesson", room.leave, tip_for("leave-lesson", "Leave, and get your own work back.")
        )
        self._lesson, self.title = LiveText("heading"), label(look="title", wrap=True)
        self.words = label(look="lesson", wrap=True)
        self.task: Task = Task(store, room, lambda: engine.invalidate(self))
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
        self._gesture_seen = False
        store.changed.connect(lambda: self._follow_gesture(store, engine))

    def is_shown(self) -> bool:
        return self.isVisible()

    def show_step(self, *, answered: bool) -> None:
        room, count = self._room, len(self._room.lesson.steps)
        self._lesson.setText(room.lesson.title.upper())
        self.title.setText(room.step.title)
        self._place.setText(f"{room.index + 1} of {count}")
        self._back.setEnabled(room.index > 0)
        if room.index + 1 < count:
            caption, tip = "Next", "The next step"
        elif room.next_lesson is not None:
            caption, tip = "Next lesson", room.next_lesson.title
        else:
            caption, tip = "Finish", "Leave, and get your own work back"
        described(self._next, caption, tip_for("step-next", f"{tip}.")).setText(caption)
        say(self.words, unfilled(room.step.text))
        self.task.pose(room.step, answered=answered)
        self.scroller.verticalScrollBar().setValue(0)

    def wants(self, state: State) -> list[Query[Any]]:
        step = self._room.step
        opening = [Filled(passage, Snapshot(step.scene)) for passage in step.passages[:3]]
        requoted = [Filled(step.text, self.task.answered_on)] if self.task.answered_on else []
        return [*opening, *self.task.wants(state), *requoted]

    def present(self, state: State, results: Results) -> None:
        def filled(index: int) -> str:
            passage, value = (*self._room.step.passages, self._room.step.text)[index], results.value(Filled, index)
            known = value and results.query(Filled, index).passage == passage
            return _UNBROKEN.sub("\N{NBSP}", value if value and known else unfilled(passage))

        had_feedback = self.task.feedback.text()
        self.task.present(state, results, *map(filled, (1, 2, 3)))
        # Above a panel there is room for the text or for the explanation, but not for both.
        crowded = _shares_column(state.view)
        self._set_roomy(not crowded and self.window().height() >= theme_of(self).px(560))
        # Nor does the text stay if the answer has changed the numbers in it.
        say(self.words, "" if self.task.answered and (crowded or filled(4) != filled(0)) else filled(0))
        self._next.setDefault(not self.task.is_open)
        if self.task.feedback.text() not in ("", had_feedback):
            QTimer.singleShot(0, self, lambda: self.scroller.ensureWidgetVisible(self.task.feedback, 0, 0))

    def _set_roomy(self, roomy: bool) -> None:
        """With the column to itself, the card's type is larger."""
        if self._page.property("roomy") != roomy:
            self._page.setProperty("roomy", roomy)
            for part in self._page.findChildren(QLabel):
                part.style().unpolish(part)
                part.style().polish(part)
                QApplication.sendEvent(part, QEvent(QEvent.Type.StyleChange))

    def _follow_gesture(self, store: Store, engine: Engine) -> None:
        """A task is judged when a drag ends, though letting go changes nothing in the scene."""
        if self._gesture_seen and store.gesture is None:
            engine.invalidate(self)
        self._gesture_seen = store.gesture is not None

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


def _shares_column(view: View) -> bool:
    return bool(panels := shown_panels(view)) and view.maximised not in panels
