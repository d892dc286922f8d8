"""Numbers with a unit, and one unit for a whole column."""

import math
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.data.tables.cells import Content, content, is_number
from regviz.data.tables.numbers import CURRENCY, STORED
from regviz.data.tables.options import AmbiguousError

_SIZES: tuple[dict[str, float], ...] = (
    {"µg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237},
    {"nm": 1e-9, "µm": 1e-6, "mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344},
    {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1, "min": 60, "h": 3600, "d": 86400, "week": 604800},
    {"µl": 1e-6, "ml": 1e-3, "cl": 0.01, "dl": 0.1, "l": 1},
    {"month": 1, "year": 12},
)
_SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "mn": 1e6, "mio": 1e6, "million": 1e6}
_SCALES |= {"b": 1e9, "bn": 1e9, "billion": 1e9, "tn": 1e12, "trillion": 1e12}
_SPELLINGS = {"sec": "s", "second": "s", "minute": "min", "hr": "h", "hour": "h", "day": "d", "yr": "year"}
_SPELLINGS |= {"gram": "g", "metre": "m", "meter": "m", "mile": "mi", "feet": "ft", "inch": "in", "inche": "in"}
_SPELLINGS |= {"ug": "µg", "um": "µm", "ul": "µl", "us": "µs", "°c": "°C", "°f": "°F", "percent": "%", "pct": "%"}
_SPELLINGS |= {"US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_KNOWN = re.compile(
    r"[kcmnµuhgt]?(?:[gslvwnjbm]|wh|pa|hz|mol|bar|ev|ohm|ω|cal)[23²³]?|[kmµu]a|[cf%‰]|°[cf]?|mph|kph|psi|pp[mb]|\w+/\w+",
    re.IGNORECASE,
)
_FLAG = re.compile(r"[bdepu]{1,3}")
_CURRENCY = re.compile(CURRENCY)
_QUANTITY = re.compile(
    r"([-+−]? ?[.,]?\d[\d.,'’ ]{0,30}?(?:[eE][-+]?\d+)?)\s?(?![eEdD][-+]?\d)"
    r"((?:(?:sq|cu|fl|deg)\.? |° ?)?[^\W\d_](?:[^\W\d_]|[/·*^.]|-?[123](?!\d)){0,15}|[°‰])"
)
_RANGE = re.compile(r"\s*[\d.,]+ ?(?:\+|(?:[-–]|to) ?\d)")
_DIGITS = str.maketrans("", "", f"0123456789.,+-eE {STORED}")


def split_unit(cell: str) -> tuple[str, str]:
    """The cell without its unit, and the unit in its usual spelling. A percent sign stays, as part of the number."""
    if len(cell) > 60 or cell.startswith(STORED):
        return cell, ""
    number, unit = cell.strip(), ""
    if "%" in number or "％" in number:
        return cell, "%"
    if (sign := _CURRENCY.search(number)) and not number[sign.end() : sign.end() + 1].isalpha():
        number, unit = (number[: sign.start()] + number[sign.end() :]).strip(), _SPELLINGS.get(sign[0], sign[0])
        if not any(map(str.isdigit, number)):
            return cell, ""
    if match := _QUANTITY.fullmatch(number):
        word = _spelt(match[2])
        return match[1] + "%" * (word == "%"), unit + word
    return (number, unit) if unit else (cell, "")


def _spelt(word: str) -> str:
    word = word.rstrip(".").replace("μ", "µ").replace("º", "°").replace("° ", "°").replace("/L", "/l")
    lower = word.lower().removesuffix("s") if len(word) > 2 and "/" not in word else word.lower()
    if re.fullmatch(r"M[a-zA-Z]?|mM|[nµu]M|Nm", word):  # mega and molar are neither milli nor metre
        return word
    if lower in _SPELLINGS or any(lower in sizes for sizes in (*_SIZES, _SCALES)):
        return _SPELLINGS.get(lower, lower) if word != "K" else word
    return word.removesuffix("s") if len(word) > 3 and word.isalpha() and word.islower() else word


def _word(unit: str) -> str:
    """The unit without its currency."""
    return unit[sign.end() :] if (sign := _CURRENCY.match(unit)) else unit


def _is_known(unit: str) -> bool:
    word = _word(unit)
    return not word or bool(_KNOWN.fullmatch(word)) or any(word.lower() in sizes for sizes in (*_SIZES, _SCALES))


def is_quantity(cell: str) -> bool:
    """A number with a well-known unit."""
    number, unit = split_unit(cell)
    return bool(unit) and _is_known(unit) and is_number(number)


def quantities(sample: list[str]) -> list[str]:
    """The cells that are numbers but for a unit. Seats 1A, 2B and 3C are not: their letters vary, and are no units."""
    split = {cell: split_unit(cell) for cell in sample if content(cell) is Content.TEXT}
    found = [cell for cell in sample if cell in split and split[cell][1] and is_number(split[cell][0])]
    units = Counter(split[cell][1] for cell in found)
    if any(_RANGE.match(cell) for cell in split):  # 0 days, 1-5 days and 6+ days are categories
        return []
    is_measure = any(map(_is_known, units)) and all(_is_known(split[cell][1]) or " " in cell.strip() for cell in found)
    return found if is_measure or 10 * max(units.values(), default=0) >= 9 * len(sample) else []


def common_unit(sample: list[str]) -> str:
    """As it is written, if most of the cells have this unit and none has another."""
    found = sample if all(_FLAG.fullmatch(split_unit(cell)[1]) for cell in sample) else quantities(sample)
    if 2 * len(found) <= len(sample) or len({split_unit(cell)[1] for cell in sample} - {""}) > 1:
        return ""
    return Counter(
        re.sub(r"[-+−]?[.,]?\d[\d.,'’\s]*(?:[eE][-+]?\d+\s?)?", "", c, count=1).strip() for c in found
    ).most_common(1)[0][0]


def without_units(chunk: str, units: dict[str, int]) -> tuple[str, Ints]:
    """The cells, one to a line, and the place of each one's unit in `units`, which grows."""
    if set(chunk.translate(_DIGITS).split("\n")) <= {"", "NA"}:
        return chunk, np.zeros(chunk.count("\n") + 1, np.intp)
    cells = chunk.split("\n")
    split = {cell: split_unit(cell) for cell in dict.fromkeys(cells)}
    places = [units.setdefault(split[cell][1], len(units)) for cell in cells]
    return "\n".join([split[cell][0] for cell in cells]), np.array(places, np.intp)


def in_one_unit(
    numbers: Floats, places: Ints, units: list[str], counted: Bools, given: str | None, where: Callable[[int], str]
) -> list[str]:
    """Make the `numbers` comparable, or ask how. `units[places]` are their units. Returns what to say of them."""
    tally = np.bincount(places[counted & ~np.isnan(numbers) & ((places > 0) | (numbers != 0))], minlength=len(units))
    bare, found = tally[0], {unit: int(count) for unit, count in zip(units, tally, strict=True) if unit and count}
    if 2 * bare > tally.sum():  # among plain numbers, "3 or so" is text
        strays = [place for place, unit in enumerate(units) if not (_is_known(unit) or _FLAG.fullmatch(unit))]
        numbers[np.isin(places, strays)] = np.nan
        found = {unit: count for unit, count in found.items() if _is_known(unit) or _FLAG.fullmatch(unit)}
    # 12.3 p is provisional, and 12.3 b a break in the series, unless it is small enough to be in billions.
    sizes = [np.abs(numbers[counted & (places == units.index(unit))]) for unit in ("b", "") if bare and "b" in found]
    in_billions = bool(sizes) and 10 * np.nanmax(sizes[0]) < np.nanmedian(sizes[1])
    if not in_billions and all(_FLAG.fullmatch(_word(unit)) or not _word(unit) for unit in found):
        found = {unit: count for unit, count in found.items() if not _word(unit)}
    if len(found) > 1:
        found.pop("°", None)
    usual = max(found, key=found.__getitem__, default="")
    rescales = usual in ("%", "‰") or _word(usual).lower() in _SCALES
    if len(found) < 2 and not (bare and _word(usual) not in ("", "°") and (rescales or bare > found[usual])):
        return [f"some numbers with no unit, read as {usual}"] if bare and _word(usual) else []
    choices = {unit: f"All in {unit}" for unit in sorted(found, key=found.__getitem__, reverse=True)[:3]}
    if all(_word(unit).lower() in ("", *_SCALES) for unit in found) and any(map(_word, found)):
        choices = {"scaled": "Thousands, millions, billions", **choices}
    choices["any"] = "Each as written"
    answers = given.split(",") if given else []
    spelt = (answer if answer in choices else split_unit(f"1 {answer}")[1] for answer in answers)
    if (answer := next((answer for answer in spelt if answer in choices or answer in found), None)) is None:
        kinds = [units.index(unit) for unit in found] + [0] * (len(found) < 2)
        valid = counted & ~np.isnan(numbers) & ((places > 0) | (numbers != 0))
        first, second = sorted(int((valid & (places == kind)).argmax()) for kind in kinds[:50])[:2]
        names = [units[places[row]] or "no unit" for row in (second, first)]
        raise AmbiguousError(
            f"{where(second)} has another unit or scale than those above it: {names[0]}, against {names[1]}.",
            "unit",
            {",".join([*answers, answer]): label for answer, label in choices.items()},
        )
    factors = np.array([_factor(unit, answer) for unit in units])[places]
    if answer in ("°C", "°F") and (other := "°F" if answer == "°C" else "°C") in units:
        rows = places == units.index(other)
        numbers[rows], factors[rows] = (numbers[rows] - 32) / 1.8 if answer == "°C" else numbers[rows] * 1.8 + 32, 1
    numbers *= factors
    return ["mixed units, read " + {"any": "as written", "scaled": "at their full size"}.get(answer, f"in {answer}")]


def _factor(unit: str, answer: str) -> float:
    """NaN if there is no telling."""
    if answer == "scaled":
        return _SCALES.get(_word(unit).lower(), 1)
    if answer == "any" or unit == answer:
        return 1
    if not unit:
        return 0.01 if answer == "%" else 1
    return next((sizes[unit] / sizes[answer] for sizes in _SIZES if unit in sizes and answer in sizes), math.nan)
