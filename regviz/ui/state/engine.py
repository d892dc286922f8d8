"""Turns changes of state into frames: collects queries, runs them in three lanes, and presents the results."""

import sys
import threading
import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from regviz.queries.query import Answer, Answers, Query
from regviz.queries.results import Results, Slot, in_slots
from regviz.scene.state import State
from regviz.ui.state import collector
from regviz.ui.state.lanes import Lane, Request, giving_way
from regviz.ui.state.presenter import Presenter
from regviz.ui.state.store import Store, same

CANCELLED = "Cancelled."
_FRAME_WAIT = 0.02  # quick results join the frame that asked for them, so nothing flickers or paints twice
_MOST_POINTS_IN_A_FRAME = 300_000
_OVERDUE = 0.12
_SLOW = 0.5


@dataclass(eq=False)
class _Seat:
    presenter: Presenter
    seen: State | None = None
    wanted: dict[Slot, Query[Any]] = field(default_factory=dict)
    answers: dict[Slot, Answer] = field(default_factory=dict)
    dirty: bool = False
    waiting_since: float | None = None
    overdue: bool = False

    def missing(self) -> Sequence[tuple[Slot, Query[Any]]]:
        if not self.wanted:
            return ()
        return [(s, q) for s, q in self.wanted.items() if not (s in self.answers and self.answers[s].answers(q))]


