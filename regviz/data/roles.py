"""How a frame is used: an expression over its columns for each role."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regviz.data.column import Column
from regviz.data.frame import LINE, Frame
from regviz.data.sample import Sample
from regviz.expressions.tree import Expression, Reference, references

OPTIONAL_ROLES = ("where", "group", "label", "folds", "test", "weight", "error")


@dataclass(frozen=True)
class Roles:
    inputs: tuple[Expression, ...]
    output: Expression
    where: Expression | None = None  # the filter
    group: Expression | None = None  # a colour and a fit for each level
    label: Expression | None = None  # names for the points
    folds: Expression | None = None  # a fold for each level
    test: Expression | None = None  # true in the rows of a test set
    weight: Expression | None = None  # precisions
    error: Expression | None = None  # or else standard errors
    absolute: bool = False  # those are the noise itself, and not only in proportion to it

    @classmethod
    def of_columns(cls, *columns: int) -> Self:
        """The inputs, then the output."""
        return cls(tuple(map(Reference, columns[:-1])), Reference(columns[-1]))

    @property
    def columns(self) -> tuple[int, ...]:
        """Every column in use, those of the inputs and the output first."""
        return columns_of(*self.inputs, self.output, *(expression for _, expression in self.optional()))

    @property
    def weighing(self) -> Expression | None:
        return self.weight or self.error

    def optional(self) -> Iterator[tuple[str, Expression]]:
        return ((role, getattr(self, role)) for role in OPTIONAL_ROLES if getattr(self, role) is not None)


def columns_of(*expressions: Expression) -> tuple[int, ...]:
    return tuple(index for index in references(*expressions) if index != LINE)


def framed(sample: Sample) -> tuple[Frame, Roles]:
    """A frame of just these points as they are plotted, and the roles that give them back."""
    columns = [Column(v, np.ascontiguousarray(sample.column(index))) for index, v in enumerate(sample.variables)]
    return replace(Frame.of(columns, sample.n), weights=sample.weights), Roles.of_columns(*range(sample.d + 1))
