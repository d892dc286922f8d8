"""How large each parameter is likely to be, from where it stands in the formula.

It is dimensional analysis. The terms of a sum are of one size, the argument of exp or sin is about 1, and the whole is
the size of y. In logarithms those are linear equations, so the sizes follow the units of x and y, whatever they are.
"""

import math
from collections import Counter

import numpy as np

from regviz.arrays import Floats
from regviz.expressions.evaluation import LOG_BASES, SEVERAL
from regviz.expressions.tree import BINDING, COMPARING, Call, Constant, Expression, Reference, nodes, references
from regviz.models.nonlinear.centring import WAVES, terms


def phases_of(tree: Expression, count: int) -> set[int]:
    """The parameters that are added to the angle of one wave, and used nowhere else."""
    uses = Counter(node for node in nodes(tree) if isinstance(node, Reference))
    angles = (node.arguments[0] for node in nodes(tree) if isinstance(node, Call) and node.function in WAVES)
    lone = (term for angle in angles for _, term in terms(angle) if isinstance(term, Reference))
    return {term.index for term in lone if term.index < count and uses[term] == 1}


class Sizes:
    """For a tree whose references are `count` parameters, and then `features` that are functions of x alone."""

    def __init__(self, tree: Expression, count: int, features: int) -> None:
        self._count, self._units = count, np.eye(count + features + 2)  # the last two are y and the number e
        self._equations: list[Floats] = [np.zeros(len(self._units))]
        self._known: dict[int, Floats] = {}
        self.leans: dict[int, int] = {}  # +1 if a larger value makes the curve change faster along x, −1 if slower
        self.frequencies: dict[int, int] = {}  # of a wave, with the feature that it runs along
        self.places: dict[int, tuple[int, int]] = {}  # a feature, and the sign with which the parameter cancels it
        self.phases = phases_of(tree, count)
        self._equations.append(self._size(tree) - self._units[-2])
        equations = np.array(self._equations)
        self._solution = -np.linalg.pinv(equations[:, :count], 1e-9) @ equations[:, count:]
        squared = (
            n.arguments[0]
            for n in nodes(tree)
            if isinstance(n, Call) and n.arguments[1:] == (Constant(2),) and n.function == "^"
        )
        evens, uses = Counter(squared), Counter(node for node in nodes(tree) if isinstance(node, Reference))
        self.unsigned = {index for index in range(count) if evens[Reference(index)] == uses[Reference(index)]}

    def of(self, spans: list[float], height: float) -> Floats:
        """Given the range of each feature, and the size of y."""
        sizes: Floats = np.exp(np.clip(self._solution @ np.log([*spans, height, math.e]), -300, 300))
        return sizes

    def _size(self, tree: Expression) -> Floats:
        """Its logarithm, as a combination of those of the references."""
        if id(tree) not in self._known:
            self._known[id(tree)] = self._worked_out(tree)
        return self._known[id(tree)]

    def _worked_out(self, tree: Expression) -> Floats:
        match tree:
            case Reference(index):
                size: Floats = self._units[index]
                return size
            case Constant(value):
                return np.asarray(math.log(abs(float(value)) or 1) * self._units[-1])
            case Call("pi"):
                return self._worked_out(Constant(math.pi))
            case Call("negative" | "abs" | "sqrt" as function, (only,)):
                return self._size(only) / (2 if function == "sqrt" else 1)
            case Call("*" | "/" as function, (left, right)):
                return self._size(left) + self._size(right) * (1 if function == "*" else -1)
            case Call("^", (base, power)):
                match list(terms(power)):
                    case [(sign, Constant(value))]:
                        return sign * min(float(value), 20) * self._size(base)
                self._about_one(power)
                return self._size(base) * (not self._varies(power))
            case Call("+" | "-"):
                return self._alike(list(terms(tree)))
            case Call(function, (first, *others)) if function in SEVERAL or BINDING.get(function) == COMPARING:
                return self._alike([(1, first), *((-1, other) for other in others)]) * (function in SEVERAL)
            case Call(function, arguments):
                for argument in arguments:
                    self._about_one(argument, 0.05 if function in LOG_BASES else 1, function in WAVES)
        return np.zeros(len(self._units))

    def _varies(self, tree: Expression) -> bool:
        return any(index >= self._count for index in references(tree))

    def _alike(self, parts: list[tuple[int, Expression]]) -> Floats:
        parts = [part for part in parts if part[1] != Constant(0)] or parts
        sizes = [self._size(part) for _, part in parts]
        lone = [(sign, part.index) for sign, part in parts if isinstance(part, Reference)]
        for sign, index in lone:
            for other, feature in lone:
                if index < self._count <= feature:
                    self.places.setdefault(index, (feature - self._count, -sign * other))
        known = min(sizes, key=lambda size: (size[: self._count].any(), not size[self._count : -2].any()))
        self._equations += [size - known for size in sizes]
        return known

    def _about_one(self, argument: Expression, weight: float = 1.0, is_angle: bool = False) -> None:
        parts = list(terms(argument))
        self._alike(parts)
        for _, term in parts:
            self._equations.append(weight * (size := self._size(term)))
            along = np.flatnonzero(size[self._count : -2]).tolist()
            for index in np.flatnonzero(size[: self._count]).tolist() if along and weight == 1 else ():
                self.leans.setdefault(index, 1 if size[index] > 0 else -1)
                if is_angle:
                    self.frequencies.setdefault(index, along[0])
