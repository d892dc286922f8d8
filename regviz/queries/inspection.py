"""Looking inside a fit: its basis, its weights on the points, its coefficients and its diagnostics."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Equation, Expansion, Handles, Intervals, PenaltyPath
from regviz.models.loss import Loss
from regviz.queries.fits import Fitted, OnData, Polyline
from regviz.queries.parameters import Deepest, formula_by_hand, settable
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene.starts import has_parameters
from regviz.validation.scores import shown_fit
from regviz.work import blocks

MOST_FUNCTIONS_DRAWN = 128
_EQUATION_DIGITS = 4


@dataclass(frozen=True, eq=False)
class BasisCurves:
    positions: Floats
    functions: Floats  # (len(positions), up to MOST_FUNCTIONS_DRAWN)
    total: Floats
    expansion: Expansion
    handles: Handles | None

    def weighted(self) -> Floats:
        with np.errstate(all="ignore"):
            return self.functions * self.expansion.weights[: self.functions.shape[1]]


@dataclass(frozen=True)
class BasisShown(OnData, Query[BasisCurves | None]):
    """The basis functions along a line; None for a model that has none."""

    line: Transect

    def run(self, ask: Ask) -> BasisCurves | None:
        fit = self.fit(ask)
        if (expansion := fit.expansion) is None:
            return None
        positions, at = self.line.defined(self.line.positions(480), self.data)
        with np.errstate(all="ignore"):
            functions = expansion.design(at)[:, :MOST_FUNCTIONS_DRAWN].copy()
        handles = None if self.data.inputs[self.line.axis].levels else self.handles(ask)
        return BasisCurves(positions, functions, fit.evaluate(at), expansion, handles)


@dataclass(frozen=True, eq=False)
class Explanation:
    prediction: float
    weights: Floats | None  # on each point; None where the fit is not linear in y
    local_curve: Polyline | None


@dataclass(frozen=True)
class Explained(OnData, Query[Explanation]):
    """Why the prediction at one place is what it is."""

    at: tuple[float, ...]
    line: Transect

    def run(self, ask: Ask) -> Explanation:
        self.require_points()
        fit, at = self.fit(ask), self.data.inputs_at(np.array([self.at]))[0]
        if np.isnan(at).any():
            raise InputError("An input has no value there.")
        positions, along = self.line.defined(self.line.positions(200), self.data)
        local = fit.local_fit(at, along)
        weights = fit.point_weights(at)
        return Explanation(
            float(fit.evaluate(at[None])[0]),
            None if weights is None else self.data.spread(weights, 0.0),
            None if local is None else (positions, local),
        )


@dataclass(frozen=True)
class WithPoint(OnData, Query[Polyline]):
    """The curve there would be with one more point."""

    row: tuple[float, ...]
    line: Transect

    def run(self, ask: Ask) -> Polyline:
        return self.line.trace(shown_fit(self.model, self.data.with_point(self.row)), self.data)


@dataclass(frozen=True)
class Banded(OnData, Query[tuple[Floats, Intervals]]):
    """Positions, and the intervals there."""

    line: Transect

    def run(self, ask: Ask) -> tuple[Floats, Intervals]:
        fit, (positions, at) = self.fit(ask), self.line.defined(self.line.positions(240), self.data)
        if (bands := fit.intervals(at)) is None:
            raise InputError("Bands are not defined for this fit.")
        return positions, bands


@dataclass(frozen=True, eq=False)
class CoefficientReport:
    names: tuple[str, ...]
    values: Floats | None
    standard_errors: Floats | None
    expansion: Expansion | None
    r2: float
    rmse: float
    degrees_of_freedom: float


@dataclass(frozen=True)
class Coefficients(OnData, Query[CoefficientReport]):
    def run(self, ask: Ask) -> CoefficientReport:
        self.require_points()
        fit = self.fit(ask)
        return CoefficientReport(
            fit.coefficient_names(self.data.input_names),
            fit.quick_coefficients,
            fit.standard_errors,
            fit.expansion,
            fit.r2,
            fit.train_mse**0.5,
            fit.degrees_of_freedom,
        )


@dataclass(frozen=True)
class PathOfWeights(OnData, Query[PenaltyPath]):
    batch = True

    def run(self, ask: Ask) -> PenaltyPath:
        self.require_points(2)
        if (path := self.fit(ask).penalty_path()) is None:
            raise InputError("This fit has no weights for a penalty to shrink.")
        return path


@dataclass(frozen=True, eq=False)
class Writing:
    equation: Equation | None
    design_names: tuple[str, ...]
    design_rows: Floats  # the first rows of Φ, with the column of ones


@dataclass(frozen=True)
class WrittenOut(OnData, Query[Writing]):
    def run(self, ask: Ask) -> Writing:
        fit = self.fit(ask)
        equation = fit.equation(self.data.input_names, self.data.output.name, _EQUATION_DIGITS)
        if (expansion := fit.expansion) is None or not self.data.n:
            return Writing(equation, (), np.empty((0, 0)))
        names, rows = expansion.names, expansion.design(fit.x[:4])
        if expansion.intercept is not None:
            names, rows = ("1", *names), np.column_stack((np.ones(len(rows)), rows))
        return Writing(equation, names, rows)


def best_weights(fit: Fit) -> tuple[float, ...]:
    """The fit's own intercept (0 if it has none) and weights, laid out as a fit by hand is."""
    if fit.parameters is not None:
        return tuple(settable(fit).values.tolist())
    if (expansion := fit.expansion) is None:
        raise InputError("Only a model with weights can be fitted by hand.")
    return tuple(np.nan_to_num([expansion.intercept or 0.0, *expansion.weights]).tolist())


