"""Reading a curve backwards: every x that gives a y, with an interval from inverting the prediction band."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from regviz import text
from regviz.arrays import Bools, Floats, true_runs
from regviz.errors import InputError
from regviz.models.inference.predictions import banded
from regviz.models.inference.wording import ends

if TYPE_CHECKING:
    from regviz.models.base import Fit

_SAMPLES = 2001
_BEYOND = np.geomspace(1e-3, 1e4, 400)  # in ranges of x; an interval that reaches the last is unbounded
_ZOOM = np.linspace(0, 1, 17)
_EPSILON = 2.0**-52


@dataclass(frozen=True, eq=False)
class Calibration:
    y: float
    x: Floats  # ascending, and within the range of the fitted points
    intervals: Floats | None  # (len(x), 2): the stretch round each in which the 95% prediction band holds y
    notes: tuple[str, ...]  # why there is no x or no interval, or that an interval is unbounded

    @np.errstate(over="ignore")
    def unlogged(self, base: float) -> Self:
        """In the original units of a logged x."""
        return replace(self, x=base**self.x, intervals=None if self.intervals is None else base**self.intervals)


@dataclass(frozen=True)
class Abscissa:
    """The one variable that a curve runs along."""

    name: str
    low: float
    high: float
    shown: Callable[[float], str]
    inputs_at: Callable[[Floats], Floats] | None = None  # from its values (m, 1), where it is not itself the input


def calibrated(fit: "Fit", y: float) -> Calibration:
    """Along the one input of a fit."""
    if fit.x.shape[1] != 1:
        raise InputError(f"Only a fit to one input can be read backwards, and this one has {fit.x.shape[1]}.")
    low, high = (float(fit.x.min()), float(fit.x.max())) if len(fit.y) else (0.0, 0.0)
    return calibrated_along(fit, y, Abscissa(fit.naming.inputs[0], low, high, lambda x: fit.naming.value(0, x, 7)))


@np.errstate(all="ignore")
def calibrated_along(fit: "Fit", y: float, along: Abscissa) -> Calibration:
    name, low, high = along.name, along.low, along.high
    if not low < high:
        return Calibration(y, np.empty(0), None, (f"Reading the curve backwards needs two values of {name}.",))

    def inputs(x: Floats) -> Floats:
        return x[:, None] if along.inputs_at is None else along.inputs_at(x[:, None])

    def curve(x: Floats) -> Floats:
        at, heights = inputs(x), np.full(len(x), np.nan)
        if (known := ~np.isnan(at).any(axis=1)).any():
            heights[known] = fit.evaluate(at[known])
        return heights

    def holds(x: Floats) -> Bools:
        band = banded(fit, inputs(x)).prediction
        assert band is not None
        return (band[:, 0] <= y) & (y <= band[:, 1])

    corners = fit.trace(low, high, _SAMPLES)[0] if along.inputs_at is None else np.empty(0)
    grid = np.union1d(np.linspace(low, high, _SAMPLES), corners[(corners > low) & (corners < high)])
    roots, notes = _roots(curve, grid, y, along, fit.naming.output)
    if (bands := banded(fit, fit.x[:1])).prediction is None:
        return Calibration(y, roots, None, (*notes, bands.remark) if len(roots) else tuple(notes))
    reach = _BEYOND * (high - low)
    intervals = _stretches(holds, np.unique(np.concatenate((low - reach, grid, roots, high + reach))), roots)
    if np.isinf(intervals).any():
        notes.append("An interval is unbounded: the slope is too uncertain for the band ever to leave this value.")
    elif (intervals < low).any() or (intervals > high).any():
        notes.append(f"An interval reaches beyond the fitted values of {name}, where the curve is an extrapolation.")
    return Calibration(y, roots, intervals, tuple(notes))


def _roots(
    curve: Callable[[Floats], Floats], grid: Floats, y: float, along: Abscissa, output: str
) -> tuple[Floats, list[str]]:
    """The zeros of the gap f − y, and sentences on where it is zero all along, jumps past zero, or has none."""

    def gap(x: Floats) -> Floats:
        return curve(x) - y

    span, shown = along.high - along.low, along.shown
    grid = np.union1d(grid, _closest_approaches(gap, grid))
    if np.isnan(heights := curve(grid)).all():
        return np.empty(0), [f"The curve is undefined over the range of {along.name}."]
    gaps, least, most = heights - y, float(np.nanmin(heights)), float(np.nanmax(heights))
    close = 1e-12 * (most - least) + 4 * _EPSILON * abs(y)
    on = np.abs(gaps) <= close
    touching, flat = [], []
    for start, stop in true_runs(on).tolist():
        if grid[stop - 1] - grid[start] > span / 200:
            left, right = grid[[max(start - 1, 0), stop - 1]], grid[[start, min(stop, len(grid) - 1)]]
            first, last = _edges(lambda x: np.abs(gap(x)) <= close, left, right)[1].tolist()
            flat.append(f"from {shown(first)} to {shown(last)}")
        else:
            touching.append(grid[start + np.abs(gaps[start:stop]).argmin()])
    signs = np.where(on, 0, np.sign(gaps))
    crossed = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    before, after = _edges(lambda x: gap(x) > 0, grid[crossed], grid[crossed + 1])
    touched, size = np.array(touching), max(abs(along.low), abs(along.high))
    nudge = 1e-10 * span + 16 * _EPSILON * size  # a curve may take the value just once, in the middle of a jump
    places = np.concatenate((after, touched))
    rise = gap(np.concatenate((after, touched + nudge))) - gap(np.concatenate((before, touched - nudge)))
    rise[: len(after)][np.isnan(rise[: len(after)])] = np.inf  # it crosses in a gap
    smooth = ~(np.abs(rise) > max(1e-6, 1000 * _EPSILON * size / span) * (most - least) + 8 * _EPSILON * abs(y))
    notes = [f"The curve stays at this value {_some(flat)}."] if flat else []
    if not smooth.all():
        notes.append(f"The curve jumps past this value at {_some([shown(x) for x in np.sort(places[~smooth])])}.")
    if not len(roots := np.sort(places[smooth])) and not notes:
        lowest, highest = ends(least, most, 4)
        notes.append(
            f"No {along.name} from {shown(along.low)} to {shown(along.high)} gives this value: "
            f"there the fitted {output} runs from {lowest} to {highest}."
        )
    return roots, notes


def _some(items: list[str]) -> str:
    return ", ".join(items[:3]) + (f" and in {text.counted(len(items) - 3, 'more place')}" if items[3:] else "")


def _closest_approaches(gap: Callable[[Floats], Floats], grid: Floats) -> Floats:
    """The peaks and dips that turn back short of zero on the grid, and may reach it in between."""
    gaps = gap(grid)
    side, middle = np.sign(gaps[1:-1]), np.abs(gaps[1:-1])
    turns = np.flatnonzero((middle > 0) & (side * gaps[:-2] > middle) & (side * gaps[2:] >= middle))
    left, right, rows = grid[turns], grid[turns + 2], np.arange(len(turns))
    for _ in range(16 if len(turns) else 0):
        x = left[:, None] + (right - left)[:, None] * _ZOOM
        best = np.nan_to_num(side[turns, None] * gap(x.ravel()).reshape(x.shape), nan=np.inf).argmin(axis=1)
        left, right = x[rows, np.maximum(best - 1, 0)], x[rows, np.minimum(best + 1, len(_ZOOM) - 1)]
    return (left + right) / 2


def _edges(test: Callable[[Floats], Bools], left: Floats, right: Floats) -> tuple[Floats, Floats]:
    """Narrow brackets, at whose two ends the test differs, down to neighbouring floats."""
    rows = np.arange(len(left))
    for _ in range(15 if len(left) else 0):
        x = left[:, None] + (right - left)[:, None] * _ZOOM
        x[:, -1] = right
        passed = test(x.ravel()).reshape(x.shape)
        changed = passed != passed[:, :1]
        first = np.where(changed.any(axis=1), changed.argmax(axis=1), len(_ZOOM) - 1)
        left, right = x[rows, first - 1], x[rows, first]
    return left, right


def _stretches(holds: Callable[[Floats], Bools], grid: Floats, roots: Floats) -> Floats:
    """The unbroken stretch round each root in which the band holds y. The roots are on the grid."""
    if not len(roots):
        return np.empty((0, 2))
    inside, places = holds(grid), np.searchsorted(grid, roots)
    inside[places] = True
    runs = true_runs(inside)
    starts, stops = runs[np.searchsorted(runs[:, 0], places, "right") - 1].T
    lows = _edges(holds, grid[np.maximum(starts - 1, 0)], grid[starts])[1]
    highs = _edges(holds, grid[stops - 1], grid[np.minimum(stops, len(grid) - 1)])[0]
    return np.column_stack((np.where(starts == 0, -np.inf, lows), np.where(stops == len(grid), np.inf, highs)))
