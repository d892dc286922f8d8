"""The landscape of a loss that is not a quadratic, so that its height at each place takes a pass over the points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.optimise.landscape import FARTHEST, WeightPlane
from regviz.optimise.objective import Objective
from regviz.work import blocks

MOST_POINTS = 5000
_RADII = np.append(0, np.geomspace(1e-4, 1, 14))


def plane_of(objective: Objective, axes: tuple[int, ...]) -> WeightPlane:
    if objective.is_quadratic:
        return WeightPlane(objective, axes)
    if objective.n > MOST_POINTS:
        raise InputError(f"Under this loss the landscape takes at most {MOST_POINTS:,} points.")
    return RobustPlane(objective, axes)


@dataclass(frozen=True, eq=False)
class RobustPlane(WeightPlane):
    @cached_property
    def _effects(self) -> Floats:
        """A row for each axis: how the fitted values change with it."""
        return self._moves @ self.objective.design(self.objective.x).T

    def misfit(self, places: Floats) -> Floats:
        fit, moves = self.objective.fit, (places - self.best).reshape(-1, len(self.axes))
        totals = np.empty(len(moves))
        for rows in blocks(len(moves), max(2**15 // self.objective.n, 1)):
            totals[rows] = fit.costs(fit.residuals - moves[rows] @ self._effects).sum(axis=1)
        return totals.reshape(places.shape[:-1])

    def rise(self, moves: Floats) -> float:
        steps = np.diag(moves)
        return float((self.misfit(self.best + np.vstack((steps, -steps))) - self.misfit(self.best)).sum() / 2)

    def _crossings(self, levels: Floats, centre: Floats, rays: Floats, spans: Floats) -> Floats:
        """By secants, from a few heights along each ray that all the levels share."""
        rays = rays * (FARTHEST / np.hypot.reduce(rays / spans, axis=1, keepdims=True))
        heights, each = self.loss(centre + _RADII[:, None, None] * rays), np.arange(len(rays))
        levels = levels[:, None]
        beyond = heights > levels[..., None]
        beyond[:, 0], beyond[:, -1] = False, True
        outer = beyond.argmax(axis=1)
        near, far, low, high = _RADII[outer - 1], _RADII[outer], heights[outer - 1, each], heights[outer, each]

        def crossing(one: Floats, at_one: Floats, other: Floats, at_other: Floats) -> Floats:
            share = np.nan_to_num((levels - at_one) / (at_other - at_one), nan=1)
            found: Floats = np.clip(one + (other - one) * share, near, far)
            return found

        for _ in range(2):  # the loss is convex, so a chord falls short, and a line through two short places overshoots
            short = crossing(near, low, far, high)
            at_short = self.loss(centre + short[..., None] * rays)
            far = crossing(near, low, short, at_short)
            near, low, high = short, at_short, self.loss(centre + far[..., None] * rays)
        along = crossing(near, low, far, high)
        curves: Floats = centre + along[..., None] * rays
        return curves

    def _lowest_misfit(self, spans: Floats) -> Floats:
        """A place well inside the contour through the best fit, which is all that the rays need."""
        steps = np.outer(np.geomspace(1e-3, 1, 10), np.exp(2j * np.pi * np.arange(36) / 36)).ravel()
        places = self.best + spans * np.column_stack((steps.real, steps.imag))
        lowest: Floats = places[self.misfit(places).argmin()]
        return lowest
