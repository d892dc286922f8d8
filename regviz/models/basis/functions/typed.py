"""Typed functions, solved for in columns that are centred and of one size, whatever the units."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regviz import text
from regviz.arrays import LARGEST_VALUE, Floats
from regviz.errors import InputError
from regviz.expressions.graph import Graph, Program
from regviz.expressions.tree import BINDING, Call, Constant, Expression, Name, Reference, references, spelled
from regviz.models.basis.functions.base import EPSILON, Basis, rounding_noise
from regviz.models.basis.functions.newton import Newton
from regviz.models.basis.solver.decimals import Arithmetic, Numbers, floats
from regviz.models.basis.text.equations import Notation, Term
from regviz.models.naming import Naming
from regviz.models.typed.binding import bound, constant_called, input_called, no_such_input
from regviz.models.typed.reading import about, tree_of, without_head

_LONGEST_NAME = 40
_ROUNDINGS = 16  # a function that varies by fewer of its own rounding errors is constant


@dataclass(frozen=True, eq=False)
class Functions:
    """The typed ones, and then each indicator of a category."""

    names: tuple[str, ...]
    trees: tuple[Expression, ...]
    naming: Naming
    values: Program
    roundings: Program  # for each, Σ |x ∂φ/∂x|: how far the rounding of x moves it, in units of ε
    powers: dict[int, list[int]]  # for an input, the places of x, x², x³… as far as none is missing


@lru_cache(maxsize=64)
def functions_of(parts: tuple[str, ...], naming: Naming) -> Functions:
    def meaning(node: Name) -> Expression:
        if (index := input_called(node, naming)) is not None:
            return Reference(index)
        if (known := Reference(0) if node.name == "x" else constant_called(node, naming)) is None:
            raise no_such_input(node, naming)
        return known

    trees, inputs = [], len(naming.inputs)
    for part in parts:
        try:
            trees.append(bound(tree_of(part), naming, meaning))
        except InputError as error:
            raise about(part, error) if len(parts) > 1 else error from None
    levels = [index for index in range(inputs - naming.indicators, inputs) if Reference(index) not in trees]
    trees += map(Reference, levels)
    names = *(text.shortened(without_head(p), _LONGEST_NAME) for p in parts), *(naming.inputs[i] for i in levels)
    graph = Graph(inputs)
    nodes, roundings, powers = [graph.of(tree) for tree in trees], [], {}
    for tree, node in zip(trees, nodes, strict=True):
        total = graph.constant(0.0)
        for index in references(tree):
            moved = graph.call("*", graph.of(Reference(index)), graph.derivative(node, index))
            total = graph.call("+", total, graph.call("abs", moved))
        roundings.append(total)
    for index in references(*trees):
        places: list[int] = []
        while (power := graph.of(Call("^", (Reference(index), Constant(len(places) + 1.0))))) in nodes:
            places.append(nodes.index(power))
        if len(places) > 1:
            powers[index] = places
    return Functions(names, tuple(trees), naming, graph.program(nodes), graph.program(roundings), powers)


class TypedFunctions(Basis):
    """A run of powers is solved for in Newton's form, as x⁵ of a year has few digits left that tell it from x⁴."""

    graded = True

    @np.errstate(all="ignore")
    def __init__(self, functions: Functions, x: Floats, intercept: bool) -> None:
        super().__init__(len(functions.trees), intercept)
        self._functions = functions
        low, high = self._extremes(x)
        self._reaches = np.maximum(-low, high)
        self._centres = low / 2 + high / 2 if intercept else np.zeros(self.size)
        spreads = high / 2 - low / 2 if intercept else self._reaches
        moved = _table(functions.roundings, x[:: len(x) // 256 + 1])
        moved = np.where(np.isfinite(moved), moved, 0.0)
        roundings = self._reaches + moved.sum(axis=1) / max(moved.shape[1], 1)
        varies = spreads > np.maximum(_ROUNDINGS * EPSILON * roundings, 1e-280)  # sin(2πx) at whole x does not
        self._spreads, self._factors = np.where(varies, spreads, 1.0), np.where(varies, 1 / spreads, 0.0)
        self._runs = [
            (index, places, Newton.fitted_to(x[:, index], len(places), not intercept, 0.0))
            for index, places in functions.powers.items()
        ]
        for _, places, _ in self._runs:
            varies[places] = False
        self.noise = max(map(rounding_noise, roundings[varies], spreads[varies]), default=0.0)

    def _extremes(self, x: Floats) -> tuple[Floats, Floats]:
        if not len(x):
            return np.zeros(self.size), np.zeros(self.size)
        low, high = np.full(self.size, np.inf), np.full(self.size, -np.inf)
        for rows in self.blocks(len(x)):
            values = _table(self._functions.values, x[rows])
            low, high = np.minimum(low, values.min(axis=1)), np.maximum(high, values.max(axis=1))
            if not (np.maximum(-low, high) <= LARGEST_VALUE).all():
                raise self._no_value(values, x[rows])
        return low, high

    def _no_value(self, values: Floats, x: Floats) -> InputError:
        function, row = np.argwhere(~(np.abs(values) <= LARGEST_VALUE))[0]
        functions, used = self._functions, references(self._functions.trees[function])
        what = "is too large" if np.isfinite(values[function, row]) else "has no finite value"
        where = f" where {functions.naming.place(x[row], used)}. Change it, or leave such rows out" if used else ""
        return InputError(f"{functions.names[function]} {what}{where}.")

    def fill(self, x: Floats, out: Floats) -> None:
        for row, values in zip(out, self._functions.values(list(x.T)), strict=True):
            row[:] = values

    def fill_columns(self, x: Floats, out: Floats) -> None:
        own = out[self.lead :]
        self.fill(x, own)
        own -= self._centres[:, None]
        own *= self._factors[:, None]
        for index, places, form in self._runs:
            form.fill(x[:, index], run := np.empty((len(places), len(x))))
            own[places] = run

    @np.errstate(all="ignore")
    def _conversion(self, constants: Floats, diagonal: Floats, numbers: Arithmetic, *, to_columns: bool) -> Numbers:
        matrix = np.diag(np.append(1.0, diagonal))
        matrix[0, 1:] = constants
        matrix = numbers(matrix)
        for _, places, form in self._runs:
            powers, run = Newton.powers(len(places)), [0, *(place + 1 for place in places)]
            matrix[np.ix_(run, run)] = powers.in_terms_of(form, numbers) if to_columns else form.in_terms_of(powers)
        return matrix[1 - self.lead :, 1 - self.lead :]

    def functions_in_columns(self, numbers: Arithmetic) -> Numbers:
        return self._conversion(self._centres, self._spreads, numbers, to_columns=True)

    def shown(self, combination: Floats) -> Floats:
        return (
            self._conversion(-self._centres / self._spreads, 1 / self._spreads, floats, to_columns=False) @ combination
        )

    def names(self) -> tuple[str, ...]:
        return self._functions.names

    def terms(self, weights: Floats, notation: Notation) -> Sequence[Term]:
        texts = (spelled(tree, notation.variables.__getitem__, BINDING["^"]) for tree in self._functions.trees)
        return list(map(Term, weights.tolist(), texts, self._reaches.tolist()))


def _table(program: Program, x: Floats) -> Floats:
    """A row for each output."""
    table = np.empty((len(program.outputs), len(x)))
    for row, values in zip(table, program(list(x.T)), strict=True):
        row[:] = values
    return table
