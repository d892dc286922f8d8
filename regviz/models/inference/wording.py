"""Statistics as text, and text laid out for a terminal."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from regviz import text
from regviz.arrays import Floats

WIDTH = 80
_WIDEST_ALIGNED = 16
_WHOLE_PART = re.compile(r"[^.e]*")


class TextColumn(NamedTuple):
    heading: str
    cells: Sequence[str]
    numeric: bool = False  # aligned on the decimal point


def numbers(heading: str, values: Floats, digits: int) -> TextColumn:
    return TextColumn(heading, [text.number(value, digits) for value in values.tolist()], numeric=True)


def p_value(log_p: float) -> str:
    """Three digits of exp(log_p), however small it is."""
    if not -1e12 < log_p < -700:
        return f"{math.exp(log_p):#.3g}" if math.isfinite(log_p) else text.number(math.exp(log_p))
    return "{}e{}".format(*in_powers_of_ten(log_p, 3))


def in_powers_of_ten(logarithm: float, digits: int) -> tuple[str, int]:
    """The leading digits and the exponent of exp(logarithm), even where a float could not hold it."""
    exponent, rest = divmod(logarithm / math.log(10), 1)
    leading, _, carry = f"{10**rest:.{digits - 1}e}".partition("e")
    return leading, int(exponent) + int(carry)


def f_statement(f: float, above: int | None, below: int | None, log_p: float) -> str:
    return f"{text.number(f)} on {above:,} and {below:,} df, p = {p_value(log_p)}"


def digits_for(size: float, gap: float, least: int) -> int:
    """At least `least`, and enough that two digits of a gap show in numbers of this size."""
    if not 0 < gap < size < math.inf:
        return least
    return min(max(least, 2 + math.floor(math.log10(size)) - math.floor(math.log10(gap))), 17)


def ends(low: float, high: float, digits: int, is_date: bool = False) -> tuple[str, str]:
    """With more digits where fewer would not tell the two apart."""
    digits = digits_for(max(abs(low), abs(high)), high - low, digits)
    if is_date and high - low > 20:
        low, high = (round(end) if math.isfinite(end) else end for end in (low, high))
    return text.value(low, is_date, digits), text.value(high, is_date, digits)


def interval(both: Sequence[float], digits: int = 4, is_date: bool = False) -> str:
    low, high = both
    return text.UNDEFINED if math.isnan(low) or math.isnan(high) else f"[{', '.join(ends(low, high, digits, is_date))}]"


def wrapped(words: str, indent: str = "") -> str:
    if len(words) <= WIDTH:
        return words
    return textwrap.fill(words, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)


def note(sentence: str) -> str:
    return wrapped(f"Note: {sentence}", " " * 6)


def labelled(rows: Iterable[tuple[str, str]]) -> str:
    listed = list(rows)
    width = max(len(label) for label, _ in listed) + 2
    return "\n".join(wrapped(label.ljust(width) + value, " " * width) for label, value in listed)


def tabulated(columns: Sequence[TextColumn]) -> str:
    """Columns that do not fit go on below, after the first one again."""
    first, *others = map(_padded, columns)
    parts = [[first]]
    for column in others:
        if len(parts[-1]) > 1 and sum(len(each[0]) + 2 for each in parts[-1]) + len(column[0]) > WIDTH:
            parts.append([first])
        parts[-1].append(column)
    return "\n\n".join("\n".join("  ".join(row).rstrip() for row in zip(*part, strict=True)) for part in parts)


def _padded(column: TextColumn) -> list[str]:
    cells = column.cells
    if column.numeric:
        leads = [0 if cell == text.UNDEFINED else len(_WHOLE_PART.findall(cell)[0]) for cell in cells]
        longest = max(leads, default=0)
        aligned = [" " * (lead and longest - lead) + cell for lead, cell in zip(leads, cells, strict=True)]
        if max(map(len, aligned), default=0) <= _WIDEST_ALIGNED:
            cells = aligned
    width = max(map(len, (column.heading, *cells)))
    return [cell.ljust(width) for cell in (column.heading, *cells)]
