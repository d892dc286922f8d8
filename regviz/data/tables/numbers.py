"""Numbers as people write them."""

import math
import re
from typing import NamedTuple

# Starts a workbook's own numbers, whose point is a decimal point in any locale. float() skips it.
STORED = "\f"

_CURRENCY = (
    r"(?:[A-Z]{0,2}\$|[¢-¥₠-₿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|Rs\.?|Fr\.)"
)
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?(?:{_CURRENCY} ?(?P<opens>\()?(?P<signed>-?))?"
    r"(?P<digits>[.,]?\d(?:[\d.,]|[ '’](?=\d{3}))*)(?:(?:[eE]|[dD](?=[-+])| ?[x×*] ?10\^)(?P<power>[-+]?\d{1,4}))?"
    rf" ?(?:(?P<percent>%)|{_CURRENCY})?(?P<close>\))?",
)
_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?([.,]\d{1,9})?(?: ?([ap])\.?m\.?)?", re.IGNORECASE)
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
# The whole part is plain, in groups of three, or in the Indian groups of two and three.
_DIGITS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}(?!,))(?:[{mark}](\d*))?"
    )
    for mark, group in (".,", ",.")
}
_PLAIN = str.maketrans("−–‐‑\xa0\u202f\u2009", "----   ")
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
    if (match := _NUMBER.fullmatch(cell)) is None:
        value = math.inf if _INFINITY.fullmatch(cell) else clock_seconds(cell)
        return NO_NUMBER if math.isnan(value) else Readings(value, value)
    opened, sign, opens, signed, digits, power, percent, closed = match.groups()
    if bool(opened or opens) != bool(closed):
        return NO_NUMBER
    sign = "-" if closed or "-" in (sign, signed) else ""
    exponent = int(power or 0) - (2 if percent else 0)  # in the text, so that 0.7% rounds as 0.007 does
    point, comma = (
        float(f"{sign}{parts[1].translate(_UNGROUPED)}.{parts[2] or ''}e{exponent}") if parts else math.nan
        for parts in (_DIGITS["."].fullmatch(digits), _DIGITS[","].fullmatch(digits))
    )
    return Readings(point, comma)


def clock_seconds(cell: str) -> float:
    """The seconds in h:mm, h:mm:ss.s or m:ss.s, or NaN."""
    if (match := _CLOCK.fullmatch(cell)) is None:
        return math.nan
    first, second, third, fraction, half = match.groups()
    if fraction and not third:
        first, second, third = "0", first, second
    hours = int(first) % 12 + 12 * (half in "pP") if half else int(first)
    return float(f"{hours * 3600 + int(second) * 60 + int(third or 0)}.{(fraction or '')[1:]}")
