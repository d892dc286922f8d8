"""Looking through a table's rows."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from regviz import text
from regviz.arrays import Bools
from regviz.data.column import Column
from regviz.data.frame import LINE, Frame
from regviz.data.source import Source
from regviz.errors import InputError
from regviz.expressions.evaluation import by_level
from regviz.expressions.tree import Reference
from regviz.queries.query import Ask, Query
from regviz.scene.points import Points

_MOST_CELLS = 25_000_000
_MOST_COLUMNS = 200


@dataclass(frozen=True)
class OtherColumns(Query[tuple[Column, ...]]):
    """The first columns of a table as they are in its file, to show beside those in use."""

    batch = True
    source: Source

    def run(self, ask: Ask) -> tuple[Column, ...]:
        frame = Frame.unread(self.source)
        count = min(_MOST_CELLS // max(frame.n, 1), _MOST_COLUMNS)
        return Frame.of(frame.columns[:count], frame.n, source=self.source).reading_all().columns


@lru_cache(maxsize=1)
def matching(points: Points, typed: str) -> Bools:
    """The rows on the line with this number, and those that have these letters in their label or other text in use."""
    usage, sought = points.usage, typed.strip().casefold()
    found: Bools = usage.operand(Reference(LINE)).values == (
        int(sought) if sought.isdecimal() and len(sought) < 12 else -1
    )
    for expression in dict.fromkeys(filter(None, (points.roles.label, *map(Reference, points.roles.columns)))):
        operand = usage.operand(expression)
        if operand.levels is not None:
            found |= by_level([sought in level.casefold() for level in operand.levels], operand.values) == 1
        elif expression == points.roles.label:
            with suppress(InputError):
                found |= operand.values == text.read_value(typed, operand.is_date)
    return found