class Engine(QObject):
    progressed = Signal(object)  # the share done of slow work, or None when there is none
    presented = Signal()
    _delivered = Signal()

    def __init__(self, store: Store, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.answers = Answers()
        self._store = store
        self._seats: list[_Seat] = []
        self._era: Hashable = None
        self._closed = False
        self._batch_held = self._is_large = False
        self._frame_done = threading.Event()
        self._frame_done.set()
        self._live, self._trailing, self._batch = self._new_lanes()
        self._frame = QTimer(self, singleShot=True, interval=0)
        self._frame.timeout.connect(self.refresh)
        self._painted = QTimer(self, singleShot=True, interval=1)
        self._painted.timeout.connect(self._frame_done.set)
        self._watch = QTimer(self, interval=60)  # runs only while a lane is busy
        self._watch.timeout.connect(self._watch_work)
        self._delivered.connect(self._take_delivery, Qt.ConnectionType.QueuedConnection)
        store.changed.connect(self.schedule)

    def add(self, presenter: Presenter) -> None:
        """Presenters are served in the order in which they were added."""
        self._seats.append(_Seat(presenter))
        self.schedule()

    def schedule(self) -> None:
        if not self._closed and not self._frame.isActive():
            self._frame.start()
            if self._is_large:  # controls are rebuilt before the frame begins
                self._frame_done.clear()

    def hold_batch(self, holding: bool) -> None:
        """Slow work can wait for the first paint, from which it would take the interpreter."""
        self._batch_held = holding
        self.schedule()

    def _take_delivery(self) -> None:
        """A quick answer has joined the frame that asked for it, and needs no other."""
        awaited = not self._batch_held and any(seat.missing() for seat in self._seats)
        if awaited or any(lane.deliveries for lane in self._lanes):
            self.schedule()
        elif not self._closed:
            self._watch_work()

    def invalidate(self, presenter: Presenter | None = None) -> None:
        """Present again, though the state is unchanged."""
        for seat in self._seats:
            if presenter in (None, seat.presenter):
                seat.seen = None
        self.schedule()

    @property
    def idle(self) -> bool:
        working = any(lane.busy or lane.deliveries for lane in self._lanes)
        return not (working or self._frame.isActive() or self._watch.isActive())

    @property
    def behind(self) -> bool:
        """Whether the canvas has yet to show the state."""
        return self._live.busy or bool(self._live.deliveries) or self._frame.isActive()

    @property
    def has_cancelled(self) -> bool:
        return any(answer.refusal is CANCELLED for seat in self._seats for answer in seat.answers.values())

    def cancel_work(self) -> None:
        for seat in self._seats:
            for slot, query in seat.missing():
                seat.answers[slot], seat.dirty = Answer(query, refusal=CANCELLED), True
        for lane in self._lanes:
            lane.cancel()
        self.schedule()

    def resume_work(self) -> None:
        for seat in self._seats:
            seat.answers = {slot: a for slot, a in seat.answers.items() if a.refusal is not CANCELLED}
        self.invalidate()

    def reopen(self) -> None:
        if self._closed:
            self._closed, (self._live, self._trailing, self._batch) = False, self._new_lanes()

    def _new_lanes(self) -> tuple[Lane, Lane, Lane]:
        lane = partial(Lane, self.answers, self._delivered.emit)
        after_frames, after_large_frames = giving_way(self._frame_done, 0.016), giving_way(self._frame_done, 0.05)

        def unless_awaited() -> None:
            if self._is_large:
                after_large_frames()

        live = lane(unless_awaited, draws_the_curve=True)

        def after_the_curve() -> None:
            live.wait(1.0)
            after_frames()

        return live, lane(after_the_curve), lane(giving_way(self._frame_done, 0.05))

    @property
    def _lanes(self) -> tuple[Lane, ...]:
        return self._live, self._trailing, self._batch

    def _lane_for(self, query: Query[Any]) -> Lane:
        return self._batch if query.batch else self._trailing if query.trails else self._live

    def close(self) -> None:
        self._closed = True
        for timer in (self._frame, self._painted, self._watch):
            timer.stop()
        self._frame_done.set()
        for lane in self._lanes:
            lane.stop()
        self.answers = Answers()  # a script's closed window lives on, and must not keep a full cache

    def refresh(self) -> None:
        self._frame.stop()
        if self._closed:
            return
        state = self._store.state
        self._frame_done.clear()
        self._painted.start()
        data = state.document.data
        self._is_large = data.n > _MOST_POINTS_IN_A_FRAME
        if (era := (data.variables, data.design, state.document.origin.title, state.view.axes)) != self._era:
            self._era = era  # answers about other columns must not stand in
            for seat in self._seats:
                seat.answers, seat.seen = {}, None
        asked_anew = [self._ask(seat, state) for seat in self._seats]
        self._collect()
        quick = self._live.last_duration < 2 * _FRAME_WAIT and not self._is_large
        worth_waiting = quick and any(asked_anew) and not self._live.busy
        self._order(self._live)
        if worth_waiting:
            self._live.wait(_FRAME_WAIT)
            self._collect()
        self._order(self._trailing)
        if not self._batch_held:
            self._order(self._batch)
        for seat in list(self._seats):
            if seat.dirty:
                self._present(seat, state)
        self._watch_work()
        self.presented.emit()

    def _ask(self, seat: _Seat, state: State) -> bool:
        presenter, seen = seat.presenter, seat.seen
        if not presenter.is_shown():
            if seen is not None or seat.wanted:
                seat.seen, seat.wanted, seat.answers, seat.dirty, seat.waiting_since = None, {}, {}, False, None
            return False
        if (
            seen is not None
            and seen.document is state.document
            and seen.view is state.view
            and seen.staging is state.staging
            and all(same(getattr(seen.pointer, f), getattr(state.pointer, f)) for f in presenter.watches)
        ):
            return False
        seat.seen, seat.dirty, seat.wanted = state, True, {}
        try:
            seat.wanted = in_slots(presenter.wants(state))
        except Exception as fault:
            _report(fault)
        seat.answers = {slot: answer for slot, answer in seat.answers.items() if slot in seat.wanted}
        for slot, query in seat.missing():
            if known := self.answers.known(query):
                seat.answers[slot] = known
        return True

    def _order(self, lane: Lane) -> None:
        requests: list[Request] = [
            ((seat, slot, self._era), query)
            for seat in self._seats
            for slot, query in seat.missing()
            if self._lane_for(query) is lane
        ]
        lane.in_gesture = self._store.gesture is not None
        lane.order(requests)

    def _collect(self) -> None:
        for lane in self._lanes:
            while lane.deliveries:
                asker, answer, fault = lane.deliveries.popleft()
                assert isinstance(asker, tuple)
                seat, slot, era = asker
                if fault is not None:
                    _report(fault)
                if era == self._era and slot in dict(seat.missing()):
                    seat.answers[slot], seat.dirty = answer, True
                    seat.waiting_since = None if len(seat.missing()) in (0, len(seat.wanted)) else seat.waiting_since

    def _present(self, seat: _Seat, state: State) -> None:
        seat.dirty = False
        seat.waiting_since = (seat.waiting_since or time.monotonic()) if seat.missing() else None
        try:
            seat.presenter.present(state, Results(seat.wanted, seat.answers))
        except Exception as fault:  # one broken panel must not take the canvas with it
            _report(fault)

    def _watch_work(self) -> None:
        now = time.monotonic()
        for seat in self._seats:
            overdue = seat.waiting_since is not None and now - seat.waiting_since > _OVERDUE
            if overdue != seat.overdue:
                seat.overdue = overdue
                seat.presenter.set_overdue(overdue)
        busy = [lane for lane in self._lanes if lane.busy]
        self.progressed.emit(next((lane.progress for lane in busy if 0 < lane.busy_since < now - _SLOW), None))
        collector.keep_up()
        if not busy:
            self._watch.stop()
        elif not self._watch.isActive():
            self._watch.start()


def _report(fault: Exception) -> None:
    sys.excepthook(type(fault), fault, fault.__traceback__)
