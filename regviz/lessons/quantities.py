"""The fixed table of values that a lesson can quote, or set a condition on. Each is read from the engine."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.likelihood import coin, gaussian
from regviz.models.base import Fit, Model
from regviz.optimise.descent import Run, largest_step
from regviz.queries.choices import Compared, Swept, chosen, tunable
from regviz.queries.complexity import sweep_of, whole_sweep
from regviz.queries.costs import Costed
from regviz.queries.descent import Descent
from regviz.queries.differences import Changed
from regviz.queries.dimensions import Cursed
from regviz.queries.evidence import SweptEvidence
from regviz.queries.fits import Fitted, InForce, Scored, Traced
from regviz.queries.groups import Parted
from regviz.queries.inspection import ByHand, HandFit, best_weights
from regviz.queries.intercept import AllPenalised
from regviz.queries.landscape import Landscape, LossOf
from regviz.queries.noise import CurveLikelihood, CurveResiduals, Plausibility
from regviz.queries.optima import optima_for
from regviz.queries.query import Ask
from regviz.queries.simulations import bundle_for
from regviz.queries.slices import Transect, where_defined
from regviz.queries.stages import LastStage, StageErrors
from regviz.scene.playback import stage_reached
from regviz.scene.scenes import Scene
from regviz.scene.settings import DimensionSettings
from regviz.scene.state import Staging, State
from regviz.validation.dimensions import INPUT_COUNTS, Curse
from regviz.validation.scores import Validation
from regviz.validation.simulations import Decomposition, TrueError
from regviz.validation.sweeps import Sweep

T = TypeVar("T")


class SceneValues:
    """A scene's results. What the scene does not have raises InputError."""

    def __init__(self, scene: Scene, ask: Ask) -> None:
        self.scene, self.document, self.view, self.ask = scene, scene.document, scene.view, ask
        self.model, self.data, self.line = scene.document.model, scene.document.data, Transect.across(scene.view)

    def fit(self, model: Model | None = None) -> Fit:
        return self.ask(Fitted(model or self.scene.model, self.data))

    def score(self, model: Model | None = None) -> Validation:
        return self.ask(Scored.of(self.document, model or self.scene.model))

    def compared(self, place: int) -> Model:
        return _at(self.document.compared, place).model

    def choice(self) -> int:
        return _known(chosen(self.ask(Compared.of(self.document)))) + 1

    def prediction(self, x: float) -> float:
        return float(where_defined(self.fit().evaluate, self.line.inputs(np.array([x]), self.data))[0])

    def weights(self) -> tuple[float, ...]:
        """The intercept and the weights of the curve on screen, which may be one fitted by hand."""
        return self.document.hand or best_weights(self.fit())

    def by_hand(self) -> HandFit:
        hand = self.document.hand
        return self.ask(ByHand(self.model, self.data, self.weights() if hand is None else hand, self.line))

    def likelihood(self) -> Plausibility:
        return self.ask(CurveLikelihood.of(self.scene))

    def residuals(self) -> Floats:
        return self.ask(CurveResiduals.of(self.scene))

    def costs(self) -> Floats:
        return self.ask(Costed.of(self.scene)).costs

    def farthest(self) -> int:
        """The place of the point with the largest residual, above the curve or below."""
        return int(np.nan_to_num(np.abs(self.residuals()), nan=-1).argmax())

    def all_penalised(self) -> tuple[float, ...]:
        return self.ask(AllPenalised(self.model, self.data))

    def group_slope(self, place: int) -> float:
        """The first coefficient after the intercept, as the table of groups has it."""
        if isinstance(group := _at(self.ask(Parted(self.document.points)), place), str):
            raise InputError(group)
        fit = self.ask(Fitted(self.model, group.sample))
        return float(_at(list(_known(fit.coefficients)), 1 + (_known(fit.expansion).intercept is not None)))

    def setting(self, name: str) -> float:
        value = getattr(self.model, name) if name in self.model.params() else math.nan
        value = getattr(self.ask(InForce(self.model, self.data))[0], name) if value is None else value
        return float(value) if isinstance(value, int | float) else math.nan

    def sweep(self, name: str | None = None) -> Sweep:
        name = _at([found for found in tunable(self.document) if name in (None, found)], 1)
        return self.ask(whole_sweep(self.document, name))

    def lowest_score(self) -> float:
        sweep = self.sweep()
        return float(sweep.cv_score[_known(sweep.best_index)])

    def evidence_gap(self) -> float:
        """The best is along the complexity panel's curve."""
        if not isinstance(sweep := sweep_of(State(self.document, self.view, staging=Staging(in_lesson=True))), Swept):
            raise InputError("The scene has no such value.")
        own = _known(self.fit().log_evidence)
        return float(np.fmax.reduce(self.ask(SweptEvidence(sweep))[1], initial=own)) - own

    def true_error(self) -> float:
        return TrueError(_known(self.document.generator), self.document.score).of(self.fit())

    def parts(self) -> Decomposition:
        return self.ask(bundle_for(self.document, self.view)).parts

    def run(self) -> Run:
        return self.ask(Descent.of(self.document, self.view))

    def step(self) -> int:
        return min(self.view.descent_step, self.run().last)

    def stage(self) -> int:
        return stage_reached(State.of(self.scene), self.ask(LastStage(self.model, self.data)))

    def best_stage(self) -> tuple[float, float]:
        """The stage with the lowest held-out error, and that error."""
        scores = self.ask(StageErrors(self.model, self.data, self.document.partition, self.document.score))
        best = _known(int(np.nanargmin(scores.held_out)) if np.isfinite(scores.held_out).any() else None)
        return scores.stages[best], scores.held_out[best]

    def largest_step(self) -> float:
        return largest_step(self.ask(LossOf(self.model, self.data)))

    def descent_ratio(self) -> float:
        run = self.run()
        return _ratio(float(run.losses[self.step()]), float(run.objective.loss(run.objective.best)))

    def curse(self) -> Curse:
        """The experiment that the panel on many dimensions starts with."""
        return self.ask(Cursed.of(DimensionSettings()))

    def jumps(self) -> list[float]:
        x, y = self.ask(Traced(self.scene.model, self.data, self.line))
        return list(x[1:][(np.diff(x) == 0) & (np.diff(y) != 0)])

    def changed(self) -> list[tuple[float, float]]:
        return self.ask(Changed(self.scene.model, self.data, _at(self.document.pins[::-1], 1), self.line))


