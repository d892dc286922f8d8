"""Natural cubic splines on a few knots, as columns whose squared weights add up to the bending."""

from functools import cached_property, lru_cache

import numpy as np

from regviz.arrays import Floats, Ints

_TOUCHING = 1e-9  # a gap, as a share of the range, that is too small to hold a piece


def spread_over(distinct: Floats, count: int) -> Floats:
    """At most `count` of some ascending values, evenly spaced in rank, with both ends."""
    if len(distinct) <= count:
        return distinct
    return distinct[np.linspace(0, len(distinct) - 1, count).round().astype(np.intp)]


class BentCurves:
    """With a line they span the natural splines on the knots, and ∫ f″² = Σ θ² for f = line + columns @ θ."""

    def __init__(self, knots: Floats) -> None:
        """The knots ascend, over a range of about 1."""
        self.knots = knots = knots[np.append(True, knots[1:] - knots[:-1] > _TOUCHING)[: len(knots)]]
        self.count = count = max(len(knots) - 2, 0)
        if not count:  # only the lines, which any two knots can carry
            self.knots, self._gaps, self._table = np.arange(2.0), np.ones(1), np.zeros((4, 0))
            return
        self._gaps = gaps = knots[1:] - knots[:-1]
        overlaps = np.diag((gaps[:-1] + gaps[1:]) / 3)  # ∫ of the products of the hat functions that f″ is made of
        overlaps.reshape(-1)[count :: count + 1] = gaps[1:-1] / 6
        root = np.linalg.cholesky(overlaps)  # of the lower half. Its rows are also the changes of slope at each knot
        self._table = table = np.zeros((2 * len(knots), count))  # heights at the knots, then f″ there
        table[2 : len(knots)] = np.cumsum(gaps[1:, None] * np.cumsum(root, axis=0), axis=0)
        table[: len(knots)] -= np.outer((knots - knots[0]) / gaps.sum(), table[len(knots) - 1])  # less the chord
        table[len(knots) + 1 : -1] = np.linalg.inv(root).T

    def shares(self, at: Floats) -> tuple[Ints, Floats]:
        """Each point's piece, and (4, m): what the heights at its two ends count for, and then f″ there."""
        piece = np.searchsorted(self.knots[1:-1], at)
        gap, shares = self._gaps[piece], np.empty((4, len(at)))
        shares[1] = (at - self.knots[piece]) / gap
        shares[0] = 1 - shares[1]
        within = np.minimum(np.maximum(shares[:2], 0), 1)
        shares[2:] = (within * within * within - shares[:2]) * (gap * gap / 6)
        return piece, shares

    @cached_property
    def _ends(self) -> Ints:
        """Each piece's four rows of the table."""
        size = len(self.knots)
        return np.add.outer(np.arange(size - 1), [0, 1, size, size + 1]).astype(np.intp)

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
        spread[np.arange(len(at)), self._ends.T[:, piece]] = shares
        return spread @ self._table


@lru_cache(maxsize=64)  # the fit and its folds share them
def curves_on(knots: tuple[float, ...]) -> BentCurves:
    return BentCurves(np.array(knots))
