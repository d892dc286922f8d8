"""What the basis models share: the penalty, the intercept, solving and validation."""

import math
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.fast.coverage import covered
from regviz.models.basis.fast.downdating import Downdater
from regviz.models.basis.fast.shared_qr import predict_together
from regviz.models.basis.fit import BasisFit
from regviz.models.basis.functions.base import Basis
from regviz.models.basis.functions.indicators import WithIndicators
from regviz.models.basis.losses import SOLVERS
from regviz.models.basis.overflow import each_quietly, quietly
from regviz.models.basis.solver.problem import Problem
from regviz.models.basis.solver.solution import Solution, lasso_steps
from regviz.models.basis.text import formulas, scripts
from regviz.models.basis.traits import basis_traits
from regviz.models.capabilities import Formula, Script
from regviz.models.loss import SQUARED
from regviz.models.partition import Partition
from regviz.models.penalty import NO_PENALTY, Penalty
from regviz.models.scaling import STANDARDIZE_HELP, STANDARDIZE_LABEL, ScaledModel
from regviz.models.score import Scoring, SweptScores
from regviz.models.traits import MOST_INPUTS, Capability, Traits
from regviz.models.weights import Weights
from regviz.params import Flag, Number, Scale, declare
from regviz.text import number
from regviz.work import blocks

STANDARDIZE = Flag(STANDARDIZE_LABEL, STANDARDIZE_HELP)


class _Strength(Number):
    @property
    def in_data_units(self) -> bool:
        return False  # its slider follows the data, but a chosen λ carries over to other data


@dataclass(frozen=True)
class BasisModel(ScaledModel):
    """f(x) = b + Σ θⱼ φⱼ(x), minimising SSE + penalty · (l1_ratio · ‖θ‖₁ + (1 − l1_ratio) · ‖θ‖₂²)."""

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
            tuple(SOLVERS),
            squared=self.loss == SQUARED,
            lasso=penalty.pull > 0,
            ridge=penalty.ridge > 0,
            sums_to_intercept=self._sums_to_intercept,
        )

    @property
    def _sums_to_intercept(self) -> bool:
        """Whether the functions do, so that no data can fix their separate weights."""
        return False

    @property
    def centres_inputs(self) -> bool:
        return self.intercept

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
        problem, loss = Problem.of(self.whole_basis(x), x, y, weights), self.loss
        if len(y):
            solution = SOLVERS[type(loss)](loss, self.penalty_term, problem, x, y, weights)
        else:
            solution = Solution.undefined(problem.basis)
        return self.fit_type(self, problem, solution, x, y, weights, self._remarks())

    def stages(self, x: Floats, y: Floats, weights: Weights = None) -> Iterator[BasisFit] | None:
        """Only the lasso and the elastic net search. Least squares and ridge get there in one move."""
        if not len(y) or not self.traits.offers(Capability.STAGES):
            return None
        with np.errstate(all="ignore"):
            problem = Problem.of(self.whole_basis(x), x, y, weights)
        solutions = each_quietly(lasso_steps(problem, self.penalty_term))
        return (self.fit_type(self, problem, solution, x, y, weights, self._remarks()) for solution in solutions)

    def describe(self) -> str:
        parts = [self._title()]
        if self.penalty:
            kind = {0.0: "ridge", 1.0: "lasso"}.get(self.l1_ratio, "elastic net")
            parts.append(f"{kind} λ = {number(self.penalty)}")
            if 0 < self.l1_ratio < 1:
                parts.append(f"mix {number(self.l1_ratio)}")
        return ", ".join(parts if self.intercept else [*parts, "no intercept"])

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        scaling = (formulas.z_scores(self.intercept),) if self.wants_scaling else ()
        return *self._definition(inputs), *scaling, *formulas.fitting(self.penalty_term, self.intercept)

    @property
    def _variable(self) -> str:
        return "z" if self.wants_scaling else "x"

    def script(self, inputs: int) -> Script:
        own = inputs - self.indicators
        features = self._features(own)
        if self.indicators:
            return scripts.script(scripts.beside_indicators(features, own), self.penalty_term, self.intercept)
        if features is None:
            return scripts.script(Script("return np.empty((len(X), 0))"), NO_PENALTY, self.intercept)
        return scripts.script(features, self.penalty_term, self.intercept, self._script_opening(inputs))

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

    @quietly
    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        if not covered(self.loss, weights):
            return None
        return Downdater(self.whole_basis, x, y, partition).held_out(self.penalty_term)

    @quietly
    def _fast_fold_scores(self, scoring: Scoring) -> Floats | None:
        x, y, partition, score, weights = scoring
        if not covered(self.loss, weights, score):
            return None
        folds: Floats = Downdater(self.whole_basis, x, y, partition).errors([self.penalty_term])[1][0]
        return folds

    @quietly
    def _fast_sweep(self, name: str, values: Sequence[Any], scoring: Scoring) -> SweptScores | None:
        x, y, partition, score, weights = scoring
        if not covered(self.loss, weights, score):
            return None
        if name in ("penalty", "l1_ratio"):  # one factorisation serves them all
            penalties = [Penalty(v, self.l1_ratio) if name == "penalty" else Penalty(self.penalty, v) for v in values]
            return Downdater(self.resolved(x).whole_basis, x, y, partition).errors(penalties)
        models = [self.with_value(name, value).resolved(x) for value in values]  # refuse before any work
        if not all(covered(model.loss, weights) for model in models):  # the parameter may be what chooses the loss
            return None
        train, folds = np.empty(len(values)), np.empty((len(values), partition.count))
        for rows in blocks(len(values), 1):
            model = models.pop(0)  # its basis can be large, and goes with it
            train[rows], folds[rows] = Downdater(model.whole_basis, x, y, partition).errors([model.penalty_term])
        return train, folds

    @quietly
    def _fast_predict_each(self, x: Floats, outputs: Floats, at: Floats, weights: Weights) -> Floats | None:
        if not covered(self.loss, weights) or len(outputs) <= 2:
            return None
        return predict_together(self.whole_basis(x), self.penalty_term, x, outputs, at)
