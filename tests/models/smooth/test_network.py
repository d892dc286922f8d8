"""The network against its objective, and against scikit-learn on real data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import approx_fprime
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

import regviz
from regviz import Network
from tests.models.contract import AT, refitted_scores, sample, uneven
from tests.models.smooth.scripts import scripted
from tests.models.smooth.test_additive import penguins
from tests.models.smooth.test_spline import motorcycle


def test_training_ends_where_the_stated_objective_is_level():
    (x, y), weights = sample(60, 2), uneven(60)
    fit = Network(3, penalty=0.2, steps=200).fit(x, y, weights)
    z = np.column_stack((np.ones(60), (x - x.mean(axis=0)) / x.std(axis=0)))
    first = np.linalg.lstsq(z, np.arctanh(fit.expansion.design(x)))[0]
    variance = np.cov(y, aweights=weights, ddof=0)

    def objective(theta):
        layer, output = theta[:9].reshape(3, 3), theta[10:]
        residuals = y - theta[9] - np.tanh(z @ layer) @ output
        return weights @ residuals**2 + 0.2 * (output @ output + variance * np.sum(layer[1:] ** 2))

    assert np.abs(approx_fprime(np.append(first, fit.coefficients), objective, 1e-8)).max() < 1e-3


@pytest.mark.parametrize("stage", [0, 3, 20])
def test_every_stage_is_ridge_regression_on_its_units(stage):
    (x, y), weights = sample(), uneven()
    fit = Network().at_stage(stage).fit(x, y, weights)
    ridge = Ridge(fit.chosen["penalty"]).fit(units := fit.expansion.design(x), y, weights)
    assert_allclose(fit.fitted, ridge.predict(units), atol=1e-9)
    centres = fit.expansion.centres[near := np.abs(fit.expansion.centres) < 1e3]
    assert_allclose(fit.expansion.design(centres[:, None])[:, near].diagonal(), 0, atol=1e-9)


def test_it_finds_the_network_that_made_the_points():
    x = np.linspace(0, 10, 80)
    fit = Network(2, penalty=0, steps=60).fit(x, 1 + 2 * np.tanh(3 * (x - 2.5)) - np.tanh(x - 7))
    assert_allclose(np.sort(fit.expansion.centres), [2.5, 7], atol=1e-6)


@pytest.mark.parametrize("load", [motorcycle, penguins, lambda: load_diabetes(return_X_y=True)])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_it_scores_as_well_as_scikit_learn_on_real_data(load):
    x, y = load()
    x = x.reshape(len(y), -1)
    x, y = (x - x.mean(axis=0)) / x.std(axis=0), (y - y.mean()) / y.std()
    ours = regviz.cross_validate(Network(), x, y, regviz.KFold(3))
    for solver in ("lbfgs", "adam"):
        peer = MLPRegressor(hidden_layer_sizes=(16,), activation="tanh", solver=solver, random_state=0)
        folds = (ours.labels == fold for fold in range(3))
        assert ours.mse < 1.03 * np.mean([np.mean((y[f] - peer.fit(x[~f], y[~f]).predict(x[f])) ** 2) for f in folds])


def test_the_seed_fixes_the_fit():
    x, y = sample()
    assert_array_equal(Network(seed=4).fit(x, y).predict(AT), Network(seed=4).fit(x, y).predict(AT))
    assert not np.allclose(Network(seed=4).fit(x, y).predict(AT), Network().fit(x, y).predict(AT))


def test_at_a_set_penalty_whole_weights_are_repeated_rows():
    (x, y), counts = sample(), 1 + np.arange(40) % 3
    model = Network(penalty=0.1).resolve(x)
    repeated = model.fit(x.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(model.fit(x, y, counts).predict(AT), repeated.predict(AT), rtol=1e-7)


@pytest.mark.parametrize(("model", "inputs"), [(Network(4, "relu", 0.1, 3, 6), 3), (Network(steps=6), 14)])
def test_folds_and_scripts_by_factoring_and_by_conjugate_gradients(model, inputs):
    (x, y), weights, partition = sample(90, inputs), uneven(90), regviz.KFold(3).split(90)
    found = model.resolve(x).fold_scores(x, y, partition, weights=weights)
    assert_allclose(found, refitted_scores(model, x, y, partition, np.square, weights), rtol=1e-6)
    assert_allclose(scripted(model.resolve(x), x, y, weights)(x), model.fit(x, y, weights).fitted, atol=1e-6)


def test_a_fit_by_hand_has_the_same_units_and_no_penalty():
    x, y = sample()
    fit, bare = Network(3).fit(x, y), Network(3).unpenalised().fit(x, y)
    assert_array_equal(bare.expansion.design(x), units := fit.expansion.design(x))
    assert_allclose(bare.coefficients, np.linalg.lstsq(np.column_stack((np.ones(40), units)), y)[0], rtol=1e-6)


def test_too_much_work_is_refused():
    with pytest.raises(regviz.InputError, match="at most 65,019 points"):
        Network(256).fit(np.arange(70_000), np.zeros(70_000))
