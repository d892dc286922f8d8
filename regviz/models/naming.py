"""What a fit's inputs and output are called."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

from numpy.typing import ArrayLike

from regviz import text
from regviz.arrays import column_names, date_columns


@dataclass(frozen=True)
class Naming:
    inputs: tuple[str, ...]  # one for each column of x
    output: str = "y"
    dates: frozenset[int] = frozenset()  # the inputs that are days since 1970-01-01
    indicators: int = 0  # how many of the last inputs stand for levels

    @classmethod
    def plain(cls, inputs: int) -> Self:
        return cls(("x",) if inputs == 1 else tuple(f"x{index + 1}" for index in range(inputs)))

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, inputs: int) -> Self:
        """From the arguments of `fit`, which may be data frames."""
        dates = date_columns(x[:1] if isinstance(x, list | tuple) else x)
        names = tuple(column_names(x)) or cls.plain(inputs).inputs
        return cls(names, (column_names(y) or ["y"])[0], frozenset(dates))

    def value(self, index: int, amount: float, digits: int = 4) -> str:
        """Of an input."""
        return text.value(amount, index in self.dates, digits)

    def first(self, inputs: int) -> Self:
        indicators = max(self.indicators - (len(self.inputs) - inputs), 0)
        return replace(self, inputs=self.inputs[:inputs], indicators=indicators)

    def place(self, point: Iterable[float], among: Iterable[int]) -> str:
        """Such as "dose = 0", for some of a point's inputs."""
        values = list(point)
        return ", ".join(f"{self.inputs[index][:40]} = {self.value(index, values[index], 6)}" for index in among)