def predict_by_hand(expansion: Expansion, hand: tuple[float, ...], at: Floats) -> Floats:
    """b + Φθ. Weights that the basis has gained since are 0, and those that it has lost are ignored."""
    weights = np.zeros(len(expansion.weights))
    given = hand[1 : len(weights) + 1]
    weights[: len(given)] = given
    predictions = np.full(len(at), hand[0] if hand and expansion.intercept is not None else 0.0, float)
    with np.errstate(all="ignore"):
        for rows in blocks(len(at), 8192):
            predictions[rows] += expansion.design(at[rows]) @ weights
    return predictions


@dataclass(frozen=True, eq=False)
class HandFit:
    curve: Polyline
    fitted: Floats
    total: float  # Σ w L(r)
    least: float  # that any weights can reach: without a penalty
    loss: Loss
    expansion: Expansion | None  # None for a formula, whose parameters are what is set
    best: tuple[float, ...]


@dataclass(frozen=True)
class ByHand(OnData, Query[HandFit]):
    hand: tuple[float, ...]
    line: Transect

    def run(self, ask: Ask) -> HandFit:
        self.require_points()
        if has_parameters(self.model):
            return self._of_formula(ask(Deepest(self.model, self.data)))
        fit = ask(Fitted(self.model.unpenalised(), self.data))
        best = best_weights(fit)
        assert fit.expansion is not None
        positions = self.line.positions()
        fitted = predict_by_hand(fit.expansion, self.hand, fit.x)
        curve = predict_by_hand(fit.expansion, self.hand, self.line.inputs(positions, self.data))
        with np.errstate(all="ignore"):
            total = float(fit.costs(fit.y - fitted).sum())
        heights = self.data.spread(fitted)
        return HandFit((positions, curve), heights, total, fit.total_loss, fit.loss_function, fit.expansion, best)

    @np.errstate(all="ignore")
    def _of_formula(self, fit: Fit) -> HandFit:
        positions, fitted = self.line.positions(), formula_by_hand(fit, self.hand, fit.x)
        curve = positions, formula_by_hand(fit, self.hand, self.line.inputs(positions, self.data))
        total, heights = float(fit.costs(fit.y - fitted).sum()), self.data.spread(fitted)
        return HandFit(curve, heights, total, fit.total_loss, fit.loss_function, None, best_weights(fit))
