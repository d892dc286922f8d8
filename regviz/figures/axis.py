"""An axis: its range, and round values to mark on it in the data's own units."""

import math
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from regviz import text
from regviz.scene.view import drawable, padded

Tick = tuple[float, str]
LOG_SCALE = ", log scale"  # ends the title of a logged column
SCALE_TICKS = 10  # the most along a bar of colours


@dataclass(frozen=True)
class Axis:
    low: float = 0.0
    high: float = 1.0
    label: str = ""
    log: bool = False
    dates: bool = False
    exponents_of: float | None = None  # values are logarithms to this base, and are marked in the original units
    whole: bool = False  # mark whole numbers only
    named: tuple[Tick, ...] | None = None  # mark just these; () for no marks
    grid: bool = True
    grid_step: float | None = None  # where the grid must differ from the marks, as for snapping
    opens: bool = False  # its title opens a menu, and has an arrow to say so

    @classmethod
    def covering(cls, *values: ArrayLike, zero: bool = False, log: bool = False, **options: Any) -> Self:
        """An axis that shows every finite value. One that starts at zero ends on a round number."""
        flat = np.concatenate([np.empty(0), *(np.ravel(np.asarray(part, float)) for part in values)])
        flat = flat[(np.abs(flat) < 1e100) & (flat > 1e-100 if log else True)]
        low, high = (float(flat.min()), float(flat.max())) if len(flat) else (1.0, 10.0) if log else (0.0, 1.0)
        if log:
            margin = (high / low) ** 0.05 if high > low * 1.001 else 2.0
            return cls(low / margin, high * margin, log=True, **options)
        if not zero:
            return cls(*padded(low, high, 0.05), **options)
        low, high = min(low, 0), max(high, 0)
        step = round_step((high - low or 1) / 8)
        ends = math.floor(1.04 * low / step) * step, math.ceil(1.04 * high / step) * step
        return cls(*drawable(*ends) if high > low else (0.0, 1.0), **options)

    @classmethod
    def hidden(cls, low: float, high: float) -> Self:
        return cls(low, high, named=(), grid=False)

    def unlabelled(self) -> Self:
        return replace(self, label="", named=())

    def share(self, values: Any) -> Any:
        """How far along the axis values lie, from 0 to 1."""
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / math.log(self.high / self.low)
        return (values - self.low) / (self.high - self.low)

    def at(self, share: float) -> float:
        if self.log:
            return float(self.low * (self.high / self.low) ** min(max(share, -1), 2))
        return self.low + share * (self.high - self.low)


def contour_levels(scale: Axis) -> tuple[float, ...]:
    """Round heights along a colour scale and, in the same steps, as far again beyond each end."""
    span = scale.high - scale.low
    return tuple(level for level, _ in ticks(Axis(scale.low - span, scale.high + span), 3 * SCALE_TICKS + 6))


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least `least`."""
    power = math.floor(math.log10(max(least, 1e-300)))
    return next(step for digit in (1, 2, 5, 10) if (step := float(f"{digit}e{power}")) >= least * (1 - 1e-9))


def multiples(low: float, high: float, step: float) -> list[float]:
    return [
        snapped(index * step, step) for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    ]


def snapped(value: float, step: float) -> float:
    """The nearest multiple of a round step, free of binary noise: 0.3, not 0.30000000000000004."""
    return round(round(value / step) * step, -math.floor(math.log10(step))) + 0.0


@lru_cache(maxsize=256)
def ticks(axis: Axis, most: int) -> tuple[Tick, ...]:
    """About `most` marks at the most."""
    if axis.named is not None:
        return axis.named[:: max(1, math.ceil(len(axis.named) / most))]
    if (base := axis.exponents_of) is not None:
        low, high = (math.exp(min(max(end * math.log(base), -230), 230)) for end in (axis.low, axis.high))
        original = ticks(Axis(low, high, log=True), most) if high > low * (1 + 1e-12) else ()
        return tuple((math.log(value, base), label) for value, label in original if value > 0)
    if axis.dates and abs(axis.low) < 700_000 > abs(axis.high):
        return _date_ticks(axis.low, axis.high, most)
    if axis.log and axis.high > 8 * axis.low:
        return _log_ticks(axis.low, axis.high, most)
    step = max(round_step((axis.high - axis.low) / most), axis.whole)
    values = multiples(axis.low, axis.high, step)
    largest = max(abs(axis.low), abs(axis.high))
    if step >= 1e-5 and largest < 1e12:
        decimals = max(0, -math.floor(math.log10(step)))
        grouped = "," * (largest >= 1e5)  # not years
        return tuple((value, f"{value:{grouped}.{decimals}f}".replace("-", "−")) for value in values)
    digits = math.floor(math.log10(largest)) - math.floor(math.log10(step)) + 1
    return tuple((value, f"{value:.{max(digits, 1)}g}".replace("-", "−")) for value in values)


def _log_ticks(low: float, high: float, most: int) -> tuple[Tick, ...]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        values = [value for p in powers for d in digits if low <= (value := float(f"{d}e{p}")) <= high]
        if len(values) <= most:
            break
    return tuple((value, f"{value:g}") for value in values[:: max(1, math.ceil(len(values) / most))])


def _date_ticks(low: float, high: float, most: int) -> tuple[Tick, ...]:
    days = (high - low) / most
    first, last = (text.EPOCH + timedelta(days=end) for end in (low, high))
    if days > 14:
        step = next((m for m in (1, 2, 3, 6) if m * 30.4 >= days), 0) or 12 * max(1, int(round_step(days / 365)))
        months = range(first.year * 12 // step * step, last.year * 12 + last.month, step)
        moments = [datetime(month // 12, month % 12 + 1, 1) for month in months if month >= 12]
        marks = [((m - text.EPOCH).days, m.isoformat()[: 4 if step >= 12 else 7]) for m in moments]
        return tuple((day, label) for day, label in marks if low <= day <= high)
    steps = (1, 5, 15, 60, 300, 900, 3600, 3 * 3600, 6 * 3600, 43200, 86400, 2 * 86400, 7 * 86400, 14 * 86400)
    step = next(seconds for seconds in steps if seconds >= days * 86400)
    places = [index * step / 86400 for index in range(math.ceil(low * 86400 / step), int(high * 86400 // step) + 1)]
    labels = (text.date(place) for place in places)
    return tuple((p, label[11 : 16 if step >= 60 else 19] or label) for p, label in zip(places, labels, strict=True))
