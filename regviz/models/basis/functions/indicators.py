"""A basis over the numeric inputs, with the indicators of categories beside it as they are."""

from dataclasses import replace

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis, subscript
from regviz.models.basis.solver.decimals import Arithmetic, Numbers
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

    def functions_in_columns(self, numbers: Arithmetic) -> Numbers | None:
        if (own := self.expanded.functions_in_columns(numbers)) is None:
            return None
        both = np.zeros(np.add(own.shape, self.count), own.dtype)
        both[: -self.count, : -self.count], both[-self.count :, -self.count :] = own, numbers(np.eye(self.count))
        return both

    @property
    def mixed(self) -> int:
        return super().mixed if self.redundant else self.expanded.mixed

    def true_rank(self, x: Floats) -> tuple[int, int]:
        return self.expanded.true_rank(x[:, : -self.count])

    def shown(self, combination: Floats) -> Floats:
        return np.concatenate((self.expanded.shown(combination[: -self.count]), combination[-self.count :]))

    def names(self) -> tuple[str, ...]:
        return *self.expanded.names(), *(f"I{subscript(index + 1)}" for index in range(self.count))

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        numeric = replace(notation, variables=notation.variables[: -self.count])
        own = map(Term, weights[-self.count :].tolist(), notation.variables[-self.count :])
        return [*self.expanded.terms(weights[: -self.count], numeric), *own]
