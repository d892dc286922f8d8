"""Ridge as a prior: Bayesian linear regression with θ ~ N(0, σ²/λ), a flat prior on b, and noise σ²/w.

The ridge fit is the posterior mean. Along each axis of the spectrum, of strength s, θ has the posterior variance
σ² / (s² + λ). Along the axes that the points do not see, s is 0 and θ keeps its prior.
"""

import math

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.overflow import finite
from regviz.models.basis.solver.problem import Problem
from regviz.models.capabilities import Posterior
from regviz.models.weights import Weights


def prior(basis: Basis, ridge: float, at: Floats, noise: float) -> Posterior:
    """A flat prior cannot be drawn from, so the intercept stays at 0."""
    root = np.hstack((np.zeros((len(at), basis.lead)), basis.design(at) * (noise / ridge**0.5)))
    return Posterior(np.zeros(len(at)), finite(root), noise, 0.0)


class RidgePosterior:
    """For at least one point, and λ above 0."""

    def __init__(self, problem: Problem, ridge: float, weights: Weights) -> None:
        self._problem, self._ridge, self._weights = problem, ridge, weights
        directions, targets, strengths, axes, _ = problem.spectrum
        assert strengths is not None and axes is not None
        lead = problem.basis.lead
        self._directions, self._strengths, self._axes = directions[:, lead:], strengths[lead:], axes[:, lead:]
        self._freedom = problem.count - lead
        # The least SSE + λ‖θ‖²: what no curve explains, and the share λ / (s² + λ) of what each could.
        held_back = targets[lead:] * (ridge**0.5 / np.hypot(self._strengths, ridge**0.5))
        self._objective = problem.sse(directions @ targets) + float(held_back @ held_back)

    @property
    def likeliest_noise(self) -> float:
        """The σ with the most evidence; 0 where the points show no noise."""
        return math.sqrt(self._objective / self._freedom) if self._freedom else 0.0

    def log_evidence(self, noise: float) -> float:
        """log p(y | λ, σ), with θ and b integrated out."""
        log_determinant = np.logaddexp(0, 2 * np.log(self._strengths) - np.log(self._ridge)).sum()  # Σ log(1 + s²/λ)
        if self._problem.basis.intercept:
            log_determinant += 2 * np.log(self._root_of_total_weight)
        if self._weights is not None:
            log_determinant -= np.log(self._weights).sum()
        log_scale = self._freedom * (math.log(2 * math.pi) + 2 * math.log(noise))
        return -float(log_determinant + log_scale + self._objective / noise / noise) / 2

    def root(self, at: Floats) -> Floats:
        """The root (m, lead + size) of the curve's covariance, for σ = 1."""
        problem = self._problem
        unseen, lifted = problem.unseen
        axes = np.hstack((self._axes, unseen))
        combinations = np.hstack((self._directions * self._strengths, lifted))
        strengths = np.append(self._strengths, np.zeros(unseen.shape[1]))
        sds = 1 / np.hypot(strengths, self._ridge**0.5)
        curves = (combinations * sds).T @ problem.basis.at(at)
        # Turning back from the axes gives θ's symmetric root, which does not depend on their signs or order.
        root: Floats = curves.T @ axes.T
        if not problem.basis.intercept:
            return root
        return np.column_stack((np.full(len(at), 1 / self._root_of_total_weight), root))

    @property
    def _root_of_total_weight(self) -> float:
        """The length of the whitened column of ones."""
        return abs(float(self._problem.rows[0, 0]))
