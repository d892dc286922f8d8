"""The one timer that plays the timeline. It runs for just as long as the pointer says that something is playing."""

from typing import Any

from PySide6.QtCore import QElapsedTimer, QObject, QTimer

from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene import playback
from regviz.scene.state import State
from regviz.scene.timeline import DESCENT, TRACKS
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store

_TICK, _LONGEST_TICK = 25, 100  # ms; after a stall it goes on from where it was


class Clock(QObject, Presenter):
    watches = ("playing_to",)

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._timer, self._elapsed = QTimer(self, interval=_TICK), QElapsedTimer()
        self._timer.timeout.connect(self._tick)
        self._owed = 0.0  # the part of a step that playing has earned
        self._last = 0

    def is_shown(self) -> bool:
        return self._store.pointer.playing_to is not None or self._timer.isActive()

    def wants(self, state: State) -> list[Query[Any]]:
        if state.view.timeline.track != DESCENT:
            return []
        from regviz.queries.descent import Descent

        return [Descent.of(state.document, state.view)]

    def present(self, state: State, results: Results) -> None:
        if state.view.timeline.track == DESCENT:
            from regviz.queries.descent import Descent, last_step

            self._last = 0 if results.refusal() else last_step(results.value(Descent))
        else:
            self._last = playback.last_fold(state)
        if state.pointer.playing_to is None:
            self._timer.stop()
        elif not self._timer.isActive():
            self._owed = 0.0
            self._elapsed.start()
            self._timer.start()

    def _tick(self) -> None:
        timeline = self._store.view.timeline
        pace = TRACKS[timeline.track].pace(timeline.position, self._last) if timeline.track else 0.0
        steps, self._owed = divmod(self._owed + pace * min(self._elapsed.restart(), _LONGEST_TICK) / 1000, 1)
        self._store.become(playback.advanced(self._store.state, int(steps), self._last))
