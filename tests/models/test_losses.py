"""The absolute, quantile and Huber losses, against a linear program, statsmodels and the conditions for a minimum."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog, lsq_linear
from sklearn.linear_model import QuantileRegressor
from sklearn.metrics import mean_absolute_error, mean_pinball_loss

import regviz
from regviz.models.catalog import CATALOG
from regviz.models.weights import ErrorBars
from tests.models.contract import AT, every_scheme, refitted_scores, sample, uneven

BASES = {name: entry.model for name, entry in CATALOG.items() if "loss" in entry.model.params()}
LOSSES = [{"loss": "absolute"}, {"loss": "quantile", "quantile": 0.85}, {"loss": "huber"}]
LOSSES.append({"loss": "huber", "threshold": 0.2})
PENALTIES = [{"penalty": 0}, *({"penalty": 0.7, "l1_ratio": ratio} for ratio in (0, 0.5, 1))]

every_loss = pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: "-".join(map(str, loss.values())))
every_penalty = pytest.mark.parametrize("penalty", PENALTIES, ids=["plain", "ridge", "net", "lasso"])


def wild(n=40, inputs=1):
    x, y = sample(n, inputs)
    return x, y + 0.3 * np.random.default_rng(2).standard_cauchy(n)


def design(fit):
    return np.column_stack([np.ones(len(fit.y)), fit.expansion.design(fit.x)])


def least_objective(fit):
    columns, tau, weights = design(fit), fit.loss_function.quantile, fit.sample_weight
    ones, weights = np.eye(len(fit.y)), np.ones(len(fit.y)) if weights is None else weights
    prices = np.r_[0, np.full(columns.shape[1] - 1, fit.model.penalty)]
    costs = np.r_[prices, prices, 2 * tau * weights, 2 * (1 - tau) * weights]
    return linprog(costs, A_eq=np.c_[columns, -columns, ones, -ones], b_eq=fit.y).fun


def distance_from_stationary(fit):
    """The shortest subgradient of the objective, over the size of its terms."""
    columns, loss, penalty, r = design(fit), fit.loss_function, fit.model.penalty_term, fit.residuals
    theta, weights = (
        np.r_[0, fit.expansion.weights],
        np.ones(len(r)) if fit.sample_weight is None else fit.sample_weight,
    )
    if loss.bend:
        low = high = 2 * np.clip(r, -loss.bend, loss.bend)
    else:
        below, above = loss.slopes
        low, high = np.where(r > 1e-9, above, -below), np.where(r < -1e-9, -below, above)
    signs = np.where(theta > 0, 1, -1), np.where(theta < 0, -1, 1)
    terms = np.c_[columns.T * weights, -penalty.lasso * np.eye(len(theta))[:, 1:]]
    bounds = np.r_[low, signs[0][1:]] - 1e-12, np.r_[high, signs[1][1:]] + 1e-12
    return np.abs(lsq_linear(terms, 2 * penalty.ridge * theta, bounds, "bvls").fun).max() / np.abs(terms).sum(1).max()


@pytest.mark.parametrize("name", BASES)
@every_loss
@every_penalty
def test_every_basis_reaches_the_minimum(name, loss, penalty):
    fit = BASES[name].with_values(loss | penalty).fit(*wild(), uneven())
    assert distance_from_stationary(fit) < 1e-7
    assert not any("converge" in note for note in fit.notes)


@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(-3, 3), st.integers(1, 3)), min_size=1, max_size=25),
    st.sampled_from([0.1, 0.25, 0.5]),
    st.integers(0, 3),
    st.sampled_from([0, 1]),
)
def test_ties_and_few_points_reach_the_linear_programs_minimum(rows, tau, degree, lasso):
    model = regviz.Polynomial(degree, loss="quantile", quantile=tau, penalty=lasso, l1_ratio=1)
    fit = model.fit(*np.array(rows, float).T)
    assert fit.objective == pytest.approx(least_objective(fit), abs=1e-7)


@pytest.mark.parametrize(("n", "inputs"), [(41, 1), (300, 4), (4000, 2)])
@pytest.mark.parametrize("tau", [0.5, 0.07])
def test_quantile_lines_match_scikit_learn(n, inputs, tau):
    (x, y), weights = wild(n, inputs), uneven(n)
    fit = regviz.Linear(loss="quantile", quantile=tau).fit(x, y, weights)
    peer = QuantileRegressor(quantile=tau, alpha=0).fit(x, y, weights)
    assert_allclose(fit.coefficients, [peer.intercept_, *peer.coef_], rtol=1e-8)
    assert not fit.notes and fit.degrees_of_freedom == inputs + 1


def huber_peer(x, y):
    def scale(_, residuals):
        return np.median(np.abs(residuals)) / 0.6745

    return sm.RLM(y, sm.add_constant(x)).fit(scale_est=scale, tol=1e-14, maxiter=2000, conv="coefs")


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.ConvergenceWarning")
def test_huber_matches_statsmodels_with_its_threshold_chosen_again_in_each_fold():
    (x, y), model = wild(60, 2), regviz.Linear(loss="huber")
    fit, validation = model.fit(x, y), regviz.cross_validate(model, x, y)
    assert_allclose(fit.coefficients, huber_peer(x, y).params, rtol=1e-8)
    assert fit.chosen["threshold"] == pytest.approx(1.345 * np.median(np.abs(fit.residuals)) / 0.6745)
    for fold, score in enumerate(validation.fold_scores):
        test = validation.labels == fold
        predictions = huber_peer(x[~test], y[~test]).predict(sm.add_constant(x[test]))
        assert score == pytest.approx(mean_absolute_error(y[test], predictions), rel=1e-8)


def test_the_score_follows_the_loss_and_the_mse_stays_what_it_is():
    (x, y), model = wild(61), regviz.Linear(loss="quantile", quantile=0.8)
    found, peer = regviz.cross_validate(model, x, y), QuantileRegressor(quantile=0.8, alpha=0)
    tests = [found.labels == fold for fold in range(5)]
    pairs = [(y[test], peer.fit(x[~test], y[~test]).predict(x[test])) for test in tests]
    assert_allclose(found.fold_scores, [mean_pinball_loss(*pair, alpha=0.8) for pair in pairs], rtol=1e-8)
    assert found.mse == pytest.approx(np.mean([np.mean((a - b) ** 2) for a, b in pairs]))
    by_mae = regviz.cross_validate(model, x, y, score="MAE").score
    assert by_mae == pytest.approx(np.mean([mean_absolute_error(*pair) for pair in pairs]))
    swept = regviz.sweep(model, "penalty", [0, 5], x, y)
    assert (swept.cv_score[0], swept.cv_mse[0], swept.cv_se[0]) == pytest.approx((found.score, found.mse, found.se))
    with pytest.raises(regviz.InputError, match="score must be one of mse, mae, pinball, not 'r2'"):
        regviz.cross_validate(model, x, y, score="r2")


@every_loss
@every_penalty
@every_scheme
@pytest.mark.parametrize("name", ["ols", "spline"])
def test_folds_fitted_together_are_folds_refitted(name, loss, penalty, scheme):
    (x, y), model, partition = wild(20), BASES[name].with_values(loss | penalty), scheme.split(20)
    for weights in (None, uneven(20)):
        found = model.resolved(x).fold_scores(x, y, partition, weights=weights)
        assert_allclose(found, refitted_scores(model, x, y, partition, np.square, weights), rtol=1e-5)


@every_loss
@pytest.mark.parametrize(("shift", "unit"), [(1e9, 1), (0, 1e-30), (0, 1e30)])
def test_the_fit_follows_the_units_of_y(loss, shift, unit):
    (x, y), model = wild(), regviz.Polynomial(**loss)
    scaled = model.with_value("threshold", model.threshold and model.threshold * unit).fit(x, y * unit + shift)
    assert_allclose((scaled.predict(AT) - shift) / unit, model.fit(x, y).predict(AT), atol=1e-5)


@every_loss
def test_an_outlier_that_goes_farther_changes_nothing(loss):
    (x, y), model, curves = sample(), regviz.Polynomial(**loss), []
    for far in (50, 1e4, 1e9):
        y[0] = far
        curves.append(model.fit(x, y).predict(AT))
    assert_allclose(curves[1:], curves[:1] * 2, atol=1e-6)


@every_loss
def test_error_bars_divide_each_residual(loss):
    (x, y), errors = wild(), uneven()
    fit = regviz.Linear(**loss).with_error_bars(ErrorBars.RELATIVE).fit(x, y, errors**-2)
    whitened = regviz.Linear(intercept=False, **loss).fit(np.c_[np.ones(40), x] / errors[:, None], y / errors)
    assert_allclose(fit.coefficients, whitened.coefficients, rtol=1e-7)
    assert fit.objective == pytest.approx(whitened.objective)


def test_a_tie_is_said_and_settled_towards_least_squares():
    fit = regviz.Polynomial(0, loss="absolute").fit([1, 2, 3, 4], [0, 1, 5, 6.4])
    assert fit.predict([0]) == pytest.approx(3.1) and "not unique" in fit.notes[0]
    assert regviz.Polynomial(0, loss="absolute").fit([1, 2, 3, 4], [0, 1, 5, 99]).predict([0]) == pytest.approx(5)


@every_loss
def test_the_penalty_path_is_the_fit_at_each_strength(loss):
    (x, y), model = wild(40, 3), regviz.Linear(penalty=1, l1_ratio=1, **loss)
    path = model.fit(x, y).penalty_path()
    assert path.weights[0].all() and not path.weights[-1].any()
    for index in (0, 50, 70):
        fit = model.with_strength(path.penalties[index]).fit(x, y)
        assert_allclose(path.weights[index], fit.expansion.weights, atol=1e-9)


@every_loss
@every_penalty
@pytest.mark.parametrize("error_bars", [None, ErrorBars.RELATIVE])
def test_the_script_gives_the_curve(loss, penalty, error_bars):
    (x, y), weights, variables = wild(), uneven(), {"np": np}
    model = regviz.Polynomial(**loss, **penalty).with_error_bars(error_bars).resolve(x)
    script = model.script(1)
    exec("\n".join((*script.imports, script.body)), variables)
    assert_allclose(variables["fit"](x, y, weights)(AT[:, None]), model.fit(x, y, weights).predict(AT), atol=1e-6)


def test_too_large_a_basis_is_refused():
    with pytest.raises(regviz.InputError, match="under a loss other than the squared is 300"):
        regviz.Polynomial(3, loss="huber").fit(*sample(30, 12))
