"""The minimum of a sum of kinks and a quadratic, by the reduced-gradient form of the simplex method.

The objective is cᵀGc − 2gᵀc + Σ max(2·lowᵢ·rᵢ, 2·highᵢ·rᵢ), with r = targets − rows·c. Some rows are pinned at their
kink, r = 0. Each step frees the one that is pulled hardest, goes downhill past as many kinks as pay (as Barrodale and
Roberts do), and pins the row at which it stops. The first axis of an array runs over problems that share their rows.
"""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.work import checkpoint

FREE = -1  # a slot that pins no row. As an index it names the last row, which is empty
_LEVEL = 1e-12  # a slope below this is rounding, for rows and costs of about 1
_STEPS_PER_INVERSE = 32


@dataclass(frozen=True, eq=False)
class Kinks:
    rows: Floats  # (m + 1, p), ending with an empty one
    targets: Floats
    shaken: Floats  # the targets, moved in their last digits so that no more than p kinks ever meet

    @classmethod
    def of(cls, rows: Floats, targets: Floats, rounding: float | Floats) -> Self:
        shaken = targets + rounding * np.sin(np.arange(1.0, len(targets) + 1) ** 2)
        return cls(np.vstack((rows, np.zeros(rows.shape[1]))), np.append(targets, 0.0), np.append(shaken, 0.0))

    def take(self, rows: Ints) -> Self:
        return type(self)(self.rows[rows], self.targets[rows], self.shaken[rows])


@dataclass(eq=False)
class _Stack:
    def take(self, problems: Ints | Bools) -> Self:
        return type(self)(*(getattr(self, field.name)[problems] for field in fields(self)))

    def put(self, problems: Ints | Bools, others: Self) -> None:
        for field in fields(self):
            getattr(self, field.name)[problems] = getattr(others, field.name)


@dataclass(eq=False)
class Prices(_Stack):
    low: Floats  # (problems, m + 1), at most 0
    high: Floats  # at least 0. A row with both at 0 takes no part
    curvature: Floats  # G, positive definite
    pull: Floats  # g


@dataclass(eq=False)
class Corner(_Stack):
    place: Floats  # c
    slots: Ints  # (problems, p): the pinned rows
    frame: Floats  # (problems, p, p): a row for each slot; for a free one, any that keeps it invertible
    inverse: Floats  # its columns are the edges: each moves one slot's row and no other
    sides: Floats  # (problems, m + 1): the sign of each residual, and 0 where it is pinned or takes no part
    settled: Bools  # it is the lowest place that keeps its rows pinned

    @classmethod
    def at(cls, places: Floats, kinks: Kinks) -> Self:
        count, size = places.shape
        frame, sides = np.tile(np.eye(size), (count, 1, 1)), np.where(kinks.shaken > places @ kinks.rows.T, 1.0, -1.0)
        return cls(places.copy(), np.full((count, size), FREE), frame, frame.copy(), sides, np.zeros(count, bool))

    def exactly(self, kinks: Kinks) -> Floats:
        """The places with their pinned rows on the true targets."""
        misses = kinks.targets[self.slots] - (kinks.rows[self.slots] @ self.place[..., None])[..., 0]
        places: Floats = self.place + (self.inverse @ misses[..., None])[..., 0]
        return places


def descend(kinks: Kinks, costs: Prices, corner: Corner) -> Bools:
    """Move each corner to its problem's minimum. Says which got there."""
    takes_part = costs.high > costs.low
    corner.slots[~takes_part[np.arange(len(takes_part))[:, None], corner.slots]] = FREE
    corner.sides *= takes_part
    corner.settled = (corner.slots != FREE).all(axis=1)
    return _descend(kinks, costs, corner, 200 + 50 * corner.place.shape[1])


