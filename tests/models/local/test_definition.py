"""Every model against its definition in exact arithmetic, and against other libraries."""

import numpy as np
import pytest
from sklearn.model_selection import KFold as SklearnKFold
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor, RadiusNeighborsRegressor
from sklearn.preprocessing import StandardScaler
from statsmodels.nonparametric.kernel_regression import KernelReg
from statsmodels.nonparametric.smoothers_lowess import lowess

from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.validation.scores import cross_validate
from regviz.validation.splits import KFold
from tests.models.local.definition import defined
from tests.models.local.samples import assert_close, every_model, name, sample, smoothers


def by_both_routes(fit, at):
    """Many places are served from sorted points, and a few by weighing every point."""
    return fit.predict(at), fit.predict(np.concatenate([at] * 400))[: len(at)]


@pytest.mark.parametrize("model", every_model(0.2), ids=name)
@pytest.mark.parametrize("layout", ["uniform", "tied"])
def test_one_input(model, layout):
    x, y = sample(12, layout=layout)
    at = np.array([-0.3, 0, 0.15, 0.2, 0.45, 0.5, 0.83, x[0, 0], 1.2])
    for found in by_both_routes(model.fit(x, y), at):
        assert_close(found, defined(model, x, y, at), 1e-10)


@pytest.mark.parametrize("model", every_model(0.2), ids=name)
def test_ties_survive_a_timestamp_sized_offset(model):
    x, y = sample(12, layout="tied")
    at = np.array([-0.2, 0.15, 0.2, 0.45, 0.5, 0.7])
    for found in by_both_routes(model.fit(x + 1.7e9, y), at + 1.7e9):
        assert_close(found, defined(model, x, y, at), 1e-4)


@pytest.mark.parametrize("model", smoothers(0.5), ids=name)
@pytest.mark.parametrize("layout", ["uniform", "tied"])
def test_two_inputs(model, layout):
    x, y = sample(20, 2, layout)
    at = np.array([[0.5, 0.5], [0.25, 0.7], [-0.1, 1.0], x[0]])
    for found in by_both_routes(model.fit(x, y), at):
        assert_close(found, defined(model, x, y, at))


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("width", [0.002, 0.01, 0.03])
def test_narrow_gaussians_whose_weights_span_hundreds_of_digits(degree, width):
    x, y = sample(10)
    model, at = LocallyWeighted(degree, width=width), np.linspace(-0.2, 1.2, 15)
    for found in by_both_routes(model.fit(x, y), at):
        assert_close(found, defined(model, x, y, at), 1e-10)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("inputs", [1, 2, 50])
def test_neighbours_match_scikit_learn(weights, inputs):
    (x, y), at = sample(400, inputs), sample(50, inputs, seed=1)[0]
    model, peer = NearestNeighbors(7, weights), KNeighborsRegressor(7, weights=weights)
    assert_close(model.fit(x, y).predict(at), peer.fit(x, y).predict(at))
    errors = -cross_val_score(peer, x, y, cv=SklearnKFold(7), scoring="neg_mean_squared_error")
    assert_close(cross_validate(model, x, y, KFold(7, shuffle=False)).fold_mse, errors)


def test_standardized_models_match_scikit_learn():
    x, y = sample(300, 3)
    x *= [1, 1000, 0.01]
    z = StandardScaler().fit_transform(x)
    for model, peer in (
        (NearestNeighbors(4, standardize=True), KNeighborsRegressor(4)),
        (KernelRegression("uniform", 0.6, standardize=True), RadiusNeighborsRegressor(0.6)),
    ):
        assert_close(model.fit(x, y).fitted, peer.fit(z, y).predict(z))


@pytest.mark.parametrize(("degree", "kind"), [(0, "lc"), (1, "ll")])
@pytest.mark.parametrize("inputs", [1, 3])
def test_gaussian_matches_statsmodels(degree, kind, inputs):
    x, y = sample(400, inputs)
    peer = KernelReg(y, x, "c" * inputs, kind, bw=[0.1] * inputs, rng=0)
    assert_close(LocallyWeighted(degree, width=0.1).fit(x, y).fitted, peer.fit(x)[0])


@pytest.mark.parametrize("n", [40, 1000])
def test_tricube_with_a_span_is_lowess(n):
    x, y = sample(n)
    expected = lowess(y, x[:, 0], frac=0.25, it=0, return_sorted=False)
    assert_close(LocallyWeighted(kernel="tricube", span=0.25).fit(x, y).fitted, expected)


def test_join_the_dots_is_linear_interpolation():
    (x, y), at = sample(50, layout="sorted"), np.linspace(-1, 2, 200)
    assert_close(JoinTheDots().fit(x, y).predict(at), np.interp(at, x[:, 0], y), 1e-13)


def test_a_local_quadratic_reproduces_a_quadratic_in_many_inputs():
    x, at = sample(200, 8)[0], sample(5, 8, seed=1)[0]
    fit = LocallyWeighted(2, width=1).fit(x, x[:, 0] * x[:, 7] - x[:, 3])
    assert_close(fit.predict(at), at[:, 0] * at[:, 7] - at[:, 3])
