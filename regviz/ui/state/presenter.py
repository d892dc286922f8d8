"""A presenter says which queries it wants, and shows their results. It never computes on the GUI thread."""

from collections.abc import Sequence
from typing import Any

from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.scene.state import State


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