def _descend(kinks: Kinks, costs: Prices, corner: Corner, most_steps: int) -> Bools:
    widths, each = costs.high - costs.low, np.arange(len(corner.place))
    for step in range(most_steps):
        checkpoint()
        if step % _STEPS_PER_INVERSE == _STEPS_PER_INVERSE - 1:
            corner.inverse = np.asarray(np.linalg.inv(corner.frame), np.float64)
        lengths = np.sqrt(np.einsum("fij,fij->fj", corner.inverse, corner.inverse))
        rates = _rates(kinks, costs, corner)
        steepness = np.abs(rates) / lengths * (corner.slots != FREE)
        leaving = steepness.argmax(axis=1)
        done: Bools = corner.settled & (steepness[each, leaving] <= _LEVEL)
        if (finished := np.count_nonzero(done)) == len(done):
            return done
        if finished * widths.shape[1] > 1500 and 4 * finished > len(done):  # they would only be carried along
            rest = corner.take(going := ~done)
            done[going] = _descend(kinks, costs.take(going), rest, most_steps - step)
            corner.put(going, rest)
            return done
        which = np.flatnonzero(corner.settled & ~done)
        slot = which, leaving[which]
        corner.sides[which, corner.slots[slot]] = -np.sign(rates[slot])
        corner.slots[slot] = FREE
        free = (corner.slots == FREE) & ~done[:, None]
        _go_downhill(kinks, costs.curvature, widths, corner, rates * free, free, lengths)
    return done


def _rates(kinks: Kinks, costs: Prices, corner: Corner) -> Floats:
    """How fast the objective falls along each edge, once a pinned row has resisted all that it can."""
    forces = np.maximum(corner.sides, 0) * costs.high - np.minimum(corner.sides, 0) * costs.low
    pull = forces @ kinks.rows + costs.pull - (costs.curvature @ corner.place[..., None])[..., 0]
    rates, pinned = (pull[:, None] @ corner.inverse)[:, 0], (np.arange(len(pull))[:, None], corner.slots)
    left: Floats = rates + np.minimum(np.maximum(-rates, costs.low[pinned]), costs.high[pinned])
    return left


def _go_downhill(
    kinks: Kinks, curvature: Floats, widths: Floats, corner: Corner, rates: Floats, free: Bools, lengths: Floats
) -> None:
    each, inverse, counts, along = np.arange(len(rates)), corner.inverse, free.sum(axis=1), rates
    if counts.max() > 1:  # Newton's step among the free edges
        edges = inverse * free[:, None]
        reduced = edges.swapaxes(1, 2) @ curvature @ edges
        np.einsum("fii->fi", reduced)[...] += ~free
        along = np.asarray(np.linalg.solve(reduced, rates[..., None])[..., 0], np.float64)
    way = (inverse @ along[..., None])[..., 0]
    bend, slopes = np.einsum("fi,fij,fj->f", way, curvature, way), way @ kinks.rows.T
    nearing = corner.sides * slopes
    reached = np.where(nearing > 0, (kinks.shaken - corner.place @ kinks.rows.T) / slopes, np.inf)
    order = each[:, None], reached.argsort(axis=1)
    drops = (widths * nearing)[order]
    falling = (rates * along).sum(axis=1)[:, None] - drops.cumsum(axis=1)
    first = each, (falling > reached[order] * bend[:, None]).argmin(axis=1)  # the kink after which it would rise
    row, before = order[1][first], falling[first] + drops[first]
    kink = reached[each, row]
    pins, passed = before > kink * bend, reached < kink[:, None]
    corner.place += np.fmax(np.fmin(kink, before / bend) * (bend > 0), 0)[:, None] * way
    np.negative(corner.sides, out=corner.sides, where=passed)
    corner.settled = (counts <= 1) | ~(pins | passed.any(axis=1))
    which = np.flatnonzero(pins)
    if len(which):
        row = row[which]
        shares = (kinks.rows[row, None] @ inverse[which])[:, 0]
        place = (np.abs(shares) / lengths[which] * free[which]).argmax(axis=1)
        own = np.arange(len(which)), place
        edge = inverse[which, :, place] / shares[own][:, None]
        shares[own] -= 1
        inverse[which] -= edge[..., None] * shares[:, None]
        corner.slots[which, place], corner.frame[which, place], corner.sides[which, row] = row, kinks.rows[row], 0
