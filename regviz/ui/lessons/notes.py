"""The speaker's own screen: the step's notes, its answer, what the next click does, and the time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QElapsedTimer, Qt, QTime, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QDialog, QWidget

from regviz.lessons.card import CardWords
from regviz.lessons.player import Key, LessonPlayer, Outcome
from regviz.scene.state import State
from regviz.ui.theme import PAD
from regviz.ui.widgets.controls import LiveText, button, column, holder, label, row, say, scrolling
from regviz.ui.widgets.prose import Prose

_CLICKER = ("forward", "back", "blank", "present", "escape")


class SpeakerNotes(QDialog):
    """It never opens on the stage's screen, and never takes the clicker's keys away from the stage."""

    def __init__(self, window: QWidget, press: Callable[[Key], None]) -> None:
        super().__init__(window)
        self._stage = window
        self.setWindowTitle("Speaker notes")
        self.setObjectName("speaker-notes")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.addActions([action for action in window.actions() if action.objectName() in _CLICKER])
        self.title, self.coming, self._time = LiveText("title"), label(look="prompt", wrap=True), label(look="muted")
        self.words, self.answer = Prose(look="lesson"), Prose(look="shown")
        back = button("Back", "Undo the last click.", partial(press, Key.BACK))
        forward = button("Next click", "What the clicker would do.", partial(press, Key.FORWARD), "primary")
        swap = button("Swap screens", "Put the stage on this screen, and the notes on that one.", self._swap)
        page = scrolling(holder(column(self.words, self.answer, None)))
        self.setLayout(
            column(row(self.title, self._time), page, self.coming, row(swap, None, back, forward), margin=PAD)
        )
        self._elapsed, self._timer = QElapsedTimer(), QTimer(self, interval=1000)
        self._timer.timeout.connect(self._tell_time)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.screenRemoved.connect(self.hide)  # or the system would move it onto the stage

    def open_beside(self) -> None:
        if self.isHidden():
            stage = self._stage.screen()
            others = (s for s in QGuiApplication.screens() if not s.geometry().intersects(stage.geometry()))
            if (screen := next(others, None)) is not None:
                self._elapsed.start()
                self._timer.start()
                self._tell_time()
                self._move_to(screen)

    def brief(self, player: LessonPlayer, state: State, words: CardWords, next_lesson: str | None) -> None:
        lesson = player.lesson
        number = "" if player.at_summary else f"{lesson.number_of(player.index)} of {len(lesson.starts)}  ·  "
        parts = () if player.at_summary else lesson.leading_to(player.index)
        self.title.setText(number + words.title)
        self.words.pictures = self.answer.pictures = lesson.pictures
        self.words.setText("\n\n".join(part.notes for part in parts if part.notes) or words.whole_text)
        say(self.answer, words.explanation and f"**Answer.** {words.explanation}")
        for passage in (self.words, self.answer):
            passage.refresh()
        self.coming.setText(f"Next click: {_coming(player, state, next_lesson)}")

    def hideEvent(self, _: object) -> None:
        self._timer.stop()

    def _move_to(self, screen: QScreen) -> None:
        room = screen.availableGeometry()
        self.setScreen(screen)
        self.setGeometry(
            room.adjusted(room.width() // 10, room.height() // 10, -room.width() // 10, -room.height() // 10)
        )
        self.show()
        self._stage.activateWindow()

    def _swap(self) -> None:
        stage, own = self._stage.screen(), self.screen()
        self.hide()
        self._stage.windowHandle().setScreen(own)
        self._stage.setGeometry(own.geometry())
        self._stage.showFullScreen()
        self._timer.start()
        self._move_to(stage)

    def _tell_time(self) -> None:
        minutes, seconds = divmod(self._elapsed.elapsed() // 1000, 60)
        self._time.setText(f"{minutes}:{seconds:02} so far  ·  {QTime.currentTime().toString('HH:mm')}")


def _coming(player: LessonPlayer, state: State, next_lesson: str | None) -> str:
    turn = player.pressed(Key.FORWARD, state)
    after, beat = turn.player, turn.player.beat
    if turn.outcome is Outcome.PAST_THE_END:
        return f"the lesson “{next_lesson}”" if next_lesson else "nothing; this is the end"
    if after.at_summary:
        return "the summary"
    if turn.outcome is Outcome.OPENED and not after.step.continues:
        return f"the step “{after.step.title}”"
    if turn.outcome is Outcome.OPENED or beat.pause != player.beat.pause:
        return "the question" if after.asks else "more of this step"
    if beat.answered_on is not player.beat.answered_on:
        return "the answer"
    if (fold := turn.state.view.fold) != state.view.fold:
        return "all the folds" if fold is None else f"fold {fold + 1}"
    return "the reveal"
