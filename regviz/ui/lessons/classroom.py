"""Playing lessons in the window, with the user's own work set aside. The player decides; this carries it out."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from regviz.lessons.checks import Judged
from regviz.lessons.lesson import Lesson, Step
from regviz.lessons.player import Key, LessonPlayer, Outcome, Turn
from regviz.lessons.playlists import Playlist, from_slug
from regviz.scene.glide import Glide, glide
from regviz.ui.files.session import Session
from regviz.ui.lessons.card import LessonCard
from regviz.ui.lessons.notes import SpeakerNotes
from regviz.ui.lessons.register import Register
from regviz.ui.projector.projector import Projector
from regviz.ui.state.clock import Clock, Reel
from regviz.ui.state.engine import Engine
from regviz.ui.state.store import Store
from regviz.ui.workspace import Workspace

_WATCHED = 0.6  # seconds. A click that comes sooner is skipping ahead


class Classroom(QObject):
    turned = Signal()  # to another step
    finished = Signal()  # Next was pressed on the last step of homework

    def __init__(
        self,
        store: Store,
        engine: Engine,
        session: Session,
        workspace: Workspace,
        canvas: QWidget,
        projector: Projector,
        clock: Clock,
    ) -> None:
        super().__init__(workspace)
        self._store, self._session, self._workspace, self._canvas = store, session, workspace, canvas
        self._engine, self._projector, self._clock = engine, projector, clock
        self.playlist, self.place = Playlist("", ()), 0
        self.player = LessonPlayer(Lesson("", ()))
        self._played: dict[int, LessonPlayer] = {}  # the playlist's other lessons, as they were left
        self._gliding: Reel | None = None
        self.register = self._notebook = Register(self.work, self)
        self.may_restart: Callable[[], bool] = lambda: True  # a step of homework
        self.register.failed.connect(store.told)
        self.card = LessonCard(store, engine)
        self.card.setParent(workspace)
        self.card.hide()
        engine.add(self.card)
        self.card.pressed.connect(self.press)
        self.card.left.connect(self.leave)
        self.card.linked.connect(self._see)
        self.card.resumed.connect(lambda: self.go(self.player.resumes_at))
        self.card.solved.connect(self._accept, Qt.ConnectionType.QueuedConnection)  # once the frame is made
        self.card.task.edited.connect(self._note_change)
        self.card.worded.connect(self._brief_speaker)
        store.changed.connect(self._note_change)
        session.taking_back.connect(self._put_away)
        session.closed.connect(lambda: self.register.flush())
        projector.toggled.connect(self._follow_projector)

    @property
    def lesson(self) -> Lesson:
        return self.player.lesson

    @property
    def index(self) -> int:
        return self.player.index

    @property
    def step(self) -> Step:
        return self.player.step

    @property
    def next_title(self) -> str | None:
        """Of the lesson after this one."""
        return self.playlist.title_of(self.place + 1) if self.place + 1 < len(self.playlist.items) else None

    @cached_property
    def notes(self) -> SpeakerNotes:
        return SpeakerNotes(self._canvas.window(), self.press)

    def open_built_in(self, slug: str) -> None:
        """A lesson or a playlist."""
        self.play(*from_slug(slug))

    def try_out(self, lesson: Lesson, index: int = 0) -> None:
        """With nothing read from the student's progress, and nothing added to it."""
        self.play(Playlist("", (lesson,)), recorded=False)
        if index:
            self.go(index)

    def play(self, playlist: Playlist, place: int = 0, *, recorded: bool = True) -> None:
        lesson = playlist.lesson(place)
        self._put_away()
        self.playlist, self.place, self._played = playlist, place, {}
        self.register.begin(recorded=recorded, for_class=self._projector.active)
        self._enter(LessonPlayer(lesson, self.register.open(lesson)).opened(0))
        self._follow_projector(self._projector.active)

    def sit(self, player: LessonPlayer, index: int, register: Register) -> None:
        """Homework, which has a register of its own."""
        self._put_away()
        self.playlist, self.place, self._played, self.register = Playlist("", (player.lesson,)), 0, {}, register
        self._enter(player.opened(index))
        self._follow_projector(self._projector.active)

    def go(self, index: int) -> None:
        self._settle()
        self._take(self.player.leaving(self._store.state, self.card.response).opened(index))

    def press(self, key: Key) -> None:
        """It never waits for a picture that is still on its way."""
        cuts_short = key is Key.FORWARD and self._is_gliding and self._clock.played > _WATCHED
        self._settle()
        if cuts_short:  # or the class would never see the result, nor read what it means
            return
        if key is Key.RESTART and not (self.player.judges or self.may_restart()):
            return
        turn = self.player.pressed(key, self._store.state, self.card.response)
        if key is Key.RESTART:
            self.register.forget(range(len(self.lesson.steps)) if self.player.at_summary else [self.index])
        if turn.outcome is Outcome.PAST_THE_END and not self.player.judges:
            self.finished.emit()
        elif turn.outcome is Outcome.PAST_THE_END and self.next_title is None and key is Key.NEXT:
            self.leave()
        elif turn.outcome in (Outcome.PAST_THE_END, Outcome.BEFORE_THE_START):
            self._change_lesson(1 if turn.outcome is Outcome.PAST_THE_END else -1)
        else:
            self._take(turn)

    def start_afresh(self) -> None:
        """Forget the answers to this lesson."""
        self._settle()
        self.register.forget(range(len(self.lesson.steps)))
        self._take(LessonPlayer(self.lesson).opened(0))

    def leave(self) -> None:
        self._session.take_back()

    @property
    def _is_gliding(self) -> bool:
        return self._gliding is not None and self._clock.reel is self._gliding

    def _settle(self) -> None:
        self._store.settle()
        (self._clock.finish if self._is_gliding else self._clock.pause)()

    def work(self) -> LessonPlayer | None:
        state = self._store.state
        return self.player.leaving(state, self.card.response) if state.staging.in_lesson else None

    def _note_change(self) -> None:
        if self._store.state.staging.in_lesson:
            self.register.note_change()

    def _put_away(self) -> None:
        if self._store.state.staging.in_lesson:
            self._settle()
            self.register.close()
            self.register, self._session.saving_instead = self._notebook, None
            self._workspace.set_lead(None)
            self._follow_projector(False)

    def _change_lesson(self, direction: int) -> None:
        if not 0 <= (place := self.place + direction) < len(self.playlist.items):
            if direction > 0 and not self._projector.active:  # a clicker does not leave the last lesson
                self._store.told.emit("That was the end of this lesson.")
            return
        if direction < 0 and not self.playlist.title and place not in self._played:  # a lesson that was opened alone
            return
        self._played[self.place] = self.player.leaving(self._store.state, self.card.response)
        self.register.close()
        known = self._played.get(place)
        lesson, self.place = known.lesson if known else self.playlist.lesson(place), place
        saved = self.register.open(lesson, known.efforts if known else None)
        self._enter((known or LessonPlayer(lesson, saved)).opened(0 if direction > 0 else len(lesson.steps)))

    def _enter(self, turn: Turn) -> None:
        self._session.lend(turn.player.lesson.title)
        self._workspace.set_lead(self.card)
        self._take(replace(turn, glides=False))

    def _see(self, title: str) -> None:
        if (index := self.lesson.step_titled(title)) is not None:
            self.go(index)

    def _accept(self, attempt: Judged) -> None:
        state, beat = self._store.state, self.player.beat
        current = beat.checked if beat.answered_on else self.player.attempt(state, self.card.response)
        gliding = self._is_gliding
        if state.staging.in_lesson and attempt == current and not (gliding and self.player.is_open):
            if not gliding:  # a slider that is playing stops at the answer
                self._clock.pause()
            self._take(self.player.pressed(Key.SOLVED, state, self.card.response))

    def _take(self, turn: Turn) -> None:
        before, self.player = self._store.state, turn.player
        way = glide(before, turn.state) if turn.glides and self._clock.moves else None
        with self._clock.lingering() if turn.glides and way is None else nullcontext():
            if turn.outcome is Outcome.OPENED:
                self.card.pose(turn.player, self.next_title)
                self._store.start_afresh(turn.state)
                self.card.follow_in_tab_order(self._canvas)
                self._canvas.setFocus()
            else:
                self.card.follow(turn.player)
                self._store.advance("Show the answer", turn.state)
        self.register.note_change()
        if turn.outcome is Outcome.OPENED:
            self.turned.emit()
        if way is not None:
            self._glide(way)

    def _glide(self, way: Glide) -> None:
        def show(stop: int) -> None:
            state = way.state_at(stop)
            self._store.put(state.document, replace(self._store.view, timeline=state.view.timeline))

        self._gliding = Reel(way.stops, way.seconds, show, lambda: self.card.hold_conclusion(False))
        self._clock.pause()
        self.card.hold_conclusion(True)
        self._clock.play(self._gliding)

    def _follow_projector(self, presenting: bool) -> None:
        in_lesson = self._store.state.staging.in_lesson
        self.card.set_on_stage(self._projector.active)
        if presenting and in_lesson:
            self._set_old_answers_aside()
            self.notes.open_beside()
            self._engine.invalidate(self.card)
        elif "notes" in vars(self):
            self.notes.hide()

    def _set_old_answers_aside(self) -> None:
        """A class must not be shown what was answered another day."""
        if old := self.register.give_to_class():
            self._played, player = {}, self.player
            efforts, left = (
                {i: kept for i, kept in part.items() if i not in old} for part in (player.efforts, player.left)
            )
            self.player = replace(player, efforts=efforts, left=left)  # type: ignore[arg-type]
            if self.index in old:
                self._take(self.player.opened(self.index))

    def _brief_speaker(self) -> None:
        if "notes" in vars(self) and self.notes.isVisible():
            self.notes.brief(self.player, self._store.state, self.card.said, self.next_title)
