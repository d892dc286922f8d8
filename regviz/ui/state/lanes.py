"""A lane is a worker thread that answers queries. It keeps only the newest waiting order."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from regviz.queries.query import Answer, Answers, Query
from regviz.ui.state import collector
from regviz.work import Cancelled, Job

Request = tuple[Hashable, Query[Any]]  # who asks, and what
Delivery = tuple[Hashable, Answer, Exception | None]

# Overtaken work that is younger than this is finished and shown, which keeps a drag live.
_PATIENCE = 0.25
_TURN = 0.01


def giving_way(frame_done: threading.Event, longest: float) -> Callable[[], None]:
    """A pause while a frame is being made. After the longest, work has a turn, so that frames cannot starve it."""
    turn_ends = 0.0

    def pause() -> None:
        nonlocal turn_ends
        if not frame_done.is_set() and time.monotonic() > turn_ends and not frame_done.wait(longest):
            turn_ends = time.monotonic() + _TURN

    return pause


class Lane:
    def __init__(
        self, answers: Answers, notify: Callable[[], None], pause: Callable[[], None], *, draws_the_curve: bool = False
    ) -> None:
        self.deliveries: deque[Delivery] = deque()
        self.in_gesture = False
        self._answers, self._notify, self._pause, self._draws_the_curve = answers, notify, pause, draws_the_curve
        self._condition = threading.Condition()
        self._waiting: Sequence[Request] = ()
        self._wanted: frozenset[Query[Any]] = frozenset()
        self._running: tuple[Query[Any], Job] | None = None
        self._working = self._stopped = self._leading = False
        self._started = self.busy_since = self.last_duration = 0.0
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        with self._condition:
            return self._working or bool(self._waiting)

    @property
    def progress(self) -> float:
        running = self._running
        return running[1].progress if running else 0.0

    def order(self, requests: Sequence[Request]) -> None:
        """Say what is wanted now, most urgent first."""
        with self._condition:
            if not (self._working or self._waiting):
                self.busy_since = time.monotonic()
            self._waiting, self._wanted = requests, frozenset(query for _, query in requests)
            if requests:
                collector.hold(self)
            elif not self._working:
                collector.release(self)
            if requests and self._thread is None:
                self._thread = threading.Thread(target=self._serve, name="regviz-lane", daemon=True)
                self._thread.start()
            self._condition.notify_all()

    def wait(self, seconds: float) -> None:
        with self._condition:
            self._condition.wait_for(lambda: not (self._working or self._waiting), seconds)

    def cancel(self) -> None:
        self.order(())
        if running := self._running:
            running[1].cancelled = True

    def stop(self) -> None:
        self._stopped = True
        self.cancel()
        if self._thread is not None:
            self._thread.join(2)
        self._answers = Answers()  # the shared cache can now be freed

    def _serve(self) -> None:
        while True:
            with self._condition:
                self._working = False
                self._condition.notify_all()
                if not self._waiting and not self._stopped:
                    self._notify()
                if not self._waiting:
                    collector.release(self)
                self._condition.wait_for(lambda: self._waiting or self._stopped)
                if self._stopped:
                    return
                requests, self._waiting, self._working = self._waiting, (), True
                if self.last_duration < _PATIENCE:  # a run of quick orders, as in a drag, is not slow work
                    self.busy_since = time.monotonic()
            self._started = time.monotonic()
            for index, (asker, query) in enumerate(requests):
                self._leading = index == 0
                self._answer(asker, query)
                if time.monotonic() - self._started > 0.05 or (self._waiting and index == len(requests) - 1):
                    self._notify()
            self.last_duration = time.monotonic() - self._started
            del requests, query  # an idle lane keeps no data alive

    def _answer(self, asker: Hashable, query: Query[Any]) -> None:
        job = Job(self._at_checkpoint)
        self._running = (query, job)
        try:
            with job.running():
                self._pause()  # the first checkpoint may be milliseconds away
                if not self._overtaken(query):
                    self.deliveries.append((asker, self._answers.answer(query), None))
        except Cancelled:
            pass
        except Exception as fault:
            cause = "there is not enough memory" if isinstance(fault, MemoryError) else "of a fault in regviz"
            self.deliveries.append((asker, Answer(query, refusal=f"This cannot be computed, because {cause}."), fault))
        finally:
            self._running = None

    def _at_checkpoint(self, job: Job) -> None:
        self._pause()
        if self._running and self._overtaken(self._running[0]):
            job.cancelled = True

    def _overtaken(self, query: Query[Any]) -> bool:
        if self._stopped:
            return True
        # During a drag the curve is worth a longer wait: cancelling it each time would show nothing at all.
        patience = 8 * _PATIENCE if self.in_gesture and self._leading and self._draws_the_curve else _PATIENCE
        return time.monotonic() - self._started > patience and query not in self._wanted
