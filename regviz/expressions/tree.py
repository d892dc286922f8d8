"""An expression as a tree, and the tree as text again."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from regviz import text
from regviz.errors import InputError

# How tightly each operator binds. "negative" is the minus sign before a value: -x^2 is -(x^2).
BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), 4)}
BINDING |= {"+": 5, "-": 5, "*": 6, "/": 6, "negative": 7, "^": 8}
COMPARING = BINDING["=="]
WORD = re.compile(r"[^\W\d][\w.]*")
_RESERVED = ("and", "or", "not", "e")


@dataclass(frozen=True)
class Expression:
    at: int = field(default=0, compare=False, kw_only=True)  # where it was typed, in characters from 1


@dataclass(frozen=True)
class Constant(Expression):
    value: float | str


@dataclass(frozen=True)
class Name(Expression):
    """As it was typed. Binding turns it into a Reference."""

    name: str
    bracketed: bool = False


@dataclass(frozen=True)
class Reference(Expression):
    index: int  # among whatever the expression is evaluated on


@dataclass(frozen=True)
class Call(Expression):
    function: str  # or operator
    arguments: tuple[Expression, ...] = ()


class Mistake(InputError):
    """It knows its place, so that a box can point at it."""

    at, what = 0, ""


def mistake(what: str, at: int) -> Mistake:
    error = Mistake(f"At character {at}: {what}" if at else what[0].upper() + what[1:])
    error.at, error.what = at, what
    return error


def nodes(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from nodes(argument)


def references(*expressions: Expression) -> tuple[int, ...]:
    """In order of first appearance."""
    return tuple(dict.fromkeys(n.index for each in expressions for n in nodes(each) if isinstance(n, Reference)))


def rewritten(expression: Expression, change: Callable[[Expression], Expression | None]) -> Expression:
    """From the top down: a node for which `change` gives None stays, and its arguments are tried."""
    if (changed := change(expression)) is not None:
        return changed
    if isinstance(expression, Call):
        return replace(expression, arguments=tuple(rewritten(part, change) for part in expression.arguments))
    return expression


def as_name(name: str) -> str:
    return name if WORD.fullmatch(name) and name.lower() not in _RESERVED else f"[{name}]"


def spelled(expression: Expression, name_of: Callable[[int], str], within: int = 0) -> str:
    """With only the parentheses that it needs inside an operator that binds as tightly as `within`."""
    match expression:
        case Constant(str(words)):
            return "'" + words.replace("'", "''") + "'"
        case Constant(value):
            return text.exact(float(value))
        case Reference(index):
            return name_of(index)
        case Call(function, arguments) if function not in BINDING:
            return f"{function}({', '.join(spelled(part, name_of) for part in arguments)})" if arguments else function
        case Call(function, (only,)):
            written = ("not " if function == "not" else "-") + spelled(only, name_of, BINDING[function])
        case Call(function, (left, right)):
            binding = BINDING[function]
            first = spelled(left, name_of, binding + (function == "^" or binding == COMPARING))
            gap = " " if binding < BINDING["*"] else ""
            written = f"{first}{gap}{function}{gap}{spelled(right, name_of, binding + (function != '^'))}"
        case _:
            raise TypeError(f"{expression} is not bound")
    return f"({written})" if BINDING[function] < within else written
