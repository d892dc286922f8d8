"""Polylines with exact jumps, corners and gaps, of bounded length."""

from collections.abc import Callable

import numpy as np

from regviz.arrays import Floats
from regviz.models.local.rounding import run_numbers, run_starts, slack

Curve = Callable[[Floats], Floats]
Polyline = tuple[Floats, Floats]


def between(places: Floats, low: float, high: float) -> Floats:
    """Those of the sorted places that lie strictly between low and high."""
    return places[places.searchsorted(low, "right") : places.searchsorted(high)]


def steps_through(curve: Curve, jumps: Floats, low: float, high: float, reach: Floats) -> Polyline:
    """A curve that is constant between the sorted jumps. `reach` is how far it looks from each."""
    ends = np.concatenate(([low], _distinct(jumps, low, high, reach)[0], [high]))
    levels = curve((ends[:-1] + ends[1:]) / 2)
    changes = np.append(True, (levels[1:] != levels[:-1]) & ~(np.isnan(levels[1:]) & np.isnan(levels[:-1])))
    return np.repeat(ends[np.append(changes, True)], 2)[1:-1], np.repeat(levels[changes], 2)


def pieces_through(curve: Curve, grid: Floats, jumps: Floats, reach: Floats) -> Polyline:
    """A curve sampled on the sorted grid, and on either side of each of the sorted jumps."""
    jumps, aside = _distinct(jumps, grid[0], grid[-1], reach)
    zones = np.column_stack((jumps - aside, jumps + aside)).ravel()
    clear = zones.searchsorted(grid) % 2 == 0
    clear[[0, -1]] = True
    places = np.concatenate((grid[clear], zones))
    order = np.argsort(places, kind="stable")
    return np.concatenate((grid[clear], np.repeat(jumps, 2)))[order], curve(places[order])


def thinned(x: Floats, y: Floats, columns: int) -> Polyline:
    """The same picture with at most five vertices a column: its first, lowest, highest and last, and a gap.

    A polyline that is short already stays as it is. Otherwise gaps within one column are closed.
    """
    defined = np.flatnonzero(~np.isnan(y))
    if len(x) <= 4 * columns:
        return x, y
    if not len(defined):
        return x[[0, -1]], y[[0, -1]]
    column = np.floor((x[defined] - x[0]) / ((x[-1] - x[0]) or 1.0) * columns)
    firsts = run_starts(column)
    lasts = np.append(firsts[1:], len(defined)) - 1
    numbers, values = run_numbers(firsts, len(defined)), y[defined]
    kept = [defined[firsts], defined[lasts], np.array([0, len(x) - 1])]
    for extreme in (np.minimum, np.maximum):
        hits = np.flatnonzero(values == extreme.reduceat(values, firsts)[numbers])
        kept.append(defined[hits[run_starts(numbers[hits])]])
    kept.append(np.minimum(defined[lasts] + 1, len(x) - 1))  # a gap, or else the next column's first
    rows = np.unique(np.concatenate(kept))
    return x[rows], y[rows]


def _distinct(jumps: Floats, low: float, high: float, reach: Floats) -> tuple[Floats, Floats]:
    """The jumps in view, once each, and how far aside of each the curve is clear of its ties."""
    inside = (jumps > low) & (jumps < high)
    jumps, aside = jumps[inside], 3 * slack(np.abs(jumps[inside]), reach[inside])
    # Jumps within rounding of each other are one, but a long chain of them must not shrink to nothing.
    chains = np.flatnonzero((np.diff(jumps, prepend=low) > 2 * aside) | (np.arange(len(jumps)) == 0))
    numbers = run_numbers(chains, len(jumps))
    apart = run_starts(numbers, np.floor((jumps - jumps[chains][numbers]) / (16 * aside[chains][numbers] + 5e-324)))
    apart = apart[np.minimum(jumps - low, high - jumps)[apart] > 2 * aside[apart]]
    return jumps[apart], aside[apart]
