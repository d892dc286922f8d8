"""The one timer that plays: along the timeline while the pointer says so, or through a reel."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer

from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.stages import LastStage
from regviz.scene import playback
from regviz.scene.state import State
from regviz.scene.timeline import DESCENT, TRACKS, TRAINING
from regviz.ui.state.engine import Engine
from regviz.ui.state.motion import FRAME, ONE_FRAME, STEP_SECONDS, Motion
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store

_REVEAL_SECONDS = 1.4
_LONGEST_TICK = 100  # ms; after a stall it goes on from where it was


@dataclass(frozen=True, eq=False)
class Reel:
    """A slider's values, or a lesson's way to its next picture."""

    stops: int
    seconds: float
    show: Callable[[int], object]  # a stop, from 0
    ended: Callable[[], object] = lambda: None


class Clock(QObject, Presenter):
    watches = ("playing_to",)

    def __init__(self, store: Store, engine: Engine, motion: Motion, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._engine, self._motion = store, engine, motion
        self._timer = QTimer(self, interval=FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._elapsed = QElapsedTimer()
        self._owed = 0.0  # the part of a step that playing has earned
        self.last = 0  # of the track that the playhead is on
        self.reel: Reel | None = None
        self._stop = 0
        self._left: State | None = None  # as the reel left it
        store.changed.connect(self._yield_to_edits)

    @property
    def moves(self) -> bool:
        """Whether the user wants to see the way from one picture to the next."""
        return self._motion.enabled

    @property
    def played(self) -> float:
        """The seconds of the reel that have been shown."""
        return self.reel.seconds * self._stop / self.reel.stops if self.reel else 0.0

    def lingering(self) -> AbstractContextManager[None]:
        """For a step that makes a lesson's point, and has no slider to go along."""
        return self._motion.paced(_REVEAL_SECONDS)

    def play(self, reel: Reel) -> None:
        self.pause()
        self._store.point(playing_to=None)
        self.reel = reel
        self._start()
        self._show(reel, 0)

    def pause(self) -> None:
        """A reel stays where it is."""
        if (reel := self.reel) is not None:
            self.reel = None
            self._timer.stop()
            reel.ended()

    def finish(self) -> None:
        if self.reel is not None:
            self._show(self.reel, self.reel.stops - 1)

    def is_shown(self) -> bool:
        playing = self._store.pointer.playing_to is not None or self._timer.isActive()
        return self.reel is None and (playing or self._store.view.training_stage is not None)

    def wants(self, state: State) -> list[Query[Any]]:
        if state.view.timeline.track == TRAINING:
            return [LastStage(state.document.model, state.document.data)]
        if state.view.timeline.track != DESCENT:
            return []
        from regviz.queries.descent import Descent

        return [Descent.of(state.document, state.view)]

    def present(self, state: State, results: Results) -> None:
        if state.view.timeline.track == DESCENT:
            from regviz.queries.descent import Descent, last_step

            self.last = 0 if results.refusal() else last_step(results.value(Descent))
        elif state.view.timeline.track == TRAINING:
            self.last = results.value(LastStage) or 0
        else:
            self.last = playback.last_fold(state)
        if state.pointer.playing_to is None:
            self._timer.stop()
        elif not self._timer.isActive():
            self._start()

    def _start(self) -> None:
        self._owed = 0.0
        self._elapsed.start()
        self._timer.start()

    def _tick(self) -> None:
        seconds, timeline = min(self._elapsed.restart(), _LONGEST_TICK) / 1000, self._store.view.timeline
        if (reel := self.reel) is not None:
            if not self._engine.behind:  # every value that is shown gets its own fit
                steps, self._owed = divmod(self._owed + seconds * reel.stops / reel.seconds, 1)
                if steps:
                    self._show(reel, min(self._stop + int(steps), reel.stops - 1))
        elif timeline.track == TRAINING and self._engine.behind:
            return  # every stage that is shown gets its own fit
        elif timeline.track is not None:
            pace = TRACKS[timeline.track].pace(timeline.position, self.last)
            steps, self._owed = divmod(self._owed + pace * seconds, 1)
            with self._motion.paced(min(1 / pace, STEP_SECONDS)):
                self._store.become(playback.advanced(self._store.state, int(steps), self.last))
        else:
            self._store.point(playing_to=None)

    def _show(self, reel: Reel, stop: int) -> None:
        self._stop, self._left = stop, None
        with self._motion.paced(min(max(reel.seconds / reel.stops, ONE_FRAME), STEP_SECONDS)):
            reel.show(stop)
        self._left = self._store.state
        if stop == reel.stops - 1:
            self.pause()

    def _yield_to_edits(self) -> None:
        left, state = self._left, self._store.state
        if self.reel is not None and left is not None:
            edited = state.document is not left.document or state.view.timeline != left.view.timeline
            if edited or self._store.gesture is not None or state.pointer.playing_to is not None:
                self.pause()
