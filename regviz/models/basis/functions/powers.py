"""All products of powers of the inputs up to a total degree, solved for in Newton's form."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations_with_replacement

import numpy as np

from regviz.arrays import Floats, Ints, frozen
from regviz.models.basis.functions.base import Basis, rounding_noise, subscript
from regviz.models.basis.functions.newton import Newton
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


class Powers(Basis):
    graded = True

    @np.errstate(all="ignore")
    def __init__(self, x: Floats, degree: int, intercept: bool, scaling: Scaling | None) -> None:
        self._x, self.degree, self.inputs, self.scaling = x, degree, x.shape[1], scaling
        self.exponents = exponents(self.inputs, degree)
        super().__init__(len(self.exponents) - 1, intercept)
        self._centres = (0.0,) * self.inputs if scaling is None else scaling.centre
        self.newton = [Newton.fitted_to(x[:, i], degree, not intercept, c) for i, c in enumerate(self._centres)]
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
        plain = self.inputs == 1 or self.degree <= 1
        table = out if plain else np.ones((1 + self.inputs * self.degree, len(x)))
        for index, form in enumerate(forms):
            start = index * self.degree + (not plain)
            form.fill(x[:, index], table[start : start + self.degree])
        if not plain:
            first, *others = _factors(self.inputs, self.degree)
            out[:] = table[first]
            for rows in others:
                out *= table[rows]

    def conversion(self, source: Sequence[Newton], target: Sequence[Newton]) -> Floats:
        """Column j holds the source's product j, counting the constant, as a combination of the target's."""
        if self.inputs == 1:
            return source[0].in_terms_of(target[0])
        matrix = np.ones((len(self.exponents),) * 2)
        for powers, mine, theirs in zip(self.exponents.T, source, target, strict=True):
            involved = np.flatnonzero(powers)
            matrix[:, involved] *= mine.in_terms_of(theirs)[powers[:, None], powers[involved]]
            matrix[involved[:, None], np.flatnonzero(powers == 0)] = 0.0
        return matrix

    def converted(self, source: Sequence[Newton], target: Sequence[Newton]) -> Floats:
        """`conversion` without the constant, where there is no intercept."""
        return self.conversion(source, target)[1 - self.lead :, 1 - self.lead :]

    @cached_property
    def in_columns(self) -> Floats:
        return self.converted(self.powers_of(self.scaling), self.newton)

    @cached_property
    def anchors(self) -> tuple[Floats, Floats] | None:
        """In Newton's form a high power, huge at an outlying x, is left as rounding noise near the centre."""
        if self.inputs > 1 or not (form := self.newton[0]).peaks:
            return None
        points = np.array([form.nodes[0], *form.peaks])
        distances = np.abs(points - self._centres[0])
        reach = distances.max() / (1.0 if self.scaling is None else self.scaling.spread[0])
        if reach**self.degree < 1e8 or distances.min() > distances.max() / 2:
            return None
        points = points[np.argsort(-distances), None]
        columns, functions = self.at(points)[self.lead :].T, self.design(points)
        return columns[:-1] - columns[-1], functions[:-1] - functions[-1]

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
