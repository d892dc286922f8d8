"""All products of powers of the inputs up to a total degree, solved for in Newton's form."""

import math
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import accumulate, combinations_with_replacement
from operator import mul

import numpy as np

from regviz.arrays import Floats, Ints, frozen
from regviz.models.basis.functions.base import Basis, by_column, distinct_rows, rounding_noise, subscript
from regviz.models.basis.functions.newton import Newton
from regviz.models.basis.solver.decimals import Arithmetic, Numbers, decimals, floats
from regviz.models.basis.solver.double_double import DoubleDouble
from regviz.models.basis.text.equations import Notation, Term
from regviz.models.scaling import Scaling

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=64)
def exponents(inputs: int, degree: int) -> Ints:
    """A row per product, lower degrees first, starting with the constant."""
    products = (p for total in range(degree + 1) for p in combinations_with_replacement(range(inputs), total))
    return frozen(np.array([np.bincount(np.array(p, np.intp), minlength=inputs) for p in products]))


@lru_cache(maxsize=64)
def _factors(inputs: int, degree: int) -> Ints:
    """Each product's factors, as rows of a table of ones followed by every input's polynomials."""
    table = exponents(inputs, degree)[1:]
    rows = np.where(table > 0, table + degree * np.arange(inputs), 0)
    return frozen(np.sort(rows, axis=1)[:, -min(inputs, degree) :].T)


@lru_cache(maxsize=16)
def _divisors(inputs: int, degree: int) -> tuple[Ints, Ints, Ints]:
    """Each pair of products of which the first divides the second, and the entries whose product converts them.

    Those are places in the inputs' own conversions, laid end to end.
    """
    table = exponents(inputs, degree)
    own = np.argsort(table == 0, axis=1, kind="stable")[:, : min(inputs, degree)]  # a product's inputs, then others
    powers, totals = np.take_along_axis(table, own, axis=1), table.sum(axis=1)
    lower = table[totals < degree].astype(np.int8)
    shared = np.minimum(lower[:, own], powers.astype(np.int8)).sum(axis=2, dtype=np.int8)
    highest = np.arange(len(lower), len(table))
    rows, columns = (np.append(part, highest) for part in np.nonzero(shared == totals[: len(lower), None]))
    entries = (own[columns] * (degree + 1) + table[rows[:, None], own[columns]]) * (degree + 1) + powers[columns]
    return frozen(rows), frozen(columns), frozen(entries)


