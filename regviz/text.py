"""Numbers and counts as people read them."""

import datetime as dates
import math
import re
from datetime import datetime, timedelta

from regviz.errors import InputError

UNDEFINED = "undefined"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
EPOCH = datetime(1970, 1, 1)


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits without trailing zeros. Whole digits are never rounded away below 1e9."""
    if math.isnan(value):
        return UNDEFINED
    if 10**digits <= abs(value) + 0.5 < 1e9:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def score(value: float) -> str:
    """An error or a score: five significant digits, with trailing zeros so that it does not jitter."""
    if not math.isfinite(value) or value == 0 or 9999.5 <= abs(value) < 1e9:
        return number(value, 5)
    return f"{value:#.5g}"


def rounded(value: float, digits: int = 3) -> str:
    """A score on screen: 0.328, 41.0 or 6.28 × 10⁷."""
    if not math.isfinite(value) or value == 0:
        return number(value)
    mantissa, _, power = f"{value:.{digits - 1}e}".partition("e")
    if -4 < int(power) < 5:
        return f"{float(f'{mantissa}e{power}'):,.{max(len(mantissa.lstrip('-')) - 2 - int(power), 0)}f}".replace(
            "-", "−"
        )
    return f"{mantissa.replace('-', '−')} × 10{raised(int(power))}"


def signed(words: str) -> str:
    """For the screen: numbers get a true minus sign. Dates and exponents keep their hyphens."""
    return re.sub(r"(?<!\w)-(?=[\d.])", "−", words)


def shortened(name: str, most: int) -> str:
    """Both ends stay, since levels and products differ at the end."""
    return name if len(name) <= most else f"{name[: (most - 1) // 2]}…{name[-(most // 2) :]}"


def shortened_term(name: str, most: int) -> str:
    """In "column = level" the column gives way first, since it is the level that tells one term from the next."""
    column, sign, level = name.partition(" = ")
    if not sign or len(name) <= most:
        return shortened(name, most)
    kept = most - len(level) - 4
    return f"{column[:kept]}… = {level}" if kept >= 3 else shortened(level, most)


def raised(power: int) -> str:
    return str(power).translate(_RAISED)


def exact(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value) + 0.0).removesuffix(".0")


def date(days: float) -> str:
    """Days since 1970-01-01 as an ISO date, with the time of day if there is one."""
    try:
        moment = EPOCH + timedelta(seconds=round(days * 86400))
    except (OverflowError, ValueError):
        return number(days)
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def days_since_1970(day: dates.date) -> float:
    """A time with an offset is moved to UTC."""
    moment = day if isinstance(day, datetime) else datetime(day.year, day.month, day.day)
    return (moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - EPOCH) / timedelta(days=1)


def value(amount: float, is_date: bool, digits: int = 4) -> str:
    return date(amount) if is_date else number(amount, digits)


def read_value(typed: str, is_date: bool = False) -> float:
    """A typed number, with either decimal mark, or for a date column an ISO date."""
    cleaned = typed.strip().replace("−", "-")
    try:
        if is_date and re.match(r"\d{4}-\d", cleaned):
            return days_since_1970(datetime.fromisoformat(cleaned))
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cleaned):
            whole, fraction = cleaned.replace(",", ""), cleaned.replace(",", ".")
            raise InputError(f"'{typed}' could be {whole} or {fraction}. Type one of those.")
        amount = float(cleaned.replace(",", "."))
    except InputError:
        raise
    except ValueError:
        raise InputError(f"'{typed}' is not {'a date such as 2024-01-31' if is_date else 'a number'}.") from None
    if not math.isfinite(amount):
        raise InputError(f"'{typed}' is not a finite number.")
    return amount


def split_list(typed: str) -> list[str]:
    """The values of a typed list. A comma between digits is a decimal mark, so semicolons or spaces part them."""
    return [part for part in re.split(r"[;\s]+|,(?=\s|$)", typed) if part]


def read_list(typed: str) -> list[float]:
    return [read_value(part) for part in split_list(typed)]


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
