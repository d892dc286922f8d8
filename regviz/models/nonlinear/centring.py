"""The same curves in working parameters, which behave where x is far from zero.

With dates for x, the a of a·exp(−k·x) may be 10⁹⁰⁰, and it moves by orders with each nudge of k. The a′ of
a′·exp(−k·(x − x₀)) is just the curve's height at x₀. So wherever a parameter that is used once can absorb a shift or a
scaling of some function of x, a working parameter takes its place. x₀ is an anchor, which is set from the points.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import count, takewhile
from typing import NamedTuple

from regviz.expressions.tree import Call, Constant, Expression, Reference, nodes, references, rewritten
from regviz.models.nonlinear.curve import TypedCurve

Signed = tuple[int, Expression]  # a term with its sign, or a factor with its power: 1 or −1
WAVES = ("sin", "cos")
_NONE = 0, 0, -1  # in place of a term that is missing


class Anchor(NamedTuple):
    of: Expression  # a function of the inputs
    divides: bool  # or else it is subtracted


def terms(tree: Expression, sign: int = 1) -> Iterator[Signed]:
    match tree:
        case Call("+" | "-" as function, (left, right)):
            yield from terms(left, sign)
            yield from terms(right, sign if function == "+" else -sign)
        case Call("negative", (only,)):
            yield from terms(only, -sign)
        case _:
            yield sign, tree


def factors(tree: Expression, power: int = 1) -> Iterator[Signed]:
    match tree:
        case Call("*" | "/" as function, (left, right)):
            yield from factors(left, power)
            yield from factors(right, power if function == "*" else -power)
        case Call("negative", (only,)):
            yield 1, Constant(-1.0)
            yield from factors(only, power)
        case _:
            yield power, tree


def _sum(parts: Iterable[Signed]) -> Expression:
    (sign, first), *others = parts
    start = first if sign > 0 else Call("negative", (first,))
    return reduce(lambda total, part: Call("+" if part[0] > 0 else "-", (total, part[1])), others, start)


def _product(parts: Iterable[Signed]) -> Expression:
    listed = list(parts)
    start = listed.pop(0)[1] if listed and listed[0][0] > 0 else Constant(1.0)
    return reduce(lambda total, part: Call("*" if part[0] > 0 else "/", (total, part[1])), listed, start)


def _power(base: Expression, power: int) -> Expression:
    return Call("^", (base, Constant(float(power)))) if power > 1 else base if power else Constant(1.0)


def _taylor(coefficients: Mapping[int, tuple[int, int]], order: int, at: Expression) -> Expression:
    """The coefficient of (h − at)^order in Σ ± θⱼ hʲ. Each j has a sign and a parameter."""
    return _sum(
        (sign, _product([(1, Constant(float(math.comb(j, order)))), (1, Reference(index)), (1, _power(at, j - order))]))
        for j, (sign, index) in coefficients.items()
        if j >= order
    )


def _isolated(tree: Expression, index: int, value: Expression) -> Expression | None:
    """The parameter that gives the tree this value, if arithmetic alone can find it."""
    match tree:
        case Reference():
            return value
        case Call("negative", (only,)):
            return _isolated(only, index, Call("negative", (value,)))
        case Call("+" | "-" | "*" | "/" as function, (left, right)):
            undone = {"+": "-", "-": "+", "*": "/", "/": "*"}[function]
            if index in references(left):
                return _isolated(left, index, Call(undone, (value, right)))
            return _isolated(
                right, index, Call(undone, (value, left)) if function in "+*" else Call(function, (left, value))
            )
    return None


class Centring:
    """References are the parameters, the inputs and then the anchors."""

    def __init__(self, curve: TypedCurve) -> None:
        self._count, self._first_anchor = len(curve.names), len(curve.names) + curve.inputs
        uses = Counter(node.index for node in nodes(curve.tree) if isinstance(node, Reference))
        self._free = {index for index in range(self._count) if uses[index] == 1}
        self.anchors: list[Anchor] = []
        self.working: list[Expression] = list(map(Reference, range(self._count)))  # in terms of the typed ones
        self.typed = list(self.working)  # and the other way round
        self.tree = self._centred(curve.tree)

    def _has_parameter(self, tree: Expression) -> bool:
        return any(index < self._count for index in references(tree))

    def _has_input(self, tree: Expression) -> bool:
        return any(index >= self._count for index in references(tree))

    def _centred(self, tree: Expression) -> Expression:
        if not (isinstance(tree, Call) and self._has_parameter(tree) and self._has_input(tree)):
            return tree
        if tree.function in ("+", "-"):
            return self._absorbing_shifts([(sign, self._centred(term)) for sign, term in terms(tree)])
        if tree.function in ("*", "/"):
            return self._absorbing_scales([(power, self._centred(factor)) for power, factor in factors(tree)])
        arguments = tuple(map(self._with_phase, tree.arguments)) if tree.function in WAVES else tree.arguments
        arguments = tuple(map(self._centred, arguments))
        if tree.function == "^" and (index := self._absorber(base := arguments[0])) is not None:
            # b^x is exp(q·x), since b may have to be very close to 1.
            self._replace(index, base, Call("log", (base,)), Call("exp", (Reference(index),)))
            return Call("exp", (Call("*", (Reference(index), arguments[1])),))
        return Call(tree.function, arguments)

    def _with_phase(self, angle: Expression) -> Expression:
        """c·(x − m) as c·x − c·m, whose second term then becomes a plain phase."""
        split = list(factors(angle))
        fixed, varying = ([part for part in split if self._has_input(part[1]) == wanted] for wanted in (False, True))
        if not fixed or len(varying) != 1 or varying[0][0] < 0:
            return angle
        if self._absorber_among(parts := list(terms(varying[0][1]))) is None:
            return angle
        self._free -= set(references(*(factor for _, factor in fixed)))
        return _sum((sign, _product([*fixed, (1, term)])) for sign, term in parts)

    def _absorber(self, tree: Expression) -> int | None:
        """A parameter that is used nowhere else, and can give this part any value."""
        found = (i for i in references(tree) if i in self._free and _isolated(tree, i, tree) is not None)
        return None if self._has_input(tree) else next(found, None)

    def _absorber_among(self, parts: list[Signed]) -> tuple[int, int] | None:
        """The place of a part that has one, and that parameter."""
        places = sorted(range(len(parts)), key=lambda place: not isinstance(parts[place][1], Reference))
        return next(((p, index) for p in places if (index := self._absorber(parts[p][1])) is not None), None)

    def _replace(self, index: int, part: Expression, working: Expression, value: Expression) -> None:
        """`working` is the new parameter, and `value` is the part in terms of it."""
        typed = _isolated(part, index, value)
        assert typed is not None
        before = list(self.working)
        self.working[index] = rewritten(
            working,
            lambda node: before[node.index] if isinstance(node, Reference) and node.index < self._count else None,
        )
        self.typed[index] = typed
        self._free -= set(references(part))

    def _anchor(self, of: Expression, *, divides: bool) -> Reference:
        if (anchor := Anchor(of, divides)) not in self.anchors:
            self.anchors.append(anchor)
        return Reference(self._first_anchor + self.anchors.index(anchor))

    def _can_anchor(self, tree: Expression) -> bool:
        indices = references(tree)
        return bool(indices) and all(self._count <= index < self._first_anchor for index in indices)

    def _shifted(self, parts: list[Signed]) -> tuple[list[Signed], Expression | None]:
        """Each term c·h(x) as c·(h(x) − h₀), and the sum of the c·h₀."""
        kept, shifts = [], []
        for sign, term in parts:
            split = list(factors(term))
            varying = _product(part for part in split if self._has_input(part[1]))
            if self._can_anchor(varying):
                fixed, anchor = [p for p in split if not self._has_input(p[1])], self._anchor(varying, divides=False)
                term = _product([*fixed, (1, Call("-", (varying, anchor)))])
                shifts.append((sign, _product([*fixed, (1, anchor)])))
                self._free -= set(references(shifts[-1][1]))
            kept.append((sign, term))
        return kept, _sum(shifts) if shifts else None

    def _powers_shifted(self, parts: list[Signed]) -> tuple[list[Signed], Expression | None]:
        """b·h + c·h² + … in powers of h − h₀, by the binomial theorem; and its value at h₀."""
        found: dict[Expression, dict[int, tuple[int, int, int]]] = defaultdict(dict)
        for place, (sign, term) in enumerate(parts):
            match term:
                case Call("*", (Reference(index), Call("^", (base, Constant(float(power)))))) if power.is_integer():
                    found[base][int(power)] = place, sign, index
                case Call("*", (Reference(index), base)):
                    found[base][1] = place, sign, index
        for base, own in found.items():
            run = dict(takewhile(lambda item: item[1][2] in self._free, ((j, own.get(j, _NONE)) for j in count(1))))
            if len(run) > 1 and self._can_anchor(base):
                anchor, parts = self._anchor(base, divides=False), list(parts)
                coefficients, back = {j: (sign, i) for j, (_, sign, i) in run.items()}, Call("negative", (anchor,))
                for j, (place, sign, index) in run.items():
                    parts[place] = sign, Call("*", (Reference(index), _power(Call("-", (base, anchor)), j)))
                    self.working[index] = _sum([(sign, _taylor(coefficients, j, anchor))])
                    self.typed[index] = _sum([(sign, _taylor(coefficients, j, back))])
                    self._free.remove(index)
                return parts, Call("negative", (_taylor(coefficients, 0, back),))
        return parts, None

    def _absorbing_shifts(self, parts: list[Signed]) -> Expression:
        if (found := self._absorber_among(parts)) is not None:
            (place, index), (parts, of_powers) = found, self._powers_shifted(parts)
            parts, shift = self._shifted(parts)
            if shifts := [(1, each) for each in (of_powers, shift) if each is not None]:
                shift = _sum(shifts)
                sign, part = parts[place]
                parts[place] = sign, Reference(index)
                self._replace(
                    index, part, _sum([(1, part), (sign, shift)]), _sum([(1, Reference(index)), (-sign, shift)])
                )
        return _sum(parts)

    def _absorbing_scales(self, parts: list[Signed]) -> Expression:
        if (found := self._absorber_among(parts)) is not None:
            (place, index), scales = found, []
            own, part = parts[place]
            for other, (power, factor) in enumerate(parts):
                if scaled := self._scaled(factor):
                    parts[other] = power, scaled[0]
                    scales.append((power * own, scaled[1]))
            if scales:
                parts[place], undone = (own, Reference(index)), [(-power, scale) for power, scale in scales]
                self._replace(index, part, _product([(1, part), *scales]), _product([(1, Reference(index)), *undone]))
        return _product(sorted(parts, key=lambda part: self._has_input(part[1])))  # the fewest operations on arrays

    def _scaled(self, factor: Expression) -> tuple[Expression, Expression] | None:
        """An exponential or a power as the product of one that is near 1 at the points, and a number."""
        match factor:
            case Call("^", (base, power)) if self._can_anchor(base) and self._has_parameter(power):
                if not self._has_input(power):
                    anchor = self._anchor(base, divides=True)
                    return Call("^", (Call("/", (base, anchor)), power)), Call("^", (anchor, power))
            case Call("exp" | "^" as function, (*bases, power)) if self._has_parameter(factor):
                if not any(map(self._has_input, bases)):
                    kept, shift = self._shifted(list(terms(power)))
                    if shift is not None:
                        return (Call(function, (*bases, _sum(kept))), Call(function, (*bases, shift)))
        return None
