"""A basis of functions that the user types."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

from regviz.arrays import Floats
from regviz.expressions.writing import in_python
from regviz.models.basis.fit import BasisFit
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.model import BasisModel
from regviz.models.basis.text.formulas import weighted_sum
from regviz.models.capabilities import Expansion, Formula, Script
from regviz.models.typed.binding import NamingModel
from regviz.models.typed.reading import TypedMaths, titled, typeset, without_head
from regviz.models.typed.tracing import traced
from regviz.params import declare

if TYPE_CHECKING:
    from regviz.models.basis.functions.typed import Functions

_FUNCTIONS = TypedMaths(
    "Functions",
    "Type a function of x on each line, such as sin(2*pi*x). Each gets a weight. A column can go by its name.",
    "x; sin(2*pi*x)",
    several=True,
)
_MOST_TYPESET = 12
_FEATURES = """\
columns = [
{columns}
]
return np.column_stack([np.zeros(len(X)) + column for column in columns])"""


class CustomFit(BasisFit):
    @cached_property
    def expansion(self) -> Expansion:
        return replace(super().expansion, of_any_size=True)

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        return traced(self.evaluate, low, high, samples, self.y)


@dataclass(frozen=True)
class CustomBasis(BasisModel, NamingModel):
    """A weighted sum of typed functions of the inputs. A penalty falls on their weights as they are typed."""

    fit_type = CustomFit

    functions: str = declare("x", _FUNCTIONS)

    @property
    def _parts(self) -> tuple[str, ...]:
        return tuple(part.strip() for part in _FUNCTIONS.parts(self.functions).values())

    def _bound(self, inputs: int) -> "Functions":
        from regviz.models.basis.functions.typed import functions_of

        return functions_of(self._parts, self.naming_of(inputs))

    def with_indicators(self, count: int) -> Self:
        return self  # a function may use them, and its naming says which they are

    def _fixed_from(self, x: Floats) -> Self:
        self._bound(x.shape[1])
        return self

    def basis(self, x: Floats) -> Basis:
        from regviz.models.basis.functions.typed import TypedFunctions

        return TypedFunctions(self._bound(x.shape[1]), x, self.intercept)

    @property
    def complexity(self) -> str:
        return "penalty"

    @property
    def why_undefined(self) -> str:
        return "a function has no finite value there"

    def _title(self) -> str:
        return titled("Basis of " + ("; ".join(map(without_head, self._parts)) or "no functions"))

    def _definition(self, inputs: int) -> tuple[Formula, ...]:
        listed = enumerate(self._parts[:_MOST_TYPESET], 1)
        each = (Formula("Basis", rf"\phi_{{{j}}} = " + typeset(part, r"\ldots")) for j, part in listed)
        return weighted_sum(self.intercept), *each

    def _features(self, inputs: int) -> Script | None:
        if not (trees := self._bound(inputs).trees):
            return None
        columns = "\n".join(f"    {in_python(tree, 'X[:, {}]'.format)}," for tree in trees)
        return Script(_FEATURES.format(columns=columns))
