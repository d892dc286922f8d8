"""Undo and redo, bounded in bytes."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path

from regviz.scene.document import Document
from regviz.scene.memory import Footprint, Ledger, footprint
from regviz.scene.view import View

MOST_BYTES = 256 * 2**20
MOST_STEPS = 1000


@dataclass(eq=False)
class Filing:
    """Where a piece of work is saved, and the document that would be no loss to close."""

    path: Path | None = None
    clean: Document | None = None
    fingerprint: bytes | None = None  # of the file when it was last read or written


@dataclass(frozen=True)
class Moment:
    """The state to go back (or forward) to."""

    label: str
    document: Document
    view: View | None  # only for steps that set the view, such as opening a file
    filing: Filing | None = None  # so that undoing Open never saves the old work into the opened file


_Stack = deque[tuple[Moment, Footprint]]


class History:
    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._past: _Stack = deque()
        self._future: _Stack = deque()
        self._ledger = Ledger()
        self._most_bytes = most_bytes

    @property
    def undo_label(self) -> str | None:
        return self._past[-1][0].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1][0].label if self._future else None

    def record(self, before: Moment) -> None:
        """Note what stood before a change. The newest step is kept whatever its size."""
        while self._future:
            self._ledger.release(self._future.pop()[1])
        self._push(self._past, before)
        while len(self._past) > 1 and (self._ledger.total > self._most_bytes or len(self._past) > MOST_STEPS):
            self._ledger.release(self._past.popleft()[1])

    def undo(self, now: Moment) -> Moment | None:
        return self._travel(self._past, self._future, now)

    def redo(self, now: Moment) -> Moment | None:
        return self._travel(self._future, self._past, now)

    def _travel(self, source: _Stack, target: _Stack, now: Moment) -> Moment | None:
        if not source:
            return None
        step, held = source.pop()
        self._ledger.release(held)
        self._push(target, Moment(step.label, now.document, step.view and now.view, step.filing and now.filing))
        return step

    def _push(self, stack: _Stack, step: Moment) -> None:
        held = footprint(step)
        self._ledger.hold(held)
        stack.append((step, held))
