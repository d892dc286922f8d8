"""A presenter says which queries it wants, and shows their results. It never computes on the GUI thread."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from regviz.queries.query import Answer, Query
from regviz.ui.state.store import State

R = TypeVar("R")
Q = TypeVar("Q", bound=Query[Any])
Slot = tuple[type, int]  # a query's class, and its place among a presenter's queries of that class


class Results:
    """The newest answer to each wanted query.

    While a query is being recomputed, its previous answer stands in. So draw a value against the data in
    `query`, which is what it was computed from, and not against the document's.
    """

    def __init__(self, wanted: Mapping[Slot, Query[Any]], answers: Mapping[Slot, Answer]) -> None:
        self._wanted, self._answers = wanted, answers

    def value(self, kind: type[Query[R]], index: int = 0) -> R | None:
        answer = self._answers.get((kind, index))
        return None if answer is None else answer.value

    def query(self, kind: type[Q], index: int = 0) -> Q:
        """The query that `value` answers."""
        query = self._answers[kind, index].query
        assert isinstance(query, kind)
        return query

    def refusal(self, kind: type[Query[Any]] | None = None) -> str | None:
        answers = (self._answers.get(slot) for slot in self._wanted if kind in (None, slot[0]))
        return next((answer.refusal for answer in answers if answer and answer.refusal), None)

    def fresh(self, kind: type[Query[Any]] | None = None) -> bool:
        """Whether the answers (of one kind, if given) belong to what is on screen."""
        return all(
            slot in self._answers and self._answers[slot].answers(query)
            for slot, query in self._wanted.items()
            if kind in (None, slot[0])
        )


class Presenter:
    watches: tuple[str, ...] = ()  # the fields of the pointer that it depends on

    def is_shown(self) -> bool:
        """What is not shown computes nothing."""
        return True

    def wants(self, state: State) -> Sequence[Query[Any]]:
        return ()

    def present(self, state: State, results: Results) -> None:
        raise NotImplementedError

    def set_overdue(self, overdue: bool) -> None:
        """Dim what is shown, because its replacement is taking a noticeable time."""
