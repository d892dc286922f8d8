"""Reading a student's number, however they are used to writing it."""

import math
import re

from regviz.errors import InputError

_PLAIN = str.maketrans("−–⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹’", "---+0123456789'")
_POWER = re.compile(r"(?:(.+?) ?[×x*·] ?|([-+]?))10 ?(?:\^|\*\*) ?[({]?([-+]?\d{1,4})[)}]?")
_GROUPED = re.compile(r"([-+]?[1-9]\d{0,2}([ ,.'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d*))?")
_DECIMAL = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf)")


def readings(typed: str, wanted: float) -> list[float]:
    """What it may mean: 1,000 is 1 or 1000. 80% is 0.8, or 80 if the wanted answer may be a percentage."""
    cleaned = re.sub("[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹]+", r"^\g<0>", " ".join(typed.lower().split())).translate(_PLAIN)
    above, slash, below = cleaned.removesuffix("%").partition("/")
    divisors = _numbers(below) if slash else [1.0]
    if 0 in divisors:
        raise InputError("A fraction cannot have 0 below the line.")
    found = [number / divisor for number in _numbers(above) for divisor in divisors]
    if not found or not all(map(math.isfinite, found)):
        raise InputError(f"'{typed.strip()[:40]}' is not {'a finite' if found else 'a'} number.")
    if cleaned.endswith("%"):
        # An answer up to 1 is taken for a share, so that 0.8% never passes for 0.8.
        return [number / 100 for number in found] + found * (abs(wanted) > 1)
    return found


def _numbers(words: str) -> list[float]:
    words = re.sub(r"^([-+]) ", r"\1", words.strip())
    if power := _POWER.fullmatch(words):
        return [digits * float(f"1e{power[3]}") for digits in _decimals(power[1] or f"{power[2]}1")]
    return _decimals(words)


def _decimals(words: str) -> list[float]:
    found = [float(words.replace(",", "."))] if _DECIMAL.fullmatch(words) else []
    # A single point is always the decimal mark, as it is everywhere in the app.
    if (grouped := _GROUPED.fullmatch(words)) and not (found and grouped[2] == "."):
        found.append(float(f"{grouped[1].replace(grouped[2], '')}.{grouped[3] or 0}"))
    return found
