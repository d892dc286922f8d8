"""The points, with what their columns are called."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, as_sample, column_names, frozen


@dataclass(frozen=True)
class Variable:
    name: str
    is_date: bool = False  # values are days since 1970-01-01


@dataclass(frozen=True, eq=False)
class Dataset:
    """Read-only points. Compared by identity, so that a query on a million rows is hashed at once."""

    x: Floats  # (n, d)
    y: Floats  # (n,)
    inputs: tuple[Variable, ...]
    output: Variable

    def __post_init__(self) -> None:
        frozen(self.x)
        frozen(self.y)

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> Self:
        """Checked points, named after their data frame's columns or else x (x1, x2, …) and y."""
        inputs, outputs = as_sample(x, y)
        count = inputs.shape[1]
        names = column_names(x) or (["x"] if count == 1 else [f"x{index + 1}" for index in range(count)])
        is_date = np.asarray(x).dtype.kind == "M"
        variables = tuple(Variable(name, is_date) for name in names)
        return cls(inputs, outputs, variables, Variable((column_names(y) or ["y"])[0]))

    @classmethod
    def empty(cls, inputs: int = 1) -> Self:
        return cls.of(np.empty((0, inputs)), np.empty(0))

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def d(self) -> int:
        return len(self.inputs)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.inputs)

    @property
    def variables(self) -> tuple[Variable, ...]:
        return (*self.inputs, self.output)

    def column(self, index: int) -> Floats:
        """The values of `variables[index]`."""
        return self.y if index == self.d else self.x[:, index]

    @cached_property
    def ranges(self) -> tuple[tuple[float, float], ...]:
        """The lowest and highest value of each variable; 0 to 10 with no points."""
        columns = map(self.column, range(self.d + 1))
        return tuple((float(c.min()), float(c.max())) if self.n else (0.0, 10.0) for c in columns)

    def with_points(self, x: Floats, y: Floats) -> Self:
        return replace(self, x=x, y=y)
