"""A fitted basis model."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats, frozen
from regviz.errors import InputError
from regviz.models import doubts
from regviz.models.base import Fit, Model
from regviz.models.basis.functions.base import EPSILON
from regviz.models.basis.functions.indicators import WithIndicators
from regviz.models.basis.overflow import finite, quietly
from regviz.models.basis.posterior import RidgePosterior, prior
from regviz.models.basis.solver import rounding
from regviz.models.basis.solver.penalised import path
from regviz.models.basis.solver.problem import Problem, Spectrum
from regviz.models.basis.solver.solution import (
    Solution,
    curve,
    intercept_and_weights,
    sparse_freedom,
)
from regviz.models.basis.text.equations import Notation, Term, plain_names, written
from regviz.models.basis.text.steps import step_names
from regviz.models.capabilities import Equation, Expansion, Intervals, LeastSquares, PenaltyPath, Posterior
from regviz.models.loss import SQUARED, HuberLoss, Loss
from regviz.models.noise import Noise
from regviz.models.traits import Capability
from regviz.models.weights import ErrorBars, Weights, weighted
from regviz.text import counted

_ASSUMES = "Assumes the model is right, with independent Gaussian noise of one size."
_ASSUMES_PENALISED = "Assumes independent Gaussian noise of one size, and ignores the bias that the penalty adds."
_TIED = "The solution is not unique: other curves have the same loss. This is the one nearest to least squares."
_DEPENDENT = "some terms depend on the others, so the points cannot tell their effects apart"
_REDUNDANT = "the functions sum to the intercept, so the points cannot fix their separate weights"


class BasisFit(Fit):
    """The curve of any solution. What rests on being linear in y needs the solution's spectrum."""

    def __init__(
        self,
        model: Model,
        problem: Problem,
        solution: Solution,
        x: Floats,
        y: Floats,
        weights: Weights,
        remarks: tuple[str, ...],
    ) -> None:
        super().__init__(model, x, y, weights)
        self._problem, self._solution, self._remarks = problem, solution, remarks
        self._basis, self._penalty = problem.basis, model.penalty_term
        beside = problem.basis if isinstance(problem.basis, WithIndicators) else None
        self._expanded, self._indicators = (beside.expanded, beside.count) if beside else (problem.basis, 0)

    @quietly
    def evaluate(self, at: Floats) -> Floats:
        if not len(self.y):
            return np.full(len(at), np.nan)
        if doubts.are_wanted() and self._rounding_decides(at):
            doubts.report(self.model, rounding.SCORE_NOTE)
        return finite(curve(self._problem, self._solution, at))

    @quietly
    def _rounding_decides(self, at: Floats | None) -> bool:
        return rounding.decides(self._problem, self._solution, self._penalty, self.x, at)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        rounded = len(self.y) > 1 and self._rounding_decides(None)
        return (rounding.CURVE_NOTE, *self._other_notes) if rounded else self._other_notes

    @property
    def _other_notes(self) -> tuple[str, ...]:
        if not self._solution.converged:
            return ("The search for the lowest loss did not converge, so this curve is only near it.", *self._remarks)
        if self._solution.unique:
            return self._remarks
        if self.loss_function != SQUARED:
            return (_TIED, *self._remarks)
        if (spectrum := self._solution.spectrum) is None:
            if self._basis.redundant and len(self._problem.spectrum.targets) == self._basis.columns:
                return self._remarks
            cause = "the lasso has other weights that do just as well"
        else:
            coefficients = counted(self._basis.columns, "coefficient")
            cause = f"the points fix only {len(spectrum.targets):,} of {coefficients}"
        return (
            f"The solution is not unique: {cause}. This is the one with the smallest weights.",
            *self._remarks,
        )

    @property
    def loss_function(self) -> Loss:
        return self._solution.loss if len(self.y) else self.model.loss_function

    @property
    def chosen(self) -> Mapping[str, Any]:
        loss = self.loss_function
        return {"threshold": loss.threshold} if isinstance(loss, HuberLoss) and loss.threshold else {}

    @cached_property
    @quietly
    def sse(self) -> float:
        return self._problem.sse(self._solution.combination) if len(self.y) else np.nan

    @cached_property
    def total_squares(self) -> float:
        """Without an intercept the baseline is zero, not the mean, as in R."""
        spread = self._problem.factor[self._basis.lead :, -1]
        return float(spread @ spread)

    @property
    @quietly
    def degrees_of_freedom(self) -> float:
        if not len(self.y):
            return np.nan
        if self._solution.freedom is not None:
            return float(self._solution.freedom)
        if self._shares is None:
            return sparse_freedom(self._problem, self._intercept_and_weights[1], self._penalty.ridge)
        return float(self._shares.sum())

    @cached_property
    @quietly
    def _shares(self) -> Floats | None:
        """The hat matrix is Σ share · u uᵀ W over the spectrum's curves u."""
        spectrum = self._solution.spectrum
        return None if spectrum is None else spectrum.shares(self._penalty.ridge)

    @property
    def _spectrum(self) -> Spectrum:
        assert self._solution.spectrum is not None
        return self._solution.spectrum

    def _curves(self, factors: Floats, at: Floats) -> Floats:
        """A row for each of the spectrum's curves, times its factor."""
        return (self._spectrum.directions * factors).T @ self._basis.at(at)

    @quietly
    def _squared_lengths(self, factors: Floats, at: Floats) -> Floats:
        lengths = np.empty(len(at))
        for rows in self._basis.blocks(len(at)):
            along = self._curves(factors, at[rows])
            lengths[rows] = np.einsum("ij,ij->j", along, along)
        return finite(lengths)

    @cached_property
    def leverage(self) -> Floats | None:
        if self._shares is None:
            return None
        per_weight = self._squared_lengths(np.sqrt(self._shares), self.x)
        return frozen(np.minimum(weighted(per_weight, self.sample_weight), 1.0))

    @quietly
    def point_weights(self, at: Floats) -> Floats | None:
        if self._shares is None:
            return None
        combination = self._spectrum.directions @ self._curves(self._shares, at[None])[:, 0]
        return finite(weighted(self._basis.combine(combination, self.x), self.sample_weight))

    def _noise(self) -> Noise | None:
        if self._shares is None or not self._solution.unique:
            return None
        return Noise.of(self, len(self.y) - float(self._shares @ (2 - self._shares)))

    @quietly
    def intervals(self, at: Floats) -> Intervals | None:
        if self._shares is None or (noise := self._noise()) is None:
            return None
        assumes = _ASSUMES_PENALISED if self._penalty.strength else _ASSUMES
        return noise.intervals(self.evaluate(at), self._squared_lengths(self._shares, at), assumes, self.sample_weight)

    @quietly
    def posterior(self, at: Floats, noise: float | None = None) -> Posterior | None:
        if not self.model.traits.offers(Capability.POSTERIOR):
            return None
        if noise is not None and not 0 < noise <= LARGEST_VALUE:
            raise InputError(f"noise must be a finite number above 0, not {noise:g}.")
        if not len(self.y):
            return None if noise is None else prior(self._basis, self._penalty.ridge, at, noise)
        belief = RidgePosterior(self._problem, self._penalty.ridge, self.sample_weight)
        noise = noise or (1.0 if self.model.error_bars is ErrorBars.ABSOLUTE else belief.likeliest_noise)
        if not noise:
            return None
        return Posterior(self.evaluate(at), finite(noise * belief.root(at)), noise, belief.log_evidence(noise))

    @property
    @quietly
    def standard_errors(self) -> Floats | None:
        if self._penalty.strength or self._basis.redundant or self._shares is None:
            return None
        if (noise := self._noise()) is None:
            return None
        errors: Floats = np.hypot.reduce(self._reported(self._spectrum.directions), axis=1, initial=0.0)
        return finite(noise.sigma * errors)

    @property
    def why_no_intervals(self) -> str:
        return super().why_no_intervals if self._solution.unique else _DEPENDENT

    @property
    def least_squares(self) -> LeastSquares | str:
        if self.model.loss_function != SQUARED:
            return "they hold for squared error only"
        if self._penalty.strength:
            return "the penalty biases the coefficients towards zero"
        if self._shares is None:
            return "there are no points"
        why = _DEPENDENT if not self._solution.unique else _REDUNDANT if self._basis.redundant else ""
        return LeastSquares(len(self._shares), self._basis.intercept, partial(self._curves, self._shares), why)

    @property
    @quietly
    def standardised_coefficients(self) -> Floats | None:
        values, factors = self.quick_coefficients, self.standardising_factors
        return None if values is None or factors is None else finite(values * factors)

    @property
    @quietly
    def standardising_factors(self) -> Floats | None:
        """Without an intercept the spreads are about zero, as for R²."""
        if not len(self.y) or self._basis.redundant or not self._solution.unique or not self.total_squares > 0:
            return None
        lead, rows = self._basis.lead, self._problem.rows
        centred = rows[lead:, lead:] if (terms := self._terms_in_columns) is None else rows[lead:, lead:] @ terms
        spreads = np.append(np.full(lead, np.nan), np.hypot.reduce(centred, axis=0, initial=0.0))
        return finite(spreads / self.total_squares**0.5)

    @property
    def _terms_in_columns(self) -> Floats | None:
        """What each coefficient multiplies, in the solver's columns and but for a constant; None if it is one."""
        lead, functions = self._basis.lead, self._basis.in_columns
        return None if functions is None else functions[lead:, lead:]

    def _reported(self, combination: Floats) -> Floats:
        """A combination of the columns, in terms of the coefficients."""
        return self._basis.shown(combination)

    @cached_property
    @quietly
    def _intercept_and_weights(self) -> tuple[float, Floats]:
        if not len(self.y):
            return np.nan, np.full(self._basis.size, np.nan)
        intercept, weights = intercept_and_weights(self._problem, self._solution)
        return intercept, frozen(finite(weights) + 0.0)

    @cached_property
    def expansion(self) -> Expansion:
        intercept, weights = self._intercept_and_weights
        basis, names = self._basis, self._basis.names()
        if steps := self._steps("x"):
            names = (*steps, *names[len(steps) :])
        if levels := self.naming.indicators:
            names = (*names[:-levels], *self.naming.inputs[-levels:])
        return Expansion(names, basis.design, weights, intercept if basis.intercept else None, basis.levels)

    @property
    def coefficients(self) -> Floats:
        intercept, weights = self._intercept_and_weights
        return np.append(intercept, weights) if self._basis.intercept else weights.copy()

    def coefficient_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        own = len(input_names) - self._indicators
        names = *self._function_names(input_names[:own]), *input_names[own:]
        return ("Intercept", *names) if self._basis.intercept else names

    def _function_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return self._steps(input_names[0]) or self._expanded.names()

    def _steps(self, name: str) -> tuple[str, ...]:
        edges = self._expanded.step_edges
        return () if edges is None else step_names(name, edges.tolist(), 0 in self.naming.dates)

    @quietly
    def penalty_path(self) -> PenaltyPath | None:
        if not len(self.y) or not self._basis.size:
            return None
        if self.loss_function == SQUARED:
            return path(self._problem, self._penalty)
        from regviz.models.basis.robust.fitting import RobustTask

        return RobustTask.of(self.model, self._basis, self.x, self.y, self.sample_weight).path()

    @property
    def _height(self) -> float:
        """The scale against which an equation's rounding is judged."""
        return float(np.ptp(self.y) or abs(self.y[0]) or 1.0)

    @quietly
    def equation(self, input_names: Sequence[str], output_name: str, digits: int = 17) -> Equation | None:
        if not len(self.y):
            return None
        variables, output, note = plain_names(input_names, output_name)
        intercept, weights = self._intercept_and_weights

        def terms(digits: int) -> list[Term]:
            return [Term(intercept, ""), *self._basis.terms(weights, Notation(variables, digits))]

        return written(output, terms, self._height, digits, [note])

    @quietly
    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        marks = self._basis.landmarks(low, high, (high - low) / max(samples - 1, 1))
        x = np.linspace(low, high, samples)
        jumps = self._basis.jumps[(self._basis.jumps > low) & (self._basis.jumps < high)]
        if not len(marks) and not len(jumps):
            return x, self.evaluate(x[:, None])
        x = at = np.unique(np.concatenate((x, marks[(marks > low) & (marks < high)], jumps)))
        if len(jumps):
            # A jump's first vertex takes its value from just beyond what counts as rounding of the jump.
            before = jumps - 16 * EPSILON * self._basis.jump_scale
            keep = np.searchsorted(before, x) <= np.searchsorted(jumps, x, side="right")
            x = x[keep | np.isin(x, jumps) | (x == low) | (x == high)]
            places = np.searchsorted(x, jumps)
            x, at = np.insert(x, places, jumps), np.insert(x, places, before)
        return x, self.evaluate(at[:, None])
