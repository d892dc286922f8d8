"""Times of day and durations, in seconds."""

import math
import re
from collections.abc import Callable

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.data.tables.options import CLOCKS, AmbiguousError

_CLOCK = re.compile(r"(\d{1,6}):([0-5]\d)(?::([0-5]\d))?([.,]\d{1,9})?(?: ?([ap])\.?m\.?)?", re.IGNORECASE)
_TWO_PARTS = re.compile(r"-?\d{1,6}:[0-5]\d")
_AMOUNT = r"(\d{1,9}(?:[.,]\d{1,9})?)"
_WORDS = (r"d(?:ays?)?", r"h(?:(?:ou)?rs?)?", r"m(?:in(?:ute)?s?)?", r"s(?:ec(?:ond)?s?)?")
_SPELT = re.compile("".join(rf"(?:{_AMOUNT} ?{word},? ?)?" for word in _WORDS) + r"(\d+:[\d:.]+)?", re.IGNORECASE)
_ISO = re.compile(rf"P(?=.*T)(?:{_AMOUNT}D)?T(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?()")
_SAYS_MINUTES = re.compile(r"(?<![a-z:])m(?:m|in\w*)? ?[:.,/] ?s(?:s|e[ck]\w*)?\b", re.IGNORECASE)
_SAYS_HOURS = re.compile(r"(?<![a-z])h(?:h|rs?|ours?)? ?[:.] ?m(?:m|in\w*)?\b(?!:)", re.IGNORECASE)
_HINTS = {"m:ss": r"\b(?:mins?|minutes|pace|lap|split)\b", "h:mm": r"\b(?:h|hrs?|hours?|clock|of day|uhrzeit|utc)\b"}


def clock_seconds(cell: str) -> float:
    """The seconds in h:mm, h:mm:ss.s or m:ss.s, or NaN."""
    if (match := _CLOCK.fullmatch(cell)) is None:
        return math.nan
    first, second, third, fraction, half = match.groups()
    if fraction and not third:
        first, second, third = "0", first, second
    hours = int(first) % 12 + 12 * (half in "pP") if half else int(first)
    return float(f"{hours * 3600 + int(second) * 60 + int(third or 0)}.{(fraction or '')[1:]}")


def seconds(cell: str, least_parts: int = 2) -> float:
    """Also 1h 30m, 2 days 01:30:00 and PT1H30M. One part alone, such as 45m, need not be a time."""
    if cell.startswith("-") and cell[1:2].isdigit():
        return -seconds(cell[1:], least_parts)
    if not math.isnan(value := clock_seconds(cell)):
        return value
    if (match := _SPELT.fullmatch(cell) or _ISO.fullmatch(cell)) is None:
        return math.nan
    *amounts, clock = match.groups()
    parts = [float(a.replace(",", ".")) * size for a, size in zip(amounts, (86400, 3600, 60, 1), strict=True) if a]
    parts += [clock_seconds(clock)] if clock else []
    return sum(parts) if len(parts) >= (1 if match.re is _ISO else least_parts) else math.nan


def are_times(cells: list[str]) -> bool:
    """Most are, or else those that pass a minute in a column of seconds: 58.3, 1:02.5."""
    cells = [cell.strip() for cell in cells]
    if all(math.isnan(seconds(cell)) for cell in cells):
        return False
    others = [cell for cell in cells if math.isnan(seconds(cell, 1))]
    return 2 * len(others) <= len(cells) or all(re.fullmatch(r"[1-5]\d[.,]\d+", cell) for cell in others)


def read_times(
    cells: list[str], counted: Bools, name: str, clock: str | None, where: Callable[[int], str]
) -> tuple[Floats, list[str]]:
    """A column's seconds, and what to say of them. Only the `counted` cells are evidence."""
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    rows, texts = np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)), [cell.strip() for cell in places]
    values = np.array([seconds(cell, 1) for cell in texts])[rows]
    short = np.array([bool(_TWO_PARTS.fullmatch(cell)) for cell in texts])[rows]
    plain = np.array([float(c.replace(",", ".")) if re.fullmatch(_AMOUNT, c) else math.nan for c in texts])[rows]
    plain[plain >= 60] = np.nan
    remarks = ["times, read as seconds"]
    if (short & counted).any():
        clock = clock or _clock(
            name, values[short & counted], np.where(np.isnan(values), plain, values)[counted & ~short]
        )
        if clock is None and (late := short & counted & (values > 86400)).any():
            raise AmbiguousError(f"{where(int(late.argmax()))} could be hours or minutes.", "clock", CLOCKS)
        remarks[0] += ": 1:30 is 90" if clock == "m:ss" else ": 1:30 is 5400"
        remarks[0] += "" if clock else ". If they are minutes and seconds, pass --clock m:ss"
    elif (clock == "m:ss" if clock else _SAYS_MINUTES.search(name)) and _are_whole_minutes(values[counted]):
        short, clock = ~np.isnan(values), "m:ss"
        remarks[0] += ": 1:30:00 is 90, as these are minutes and seconds"
    if clock == "m:ss":
        values[short] /= 60
    if clock == "m:ss" or not short.any():
        values = np.where(np.isnan(values), plain, values)
    if clock != "m:ss" and _passes_midnight(values[counted & ~np.isnan(values)]):
        remarks.append("times that start again from 0 at midnight. To count on, put the date and time in one column")
    return values, remarks


def _clock(name: str, as_hours: Floats, others: Floats) -> str | None:
    """What the header says, else the reading that is nearer in size to the other cells, else what the header hints."""
    if (minutes := bool(_SAYS_MINUTES.search(name))) or _SAYS_HOURS.search(name):
        return "m:ss" if minutes else "h:mm"
    if len(others := others[others > 0]):
        return "m:ss" if np.median(np.abs(as_hours)) > math.sqrt(60) * np.median(others) else "h:mm"
    hinted = [clock for clock, hint in _HINTS.items() if re.search(hint, name.replace("_", " "), re.IGNORECASE)]
    return hinted[0] if len(hinted) == 1 else None


def _are_whole_minutes(values: Floats) -> bool:
    """A spreadsheet stores a typed 19:45 as 19:45:00."""
    return bool(len(known := values[~np.isnan(values)]) and known.min() >= 3600 and not (known % 60).any())


def _passes_midnight(values: Floats) -> bool:
    """Whether the times rise, except where they fall back by half a day or more."""
    steps = np.diff(values)
    falls = steps[steps < 0]
    return bool(len(falls) and values.max() <= 86400 and (falls <= -43200).all())
