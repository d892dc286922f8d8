"""GCV on a few knots, from the eigenvalues σ of the curves' Gram matrix G, and μ of G − bbᵀ / yᵀy.

The penalised sum of squares is P = yᵀy Π (μ + λ) / (σ + λ), and SSE = P − λ dP/dλ. So no eigenvector is needed. With
s(σ) = λ / (σ + λ), the share of a Demmler–Reinsch function that is shrunk away, SSE = P (1 − Σ s(μ) + Σ s(σ)).
"""

import math

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Floats
from regviz.models.grams import Partialled, partialled
from regviz.models.smoothing.every_knot.knots import Knots
from regviz.models.smoothing.natural import BentCurves
from regviz.work import blocks

LOWEST_RUNG = -36  # below it, a Gram matrix's eigenvalues are only rounding
TIE = 1 + 1e-9
_RUNGS = np.arange(0.0, LOWEST_RUNG - 1, -1)
_PENALTIES = np.exp(_RUNGS)[:, None]
_FEW_PLACES = 500  # for which the curves are written out
_MOST_PRODUCTS = 60_000  # at a time, so that they stay in the cache
_LEAST_SHARE = 1e-13  # of a sum of squares, that is more than its rounding
_LEAST_SIZE = -1e-17  # of an eigenvalue. Raising those near 0 would lose the differences between σ and μ
_SETTLED = 1e-5  # the step after this one would be about its square


def by_spectrum(knots: Knots, curves: BentCurves) -> tuple[Floats, Floats]:
    """The levels, and the curves' df there."""
    grams = (_written_out if len(knots.places) <= _FEW_PLACES else _piece_by_piece)(knots, curves)
    parts = partialled(grams, knots.means.shape[2])
    sizes, spare = _eigenvalues(parts), knots.counts - parts.ranks - curves.count
    # A set with fewer x than there are knots has eigenvalues of exactly 0. Their rounding would make false minima.
    np.copyto(sizes, 0, where=np.arange(curves.count, 0, -1) > knots.distinct[:, None] - 2)
    shifted, ones = sizes[:, :, None] + _PENALTIES, np.ones(curves.count)
    shares = (shifted[1] / shifted[0]).prod(axis=2)
    lost = np.divide(_PENALTIES, shifted, out=shifted) @ ones
    left = spare[:, None] + lost[0]
    allowed = left > np.maximum(knots.counts[:, None] - 2, 1e-6) / 4  # near interpolation, GCV is only luck
    scores = np.full(left.shape, np.inf)
    np.divide(np.maximum(shares * (1 + lost[0] - lost[1]), _LEAST_SHARE), left * left, out=scores, where=allowed)
    best = (scores <= scores.min(axis=1, keepdims=True) * TIE).argmax(axis=1)
    searches = list(map(_Search, scores.tolist(), best.tolist(), spare.tolist()))
    powers = np.empty((3, *sizes.shape))
    for _ in range(40):
        penalties = np.exp([[search.level] for search in searches])
        np.divide(penalties, sizes + penalties, out=powers[0])
        np.multiply(powers[0], powers[0], out=powers[1])
        np.multiply(powers[0], powers[1], out=powers[2])
        sums = (powers @ ones).reshape(6, -1)
        if not sum(search.step(*own) for search, own in zip(searches, sums.T.tolist(), strict=True)):
            break
    return np.array([search.level for search in searches]), 2 + curves.count - sums[0]


class _Search:
    """Newton's method on log GCV, within the rungs on each side of the best."""

    def __init__(self, scores: list[float], best: int, spare: int) -> None:
        self.level, self._spare, self._going = -float(best), spare, scores[0] < math.inf
        has_lower = best + 1 < len(scores) and scores[best + 1] < math.inf
        self._low, self._high = self.level - has_lower, min(self.level + 1, 0)

    def step(self, lost: float, others: float, lost2: float, others2: float, lost3: float, others3: float) -> bool:
        """From Σ s, Σ s² and Σ s³ over σ and over μ, with ds / d level = s − s². Whether it is still moving."""
        if not self._going:
            return False
        first, second, third = lost - others, lost2 - others2, lost3 - others3
        share, left = max(1 + first, _LEAST_SHARE), self._spare + lost
        rise, fall = (first - second) / share, (lost - lost2) / left
        slope = rise - first - 2 * fall
        bend = (first - 3 * second + 2 * third) / share - rise * rise - (first - second)
        bend -= 2 * ((lost - 3 * lost2 + 2 * lost3) / left - fall * fall)
        if abs(slope) < 1e-11:
            self._going = False
            return False
        self._low, self._high = (self.level, self._high) if slope < 0 else (self._low, self.level)
        aim = self.level - slope / max(bend, 1e-12)
        if self._low <= aim <= self._high:
            self._going = abs(aim - self.level) > _SETTLED
        else:
            aim = (self._low + self._high) / 2
            self._going = abs(aim - self.level) > _SETTLED / 10
        self.level = aim
        return self._going


