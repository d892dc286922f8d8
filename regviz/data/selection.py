"""Points straight from a table, for a script."""

from collections.abc import Sequence
from dataclasses import dataclass

from regviz.data.frame import Frame, Source
from regviz.data.roles import Roles
from regviz.data.sample import Sample
from regviz.errors import InputError


@dataclass(frozen=True, eq=False)
class Selection:
    data: Sample
    skipped: int
    notes: tuple[str, ...]


def selected(source: Source, inputs: Sequence[int], output: int) -> Selection:
    if not inputs:
        raise InputError("Choose at least one column for x.")
    roles, frame = Roles(tuple(inputs), output), Frame.unread(source)
    notes = source.notes_on(roles.variables)
    data = roles.sample(frame.reading(roles.variables))
    return Selection(data, frame.n - data.n, notes)
