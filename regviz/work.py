"""Progress and cooperative cancellation for long computations.

Engine code loops with `steps` or calls `checkpoint`. Both cost next to nothing unless a `Job` is running.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """Raised at a checkpoint. Not an Exception, so that no handler for faults swallows it."""


class Job:
    """One computation. Another thread may read `progress` (0 to 1) and set `cancelled`."""

    def __init__(self, on_checkpoint: Callable[["Job"], None] | None = None) -> None:
        self.cancelled = False
        self.progress = 0.0
        self.stretch = (0.0, 1.0)  # the start and length of the share that the innermost loop fills
        self.on_checkpoint = on_checkpoint

    @contextmanager
    def running(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Job | None] = ContextVar("job", default=None)


def checkpoint() -> None:
    """Let the running job pause or stop here."""
    if (job := _current.get()) is not None:
        if job.on_checkpoint is not None:
            job.on_checkpoint(job)
        if job.cancelled:
            raise Cancelled


def steps(items: Sequence[T]) -> Iterator[T]:
    """Each item in turn, with a checkpoint before it. Nested loops share out their step's progress."""
    if (job := _current.get()) is None:
        yield from items
        return
    start, length = outer = job.stretch
    try:
        for index, item in enumerate(items):
            job.stretch = (start + length * index / len(items), length / len(items))
            job.progress = max(job.progress, job.stretch[0])
            checkpoint()
            yield item
    finally:
        job.stretch = outer


def blocks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover `count` rows, as steps."""
    for start in steps(range(0, count, size)):
        yield slice(start, min(start + size, count))
