"""The loss over two weights: a slice through the best fit.

The other weights stay at their best values, except that an intercept which is not on an axis is refitted at every
place. That is what centring the data does, and it gives the textbook picture of ellipses round a circle.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats
from regviz.models.basis.solver.factors import triangle
from regviz.models.penalty import NO_PENALTY
from regviz.optimise.objective import Curvature, Objective

_RAYS = 240
FARTHEST = 12  # windows; where the contours of a flat valley are cut off


@dataclass(frozen=True, eq=False)
class WeightPlane:
    objective: Objective
    axes: tuple[int, ...]  # one or two places in w

    @property
    def refits_intercept(self) -> bool:
        return bool(self.objective.lead) and 0 not in self.axes

    @property
    def held(self) -> list[int]:
        return [j for j in range(self.objective.lead, len(self.objective.best)) if j not in self.axes]

    @property
    def best(self) -> Floats:
        return self.objective.best[list(self.axes)]

    @property
    def penalised(self) -> Floats:
        return self.objective.penalised[list(self.axes)]

    @cached_property
    def _moves(self) -> Floats:
        """A row for each axis: how w changes with it."""
        factor = self.objective.factor
        moves = np.eye(len(self.objective.best))[list(self.axes)]
        if self.refits_intercept:  # the factor's first row holds the functions' means
            moves[:, 0] = -factor[0, list(self.axes)] / factor[0, 0]
        return moves

    @cached_property
    def _factor(self) -> Floats:
        factor = self.objective.factor
        return triangle(np.column_stack((factor[:, :-1] @ self._moves.T, factor[:, -1])))

    def weights(self, place: ArrayLike) -> Floats:
        weights: Floats = self.objective.best + (np.asarray(place) - self.best) @ self._moves
        weights[list(self.axes)] = place
        return weights

    def without_penalty(self) -> Self:
        return replace(self, objective=replace(self.objective, penalty=NO_PENALTY))

    def loss(self, places: Floats) -> Floats:
        """J, for places along the last axis."""
        return self.misfit(places) + self._price(places) + self._held_price

    def misfit(self, places: Floats) -> Floats:
        """J without the penalty."""
        residuals = (places - self.best) @ self._factor[:, :-1].T - self._factor[:, -1]
        squares: Floats = np.einsum("...i,...i->...", residuals, residuals)
        return squares

    def rise(self, moves: Floats) -> float:
        """About how much the misfit rises over these moves along the axes."""
        reach = self.reach(1.0)
        return float(np.square(moves[reach > 0] / reach[reach > 0]).sum())

    def _price(self, places: Floats) -> Floats:
        return self.objective.penalty.of(places) @ self.penalised

    @cached_property
    def _held_price(self) -> float:
        return float(self.objective.penalty.of(self.objective.best[self.held]).sum())

    @property
    def _root(self) -> Floats:
        return np.vstack((self._factor[:, :-1], np.diag(self.objective.penalty.ridge**0.5 * self.penalised)))

    @cached_property
    def condition(self) -> float:
        """Of the loss's curvature over these axes, which is the square of a contour's length over its width."""
        return Curvature.of(self._root, self.objective.sizes[list(self.axes)]).condition

    @property
    def elongation(self) -> float:
        """A contour's length over its width, in whatever units for the two weights make it roundest."""
        if math.isinf(self.condition):
            return math.inf
        strengths = np.linalg.svd(self._root / np.hypot.reduce(self._root, axis=0), compute_uv=False)
        return float(strengths[0] / strengths[-1]) if strengths[-1] else math.inf

    def reach(self, rise: float) -> Floats:
        """How far each weight must move alone to raise the SSE by `rise`; 0 for one that cannot."""
        sizes = np.hypot.reduce(self._factor[:, :-1], axis=0)
        telling = sizes > 1e-12 * self.objective.sizes[list(self.axes)]
        return np.where(telling, rise**0.5 / np.where(telling, sizes, 1), 0)

    def contours(self, levels: Floats, spans: Floats, centre: Floats | None = None) -> Floats:
        """A closed curve (levels, rays + 1, 2) for each level, found along rays from the lowest place.

        J is convex, so each ray crosses each level once. The rays are spread evenly round J's own ellipse, which
        keeps a valley crisp however narrow it is. `spans` is the size of the window that will show them.
        """
        centre = self.best if centre is None else centre
        _, strengths, directions = np.linalg.svd(self._root * spans, full_matrices=False)
        rise = max(float(levels.max() - self.loss(centre)), 1e-300) ** 0.5
        least = rise / FARTHEST if self.objective.is_quadratic else strengths[0] / 1e3 or 1
        lengths = rise / np.maximum(strengths, least)
        angles = np.linspace(0, 2 * np.pi, _RAYS + 1)
        rays = (np.column_stack((np.cos(angles), np.sin(angles))) * lengths) @ directions * spans
        return self._crossings(levels, centre, rays, spans)

    def _crossings(self, levels: Floats, centre: Floats, rays: Floats, spans: Floats) -> Floats:
        if self.objective.is_quadratic and not self.objective.penalty.lasso:  # J rises by a·t² from its lowest place
            rises, bends = np.maximum(levels - self.loss(centre), 0), np.square(rays @ self._root.T).sum(axis=1)
            along = np.sqrt(rises[:, None] / np.maximum(bends, rises[:, None] / 4 + 1e-300))[..., None]
        else:
            along = np.zeros((len(levels), len(rays), 1))
            for halving in range(20):
                further = along + 0.5**halving
                along = np.where((self.loss(centre + further * rays) <= levels[:, None])[..., None], further, along)
        curves: Floats = centre + along * rays
        return curves

    def touching_contour(self, spans: Floats) -> Floats:
        """The contour of the misfit alone that passes through the best fit, where it touches the penalty's."""
        free = self.without_penalty()
        contour: Floats = free.contours(free.loss(self.best)[None], spans, self._lowest_misfit(spans))[0]
        return contour

    def _lowest_misfit(self, spans: Floats) -> Floats:
        moves = np.linalg.lstsq(self._factor[:, :-1] * spans, self._factor[:, -1], rcond=1e-7)[0]
        lowest: Floats = self.best + spans * moves
        return lowest

    def penalty_contour(self) -> Floats:
        """Where two penalised weights cost what the best fit's do: a circle, a diamond or a shape between."""
        angles = np.linspace(0, 2 * np.pi, _RAYS + 1)
        rays = np.column_stack((np.cos(angles), np.sin(angles)))
        budget, slope = float(self._price(self.best)), self.objective.penalty.lasso * np.abs(rays).sum(axis=1)
        if not budget:
            return np.zeros_like(rays)
        radii = 2 * budget / (slope + np.hypot(slope, 2 * self.objective.penalty.ridge**0.5 * budget**0.5))
        contour: Floats = rays * radii[:, None]
        return contour
