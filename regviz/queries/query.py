"""A query is a frozen question. Equal queries have equal answers, so an unchanged one is never recomputed."""

import threading
from abc import ABC, abstractmethod
from collections import OrderedDict
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from regviz.errors import InputError
from regviz.scene.memory import Footprint, Ledger, footprint

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Ask(Protocol):
    def __call__(self, query: "Query[R]", /) -> R: ...


class Query(ABC, Generic[R_co]):
    batch: ClassVar[bool] = False  # slow work, which must never hold up the canvas

    @property
    def trails(self) -> bool:
        """Whether it is too slow for the frame that asks, yet must follow it closely, and not wait for batch work."""
        return False

    @abstractmethod
    def run(self, ask: Ask) -> R_co:
        """Compute the result, asking other queries for what they know. Runs off the GUI thread."""


@dataclass(frozen=True, eq=False)
class Answer:
    query: Query[Any]
    value: Any = None
    refusal: str | None = None  # why there is no value, as a plain sentence

    def answers(self, query: Query[Any]) -> bool:
        return self.query is query or self.query == query


class Answers:
    """The most recently used answers, bounded in bytes. Safe to share between threads."""

    def __init__(self, most_bytes: int = 160 * 2**20, most_answers: int = 400) -> None:
        self._kept: OrderedDict[Query[Any], tuple[Answer, Footprint]] = OrderedDict()
        self._ledger = Ledger()
        self._lock = threading.Lock()
        self._most_bytes, self._most_answers = most_bytes, most_answers

    def __call__(self, query: Query[R], /) -> R:
        answer = self.answer(query)
        if answer.refusal is not None:
            raise InputError(answer.refusal)
        value: R = answer.value
        return value

    def known(self, query: Query[Any]) -> Answer | None:
        with self._lock:
            if (kept := self._kept.get(query)) is None:
                return None
            self._kept.move_to_end(query)
            return kept[0]

    def answer(self, query: Query[Any]) -> Answer:
        if (answer := self.known(query)) is None:
            try:
                answer = Answer(query, query.run(self))
            except InputError as error:
                answer = Answer(query, refusal=str(error))
            self._keep(answer)
        return answer

    def _keep(self, answer: Answer) -> None:
        held = footprint(answer)
        with self._lock:
            if answer.query in self._kept:
                return
            self._kept[answer.query] = (answer, held)
            self._ledger.hold(held)
            # A dozen stay whatever their size: one frame's answers build on each other.
            while len(self._kept) > 12 and (
                self._ledger.total > self._most_bytes or len(self._kept) > self._most_answers
            ):
                self._ledger.release(self._kept.popitem(last=False)[1][1])