def _eigenvalues(parts: Partialled) -> Floats:
    """σ and μ, (2, sets, curves). With b as a border, Householder's reduction turns it into the first axis."""
    sets, size = parts.products.shape
    if size < 2:
        found = np.array([parts.grams.diagonal(0, 1, 2)] * 2)
        found[1] -= parts.products**2 / parts.squares[:, None]
        return np.asarray(np.maximum(found, _LEAST_SIZE))
    bordered, found = np.zeros((sets, size + 1, size + 1)), np.empty((2, sets, size))
    bordered[:, 0, 1:], bordered[:, 1:, 1:] = parts.products / np.sqrt(parts.squares)[:, None], parts.grams
    for index, matrix in enumerate(bordered):
        _, diagonal, beside, _, _ = lapack.dsytrd(matrix.T, lower=1, overwrite_a=1)
        found[0, index] = lapack.dsterf(diagonal[1:], beside[1:])[0]
        diagonal[1] -= beside[0] ** 2
        found[1, index] = lapack.dsterf(diagonal[1:], beside[1:])[0]
    return np.maximum(found, _LEAST_SIZE, out=found)


def _written_out(knots: Knots, curves: BentCurves) -> Floats:
    """The Gram matrices of 1, x, the indicators, the curves and y."""
    (sets, size, width), roots = knots.means.shape, np.sqrt(knots.weights)[:, None]
    shared = np.zeros((2 + width + curves.count, size))
    shared[0], shared[1], shared[1 + width : -1] = 1, knots.places - 0.5, curves.columns(knots.places).T
    own, grams = np.array([*range(2, 1 + width), -1]), np.empty((sets, len(shared), len(shared)))
    for some in blocks(sets, max(_MOST_PRODUCTS * 2 // shared.size, 1)):
        columns = shared * roots[some]
        columns[:, own] = knots.means[some].mT * roots[some]
        np.matmul(columns, columns.mT, out=grams[some])
    grams[:, own[:, None], own] += knots.within
    return grams


def _piece_by_piece(knots: Knots, curves: BentCurves) -> Floats:
    """The same. A knot has four shares in the curves, so only those are summed."""
    (sets, _, width), table = knots.means.shape, curves.by_piece
    sums = np.zeros((sets, 4, 4 + width, len(table)))
    for rows in blocks(len(knots.places), max(_MOST_PRODUCTS // sums[..., 0].size, 256)):
        piece, shares = curves.shares(knots.places[rows])
        both = np.empty((sets, 1, 4 + width, len(piece)))
        both[:, 0, :4], both[:, 0, 4:] = shares, knots.means[:, rows].mT
        both *= knots.weights[:, None, None, rows]
        starts = np.flatnonzero(np.append(True, piece[1:] != piece[:-1]))
        sums[..., piece[starts]] += np.add.reduceat(both * shares[:, None], starts, axis=3)
    sums, size = sums.transpose(3, 1, 0, 2).reshape(len(table), 4 * sets, -1), table.shape[2]
    halves = np.concatenate((sums[..., :4] @ table, sums[..., 4:]), axis=2).reshape(4 * len(table), -1)
    grams = np.empty((sets, size + width, size + width))
    grams[:, :size] = (table.reshape(-1, size).T @ halves).reshape(size, sets, -1).swapaxes(0, 1)
    grams[:, size:, :size] = grams[:, :size, size:].mT
    grams[:, size:, size:] = knots.within + (knots.means.mT * knots.weights[:, None]) @ knots.means
    order = np.array([0, 1, *range(size, size + width - 1), *range(2, size), size + width - 1])
    return grams.take(order, axis=1).take(order, axis=2) if width > 1 else grams
