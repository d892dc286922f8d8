"""A fitted neighbour or kernel model."""

from functools import cached_property

import numpy as np

from regviz.arrays import Floats, frozen
from regviz.models import doubts
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Intervals
from regviz.models.local.cloud import PointCloud, block_rows
from regviz.models.local.extremes import Extremes
from regviz.models.local.fast.router import Router
from regviz.models.local.polynomials import polynomial_values
from regviz.models.local.tracing import between, pieces_through, steps_through, thinned
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.models.noise import ASSUMES_SMOOTHING, Noise
from regviz.models.scaling import Scaling
from regviz.models.weights import Weights, weighted
from regviz.text import counted
from regviz.work import blocks

MOST_POINTS_FOR_INTERVALS = 3000  # they weigh every pair of points


class SmootherFit(Fit):
    def __init__(
        self, model: Model, weighting: Weighting, scaling: Scaling | None, x: Floats, y: Floats, weights: Weights
    ) -> None:
        super().__init__(model, x, y, weights)
        self._weighting, self._scaling = weighting, scaling

    @cached_property
    def _router(self) -> Router:
        return Router(self.x, self.y, self._scaling, weights=self.sample_weight)

    def evaluate(self, at: Floats) -> Floats:
        if not len(self.y):
            return np.full(len(at), np.nan)
        if doubts.are_wanted():
            both = np.concatenate((self.x, at))
            extremes = Extremes(PointCloud(both, np.empty(len(both)), self._scaling, None, None))
            if note := extremes.note(self._weighting, "the score"):
                doubts.report(self.model, note)
        return self._router.estimate(self._weighting, at).values

    @cached_property
    def _at_points(self) -> LocalEstimates:
        return self._router.at_points(self._weighting) if len(self.y) else LocalEstimates.undefined(0)

    @cached_property
    def fitted(self) -> Floats:
        return frozen(self._at_points.values)

    @property
    def leverage(self) -> Floats:
        return frozen(weighted(self._at_points.own, self.sample_weight))

    @property
    def notes(self) -> tuple[str, ...]:
        rounded = self._router.extremes.note(self._weighting, "this curve") if len(self.y) else None
        return (rounded, *self._other_notes) if rounded else self._other_notes

    @property
    def _other_notes(self) -> tuple[str, ...]:
        weighting, n = self._weighting, len(self.y)
        if weighting.k > n > 0:
            return (f"k = {weighting.k:,} is more than the {counted(n, 'point')}, so every point is used.",)
        if weighting.degree and (lowered := int(self._at_points.lowered.sum())):
            return (
                f"The local fit is singular at {lowered:,} of {counted(n, 'point')}, so a lower degree is used there.",
            )
        return ()

    @np.errstate(all="ignore")
    def point_weights(self, at: Floats) -> Floats:
        return self._weights_behind(at[None])[0] if len(self.y) else np.empty(0)

    def _weights_behind(self, at: Floats) -> Floats:
        return self._weighting.weights(self._router.cloud.everything(self._weighting, at))[0]

    @np.errstate(all="ignore")
    def intervals(self, at: Floats) -> Intervals | None:
        if not 0 < len(self.y) <= MOST_POINTS_FOR_INTERVALS or (noise := self._noise) is None:
            return None
        return noise.intervals(self.evaluate(at), self._variances(at), ASSUMES_SMOOTHING, self.sample_weight)

    @property
    def why_no_intervals(self) -> str:
        if len(self.y) > MOST_POINTS_FOR_INTERVALS:
            return f"a local model has them for at most {MOST_POINTS_FOR_INTERVALS:,} points"
        return super().why_no_intervals

    @property
    def least_squares(self) -> str:
        return "a local model has no coefficients: it predicts straight from the points"

    @cached_property
    def _noise(self) -> Noise | None:
        spread = weighted(self._variances(self.x), self.sample_weight).sum()  # tr LᵀL
        return Noise.of(self, float(len(self.y) - 2 * self.leverage.sum() + spread))

    def _variances(self, at: Floats) -> Floats:
        """Of the curve, in units of σ²: Σ lᵢ² / wᵢ over the weights l behind each prediction."""
        variances = np.empty(len(at))
        for block in blocks(len(at), block_rows(self._weighting, *self.x.shape)):
            behind = self._weights_behind(at[block])
            variances[block] = np.vecdot(behind, behind if self.sample_weight is None else behind / self.sample_weight)
        return variances

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        weighting = self._weighting
        if not len(self.y) or not weighting.kernel.compact or samples < 2 or not low < high:
            return super().trace(low, high, samples)
        x = self._router.sorted.x
        if weighting.width is None:  # the k nearest change midway between points that are k apart
            k = int(weighting.neighbours(np.array([len(x)]))[0])
            jumps = (x[:-k] + x[k:]) / 2
            reach = (x[k:] - x[:-k]) / 2
        else:
            jumps = np.sort(np.concatenate((x - weighting.width, x + weighting.width)), kind="stable")
            reach = np.full(len(jumps), weighting.width)
        if weighting.averages:
            return thinned(*steps_through(self._curve, jumps, low, high, reach), samples)
        grid = np.linspace(low, high, samples)
        if weighting.by_distance:  # the curve peaks at every point
            grid = np.union1d(grid, between(x, low, high))
        if len(between(jumps, low, high)) > samples // (1 if weighting.kernel.flat else 4):
            jumps = self._gap_ends()  # the rest are too close together to see
            reach = reach[: len(jumps)]
        return thinned(*pieces_through(self._curve, grid, jumps, reach), samples)

    def _curve(self, at: Floats) -> Floats:
        return self.evaluate(at[:, None])

    def _gap_ends(self) -> Floats:
        x, width = self._router.sorted.x, self._weighting.width
        if width is None:
            return np.empty(0)
        wide = np.flatnonzero(np.diff(x) >= 2 * width)
        return np.column_stack((x[np.append(0, wide + 1)] - width, x[np.append(wide, -1)] + width)).ravel()


class LocalFit(SmootherFit):
    @np.errstate(all="ignore")
    def local_fit(self, at: Floats, along: Floats) -> Floats:
        if not len(self.y):
            return np.full(len(along), np.nan)
        near = self._router.cloud.everything(self._weighting, at[None])
        shares, vanished = self._weighting.shares(near)
        degree = 0 if vanished[0] else self._weighting.degree
        values = polynomial_values(shares, near.x, near.y, along, degree)
        return np.where(np.isfinite(values), values + self._router.offset, np.nan)
