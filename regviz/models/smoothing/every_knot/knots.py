"""Points gathered at their distinct x. Several sets of them, such as the folds, are worked on together."""

from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats, Ints


class Knots(NamedTuple):
    """A set's weights sum to 1, and are 0 where it has no point. The columns are any indicators, and then y."""

    places: Floats  # (m,), from about 0 to 1
    gaps: Floats  # between them, without their rounding
    weights: Floats  # (sets, m)
    means: Floats  # (sets, m, columns)
    within: Floats  # (sets, columns, columns): the weighted products of what tied points differ by
    counts: Ints  # of each set's points
    totals: Floats  # of its weights, as they were given

    def only(self, sets: Ints | list[int]) -> Self:
        own = self.weights[sets], self.means[sets], self.within[sets], self.counts[sets], self.totals[sets]
        return type(self)(self.places, self.gaps, *own)

    @property
    def distinct(self) -> Ints:
        return np.asarray((self.weights > 0).sum(axis=1))


class Ranking:
    """The order of x, and each point's knot."""

    def __init__(self, x: Floats, low: float, length: float) -> None:
        self.order, new = x.argsort(), np.ones(len(x), bool)
        ordered = x[self.order]
        np.greater(ordered[1:], ordered[:-1], out=new[1:])
        self.starts, self.x = new.nonzero()[0], ordered[new]
        self.knot = np.empty(len(x), np.intp)
        self.knot[self.order] = np.arange(len(x)) if len(self.x) == len(x) else new.cumsum() - 1
        self._places, self._gaps = (self.x - low) / length, (self.x[1:] - self.x[:-1]) / length

    def gathered(self, columns: Floats, weights: Floats) -> Knots:
        """`weights` has a row for each set."""
        totals, counts = weights.sum(axis=1), (weights > 0).sum(axis=1)
        shares, values, width = (
            weights.take(self.order, 1) / totals[:, None],
            columns.take(self.order, 0),
            columns.shape[1],
        )
        if len(self.x) == len(columns):
            means = values[None].repeat(len(weights), axis=0)
            within = np.zeros((len(weights), width, width))
            return Knots(self._places, self._gaps, shares, means, within, counts, totals)
        summed = np.add.reduceat(shares, self.starts, axis=1)
        means = np.add.reduceat(shares[:, :, None] * values, self.starts, axis=1)
        means /= np.where(summed > 0, summed, 1)[:, :, None]
        apart = values - means[:, self.knot[self.order]]
        return Knots(self._places, self._gaps, summed, means, (shares[:, :, None] * apart).mT @ apart, counts, totals)
