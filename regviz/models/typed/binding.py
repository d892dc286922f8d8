"""What the names in typed text stand for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from regviz import text
from regviz.errors import InputError
from regviz.expressions.evaluation import FACTOR, FUNCTIONS, SEVERAL
from regviz.expressions.matching import columns_named, without_unit
from regviz.expressions.tree import Call, Constant, Expression, Name, Reference, as_name, mistake, rewritten
from regviz.models.base import Model
from regviz.models.inference.estimates import DAYS_IN
from regviz.models.naming import Naming

SPANS = DAYS_IN | {"month": DAYS_IN["year"] / 12, "week": 7.0}  # constants, where an input is a date


@dataclass(frozen=True)
class NamingModel(Model):
    """A model whose settings call the inputs by name."""

    reads_names = True

    naming: Naming | None = field(default=None, kw_only=True, repr=False)  # None for x, or x1, x2, …

    def with_naming(self, naming: Naming) -> Self:
        """Bare arrays say nothing of names, so they leave those that it has."""
        naming = replace(naming, output="y")
        return self if naming in (self.naming, Naming.plain(len(naming.inputs))) else replace(self, naming=naming)

    def naming_of(self, inputs: int) -> Naming:
        if self.naming is None or len(self.naming.inputs) < inputs:
            return Naming.plain(inputs)
        return self.naming if len(self.naming.inputs) == inputs else self.naming.first(inputs)


def input_called(node: Name, naming: Naming) -> int | None:
    """By its own name, or else by x1, x2, … A single letter must be in its own case, as T and t often differ."""
    name, names = node.name, naming.inputs
    if name in names:
        return names.index(name)
    close = [index for index in columns_named(names, name) if len(name) > 1 or without_unit(names[index]) == name]
    if len(close) > 1:
        raise mistake(f"{name[:40]} could be {' or '.join(as_name(names[index]) for index in close[:2])}.", node.at)
    if close:
        return close[0]
    numbered = re.fullmatch(r"x([1-9][0-9]?)", name)
    return int(numbered[1]) - 1 if numbered and int(numbered[1]) <= len(names) else None


def constant_called(node: Name, naming: Naming) -> Expression | None:
    if node.name.lower() in ("pi", "π"):
        return Call("pi")
    return Constant(SPANS[node.name]) if naming.dates and node.name in SPANS else None


def bound(tree: Expression, naming: Naming, meaning: Callable[[Name], Expression]) -> Expression:
    """As a tree of numbers, in which input i is Reference(i)."""

    def resolved(node: Expression) -> Expression | None:
        match node:
            case Call("^", (Name("e", False), power)) if "e" not in naming.inputs:
                return Call("exp", (rewritten(power, resolved),))
            case Call("==" | "!=" as sign, (Name(name), Constant(str(level)))) if naming.indicators:
                if (indicator := _indicator(name, level, naming, node.at)) is not None:
                    return indicator if sign == "==" else Call("not", (indicator,))
            case Call(function) if function == FACTOR:
                raise mistake(f"{FACTOR} makes a category, so it belongs among the inputs.", node.at)
            case Constant(str(words)):
                return Constant(_date(words, naming, node.at))
            case Name(name, False) if name[1:] and name[-1] in "²³" and name not in naming.inputs:
                power = Constant(2.0 + "²³".index(name[-1]))
                return Call("^", (meaning(replace(node, name=name[:-1])), power))
            case Name(name, False) if name in FUNCTIONS and name not in (*SEVERAL, *naming.inputs):
                raise mistake(f"{name} is a function. Write {name}(x).", node.at)
            case Name():
                return meaning(node)
        return None

    return rewritten(tree, resolved)


def no_such_input(node: Name, naming: Naming) -> InputError:
    advice = " Use exp( ) for Euler's number." if node.name == "e" else ""
    return mistake(f"there is no input {node.name[:40]}. {inputs_sentence(naming)}{advice}", node.at)


def inputs_sentence(naming: Naming) -> str:
    names = [as_name(name[:40]) for name in naming.inputs]
    if len(names) == 1:
        return "The input is x." if names == ["x"] else f"The input is x, or {names[0]}."
    return f"The inputs are {', '.join(names[:8])}{', …' if names[8:] else '.'}"


def _indicator(name: str, level: str, naming: Naming, at: int) -> Reference | None:
    """The input that stands for a level. The first level has none."""
    places = range(len(naming.inputs) - naming.indicators, len(naming.inputs))
    split = {place: naming.inputs[place].partition(" = ") for place in places}
    levels = {own: place for place, (column, _, own) in split.items() if columns_named([column], name)}
    if levels and level not in levels:
        listed = " or ".join(f"'{own[:40]}'" for own in list(levels)[:6])
        raise mistake(f"compare {name[:40]} with {listed}. Its first level is the baseline.", at)
    return Reference(levels[level]) if levels else None


def _date(words: str, naming: Naming, at: int) -> float:
    if not naming.dates:
        raise mistake("text in quotes has no value here. A name with spaces goes in [brackets].", at)
    if not re.match(r"\d{4}-\d", words):
        raise mistake("write a date as '2024-01-31'.", at)
    try:
        return text.read_value(words, is_date=True)
    except InputError as error:
        raise mistake(str(error), at) from None
