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
    covariances: Floats
    inverses: Floats  # of the covariance of the free columns
    ranks: Ints  # of those, with the ones
    fits: Floats  # (sets, free, penalised + 1)
    grams: Floats  # (sets, penalised, penalised)
    products: Floats  # with y
    squares: Floats  # y's own


def partialled(grams: Floats, free: int) -> Partialled:
    """From the weighted products of a column of ones, `free` more columns, the penalised ones, and y."""
    grams = grams / grams[:, :1, :1]
    means = grams[:, 0, 1:]
    centred = grams[:, 1:, 1:] - means[:, :, None] * means[:, None, :]
    (inverses, ranks), across = pseudo_inverses(centred[:, :free, :free]), centred[:, :free, free:]
    fits = inverses @ across
    rest = centred[:, free:, free:] - across.mT @ fits
    squares = np.maximum(rest[:, -1, -1], 0) + least_square(centred[:, -1, -1])
    return Partialled(means, centred, inverses, ranks + 1, fits, rest[:, :-1, :-1], rest[:, :-1, -1], squares)


def deviations(y: Floats) -> tuple[Floats, float, float]:
    """(y − centre) / spread, which is at most 1 in size and exactly 0 for a constant y; the centre; the spread."""
    centre = float(y[0] + (y - y[0]).sum() / len(y))
    spread = float(np.abs(moved := y - centre).max()) or 1.0
    return moved / spread, centre, spread
