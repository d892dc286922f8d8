"""The SSE of some points over a formula's working parameters, at many places at once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.expressions.graph import Program
from regviz.models.nonlinear.plan import Plan
from regviz.models.partition import Partition
from regviz.work import checkpoint

EPSILON = 2.0**-52
RIDGE = 1e-13  # added to the unit diagonal of normal equations, so that dependent columns have a solution
_CELLS = 2**13  # places times points in one array, which then stays in the cache


@dataclass(frozen=True, eq=False)
class ErrorSurface:
    """Places are rows (count, parameters). With `folds`, each place leaves out the points of one fold."""

    plan: Plan
    features: list[Floats]
    y: Floats
    roots: Floats | None = None  # of the weights, the largest of them 1
    labels: Ints | None = None  # each point's fold

    def take(self, rows: Ints) -> Self:
        roots = None if self.roots is None else self.roots[rows]
        return replace(self, features=[each[rows] for each in self.features], y=self.y[rows], roots=roots, labels=None)

    @cached_property
    def rounding(self) -> float:
        """The SSE that comes of rounding y."""
        y = self.y if self.roots is None else self.y * self.roots
        return float(y @ y) * (2 * EPSILON) ** 2 + 1e-300

    def columns(
        self, program: Program, places: Floats, folds: Ints | None = None, y: Floats | None = None
    ) -> Iterator[tuple[slice, Floats]]:
        """Block by block: which places, and the program's weighted outputs (places, outputs, points)."""
        y, n = self.y if y is None else y, len(self.y)
        for first in range(0, len(places), together := max(_CELLS // n, 1)):
            checkpoint()
            some = places[which := slice(first, first + together)]
            parameters: list[Any] = list(some[0] if len(some) == 1 else some.T[:, :, None])
            for start in range(0, n, _CELLS):
                rows = slice(start, start + _CELLS)
                known = [*self.features, y] if n <= _CELLS else [each[rows] for each in (*self.features, y)]
                out = np.empty((len(program.outputs), len(some), len(known[-1])))
                for index, values in enumerate(program(parameters + known)):
                    out[index] = values
                if self.roots is not None:
                    out *= self.roots[rows]
                if folds is not None and self.labels is not None:
                    np.copyto(out, 0.0, where=self.labels[rows] == folds[which, None])
                yield which, out.transpose(1, 0, 2)

    def products(
        self, program: Program, places: Floats, last: int, folds: Ints | None = None, y: Floats | None = None
    ) -> Floats:
        """The sums of products of the outputs up to `last`, which is a residual, with all of the outputs."""
        sums = np.zeros((len(places), last + 1, len(program.outputs)))
        for which, block in self.columns(program, places, folds, y):
            sums[which] += _products(block, last, of_slopes=program is not self.plan.columns)
        return sums

    def _outputs_at(self, program: Program, place: Floats, rows: slice | Ints) -> Floats:
        """Weighted, with an output along the first axis."""
        y = self.y[rows]
        out = np.empty((len(program.outputs), *y.shape))
        for index, values in enumerate(program([*place, *[each[rows] for each in self.features], y])):
            out[index] = values
        if self.roots is not None:
            out *= self.roots[rows]
        return out

    def products_at(self, program: Program, place: Floats) -> Floats:
        """`products` at one place, of a program that starts as the plan's `slopes` does."""
        last = self.plan.count
        if len(self.y) <= _CELLS:
            out = self._outputs_at(program, place, slice(None))
            sums: Floats = out[: last + 1] @ out.T
            if math.isfinite(sums.sum()):
                return sums
        return np.asarray(self.products(program, place[None], last)[0])

    def products_by_fold(self, program: Program, place: Floats, partition: Partition) -> tuple[Floats, Floats]:
        """`products_at`, and the part of it that comes from each fold's own points."""
        last, sizes, starts = self.plan.count, partition.sizes, partition.bounds[:-1]
        own, longest = np.zeros((len(sizes), last + 1, len(program.outputs))), int(sizes.max())
        for first in range(0, len(sizes), together := max(_CELLS // longest, 1)):
            checkpoint()
            some = slice(first, first + together)
            for start in range(0, longest, _CELLS):
                ranks = np.arange(start, min(start + _CELLS, longest))  # the shorter folds are padded with zeros
                out = self._outputs_at(program, place, partition.order.take(starts[some, None] + ranks, mode="clip"))
                out *= ranks < sizes[some, None]
                own[some] += _products(out.transpose(1, 0, 2), last)
        return own.sum(axis=0) if not starts[0] else self.products_at(program, place), own

    def projected(self, places: Floats, folds: Ints | None = None, *, waves: bool = False) -> tuple[Floats, Floats]:
        """The places with their linear parameters (and phases, with `waves`) at their best, and roughly their SSE."""
        plan, places = self.plan, places.copy()
        program = plan.wave_columns if waves and plan.waves else plan.columns
        last, level = len(program.outputs) - 1, 0.0 if plan.level is None else float(self.y[len(self.y) // 2])
        sums = self.products(program, places, last, folds, self.y - level)
        sound = np.isfinite(sums.sum(axis=(1, 2)))
        sums[~sound] = 0
        best = solved(sums[:, :last, :last], sums[:, :last, last])
        sse = sums[:, last, last] - (best * sums[:, :last, last]).sum(axis=1)
        places[:, plan.linear] = best[:, : len(plan.linear)]
        if waves:
            for turned, (phase, amplitude) in zip(best.T[len(plan.linear) :], plan.waves.items(), strict=True):
                places[:, phase] += np.arctan2(turned, places[:, amplitude])
                places[:, amplitude] = np.hypot(turned, places[:, amplitude])
        if plan.level is not None:
            places[:, plan.level] += level
        return places, np.where(sound & np.isfinite(sse), np.abs(sse), np.inf)

    def residuals(self, places: Floats) -> Floats:
        """Weighted: (places, points)."""
        residuals = self.y - self.plan.value([*places.T[:, :, None], *self.features, self.y])[0]
        residuals = np.broadcast_to(residuals, (len(places), len(self.y)))
        return residuals if self.roots is None else residuals * self.roots

    def sse(self, places: Floats) -> Floats:
        """Infinite where the curve has no value at some point."""
        sums: Floats = np.square(self.residuals(places)).sum(axis=1)
        return np.where(np.isfinite(sums), sums, np.inf)


def _products(block: Floats, last: int, *, of_slopes: bool = True) -> Floats:
    sums: Floats = block[:, : last + 1] @ block.transpose(0, 2, 1)
    if not of_slopes or math.isfinite(sums.sum()):
        return sums
    level_where_undefined(block, last)
    return _products(block, last, of_slopes=False)


def level_where_undefined(block: Floats, residual: int) -> None:
    """A slope that works out as 0·∞ is that of a level curve: xᵇ at x = 0, or a logistic far along its tail."""
    kept = block[:, residual].copy()
    block[~np.isfinite(block)] = 0
    block[:, residual] = kept


def solved(matrices: Floats, targets: Floats, diagonals: Floats | None = None, damping: Floats | float = 0.0) -> Floats:
    """Normal equations, scaled by their diagonals. `damping` is added to those, as a share of them."""
    count = targets.shape[1]
    scales = ((matrices.diagonal(0, 1, 2) if diagonals is None else diagonals) + 1e-290) ** -0.5
    scaled = matrices * scales[:, None] * scales[:, :, None]
    scaled.reshape(len(scaled), count * count)[:, :: count + 1] += RIDGE + damping
    try:
        solution = np.linalg.solve(scaled, (targets * scales)[:, :, None])
    except np.linalg.LinAlgError:
        solution = np.linalg.pinv(np.nan_to_num(scaled, posinf=0, neginf=0)) @ (targets * scales)[:, :, None]
    found: Floats = solution[:, :, 0] * scales
    return found
