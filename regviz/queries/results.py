"""The answers to the queries that one picture wants."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Self, TypeVar

from regviz.queries.query import Answer, Answers, Query
from regviz.work import steps

R = TypeVar("R")
Q = TypeVar("Q", bound=Query[Any])
Slot = tuple[type, int]  # a query's class, and its place among a presenter's queries of that class


def in_slots(queries: Iterable[Query[Any]]) -> dict[Slot, Query[Any]]:
    counts: Counter[type] = Counter()
    slots: dict[Slot, Query[Any]] = {}
    for query in queries:
        slots[type(query), counts[type(query)]] = query
        counts[type(query)] += 1
    return slots


class Results:
    """The newest answer to each wanted query.

    While a query is being recomputed, its previous answer stands in. So draw a value against the data in
    `query`, which is what it was computed from, and not against the document's.
    """

    def __init__(self, wanted: Mapping[Slot, Query[Any]], answers: Mapping[Slot, Answer]) -> None:
        self._wanted, self._answers = wanted, answers

    @classmethod
    def of(cls, queries: Iterable[Query[Any]], answers: Answers) -> Self:
        """Worked out here and now, so none is out of date."""
        wanted = in_slots(queries)
        return cls(wanted, {slot: answers.answer(wanted[slot]) for slot in steps(list(wanted))})

    def value(self, kind: type[Query[R]], index: int = 0) -> R | None:
        answer = self._answers.get((kind, index))
        return None if answer is None else answer.value

    def answer_to(self, query: Query[R]) -> R | None:
        """Of this very query, with no older answer standing in."""
        return next((answer.value for answer in self._answers.values() if answer.answers(query)), None)

    def query(self, kind: type[Q], index: int = 0) -> Q:
        """The query that `value` answers."""
        query = self._answers[kind, index].query
        assert isinstance(query, kind)
        return query

    def refusal(self, kind: type[Query[Any]] | None = None) -> str | None:
        answers = (self._answers.get(slot) for slot in self._wanted if kind in (None, slot[0]))
        return next((answer.refusal for answer in answers if answer and answer.refusal), None)

    def refusal_of(self, kind: type[Query[Any]], index: int) -> str | None:
        return answer.refusal if (answer := self._answers.get((kind, index))) else None

    def fresh(self, kind: type[Query[Any]] | None = None) -> bool:
        """Whether the answers (of one kind, if given) belong to what is on screen."""
        return all(
            slot in self._answers and self._answers[slot].answers(query)
            for slot, query in self._wanted.items()
            if kind in (None, slot[0])
        )
