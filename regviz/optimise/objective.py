"""A basis model's loss as a function of its weights: J(w) = SSE + λ(a‖θ‖₁ + (1 − a)‖θ‖²).

w is the intercept, if the model has one, and then θ. One pass over the points leaves a small triangular factor,
from which J follows anywhere at a cost that does not depend on their number.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.basis.solver.factors import triangle, whitened
from regviz.models.capabilities import Expansion
from regviz.models.loss import SQUARED
from regviz.models.penalty import Penalty
from regviz.models.weights import of_rows
from regviz.work import blocks

MOST_WEIGHTS = 200
NO_WEIGHTS = "This model has no weights to search for. Choose one that has, such as least squares."
_ROUNDING = 1e-13


class Curvature(NamedTuple):
    """The eigenvalues of J's Hessian H = 2(ΦᵀΦ + λD), largest first, and a row for each one's direction."""

    values: Floats  # exactly 0 where J is flat
    directions: Floats

    @classmethod
    def of(cls, root: Floats, sizes: Floats) -> Self:
        """For H = 2 rootᵀ root. Dividing by the columns' sizes tells a flat direction from a mere choice of units."""
        rank = np.count_nonzero(np.linalg.svd(root / np.where(sizes > 0, sizes, 1), compute_uv=False) > _ROUNDING)
        _, strengths, directions = np.linalg.svd(root, full_matrices=False)
        strengths[rank:] = 0
        return cls(2 * strengths**2, directions)

    @property
    def condition(self) -> float:
        return float(self.values[0]) / float(self.values[-1]) if self.values[-1] else math.inf

    @property
    def gentlest(self) -> float:
        """The least curvature of the directions that have any."""
        return float(self.values[self.values > 0].min(initial=self.values[0]))


@dataclass(frozen=True, eq=False)
class Objective:
    fit: Fit
    expansion: Expansion
    x: Floats
    y: Floats
    best: Floats  # the fit's own weights
    factor: Floats  # R of √W [Φ, the best fit's residuals]
    longest_row: float  # the largest ‖φ(xᵢ)‖²
    penalty: Penalty

    @classmethod
    def of(cls, fit: Fit) -> Self:
        if (expansion := fit.expansion) is None:
            raise InputError(NO_WEIGHTS)
        if not len(fit.y):
            raise InputError("Add a point to begin.")
        best = np.array([*([] if expansion.intercept is None else [expansion.intercept]), *expansion.weights])
        if not 0 < len(best) <= MOST_WEIGHTS:
            raise InputError(f"This view needs from 1 to {MOST_WEIGHTS} weights, and the model has {len(best):,}.")
        factor, longest = np.zeros((len(best) + 1,) * 2), 0.0
        for rows in blocks(len(fit.y), max(2**16 // len(factor), 512)):
            design = _design(expansion, fit.x[rows])
            if not (np.abs(design).max() < 1e120 and np.abs(best).max() < 1e120):
                raise InputError("These weights or basis functions are too large to work with. Rescale the data.")
            block = whitened(np.vstack((design.T, fit.y[rows] - fit.fitted[rows])), of_rows(fit.sample_weight, rows)).T
            longest = max(longest, float(np.einsum("ij,ij->i", block[:, :-1], block[:, :-1]).max()))
            factor = triangle(np.vstack((factor, block)))
        return cls(fit, expansion, fit.x, fit.y, best, factor, longest, fit.penalty_term)

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def is_quadratic(self) -> bool:
        return self.fit.loss_function == SQUARED

    def require_quadratic(self) -> None:
        if not self.is_quadratic:
            raise InputError("This is for the squared loss, which is a quadratic in the weights. Choose it under Loss.")

    @property
    def lead(self) -> int:
        """1 if w starts with an intercept."""
        return int(self.expansion.intercept is not None)

    @property
    def penalised(self) -> Floats:
        """The diagonal of D: 0 for the intercept, and 1 for every other weight."""
        return (np.arange(len(self.best)) >= self.lead).astype(float)

    @property
    def has_penalty(self) -> bool:
        return bool(self.penalty.strength) and len(self.best) > self.lead

    def design(self, x: Floats) -> Floats:
        """Φ, with its column of ones."""
        return _design(self.expansion, x)

    def rows(self, points: Ints | slice) -> tuple[Floats, Floats]:
        """Φ and y at some points, times the root of each one's weight."""
        weights = of_rows(self.fit.sample_weight, points)
        return whitened(self.design(self.x[points]).T, weights).T, whitened(self.y[points], weights)

    def sse(self, weights: Floats) -> Floats:
        """For weights along the last axis."""
        residuals = (weights - self.best) @ self.factor[:, :-1].T - self.factor[:, -1]
        squares: Floats = np.einsum("...i,...i->...", residuals, residuals)
        return squares

    def loss(self, weights: Floats) -> Floats:
        loss: Floats = self.sse(weights) + self.penalty.of(weights[..., self.lead :]).sum(axis=-1)
        return loss

    def gradient(self, weights: Floats, points: Ints | None = None) -> Floats:
        """∇J / n without the lasso, or its estimate from some of the points."""
        if points is None:
            rows, count = self.factor[:, :-1], self.n
            errors = rows @ (weights - self.best) - self.factor[:, -1]
        else:
            (rows, y), count = self.rows(points), len(points)
            errors = rows @ weights - y
        gradient: Floats = 2 / count * errors @ rows + 2 * self.penalty.ridge / self.n * self.penalised * weights
        return gradient

    @cached_property
    def root(self) -> Floats:
        """A matrix whose square is ΦᵀΦ + λD."""
        return np.vstack((self.factor[:-1, :-1], np.diag(self.penalty.ridge**0.5 * self.penalised)))

    @cached_property
    def sizes(self) -> Floats:
        sizes: Floats = np.hypot.reduce(self.root, axis=0)
        return sizes

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature.of(self.root, self.sizes)

    def from_hand(self, hand: tuple[float, ...]) -> Floats:
        """w for a fit by hand, which always starts with an intercept. Weights that it lacks are 0."""
        weights = np.zeros(len(self.best))
        given = hand[1 - self.lead :][: len(weights)]
        weights[: len(given)] = given
        return weights

    def to_hand(self, weights: Floats) -> tuple[float, ...]:
        return (*[0.0] * (1 - self.lead), *weights.tolist())


def _design(expansion: Expansion, x: Floats) -> Floats:
    functions = expansion.design(x)
    return functions if expansion.intercept is None else np.column_stack((np.ones(len(x)), functions))
