"""Between expressions over a frame's columns and the text that people type."""

import re
from collections.abc import Sequence
from contextlib import suppress

from regviz.data.frame import LINE, Frame
from regviz.errors import InputError
from regviz.expressions.evaluation import FACTOR
from regviz.expressions.matching import columns_named
from regviz.expressions.parsing import MOST_CHARACTERS, parse
from regviz.expressions.tree import (
    BINDING,
    Call,
    Expression,
    Name,
    Reference,
    as_name,
    mistake,
    references,
    rewritten,
    spelled,
)


def read_expression(frame: Frame, typed: str) -> Expression:
    """A column, by its name or its position from 1, or else an expression."""
    if not isinstance(typed, str):
        raise InputError(f"A column or an expression is given as text, not as a {type(typed).__name__}.")
    if frame.source is not None:  # it knows the names as they were written, and the order in the file
        with suppress(InputError, ValueError):
            return Reference([column.place for column in frame.columns].index(frame.source.find(typed)))
    with suppress(InputError):
        return Reference(column_named(frame.names, typed, by_position=True))
    try:
        expression = bound(frame.names, parse(typed))
    except InputError as error:
        if not re.search(r"[-+*/^<>=!&|\[]|\w\(", typed):  # it was meant for a name
            frame.source.find(typed) if frame.source else column_named(frame.names, typed)
        advice = " Text goes in quotes." if re.search(r"=\s*[^\W\d]", typed) and "no column" in str(error) else ""
        raise InputError(f"Cannot use “{typed[:80]}”. {error}{advice}") from None
    if not references(expression):
        raise InputError(f"“{typed[:80]}” is no column and uses none. {_listed(frame.names)}")
    if len(written(frame.names, expression)) > MOST_CHARACTERS:  # as a scene holds it
        raise InputError(
            f"With its columns' full names, an expression may have at most {MOST_CHARACTERS:,} characters."
        )
    return expression


def bound(names: Sequence[str], expression: Expression) -> Expression:
    def resolved(node: Expression) -> Expression | None:
        match node:
            case Call("^", (Name("e", False), power)):
                if "e" in names:
                    raise mistake("write [e] for the column, or exp( ) for a power of Euler's number.", node.at - 1)
                return Call("exp", (bound(names, power),), at=node.at)
            case Name(name, False) if name.lower() in ("pi", "line") and name not in names:
                if name == "pi" or not columns_named(names, name):
                    return Call("pi") if name.lower() == "pi" else Reference(LINE, at=node.at)
            case Name(name, True) if name not in names and name in ("#pi", "#line"):
                return Call("pi") if name == "#pi" else Reference(LINE, at=node.at)
        if not isinstance(node, Name):
            return None
        position = node.name not in names and re.fullmatch(r"#(\d+)", node.name)
        try:
            return Reference(column_named(names, position[1] if position else node.name, bool(position)), at=node.at)
        except InputError as error:
            raise mistake(str(error)[0].lower() + str(error)[1:], node.at) from None

    return rewritten(expression, resolved)


def written(names: Sequence[str], expression: Expression) -> str:
    """Text that `bound` reads back as the same expression."""

    def name_of(index: int) -> str:
        if index == LINE:
            return "[#line]" if columns_named(names, "line") else "line"
        with suppress(InputError):
            if bound(names, parse(typed := as_name(names[index]))) == Reference(index):
                return typed
        return f"[#{index + 1}]"  # its name is taken, or cannot be typed

    if "pi" in names:
        expression = rewritten(expression, lambda node: Call("[#pi]") if node == Call("pi") else None)
    return spelled(expression, name_of)


def title(names: Sequence[str], expression: Expression) -> str:
    """For people: a name that stands alone needs no brackets."""
    match expression:
        case Reference(index):
            return "line" if index == LINE else names[index]
        case Call(function, (Reference() as only,)) if function == FACTOR:
            return title(names, only)
        case Call(function, (Reference() as only,)) if function not in BINDING:
            return f"{function}({title(names, only)})"
    return written(names, expression)


def column_named(names: Sequence[str], typed: str, by_position: bool = False) -> int:
    place = int(typed) - 1 if by_position and re.fullmatch(r"\s*[0-9]{1,9}\s*", typed) else -1
    if typed in names:
        return names.index(typed)
    if len(close := columns_named(names, typed)) == 1:
        return close[0]
    if 0 <= place < len(names):
        return place
    raise InputError(f"There is no column '{typed[:60]}'. {_listed(names)}")


def _listed(names: Sequence[str]) -> str:
    return "The columns are " + ", ".join(f"'{name[:40]}'" for name in names[:40]) + (", …" if names[40:] else ".")