class Powers(Basis):
    graded = True

    @np.errstate(all="ignore")
    def __init__(self, x: Floats, degree: int, intercept: bool, scaling: Scaling | None) -> None:
        self._x, self.degree, self.inputs, self.scaling = x, degree, x.shape[1], scaling
        self.exponents = exponents(self.inputs, degree)
        super().__init__(len(self.exponents) - 1, intercept)
        centres = (0.0,) * self.inputs if scaling is None else scaling.centre
        if degree == 1 and self.inputs > 3 and len(x):
            self.newton = Newton.lines(by_column(x), not intercept)
        else:
            each = zip(by_column(x), centres, strict=True)
            self.newton = [Newton.fitted_to(own, degree, not intercept, centre) for own, centre in each]
        self.is_exact = self.inputs == 1 and degree > 1
        if self.inputs > 1 and degree:  # one input may be another in different units, up to rounding
            self.noise = max(rounding_noise(abs(form.nodes[0]), form.scales[0]) for form in self.newton)

    def powers_of(self, scaling: Scaling | None) -> list[Newton]:
        if scaling is None:
            return [Newton.powers(self.degree)] * self.inputs
        return [Newton.powers(self.degree, *each) for each in zip(scaling.centre, scaling.spread, strict=True)]

    def fill(self, x: Floats, out: Floats) -> None:
        self._fill(self.powers_of(self.scaling), x, out)

    def fill_columns(self, x: Floats, out: Floats) -> None:
        self._fill(self.newton, x, out[self.lead :])

    def _fill(self, forms: Sequence[Newton], x: Floats, out: Floats) -> None:
        if self.inputs == 1:
            forms[0].fill(x[:, 0], out)
        elif self.degree == 1:
            nodes, scales = (np.concatenate(part)[:, None] for part in zip(*forms, strict=True))
            np.subtract(x.T, nodes, out=out)
            out *= 1 / scales
        elif self.degree:
            table = np.ones((1 + self.inputs * self.degree, len(x)))
            for index, form in enumerate(forms):
                form.fill(x[:, index], table[1 + index * self.degree :][: self.degree])
            first, *others = _factors(self.inputs, self.degree)
            out[:] = table[first]
            for rows in others:
                out *= table[rows]

    def exact_columns(self, x: Floats) -> DoubleDouble:
        """The solver's columns, to 32 digits."""
        table = [ones := DoubleDouble.of(np.ones(len(x)))]
        for index, form in enumerate(self.newton):
            gaps = DoubleDouble.difference(x[:, index], form.nodes[:, None])
            factors = gaps * DoubleDouble.reciprocal(form.scales[:, None])
            table += accumulate((factors[j] for j in range(self.degree)), mul)
        rows = DoubleDouble.joined(table)
        if self.inputs > 1 and self.degree > 1:
            rows = DoubleDouble.joined([ones, reduce(mul, (rows[each] for each in _factors(self.inputs, self.degree)))])
        return rows[1 - self.lead :]

    def conversion(self, source: Sequence[Newton], target: Sequence[Newton], numbers: Arithmetic = floats) -> Numbers:
        """Column j holds the source's product j, counting the constant, as a combination of the target's."""
        each = [mine.in_terms_of(theirs, numbers) for mine, theirs in zip(source, target, strict=True)]
        if self.inputs == 1:
            return each[0]
        rows, columns, entries = _divisors(self.inputs, self.degree)
        matrix = np.zeros((len(self.exponents),) * 2, each[0].dtype)
        matrix[rows, columns] = np.ravel(each)[entries].prod(axis=1)
        return matrix

    def converted(self, source: Sequence[Newton], target: Sequence[Newton], numbers: Arithmetic = floats) -> Numbers:
        """`conversion` without the constant, where there is no intercept."""
        return self.conversion(source, target, numbers)[1 - self.lead :, 1 - self.lead :]

    def converting(self, source: Sequence[Newton], target: Sequence[Newton], known: Floats) -> tuple[Floats, Floats]:
        """The target's weights for the source's, and the sizes of the terms of each. Any further weights are kept."""
        matrix, own, others = self.conversion(source, target), known[: self.size + 1], known[self.size + 1 :]
        return np.append(matrix @ own, others), np.append(np.abs(matrix, out=matrix) @ np.abs(own), 0 * others)

    def functions_in_columns(self, numbers: Arithmetic) -> Numbers:
        return self.converted(self.powers_of(self.scaling), self.newton, numbers)

    @property
    def mixed(self) -> int:
        """A product of the highest degree is part of no other. That is worth knowing only where they are many."""
        return self.size if self.size < 100 else math.comb(self.inputs + self.degree - 1, self.inputs) - 1

    def true_rank(self, x: Floats) -> tuple[int, int]:
        if self.inputs > 1:
            return 0, 0
        return self.columns, distinct_rows(x if self.intercept else x[x[:, 0] != 0], self.columns)

    def exact_values(self, x: Floats) -> Numbers:
        (form,) = self.powers_of(self.scaling)
        return np.cumprod(
            (decimals(x) - decimals(form.nodes[:1])) / decimals(form.scales[:1]) * np.ones(self.size, int), axis=1
        )

    def shown(self, combination: Floats) -> Floats:
        return self.converted(self.newton, self.powers_of(self.scaling)) @ combination

    def symbols(self, letter: str) -> tuple[str, ...]:
        return (letter,) if self.inputs == 1 else tuple(letter + subscript(i + 1) for i in range(self.inputs))

    def names(self) -> tuple[str, ...]:
        return self.named(self.symbols("x" if self.scaling is None else "z"), "")

    def named(self, names: Sequence[str], times: str) -> tuple[str, ...]:
        def power(name: str, exponent: int) -> str:
            return name + str(exponent).translate(_SUPERSCRIPTS) if exponent > 1 else name

        rows = self.exponents[1:].tolist()
        return tuple(times.join(power(n, e) for n, e in zip(names, row, strict=True) if e) for row in rows)

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        return self.terms_in(None, weights, notation)

    def terms_in(self, scaling: Scaling | None, weights: Floats, notation: Notation) -> list[Term]:
        """Weighted powers of the notation's variables, which stand for the inputs under this scaling."""
        ends = np.array([[column.min(), column.max()] for column in self._x.T]).T
        reach = np.abs(ends if scaling is None else scaling.apply(ends)).max(axis=0)
        sizes, rows = (reach ** self.exponents[1:]).prod(axis=1), self.exponents[1:].tolist()
        texts = (
            "*".join(v if e == 1 else f"{v}^{e}" for v, e in zip(notation.variables, row, strict=True) if e)
            for row in rows
        )
        return list(map(Term, weights.tolist(), texts, sizes.tolist()))
