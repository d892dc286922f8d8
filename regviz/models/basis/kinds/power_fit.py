"""A fitted line or polynomial, whose coefficients are reported in the user's units."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.fit import BasisFit
from regviz.models.basis.functions.powers import Powers
from regviz.models.basis.overflow import finite, quietly
from regviz.models.basis.solver.refinement import refined_coefficients
from regviz.models.basis.solver.rounding import COEFFICIENT_NOTE, has_alike_columns
from regviz.models.basis.text.equations import (
    MOST_CANCELLATION,
    Notation,
    Term,
    cancellation,
    plain_names,
    written,
)
from regviz.models.capabilities import Equation
from regviz.models.scaling import Scaling

_QUICK_DIGITS = 8
_IN_Z = "Written in z because coefficients in the data's units cannot reproduce the curve."


class PowerFit(BasisFit):
    _expanded: Powers

    def _reported(self, combination: Floats) -> Floats:
        basis = self._expanded
        powers = basis.converted(basis.newton, basis.powers_of(None)) @ combination[: basis.columns]
        return np.concatenate((powers, combination[basis.columns :]))

    def _in_powers(self, scaling: Scaling | None) -> Floats:
        """The constant, the weights of the powers under any scaling, and those of any indicators."""
        basis, target = self._expanded, self._expanded.powers_of(scaling)
        known = np.concatenate((np.zeros(1 - basis.lead), self._solution.combination))
        known[0] += self._problem.offset
        if self._solution.weights is None:
            known[: basis.size + 1] = basis.conversion(basis.newton, target) @ known[: basis.size + 1]
            return known
        # Weights that were solved for directly keep the lasso's zeros exact. Each sum is taken where it cancels less.
        weights = np.append(*self._intercept_and_weights)
        if scaling == basis.scaling:
            return weights
        from_columns, their_sizes = basis.converting(basis.newton, target, known)
        from_weights, sizes = basis.converting(basis.powers_of(basis.scaling), target, weights)
        return np.where(sizes <= 100 * their_sizes, from_weights, from_columns)

    @property
    @quietly
    def quick_coefficients(self) -> Floats:
        return finite(self._in_powers(None))[1 - self._basis.lead :] + 0.0

    @property
    def coefficients(self) -> Floats:
        return self.quick_coefficients if self._refined is None else self._refined + 0.0

    @cached_property
    @quietly
    def _refined(self) -> Floats | None:
        return refined_coefficients(self._problem, self._solution, self._expanded, self.x, self.y, self.sample_weight)

    def coefficient_notes(self, digits: int) -> tuple[str, ...]:
        equation = self.equation(self.naming.inputs, self.naming.output, digits)
        notes = [f"{equation.note} {equation.text}"] if equation and _IN_Z in equation.note else []
        if len(self.y) and min(self._expanded.inputs, self._expanded.degree) > 1 and has_alike_columns(self._problem):
            notes.append(COEFFICIENT_NOTE)
        if self.naming.dates and self._expanded.degree:
            notes.append("The coefficients take a date as days since 1970-01-01.")
        return tuple(notes)

    def slope_place(self, index: int) -> int | None:
        return self._basis.lead + index if self._expanded.degree == 1 and self._solution.unique else None

    @property
    def _terms_in_columns(self) -> Floats:
        basis, terms = self._expanded, np.eye(self._basis.size)
        terms[: basis.size, : basis.size] = basis.conversion(basis.powers_of(None), basis.newton)[1:, 1:]
        return terms

    def _function_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return self._expanded.named(input_names, " × ")

    @quietly
    def equation(self, input_names: Sequence[str], output_name: str, digits: int = 17) -> Equation | None:
        if not len(self.y):
            return None
        variables, output, note = plain_names(input_names, output_name)
        raw = self._terms(None, variables, in_full=digits > _QUICK_DIGITS)
        if (lost := cancellation(raw, self._height)) > MOST_CANCELLATION:
            scaling, own = Scaling.of(self.model.own_inputs(self.x)), self._expanded.inputs
            letters = ("z",) if own == 1 else tuple(f"z{i + 1}" for i in range(own))
            scaled = self._terms(scaling, letters + variables[own:])

            def where(digits: int) -> str:
                notation = Notation(variables, digits + 2)
                return ", where " + ", ".join(
                    f"{z} = {notation.shifted(i, scaling.centre[i], spread)}/{notation.number(spread)}"
                    for i, (z, spread) in enumerate(zip(letters, scaling.spread, strict=True))
                )

            if cancellation(scaled, self._height) < lost / 10:
                return written(output, lambda _: scaled, self._height, digits, [_IN_Z, note], where)
        return written(output, lambda _: raw, self._height, digits, [note])

    def _terms(self, scaling: Scaling | None, variables: tuple[str, ...], *, in_full: bool = False) -> list[Term]:
        basis, known = self._expanded, self._in_powers(scaling)
        if in_full and self._refined is not None:
            known[1 - basis.lead :] = self._refined
        powers = basis.terms_in(scaling, known[1 : basis.size + 1], Notation(variables[: basis.inputs], 0))
        indicators = map(Term, known[basis.size + 1 :].tolist(), variables[basis.inputs :])
        return [Term(float(known[0]), ""), *powers, *indicators]
