"""The fast Gauss transform on a grid, for one input and one width.

Between any two cells the kernel, times a power of the offset, is a polynomial in both coordinates: its Chebyshev
interpolant. So the sums of powers in each cell, taken once for each fold, give each cell a polynomial for every
entry of the normal equations. Cells are a power of two wide, which makes the coordinates exact and lets the widths
of a sweep share them.
"""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.local.fast.moments import TRUSTED, from_moments, powers
from regviz.models.local.fast.sorted_points import SortedPoints
from regviz.models.local.rounding import EPSILON, run_starts
from regviz.models.local.weighting import LocalEstimates, Weighting
from regviz.work import blocks

TERMS = 20
STRETCH = 2**13  # places at a time
SHORT_RUN = 8  # of places in one cell and fold: too few for a matrix product of their own
FARTHEST_CELL = 2.0**34  # beyond it, points that differ only by rounding could pass for distinct


class GaussGrid:
    """Keeps the sums of the cells that it used last."""

    def __init__(self, points: SortedPoints) -> None:
        self.points, self.size = points, 0.0

    def estimates(self, weighting: Weighting, at: Floats, folds: Ints | None) -> tuple[LocalEstimates, Bools]:
        """Also says where the estimates can be trusted. Places with folds had best be in order within each."""
        points, degree, width = self.points, weighting.degree, weighting.width or 0.0
        found, trusted = LocalEstimates.undefined(len(at)), np.zeros(len(at), bool)
        self._divide(math.ldexp(1.0, math.frexp(min(width, (points.x[-1] - points.x[0]) or width))[1]))
        if self.sums is None or (folds is not None and self.sums.shape[1] == 1 and not self._leaves_one_out):
            return found, trusted
        translation = _translation(self.size / width, degree, points.negligible_beyond)
        alone, size = self.sums.shape[1] == 1, degree + 1
        order = np.argsort(at) if (folds is None or alone) and (at[1:] < at[:-1]).any() else None
        for stretch in blocks(len(at), STRETCH):
            block = stretch if order is None else order[stretch]
            cells, t = self._located(at[block])
            sets = np.full(len(t), -1) if folds is None or alone else folds[block]
            starts = run_starts(cells, sets)
            series, bounds = self._series(cells[starts], sets[starts], *translation)
            lengths = np.diff(starts, append=len(t))
            sums = _evaluated(series, powers(t, TERMS), lengths)
            bounds = np.repeat(bounds, lengths, axis=1)
            if folds is not None and alone:  # each point is its own fold
                own = points.folded.members[folds[block]]
                sums[0] -= 1 if points.weights is None else points.weights[own]
                sums[-size] -= points.weighted_y[own]
            gram = np.lib.stride_tricks.sliding_window_view(sums[:-size], size, axis=0).transpose(0, 2, 1)
            target = np.broadcast_to(np.eye(size, 1), (size, len(t)))
            part, sound = from_moments(gram, sums[-size:], target, bounds[:-1], 1.0)
            trusted[block] = sound & (TRUSTED * bounds[-1] <= sums[0] * (np.abs(part.values) + points.usual_y))
            found.put(block, part)
        return found, trusted

    @property
    def _leaves_one_out(self) -> bool:
        return self.points.partition is not None and self.points.partition.leaves_one_out

    def _located(self, x: Floats) -> tuple[Floats, Floats]:
        """Each one's cell, and where in it, from −1 to 1."""
        t = (x / self.size).clip(-4 * FARTHEST_CELL, 4 * FARTHEST_CELL)
        cells = np.floor(t)
        return cells, 2 * (t - cells) - 1

    def _divide(self, size: float) -> None:
        """Sums (3, sets, cells, TERMS) of w tʲ, w y tʲ and w |y| tʲ: without each fold if they fit, then of all."""
        if size == self.size:
            return
        points, self.size = self.points, size
        cells = self._located(points.x)[0]
        self.cells = np.append(cells[run_starts(cells)], np.inf)  # the last stands for every empty one
        room = max(points.n // 8, 2**13) // len(self.cells)
        if not room:
            self.sums = None
            return
        count = points.partition.count if points.partition is not None and points.partition.count <= room else 0
        sums = np.zeros((count + 1, len(self.cells), 3, TERMS))
        for block in blocks(points.n, STRETCH):
            rows = points.folded.members[block] if count else block
            cells, t = self._located(points.x[rows])
            labels = points.folded.labels[block] if count else np.full(len(t), -1)
            starts, y = run_starts(cells, labels), points.weighted_y[rows]
            values = np.array([np.ones(len(t)) if points.weights is None else points.weights[rows], y, np.abs(y)])
            found = _summed(values, powers(t, TERMS), starts)
            sums[labels[starts], self.cells.searchsorted(cells[starts])] += found
        # Adding the folds before to those after, rather than taking one from all, cancels nothing.
        self.sums = np.empty((3, count + 1, len(self.cells), TERMS))
        sets, total = self.sums.transpose(1, 2, 0, 3), sums[-1].copy()
        for fold in range(count):
            sets[fold] = total
            total += sums[fold]
        sets[-1], total = total, np.zeros_like(total)
        for fold in reversed(range(count)):
            sets[fold] += total
            total += sums[fold]

    def _series(self, cells: Floats, sets: Ints, matrix: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """For each run of places, polynomials for Σ K tʲ and Σ K tʲ y, and error bounds for Σ K t²ʲ and Σ K y."""
        assert self.sums is not None
        size, reach = len(errors), errors.shape[1] // 2
        series, bounds = np.empty((len(cells), matrix.shape[1] + size * TERMS)), np.empty((size + 1, len(cells)))
        of_w, of_y, of_size = self.sums.reshape(3, -1, TERMS)
        for block in blocks(len(cells), 256):
            wanted = cells[block, None] + np.arange(-reach, reach + 1)
            near = self.cells.searchsorted(wanted)
            near[self.cells[near] != wanted] = len(self.cells) - 1
            near += sets[block, None] * len(self.cells)
            masses, outputs = (sums.take(near, axis=0).reshape(len(near), -1) for sums in (of_w, of_y))
            series[block] = np.hstack((masses @ matrix, outputs @ matrix[:, : size * TERMS]))
            bounds[:-1, block], bounds[-1, block] = errors @ masses[:, ::TERMS].T, of_size[near, 0] @ errors[0]
        left_out = self.points.n * self.points.heaviest * errors[:, :1]  # as if all lay in the last cell
        bounds[:-1] += np.where(np.abs(cells) < FARTHEST_CELL, left_out / EPSILON, np.inf)
        return series.reshape(len(cells), -1, TERMS), bounds


def _summed(values: Floats, basis: Floats, starts: Ints) -> Floats:
    """Values (v, m) times powers (TERMS, m), summed over each run."""
    if basis.shape[1] < SHORT_RUN * len(starts):
        return np.add.reduceat(values.T[:, :, None] * basis.T[:, None], starts)
    return np.array([values[:, start:stop] @ basis[:, start:stop].T for start, stop in pairwise([*starts, None])])


def _evaluated(series: Floats, basis: Floats, lengths: Ints) -> Floats:
    """Each run's polynomials (runs, v, TERMS) at its own places."""
    if basis.shape[1] < SHORT_RUN * len(lengths):
        return np.array(np.matvec(np.repeat(series, lengths, axis=0), basis.T).T, order="C")
    values, ends = np.empty((series.shape[1], basis.shape[1])), np.cumsum(lengths).tolist()
    for polynomials, (start, stop) in zip(series, pairwise([0, *ends]), strict=True):
        np.matmul(polynomials, basis[:, start:stop], out=values[:, start:stop])
    return values


def _translation(size: float, degree: int, widths: float) -> tuple[Floats, Floats]:
    """For cells of this size in widths: the matrix from the sums of the cells nearby to a cell's polynomials.

    Also the error (degree + 1, cells) that a unit of weight in each can bring to Σ K t²ʲ, over epsilon.
    """
    reach = min(math.ceil(widths / size) + 1, 64)
    nodes, to_chebyshev, to_powers = _interpolation()
    offsets = np.arange(-reach, reach + 1)[:, None, None] + (nodes[:, None] - nodes) / 2  # cell, point, place
    values = np.exp(-0.5 * (size * offsets) ** 2) * powers(offsets, 2 * degree + 1)
    chebyshev = to_chebyshev @ values @ to_chebyshev.T
    matrix = to_powers @ chebyshev @ to_powers.T
    last = np.abs(chebyshev[::2, :, -1]).sum(axis=2) + np.abs(chebyshev[::2, :, :, -1]).sum(axis=2)
    errors = np.abs(matrix[::2]).sum(axis=(2, 3)) + last / EPSILON
    return matrix.transpose(1, 2, 0, 3).reshape(len(offsets) * TERMS, -1), errors


@cache
def _interpolation() -> tuple[Floats, Floats, Floats]:
    """Chebyshev's nodes, and the matrices from values there to his series, and from that to powers."""
    angles = np.pi * (np.arange(TERMS) + 0.5) / TERMS
    to_chebyshev, to_powers = 2 / TERMS * np.cos(np.outer(np.arange(TERMS), angles)), np.eye(TERMS)
    to_chebyshev[0] /= 2
    for j in range(2, TERMS):
        to_powers[:, j] = 2 * np.roll(to_powers[:, j - 1], 1) - to_powers[:, j - 2]
    return np.cos(angles), to_chebyshev, to_powers
