"""Quantile regression, with any penalty, as a sum of kinks: one for each point, and one for each weight of a lasso.

Where several curves tie, a trace of squared error picks the one nearest to least squares. It is too faint to move a
corner, so a unique fit is that of the linear program.
"""

from functools import cached_property

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.basis.robust.coordinates import SHAKE, Coordinates, Minimum
from regviz.models.basis.robust.simplex import FREE, Corner, Kinks, Prices, descend
from regviz.models.basis.solver.solution import Solution
from regviz.models.loss import Loss
from regviz.models.partition import Partition
from regviz.work import blocks

_TRACE = 1e-8
_FEW = 600  # rows, which are not worth sifting
_BLOCK = 2**16


class QuantileSearch:
    def __init__(self, space: Coordinates, loss: Loss) -> None:
        self.space, self._loss = space, loss
        penalty, (lasso, prices), quantile = space.penalty, space.lasso, loss.quantile
        points = Kinks.of(space.rows, space.targets, SHAKE * np.abs(space.targets) + space.rounding)
        self._count = count = len(space.targets)
        parts = ((points.rows, lasso.rows), (points.targets, lasso.targets), (points.shaken, lasso.shaken))
        self._kinks = Kinks(*(np.concatenate((own[:count], others)) for own, others in parts))
        self._low = np.append((quantile - 1) * space.weights, -penalty.lasso * prices)
        self._high = np.append(quantile * space.weights, penalty.lasso * prices)
        self._penalised = (penalty.ridge * space.unit + _TRACE * penalty.lasso) * space.squares
        self._gram = space.gram(space.weights[None])
        self._moments = (space.weights * space.targets @ space.rows)[None]

    def solution(self) -> Solution:
        corner, converged = self._whole
        slots, penalty = corner.slots, self.space.penalty
        pinned = np.where(slots >= self._count, slots - self._count, FREE)
        # A penalised quantile fit has a degree of freedom for each point that it passes through (Li and Zhu, 2008).
        freedom = int(np.count_nonzero((slots != FREE) & (slots < self._count))) if penalty.ridge else None
        found = Minimum(corner.exactly(self._kinks), converged, pinned)
        return self.space.solution(found, self._loss, self._is_unique(), freedom)

    def without(self, partition: Partition) -> tuple[Floats, Bools]:
        """The place of each fold's fit, and whether these coordinates could give it."""
        space, (start, _) = self.space, self._whole
        places, sound = np.zeros((partition.count, space.size)), np.zeros(partition.count, bool)
        forces = np.where(start.sides[0] > 0, self._high, self._low)[: self._count]
        longest = int(partition.sizes.max())
        sieve = _Sieve(self._kinks, self._low, self._high, start, 8 * (longest * space.size) ** 0.5 + 12 * space.size)
        for block in blocks(partition.count, max(_BLOCK // max(sieve.usual, space.size * (longest + space.size)), 1)):
            folds = np.arange(block.start, block.stop)
            held, real = partition.padded(block)
            rows = space.rows[held] * real[..., None]
            weighted = rows.swapaxes(1, 2) * space.weights[held][:, None]
            grams, moments = self._gram - weighted @ rows, self._moments - np.matvec(weighted, space.targets[held])
            spans = space.spanned(grams)
            if spans.any():
                lost = np.vecmat(forces[held], rows)
                curvature, pull = _TRACE * grams + self._penalised, _TRACE * moments - lost
                found = sieve.minima(curvature[spans], pull[spans], partition.labels, folds[spans])
                places[folds[spans]], sound[folds[spans]] = found
        return places, sound

    @cached_property
    def _whole(self) -> tuple[Corner, Bools]:
        curvature, pull, size = _TRACE * self._gram + self._penalised, _TRACE * self._moments, self.space.size
        if (count := self._count) <= max(5 * _FEW, 40 * size):
            corner = Corner.at(self.space.least_squares[None], self._kinks)
            return corner, descend(self._kinks, Prices(self._low[None], self._high[None], curvature, pull), corner)
        # Portnoy and Koenker's way: a fit to a few of the points tells on which side most of the others will lie.
        few = int((count * size) ** (2 / 3) / 2) + 10 * size
        some = np.append(np.random.default_rng(0).integers(count, size=few), np.arange(count, len(self._low)))
        stands_for, kinks = np.where(some < count, count / few, 1)[None], self._kinks.take(some)
        rough = Corner.at(self.space.least_squares[None], kinks)
        descend(kinks, Prices(self._low[some] * stands_for, self._high[some] * stands_for, curvature, pull), rough)
        start = Corner.at(rough.place, self._kinks)
        return _Sieve(self._kinks, self._low, self._high, start, 3 * few).minimum(curvature, pull)

    def _is_unique(self) -> bool:
        """A tilt that is too slight to move a corner sends a tied fit to one end of its ties."""
        space, (corner, _) = self.space, self._whole
        tilt = np.eye(space.size)[0] * space.problem.basis.lead if space.penalty.ridge else np.cos(range(space.size))
        pulls = _TRACE * (self._moments + 100 * np.outer((1, -1), tilt) * self._count**0.5)
        curvature = (_TRACE * self._gram + self._penalised).repeat(2, axis=0)
        ends, _ = _Sieve(self._kinks, self._low, self._high, corner, 0).minima(curvature, pulls)
        moved = np.abs(self._kinks.rows @ (ends[0] - ends[1])).max()
        return bool(moved <= (1e-2 if space.penalty.ridge else 1e-6) * np.ptp(space.targets) / self._count)


class _Sieve:
    """Solves problems whose minima lie near a known corner, on the rows that are nearest to their kinks.

    The others keep their sides, and so only tilt the objective. That is checked, and if it fails more rows are taken.
    """

    def __init__(self, kinks: Kinks, low: Floats, high: Floats, start: Corner, wanted: float) -> None:
        self._kinks, self._low, self._high, self._start = kinks, low, high, start
        self.usual = len(low) if len(low) <= _FEW else min(int(wanted) + 50 + start.place.size, len(low))
        self._sifted: dict[int, tuple[Ints, Floats, float]] = {}

    def _near(self, count: int) -> tuple[Ints, Floats, float]:
        """The rows, the pull of the others, and how far c can move before any of those could change sides."""
        kinks, start = self._kinks, self._start
        if count >= len(self._low):
            return np.arange(len(self._low)), np.zeros(start.place.size), np.inf
        if count not in self._sifted:
            lengths = np.sqrt(np.einsum("ij,ij->i", kinks.rows, kinks.rows))
            room = np.abs(kinks.shaken - kinks.rows @ start.place[0]) / lengths
            room[start.slots[0]] = room[FREE] = -1
            order = room.argpartition(count)
            forces = np.where(start.sides[0] > 0, self._high, self._low)
            forces[order[:count]] = 0
            self._sifted[count] = np.sort(order[:count]), forces @ kinks.rows, float(room[order[count]])
        return self._sifted[count]

    def _solved(
        self, count: int, curvature: Floats, pull: Floats, labels: Ints | None = None, folds: Ints | None = None
    ) -> tuple[Ints, Corner, Bools, Bools]:
        """The rows used, the corners among them, which converged, and which stayed near enough."""
        (rows, others, room), start = self._near(count), self._start
        kinks, low, high, sides = self._kinks.take(rows), self._low[rows], self._high[rows], start.sides[:, rows]
        slots = np.where(start.slots == FREE, FREE, rows.searchsorted(start.slots))
        corner = Corner(start.place, slots, start.frame, start.inverse, sides, start.settled)
        corner, left_out = corner.take(np.zeros(len(pull), np.intp)), np.zeros((len(pull), len(rows)), bool)
        if labels is not None and folds is not None:
            points = rows[rows < len(labels)]
            left_out[:, : len(points)] = labels[points] == folds[:, None]
            pull = pull + (left_out * np.where(sides > 0, high, low)) @ kinks.rows  # it had lost all of its fold's
        converged = descend(kinks, Prices(low * ~left_out, high * ~left_out, curvature, pull + others), corner)
        return rows, corner, converged, np.hypot.reduce(corner.place - start.place, axis=1) < room

    def minima(
        self, curvature: Floats, pull: Floats, labels: Ints | None = None, folds: Ints | None = None
    ) -> tuple[Floats, Bools]:
        places, converged, left, count = (
            np.empty_like(pull),
            np.zeros(len(pull), bool),
            np.arange(len(pull)),
            self.usual,
        )
        while len(left):
            own = None if folds is None else folds[left]
            rows, corner, converged[left], near = self._solved(count, curvature[left], pull[left], labels, own)
            places[left] = corner.exactly(self._kinks.take(rows))
            left, count = left[~near & (count < len(self._low))], 4 * count
        return places, converged

    def minimum(self, curvature: Floats, pull: Floats) -> tuple[Corner, Bools]:
        """Of one problem, as a corner among all the rows."""
        count, kinks = self.usual, self._kinks
        while True:
            rows, corner, converged, _ = self._solved(count, curvature, pull)
            sides = np.where(kinks.shaken > corner.place @ kinks.rows.T, 1.0, -1.0)
            crossed = sides != self._start.sides
            crossed[:, rows], sides[:, rows] = False, corner.sides
            if not crossed.any():
                corner.sides, corner.slots = sides, np.where(corner.slots == FREE, FREE, rows[corner.slots])
                return corner, converged
            count *= 3
