"""Between the variables that are plotted and the inputs that a model gets.

They differ where a category becomes indicators, and where terms share a column, as TV, radio and TV*radio do: those
three inputs are plotted as two variables, so that the product moves with its factors.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from regviz.arrays import LARGEST_VALUE, Bools, Floats
from regviz.data.variable import Variable
from regviz.expressions.evaluation import FACTOR, LOG_BASES, Operand, evaluate
from regviz.expressions.tree import Call, Constant, Expression, Reference, references, rewritten


@dataclass(frozen=True)
class Design:
    terms: tuple[Expression, ...]  # the numeric inputs, in terms of the variables
    names: tuple[str, ...]  # of those
    categories: tuple[int, ...]  # the variables whose indicators follow them
    levels: tuple[tuple[int, ...], ...] = ()  # of each, those that the fit's points have

    @property
    def plots_terms(self) -> bool:
        """Whether each numeric input is the variable in the same place."""
        return all(term == Reference(index) for index, term in enumerate(self.terms))

    def input_names(self, variables: Sequence[Variable]) -> tuple[str, ...]:
        later = ((variables[index], level) for index, levels in self.used.items() for level in levels[1:])
        return *self.names, *(f"{variable.name} = {variable.shown(level)}" for variable, level in later)

    @property
    def used(self) -> dict[int, tuple[int, ...]]:
        return dict(zip(self.categories, self.levels, strict=True))

    def indicators(self, places: Floats) -> list[Floats]:
        """One for each level in use but the first. Any other level is thus taken for the first."""
        return [1.0 * (np.rint(places[:, i]) == level) for i, levels in self.used.items() for level in levels[1:]]

    def knows(self, places: Floats) -> Bools:
        """Whether the levels at each place are in use."""
        known = np.ones(len(places), bool)
        for index, levels in self.used.items():
            known &= np.isin(np.rint(places[:, index]), levels)
        return known

    def inputs(self, places: Floats, variables: Sequence[Variable]) -> Floats:
        """NaN where a term has no value, as log(x) has none left of 0, and at a level that is not in use."""

        def operand(index: int) -> Operand:
            variable, values = variables[index], places[:, index]
            if variable.levels is not None:
                values = _nearest_level(values, len(variable.levels))
            return Operand(values, variable.levels, variable.is_date, variable.name)

        terms = [evaluate(term, operand).values for term in self.terms]
        inputs = np.column_stack([*terms, *self.indicators(places)])
        return np.where((np.abs(inputs) <= LARGEST_VALUE) & self.knows(places)[:, None], inputs, np.nan)


def logged_column(expression: Expression) -> tuple[int, float] | None:
    """The column and the base, if the expression is a column's logarithm."""
    match expression:
        case Call(function, (Reference(index),)) if function in LOG_BASES:
            return index, LOG_BASES[function]
    return None


def plotted(terms: Sequence[Expression]) -> tuple[Expression, ...]:
    """A term that has its columns to itself; and each shared column, or its logarithm if only that is a term."""
    factors = [term for term in terms if isinstance(term, Call) and term.function == FACTOR]
    uses = Counter(column for term in terms if term not in factors for column in references(term))
    logs = {logged[0]: term for term in terms if (logged := logged_column(term))}
    variables: list[Expression] = []
    for term in terms:
        if term in factors or all(uses[column] == 1 for column in references(term)):
            variables.append(term)
        else:
            plain = map(Reference, references(term))
            variables += [column if column in terms else logs.get(column.index, column) for column in plain]
    return tuple(dict.fromkeys(variables))


def in_terms_of(variables: Sequence[Expression], term: Expression) -> Expression:
    """A term over columns as one over the plotted variables."""
    forms: dict[Expression, Expression] = {}
    for index, variable in enumerate(variables):
        forms[variable] = Reference(index)
        if logged := logged_column(variable):
            forms[Reference(logged[0])] = Call("^", (Constant(logged[1]), Reference(index)))
    return rewritten(term, forms.get)


def _nearest_level(values: Floats, count: int) -> Floats:
    return np.clip(np.rint(values), 0, max(count - 1, 0))
