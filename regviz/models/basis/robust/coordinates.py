"""A basis model's curves in coordinates c that suit any loss: well conditioned, and with y and the weights near 1."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.basis.robust.simplex import FREE, Kinks
from regviz.models.basis.solver.factors import size_of
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution
from regviz.models.loss import Loss
from regviz.models.penalty import Penalty
from regviz.models.weights import Weights

SHAKE = 1e-11  # of a target, so that ties come apart


class Minimum(NamedTuple):
    """Of one or more training sets."""

    places: Floats
    converged: Bools
    pinned: Ints  # for each, the rows of the lasso that are at zero, and FREE


@dataclass(frozen=True, eq=False)
class Coordinates:
    """SSE + `stiffness`·‖θ‖² is ‖c − least_squares‖² in them, but for a constant."""

    problem: Problem
    penalty: Penalty
    combinations: Floats  # (columns, p)
    theta: Floats | None  # (size, p); None without a penalty
    rows: Floats  # (n, p): the curves at the points
    targets: Floats
    weights: Floats
    least_squares: Floats
    unit: float  # of y: the size of a least squares residual
    mean_weight: float
    stiffness: float

    @classmethod
    def of(cls, problem: Problem, penalty: Penalty, stiffness: float, x: Floats, y: Floats, weights: Weights) -> Self:
        spectrum, basis = problem.spectrum_for(stiffness), problem.basis
        mean_weight = 1.0 if weights is None else float(weights.mean())
        kept = np.sqrt(spectrum.shares(stiffness))
        combinations, along, theta = spectrum.directions * kept, spectrum.targets * kept, None
        if stiffness:
            assert spectrum.axes is not None and spectrum.strengths is not None
            theta = spectrum.axes / np.hypot(spectrum.strengths, stiffness**0.5)
            if penalty.lasso:  # it may want weights that the points cannot see
                unseen, lifted = problem.unseen
                theta = np.hstack((theta, unseen / stiffness**0.5))
                combinations = np.hstack((combinations, lifted / stiffness**0.5))
                along = np.append(along, np.zeros(unseen.shape[1]))
            theta = theta * mean_weight**0.5
        combinations, along = combinations * mean_weight**0.5, along / mean_weight**0.5
        rows, targets = np.empty((len(y), len(along)), order="F"), y - problem.offset
        for block in basis.blocks(len(y)):
            rows[block] = basis.at(x[block]).T @ combinations
        unit = float(np.abs(targets - rows @ along).mean())
        unit = max(unit, 1e-6 * float(np.abs(targets).mean())) or 1.0
        shares = np.ones(len(y)) if weights is None else weights / mean_weight
        targets, along = targets / unit, along / unit
        return cls(problem, penalty, combinations, theta, rows, targets, shares, along, unit, mean_weight, stiffness)

    @property
    def size(self) -> int:
        return len(self.least_squares)

    @cached_property
    def rounding(self) -> float:
        """A residual below this may as well be zero. An outlier has no say in it."""
        sizes = np.sort(np.abs(self.targets[self.targets != 0]))
        return SHAKE * (float(sizes[len(sizes) // 2]) if len(sizes) else 1.0)

    @cached_property
    def squares(self) -> Floats:
        """‖θ‖² as a quadratic form, for a penalty that is to be added to a loss in these weights."""
        if self.theta is None:
            return np.zeros((self.size, self.size))
        return self.theta.T @ (self.theta / self.mean_weight)

    @cached_property
    def lasso(self) -> tuple[Kinks, Floats]:
        """A kink for each weight, and what half a unit along each adds to ‖θ‖₁. Without the lasso there are none."""
        theta = self.theta if self.theta is not None and self.penalty.lasso else np.empty((0, self.size))
        lengths = np.maximum(np.hypot.reduce(theta, axis=1, initial=0.0), 1e-300)
        kinks = Kinks.of(theta / lengths[:, None], np.zeros(len(theta)), self.rounding)
        return kinks, np.append(lengths / (2 * self.mean_weight), 0.0)

    def gram(self, weights: Floats) -> Floats:
        """Σ w·row·rowᵀ for each row of weights."""
        grams: Floats = (self.rows.T * weights[:, None]) @ self.rows
        return grams

    def spanned(self, grams: Floats) -> Bools:
        """Whether each training set sees every curve that all the points do, and well enough to be fitted in them."""
        spans: Bools = np.linalg.eigvalsh(grams + self.stiffness * self.squares)[:, 0] > 1e-6
        return spans

    @property
    def is_sound(self) -> bool:
        """Whether another factorisation would give the same curves to eight digits."""
        return bool(self.problem.size * size_of(self.combinations) < 1e8 * self.mean_weight**0.5)

    def solution(self, found: Minimum, loss: Loss, unique: bool, freedom: float | None) -> Solution:
        place, weights = found.places[0] * self.unit, None
        if self.theta is not None:
            weights = self.theta @ place
            weights[found.pinned[0][found.pinned[0] != FREE]] = 0.0
        unique = unique and (self.penalty.strength > 0 or self.size == self.problem.basis.columns)
        freedom = freedom if self.penalty.strength else self.size
        return Solution(self.combinations @ place, weights, unique, None, loss, freedom, bool(found.converged[0]))
