"""Weights on the points, for every model that takes them."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import t
from sklearn.linear_model import ElasticNet, Ridge
from sklearn.neighbors import NearestNeighbors

import regviz
from regviz.models.traits import Capability
from tests.models.contract import (
    AT,
    MODELS,
    every_scheme,
    models_whose,
    refitted_scores,
    responses,
    sample,
    tied_sample,
    uneven,
)

weighted_models = models_whose(lambda traits: traits.takes_weights)
COUNT_NEIGHBOURS = {"knn", "knn-distance", "local-span"}  # to these, a repeated row is several neighbours
COUNT_NEIGHBOURS |= {"forest"}  # and to this, several draws


@pytest.mark.parametrize("name", [n for n, m in MODELS.items() if m.traits.takes_weights and n not in COUNT_NEIGHBOURS])
@given(st.lists(st.integers(0, 4), min_size=30, max_size=30).filter(lambda counts: np.count_nonzero(counts) > 20))
def test_whole_weights_equal_repeated_rows(name, counts):
    x, y = tied_sample(30)
    model = MODELS[name].resolve(x)
    if model.traits.fit_chooses:  # to tuning, a repeated row is one more measurement of the noise
        model = model.with_values(model.fit(x, y).chosen)
    weighted, repeated = model.fit(x, y, counts), model.fit(x.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(weighted.predict(AT), repeated.predict(AT), rtol=1e-7, atol=1e-9)
    for measure in ("sse", "train_mse", "r2"):
        assert getattr(weighted, measure) == pytest.approx(getattr(repeated, measure), rel=1e-7), measure


@weighted_models
def test_zero_excludes_a_row_even_from_the_placing_of_the_basis(model):
    (x, y), weights = sample(), uneven()
    fit = model.fit(np.vstack((x, [[500]])), np.append(y, 1e6), np.append(weights, 0))
    assert_array_equal(fit.predict(AT), model.fit(x, y, weights).predict(AT))
    assert len(fit.residuals) == 40
    assert np.isnan(model.fit(x, y, np.zeros(40)).predict(AT)).all()


@weighted_models
@pytest.mark.parametrize("weight", [1, 7, 1e-90, 1e90])
def test_equal_weights_only_rescale_the_penalty(model, weight):
    x, y = sample()
    strength = model.penalty_term.strength
    fit = (model.with_strength(weight * strength) if strength else model).fit(x, y, np.full(40, weight))
    plain = model.fit(x, y)
    assert_allclose(fit.predict(AT), plain.predict(AT), rtol=1e-8)
    assert (fit.train_mse, fit.degrees_of_freedom) == pytest.approx(
        (plain.train_mse, plain.degrees_of_freedom), nan_ok=True
    )


@weighted_models
@every_scheme
def test_fold_scores_are_weighted_means_after_weighted_refits(model, scheme):
    (x, y), weights, partition = sample(), uneven(), scheme.split(40)
    found = model.resolved(x).fold_scores(x, y, partition, weights=weights)
    assert_allclose(found, refitted_scores(model, x, y, partition, np.square, weights), rtol=1e-8)


@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (regviz.Polynomial(), "degree", [1, 4]),
        (regviz.Spline(), "penalty", [0, 2]),
        (regviz.RadialBasis(), "count", [3, 5]),
        (regviz.NearestNeighbors(), "k", [2, 5]),
    ],
)
def test_sweeps(model, name, values):
    (x, y), weights, partition = sample(), uneven(), regviz.KFold(4).split(40)
    train, folds = model.sweep_scores(name, values, x, y, partition, weights=weights)
    for index, each in enumerate(model.with_value(name, value) for value in values):
        squares = (y - each.fit(x, y, weights).predict(x)) ** 2
        assert train[index] == pytest.approx(np.average(squares, weights=weights))
        assert_allclose(folds[index], refitted_scores(each, x, y, partition, np.square, weights), rtol=1e-8)


@weighted_models
def test_samples_fitted_together(model):
    (x, y), weights = sample(), uneven()
    outputs = np.array([y, y**2, -y, y + 1])
    apart = [model.fit(x, row, weights).predict(AT) for row in outputs]
    assert_allclose(model.resolved(x).predict_each(x, outputs, AT[:, None], weights), apart, rtol=1e-9)


@models_whose(lambda traits: traits.takes_weights and traits.linear_in_y and traits.offers(Capability.INTERVALS))
def test_intervals_follow_from_the_hat_matrix(model):
    (x, y), weights = tied_sample(), uneven()
    fit, hat, behind = model.fit(x, y, weights), responses(model, x, x, weights), responses(model, x, AT, weights)
    left = np.eye(40) - hat
    freedom = np.trace(np.diag(weights) @ left @ np.diag(1 / weights) @ left.T)  # E(SSE) / σ²
    reach = np.c_[[-1, 1]] * t.ppf(0.975, freedom) * np.sqrt(weights @ (left @ y) ** 2 / freedom)
    variances, found = behind**2 @ (1 / weights), fit.intervals(AT[:, None])
    assert_allclose(found.confidence, behind @ y + reach * np.sqrt(variances), rtol=1e-7)
    assert_allclose(found.prediction, behind @ y + reach * np.sqrt(variances + 1), rtol=1e-7)
    assert "weight 1" in found.of_new_point and "weight" not in model.fit(x, y).intervals(x).assumes


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("n", "inputs"), [(40, 1), (40, 3), (40_000, 2)])
def test_least_squares_matches_statsmodels(n, inputs, intercept):
    (x, y), weights, at = sample(n, inputs), uneven(n), sample(5, inputs, 1)[0]
    design = sm.add_constant if intercept else np.asarray
    fit, theirs = regviz.Linear(intercept=intercept).fit(x, y, weights), sm.WLS(y, design(x), weights).fit()
    assert_allclose(fit.coefficients, theirs.params, rtol=1e-8)
    assert_allclose(fit.standard_errors, theirs.bse, rtol=1e-8)
    assert (fit.sse, fit.r2) == pytest.approx((theirs.ssr, theirs.rsquared))
    whitened = sm.OLS(theirs.model.wendog, theirs.model.wexog).fit()
    assert_allclose(fit.leverage, whitened.get_influence().hat_matrix_diag, rtol=1e-8)
    peer, found = theirs.get_prediction(design(at), weights=np.ones(5)), fit.intervals(at)
    assert_allclose(found.confidence, peer.conf_int().T, rtol=1e-8)
    assert_allclose(found.prediction, peer.conf_int(obs=True).T, rtol=1e-8)


def test_penalised_fits_match_scikit_learn():
    (x, y), weights = sample(40, 4), uneven()
    ridge = Ridge(30).fit(x, y, weights)
    assert_allclose(regviz.Linear(penalty=30).fit(x, y, weights).predict(x), ridge.predict(x), rtol=1e-9)
    lasso = ElasticNet(30 / (2 * weights.sum()), l1_ratio=1, tol=1e-13).fit(x, y, weights)
    assert_allclose(regviz.Linear(penalty=30, l1_ratio=1).fit(x, y, weights).coefficients[1:], lasso.coef_, atol=1e-9)


@pytest.mark.parametrize(("n", "inputs"), [(40, 1), (600, 1), (600, 3)])
def test_neighbours_are_picked_by_distance_and_averaged_by_weight(n, inputs):
    (x, y), weights, model = sample(n, inputs), uneven(n), regviz.NearestNeighbors(4)
    rows = NearestNeighbors(n_neighbors=4).fit(x).kneighbors(x)[1]
    fit, partition = model.fit(x, y, weights), regviz.KFold(3).split(n)
    assert_allclose(fit.fitted, np.average(y[rows], axis=1, weights=weights[rows]))
    assert_allclose(fit.leverage, weights / weights[rows].sum(axis=1))
    assert_allclose(model.held_out(x, y, partition, weights), model.refit_held_out(x, y, partition, weights))


def test_tied_neighbours_share_their_place_before_weights_count():
    fit = regviz.NearestNeighbors(2).fit([0, -1, 1, 5], [10, 20, 40, 99], [1, 2, 6, 50])
    assert fit.predict([0]) == pytest.approx((10 + 2 / 2 * 20 + 6 / 2 * 40) / (1 + 2 / 2 + 6 / 2))


@pytest.mark.parametrize("inputs", [1, 2])
def test_a_local_fit_of_many_points_is_weighted_least_squares(inputs):
    (x, y), weights = sample(400, inputs), uneven(400)
    fit = regviz.LocallyWeighted(width=0.8).fit(x, y, weights)
    kernel = np.exp(-((x - x[0]) ** 2).sum(axis=1) / (2 * 0.8**2))
    plane = sm.WLS(y, sm.add_constant(x), kernel * weights).fit().fittedvalues
    assert fit.fitted[0] == pytest.approx(plane[0])
    assert_allclose(fit.local_fit(x[0], x), plane)


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([1, -2, 1], "holds -2 in row 2: a weight cannot be negative"),
        ([1, 1, np.nan], "sample_weight holds NaN in row 3"),
        ([1, 1], "x has 3 rows but sample_weight has 2"),
        (np.ones((3, 2)), "one column"),
        (["a", "b", "c"], "sample_weight must hold real numbers"),
        ([0, 1e-300, 1e-310], "too small"),
    ],
)
def test_bad_weights_are_refused_by_name(weights, words):
    with pytest.raises(regviz.InputError, match=words):
        regviz.Linear().fit([1, 2, 3], [1, 2, 4], weights)


def test_validation_and_sweeps_weigh_both_the_fits_and_the_errors():
    random = np.random.default_rng(3)
    x, y, weights, labels = random.normal(size=(24, 2)), random.normal(size=24), random.random(24), np.arange(24) % 3
    weights[5] = 0

    def by_hand(penalty):
        errors = []
        for held in (labels == fold for fold in range(3)):
            fit = Ridge(penalty).fit(x[~held], y[~held], weights[~held])
            errors.append(np.average((y[held] - fit.predict(x[held])) ** 2, weights=weights[held]))
        return errors

    folds = regviz.Folds(labels)
    assert_allclose(regviz.cross_validate(regviz.Linear(penalty=2), x, y, folds, weights).fold_mse, by_hand(2))
    swept = regviz.sweep(regviz.Linear(), "penalty", [0.5, 2], x, y, folds, weights)
    assert_allclose(swept.cv_mse, [np.mean(by_hand(0.5)), np.mean(by_hand(2))])


@pytest.mark.parametrize("spread", [1, 3.5, 20])
@pytest.mark.parametrize("digits", [1, 9], ids=["tied", "distinct"])
@pytest.mark.parametrize(
    "model",
    [
        regviz.NearestNeighbors(3),
        regviz.NearestNeighbors(40),
        regviz.NearestNeighbors(5, "distance"),
        regviz.KernelRegression(),
        regviz.KernelRegression("uniform"),
        regviz.LocallyWeighted(),
        regviz.LocallyWeighted(2, "tricube", span=0.3),
    ],
    ids=lambda model: model.describe(),
)
def test_sums_along_many_sorted_points_are_the_points_weighed_one_by_one(model, digits, spread):
    (x, y), rows = sample(900), np.arange(0, 900, 97)
    x, weights = x.round(digits), 10 ** np.random.default_rng(1).uniform(-spread, spread, 900)
    y[7] = 1e7
    fit, found = model.fit(x, y, weights), regviz.cross_validate(model, x, y, regviz.KFold(3), weights)
    behind = np.array([fit.point_weights(x[row]) for row in rows])
    assert_allclose(fit.fitted[rows], behind @ y, rtol=1e-7, atol=1e-8)
    assert_allclose(fit.leverage[rows], behind[range(len(rows)), rows], rtol=1e-7, atol=1e-9)
    for row in rows:
        train = found.labels != found.labels[row]
        alone = fit.model.fit(x[train], y[train], weights[train]).point_weights(x[row]) @ y[train]
        assert found.predictions[row] == pytest.approx(alone, rel=1e-7, abs=1e-8)
