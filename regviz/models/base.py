"""What every model and every fit is.

Public methods check their arguments. The others take clean arrays: x is (n, d), y is (n,), and the points'
weights are positive or None.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats, as_inputs, as_number, as_sample, column_names, frame_columns, frozen
from regviz.errors import InputError
from regviz.models.capabilities import (
    Bending,
    Branch,
    Equation,
    Expansion,
    Formula,
    Handles,
    Intervals,
    LeastSquares,
    Parameters,
    PartialEffects,
    Parts,
    PenaltyPath,
    Posterior,
    PriorCovariance,
    Script,
)
from regviz.models.loss import SQUARED, Loss
from regviz.models.naming import Naming
from regviz.models.partition import Partition
from regviz.models.penalty import NO_PENALTY, Penalty
from regviz.models.score import MSE, Score, Scoring, SweptScores
from regviz.models.traits import MOST_INPUTS, Traits
from regviz.models.weights import ErrorBars, Weights, as_weights, of_rows, total_weight, weighted, without_zeros
from regviz.params import Declared, Scale
from regviz.text import counted
from regviz.work import steps

if TYPE_CHECKING:
    from regviz.models.inference.calibration import Calibration
    from regviz.models.inference.diagnostics import Diagnostics
    from regviz.models.inference.estimates import DateSlope, Inference
    from regviz.models.inference.predictions import Predictions
    from regviz.models.inference.summary import Summary


@dataclass(frozen=True)
class Model(Declared, ABC):
    """A frozen recipe. `fit` returns a separate, immutable Fit."""

    reads_names: ClassVar[bool] = False  # its settings call the inputs by name, so it needs `with_naming`

    error_bars: ErrorBars | None = field(default=None, kw_only=True, repr=False)  # if that is what the weights are

    @property
    @abstractmethod
    def traits(self) -> Traits:
        """What the model takes and offers. Where no setting changes that, a class attribute will do."""

    def fit(self, x: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> "Fit":
        """Fit to x, of shape (n,) or (n, d), and y. With no points every prediction is NaN.

        A row of weight zero is left out altogether, as if it had not been given.
        """
        inputs, outputs = as_sample(x, y)
        inputs, outputs, weights = without_zeros(inputs, outputs, as_weights(sample_weight, len(outputs)))
        self.check_takes(weights)
        naming = Naming.of(x, y, inputs.shape[1])
        fit = self.with_naming(naming).resolved(inputs).solve(inputs, outputs, weights)
        fit.input_names, fit.naming = column_names(x), naming
        return fit

    def check_takes(self, weights: Weights) -> None:
        if weights is not None and not self.traits.takes_weights:
            raise InputError(f"{self.describe()} takes no weights.")

    def resolve(self, x: ArrayLike) -> Self:
        """The model with its centres, knots, widths and scaling fixed from x, as every fold uses them."""
        inputs = as_inputs(x)
        return self.with_naming(Naming.of(x, (), inputs.shape[1])).resolved(inputs)

    def resolved(self, x: Floats) -> Self:
        """`resolve` for a clean array. A model that is already resolved stays as it is."""
        if x.shape[1] > MOST_INPUTS:
            raise InputError(f"The data has {x.shape[1]:,} inputs; the most that regviz fits is {MOST_INPUTS}.")
        if not (inputs := (x := self.own_inputs(x)).shape[1]):
            raise InputError(f"{self.describe()} needs an input that is a number. For categories alone, use a line.")
        if inputs > 1 and inputs > (most := self.traits.most_inputs):
            limit = "one input only" if most == 1 else f"at most {most} inputs"
            raise InputError(f"{self.describe()} takes {limit}, and the data has {inputs}.")
        return self._fixed_from(x)

    def with_indicators(self, count: int) -> Self:
        """For an x whose last columns are a category's indicators. By default they are inputs like any other."""
        return self

    def with_naming(self, naming: Naming) -> Self:
        return self

    def started_from(self, x: Floats, y: Floats, weights: Weights) -> Self:
        """This resolved model, for parts of these points. One that searches then starts from its fit to them all."""
        return self

    def with_error_bars(self, error_bars: ErrorBars | None) -> Self:
        return self if error_bars is self.error_bars else replace(self, error_bars=error_bars)

    def own_inputs(self, x: Floats) -> Floats:
        """The columns of x that its parameters speak of: those that it expands, or measures distance by."""
        return x

    def _fixed_from(self, x: Floats) -> Self:
        return self

    def unresolved(self) -> Self:
        """The declared parameters alone, without the scaling and ranges that `resolve` adds."""
        return type(self)(**self.values())

    @abstractmethod
    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> "Fit":
        """Fit a resolved model."""

    def stages(self, x: Floats, y: Floats, weights: Weights = None) -> "Iterator[Fit] | None":
        """How `solve` gets there: its starting fit, then the fit after each step, ending with its own.

        A stage is worked out only when it is asked for, so a caller can show it, score it, or stop.
        """
        return None

    @property
    def stage_parameter(self) -> str | None:
        """The parameter, if any, whose smaller values give the earlier stages. One search then sweeps it."""
        return None

    def last_stage(self, x: Floats, y: Floats, weights: Weights = None) -> int:
        """The number of the last of a resolved model's stages. One that knows it need not search."""
        return self.traits.first_stage + max(sum(1 for _ in self.stages(x, y, weights) or ()) - 1, 0)

    def at_stage(self, stage: int) -> "Model":
        """The model whose fit is this one's at a stage. One that has a setting for that can give itself."""
        from regviz.models.stopped import Stopped

        return Stopped(self, max(stage, self.traits.first_stage))

    @abstractmethod
    def describe(self) -> str:
        """A short title with the settings that matter: "Polynomial, degree 3, ridge λ = 0.1"."""

    @abstractmethod
    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        """The definition first, then whatever objective, solution and conventions apply."""

    @abstractmethod
    def script(self, inputs: int) -> Script:
        """Short code that does what this resolved model does, without regviz."""

    @property
    def loss_function(self) -> Loss:
        """What the fit minimises, apart from any penalty."""
        return SQUARED

    @property
    def penalty_term(self) -> Penalty:
        """What the fit adds to its loss for large weights."""
        return NO_PENALTY

    @property
    def is_penalised(self) -> bool:
        """True also of a penalty whose strength is left to the fit."""
        return bool(self.penalty_term.strength)

    @property
    def strength_parameter(self) -> str | None:
        """The parameter that is the penalty's strength λ, if the model can have a penalty."""
        return None

    def with_strength(self, strength: float) -> Self:
        if self.strength_parameter is None:
            raise InputError(f"{self.describe()} has no penalty.")
        return self.with_value(self.strength_parameter, strength)

    def unpenalised(self) -> Self:
        return self if self.strength_parameter is None else self.with_strength(0)

    def function_count(self, inputs: int) -> int:
        """How many basis functions this resolved model has."""
        return 0

    @property
    def complexity(self) -> str | None:
        """The parameter that a complexity curve varies unless told otherwise."""
        return None

    def scale(self, x: Floats) -> Scale:
        """What the slider ranges need to know of x."""
        return Scale(len(x), self.own_inputs(x).shape[1])

    def handles(self, inputs: int) -> Handles | None:
        """The centres or knots of a resolved model."""
        return None

    def with_handles(self, handles: Handles, x: Floats) -> Self:
        """This model, still unresolved, with its centres or knots (and their widths, if given) replaced."""
        raise InputError(f"{self.describe()} has no centres or knots.")

    def with_split(self, node: int, split: tuple[int, float] | None) -> Self:
        """With a node's input and threshold set by hand or, given None, with the best splits from that node down."""
        raise InputError(f"{self.describe()} has no splits to place.")

    # Many fits of one model. Each method here is defined by plain refitting, and first asks a shortcut below.

    def refit_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights = None) -> Floats:
        """Each point's prediction by the fit that left its fold out; NaN where it is never held out."""
        predictions = np.full(len(y), np.nan)
        for fold in steps(range(partition.count)):
            train, test = partition.training(fold), partition.held_out(fold)
            predictions[test] = self.solve(x[train], y[train], of_rows(weights, train)).evaluate(x[test])
        return predictions

    def held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights = None) -> Floats:
        """`refit_held_out` by the quickest way. The model must be resolved."""
        trains = partition.count and partition.sizes.max() < len(y)
        if trains and (fast := self._fast_held_out(x, y, partition, weights)) is not None:
            return fast
        return self.refit_held_out(x, y, partition, weights)

    def fold_scores(
        self, x: Floats, y: Floats, partition: Partition, score: Score = MSE, weights: Weights = None
    ) -> Floats:
        """Each fold's score on its held-out points. The model must be resolved."""
        if (fast := self._fast_fold_scores(Scoring(x, y, partition, score, weights))) is not None:
            return fast
        return score.by_fold(y - self.held_out(x, y, partition, weights), partition, weights)

    def sweep_scores(
        self,
        name: str,
        values: Sequence[Any],
        x: Floats,
        y: Floats,
        partition: Partition,
        score: Score = MSE,
        weights: Weights = None,
    ) -> SweptScores:
        """The scores of this unresolved model at each checked value of one parameter."""
        if (fast := self._fast_sweep(name, values, Scoring(x, y, partition, score, weights))) is not None:
            return fast
        train, folds = np.empty(len(values)), np.empty((len(values), partition.count))
        for index in steps(range(len(values))):
            model = self.with_value(name, values[index]).resolved(x)
            train[index] = model.solve(x, y, weights).train_score(score)
            folds[index] = model.fold_scores(x, y, partition, score, weights)
        return train, folds

    def predict_each(self, x: Floats, outputs: Floats, at: Floats, weights: Weights = None) -> Floats:
        """Predictions (samples, m) of this resolved model, fitted at x to each row of `outputs` in turn."""
        if (fast := self._fast_predict_each(x, outputs, at, weights)) is not None:
            return fast
        return np.array([self.solve(x, outputs[row], weights).evaluate(at) for row in steps(range(len(outputs)))])

    def predict_at_stages(self, stages: Sequence[int], x: Floats, y: Floats, at: Floats, weights: Weights) -> Floats:
        """Predictions (stages, m) of this resolved model, stopped at each of some stages."""
        return np.array([self.at_stage(stage).solve(x, y, weights).evaluate(at) for stage in steps(stages)])

    def fold_notes(self, x: Floats, partition: Partition) -> tuple[str, ...]:
        """What to say of the folds' fits, such as k exceeding a training set. Must be cheap."""
        return ()

    @property
    def why_undefined(self) -> str:
        """Completes "Some held-out points have no prediction: …"."""
        return "the prediction there is too large to hold"

    # Shortcuts, which no model needs. Each gives the numbers of the method it is named after, or None to decline.

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        return None

    def _fast_fold_scores(self, scoring: Scoring) -> Floats | None:
        return None

    def _fast_sweep(self, name: str, values: Sequence[Any], scoring: Scoring) -> SweptScores | None:
        return None

    def fast_stage_scores(self, scoring: Scoring) -> Floats | None:
        """Each fold's score at each stage, (folds, stages). The definition is in `validation/stages.py`."""
        return None

    def _fast_predict_each(self, x: Floats, outputs: Floats, at: Floats, weights: Weights) -> Floats | None:
        return None


