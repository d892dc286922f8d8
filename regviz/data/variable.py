"""What a column or an axis measures, and its values as people read and type them."""

import math
from dataclasses import dataclass
from functools import cached_property

from regviz import text
from regviz.errors import InputError
from regviz.expressions.evaluation import level_named


class Levels(tuple[str, ...]):
    """The distinct texts of a column, in sorted order. There may be one for each of a million rows."""

    @cached_property
    def nbytes(self) -> int:
        return 64 * len(self)


@dataclass(frozen=True)
class Variable:
    name: str
    is_date: bool = False  # values are days since 1970-01-01
    levels: Levels | None = None  # values are places among these
    logged: tuple[str, float] | None = None  # values are logarithms: of which column, and to what base

    @property
    def plain_name(self) -> str:
        """The name that goes with `shown` and `read`."""
        return self.logged[0] if self.logged else self.name

    def shown(self, value: float, digits: int = 4) -> str:
        """A logarithm shows in the original units."""
        if self.levels is not None:
            return self.levels[min(max(round(value), 0), len(self.levels) - 1)] if self.levels else ""
        if self.logged:
            return text.number(math.exp(min(value * math.log(self.logged[1]), 700)), min(digits, 6))
        return text.value(value, self.is_date, digits)

    def read(self, typed: str) -> float:
        if self.levels is not None:
            return level_named(typed, self.levels, self.name)
        value = text.read_value(typed, self.is_date)
        if self.logged and value <= 0:
            raise InputError(f"{self.plain_name} is on a log scale, so it must be above 0.")
        return math.log(value, self.logged[1]) if self.logged else value
