"""The lasso's active-set search on the normal equations, whose inverse is updated as functions come and go.

A step costs no factorisation, but the condition is squared. So in floats the result is a guess, which `certified`
polishes and proves. In enough Decimals it is the answer.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.solver.decimals import Numbers
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.lasso import TIE, rounding_shift
from regviz.work import checkpoint

_MOST_AT_ONCE = 300


class Bordering:
    """Minimises ‖g − Aθ‖² + 2·pull·‖θ‖₁ + ridge·‖θ‖². Each search goes on from where the last one ended."""

    def __init__(self, matrix: Numbers, target: Numbers, dependent: Any) -> None:
        """A column is too like others if they leave less than the share `dependent` of its square."""
        self._matrix, self._target, self._dependent = matrix, target, dependent
        self._products, self._size = target @ matrix, matrix.shape[1]
        self._known: dict[int, Numbers] = {}  # rows of AᵀA
        if matrix.dtype == float and self._size <= _MOST_AT_ONCE:
            self._known = dict(enumerate(matrix.T @ matrix))
        self._ridge: Any = 0
        self._order, self._count = np.zeros(self._size, np.intp), 0
        # For the active functions, in their order: rows of AᵀA + ridge, its inverse among them, θ and its signs.
        self._grams, self._inverse = np.zeros((2, self._size, self._size), matrix.dtype)
        self._values, self._signs = np.zeros((2, self._size), matrix.dtype)

    @property
    def _active(self) -> Ints:
        return self._order[: self._count]

    @property
    def weights(self) -> Numbers:
        weights = np.zeros(self._size, self._matrix.dtype)
        weights[self._active] = self._values[: self._count]
        return weights

    def restart(self, weights: Numbers, ridge: Any) -> None:
        """From these weights, less any whose function depends on the others."""
        wanted, self._count, self._ridge = np.flatnonzero(weights).tolist(), 0, ridge
        if weights.dtype == float and len(wanted) > 4 and self._all_at_once(wanted, weights[wanted]):
            return
        for index in wanted:
            row, shares, pivot = self._bordered(index)
            if pivot > self._dependent * row[index]:
                self._add(index, row, shares, pivot, weights[index], 1 if weights[index] > 0 else -1)

    def _all_at_once(self, wanted: list[int], values: Floats) -> bool:
        count = len(wanted)
        self._grams[:count] = list(map(self._row, wanted))
        square = self._grams[:count, wanted]
        try:
            self._inverse[:count, :count] = inverse = np.linalg.inv(square)
        except np.linalg.LinAlgError:
            return False
        inflations = inverse.diagonal() * square.diagonal()
        if not (inflations.min() > 0 and inflations.max() * self._dependent < 1):
            return False
        self._order[:count], self._values[:count], self._signs[:count] = wanted, values, np.sign(values)
        self._count = count
        return True

    def search(self, pull: Any, ridge: Any, most_steps: int) -> Iterator[Numbers]:
        """Stops at the best weights for each set of signs, with every function's product with the residuals."""
        if ridge != self._ridge:
            self.restart(self.weights, ridge)
        slopes = self._slopes()
        for _ in range(most_steps):
            checkpoint()
            count = self._count
            values, signs = self._values[:count], self._signs[:count]
            step = self._inverse[:count, :count] @ (slopes[self._active] - pull * signs)
            (blocked,) = ((values + step) * signs < 0).nonzero()
            if len(blocked):
                self._go_until_zero(step, blocked)
                slopes = self._slopes()
                continue
            values += step
            yield (slopes := self._slopes())
            sizes = np.abs(slopes)
            sizes[self._active] = 0
            if not self._size or sizes[entering := int(sizes.argmax())] - pull <= pull * self._dependent:
                return
            sign, (row, shares, pivot), value = 1 if slopes[entering] > 0 else -1, self._bordered(entering), 0
            full = count == len(self._target) and not ridge
            if full or not pivot > self._dependent * row[entering]:
                if not full and self._values.dtype == float:
                    return
                # Trade it for the others, which keeps the fit.
                if not len(blocked := np.flatnonzero(sign * shares * signs > 0)):
                    return
                value = sign * self._go_until_zero(-sign * shares, blocked)
                row, shares, pivot = self._bordered(entering)
                if not pivot > 0:
                    return
            self._add(entering, row, shares, pivot, value, sign)
            if value:
                slopes = self._slopes()

    def _slopes(self) -> Numbers:
        count = self._count
        slopes: Numbers = self._products - self._values[:count] @ self._grams[:count]
        return slopes

    def _row(self, index: int) -> Numbers:
        if index not in self._known:
            (used,) = (column := self._matrix[:, index]).nonzero()
            end = used[-1] + 1 if len(used) else 1  # the matrix is often triangular
            self._known[index] = column[:end] @ self._matrix[:end]
        row = self._known[index].copy()
        row[index] += self._ridge
        return row

    def _bordered(self, index: int) -> tuple[Numbers, Numbers, Any]:
        """A function's row, its fit on the active ones, and what that leaves of its square."""
        count, row = self._count, self._row(index)
        across = self._grams[:count, index]
        shares = self._inverse[:count, :count] @ across
        return row, shares, row[index] - across @ shares

    def _add(self, index: int, row: Numbers, shares: Numbers, pivot: Any, value: Any, sign: int) -> None:
        count, inverse, edge = self._count, self._inverse, shares / pivot
        inverse[:count, :count] += edge[:, None] * shares
        inverse[count, :count] = inverse[:count, count] = -edge
        inverse[count, count], self._grams[count], self._values[count], self._signs[count] = 1 / pivot, row, value, sign
        self._order[count], self._count = index, count + 1

    def _go_until_zero(self, step: Numbers, blocked: Numbers) -> Any:
        """Drop the first of the blocked weights to reach zero. Gives the share of the step that was taken."""
        count, last = self._count, self._count - 1
        rooms = -self._values[blocked] / step[blocked]
        leaving, room, inverse = int(blocked[rooms.argmin()]), rooms.min(), self._inverse[:count, :count]
        self._values[:count] += room * step
        inverse -= (inverse[leaving] / inverse[leaving, leaving])[:, None] * inverse[leaving]
        inverse[:, leaving] = inverse[:, last]
        for each in (inverse, self._grams, self._values, self._signs, self._order):
            each[leaving] = each[last]
        self._count = last
        return room

    def is_optimal(self, pull: Any, tolerance: Any, slack: Any = None) -> bool:
        """Whether each active slope is the pull, to a share of it, and no other exceeds it by the share `slack`."""
        slopes = self._slopes() / pull
        misses, slopes[self._active] = slopes[self._active] - self._signs[: self._count], 0
        return bool((np.abs(misses) < tolerance).all() and (np.abs(slopes) < 1 + (slack or tolerance)).all())

    def certified(self, pull: float, sizes: Floats, noise: float) -> bool:
        """Refine the weights on the true residuals. Are they surely the one minimum, whatever the rounding?

        Column j is known to ε·sizes[j], and a slope to `noise` times the residuals' length.
        """
        count, active, matrix = self._count, self._active, self._matrix
        values, signs, inverse = self._values[:count], self._signs[:count], self._inverse[:count, :count]
        spreads = np.sqrt(inverse.diagonal())
        for _ in range(4):
            residuals = self._target - matrix @ self.weights
            slopes = residuals @ matrix
            values += (step := inverse @ (slopes[active] - self._ridge * values - pull * signs))
            shift = rounding_shift(self._target, residuals, sizes[active], values * signs, spreads)
            if (np.abs(step) <= shift * spreads).all():
                reach = np.abs(slopes - step @ self._grams[:count]) + shift * sizes + noise * size_of(residuals)
                reach[active] = 0
                return bool(np.isfinite(shift) and reach.max(initial=0) < pull * (1 - TIE))
        return False
