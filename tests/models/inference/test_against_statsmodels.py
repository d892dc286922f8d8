"""Every statistic, with and without an intercept, a category and weights."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

import regviz


def close(ours, theirs):
    assert_allclose(ours, theirs, rtol=1e-8)


@pytest.fixture(params=[None, "weighted"])
def weights(request):
    return request.param and np.random.default_rng(1).lognormal(0, 1, 60)


@pytest.fixture(params=[True, False], ids=["intercept", "origin"])
def intercept(request):
    return request.param


@pytest.fixture(params=["line", "plane", "category", "cubic", "bumps"])
def case(request, intercept, weights):
    """Our fit, theirs, and what makes their design from x."""
    rng = np.random.default_rng(0)
    x, level = rng.uniform(1, 10, (60, 2)), rng.integers(0, 3, 60)
    y = 3 + x[:, 0] - 0.1 * x[:, 1] + level + rng.normal(0, 1, 60)
    model, x, terms = {
        "line": (regviz.Linear(), x[:, :1], lambda x: x),
        "plane": (regviz.Linear(standardize=True), x, lambda x: x),
        "category": (
            regviz.Polynomial(2, indicators=2),
            np.column_stack((x[:, 0], level == 1, level == 2)),
            lambda x: np.column_stack((x[:, 0], x[:, 0] ** 2, x[:, 1:])),
        ),
        "cubic": (regviz.Polynomial(3), x[:, :1], lambda x: x ** [1, 2, 3]),
        "bumps": (regviz.RadialBasis(centers=(3, 7), width=2), x[:, :1], lambda x: np.exp(-((x - [3, 7]) ** 2) / 8)),
    }[request.param]

    def design(x):
        return sm.add_constant(terms(x), has_constant="add") if intercept else terms(x)

    theirs = sm.WLS(y, design(x), 1 if weights is None else weights).fit()
    return model.with_value("intercept", intercept).fit(x, y, weights), theirs, design


def test_tests_and_statistics(case):
    fit, theirs, _ = case
    ours = fit.inference
    assert not ours.why_not and (ours.f_df, ours.residual_df) == (theirs.df_model, theirs.df_resid)
    close([ours.standard_errors, ours.t, ours.p], [theirs.bse, theirs.tvalues, theirs.pvalues])
    close(ours.intervals, theirs.conf_int())
    close([ours.sigma**2, ours.adjusted_r2], [theirs.scale, theirs.rsquared_adj])
    close([ours.f, ours.f_p], [theirs.fvalue, theirs.f_pvalue])
    close([ours.aic, ours.bic], [theirs.aic + 2, theirs.bic + np.log(60)])  # R counts σ as a parameter


def test_standardised_coefficients_are_those_of_a_fit_to_z_scores(case, intercept, weights):
    fit, theirs, _ = case
    both = np.column_stack((theirs.model.exog[:, intercept:], fit.y))
    both -= intercept * np.average(both, axis=0, weights=weights)
    both /= np.average(both**2, axis=0, weights=weights) ** 0.5
    wanted = sm.WLS(both[:, -1], both[:, :-1], theirs.model.weights).fit().params
    close(fit.standardised_coefficients, [np.nan] * intercept + list(wanted))


def test_predictions(case):
    fit, theirs, design = case
    at = fit.x[:5] * 1.5
    ours, wanted = fit.predict_intervals(at), theirs.get_prediction(design(at), weights=1)
    close(ours.values, wanted.predicted_mean)
    close([ours.confidence, ours.prediction], [wanted.conf_int(), wanted.conf_int(obs=True)])


def test_diagnostics(case):
    fit, theirs, _ = case
    ours, wanted = fit.diagnostics, sm.OLS(theirs.model.wendog, theirs.model.wexog).fit().get_influence()
    close([ours.leverage, ours.cooks_distance], [wanted.hat_matrix_diag, wanted.cooks_distance[0]])
    close([ours.standardised, ours.studentised], [wanted.resid_studentized_internal, wanted.resid_studentized_external])
    close(ours.root_standardised**2, abs(wanted.resid_studentized_internal))
    close(ours.normal_quantiles, stats.norm.ppf((stats.rankdata(ours.standardised) - 0.5) / 60))
    height, slope = ours.quartile_line
    close(height + slope * stats.norm.ppf([0.25, 0.75]), np.quantile(ours.standardised, [0.25, 0.75]))


def test_ten_points_or_fewer_get_bloms_quantiles():
    found = regviz.Polynomial(0).fit(range(5), [3, 1, 5, 2, 4]).diagnostics
    close(found.normal_quantiles, stats.norm.ppf((np.array([3, 1, 5, 2, 4]) - 3 / 8) / (5 + 1 / 4)))


def test_nested_fits(case, intercept, weights):
    fit, theirs, _ = case
    wider = np.column_stack((theirs.model.exog[:, intercept:], np.random.default_rng(2).normal(size=(60, 2))))
    larger = regviz.Linear(intercept=intercept).fit(wider, fit.y, weights)
    wanted = sm.WLS(fit.y, sm.add_constant(wider) if intercept else wider, theirs.model.weights).fit()
    for index, ours in enumerate((regviz.f_test(larger, fit), regviz.f_test(fit, larger))):
        close([ours.f, ours.p, ours.df], wanted.compare_f_test(theirs))
        assert (ours.larger, ours.residual_df) == (index, wanted.df_resid)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_a_spline_has_the_statistics_of_its_span_and_a_line_is_nested_in_it(offset):
    x = np.arange(40) / 4
    y = np.sin(x) + np.random.default_rng(0).normal(0, 0.3, 40)
    spline = regviz.Spline(knots=(offset + 3, offset + 6)).fit(x + offset, y)
    powers = np.vander(x, 4)
    theirs = sm.OLS(y, np.column_stack((powers, np.maximum(x[:, None] - [3, 6], 0) ** 3))).fit()
    assert spline.inference.t is None and "sum to the intercept" in spline.inference.why_not
    close([spline.inference.f, spline.inference.aic], [theirs.fvalue, theirs.aic + 2])
    test = regviz.f_test(regviz.Linear().fit(x + offset, y), spline)
    close([test.f, test.p, test.df], theirs.compare_f_test(sm.OLS(y, powers[:, 2:]).fit()))


def test_nist(reference_data):
    for certified in json.loads((reference_data / "nist" / "certified.json").read_text()).values():
        table = np.genfromtxt(reference_data / "nist" / certified["file"], delimiter=",", names=True)
        x = np.column_stack([table[column] for column in table.dtype.names if column != "y"])
        model = regviz.Polynomial(certified["model"]["degree"], intercept=certified["model"]["intercept"])
        ours, errors = model.fit(x, table["y"]).inference, np.array(certified["standard_errors"], float)
        if errors.all():
            close([*ours.standard_errors, ours.sigma], [*errors, float(certified["residual_sd"])])
            assert_allclose(ours.t, np.array(certified["coefficients"], float) / errors, rtol=1e-7)
        else:
            assert ours.t is None and "through every point" in ours.why_not
