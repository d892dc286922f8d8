"""Every shortcut against plain refitting."""

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.preprocessing import PolynomialFeatures, scale

from regviz.models.basis import Fourier, Linear, Polynomial, RadialBasis, Spline
from regviz.models.basis.fast import fold_factors
from regviz.models.basis.fast.downdating import Downdater
from regviz.models.partition import Partition
from regviz.models.score import MSE
from regviz.validation.scores import cross_validate
from regviz.validation.splits import Folds, HoldOut, KFold, LeaveOneOut
from tests.models.basis.cases import every_model, every_setting, sine

SCHEMES = [KFold(2), KFold(10), KFold(23), KFold(5, shuffle=False), HoldOut(), LeaveOneOut()]
every_scheme = pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.describe(100))


def refitted_mse(model, x, y, partition):
    return partition.fold_means((y - model.resolved(x).refit_held_out(x, y, partition)) ** 2)


def assert_agrees(model, x, y, scheme):
    model, partition = model.resolved(x), scheme.split(len(y))
    wanted = model.refit_held_out(x, y, partition)
    np.testing.assert_allclose(model.held_out(x, y, partition), wanted, rtol=1e-8, atol=1e-9)
    errors = partition.fold_means((y - wanted) ** 2)
    np.testing.assert_allclose(model.fold_scores(x, y, partition), errors, rtol=2e-8, atol=1e-12)


@every_model
@every_setting
def test_held_out_predictions(model, setting):
    for n, schemes in ((2, [LeaveOneOut()]), (4, [KFold(3)]), (6, [KFold(4), LeaveOneOut()]), (31, SCHEMES)):
        for scheme in schemes:
            assert_agrees(model.with_values(setting), *sine(n, n), scheme)


@every_model
@pytest.mark.parametrize("setting", [{}, {"penalty": 0.01, "l1_ratio": 1}])
def test_tied_and_sorted_x(model, setting):
    x, y = sine(40)
    x = np.sort(np.round(x * 5), axis=0)
    for scheme in (KFold(4, shuffle=False), KFold(7), LeaveOneOut()):
        assert_agrees(model.with_values(setting), x, y, scheme)


@every_setting
@pytest.mark.parametrize("model", [Linear(), Polynomial(2), RadialBasis(9)], ids=["line", "polynomial", "bumps"])
def test_several_inputs_with_a_copy_and_a_rare_flag(model, setting):
    x, y = sine(30, inputs=2)
    x = np.column_stack((x, 2 * x[:, 0], np.arange(30) == 4))
    for scheme in (KFold(5), LeaveOneOut()):
        assert_agrees(model.with_values(setting), x, y, scheme)


@pytest.mark.parametrize("setting", [{}, {"penalty": 30, "l1_ratio": 1}])
@pytest.mark.parametrize("most_kept", [0, 2**22])
def test_samples_of_many_blocks(monkeypatch, setting, most_kept):
    monkeypatch.setattr(fold_factors, "_MOST_KEPT_VALUES", most_kept)
    x, y = sine(20_000)
    uneven = Folds(np.minimum(np.arange(20_000) - 1, 6))
    for scheme in (KFold(3), KFold(11), HoldOut(), uneven):
        assert_agrees(Polynomial(5, **setting), x, y, scheme)


def test_very_many_folds():
    x, y = sine(30_000)
    model, partition = Spline().resolved(x), KFold(14_000).split(30_000)
    errors = model.fold_scores(x, y, partition)
    for fold in (0, 7000, 13_999):
        train, test = partition.training(fold), partition.held_out(fold)
        wanted = np.mean((y[test] - model.solve(x[train], y[train]).evaluate(x[test])) ** 2)
        assert errors[fold] == pytest.approx(wanted, rel=1e-9)


def test_only_the_affected_fold_is_refitted(monkeypatch):
    x, y = sine(50)
    x[17] = 1e6
    assert_agrees(Polynomial(), x, y, LeaveOneOut())
    refitted, training = [], Partition.training
    monkeypatch.setattr(Partition, "training", lambda *args: refitted.append(args[1]) or training(*args))
    cross_validate(Polynomial(), x, y, LeaveOneOut())
    assert refitted == [17]


@every_scheme
@pytest.mark.parametrize(
    ("model", "name", "values"),
    [
        (Polynomial(), "degree", [*range(16), 3]),
        (Polynomial(intercept=False), "degree", [4, 0, 2]),
        (Polynomial(penalty=0.01), "degree", [0, 3, 9]),
        (Polynomial(9), "penalty", [1, 0, 1e-6, 1e9]),
        (Polynomial(6, l1_ratio=1), "penalty", [0, 0.01, 1, 1e4]),
        (Spline(penalty=0.5), "l1_ratio", [0, 0.5, 1]),
        (Fourier(), "harmonics", [3, 0, 1, 4]),
        (RadialBasis(), "count", [0, 1, 5]),
        (RadialBasis(), "width", [0.05, 0.3]),
    ],
)
def test_sweeps(model, name, values, scheme):
    x, y = sine(36)
    partition = scheme.split(36)
    train, errors = model.sweep_scores(name, values, x, y, partition)
    models = [model.with_value(name, value) for value in values]
    np.testing.assert_allclose(train, [np.mean(each.fit(x, y).residuals ** 2) for each in models], rtol=1e-9)
    np.testing.assert_allclose(errors, [refitted_mse(each, x, y, partition) for each in models], rtol=2e-8)


