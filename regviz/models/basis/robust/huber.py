"""Huber regression, with any penalty, by Newton's method.

Once it is known which points lie beyond δ, and on which side, the loss is a quadratic and one step is exact. A step
that fails is damped towards reweighted least squares, which cannot. Each training set starts from its own least
squares fit, as R's rlm does, so fitting many together gives what fitting each alone would.
"""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.basis.robust.coordinates import Coordinates, Minimum
from regviz.models.basis.robust.simplex import Corner, Prices, descend
from regviz.models.basis.solver.solution import Solution
from regviz.models.loss import HuberLoss, huber
from regviz.models.partition import Partition
from regviz.models.weights import Weights, weighted_medians
from regviz.work import blocks, checkpoint

PER_MEDIAN = 1.345 / 0.6745  # δ over the median |r|: 95% efficient under Gaussian noise
_LEAST_DAMPING = 1e-9
_CHEAP_STEPS = 8
_OVERSHOOT = 1.2  # about 1 over the share of the points within δ
_MOST_STEPS = 1000
_BLOCK = 2**18


class HuberSearch:
    """With error bars the loss is of r/σ, which is to say that each point has a threshold of δσ."""

    def __init__(self, space: Coordinates, threshold: float | None, errors: Weights) -> None:
        self.space, self._threshold = space, threshold
        self._errors = 1.0 if errors is None else errors * space.mean_weight**0.5
        self._unit = space.unit * (1.0 if errors is None else space.mean_weight**0.5)  # of δ
        self._counts = space.weights if errors is None and np.ptp(space.weights) else None  # for the median
        self._ridge = space.penalty.ridge * space.squares
        self._prices = space.lasso[1] * (space.penalty.lasso / space.unit)

    def solution(self) -> Solution:
        space, everything = self.space, np.ones((1, len(self.space.targets)), bool)
        found, thresholds = self._minima(everything, space.gram(space.weights[None]))
        (inside,), (firmness,) = self._curvature(found, thresholds, everything)
        freedom = None
        if space.penalty.ridge and not space.penalty.lasso:
            freedom = float(np.trace(np.linalg.lstsq(inside + self._ridge, inside)[0]))
        loss = HuberLoss(self._threshold or float(thresholds[0, 0] * self._unit))
        return space.solution(found, loss, bool(firmness > 1e-13), freedom)

    def without(self, partition: Partition) -> tuple[Floats, Bools]:
        """The place of each fold's fit, and whether these coordinates could give it."""
        space = self.space
        places, sound = np.zeros((partition.count, space.size)), np.zeros(partition.count, bool)
        for block in blocks(partition.count, max(_BLOCK // space.rows.size, 1)):
            folds = np.arange(block.start, block.stop)
            trains = partition.labels != folds[:, None]
            grams = space.gram(space.weights * trains)
            if (spans := space.spanned(grams)).any():
                found, thresholds = self._minima(trains[spans], grams[spans])
                # Where curves tie, or δ has shrunk to nothing, the way there decides the end.
                firm = (self._curvature(found, thresholds, trains[spans])[1] > 1e-7) & (thresholds[:, 0] > 1e-5)
                places[folds[spans]], sound[folds[spans]] = found.places, found.converged & firm
        return places, sound

    def _curvature(self, found: Minimum, thresholds: Floats, trains: Bools) -> tuple[Floats, Floats]:
        """That of the loss, which is from the points within δ, and the least in any direction with the penalty."""
        space = self.space
        sizes, reach = np.abs(space.targets - found.places @ space.rows.T), thresholds * self._errors
        inside = space.gram(space.weights * (trains & (sizes <= reach * (1 + 1e-4) + space.rounding)))
        pinned = space.lasso[0].rows[found.pinned]
        curvatures = np.linalg.eigvalsh(inside + self._ridge + pinned.swapaxes(1, 2) @ pinned)
        return inside, np.asarray(curvatures[:, 0], np.float64)

    def _minima(self, trains: Bools, grams: Floats) -> tuple[Minimum, Floats]:
        space, count = self.space, len(trains)
        weights, rows, (lasso, _) = space.weights * trains, space.rows, space.lasso
        floor = 1e-13 * (grams + space.penalty.lasso / space.unit * space.squares)  # keeps a step finite
        corner = Corner.at(np.zeros((count, space.size)), lasso)
        places = self._stepped(corner, np.zeros((count, space.size)), grams + floor, weights * space.targets @ rows)
        if self._threshold is None and not space.penalty.strength:
            places = self._approached(places, np.asarray(np.linalg.inv(grams), np.float64), weights, trains)
        residuals = space.targets - places @ rows.T
        scale = _Scale(self._wanted(residuals, trains))
        damping, done = np.full((count, 1), _LEAST_DAMPING), np.zeros(count, bool)
        sides = _sides(residuals, scale.thresholds * self._errors)
        for _ in range(_MOST_STEPS):
            checkpoint()
            reach = scale.thresholds * self._errors
            inside = sides == 0
            forces = sides * reach + inside * residuals
            stiffness = np.maximum(inside, damping * reach / np.maximum(np.abs(residuals), reach))
            tried = self._stepped(corner, places, space.gram(weights * stiffness) + floor, weights * forces @ rows)
            after = space.targets - tried @ rows.T
            found = _sides(after, reach)
            moved = np.abs(tried - places).max(axis=1)
            settled = ((found == sides) | ~trains).all(axis=1) & (damping[:, 0] == _LEAST_DAMPING)
            settled |= (moved <= 1e-2 * space.rounding) & (damping[:, 0] <= 1e-3)
            if not settled.all():
                both = (self._objective(*each, weights, reach) for each in ((tried, after), (places, residuals)))
                failed = (~settled & (next(both) > next(both) * (1 + 1e-14)))[:, None]
                if failed.any():
                    tried, after = np.where(failed, places, tried), np.where(failed, residuals, after)
                    found = _sides(after, reach)
                eased = np.where(damping > 1e-6, damping / 10, _LEAST_DAMPING)
                damping = np.where(failed, np.clip(damping * 4, 1e-3, 1), eased)
            places, residuals, sides = tried, after, found
            if self._threshold is None:
                settled = scale.follow(self._wanted(residuals, trains), settled[:, None], space.rounding)
            if (done := settled & (moved <= 1e-4 + 1e-9 * np.abs(places).max(axis=1))).all():
                break
        return Minimum(places, done, corner.slots), scale.thresholds

    def _approached(self, places: Floats, inverses: Floats, weights: Floats, trains: Bools) -> Floats:
        """Huber's own steps, which fit the clipped residuals. They need no solve, and bring δ near its end."""
        space = self.space
        for _ in range(_CHEAP_STEPS):
            residuals = space.targets - places @ space.rows.T
            reach = self._wanted(residuals, trains) * self._errors
            pull = weights * np.minimum(np.maximum(residuals, -reach), reach) @ space.rows
            places = places + _OVERSHOOT * np.matvec(inverses, pull)
        return places

    def _wanted(self, residuals: Floats, trains: Bools) -> Floats:
        """δ as it was set, or else as these residuals ask for it."""
        if self._threshold is not None:
            return np.full((len(trains), 1), self._threshold / self._unit)
        medians = weighted_medians(np.abs(residuals) / self._errors, trains, self._counts)
        return np.maximum(PER_MEDIAN * medians, self.space.rounding)[:, None]

    def _stepped(self, corner: Corner, places: Floats, curvature: Floats, pull: Floats) -> Floats:
        """The minimum of the penalty plus a loss that has this slope and curvature at these places."""
        if not self.space.penalty.lasso:
            step = np.linalg.solve(curvature + self._ridge, (pull - places @ self._ridge)[..., None])[..., 0]
            return places + np.asarray(step, np.float64)
        kinks, prices = self.space.lasso[0], np.tile(self._prices, (len(pull), 1))
        descend(kinks, Prices(-prices, prices, curvature + self._ridge, pull + np.matvec(curvature, places)), corner)
        return corner.exactly(kinks)

    def _objective(self, places: Floats, residuals: Floats, weights: Floats, reach: Floats) -> Floats:
        total: Floats = np.vecdot(weights, huber(residuals, reach))
        if self.space.penalty.strength:
            total += np.vecdot(places @ self._ridge, places)
            total += np.abs(places @ self.space.lasso[0].rows.T) @ (2 * self._prices)
        return total


def _sides(residuals: Floats, reach: Floats) -> Floats:
    sides: Floats = np.subtract(residuals > reach, residuals < -reach, dtype=float)
    return sides


@dataclass
class _Scale:
    """The search for a δ that its own fit asks for. What is asked is piecewise linear in δ, so secants end it."""

    thresholds: Floats
    steps: int = 0

    def __post_init__(self) -> None:
        self._low, self._high = np.zeros_like(self.thresholds), np.full_like(self.thresholds, np.inf)
        self._last = self._last_gap = self.thresholds * np.nan

    def follow(self, wanted: Floats, settled: Bools, least: float) -> Bools:
        """Move on from each δ whose fit is known. Says which are there."""
        now, gap = self.thresholds, wanted - self.thresholds
        self.steps += 1
        there = settled & ((np.abs(gap) <= 1e-11 * now + 1e-2 * least) | (self._high - self._low <= 1e-11 * now))
        moves = settled & ~there
        self._low = np.where(moves & (gap > 0), now, self._low)
        self._high = np.where(moves & (gap < 0), now, self._high)
        stride = (self._last - now) / (gap - self._last_gap)
        stride = np.where(stride > 0, stride, np.where(np.isnan(stride), 1, np.abs((now - self._last) / gap) * 2))
        tried = np.maximum(np.clip(now + gap * stride, now / 1e3, now * 1e3), least)
        tried = np.where((self._low < tried) & (tried < self._high), tried, (self._low + self._high) / 2)
        self._last, self._last_gap = np.where(moves, now, self._last), np.where(moves, gap, self._last_gap)
        self.thresholds = np.where(moves, tried, now)
        return there[:, 0]
