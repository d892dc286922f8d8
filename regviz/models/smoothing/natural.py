"""Natural cubic splines on a few knots, as columns whose squared weights add up to the bending."""

from functools import lru_cache

import numpy as np

from regviz.arrays import Floats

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
        if not count:
            return
        self._gaps = gaps = knots[1:] - knots[:-1]
        overlaps = np.diag((gaps[:-1] + gaps[1:]) / 3)  # ∫ of the products of the hat functions that f″ is made of
        overlaps.reshape(-1)[count :: count + 1] = gaps[1:-1] / 6
        root = np.linalg.cholesky(overlaps)  # of the lower half. Its rows are also the changes of slope at each knot
        self._table = table = np.zeros((2 * len(knots), count))  # heights at the knots, then f″ there
        table[2 : len(knots)] = np.cumsum(gaps[1:, None] * np.cumsum(root, axis=0), axis=0)
        table[: len(knots)] -= np.outer((knots - knots[0]) / gaps.sum(), table[len(knots) - 1])  # less the chord
        table[len(knots) + 1 : -1] = np.linalg.inv(root).T

    def columns(self, at: Floats) -> Floats:
        """(m,) -> (m, count). They go on straight beyond the knots."""
        if not self.count:
            return np.empty((len(at), 0))
        knots, rows = self.knots, np.arange(len(at))
        piece = np.searchsorted(knots[1:-1], at)
        gap = self._gaps[piece]
        after = (at - knots[piece]) / gap
        shares = np.zeros((len(at), len(self._table)))
        for place, share in ((piece, 1 - after), (piece + 1, after)):
            within = np.minimum(np.maximum(share, 0), 1)
            shares[rows, place] = share
            shares[rows, place + len(knots)] = (within * within * within - share) * (gap * gap / 6)
        return shares @ self._table


@lru_cache(maxsize=64)  # the fit and its folds share them
def curves_on(knots: tuple[float, ...]) -> BentCurves:
    return BentCurves(np.array(knots))
