"""Playing a lesson in the window, with the user's own work set aside. The player decides; this carries it out."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from regviz.lessons import catalog
from regviz.lessons.checks import Judged
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.player import Key, LessonPlayer, Outcome, Turn
from regviz.ui.files.session import Session
from regviz.ui.lessons.card import LessonCard
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.workspace import Workspace


class Classroom(QObject):
    def __init__(self, store: Store, engine: Engine, session: Session, workspace: Workspace, canvas: QWidget) -> None:
        super().__init__(workspace)
        self._store, self._session, self._workspace, self._canvas = store, session, workspace, canvas
        self.player = LessonPlayer(Lesson("", ()))
        self.next_lesson: catalog.LessonEntry | None = None
        self.card = LessonCard(store, engine)
        self.card.setParent(workspace)
        self.card.hide()
        engine.add(self.card)
        self.card.pressed.connect(self.press)
        self.card.left.connect(self.leave)
        self.card.linked.connect(self._see)
        self.card.solved.connect(self._accept, Qt.ConnectionType.QueuedConnection)  # once the frame is made
        session.taken_back.connect(lambda: workspace.set_lead(None))

    @property
    def lesson(self) -> Lesson:
        return self.player.lesson

    @property
    def index(self) -> int:
        return self.player.index

    @property
    def step(self) -> Step:
        return self.player.step

    def open_built_in(self, slug: str) -> None:
        self.start(catalog.built_in(slug), catalog.following(slug))

    def start(self, lesson: Lesson, next_lesson: catalog.LessonEntry | None = None, index: int = 0) -> None:
        self._session.lend(lesson.title)
        self.next_lesson = next_lesson
        self._workspace.set_lead(self.card)
        self._take(LessonPlayer(lesson, next_lesson is not None).opened(index))

    def go(self, index: int) -> None:
        self._take(self.player.opened(index))

    def press(self, key: Key) -> None:
        self._store.settle()
        self._take(self.player.pressed(key, self._store.state, self.card.response))

    def leave(self) -> None:
        self._session.take_back()

    def _see(self, title: str) -> None:
        if (index := self.lesson.step_titled(title)) is not None:
            self.go(index)

    def _accept(self, attempt: Judged) -> None:
        state = self._store.state
        if state.staging.in_lesson and attempt == self.player.attempt(state, self.card.response):
            self.press(Key.SOLVED)

    def _take(self, turn: Turn) -> None:
        self.player = turn.player
        if turn.outcome is Outcome.OPENED:
            self.card.pose(turn.player, self.next_lesson)
            self._store.start_afresh(turn.state)
            self.card.follow_in_tab_order(self._canvas)
            self._canvas.setFocus()
            return
        self.card.follow(turn.player)
        self._store.advance("Show the answer", turn.state)
        if turn.outcome is Outcome.AT_THE_END:
            self._store.told.emit("That was the last step of this lesson.")
        elif turn.outcome is Outcome.FINISHED and self.next_lesson is not None:
            self.open_built_in(self.next_lesson.slug)
        elif turn.outcome is Outcome.FINISHED:
            self.leave()