@pytest.mark.parametrize("scheme", [KFold(3), KFold(90), LeaveOneOut()], ids=repr)
@pytest.mark.parametrize(("n", "inputs", "levels"), [(8, 1, 1000), (100, 1, 4), (100, 2, 3)])
def test_degree_sweeps_past_what_the_points_can_fix(n, inputs, levels, scheme):
    x, y = sine(n, inputs=inputs)
    x, partition, degrees = np.round(x * levels), scheme.split(n), [1, 2, 3, 5, 9]
    errors = Polynomial().sweep_scores("degree", degrees, x, y, partition)[1]
    wanted = [refitted_mse(Polynomial(degree), x, y, partition) for degree in degrees]
    np.testing.assert_allclose(errors, wanted, rtol=2e-8)


def test_fold_errors_match_scikit_learn():
    x, y = sine(60, inputs=3)
    scored = cross_validate(Linear(penalty=2), x, y, KFold(7))
    wanted = cross_val_score(Ridge(2), x, y, cv=PredefinedSplit(scored.labels), scoring="neg_mean_squared_error")
    np.testing.assert_allclose(scored.fold_mse, -wanted, rtol=1e-11)


@every_setting
def test_uneven_folds_of_fewer_points_than_functions(setting):
    for seed in range(8):
        assert_agrees(Spline(20, degree=2, **setting), *sine(8, seed), KFold(5))


@every_setting
@pytest.mark.parametrize(("n", "degree"), [(40, 3), (400, 3), (25, 5)], ids=["wide", "tall", "hundreds of functions"])
def test_many_inputs(setting, n, degree):
    rng = np.random.default_rng(0)
    x, weights = rng.lognormal(0, 0.5, (n, 6)), rng.uniform(0.5, 2, n)
    y, model = np.log(x).sum(axis=1) + rng.standard_t(3, n), Polynomial(degree, **setting).resolved(x)
    for scheme in (KFold(4), HoldOut()):
        partition = scheme.split(n)
        wanted = model.refit_held_out(x, y, partition, weights)
        np.testing.assert_allclose(model.held_out(x, y, partition, weights), wanted, rtol=1e-8, atol=1e-8)
        train, errors = model.sweep_scores("degree", [degree, 1], x, y, partition, weights=weights)
        np.testing.assert_allclose(errors[0], MSE.by_fold(y - wanted, partition, weights), rtol=2e-8)
        assert train[0] == pytest.approx(model.solve(x, y, weights).train_mse, rel=1e-8, abs=1e-15)


def test_more_weights_than_points_match_scikit_learn():
    x, y = sine(40, inputs=8)
    products = PolynomialFeatures(3, include_bias=False).fit_transform(scale(x))
    scored = cross_validate(Polynomial(), x, y, KFold(7))
    wanted = cross_val_predict(LinearRegression(), products, y, cv=PredefinedSplit(scored.labels))
    np.testing.assert_allclose(scored.predictions, wanted, atol=1e-9)
    weights = LinearRegression().fit(products, y).coef_
    np.testing.assert_allclose(Polynomial().fit(x, y).expansion.weights, weights, atol=1e-10)


def test_a_large_fit_by_cholesky_matches_lstsq():
    x, y = sine(30_000, inputs=10)
    wanted = np.linalg.lstsq(np.column_stack((np.ones(len(y)), x)), y)[0]
    np.testing.assert_allclose(Linear().fit(x, y).coefficients, wanted, rtol=1e-11)


def test_bumps_over_many_inputs_are_their_formula():
    x, y = sine(30, inputs=6)
    fit = RadialBasis().fit(x + 1e6, y)
    squares = ((fit.x[:, None] - np.array(fit.model.centers)) ** 2).sum(axis=2)
    np.testing.assert_allclose(fit.expansion.design(fit.x), np.exp(-squares / 2 / fit.model.width**2), rtol=1e-14)


@pytest.mark.parametrize("model", [Fourier(19), Fourier(20, penalty=1e-14), Spline(30)], ids=repr)
def test_a_large_sample_with_nearly_dependent_functions_is_not_refitted(model, monkeypatch):
    x, y = sine(20_000, 0)
    x[0] += 2 * np.ptp(x) * isinstance(model, Spline)  # which leaves knots with no points, in one fold
    partition = KFold(4).split(len(y))
    wanted = refitted_mse(model, x, y, partition)
    monkeypatch.setattr(Downdater, "_refit", lambda *_: pytest.fail("refitted"))
    np.testing.assert_allclose(model.resolved(x).fold_scores(x, y, partition), wanted, rtol=1e-7)
