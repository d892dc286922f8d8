"""B-splines over a range, with their end pieces continued beyond it."""

import math
from functools import cached_property

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.basis.functions.base import EPSILON, Basis, rounding_noise
from regviz.models.basis.solver.decimals import Arithmetic, Numbers
from regviz.models.basis.text.equations import Notation, Term


class BSplines(Basis):
    """They sum to 1, so beside an intercept the solver's columns leave the first one out."""

    def __init__(
        self, knots: tuple[float, ...], ends: tuple[float, float], degree: int, natural: bool, intercept: bool
    ) -> None:
        low, high = self._ends = ends
        inside = sorted(knot for knot in knots if low < knot < high)
        # More than degree + 1 knots in one place would add functions that are zero everywhere.
        inside = [knot for i, knot in enumerate(inside) if i <= degree or inside[i - degree - 1] != knot]
        self._inside, self.degree, self._natural = np.array(inside), degree, natural
        self.knots = np.array([low] * (degree + 1) + inside + [high] * (degree + 1))
        self._count = len(inside) + degree + 1
        super().__init__(self._count - 2 * natural, intercept)
        self.redundant, self.columns = intercept, self.size
        self.jumps = np.array([knot for i, knot in enumerate(inside[degree:]) if inside[i] == knot])
        self.step_edges = None if degree else self.knots
        self.jump_scale = max(abs(low), abs(high))
        self.noise = rounding_noise(self.jump_scale, (high - low) / (len(inside) + 1))
        self.piece_terms = degree + 1

    def _nudged(self, x: Floats) -> Floats:
        """A point at a knot belongs to the piece on its right, as does one within rounding of a jump."""
        return x + 4 * EPSILON * self.jump_scale if len(self.jumps) else x

    def piece_starts(self, x: Floats) -> Ints:
        beyond = x.searchsorted([self._ends[0], np.nextafter(self._ends[1], np.inf)])
        return np.append(self._nudged(x).searchsorted(self._inside), beyond)

    def _plain(self, x: Floats, out: Floats) -> None:
        """The Cox–de Boor recursion, for the degree + 1 functions that are not zero at each x."""
        pieces, degree = self._inside.searchsorted(self._nudged(x), "right"), self.degree
        near = self.knots[pieces + np.arange(1, 2 * degree + 1)[:, None]]
        values = np.ones((1, len(x)))
        for order in range(1, degree + 1):
            left, right = near[degree - order : degree], near[degree : degree + order]
            rising = values * ((x - left) / (right - left))
            raised = np.zeros((order + 1, len(x)))
            np.subtract(values, rising, out=raised[:-1])
            raised[1:] += rising
            values = raised
        out[:] = 0.0
        out[pieces + np.arange(degree + 1)[:, None], np.arange(len(x))] = values

    @cached_property
    def mixing(self) -> Floats:
        """The natural splines as rows of B-spline weights.

        There is no curvature at an end if the three control points there lie on a line, so the second
        B-spline from each end is shared out between its neighbours.
        """
        if self._count == 4:
            return np.array([[1, 2 / 3, 1 / 3, 0], [0, 1 / 3, 2 / 3, 1]])
        mixing = np.eye(self._count)
        for end, inner, third in ((0, 1, 2), (-1, -2, -3)):
            first, second = np.abs(self.knots[[4, 5] if end == 0 else [-5, -6]] - self.knots[end])
            mixing[end, inner], mixing[third, inner] = second / (first + second), first / (first + second)
        return np.delete(mixing, [1, -2], axis=0)

    def fill(self, x: Floats, out: Floats) -> None:
        if not self._natural:
            self._plain(x[:, 0], out)
            return
        low, high = self._ends
        plain = np.empty((self._count, len(x)))
        self._plain(np.clip(x[:, 0], low, high), plain)
        below = 3 * np.maximum(low - x[:, 0], 0) / (self.knots[4] - low)
        above = 3 * np.maximum(x[:, 0] - high, 0) / (high - self.knots[-5])
        plain[:2] += (below, -below)  # straight on, along the tangents at the ends
        plain[-2:] += (-above, above)
        np.matmul(self.mixing, plain, out=out)

    def fill_columns(self, x: Floats, out: Floats) -> None:
        self.fill(x, out)
        out[: self.lead] = 1.0

    def functions_in_columns(self, numbers: Arithmetic) -> Numbers | None:
        if not self.intercept:
            return None
        functions = np.eye(self.size, self.size + 1, 1)
        functions[0, 0], functions[1:, 1] = 1.0, -1.0
        return numbers(functions)

    def true_rank(self, x: Floats) -> tuple[int, int]:
        """Schoenberg and Whitney: it is the number of functions that can each have a point of their own, in order."""
        if self._natural:
            return 0, 0
        places, margin = np.unique(x), 1e-9 * (self._ends[1] - self._ends[0]) + 8 * EPSILON * self.jump_scale
        firsts = places.searchsorted(np.append(-np.inf, self.knots[1 : self._count] + margin))
        ends = places.searchsorted(np.append(self.knots[self.degree + 1 : -1] - margin, np.inf))
        rank = free = 0
        for first, end in zip(firsts.tolist(), ends.tolist(), strict=True):
            if max(first, free) < end:
                rank, free = rank + 1, max(first, free) + 1
        return self.columns, rank

    def shown(self, combination: Floats) -> Floats:
        if not self.intercept:
            return combination
        weights = np.append(0.0, combination[1:])
        return np.append(combination[0] + weights.mean(), weights - weights.mean())

    def landmarks(self, low: float, high: float, step: float) -> Floats:
        breaks = np.unique(self.knots)
        narrow = np.diff(breaks) < (12 * step if self.degree > 1 else 0)
        within = breaks[:-1][narrow, None] + np.diff(breaks)[narrow, None] * np.linspace(0, 1, 13)[1:-1]
        return np.concatenate((breaks, within.ravel()))

    def terms(self, weights: Floats, notation: Notation) -> list[Term]:
        """Truncated powers: a polynomial, and at each knot the change in the derivatives that may jump."""
        from scipy.interpolate import BSpline

        (low, high), degree = self._ends, self.degree
        length = np.float64(high - low)
        spline = BSpline((self.knots - low) / length, weights @ self.mixing if self._natural else weights, degree)

        def term(change: float, order: int, text: str) -> Term:
            power = text if order <= 1 else f"{text}^{order}"
            return Term(float(change / math.factorial(order) / length**order), power, float(length**order))

        def beyond(knot: float, order: int, change: float) -> Term:
            if order:
                return term(change, order, f"max({notation.less(0, knot, length / self._count)}, 0)")
            return term(
                change,
                0,
                notation.from_step(knot - 4 * EPSILON * self.jump_scale, knot, float(length) / self._count),
            )

        start = notation.shifted(0, low, length / self._count)
        terms = [term(float(spline(0.0, o)), o, start if o else "") for o in range(2 if self._natural else degree + 1)]
        if self._natural:
            terms.append(beyond(low, 3, float(spline(0.0, 3))))
        for knot, repeats in zip(*np.unique(self._inside, return_counts=True), strict=True):
            place = (knot - low) / length
            for order in range(degree + 1 - repeats, degree + 1):
                terms.append(beyond(knot, order, float(spline(place, order) - spline(np.nextafter(place, -1), order))))
        if self._natural:
            terms.append(beyond(high, 3, -float(spline(1.0, 3))))
        return terms
