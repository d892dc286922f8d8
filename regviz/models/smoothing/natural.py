"""Natural cubic splines on a few knots, as columns whose squared weights add up to the bending."""

from functools import cached_property, lru_cache

import numpy as np

from regviz.arrays import Floats, Ints

_TOUCHING = 1e-9  # a gap, as a share of the range, that is too small to hold a piece


def distinct_values(x: Floats) -> Floats:
    """`np.unique`, without its cost on few values."""
    ordered = np.sort(x)
    new = ordered[1:] > ordered[:-1]
    return ordered if np.count_nonzero(new) == len(new) else ordered[np.append(True, new)]


def spread_over(distinct: Floats, count: int) -> Floats:
    """`count` of some ascending values, evenly spaced in rank, with both ends."""
    ranks: Ints = np.rint(np.arange(count) * ((len(distinct) - 1) / (count - 1))).astype(np.intp)
    return distinct[ranks]


def cubic_shares(along: Floats, gaps: Floats) -> Floats:
    """(4, m): what the heights at a piece's two ends count for, and then f″ there. Beyond them it is straight."""
    shares = np.empty((4, len(along)))
    np.subtract(1, np.divide(along, gaps, out=shares[1]), out=shares[0])
    within = np.minimum(np.maximum(shares[:2], 0), 1)
    np.multiply(within * within * within - shares[:2], gaps * gaps / 6, out=shares[2:])
    return shares


class BentCurves:
    """With a line they span the natural splines on the knots, and ∫ f″² = Σ θ² for f = line + columns @ θ."""

    def __init__(self, knots: Floats) -> None:
        """The knots ascend, over a range of about 1."""
        from scipy.linalg import lapack

        if np.count_nonzero(touching := knots[1:] - knots[:-1] <= _TOUCHING):
            knots = knots[np.append(True, ~touching)]
        self.knots, size = knots, len(knots)
        self.count = count = max(size - 2, 0)
        if not count:  # only the lines, which any two knots can carry
            self.knots, self._gaps, self._table = np.arange(2.0), np.ones(1), np.zeros((4, 0))
            return
        self._gaps = gaps = knots[1:] - knots[:-1]
        overlaps = np.zeros((count, count))  # ∫ of the products of the hat functions that f″ is made of
        overlaps.ravel()[:: count + 1], overlaps.ravel()[count :: count + 1] = (
            (gaps[:-1] + gaps[1:]) / 3,
            gaps[1:-1] / 6,
        )
        root = lapack.dpotrf(overlaps, lower=1)[0]  # its rows are also the changes of slope at each knot
        self._table = table = np.zeros((2 * size, count))  # heights at the knots, then f″ there
        np.add.accumulate(gaps[1:, None] * np.add.accumulate(root), out=table[2:size])
        table[:size] -= ((knots - knots[0]) / (knots[-1] - knots[0]))[:, None] * table[size - 1]  # less the chord
        table[size + 1 : -1] = lapack.dtrtri(root, lower=1)[0].T

    def shares(self, at: Floats) -> tuple[Ints, Floats]:
        """Each point's piece, and its `cubic_shares`."""
        piece = self.knots[1:-1].searchsorted(at)
        return piece, cubic_shares(at - self.knots[piece], self._gaps[piece])

    @cached_property
    def _ends(self) -> Ints:
        """Each piece's four rows of the table."""
        size = len(self.knots)
        return np.asarray(np.arange(size - 1)[:, None] + np.array([0, 1, size, size + 1]))

    @cached_property
    def by_piece(self) -> Floats:
        """(pieces, 4, 2 + count): what the shares multiply, for 1, x − ½ and the columns."""
        lines = np.zeros((len(self._table), 2))
        lines[: len(self.knots), 0], lines[: len(self.knots), 1] = 1, self.knots - 0.5
        return np.concatenate((lines, self._table), axis=1)[self._ends]

    def columns(self, at: Floats) -> Floats:
        """(m,) -> (m, count). They go on straight beyond the knots."""
        if not self.count:
            return np.empty((len(at), 0))
        (piece, shares), spread = self.shares(at), np.zeros((len(at), len(self._table)))
        spread.ravel()[self._ends[:1].T + (piece + np.arange(0, spread.size, len(self._table)))] = shares
        return spread @ self._table


@lru_cache(maxsize=64)  # the fit and its folds share them
def curves_on(knots: tuple[float, ...]) -> BentCurves:
    return BentCurves(np.array(knots))
