"""Each fold's points, reduced to a few rows that give the same squared errors.

Factors of folds merge into those of training sets, as in tall-skinny QR (TSQR).
"""

from collections.abc import Iterator

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.fast.cells import Cells
from regviz.models.basis.functions.base import BLOCK_VALUES, Basis
from regviz.models.basis.solver.factors import (
    cholesky_factor,
    gram,
    householder_factor,
    merged,
    sound_cholesky,
    triangle,
)
from regviz.models.partition import Partition
from regviz.models.weights import Weights, of_rows
from regviz.work import blocks, steps

_MOST_KEPT_VALUES = 2**22


class FoldRows:
    """Stacks (folds, height, columns + 1), padded with zeros. They are kept if small, else made on demand."""

    def __init__(
        self,
        basis: Basis,
        x: Floats,
        y: Floats,
        offset: float,
        partition: Partition,
        weights: Weights,
        cells: Cells | None,
    ) -> None:
        self._basis, self._x, self._y, self._partition = basis, x, y, partition
        self._offset, self._weights, self._quick = offset, weights, True
        self._width = basis.columns + 1
        self._longest = int(partition.sizes.max())
        self.height = min(self._longest, self._width)
        self.kept: Floats | None = None
        if partition.count * self.height * self._width <= _MOST_KEPT_VALUES:
            if cells is not None:
                factors = cells.factors(basis)
                self.always_training, self.kept = factors[0, factors[0].any(axis=1)], factors[1:]
                self.height = self._width
                return
            self.kept = self.stack(slice(0, partition.count))
        self.always_training = self._factor(partition.order[: partition.bounds[0]])

    def whole(self) -> Floats:
        """The factor of all points."""
        return merged(self.always_training, self._rows(0, self._partition.count))

    def groups(self) -> Iterator[tuple[slice, Floats]]:
        size = max(1, 4 * BLOCK_VALUES // (self.height * self._width))
        for folds in blocks(self._partition.count, size):
            yield folds, self.stack(folds)

    def stack(self, folds: slice) -> Floats:
        if self.kept is not None:
            return self.kept[folds]
        stack = np.zeros((folds.stop - folds.start, self.height, self._width))
        together = self._basis.block // self._longest
        if together < 2:
            for index in steps(range(len(stack))):
                if index == 1 and (rest := self._by_cholesky(range(folds.start + 1, folds.stop))) is not None:
                    stack[1:] = rest
                    break
                rows = self._factor(self._partition.held_out(folds.start + index))
                stack[index, : len(rows)] = rows
            return stack
        for part in blocks(len(stack), together):
            stack[part] = self._short_folds(folds.start + part.start, folds.start + part.stop)
        return stack

    def _short_folds(self, start: int, stop: int) -> Floats:
        padded, real = self._partition.padded(slice(start, stop))
        points, own = padded.ravel(), real.ravel()
        values = self._basis.at(self._x.take(points, axis=0), self._y.take(points), self._offset)
        values *= own if self._weights is None else own * np.sqrt(self._weights.take(points))
        rows = values.T.reshape(stop - start, self._longest, self._width)
        return triangle(rows) if self._longest > self._width else rows

    def _by_cholesky(self, folds: range) -> Floats | None:
        """All at once, if the fold before them was well conditioned."""
        if not self._quick or self._partition.sizes[folds].min() < self._width:
            return None
        products = np.array([gram(self._basis, *self._sample(self._partition.held_out(fold))) for fold in steps(folds)])
        found = sound_cholesky(products, products.diagonal(axis1=1, axis2=2))
        self._quick = found is not None
        return None if found is None else found[0]

    def _sample(self, points: Ints) -> tuple[Floats, Floats, float, Weights]:
        return self._x.take(points, axis=0), self._y.take(points), self._offset, of_rows(self._weights, points)

    def _factor(self, points: Ints) -> Floats:
        if not len(points):
            return np.empty((0, self._width))
        sample = self._sample(points)
        if self._quick and len(points) > self._basis.block // 2:
            if (rows := cholesky_factor(self._basis, *sample)) is not None:
                return rows
            self._quick = False  # the other folds are likely to be as ill conditioned
        return householder_factor(self._basis, *sample)

    def _rows(self, start: int, stop: int) -> Floats:
        """Rows that stand for a run of folds."""
        if self.kept is not None and (stop - start) * self.height <= 4 * self._basis.block:
            rows = self.kept[start:stop].reshape(-1, self._width)
            return rows.compress(rows.any(axis=1), axis=0)  # padding would let rounding add to the rank
        bounds = self._partition.bounds
        return self._factor(self._partition.order[bounds[start] : bounds[stop]])

    def training_factors(self, folds: Ints) -> Iterator[Floats]:
        """The factor of the points outside each of these folds, given in order. Halving shares the work."""

        def halve(outside: Floats, start: int, stop: int, wanted: Ints) -> Iterator[Floats]:
            if stop - start == 1:
                yield outside
            elif len(wanted) == 1:
                fold = int(wanted[0])
                yield merged(outside, self._rows(start, fold), self._rows(fold + 1, stop))
            else:
                first, second = wanted[: len(wanted) // 2], wanted[len(wanted) // 2 :]
                middle = int(second[0])
                yield from halve(merged(outside, self._rows(middle, stop)), start, middle, first)
                yield from halve(merged(outside, self._rows(start, middle)), middle, stop, second)

        if len(folds):
            yield from halve(self.always_training, 0, self._partition.count, folds)
