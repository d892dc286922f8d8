"""Lasso and elastic net, solved exactly by an active-set method.

Minimises ‖g − Aθ‖² + 2·pull·‖θ‖₁ + ridge·‖θ‖². Once the signs of θ are known this is a linear system, so
the method searches over signs: it adds the function that most wants to enter, and drops any that reach zero.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.functions.base import EPSILON
from regviz.models.basis.solver.factors import inverse_if_sound, size_of
from regviz.work import checkpoint

TIE = 1e-9  # a slope within this share of the pull is level with it
_TOLERANCE = 3e-8  # of y


@dataclass(frozen=True, eq=False)
class Sparse:
    weights: Floats
    residuals: Floats  # g − Aθ, without the cancellation of that formula
    unique: bool = True


@dataclass(frozen=True, eq=False)
class Lasso:
    matrix: Floats
    target: Floats
    pull: float
    ridge: float
    least: float | None  # a column this close to the span of others depends on them; None for a share of its size

    def solve(self, start: Floats | None = None) -> Sparse:
        return deque(self.search(start), maxlen=1).pop()

    def search(self, start: Floats | None = None) -> Iterator[Sparse]:
        """The best weights for the start's signs, then for each better set of signs. The last is the solution."""
        size = self.matrix.shape[1]
        weights = np.zeros(size) if start is None else start.copy()
        settled = self._descend(weights, np.flatnonzero(weights), np.sign(weights))
        if settled is None:  # the start's functions are dependent here
            yield from self.search()
            return
        yield settled
        magnitudes, barred, visited = np.abs(self.matrix), np.zeros(size, bool), set()
        lowest = self._objective(settled)
        idle = 0  # steps since the objective last fell by more than rounding
        while True:
            checkpoint()
            slopes = settled.residuals @ self.matrix
            rounding = 8 * EPSILON * (np.abs(settled.residuals) @ magnitudes)
            rounding += (self.least or 0.0) * size_of(settled.residuals)
            excess = np.abs(slopes) - self.pull * (1 + 1e-12) - rounding
            excess[barred | (settled.weights != 0)] = 0
            if not size or idle > 4 * size or excess[entering := int(excess.argmax())] <= 0:
                if (smallest := self._smallest(settled, slopes)) is not settled:
                    yield smallest
                return
            signs = np.sign(settled.weights)
            visited.add(signs.astype(np.int8).tobytes())
            signs[entering] = np.sign(slopes[entering])
            active = np.append(np.flatnonzero(settled.weights), entering)
            better = self._descend(settled.weights.copy(), active, signs)
            # Every true step lowers the objective, so only rounding can raise it or lead back to old signs.
            if (
                better is None
                or np.sign(better.weights).astype(np.int8).tobytes() in visited
                or not (reached := self._objective(better)) <= lowest * (1 + 1e-9)
            ):
                barred[entering] = True
            else:
                settled, barred[:] = better, False
                lowest, idle = (reached, 0) if reached < lowest * (1 - 1e-14) else (lowest, idle + 1)
                yield settled

    def is_sure(self, found: Sparse, sizes: Floats) -> bool:
        """Whether these are the signs of the one minimum, and the weights right, if column j is known to ε·sizes[j]."""
        used = found.weights != 0
        columns = np.concatenate((self.matrix, self.ridge**0.5 * np.eye(len(used)))) if self.ridge else self.matrix
        turn, upper = np.linalg.qr(columns[:, used])
        if (inverse := inverse_if_sound(upper, 0.0)) is None:
            return False
        spreads, length = np.hypot.reduce(inverse, axis=1, initial=0.0), size_of(found.residuals)
        shift = rounding_shift(self.target, found.residuals, sizes[used], np.abs(found.weights[used]), spreads)
        along = turn.T @ (others := columns[:, ~used])
        errors = shift * np.hypot.reduce(others - turn @ along, initial=0.0)
        errors += 2 * EPSILON * length * (sizes[~used] + sizes[used] @ np.abs(inverse @ along))
        slopes = np.abs(found.residuals @ self.matrix[:, ~used])
        return bool(np.isfinite(shift) and (slopes + errors < self.pull * (1 - TIE)).all())

    def objective(self, weights: Floats) -> float:
        value = self._objective(Sparse(weights, self.target - self.matrix @ weights))
        return value if np.isfinite(value) else np.inf

    def _objective(self, found: Sparse) -> float:
        sizes = np.abs(found.weights)
        return float(found.residuals @ found.residuals + sizes @ (2 * self.pull + self.ridge * sizes))

    def _descend(self, weights: Floats, active: Ints, signs: Floats) -> Sparse | None:
        """Move to the best weights with these signs, dropping each that reaches zero on the way."""
        height = len(self.target)
        while count := len(active):
            columns, now, wanted = self.matrix[:, active], weights[active], signs[active]
            if self.ridge:
                columns = np.concatenate((columns, self.ridge**0.5 * np.eye(count)))
            turn, upper = np.linalg.qr(columns, mode="complete")
            independent = self._independent(upper)
            if independent == count:
                inverse = np.linalg.inv(upper[:count])
                parts, held_back = self.target @ turn[:height], self.pull * wanted @ inverse
                best = inverse @ (parts[:count] - held_back)
                if (best * wanted > 0).all():
                    weights[active], parts[:count] = best, held_back
                    return Sparse(weights, turn[:height] @ parts)
                step = best - now
            elif independent == count - 1:  # trade the last function for the others, which keeps the fit
                step = np.append(-np.linalg.solve(upper[: count - 1, :-1], upper[: count - 1, -1]), 1.0)
                step *= -1.0 if step @ wanted > 0 else 1.0
            else:
                return None
            room = np.where(step * wanted < 0, -now / step, np.inf)
            leaving = int(room.argmin())
            if not np.isfinite(room[leaving]):
                return None
            weights[active] = now + room[leaving] * step
            weights[active[leaving]] = 0.0
            active = np.delete(active, leaving)
        return Sparse(weights, self.target)

    def _independent(self, upper: Floats) -> int:
        """How many leading columns of a triangular factor are independent."""
        pivots = np.abs(upper.diagonal())
        least = (
            8 * EPSILON * np.abs(upper[:, : len(pivots)]).max(axis=0, initial=0) if self.least is None else self.least
        )
        sound = pivots > (0 if self.ridge and self.least is None else least)
        return len(sound) if sound.all() else int(sound.argmin())

    def _smallest(self, found: Sparse, slopes: Floats) -> Sparse:
        """Of equally good solutions the shortest: the elastic net's limit, whatever the order of the rows."""
        tied = np.flatnonzero((np.abs(slopes) >= self.pull * (1 - TIE)) | (found.weights != 0))
        if self.ridge or self.least == 0 or len(tied) == np.count_nonzero(found.weights):
            return found
        signs = np.sign(np.where(found.weights != 0, found.weights, slopes))[tied]
        columns, sizes = self.matrix[:, tied] * signs, np.abs(found.weights[tied])
        _, strengths, right = np.linalg.svd(columns)
        free = right[np.count_nonzero(strengths > (self.least or 64 * EPSILON * strengths[0])) :]
        if not len(free) or not (unit := sizes.max()):
            return found
        shortest = _shortest_non_negative(sizes / unit, free) * unit
        # Functions that only look tied, through rounding, would change the fit or the penalty.
        drift = np.abs(columns @ (shortest - sizes)).max() / np.abs(self.target).max()
        if not (drift < 1e-9 and abs(shortest.sum() / sizes.sum() - 1) < 1e-9):
            return found
        weights = np.zeros(len(slopes))
        weights[tied] = shortest * signs + 0.0
        return Sparse(weights, found.residuals, bool(np.abs(shortest - sizes).max() < 1e-9 * unit))


def rounding_shift(target: Floats, residuals: Floats, sizes: Floats, values: Floats, spreads: Floats) -> float:
    """The change in y that rounding amounts to; NaN if that is too much, or could take a weight through zero.

    Each function in use has a size, a value |θ|, and a spread: how far a unit change in y can move it.
    """
    height = size_of(target)
    shift = 2 * EPSILON * (height + float(sizes @ values) + size_of(spreads * sizes) * size_of(residuals))
    return shift if shift <= _TOLERANCE * height and (values > shift * spreads).all() else np.nan


def _shortest_non_negative(point: Floats, free: Floats) -> Floats:
    """The shortest non-negative vector that differs from `point` only along the orthonormal rows `free`."""
    shortest: Floats = point - (free @ point) @ free
    if shortest.min() < -1e-12:
        from scipy.optimize import nnls

        # Lawson and Hanson's least-distance problem, by way of its dual.
        dual, last = np.vstack((free, -shortest - 1e-13)), np.eye(len(free) + 1)[-1]
        miss = dual @ nnls(dual, last, maxiter=100 * len(point))[0] - last
        shortest = shortest - (miss[:-1] / miss[-1]) @ free
    return np.where(shortest < 1e-11, 0.0, shortest)