def _known(value: T | None) -> T:
    if value is None:
        raise InputError("The scene has no such value.")
    return value


def _at(items: Sequence[T], place: int) -> T:
    return _known(items[place - 1] if place <= len(items) else None)


def _with_inputs(values: Floats, inputs: int) -> float:
    return float(_known(dict(zip(INPUT_COUNTS, values, strict=True)).get(inputs)))


def _ratio(value: float, least: float) -> float:
    return value / least if least else 1.0 if value == 0 else math.inf


@dataclass(frozen=True)
class Quantity:
    title: str  # starts a sentence; "…" stands for the argument
    read: Callable[[SceneValues, Any], float]
    argument: Literal["x", "place", "parameter"] | None = None  # places count from 1


# fmt: off
QUANTITIES = {
    "n": Quantity("The number of points", lambda s, _: s.data.n),
    "mean_y": Quantity("The mean of y", lambda s, _: _known(s.data.y if s.data.n else None).mean()),
    "setting": Quantity("The …", SceneValues.setting, "parameter"),
    "f": Quantity("The prediction at x = …", SceneValues.prediction, "x"),
    "intercept": Quantity("The intercept", lambda s, _: s.weights()[0]),
    "weight": Quantity("Weight …", lambda s, place: _at(s.weights()[1:], place), "place"),
    "parameter": Quantity("Parameter …", lambda s, place: _at(s.weights(), place), "place"),
    "weight_sum": Quantity("The sum of the weights", lambda s, _: sum(s.weights()[1:])),
    "sse": Quantity("The SSE, or the total of another loss",
                    lambda s, _: s.fit().total_loss if s.document.hand is None else s.by_hand().total),
    "least_sse": Quantity("The least possible SSE", lambda s, _: s.by_hand().least),
    "sse_ratio": Quantity("The SSE over the least possible",
                          lambda s, _: _ratio(s.by_hand().total, s.by_hand().least)),
    "log_likelihood": Quantity("The log-likelihood", lambda s, _: s.likelihood().log_likelihood),
    "likelihood_gap": Quantity("The best log-likelihood less this one", lambda s, _: s.likelihood().gap),
    "residual": Quantity("The residual of point …", lambda s, place: _at(list(s.residuals()), place), "place"),
    "largest_residual": Quantity("The size of the largest residual", lambda s, _: abs(s.residuals()[s.farthest()])),
    "below": Quantity("The number of points below the curve",
                      lambda s, _: np.sum(s.residuals() < -1e-9 * np.ptp(s.data.ranges[-1]))),
    "largest_share": Quantity("The costliest point’s percentage of the loss",
                              lambda s, _: 100 * _ratio(s.costs().max(), s.costs().sum())),
    "farthest": Quantity("The point with the largest residual", lambda s, _: s.farthest() + 1),
    "penalised_intercept": Quantity("The intercept, if it were penalised", lambda s, _: s.all_penalised()[0]),
    "penalised_slope": Quantity("The slope, if the intercept were penalised", lambda s, _: _at(s.all_penalised(), 2)),
    "group_slope": Quantity("The slope of group …", SceneValues.group_slope, "place"),
    "optima_spread": Quantity("The spread of the cloud of optima",
                              lambda s, _: s.ask(optima_for(s.document, s.view)).spread),
    "train_mse": Quantity("The training MSE", lambda s, _: s.fit().train_mse),
    "r2": Quantity("R²", lambda s, _: s.fit().r2),
    "df": Quantity("The effective degrees of freedom", lambda s, _: s.fit().degrees_of_freedom),
    "log_evidence": Quantity("The log evidence", lambda s, _: _known(s.fit().log_evidence)),
    "evidence_gap": Quantity("The best log evidence less this one", lambda s, _: s.evidence_gap()),
    "jump": Quantity("The x of jump …", lambda s, place: _at(s.jumps(), place), "place"),
    "changed_from": Quantity("The start of what changed since the pin", lambda s, _: _at(s.changed(), 1)[0]),
    "changed_to": Quantity("The end of what changed since the pin", lambda s, _: _at(s.changed()[::-1], 1)[1]),
    "folds": Quantity("The number of folds", lambda s, _: s.document.partition.count),
    "held_out": Quantity("The size of fold …", lambda s, place: _at(list(s.document.partition.sizes), place), "place"),
    "fold_mse": Quantity("The MSE of fold …", lambda s, place: _at(list(s.score().fold_mse), place), "place"),
    "cv_mse": Quantity("The held-out MSE", lambda s, _: s.score().mse),
    "cv_se": Quantity("The held-out MSE’s standard error", lambda s, _: s.score().se),
    "train_score": Quantity("The training score", lambda s, _: s.fit().train_score(s.document.score)),
    "cv_score": Quantity("The held-out score", lambda s, _: s.score().score),
    "cv_ratio": Quantity("The held-out score over the lowest possible",
                         lambda s, _: _ratio(s.score().score, s.lowest_score())),
    "best": Quantity("The best …", lambda s, name: _known(s.sweep(name).best), "parameter"),
    "train_mse_of": Quantity("The training MSE of compared model …",
                             lambda s, place: s.fit(s.compared(place)).train_mse, "place"),
    "cv_mse_of": Quantity("The held-out MSE of compared model …",
                          lambda s, place: s.score(s.compared(place)).mse, "place"),
    "chosen": Quantity("The row of the best compared model", lambda s, _: s.choice()),
    "true_error": Quantity("The true test error", lambda s, _: s.true_error()),
    "bias2": Quantity("The squared bias", lambda s, _: _known(s.parts().bias2)[0]),
    "variance": Quantity("The variance", lambda s, _: s.parts().variance[0]),
    "noise": Quantity("The noise’s variance", lambda s, _: _known(s.parts().noise)),
    "expected_error": Quantity("The expected test error", lambda s, _: _known(s.parts().total)[0]),
    "condition": Quantity("The condition number", lambda s, _: s.ask(Landscape(s.model, s.data)).condition),
    "elongation": Quantity("The landscape’s length over its width",
                           lambda s, _: s.ask(Landscape(s.model, s.data)).plane.elongation),
    "stage": Quantity("The stage", lambda s, _: s.stage()),
    "best_stage": Quantity("The stage with the best held-out score", lambda s, _: s.best_stage()[0]),
    "stage_ratio": Quantity("The held-out score over the best stage’s",
                            lambda s, _: _ratio(s.score().score, s.best_stage()[1])),
    "descent_step": Quantity("The number of steps taken", lambda s, _: s.step()),
    "descent_ratio": Quantity("The loss over the least possible", lambda s, _: s.descent_ratio()),
    "step_size": Quantity("The step size", lambda s, _: s.run().step_size),
    "largest_step": Quantity("The largest safe step size", lambda s, _: s.largest_step()),
    "step_ratio": Quantity("The step size over the largest safe", lambda s, _: s.run().step_size / s.largest_step()),
    "knn_error": Quantity("kNN’s error with … inputs", lambda s, d: _with_inputs(s.curse().knn_mse, d), "place"),
    "ols_error": Quantity("A line’s error with … inputs", lambda s, d: _with_inputs(s.curse().ols_mse, d), "place"),
    "nearest": Quantity("The nearest distance with … inputs", lambda s, d: _with_inputs(s.curse().nearest, d), "place"),
    "distance": Quantity("The mean distance with … inputs", lambda s, d: _with_inputs(s.curse().average, d), "place"),
    "flips": Quantity("The number of flips", lambda s, _: s.document.coin.heads + s.document.coin.tails),
    "heads": Quantity("The number of heads", lambda s, _: s.document.coin.heads),
    "coin_penalty": Quantity("The coin’s penalty λ", lambda s, _: s.document.coin.penalty),
    "coin_likeliest": Quantity("The likeliest θ", lambda s, _: coin.most_likely(s.document.coin)),
    "coin_estimate": Quantity("The penalised estimate of θ", lambda s, _: coin.maximiser(s.document.coin)),
    "samples": Quantity("The number of samples", lambda s, _: len(s.document.gaussian.samples)),
    "sample_mean": Quantity("The samples’ mean", lambda s, _: gaussian.most_likely(s.document.gaussian).mean),
    "sample_variance": Quantity("The samples’ variance",
                                lambda s, _: gaussian.most_likely(s.document.gaussian).sigma ** 2),
    "guessed_mean": Quantity("The estimate with the guess", lambda s, _: gaussian.with_guess(s.document.gaussian)),
    "mean_mse": Quantity("The MSE of the samples’ mean", lambda s, _: gaussian.sampling(s.document.gaussian)[0].mse),
    "guessed_mse": Quantity("The MSE with the guess", lambda s, _: gaussian.sampling(s.document.gaussian)[1].mse),
    "guessed_ratio": Quantity("The MSE with the guess over the MSE without",
                              lambda s, _: _ratio(*(way.mse for way in gaussian.sampling(s.document.gaussian)[::-1]))),
}
# fmt: on
