"""Where two curves part: a guess against the fit, or the fit before and after an edit."""

from dataclasses import dataclass

import numpy as np

from regviz.analysis.fitting import OnData
from regviz.analysis.query import Ask, Query
from regviz.analysis.slices import Line
from regviz.arrays import Bools, Floats
from regviz.scene.document import Pin


def runs(positions: Floats, flagged: Bools) -> list[tuple[float, float]]:
    """The intervals over which flagged[i] holds from positions[i] to positions[i + 1]."""
    edges = np.flatnonzero(np.diff(np.concatenate(([False], flagged, [False]))))
    return [(float(positions[start]), float(positions[end])) for start, end in edges.reshape(-1, 2)]


@dataclass(frozen=True)
class Changed(OnData, Query[list[tuple[float, float]]]):
    """The intervals of a line over which the fit differs from a pinned curve. Jumps give exact ends."""

    ghost: Pin
    line: Line

    def run(self, ask: Ask) -> list[tuple[float, float]]:
        fits = self.fit(ask), OnData(self.ghost.model, self.ghost.data).fit(ask)
        edges = np.unique(np.concatenate([self.line.trace(fit)[0] for fit in fits]))
        edges = edges[np.isfinite(edges)]
        middles = self.line.inputs((edges[1:] + edges[:-1]) / 2)
        now, before = (fit.evaluate(middles) for fit in fits)
        low, high = self.data.ranges[-1]
        return runs(edges, ~np.isclose(now, before, rtol=1e-12, atol=1e-9 * (high - low), equal_nan=True))
