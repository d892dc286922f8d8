"""A typed formula, with its inputs and its parameters told apart."""

import re
from dataclasses import dataclass
from functools import lru_cache

from regviz.errors import InputError
from regviz.expressions.tree import Expression, Name, Reference, mistake, nodes, references, rewritten
from regviz.models.naming import Naming
from regviz.models.typed.binding import bound, constant_called, input_called, no_such_input
from regviz.models.typed.reading import tree_of

MOST_PARAMETERS = 20


@dataclass(frozen=True, eq=False)
class TypedCurve:
    tree: Expression  # its references are the parameters, and then the inputs
    names: tuple[str, ...]  # of the parameters
    inputs: int

    @property
    def used(self) -> list[int]:
        """The inputs that it reads."""
        return sorted(index - len(self.names) for index in references(self.tree) if index >= len(self.names))


@lru_cache(maxsize=64)
def curve_of(formula: str, naming: Naming) -> TypedCurve:
    tree = tree_of(formula)
    says_x = "x" not in naming.inputs and Name("x") in nodes(tree)
    used = [node for node in nodes(tree) if isinstance(node, Name)]
    names_an_input = says_x or any(input_called(node, naming) is not None for node in used)
    variable = "x" if names_an_input or len(naming.inputs) - naming.indicators > 1 else "t"  # as in V*exp(-t/tau)

    def meaning(node: Name) -> Expression:
        # Beside x, a letter is a parameter even if a column has that name, and so is x1 where there is no x2.
        yields = says_x and not node.bracketed and len(naming.inputs) - naming.indicators == 1
        is_short = node.name != "x" and (len(node.name) == 1 or node.name == "x1")
        if not (yields and is_short) and (index := input_called(node, naming)) is not None:
            return Reference(index)
        if node.bracketed:
            raise no_such_input(node, naming)
        if node.name == "y":
            raise mistake("y is the output, so it cannot stand in its own formula.", node.at)
        return Reference(0) if node.name == variable else constant_called(node, naming) or node

    tree = bound(tree, naming, meaning)
    names = sorted({node.name for node in nodes(tree) if isinstance(node, Name)}, key=_natural)
    if len(names) > MOST_PARAMETERS:
        raise InputError(f"The formula has {len(names)} parameters; the most that regviz fits is {MOST_PARAMETERS}.")

    def numbered(node: Expression) -> Expression | None:
        if isinstance(node, Name):
            return Reference(names.index(node.name))
        return Reference(len(names) + node.index) if isinstance(node, Reference) else None

    return TypedCurve(rewritten(tree, numbered), tuple(names), len(naming.inputs))


def _natural(name: str) -> tuple[list[str | int], str]:
    """b2 comes before b10."""
    parts = re.split(r"([0-9]{1,9})", name.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], name
