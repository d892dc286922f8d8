"""Stacks of cross-product matrices, and the columns in them that no penalty touches."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints

_DEPENDENT = 1e-11  # what is left of a column's mean square, if it only repeats the others
_ROUNDING = 1e-12  # the share of the variance of y below which a mean square is only rounding


def pseudo_inverses(grams: Floats) -> tuple[Floats, Ints]:
    """With their ranks. The columns are of about unit size, and the weights sum to 1."""
    if grams.shape[1] < 2:
        kept = grams > _DEPENDENT
        return 1 / np.where(kept, grams, np.inf), kept.sum(axis=(1, 2))
    values, vectors = np.linalg.eigh(grams)
    kept = values > _DEPENDENT
    return (vectors / np.where(kept, values, np.inf)[:, None]) @ vectors.mT, kept.sum(axis=1)


def least_square(variance: Floats) -> Floats:
    """Added to a mean square of residuals, so that exact fits tie and the smoothest of them is chosen."""
    return _ROUNDING * np.maximum(variance, 1e-20)


class Partialled(NamedTuple):
    """For each of several sets of rows: the penalised columns and y, each less its fit on the free columns."""

    means: Floats  # (sets, columns): of all but the ones
    moments: Floats  # their mean products
    inverses: Floats  # of the covariance of the free columns
    ranks: Ints  # of those, with the ones
    fits: Floats  # (sets, free, penalised + 1)
    grams: Floats  # (sets, penalised, penalised)
    products: Floats  # with y
    squares: Floats  # y's own

    @property
    def covariances(self) -> Floats:
        return self.moments - self.means[:, :, None] * self.means[:, None, :]


def partialled(grams: Floats, free: int) -> Partialled:
    """From the weighted products of a column of ones, `free` more columns, the penalised ones, and y."""
    grams, edge = grams * (1 / grams[:, :1, :1]), free + 1
    means, sides = grams[:, 0, 1:], grams[:, :edge].copy()
    sides[:, 1:] -= grams[:, 1:edge, :1] * grams[:, :1]
    (inverses, ranks), across = pseudo_inverses(sides[:, 1:, 1:edge]), sides[:, :, edge:]
    fits = across.copy()  # on the ones, and then on the centred free columns
    fits[:, 1:] = inverses @ across[:, 1:]
    rest = across.mT @ fits
    np.subtract(grams[:, edge:, edge:], rest, out=rest)
    squares = np.maximum(rest[:, -1, -1], 0) + least_square(grams[:, -1, -1] - means[:, -1] ** 2)
    own = rest[:, :-1, :-1], rest[:, :-1, -1], squares
    return Partialled(means, grams[:, 1:, 1:], inverses, ranks + 1, fits[:, 1:], *own)


def deviations(y: Floats) -> tuple[Floats, float, float]:
    """(y − centre) / spread, which is at most 1 in size and exactly 0 for a constant y; the centre; the spread."""
    centre = float(y[0] + (y - y[0]).sum() / len(y))
    spread = float(np.abs(moved := y - centre).max()) or 1.0
    return moved / spread, centre, spread
