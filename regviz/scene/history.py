"""Undo and redo, bounded in bytes."""

from collections import deque
from dataclasses import dataclass

from regviz.scene.document import Document
from regviz.scene.memory import Footprint, Ledger, footprint
from regviz.scene.view import View

MOST_BYTES = 256 * 2**20
MOST_STEPS = 1000


@dataclass(frozen=True)
class Step:
    """The state to go back (or forward) to."""

    label: str
    document: Document
    view: View | None  # only for steps that set the view, such as opening a file


class History:
    def __init__(self, most_bytes: int = MOST_BYTES) -> None:
        self._past: deque[tuple[Step, Footprint]] = deque()
        self._future: deque[tuple[Step, Footprint]] = deque()
        self._ledger = Ledger()
        self._most_bytes = most_bytes

    @property
    def undo_label(self) -> str | None:
        return self._past[-1][0].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1][0].label if self._future else None

    def record(self, before: Step) -> None:
        """Note what stood before a change. The newest step is kept whatever its size."""
        while self._future:
            self._ledger.release(self._future.pop()[1])
        self._push(self._past, before)
        while len(self._past) > 1 and (self._ledger.total > self._most_bytes or len(self._past) > MOST_STEPS):
            self._ledger.release(self._past.popleft()[1])

    def undo(self, document: Document, view: View) -> Step | None:
        return self._travel(self._past, self._future, document, view)

    def redo(self, document: Document, view: View) -> Step | None:
        return self._travel(self._future, self._past, document, view)

    def _travel(
        self,
        source: deque[tuple[Step, Footprint]],
        target: deque[tuple[Step, Footprint]],
        document: Document,
        view: View,
    ) -> Step | None:
        if not source:
            return None
        step, held = source.pop()
        self._ledger.release(held)
        self._push(target, Step(step.label, document, view if step.view else None))
        return step

    def _push(self, stack: deque[tuple[Step, Footprint]], step: Step) -> None:
        held = footprint(step)
        self._ledger.hold(held)
        stack.append((step, held))
