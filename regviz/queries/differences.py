"""Where two curves part: a guess against the fit, or the fit before and after an edit."""

import math
from dataclasses import dataclass

import numpy as np

from regviz import text
from regviz.arrays import Bools, Floats, true_runs
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.queries.fits import OnData
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect, where_defined
from regviz.scene.document import Pin

_STRETCHES = 600


def runs(positions: Floats, flagged: Bools) -> list[tuple[float, float]]:
    """The intervals over which flagged[i] holds from positions[i] to positions[i + 1]."""
    return [(float(positions[start]), float(positions[end])) for start, end in true_runs(flagged)]


@dataclass(frozen=True)
class Changed(OnData, Query[list[tuple[float, float]]]):
    """The intervals of a line over which the fit differs from a pinned curve. Jumps give exact ends."""

    ghost: Pin
    line: Transect

    def run(self, ask: Ask) -> list[tuple[float, float]]:
        fits = [(each.fit(ask), each.data) for each in (self, OnData(self.ghost.model, self.ghost.data))]
        edges = np.unique(np.concatenate([self.line.trace(*each)[0] for each in fits]))
        edges = edges[np.isfinite(edges)]
        middles = (edges[1:] + edges[:-1]) / 2
        now, before = (where_defined(fit.evaluate, self.line.inputs(middles, data)) for fit, data in fits)
        low, high = self.data.ranges[-1]
        return runs(edges, ~np.isclose(now, before, rtol=1e-12, atol=1e-9 * (high - low), equal_nan=True))


@dataclass(frozen=True)
class Gap:
    close_share: float  # of the stretch compared
    reason: str = ""  # what is amiss over the longest stretch that is not close


@dataclass(frozen=True)
class SketchAgainstFit(OnData, Query[Gap]):
    """A sketch is close where the fit passes within a box round it, so a jump may be drawn a little to one side."""

    sketch: Sketch
    line: Transect
    view_size: tuple[float, float]
    tolerance: float = 0.05  # half the box's height, as a share of the view's; it is a little less wide

    def run(self, ask: Ask) -> Gap:
        self.require_points()
        low, high = max(self.line.low, self.sketch.x[0]), min(self.line.high, self.sketch.x[-1])
        if low >= high:
            raise InputError("The sketch is outside the view.")
        edges = np.linspace(low, high, _STRETCHES + 1)
        x, (width, height) = (edges[1:] + edges[:-1]) / 2, self.view_size
        around = x[:, None] + 0.8 * self.tolerance * width * np.linspace(-1, 1, 9)
        fitted = where_defined(self.fit(ask).evaluate, self.line.inputs(around.ravel(), self.data)).reshape(
            around.shape
        )
        drawn, slack = self.sketch.at(x), self.tolerance * height
        above, below = drawn > np.fmax.reduce(fitted, axis=1) + slack, drawn < np.fmin.reduce(fitted, axis=1) - slack
        if np.isnan(fitted).all():
            raise InputError("The fit is undefined under the whole sketch.")
        if not (apart := runs(edges, above) + runs(edges, below)):
            return Gap(1.0)
        start, end = max(apart, key=lambda run: run[1] - run[0])
        inside = (x > start) & (x < end)
        digits = -math.floor(math.log10(width / 30))
        where = "From x = {} to {}".format(*(text.number(round(at, digits), 12) for at in (start, end)))
        share, side = 1 - float((above | below).mean()), "high" if above[inside].any() else "low"
        heights = fitted[:, 4]
        level = np.abs(np.diff(heights)) <= 1e-9 * height
        if level.mean() > 0.9 and not level.all():  # a staircase
            if np.ptp(drawn[inside]) / height > max(0.4 * (end - start) / width, 0.6 * self.tolerance):
                return Gap(share, f"{where} your sketch slopes, but this fit is flat there. It moves only in jumps.")
            return Gap(share, f"{where} your sketch is too {side}. Check where the jumps fall.")
        return Gap(share, f"{where} your sketch is too {side}.")
