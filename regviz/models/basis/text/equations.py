"""The fitted function as text that gives the same curve when it is typed in elsewhere."""

import keyword
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from regviz.models.capabilities import Equation
from regviz.text import exact

ALL_DIGITS = 17
MOST_CANCELLATION = 1e9  # beyond it, a float's digits leave fewer than seven for the curve
_RESERVED = {"exp", "sin", "cos", "max", "min", "pi", "e", "z"}


class Term(NamedTuple):
    weight: float
    text: str  # empty for a constant
    size: float = 1.0  # the largest that the text's value gets over the data


@dataclass(frozen=True)
class Notation:
    variables: tuple[str, ...]
    digits: int

    def number(self, value: float, more: int = 0) -> str:
        digits = self.digits + more
        return exact(value if digits >= ALL_DIGITS or not math.isfinite(value) else float(f"{value:.{digits}g}"))

    def place(self, value: float, length: float) -> str:
        """A position, with the digits to fix it within a small part of `length`."""
        return self.number(value, 1 + decades(abs(value) / length))

    def less(self, index: int, origin: float, length: float) -> str:
        """x − origin."""
        if not origin:
            return self.variables[index]
        return f"{self.variables[index]} {'-' if origin > 0 else '+'} {self.place(abs(origin), length)}"

    def shifted(self, index: int, origin: float, length: float) -> str:
        return f"({self.less(index, origin, length)})" if origin else self.variables[index]

    def from_step(self, earliest: float, place: float, length: float) -> str:
        """1 from a place on and 0 before it. Rounding never goes up, so a point at the step stays on it."""
        earliest -= length * 10.0**-self.digits
        shortened = (float(f"{(earliest + place) / 2:.{digits}g}") for digits in range(1, 16))
        start = next((value for value in shortened if earliest <= value <= place), earliest)
        return f"({self.variables[0]} >= {exact(start)})"


def decades(ratio: float) -> int:
    return 0 if ratio <= 1 else math.ceil(math.log10(ratio)) if ratio < 1e17 else ALL_DIGITS


def cancellation(terms: Sequence[Term], height: float) -> float:
    """How many times larger the varying terms are than the curve that they add up to."""
    total = sum(abs(term.weight) * term.size for term in terms if term.text and term.weight)
    return math.inf if math.isnan(total) else total / height


def plain_names(input_names: Sequence[str], output_name: str) -> tuple[tuple[str, ...], str, str]:
    """Names that a calculator can read, and a note on any that stand in for a column's own."""
    given = [*input_names, output_name]
    letters = ["x"] if len(input_names) == 1 else [f"x{i + 1}" for i in range(len(input_names))]
    readable = len(set(given)) == len(given) and all(
        name.isidentifier() and not keyword.iskeyword(name) and name.rstrip("0123456789") not in _RESERVED
        for name in given
    )
    names = given if readable else [*letters, "y"]
    meanings = [f"{new} is “{old}”" for new, old in zip(names, given, strict=True) if new != old]
    return tuple(names[:-1]), names[-1], f"Here {', '.join(meanings)}." if meanings else ""


def written(
    output: str,
    terms: Callable[[int], Sequence[Term]],
    height: float,
    digits: int,
    notes: Sequence[str],
    where: Callable[[int], str] = lambda _: "",
) -> Equation:
    """`terms` and `where` take a number of digits. `height` is how far the curve rises and falls."""
    lost = cancellation(terms(digits), height)
    notation = Notation((), max(digits, min(3 + decades(lost), ALL_DIGITS)))
    chosen = terms(notation.digits)
    constant = sum(term.weight for term in chosen if not term.text)
    more = max(0, 3 + decades(abs(constant) / height) - notation.digits)
    parts = [(constant, notation.number(abs(constant), more))] if constant else []
    parts += [(t.weight, f"{notation.number(abs(t.weight))}*{t.text}") for t in chosen if t.text and t.weight]
    text = "".join(f" {'-' if weight < 0 else '+'} {part}" for weight, part in parts) or " + 0"
    if lost > 1000 * MOST_CANCELLATION:
        notes = [*notes, "Its terms cancel so closely that it gives the curve only roughly."]
    sign = "-" if text[1] == "-" else ""
    return Equation(f"{output} = {sign}{text[3:]}{where(notation.digits)}", " ".join(filter(None, notes)))
