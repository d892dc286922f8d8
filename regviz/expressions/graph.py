"""Expressions of numbers with their exact derivatives, as a graph in which each distinct part is worked out once."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from regviz.expressions.evaluation import LOG_BASES, SEVERAL, numeric
from regviz.expressions.tree import Call, Constant, Expression, Reference

ZERO, ONE = 0, 1  # the first two nodes of every graph
_QUICKER: dict[str, Callable[..., Any]] = {"min": np.minimum, "max": np.maximum, "square": np.square, "sign": np.sign}


@dataclass(frozen=True, eq=False)
class Program:
    """Gives the values of some nodes from those of the variables, which may be arrays of any shapes that broadcast."""

    constants: tuple[Any, ...]  # they follow the variables, and each step's result follows them
    steps: tuple[tuple[Callable[..., Any], int, int | None], ...]
    outputs: tuple[int, ...]

    def __call__(self, variables: Sequence[Any]) -> list[Any]:
        values = [*variables, *self.constants]
        for function, first, second in self.steps:
            values.append(function(values[first]) if second is None else function(values[first], values[second]))
        return [values[place] for place in self.outputs]


class Graph:
    """A node is a number. Variable i stands for Reference(i)."""

    def __init__(self, variables: int) -> None:
        self._calls: list[tuple[str, tuple[int, ...]]] = []
        self._uses: list[int] = []  # a bit for each variable
        self._known: dict[object, int] = {}
        self._constants: dict[int, float] = {}
        self._derivatives: dict[tuple[int, int], int] = {}
        self.constant(0.0)
        self.constant(1.0)
        self._variables = [self._node(index, "", (), 1 << index) for index in range(variables)]

    def _node(self, key: object, function: str, arguments: tuple[int, ...], uses: int) -> int:
        if key not in self._known:
            self._known[key] = len(self._calls)
            self._calls.append((function, arguments))
            self._uses.append(uses)
        return self._known[key]

    def constant(self, value: float) -> int:
        value += 0.0  # −0 shares the node of 0, and must not change its sign
        node = self._node(repr(value), "", (), 0)
        self._constants[node] = value
        return node

    def uses(self, node: int, *variables: int) -> bool:
        return any(self._uses[node] >> variable & 1 for variable in variables)

    def of(self, expression: Expression, given: Mapping[int, int] | None = None) -> int:
        """`given` has the nodes that stand in for some of the variables."""
        match expression:
            case Constant(value):
                return self.constant(float(value))
            case Reference(index):
                return (given or {}).get(index, self._variables[index])
        assert isinstance(expression, Call)
        function, arguments = expression.function, [self.of(part, given) for part in expression.arguments]
        if function in SEVERAL:
            return reduce(lambda a, b: self.call(function, a, b), arguments)
        return self.call(function, *arguments)

    def call(self, function: str, *arguments: int) -> int:
        if all(argument in self._constants for argument in arguments):
            with np.errstate(all="ignore"):
                return self.constant(float(_function(function)(*(np.float64(self._constants[a]) for a in arguments))))
        if (simpler := self._simplified(function, arguments)) is not None:
            return simpler
        arguments = tuple(sorted(arguments)) if function in ("+", "*") else arguments
        return self._node(
            (function, arguments), function, arguments, self._uses[arguments[0]] | self._uses[arguments[-1]]
        )

    def _simplified(self, function: str, arguments: tuple[int, ...]) -> int | None:
        a, b = arguments[0], arguments[-1]
        match function, self._constants.get(a), self._constants.get(b):
            case ("+", 0, _) | ("*", 1, _):
                return b
            case ("+" | "-", _, 0) | ("*" | "/" | "^", _, 1):
                return a
            case ("*" | "/", 0, _) | ("*", _, 0):
                return ZERO
            case ("-", 0, _) | ("*", -1, _):
                return self.call("negative", b)
            case ("*", _, -1):
                return self.call("negative", a)
            case ("^", _, 2):
                return self.call("square", a)
            case ("negative", _, _) if self._calls[a][0] == "negative":
                return self._calls[a][1][0]
        return None

    def derivative(self, node: int, variable: int) -> int:
        """A comparison counts as level, and a corner takes the slope of one of its sides or of neither."""
        if not self.uses(node, variable):
            return ZERO
        if not self._calls[node][1]:
            return ONE
        if (node, variable) not in self._derivatives:
            self._derivatives[node, variable] = self._chained(node, variable)
        return self._derivatives[node, variable]

    def _chained(self, node: int, variable: int) -> int:
        (function, arguments), call = self._calls[node], self.call
        a, b = arguments[0], arguments[-1]
        da, db = self.derivative(a, variable), self.derivative(b, variable)
        match function:
            case "+" | "-":
                return call(function, da, db)
            case "negative":
                return call(function, da)
            case "*":
                return call("+", call("*", da, b), call("*", a, db))
            case "/":
                return call("/", call("-", da, call("*", node, db)), b)
            case "^":
                by_base = call("*", call("*", b, da), call("^", a, call("-", b, ONE)))
                return call("+", by_base, call("*", node, call("*", call("log", a), db)))
            case "min" | "max":
                first = call("<=" if function == "min" else ">=", a, b)
                return call("+", call("*", first, da), call("*", call("-", ONE, first), db))
        return call("*", self._slope(function, a, node), da)

    def _slope(self, function: str, a: int, node: int) -> int:
        """Of a function of one value."""
        call = self.call
        if function in LOG_BASES:
            return call("/", self.constant(1 / math.log(LOG_BASES[function])), a)
        slopes: dict[str, Callable[[], int]] = {
            "exp": lambda: node,
            "square": lambda: call("+", a, a),
            "sqrt": lambda: call("/", self.constant(0.5), node),
            "abs": lambda: call("sign", a),
            "sin": lambda: call("cos", a),
            "cos": lambda: call("negative", call("sin", a)),
            "tan": lambda: call("+", ONE, call("square", node)),
            "atan": lambda: call("/", ONE, call("+", ONE, call("square", a))),
            "tanh": lambda: call("-", ONE, call("square", node)),
        }
        return slopes[function]() if function in slopes else ZERO

    def program(self, outputs: Sequence[int]) -> Program:
        needed = set(outputs)
        for node in range(max(outputs, default=0), -1, -1):  # a node comes after its arguments
            if node in needed:
                needed.update(self._calls[node][1])
        constants = sorted(needed & self._constants.keys())
        called = sorted(node for node in needed if self._calls[node][1])
        places = {node: place for place, node in enumerate((*self._variables, *constants, *called))}
        steps = tuple(
            (_function(function), places[arguments[0]], places[arguments[1]] if arguments[1:] else None)
            for function, arguments in map(self._calls.__getitem__, called)
        )
        values = tuple(np.array(self._constants[node]) for node in constants)
        return Program(values, steps, tuple(places[node] for node in outputs))


def compiled(expressions: Sequence[Expression], variables: int) -> Program:
    graph = Graph(variables)
    return graph.program([graph.of(expression) for expression in expressions])


def _function(name: str) -> Callable[..., Any]:
    return _QUICKER.get(name) or numeric(name)
