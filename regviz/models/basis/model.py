"""What the basis models share: the penalty, the intercept, solving and validation."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.fast.cells import Cells
from regviz.models.basis.fast.downdating import Downdater
from regviz.models.basis.fast.nested_qr import nested_errors
from regviz.models.basis.fast.shared_qr import predict_together
from regviz.models.basis.fit import BasisFit
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.functions.indicators import WithIndicators
from regviz.models.basis.overflow import each_quietly, finite, quietly
from regviz.models.basis.solver.penalised import solve
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution
from regviz.models.basis.solver.sparse import SparseSolver
from regviz.models.basis.text import formulas, scripts
from regviz.models.basis.traits import basis_traits
from regviz.models.capabilities import Formula, Script
from regviz.models.loss import LOSSES, Loss, loss_named
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.scaling import STANDARDIZE_HELP, STANDARDIZE_LABEL, ScaledModel
from regviz.models.score import MSE, Scoring, SweptScores
from regviz.models.traits import MOST_INPUTS, Capability, Traits
from regviz.models.weights import Weights, of_rows
from regviz.params import Choice, Flag, Number, Scale, declare
from regviz.text import number
from regviz.work import blocks, steps

if TYPE_CHECKING:
    from regviz.models.basis.robust.fitting import RobustTask

STANDARDIZE = Flag(STANDARDIZE_LABEL, STANDARDIZE_HELP)
_MOST_NESTED = 128


class _Strength(Number):
    @property
    def in_data_units(self) -> bool:
        return False  # its slider follows the data, but a chosen λ carries over to other data


@dataclass(frozen=True)
class BasisModel(ScaledModel):
    """f(x) = b + Σ θⱼ φⱼ(x), minimising Σ L(r) + penalty · (l1_ratio · ‖θ‖₁ + (1 − l1_ratio) · ‖θ‖₂²)."""

    fit_type: ClassVar[type[BasisFit]] = BasisFit
    _most_inputs: ClassVar[int] = MOST_INPUTS

    penalty: float = declare(
        0.0,
        _Strength(
            "Penalty λ",
            "The price of large weights. Raising it calms the curve: more bias, less variance.",
            0,
            slider=lambda model, scale: model.penalty_range(scale),
            log=True,
            flexibility=-1,
        ),
        kw_only=True,
    )
    l1_ratio: float = declare(
        0.0,
        Number(
            "Penalty mix",
            "Ridge shrinks every weight a little. The lasso sets some to exactly zero. The elastic net mixes the two.",
            0,
            1,
            stops={0: "Ridge", 0.5: "Elastic net", 1: "Lasso"},
            when=lambda model, _: model.penalty > 0,
        ),
        kw_only=True,
    )
    intercept: bool = declare(
        True,
        Flag("Intercept", "Add a constant b, which lets the curve move up and down. It is never penalised."),
        kw_only=True,
    )
    loss: str = declare(
        "squared",
        Choice("Loss", "What each residual costs. Under all but the squared loss, an outlier pulls less.", LOSSES),
        kw_only=True,
    )
    threshold: float | None = declare(
        None,
        Number(
            "Threshold δ",
            "A residual up to this size is squared, and a larger one costs in proportion to its size.",
            0,
            above_low=True,
            slider=lambda model, scale: (0.03, 30) if model.error_bars else (scale.height / 256, scale.height * 4),
            log=True,
            when=lambda model, _: model.loss == "huber",
        ),
        kw_only=True,
    )
    quantile: float = declare(
        0.5,
        Number(
            "Quantile τ",
            "The share of the points that the curve is to lie above: 0.5 for the median, 0.9 for nine in ten.",
            0,
            1,
            above_low=True,
            below_high=True,
            slider=(0.01, 0.99),
            when=lambda model, _: model.loss == "quantile",
        ),
        kw_only=True,
    )

    indicators: int = field(default=0, kw_only=True, repr=False)  # the last inputs, which enter linearly

    @abstractmethod
    def basis(self, x: Floats) -> Basis:
        """The functions of a resolved model, ready to be fitted at its own inputs x."""

    def whole_basis(self, x: Floats) -> Basis:
        expanded = self.basis(self.own_inputs(x))
        return WithIndicators(expanded, self.indicators) if self.indicators else expanded

    def with_indicators(self, count: int) -> Self:
        return self if count == self.indicators else replace(self, indicators=count)

    def own_inputs(self, x: Floats) -> Floats:
        return x[:, : -self.indicators] if self.indicators else x

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _definition(self, inputs: int) -> tuple[Formula, ...]: ...

    @abstractmethod
    def _features(self, inputs: int) -> Script | None:
        """The body of a function of X that returns Φ; None if there are no functions."""

    def _remarks(self) -> tuple[str, ...]:
        return ()

    @property
    def traits(self) -> Traits:
        penalty = self.penalty_term
        return basis_traits(
            self._most_inputs,
            squared=self.loss == "squared",
            chooses=self.loss == "huber" and self.threshold is None,
            lasso=penalty.pull > 0,
            ridge=penalty.ridge > 0,
            sums_to_intercept=self._sums_to_intercept,
            slow_to_score=self._slow_to_score,
        )

    @property
    def _slow_to_score(self) -> bool:
        return False

    @property
    def _sums_to_intercept(self) -> bool:
        """Whether the functions do, so that no data can fix their separate weights."""
        return False

    @property
    def centres_inputs(self) -> bool:
        return self.intercept

    @property
    def loss_function(self) -> Loss:
        return loss_named(self.loss, self.threshold, self.quantile)

    @property
    def penalty_term(self) -> Penalty:
        return Penalty(self.penalty, self.l1_ratio)

    @property
    def strength_parameter(self) -> str:
        return "penalty"

    def penalty_range(self, scale: Scale) -> tuple[float, float]:
        """SSE is a sum, so the λ that flattens the curve grows with the number of points."""
        return 1e-6, 10.0 ** math.ceil(math.log10(100 * max(scale.n, 10)))

    def function_count(self, inputs: int) -> int:
        return self.whole_basis(np.empty((0, inputs))).size

    @quietly
    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> BasisFit:
        if len(y) and self.loss != "squared":
            problem, solution = self._robust(x, y, weights).solved()
        else:
            problem = Problem.of(self.whole_basis(x), x, y, weights)
            solution = solve(problem, self.penalty_term) if len(y) else Solution.undefined(problem.basis)
        return self.fit_type(self, problem, solution, x, y, weights, self._remarks())

    def _robust(self, x: Floats, y: Floats, weights: Weights) -> "RobustTask":
        from regviz.models.basis.robust.fitting import RobustTask

        return RobustTask.of(self, self.whole_basis(x), x, y, weights)

    def stages(self, x: Floats, y: Floats, weights: Weights = None) -> Iterator[BasisFit] | None:
        """Only the lasso and the elastic net search. Least squares and ridge get there in one move."""
        if not len(y) or not self.traits.offers(Capability.STAGES):
            return None
        with np.errstate(all="ignore"):
            problem = Problem.of(self.whole_basis(x), x, y, weights)
        solutions = each_quietly(SparseSolver(problem).stages(self.penalty_term))
        return (self.fit_type(self, problem, solution, x, y, weights, self._remarks()) for solution in solutions)

    def describe(self) -> str:
        parts = [self._title()]
        if self.loss != "squared":
            parts.append(self.loss_function.describe())
        if self.penalty:
            kind = {0.0: "ridge", 1.0: "lasso"}.get(self.l1_ratio, "elastic net")
            parts.append(f"{kind} λ = {number(self.penalty)}")
            if 0 < self.l1_ratio < 1:
                parts.append(f"mix {number(self.l1_ratio)}")
        return ", ".join(parts if self.intercept else [*parts, "no intercept"])

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        scaling = (formulas.z_scores(self.intercept),) if self.wants_scaling else ()
        fitting = formulas.fitting(self.loss_function, self.penalty_term, self.intercept)
        return *self._definition(inputs), *scaling, *fitting

    @property
    def _variable(self) -> str:
        return "z" if self.wants_scaling else "x"

    def script(self, inputs: int) -> Script:
        own = inputs - self.indicators
        features = self._features(own)
        if self.indicators:
            return scripts.script(self, scripts.beside_indicators(features, own), self.intercept)
        if features is None:
            return scripts.script(self.unpenalised(), Script("return np.empty((len(X), 0))"), self.intercept)
        return scripts.script(self, features, self.intercept, self._script_opening(inputs))

    def _script_opening(self, inputs: int) -> str:
        return ""

    def _scaling_code(self) -> str:
        if self.scaling is None:
            return ""
        return f"X = (X - {scripts.array(self.scaling.centre)}) / {scripts.array(self.scaling.spread)}\n"

    def _spreads(self, inputs: int) -> Floats:
        """The length, in the data's units, of one unit of width along each input."""
        return np.ones(inputs) if self.scaling is None else np.array(self.scaling.spread)

    # Shortcuts.

    def _sums_of_squares(self, scoring: Scoring) -> bool:
        """Whether QR factors, which keep nothing else, can give the scores."""
        return self.loss == "squared" and scoring.score == MSE

    def _downdater(self, scoring: Scoring, cells: Cells | None = None) -> Downdater:
        return Downdater(self, scoring.x, scoring.y, scoring.partition, scoring.weights, cells)

    @quietly
    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        if self.loss == "squared":
            return Downdater(self, x, y, partition, weights).held_out(self.penalty_term)
        predictions, doubtful = self._robust(x, y, weights).held_out(partition)
        for fold in steps(doubtful.tolist()):
            train, test = partition.training(fold), partition.held_out(fold)
            predictions[test] = self.solve(x[train], y[train], of_rows(weights, train)).evaluate(x[test])
        return finite(predictions)

    @quietly
    def _fast_fold_scores(self, scoring: Scoring) -> Floats | None:
        return self._downdater(scoring).errors([self.penalty_term])[1][0] if self._sums_of_squares(scoring) else None

    @quietly
    def _fast_sweep(self, name: str, values: Sequence[Any], scoring: Scoring) -> SweptScores | None:
        if name == "loss" or not self._sums_of_squares(scoring):
            return None
        if name in ("penalty", "l1_ratio"):  # one factorisation serves them all
            penalties = [Penalty(v, self.l1_ratio) if name == "penalty" else Penalty(self.penalty, v) for v in values]
            return self.resolved(scoring.x)._downdater(scoring).errors(penalties)
        sizes = None if self.penalty or self.indicators else self._nested_sizes(name, values, scoring.x.shape[1])
        if sizes is None:
            return self._sweep_each(name, values, scoring)
        highest = self.with_value(name, max(values)).resolved(scoring.x)  # refuse before any work
        widths = np.array(sizes) + self.intercept
        # With more weights than points the fits do not nest, and with very many there are quicker ways.
        done = widths <= min(scoring.partition.training_sizes.min(), _MOST_NESTED)
        train, folds = np.empty(len(values)), np.empty((len(values), scoring.partition.count))
        if len(nested := np.flatnonzero(done)):
            highest = highest if done.all() else highest.with_value(name, max(compress(values, done)))
            *found, done[nested] = nested_errors(highest._downdater(scoring), widths[nested])
            if done.all():
                return found[0], found[1]
            train[nested], folds[nested] = found
        train[~done], folds[~done] = self._sweep_each(name, list(compress(values, ~done)), scoring)
        return train, folds

    def _nested_sizes(self, name: str, values: Sequence[Any], inputs: int) -> list[int] | None:
        """The number of functions at each value, if raising this parameter only appends more."""
        return None

    def _sweep_each(self, name: str, values: Sequence[Any], scoring: Scoring) -> SweptScores:
        models = [self.with_value(name, value).resolved(scoring.x) for value in values]  # refuse before any work
        train, folds = np.empty(len(values)), np.empty((len(values), scoring.partition.count))
        cells = Cells.shared_by(models, scoring)
        for rows in blocks(len(values), 1):
            model = models.pop(0)  # its basis can be large, and goes with it
            train[rows], folds[rows] = model._downdater(scoring, cells).errors([model.penalty_term])
        return train, folds

    @quietly
    def _fast_predict_each(self, x: Floats, outputs: Floats, at: Floats, weights: Weights) -> Floats | None:
        if self.loss != "squared" or len(outputs) <= 2:
            return None
        return predict_together(self.whole_basis(x), self.penalty_term, x, outputs, at, weights)
