"""An expression's value in every row. NaN is a missing value, and logic has three values, as in R."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.expressions.tree import BINDING, COMPARING, Call, Constant, Expression, Reference, as_name, mistake
from regviz.work import checkpoint

LOG_BASES = {"log": math.e, "ln": math.e, "log10": 10.0, "log2": 2.0}
SEVERAL = ("min", "max")
FACTOR = "factor"  # takes numbers for the levels of a category
# fmt: off
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": np.exp, "log": np.log, "ln": np.log, "log10": np.log10, "log2": np.log2, "sqrt": np.sqrt, "abs": np.abs,
    "sin": np.sin, "cos": np.cos, "tan": np.tan, "atan": np.arctan, "tanh": np.tanh,
    "min": lambda *values: reduce(np.minimum, values), "max": lambda *values: reduce(np.maximum, values),
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power, "negative": np.negative,
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal,
    "pi": lambda: math.pi,
    "not": lambda a: _unless_missing(np.equal(a, 0), a),
    "and": lambda a, b: np.where((a == 0) | (b == 0), 0.0, _unless_missing(1.0, a, b)),
    "or": lambda a, b: np.where((np.abs(a) > 0) | (np.abs(b) > 0), 1.0, _unless_missing(0.0, a, b)),
}
# fmt: on


class Operand(NamedTuple):
    values: Any  # one float, or one for each row; for text, places among the levels
    levels: Sequence[str] | None = None
    is_date: bool = False
    name: str = ""  # a column's
    written: "Operand | None" = None  # the cells of a column of numbers as text, since some may be words


def evaluate(expression: Expression, column: Callable[[int], Operand]) -> Operand:
    match expression:
        case Constant(str(words)):
            return Operand(0.0, (words,))
        case Constant(value):
            return Operand(value)
        case Reference(index):
            return column(index)
    assert isinstance(expression, Call)
    checkpoint()
    function, operands = expression.function, [evaluate(part, column) for part in expression.arguments]
    if function == FACTOR:
        return _as_levels(operands[0])
    with np.errstate(all="ignore"):
        if BINDING.get(function) == COMPARING:
            left, right = _comparable(expression, *operands)
            return Operand(numeric(function)(left, right))
        for operand, part in zip(operands, expression.arguments, strict=True):
            if operand.levels is not None:
                example = f"{as_name(operand.name or 'a')} == '{''.join(operand.levels[:1])[:40]}'"
                raise mistake(f"{_called(operand)} is text. Compare it to get a number, as in ({example}).", part.at)
            if function in ("and", "or", "not") and not is_truth(operand.values):
                raise mistake(f"'{function}' needs a whole comparison here, as in a == 1 or a == 2.", part.at)
        values = numeric(function)(*(operand.values for operand in operands))
    dates = [operand.is_date for operand in operands]
    return Operand(values, is_date=(function, dates) in (("+", [1, 0]), ("+", [0, 1]), ("-", [1, 0])))


def numeric(function: str) -> Callable[..., Any]:
    """A function or an operator, on arrays of numbers."""
    if BINDING.get(function) == COMPARING:
        return lambda left, right: _unless_missing(_OPERATORS[function](left, right), left, right)
    return FUNCTIONS.get(function) or _OPERATORS[function]


def is_truth(values: Any) -> bool:
    return bool(np.all(np.isnan(values) | (values == 0) | (values == 1)))


def _as_levels(operand: Operand) -> Operand:
    """The distinct numbers in order, then any words that stand among them."""
    if operand.levels is not None:
        return operand
    values = np.atleast_1d(operand.values)
    codes, known = np.full(len(values), np.nan), np.isfinite(values)
    distinct, codes[known] = np.unique(values[known], return_inverse=True)
    levels = list(map(text.date if operand.is_date else text.exact, distinct.tolist()))
    if (written := operand.written) is not None and written.levels is not None:
        worded = ~known & ~np.isnan(written.values)
        words, places = np.unique(written.values[worded], return_inverse=True)
        codes[worded] = len(levels) + places
        levels += [written.levels[int(word)] for word in words]
    return Operand(codes, levels, name=operand.name or FACTOR)


def _unless_missing(values: Any, *operands: Any) -> Any:
    return np.where(reduce(np.logical_or, map(np.isnan, operands)), np.nan, values)


def _comparable(call: Call, left: Operand, right: Operand) -> tuple[Any, Any]:
    if left.levels is None and right.levels is None:
        if left.is_date != right.is_date:
            raise mistake("a date is compared with a date in quotes, such as '2024-01-31'.", call.at)
        return left.values, right.values
    if right.levels is None or (left.levels is not None and not left.name):
        return _comparable(call, right, left)[::-1] if right.levels is None or right.name else _two_quotes(call)
    if left.levels is None and left.written is not None and not left.is_date and not right.name:
        return _comparable(call, left.written, right)
    if left.levels is None:
        if right.name or not left.is_date:
            raise mistake(f"{_called(right)} is text, and cannot be compared with a number.", call.at)
        try:
            return left.values, text.read_value(right.levels[0], is_date=True)
        except InputError as error:
            raise mistake(str(error), call.at) from None
    if call.function not in ("==", "!="):
        raise mistake(f"{_called(left)} is text, which can only be compared with == or !=.", call.at)
    if not right.name:
        return left.values, float(level_named(right.levels[0], left.levels, left.name))
    places = {level: place for place, level in enumerate(left.levels)}
    return left.values, by_level([places.get(level, -1) for level in right.levels], right.values)


def _two_quotes(call: Call) -> tuple[Any, Any]:
    raise mistake("both sides are quoted text. A column's name goes in [brackets], and not in quotes.", call.at)


def by_level(values: Sequence[float | None], places: Floats) -> Floats:
    """The value of each row's level; NaN where it has none."""
    found: Floats = np.array([*values, np.nan], float)[np.nan_to_num(places, nan=-1).astype(np.intp)]
    return found


def level_named(typed: str, levels: Sequence[str], column: str) -> int:
    """Text that no row has is a slip, which would otherwise pass for a filter."""
    if typed in levels:
        return levels.index(typed)
    if len(close := [i for i, level in enumerate(levels) if level.casefold() == typed.strip().casefold()]) == 1:
        return close[0]
    listed = ", ".join(f"'{level[:40]}'" for level in levels[:12]) + (", …" if len(levels) > 12 else "")
    raise InputError(f"No row has '{typed[:40]}' for {column}. It has {listed}.")


def _called(operand: Operand) -> str:
    return operand.name or f"'{(operand.levels or [''])[0][:40]}'"
