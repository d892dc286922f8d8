"""Numbers and counts as people read them."""

import math
from datetime import datetime, timedelta

UNDEFINED = "undefined"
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


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
