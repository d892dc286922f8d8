"""Points straight from a table, for a script."""

from collections.abc import Sequence
from dataclasses import dataclass

from regviz.data.frame import Frame
from regviz.data.roles import Roles
from regviz.data.sample import Sample
from regviz.data.source import Source
from regviz.data.usage import require_rows, usage_of


@dataclass(frozen=True, eq=False)
class Selection:
    data: Sample
    skipped: int
    notes: tuple[str, ...]
    excluded: int


def selected(source: Source, inputs: Sequence[int], output: int) -> Selection:
    usage = usage_of(Frame.unread(source), Roles.of_columns(*inputs, output))
    require_rows(usage)
    data, excluded = usage.sample, usage.excluded_count
    return Selection(data, usage.frame.n - data.n - excluded, usage.notes, excluded)