class Fit(ABC):
    """A model fitted to points. What is undefined is NaN; a capability that its model does not declare is None."""

    def __init__(self, model: Model, x: Floats, y: Floats, weights: Weights = None) -> None:
        self.model, self.x, self.y, self.sample_weight = model, x, y, weights
        self.input_names: list[str] = []  # if x was a data frame

    @cached_property
    def naming(self) -> Naming:
        """Whoever makes the fit sets this at once, if they know better."""
        return Naming.plain(self.x.shape[1])

    def __repr__(self) -> str:
        from regviz.models.inference.summary import one_line

        return f"<Fit: {one_line(self)}>"

    def predict(self, x: ArrayLike) -> Floats:
        """Predictions at x, of shape (m,) or (m, d). With several inputs, (d,) is one point.

        If both this x and the fitted one are data frames, columns are matched by name.
        """
        return self.evaluate(self._checked(x))

    def _checked(self, x: ArrayLike) -> Floats:
        names = column_names(x) if hasattr(x, "columns") and self.input_names else []
        if names != self.input_names and len(names) > 1:
            if missing := [name for name in self.input_names if name not in names]:
                raise InputError(f"x has no column '{missing[0]}'. The fit needs {', '.join(self.input_names)}.")
            columns = frame_columns(x)
            x = np.hstack([as_inputs(columns[names.index(name)]) for name in self.input_names])
        at, inputs = as_inputs(x), self.x.shape[1]
        if inputs > 1 and np.shape(x) in ((inputs,), (0,)):
            at = at.reshape(-1, inputs)
        if at.shape[1] != inputs:
            raise InputError(f"The fit has {counted(inputs, 'input')}, but x has {at.shape[1]}.")
        return at

    @abstractmethod
    def evaluate(self, at: Floats) -> Floats:
        """`predict` for a clean (m, d) array."""

    @property
    def notes(self) -> tuple[str, ...]:
        """Plain sentences on what is unusual, such as a solution that is not unique."""
        return ()

    @property
    def chosen(self) -> Mapping[str, Any]:
        """The values in force of parameters that `resolve` leaves open, such as those chosen from y."""
        return {}

    @cached_property
    def fitted(self) -> Floats:
        return frozen(self.evaluate(self.x))

    @cached_property
    def residuals(self) -> Floats:
        return frozen(self.y - self.fitted)

    @property
    def weighted_residuals(self) -> Floats:
        """r √w, which all have one variance."""
        return self.residuals if self.sample_weight is None else self.residuals * np.sqrt(self.sample_weight)

    @cached_property
    def sse(self) -> float:
        """Σ w r²."""
        return float(weighted(self.residuals, self.sample_weight) @ self.residuals) if len(self.y) else np.nan

    @property
    def train_mse(self) -> float:
        return self.train_score(MSE)

    def train_score(self, score: Score) -> float:
        if score == MSE and len(self.y):  # a fit may know its SSE without working out the residuals
            mean = self.sse / total_weight(self.sample_weight, len(self.y))
        else:
            mean = score.mean(self.residuals, self.sample_weight)
        return float(score.without_rounding(np.array(mean), self.y))

    @property
    def loss_function(self) -> Loss:
        """The model's, with any setting that was left to the points."""
        return self.model.loss_function

    def costs(self, residuals: Floats) -> Floats:
        """What each point adds to the loss, for residuals along the last axis: w L(r), or with error bars L(r/σ)."""
        if self.model.error_bars is None or self.sample_weight is None:
            return weighted(self.loss_function.of(residuals), self.sample_weight)
        return self.loss_function.of(residuals * np.sqrt(self.sample_weight))

    @cached_property
    def total_loss(self) -> float:
        return self.sse if self.loss_function == SQUARED or not len(self.y) else float(self.costs(self.residuals).sum())

    @property
    def reduced_chi_squared(self) -> float:
        """Σ (r/σ)² for each residual degree of freedom. It is about 1 if the curve and the error bars are right."""
        if self.model.error_bars is None or not (freedom := len(self.y) - self.degrees_of_freedom) > 1e-6:
            return np.nan
        return self.sse / freedom

    @property
    def penalty_term(self) -> Penalty:
        """The model's, unless the fit chose its own."""
        return self.model.penalty_term

    @property
    def objective(self) -> float:
        """What was minimised: the total loss, plus the penalty on the expansion's weights."""
        total = self.costs(self.residuals).sum() if len(self.y) else np.nan
        if (penalty := self.penalty_term).strength and self.expansion is not None:
            total += penalty.of(self.expansion.weights).sum()
        return float(total)

    @cached_property
    def total_squares(self) -> float:
        """The SSE of the baseline that R² compares with."""
        if not len(self.y):
            return 0.0
        deviations = self.y - self.y[0]  # exactly zero for constant y, where y − mean is not
        deviations -= np.average(deviations, weights=self.sample_weight)
        return float(weighted(deviations, self.sample_weight) @ deviations)

    @property
    def r2(self) -> float:
        return 1 - self.sse / self.total_squares if self.total_squares > 0 else np.nan

    @property
    def degrees_of_freedom(self) -> float:
        """Effective degrees of freedom: the sum of the leverages."""
        return np.nan if self.leverage is None or not len(self.y) else float(self.leverage.sum())

    @property
    def leverage(self) -> Floats | None:
        """Each point's weight in its own prediction."""
        return None

    def point_weights(self, at: Floats) -> Floats | None:
        """The weights w (n,) with f(at) = w @ y, for one point `at` (d,). NaN where f is undefined."""
        return None

    def local_fit(self, at: Floats, along: Floats) -> Floats | None:
        """The polynomial fitted around the point `at` (d,), evaluated at `along` (m, d)."""
        return None

    @property
    def bending(self) -> Bending | None:
        return None

    @property
    def partial_effects(self) -> PartialEffects | None:
        return None

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        """The curve of a one-input fit as a polyline from low to high, with NaN for gaps.

        Overrides add exact corners, and draw a jump as two vertices at the same x.
        """
        x = np.linspace(low, high, samples)
        return x, self.evaluate(x[:, None])

    def jumps(self, index: int) -> Floats | None:
        """For a fit that is flat between jumps, where along one input they may lie."""
        return None

    @property
    def root(self) -> Branch | None:
        """Of a fit that is one tree."""
        return None

    @property
    def parts(self) -> Parts | None:
        """Of a fit that is made of many trees."""
        return None

    @property
    def expansion(self) -> Expansion | None:
        return None

    @property
    def parameters(self) -> Parameters | None:
        return None

    @property
    def coefficients(self) -> Floats | None:
        """The intercept, if there is one, then the weights; in the user's units for lines and polynomials."""
        return None

    @property
    def quick_coefficients(self) -> Floats | None:
        """The same without any work on their last digits, for what is shown rounded."""
        return self.coefficients

    def coefficient_names(self, input_names: Sequence[str]) -> tuple[str, ...]:
        return ()

    @property
    def terms(self) -> tuple[str, ...]:
        """The name of each coefficient."""
        return self.coefficient_names(self.naming.inputs)

    def coefficient_notes(self, digits: int) -> tuple[str, ...]:
        """What a reader of the coefficients must be told, such as that they cancel."""
        return ()

    def slope_place(self, index: int) -> int | None:
        """Which coefficient is the slope along this input, if the fit is straight along it."""
        return None

    @property
    def standardising_factors(self) -> Floats | None:
        """The SD of each coefficient's term over the SD of y; NaN for the intercept."""
        return None

    @property
    def standardised_coefficients(self) -> Floats | None:
        """Each coefficient times the SD of its term over the SD of y; NaN for the intercept."""
        return None

    @property
    def least_squares(self) -> LeastSquares | str:
        """If the fit is not least squares on fixed curves, a clause that completes "There are no tests, as …"."""
        return "this model is not a least squares fit of fixed coefficients"

    @property
    def why_no_intervals(self) -> str:
        """Completes "There are no intervals, as …", for a model that offers them."""
        return "the curve follows its points too closely to leave any noise to measure"

    @property
    def standard_errors(self) -> Floats | None:
        """One per coefficient, where they are valid."""
        return None

    def intervals(self, at: Floats) -> Intervals | None:
        return None

    def posterior(self, at: Floats, noise: float | None = None) -> Posterior | None:
        """Given the noise's positive σ, or else at the σ with the most evidence. With no points, the prior."""
        return None

    @property
    def log_evidence(self) -> float | None:
        """The log marginal likelihood of y, for a fit that has a posterior."""
        return None if (belief := self.posterior(self.x[:1])) is None else belief.log_evidence

    @property
    def prior_covariance(self) -> PriorCovariance | None:
        return None

    def equation(self, input_names: Sequence[str], output_name: str, digits: int = 17) -> Equation | None:
        """At least `digits` significant digits, and more where fewer would not reproduce the curve."""
        return None

    def penalty_path(self) -> PenaltyPath | None:
        """The weights against λ, at this model's mix of penalties."""
        return None

    # What follows from the members above. It is imported on first use, so that a plain fit pays nothing for it.

    def summary(self) -> "Summary":
        """The coefficients with their tests, and how well the whole fits, as text."""
        from regviz.models.inference.summary import summarised

        return summarised(self)

    @cached_property
    def inference(self) -> "Inference":
        from regviz.models.inference.estimates import inferred

        return inferred(self)

    @property
    def date_slopes(self) -> "tuple[DateSlope, ...]":
        from regviz.models.inference.estimates import date_slopes

        return date_slopes(self)

    @property
    def diagnostics(self) -> "Diagnostics":
        from regviz.models.inference.diagnostics import diagnosed

        return diagnosed(self)

    def predict_intervals(self, x: ArrayLike) -> "Predictions":
        """`predict`, with 95% intervals and whether each row is an extrapolation."""
        from regviz.models.inference.predictions import predicted

        return predicted(self, self._checked(x))

    def calibrate(self, y: float) -> "Calibration":
        """Every x in the range of the points at which a fit to one input gives y."""
        from regviz.models.inference.calibration import calibrated

        return calibrated(self, as_number(y, "y"))
