"""Tells a step that the app takes, which moves, from the user's own hand, which is followed at once."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from regviz.scene.state import State
from regviz.ui.state.store import Store

STEP_SECONDS = 0.28
FRAME = 16  # ms
ONE_FRAME = (FRAME + 1) / 1000  # seconds
_DRIFT_FRAME = 2 * FRAME  # it is slow, and may go on for a whole lecture
_MOST_POINTS = 300_000  # with more, the frames of a move would fight the fit for the interpreter


@dataclass(frozen=True)
class Move:
    started: float
    seconds: float
    steady: bool = False  # one of a run, which must not slow down in between

    @property
    def is_instant(self) -> bool:
        """One of a run that has a step for every frame, and so needs nothing in between."""
        return self.seconds <= ONE_FRAME

    def share(self, now: float) -> float:
        linear = min(max((now - self.started) / self.seconds, 0.0), 1.0)
        return linear if self.steady else linear * linear * (3 - 2 * linear)


class Moving(Protocol):
    def advance(self, now: float) -> bool:
        """Show this moment. False once it has arrived."""


class Motion(QObject):
    """The state is always the final one. Only the paint is on its way, so nothing ever waits for it."""

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self.enabled = True
        self.now = time.monotonic
        self._store, self._seen = store, store.state
        self._seconds = 0.0  # for whatever the last change of state redraws
        self._presented = True
        self._paced: float | None = None
        self._moving: set[Moving] = set()
        self._timer = QTimer(self, interval=FRAME, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self.drifts, self.drifted = True, 0.0  # seconds
        self._drifting: set[QWidget] = set()
        self._drift_timer = QTimer(self, interval=_DRIFT_FRAME, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._drift_timer.timeout.connect(self._drift)
        store.changed.connect(self._follow)

    @property
    def by_hand(self) -> bool:
        return self._store.gesture is not None or QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton

    @property
    def at_rest(self) -> bool:
        return not self._moving

    def begin(self) -> Move | None:
        """For a drawing that has just changed; None if it is to change at once."""
        moves = self.enabled and self._seconds > FRAME / 1000 and self._store.document.data.n <= _MOST_POINTS
        return Move(self.now(), self._seconds, self._seconds < STEP_SECONDS) if moves else None

    def drive(self, moving: Moving) -> None:
        self._moving.add(moving)
        if not self._timer.isActive():
            self._timer.start()

    def tick(self, now: float | None = None) -> None:
        now = self.now() if now is None else now
        self._moving = {moving for moving in self._moving if isValid(moving) and moving.advance(now)}
        if not self._moving:
            self._timer.stop()

    def keep_drifting(self, widget: QWidget) -> None:
        """Call while painting something that drifts. What is no longer painted therefore costs nothing."""
        if self.enabled and self.drifts:
            self._drifting.add(widget)
            if not self._drift_timer.isActive():
                self._drift_timer.start()

    def _drift(self) -> None:
        self.drifted += _DRIFT_FRAME / 1000
        widgets, self._drifting = self._drifting, set()
        for widget in filter(isValid, widgets):
            widget.update()

    def finish(self) -> None:
        self.tick(float("inf"))

    @contextmanager
    def paced(self, seconds: float) -> Iterator[None]:
        """For a step that is to take this long."""
        self._paced = seconds
        try:
            yield
        finally:
            self._paced = None

    def _follow(self) -> None:
        before, after, self._seen = self._seen, self._store.state, self._store.state
        if self._paced is not None:
            self._seconds = self._paced
        elif self.by_hand or before.pointer.before is not None or _is_direct(before, after):
            self._seconds = 0.0
            self.finish()
        elif before.document is not after.document or before.view is not after.view:
            self._seconds = STEP_SECONDS
        else:
            self._seconds *= not self._presented  # what the pointer alone changes is shown at once
            return
        self._presented = False

    def note_frame(self) -> None:
        self._presented = True


def _is_direct(before: State, after: State) -> bool:
    """The wheel, and points nudged by the keys."""
    if before.document is after.document:
        return before.view.ranges != after.view.ranges and before.staging is after.staging
    old, new = before.document, after.document
    return bool(len(after.pointer.selection)) and old.points is not new.points and old.data.n == new.data.n
