"""Numbers as people write them."""

import math
import re
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats
from regviz.data.tables.times import seconds

# Starts a workbook's own numbers, whose point is a decimal point in any locale. float() skips it.
STORED = "\f"
LONGEST_NUMBER = 400  # characters

FLAG = r" [bdepu]{1,3}| ?\([ep]\)|[*#†]{1,2}|\[\w{1,2}\]"  # provisional, estimated, or a footnote
CURRENCY = r"(?:[A-Z]{0,2}\$|[¢-¥₠-₿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?|Fr\.)"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?(?:{CURRENCY} ?(?P<opens>\()?(?P<signed>-?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '’](?=\d{3}))*)"
    r"(?:(?:[eE]|[dD](?=[-+])| ?[x×*] ?10\^)(?P<power>[-+]?\d+))?(?P<minus>-?)"
    rf"(?: ?(?P<percent>%)| ?{CURRENCY}| ?°[CF]?)?(?P<close>\))?(?:{FLAG})?"
)
_ZERO = re.compile(rf"{CURRENCY} *-|- *{CURRENCY}")  # as an accountant writes it
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
# The whole part is plain, in groups of three, or in the Indian groups of two and three.
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d*))?"),
}
# Thousands separators that a later decimal mark gives away
_GROUPED = {
    group: re.compile(rf"^ *-?[1-9]\d{{0,2}}(?:[{group}]\d{{3}})++[{mark}]\d++ *$", re.MULTILINE)
    for group, mark in (",.", ".,")
}
_PLAIN = str.maketrans("−–‐‑－．，％\xa0\u202f\u2009", "-----.,%   ", "\u200b\u200e\u200f\ufeff")
_UNGROUPED = str.maketrans("", "", ".,'’ ")


class Readings(NamedTuple):
    """A cell's value under each decimal mark: NaN where it is no number."""

    point: float
    comma: float


NO_NUMBER = Readings(math.nan, math.nan)


def read_number(cell: str) -> Readings:
    """Allows thousands separators, currency and percent signs, and an accountant's (brackets)."""
    if cell.startswith(STORED):
        return Readings(float(cell), float(cell))
    cell = (cell if cell.isascii() else cell.translate(_PLAIN)).strip()
    if cell.endswith(("'", '"')) and (inner := re.fullmatch(r'=?"(.*)"|\'(.*)\'', cell)):
        cell = inner[1] or inner[2] or ""
    if len(cell) > LONGEST_NUMBER:
        return NO_NUMBER
    if (match := _NUMBER.fullmatch(cell)) is None:
        if _INFINITY.fullmatch(cell):
            value = -math.inf if cell.startswith("-") else math.inf
        else:
            value = 0.0 if _ZERO.fullmatch(cell) else seconds(cell)
        return NO_NUMBER if math.isnan(value) else Readings(value, value)
    opened, sign, opens, signed, digits, power, minus, percent, closed = match.groups()
    if bool(opened or opens) != bool(closed):
        return NO_NUMBER
    sign = "-" if closed or "-" in (sign, signed, minus) else ""
    exponent = int(power or 0) - (2 if percent else 0)  # in the text, so that 0.7% rounds as 0.007 does
    point, comma = (_value(sign, _DIGITS[mark].fullmatch(digits), exponent, bool(power)) for mark in ".,")
    return Readings(point, comma)


def _value(sign: str, parts: re.Match[str] | None, exponent: int, scientific: bool) -> float:
    if parts is None:
        return math.nan
    whole = parts[1].translate(_UNGROUPED)
    if scientific and whole != parts[1]:  # nobody groups the thousands of 1.234e5
        return math.nan
    return float(f"{sign}{whole}.{parts[2] or ''}e{exponent}")


def read_numbers(chunk: str) -> Floats:
    """The readings (n, 2) of cells that are one to a line: `read_number`, but quick on plain cells."""
    plain = chunk.encode("ascii", "replace").decode().replace("_", "?")  # float() would allow 1_000
    if "," in plain and "." in plain:
        for group, pattern in _GROUPED.items():
            plain = pattern.sub(lambda cell: cell[0].replace(group, ""), plain)  # noqa: B023
    if comma := "," in plain and "." not in plain:
        plain = plain.replace(",", ".")
    if " " in plain or "\t" in plain:
        plain = "\n".join(map(str.rstrip, plain.split("\n")))
    cells = plain.split("\n")
    try:
        numbers = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        numbers = np.fromiter(map(_float_or_nan, cells), np.float64, len(cells))
    other = _as_thousands(plain, numbers)
    readings = np.column_stack([other, numbers] if comma else [numbers, other])
    if len(failed := np.flatnonzero(np.isnan(numbers))):
        written = chunk.split("\n")
        odd = [written[index] for index in failed.tolist()]
        known = {cell: read_number(cell) for cell in set(odd)}
        readings[failed] = [known[cell] for cell in odd]
    return readings


def _float_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return math.nan


def _as_thousands(chunk: str, numbers: Floats) -> Floats:
    """The same cells if a point marks thousands: 1.234 is 1234, 12 is 12, and 1.5 is no number."""
    text = np.frombuffer(f"\n{chunk}\n\n".encode("ascii", "replace"), np.uint8)
    breaks, points = np.flatnonzero(text == ord("\n")), np.flatnonzero(text == ord("."))
    rows = np.searchsorted(breaks, points) - 1
    size = np.abs(numbers[rows])
    grouped = (breaks[rows + 1] - points == 4) & (size >= 1) & (size < 1000)
    grouped &= (text[points + 1] <= ord("9")) & (text[points + 2] <= ord("9"))  # not 1.e10 or 1.2e1
    grouped &= text[points - 2 - (size >= 10) - (size >= 100)] != ord("0")  # nor 01.234
    other = numbers.copy()
    other[rows] = np.round(np.where(grouped, numbers[rows], np.nan) * 1000)
    return np.where(text[breaks[:-2] + 1] == ord(STORED), numbers, other)
