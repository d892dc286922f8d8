"""Other losses, scores and models, which the shortcuts must cover or decline."""

from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import QuantileRegressor
from sklearn.metrics import mean_pinball_loss
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeRegressor

import regviz
from regviz.models.base import Fit, Model
from regviz.models.loss import AbsoluteLoss
from regviz.models.score import MSE, Pinball
from regviz.models.traits import Capability, Traits
from regviz.params import Integer, declare
from tests.models.contract import AT, every_scheme, every_variant, refitted_scores, sample, uneven


def pinball(residuals):
    return [mean_pinball_loss([residual], [0], alpha=0.8) for residual in residuals]


@every_variant
@every_scheme
def test_any_model_takes_another_score(model, scheme):
    (x, y), partition = sample(16), scheme.split(16)
    found = model.resolved(x).fold_scores(x, y, partition, Pinball(0.8))
    assert_allclose(found, refitted_scores(model, x, y, partition, pinball), rtol=1e-7)


@pytest.mark.parametrize(
    ("model", "name"), [(regviz.Polynomial(), "degree"), (regviz.Spline(), "penalty"), (regviz.NearestNeighbors(), "k")]
)
def test_sweeps_take_another_score(model, name):
    (x, y), partition = sample(), regviz.KFold(4).split(40)
    for value, train, folds in zip(
        [2, 5], *model.sweep_scores(name, [2, 5], x, y, partition, Pinball(0.8)), strict=True
    ):
        each = model.with_value(name, value)
        assert train == pytest.approx(mean_pinball_loss(y, each.fit(x, y).predict(x), alpha=0.8))
        assert_allclose(folds, refitted_scores(each, x, y, partition, pinball), rtol=1e-8)


def test_what_is_only_rounding_depends_on_the_score():
    scores, y = np.array([1e-25, 1e-13, 1e-11, np.inf]), np.array([0.0, 1.0])
    assert_allclose(MSE.without_rounding(scores, y), [0, 1e-13, 1e-11, np.nan])
    assert_allclose(Pinball(0.5).without_rounding(scores, y), [0, 0, 1e-11, np.nan])


@pytest.fixture
def robust():
    return regviz.Polynomial(1, loss="absolute")


def test_another_loss_is_fitted_and_loses_what_rests_on_squares(robust):
    (x, y), weights = sample(), uneven()
    fit, peer = robust.fit(x, y, weights), QuantileRegressor(alpha=0).fit(x, y, weights)
    assert_allclose(fit.coefficients, [peer.intercept_, *peer.coef_], rtol=1e-8)
    assert fit.objective == pytest.approx(weights @ np.abs(y - peer.predict(x)))
    assert AbsoluteLoss in robust.traits.losses and not robust.traits.linear_in_y
    assert robust.traits.capabilities >= {Capability.EXPANSION, Capability.COEFFICIENTS, Capability.EQUATION}
    assert fit.leverage is fit.intervals(x) is fit.standard_errors is None


def test_every_shortcut_declines_another_loss(robust):
    (x, y), partition, peer = sample(), regviz.KFold(4).split(40), QuantileRegressor(alpha=0)
    wanted = -cross_val_score(peer, x, y, cv=PredefinedSplit(partition.labels), scoring="neg_mean_squared_error")
    assert_allclose(robust.resolved(x).fold_scores(x, y, partition), wanted, rtol=1e-8)
    squared = robust.with_value("loss", "squared")
    for model, name, value in ((robust, "degree", 1), (robust, "penalty", 0), (squared, "loss", "absolute")):
        assert_allclose(model.sweep_scores(name, [value], x, y, partition)[1][0], wanted, rtol=1e-8)
    outputs = np.array([y, y**2, y**3])
    apart = [peer.fit(x, row).predict(x) for row in outputs]
    assert_allclose(robust.resolved(x).predict_each(x, outputs, x), apart, rtol=1e-8)


class MediansFit(Fit):
    def evaluate(self, at):
        return np.median(self.y[np.argsort(np.abs(at - self.x.T))[:, : self.model.k]], axis=1)


@dataclass(frozen=True)
class MedianOfNeighbours(regviz.NearestNeighbors):
    traits = Traits(most_inputs=1, losses=(AbsoluteLoss,))
    loss_function = AbsoluteLoss()

    def solve(self, x, y, weights=None):
        return MediansFit(self, x, y)


def test_the_local_shortcuts_decline_another_loss():
    (x, y), partition = sample(), regviz.KFold(4).split(40)
    folds = MedianOfNeighbours().sweep_scores("k", [5], x, y, partition)[1]
    assert_allclose(folds[0], refitted_scores(MedianOfNeighbours(5), x, y, partition, np.square))


class StumpsFit(Fit):
    def __init__(self, model, x, y, stumps):
        super().__init__(model, x, y)
        self.stumps = stumps

    def evaluate(self, at):
        return sum((0.1 * stump.predict(at) for stump in self.stumps), np.full(len(at), self.y.mean()))


@dataclass(frozen=True)
class BoostedStumps(Model):
    traits = Traits(most_inputs=2, capabilities=frozenset({Capability.STAGES}))
    trees: int = declare(5, Integer("Trees", "How many stumps are added up.", 0))

    def stages(self, x, y, weights=None):
        yield (fit := StumpsFit(self, x, y, ()))
        for _ in range(self.trees):
            stump = DecisionTreeRegressor(max_depth=1).fit(x, fit.residuals)
            yield (fit := StumpsFit(self, x, y, (*fit.stumps, stump)))

    def solve(self, x, y, weights=None):
        return list(self.stages(x, y))[-1]

    def describe(self):
        return "Boosting"

    formulas = script = None


def test_another_model_is_staged_validated_and_swept():
    (x, y), peer = sample(), GradientBoostingRegressor(n_estimators=5, max_depth=1)
    staged = [stage.predict(AT) for stage in BoostedStumps(5).stages(x, y)]
    assert_allclose(staged[1:], list(peer.fit(x, y).staged_predict(AT[:, None])))
    swept = regviz.sweep(BoostedStumps(), "trees", [0, 5], x, y, regviz.KFold(4, shuffle=False))
    assert swept.cv_mse[1] == pytest.approx(-cross_val_score(peer, x, y, cv=4, scoring="neg_mean_squared_error").mean())


def test_another_model_refuses_what_its_traits_leave_out():
    with pytest.raises(regviz.InputError, match="Boosting takes no weights"):
        BoostedStumps().fit(*sample(), uneven())
    with pytest.raises(regviz.InputError, match="Boosting takes at most 2 inputs, and the data has 3"):
        BoostedStumps().fit(*sample(inputs=3))
