"""Doubts about predictions, gathered for whoever scores them.

A fold's fit is made, used and dropped deep inside a shortcut, so it reports here what the score must say of it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from regviz.models.base import Model

OPENING = "Rounding affects"  # of any note that puts the numbers themselves in doubt


class Doubt(NamedTuple):
    model: Model
    note: str


_gathered: ContextVar[list[Doubt] | None] = ContextVar("doubts", default=None)


@contextmanager
def gathering() -> Iterator[list[Doubt]]:
    """The list fills with each different doubt that is reported meanwhile."""
    found: list[Doubt] = []
    token = _gathered.set(found)
    try:
        yield found
    finally:
        _gathered.reset(token)
        for doubt in found:  # a sweep may be gathering around one score
            report(*doubt)


def is_doubt(note: str) -> bool:
    return OPENING.lower() in note.lower()


def are_wanted() -> bool:
    return _gathered.get() is not None


def report(model: Model, note: str) -> None:
    if (found := _gathered.get()) is not None and Doubt(model, note) not in found:
        found.append(Doubt(model, note))
