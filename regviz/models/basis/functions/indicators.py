"""A basis over the numeric inputs, with the indicators of categories beside it as they are."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis, subscript
from regviz.models.basis.text.equations import Notation, Term


class WithIndicators(Basis):
    def __init__(self, expanded: Basis, count: int) -> None:
        super().__init__(expanded.size + count, expanded.intercept)
        self.expanded, self.count, self.columns = expanded, count, expanded.columns + count
        self.graded, self.redundant, self.noise = expanded.graded, expanded.redundant, expanded.noise

    def fill(self, x: Floats, out: Floats) -> None:
        self.expanded.fill(x[:, : -self.count], out[: -self.count])
        out[-self.count :] = x[:, -self.count :].T

    def fill_columns(self, x: Floats, out: Floats) -> None:
        self.expanded.fill_columns(x[:, : -self.count], out[: -self.count])
        out[-self.count :] = x[:, -self.count :].T

    @cached_property
    def in_columns(self) -> Floats | None:
        if (own := self.expanded.in_columns) is None:
            return None
        both = np.pad(own, (0, self.count))
        both[-self.count :, -self.count :] = np.eye(self.count)
        return both

    @cached_property
    def anchors(self) -> tuple[Floats, Floats] | None:
        if (own := self.expanded.anchors) is None:
            return None
        columns, functions = (np.pad(part, ((0, 0), (0, self.count))) for part in own)  # they are at the first level
        return columns, functions

    def shown(self, combination: Floats) -> Floats:
        return np.concatenate((self.expanded.shown(combination[: -self.count]), combination[-self.count :]))

    def names(self) -> tuple[str, ...]:
        return *self.expanded.names(), *(f"I{subscript(index + 1)}" for index in range(self.count))

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        numeric = replace(notation, variables=notation.variables[: -self.count])
        own = map(Term, weights[-self.count :].tolist(), notation.variables[-self.count :])
        return [*self.expanded.terms(weights[: -self.count], numeric), *own]
