"""Curves that are flat between jumps, as polylines with two vertices at each jump."""

import numpy as np

from regviz.arrays import Floats

_JUMPS_PER_SAMPLE = 8  # any more are too close together to see


def treads(jumps: Floats, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
    """The edges of the flat stretches from low to high, and a place within each."""
    inside = np.unique(jumps[(jumps > low) & (jumps < high)])
    if len(inside) > (most := _JUMPS_PER_SAMPLE * samples):  # the first and last of each crowd still stand
        cells = ((inside - low) * (most / 2 / (high - low))).astype(np.intp)
        apart = cells[1:] != cells[:-1]
        inside = inside[np.append(True, apart) | np.append(apart, True)]
    edges = np.concatenate(([low], inside, [high]))
    return edges, (edges[:-1] + edges[1:]) / 2


def stairs(edges: Floats, heights: Floats) -> tuple[Floats, Floats]:
    """From a height between each two edges. Several rows of heights give their curves in turn, with gaps between."""
    rows = np.atleast_2d(heights)
    changes = np.ones((len(rows), len(edges)), bool)
    changes[:, 1:-1] = rows[:, 1:] != rows[:, :-1]
    curves, places = changes.nonzero()
    padded = np.full((len(rows), len(edges) + 1), np.nan)
    padded[:, 1:-1] = rows
    y = np.column_stack((padded[curves, places], padded[curves, places + 1])).ravel()
    return edges[places].repeat(2)[1:-1], y[1:-1]
