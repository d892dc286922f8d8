"""A fitted line or polynomial, whose coefficients are reported in the user's units."""

from collections.abc import Sequence

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.fit import BasisFit
from regviz.models.basis.functions.powers import Powers
from regviz.models.basis.overflow import finite, quietly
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


class PowerFit(BasisFit):
    _basis: Powers

    def _reported(self, combination: Floats) -> Floats:
        return self._basis.converted(self._basis.newton, self._basis.powers_of(None)) @ combination

    def _in_powers(self, scaling: Scaling | None) -> Floats:
        """The constant and the weights of the powers under any scaling."""
        basis, target = self._basis, self._basis.powers_of(scaling)
        # Weights that were solved for directly convert best, and keep the lasso's zeros exact.
        if self._solution.weights is not None and (scaling is None or scaling == basis.scaling):
            intercept, weights = self._intercept_and_weights
            shown: Floats = np.append(intercept, weights)
            return basis.conversion(basis.powers_of(basis.scaling), target) @ shown
        combination = np.concatenate((np.zeros(1 - basis.lead), self._solution.combination))
        powers = basis.conversion(basis.newton, target) @ combination
        powers[0] += self._problem.offset
        return powers

    @property
    @quietly
    def coefficients(self) -> Floats:
        return finite(self._in_powers(None))[1 - self._basis.lead :] + 0.0

    def _function_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return self._basis.named(input_names, " × ")

    @quietly
    def equation(self, input_names: Sequence[str], output_name: str, digits: int = 17) -> Equation | None:
        if not len(self.y):
            return None
        variables, output, note = plain_names(input_names, output_name)
        raw = self._terms(None, variables)
        if (lost := cancellation(raw, self._height)) > MOST_CANCELLATION:
            scaling = Scaling.of(self.x)
            letters = ("z",) if len(variables) == 1 else tuple(f"z{i + 1}" for i in range(len(variables)))
            scaled = self._terms(scaling, letters)

            def where(digits: int) -> str:
                notation = Notation(variables, digits + 2)
                return ", where " + ", ".join(
                    f"{z} = {notation.shifted(i, scaling.centre[i], spread)}/{notation.number(spread)}"
                    for i, (z, spread) in enumerate(zip(letters, scaling.spread, strict=True))
                )

            if cancellation(scaled, self._height) < lost / 10:
                reason = "Written in z because coefficients in the data's units cannot reproduce the curve."
                return written(output, lambda _: scaled, self._height, digits, [reason, note], where)
        return written(output, lambda _: raw, self._height, digits, [note])

    def _terms(self, scaling: Scaling | None, variables: tuple[str, ...]) -> list[Term]:
        powers = self._in_powers(scaling)
        return [Term(float(powers[0]), ""), *self._basis.terms_in(scaling, powers[1:], Notation(variables, 0))]
