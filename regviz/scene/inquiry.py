"""What the user asks the fit to predict. It goes by the columns' names, and so outlasts a change of inputs."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

from regviz.data.frame import Frame
from regviz.expressions.matching import columns_named


@dataclass(frozen=True)
class Inquiry:
    typed: tuple[tuple[str, str], ...] = ()  # a column's name, and its value as it was typed
    output: str = ""  # a value of y, to read the curve backwards from
    rows: Frame | None = None  # a table of new rows

    def typing(self, name: str, words: str) -> Self:
        """Nothing typed leaves the column at its usual value."""
        typed = {**dict(self.typed), name: words.strip()}
        return replace(self, typed=tuple(pair for pair in typed.items() if pair[1]), output="")

    def columns_among(self, names: Collection[str]) -> list[int]:
        """Those of the new rows that go with any of these columns."""
        own = self.rows.names if self.rows else ()
        found = {index for name in names for index in columns_named(own, name)}
        return [index for index, name in enumerate(own) if index in found or columns_named(list(names), name)]
