"""Dates as people write them, in days since 1970-01-01."""

import math
import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from regviz.data.tables.times import clock_seconds
from regviz.text import EPOCH

MICROSECONDS = 86_400_000_000  # in a day
EXCEL_EPOCH = 25_569  # a spreadsheet's number for 1970-01-01

# English, German, French, Spanish, Italian, Portuguese and Dutch. Any start of three letters or more counts.
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari",
    "february februar février febrero febbraio fevereiro februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: str(month)
    for month, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_TIME = re.compile(
    r"(?:,? +|t|_| at )(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?)"
    r" ?(?:z|utc|gmt|[ecmp][sd]t|[ecw]es?t|bst)?(?: ?([-+])(\d\d):?(\d\d)?)?(?=$| \d{4}$)"
)
_YEAR, _DAY, _NAME = r"(?P<y>\d{4}|\d\d)", r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?", r"(?P<name>[^\W\d_]{3,10})"
_GAP = r"(?:[-/., ]{0,2}| de )"
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"(?P<y>\d{4})(?:[-/]|\. ?|年)(?P<m>\d\d?)(?:[-/]|\. ?|月)(?P<d>\d\d?)[.日]?",
        r"(?P<y>1[6-9]\d\d|2[01]\d\d)(?P<m>\d\d)(?P<d>\d\d)",
        r"(?P<y>[12]\d{3})(?:[-/]| ?-?m)(?P<m>\d\d?)",
        r"(?P<m>\d\d?)[-/](?P<y>[12]\d{3})",
        r"(?P<y>\d{4})[- ]?q(?P<quarter>[1-4])",
        r"q(?P<quarter>[1-4])[-/ ]?(?P<y>\d{4})",
        r"(?P<y>\d{4})-?w(?P<week>\d\d)",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"{_NAME}(?:{_GAP}(?=\d{{4}})|-){_YEAR}",
        rf"{_NAME}{_GAP}{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<y>\d{{4}}){_GAP}{_NAME}(?:{_GAP}{_DAY})?",
    )
)
_UNORDERED = re.compile(r"(\d\d?)([-/]|\. ?)(\d\d?)\2(\d{4}|\d\d)")
_FISCAL_YEAR = re.compile(r"(?:FY ?)?(1[6-9]\d\d|2[01]\d\d)[-–/](\d\d|\d{4})")


class Day(NamedTuple):
    """A date as written. `order` is empty if the text fixes it, and else the mark between its numbers."""

    fields: tuple[str, str, str]  # year, month and day if the order is fixed
    order: str = ""

    def arranged(self, order: str) -> tuple[str, str, str]:
        """Year, month and day."""
        if not self.order:
            return self.fields
        return self.fields[order.index("y")], self.fields[order.index("m")], self.fields[order.index("d")]

    def number(self, order: str, first_year: int = 1969) -> float:
        """Days since 1970, or NaN. A two-digit year falls in the century that starts at `first_year`."""
        year, month, day = self.arranged(order)
        full_year = int(year) if len(year) == 4 else first_year + (int(year) - first_year) % 100
        try:
            return (date(full_year, int(month), int(day)) - EPOCH.date()).days
        except ValueError:
            return math.nan


def read_date(cell: str) -> tuple[Day | None, int]:
    """The day, and the microseconds since its midnight in UTC."""
    cell = cell.strip().lower().replace("\u202f", " ")
    if not 5 < len(cell) < 60:
        return None, 0
    if ":" not in cell or (time := _TIME.search(cell)) is None:
        return _read_day(cell), 0
    clock, sign, hours, minutes = time.groups()
    seconds = clock_seconds(clock)
    if not seconds <= 86400:
        return None, 0
    if sign:
        seconds -= int(sign + "60") * (int(hours) * 60 + int(minutes or 0))
    return _read_day(cell[: time.start()] + cell[time.end() :]), round(seconds * 1e6)


@lru_cache(4096)
def _read_day(text: str) -> Day | None:
    text = _WEEKDAY.sub("", " ".join(text.split()))
    if match := _UNORDERED.fullmatch(text):
        day = Day((match[1], match[3], match[4]), match[2][0])
        return day if any(math.isfinite(day.number(order)) for order in ("dmy", "mdy", "ymd")) else None
    for form in _FORMS:
        if match := form.fullmatch(text):
            parts = match.groupdict()
            if week := parts.get("week"):
                try:
                    year, month, monday = str(date.fromisocalendar(int(parts["y"]), int(week), 1)).split("-")
                except ValueError:
                    return None
                return Day((year, month, monday))
            if quarter := parts.get("quarter"):
                parts["m"] = str(3 * int(quarter) - 2)
            month = parts.get("m") or _MONTHS.get(parts["name"], "0")
            day = Day((parts["y"], month, parts.get("d") or "1"))
            return day if math.isfinite(day.number("ymd")) else None
    return None


def fiscal_year(cell: str) -> int | None:
    """The year in which 2003-04 or 2003/2004 starts."""
    match = _FISCAL_YEAR.fullmatch(cell.strip())
    return int(match[1]) if match and str(int(match[1]) + 1).endswith(match[2]) else None


def possible_orders(days: Iterable[Day]) -> list[str]:
    """The orders that the days allow: one if they settle it, none if they need none."""
    unordered = [day for day in days if day.order]
    if not unordered:
        return []
    marks = {day.order for day in unordered}
    valid = {order: {day for day in unordered if math.isfinite(day.number(order))} for order in ("dmy", "mdy", "ymd")}
    # An order is ruled out by another that reads all of its days and more.
    orders = [order for order in valid if not any(valid[order] < other for other in valid.values())]
    if marks == {"."} and "dmy" in orders and "mdy" in orders:
        orders.remove("mdy")  # no country puts the month first between dots
    if marks != {"-"} and len(orders) > 1 and "ymd" in orders:
        # Between dots and slashes the year seldom comes first, but it may if that draws the dates together.
        spans = {order: _span([day.number(order) for day in valid[order]]) for order in orders}
        if any(len(field) != 2 for day in unordered for field in day.fields) or spans.pop("ymd") >= min(spans.values()):
            orders.remove("ymd")
    return orders


def _span(days: list[float]) -> float:
    return max(days, default=0) - min(days, default=0)


def first_year(short_years: Iterable[int]) -> int:
    """Where two-digit years start: after their widest gap, so that a run of years is never cut in two."""
    years = sorted(set(short_years))
    _, start, end = max(((b - a) % 100, b, a) for a, b in zip(years, years[1:] + years[:1], strict=True))
    return start + (2000 if start <= end < 50 else 1900)
