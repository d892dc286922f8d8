"""Penalised least squares on small triangular factors: with the intercept in the penalty, or for many samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.solver.lasso import Lasso
from regviz.models.penalty import Penalty
from regviz.optimise.objective import Objective
from regviz.work import checkpoint


@dataclass(frozen=True, eq=False)
class Factors:
    """A stack of problems, each given as the square R of its [Φ, y]."""

    triangles: Floats
    lead: int  # 1 if Φ starts with a column that the penalty leaves alone

    def solve(self, penalty: Penalty) -> Floats:
        """A row of weights for each problem. Where many are best, the smallest."""
        with np.errstate(all="ignore"):
            theta = self._sparse(penalty) if penalty.pull else self._ridge(penalty.ridge)
        if not self.lead:
            return theta
        first = self.triangles[:, 0]
        return np.column_stack(((first[:, -1] - (first[:, 1:-1] * theta).sum(axis=1)) / first[:, 0], theta))

    @property
    def _centred(self) -> tuple[Floats, Floats]:
        return self.triangles[:, self.lead : -1, self.lead : -1], self.triangles[:, self.lead : -1, -1]

    @cached_property
    def _spectra(self) -> tuple[Floats, Floats, Floats]:
        matrices, targets = self._centred
        left, strengths, right = np.linalg.svd(matrices)
        rounding = 1e-13 * np.abs(self.triangles[:, :, self.lead : -1]).max(axis=(1, 2))
        return np.einsum("rij,ri->rj", left, targets), strengths * (strengths > rounding[:, None]), right

    def _ridge(self, ridge: float) -> Floats:
        along, strengths, right = self._spectra
        theta: Floats = np.einsum("rj,rjk->rk", np.where(strengths, along / (strengths + ridge / strengths), 0), right)
        return theta

    def _sparse(self, penalty: Penalty) -> Floats:
        """One search finds one problem's signs. Every other problem for which they are optimal then shares them."""
        matrices, targets = self._centred
        grams = matrices.swapaxes(1, 2) @ matrices + penalty.ridge * np.eye(targets.shape[1])
        pulls, theta = np.einsum("rij,ri->rj", matrices, targets), np.zeros_like(targets)
        unsolved = np.arange(len(targets))
        while len(unsolved):
            checkpoint()
            first, rest = unsolved[0], unsolved[1:]
            theta[first] = Lasso(matrices[first], targets[first], penalty.pull, penalty.ridge, None).solve().weights
            signs, tried = np.sign(theta[first]), np.zeros((len(rest), targets.shape[1]))
            active = np.flatnonzero(signs)
            inverses = np.linalg.pinv(grams[np.ix_(rest, active, active)], hermitian=True)
            tried[:, active] = np.einsum("rij,rj->ri", inverses, (pulls[rest] - penalty.pull * signs)[:, active])
            slopes = (pulls[rest] - np.einsum("rij,rj->ri", grams[rest], tried)) / penalty.pull
            optimal = ((np.sign(tried) == signs) & (np.abs(slopes - signs) <= np.where(signs, 1e-6, 1))).all(axis=1)
            theta[rest[optimal]], unsolved = tried[optimal], rest[~optimal]
        return theta


def penalising_everything(objective: Objective) -> Floats:
    """The w that minimises the SSE plus a penalty on all of w, the intercept included."""
    objective.require_quadratic()
    triangle = objective.factor.copy()
    triangle[:, -1] += triangle[:, :-1] @ objective.best  # from the best fit's residuals back to y
    weights: Floats = Factors(triangle[None], 0).solve(objective.penalty)[0]
    return weights
