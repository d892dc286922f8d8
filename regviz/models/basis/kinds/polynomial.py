"""Powers of x; with several inputs, all products up to a total degree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from regviz.arrays import Floats
from regviz.models.basis.functions.base import MOST_FUNCTIONS, check_size
from regviz.models.basis.functions.powers import Powers
from regviz.models.basis.kinds.power_fit import PowerFit
from regviz.models.basis.model import STANDARDIZE, BasisModel
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Formula, Script
from regviz.params import Integer, Scale, declare

_PRODUCTS = """\
inputs = range(X.shape[1])
products = [p for total in range(1, {degree} + 1) for p in combinations_with_replacement(inputs, total)]
return np.column_stack([X[:, p].prod(axis=1) for p in products])"""
_CHEBYSHEV = """\
if len(np.unique({distinct})) > {degree}:
    # The fit is unique, and Chebyshev polynomials give the same curves as powers without losing digits.
    middle, reach = (X.max() + X.min()) / 2, np.ptp(X) / 2 or 1

    def columns(X):
        return {factor}np.polynomial.chebyshev.chebvander((X[:, 0] - middle) / reach, {degree})

    weights = np.linalg.lstsq(columns(X) * np.sqrt(w)[:, None], y * np.sqrt(w), rcond=1e-16)[0]
    return lambda X: columns(X) @ weights
"""


def _size(inputs: int, degree: int) -> int:
    return math.comb(inputs + degree, degree) - 1


def _degrees(_: Any, scale: Scale) -> tuple[int, int]:
    """With several inputs, the slider stops before the products become too many to fit at once."""
    if scale.inputs == 1:
        return 0, 30
    quick = max(degree for degree in range(31) if _size(scale.inputs, degree) <= 300)
    return 0, max(quick, *(degree for degree in range(4) if _size(scale.inputs, degree) <= MOST_FUNCTIONS))


@dataclass(frozen=True)
class Polynomial(BasisModel):
    """A weighted sum of powers."""

    fit_type = PowerFit

    degree: int = declare(
        3,
        Integer(
            "Degree",
            "The highest power of x. Each degree allows one more bend; too many follow the noise.",
            0,
            30,
            slider=_degrees,
            flexibility=1,
        ),
    )
    standardize: bool = declare(True, STANDARDIZE, kw_only=True)

    def _fixed_from(self, x: Floats) -> Self:
        check_size(_size(x.shape[1], self.degree))
        return super()._fixed_from(x)

    def basis(self, x: Floats) -> Powers:
        return Powers(x, self.degree, self.intercept, self.scaling)

    @property
    def complexity(self) -> str:
        return "degree"

    @property
    def _slow_to_score(self) -> bool:
        """Each fold is then likely to be solved in Decimals."""
        return self.penalty > 0 and self.degree > (20 if self.standardize else 12)

    def _title(self) -> str:
        return f"Polynomial, degree {self.degree}"

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        x = self._variable
        if inputs == 1:
            return (weighted_sum(self.intercept, rf"\sum_{{j=1}}^{{d}} \weight_j {x}^j", "d is the degree."),)
        products = rf"{x}_1,\ {x}_2,\ {x}_1^2,\ {x}_1 {x}_2,\ {x}_2^2,\ \ldots"
        caption = "Every product of the inputs up to the degree, lower degrees first."
        return weighted_sum(self.intercept), Formula("Basis", products, caption)

    def _script_opening(self, inputs: int) -> str:
        plain = self.degree <= 3 and self.intercept and self.standardize
        if plain or self.penalty or inputs > 1 or self.loss != "squared":
            return ""
        if self.intercept:
            return _CHEBYSHEV.format(distinct="X", degree=self.degree, factor="")
        return _CHEBYSHEV.format(distinct="X[X != 0]", degree=self.degree - 1, factor="X * ")

    def _features(self, inputs: int) -> Script | None:
        if not self.degree:
            return None
        if inputs == 1:
            return Script(f"{self._scaling_code()}return X ** np.arange(1, {self.degree} + 1)")
        body = self._scaling_code() + _PRODUCTS.format(degree=self.degree)
        return Script(body, ("from itertools import combinations_with_replacement",))

    def _nested_sizes(self, name: str, values: Sequence[Any], inputs: int) -> list[int] | None:
        return [_size(inputs, degree) for degree in values] if name == "degree" else None
