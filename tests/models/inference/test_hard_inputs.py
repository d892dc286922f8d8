"""Where there is no valid number there is a sentence."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import regviz
from tests.models.contract import every_variant, sample

X, Y = sample(30)
LINE = regviz.Linear()
HARD = {
    "none": ([], []),
    "one": ([1], [2]),
    "two": ([1, 2], [2, 5]),
    "three": ([1, 2, 4], [2, 5, 4]),
    "one x": ([3] * 5, [1, 2, 4, 3, 9]),
    "one y": (range(9), [0.1] * 9),
    "zeros": ([0] * 4, [0] * 4),
    "offset": (1e15 + np.arange(30), 1e12 + Y),
    "huge": (X * 1e98, Y * 1e99),
    "tiny": (X * 1e-200, Y * 1e-200),
    "dates": (np.datetime64("2024-01-01") + np.arange(30), Y),
}


@every_variant
@pytest.mark.parametrize("points", HARD.values(), ids=HARD)
def test_every_model_answers_without_a_warning(model, points):
    try:
        fit = model.fit(*points)
    except regviz.InputError:
        pytest.skip("the model refuses these points")
    summary, tests = fit.summary(), fit.inference
    assert repr(summary) == str(summary) and "nan" not in summary + repr(fit)
    assert bool(tests.why_not) == (tests.t is None) and "as ." not in tests.why_not
    assert tests.why_not in " ".join(summary.split())
    found = fit.predict_intervals([2.0, -1e100])
    assert (found.confidence is None) == found.remark.startswith("There are no intervals")
    read = fit.calibrate(2)
    assert len(read.x) or read.notes
    assert len(fit.diagnostics.normal_quantiles) == len(fit.y) and len(fit.diagnostics.quartile_line) == 2
    assert regviz.f_test(fit, fit).why_not


@pytest.mark.parametrize(
    ("model", "x", "y", "words"),
    [
        (LINE, [], [], "no points"),
        (LINE, [1], [1], "no residual degrees of freedom"),
        (LINE, [1, 2], [1, 3], "no residual degrees of freedom"),
        (LINE, X, 0.1 * X + 0.3, "through every point"),
        (LINE, X, 0.1 * X + 1e9, "through every point"),
        (LINE, X, np.full(30, 0.1), "through every point"),
        (LINE, X, Y * 1e-200, "too little"),
        (regviz.Linear(penalty=1), X, Y, "penalty"),
        (regviz.Linear(penalty=1, l1_ratio=1), X, Y, "penalty"),
        (regviz.NearestNeighbors(), X, Y, "local model"),
    ],
)
def test_why_there_are_no_tests(model, x, y, words):
    tests = model.fit(x, y).inference
    assert words in tests.why_not and tests.t is tests.p is tests.intervals is None
    assert np.isnan([tests.sigma, tests.adjusted_r2, tests.f, tests.f_p, tests.aic, tests.bic]).all()


def test_dependent_columns_keep_the_statistics_of_their_span():
    fit, alone = LINE.fit(np.hstack((X, 1.8 * X + 32)), Y), LINE.fit(X, Y).inference
    assert "depend on the others" in fit.inference.why_not and fit.inference.t is fit.standardised_coefficients is None
    assert_allclose([fit.inference.f, fit.inference.aic], [alone.f, alone.aic])
    assert fit.predict_intervals([[5, 41], [5, 42]]).extrapolated.tolist() == [False, True]
    assert "same curves" in regviz.f_test(fit, LINE.fit(X, Y)).why_not


def test_huge_offsets_cost_no_digits():
    x, y = np.arange(30.0), np.round(Y * 64) / 64
    ours, theirs = LINE.fit(x + 1e12, y + 1e12), sm.OLS(y, sm.add_constant(x)).fit()
    assert_allclose([ours.inference.p[1], ours.inference.f], [theirs.pvalues[1], theirs.fvalue], rtol=1e-8)
    assert ours.standardised_coefficients[1] == pytest.approx(np.corrcoef(x, y)[0, 1], rel=1e-8)


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (LINE.fit(np.log(X), Y), "neither fit is nested"),
        (regviz.Fourier().fit(X, Y), "neither fit is nested"),
        (regviz.Polynomial(intercept=False).fit(X, Y), "neither fit is nested"),
        (regviz.Polynomial().fit(X[1:], Y[1:]), "different rows"),
        (regviz.Polynomial().fit(X, Y, 1 + X), "weigh the rows differently"),
        (regviz.Polynomial(penalty=1).fit(X, Y), "penalty"),
        (regviz.Polynomial(29).fit(X, Y), "no residual degrees of freedom"),
    ],
)
def test_why_there_is_no_f_test(other, words):
    test = regviz.f_test(LINE.fit(X, Y), other)
    assert words in test.why_not and np.isnan([test.f, test.p]).all()


def test_a_point_that_alone_sets_the_fit_has_no_standardised_residual():
    found = LINE.fit([0, 0, 0, 0, 5], [1, 2, 4, 3, 9]).diagnostics
    assert np.isnan([found.standardised[4], found.normal_quantiles[4]]).all() and found.cooks_distance[4] == np.inf
    assert_allclose(np.sort(found.normal_quantiles[:4]), -np.sort(found.normal_quantiles[:4])[::-1])


def test_extrapolation_is_beyond_a_range_or_beyond_the_largest_leverage():
    rng = np.random.default_rng(0)
    x, at = rng.normal(size=(50, 1)) + rng.normal(0, 0.3, (50, 3)), rng.normal(size=(200, 3))
    fit = regviz.NearestNeighbors().fit(x, x[:, 0])
    inverse = np.linalg.pinv(sm.add_constant(x))
    own, new = (((sm.add_constant(rows) @ inverse) ** 2).sum(axis=1) for rows in (x, at))
    found, outside = fit.predict_intervals(at), (at < x.min(axis=0)) | (at > x.max(axis=0))
    assert (found.outside == outside).all() and (found.high_leverage == (new > own.max())).all()
    assert 0 < outside.any(axis=1).sum() < found.extrapolated.sum() < 200
    assert not fit.predict_intervals(x).extrapolated.any()


@pytest.mark.parametrize(
    ("step", "per", "steps"), [("30D", "year", 365.25 / 30), ("D", "day", 1), ("10min", "hour", 6)]
)
def test_a_dates_slope_is_in_a_unit_that_suits_the_span(step, per, steps):
    frame = pd.DataFrame({"when": pd.date_range("2020-01-01", periods=30, freq=step), "sales": Y})
    fit, theirs = LINE.fit(frame[["when"]], frame["sales"]), sm.OLS(Y, sm.add_constant(np.arange(30) / steps)).fit()
    (slope,) = fit.date_slopes
    assert_allclose([slope.slope, *slope.interval], [theirs.params[1], *theirs.conf_int()[1]], rtol=1e-8)
    assert slope.per == per and f" per {per}, 95%" in fit.summary() and "sales on when" in repr(fit)


def test_steps_are_named_by_their_intervals():
    fit = regviz.Spline(degree=0, knots=(2.5, 6)).fit(X, Y)
    assert fit.expansion.names == ("x < 2.5", "2.5 ≤ x < 6", "x ≥ 6")
    assert fit.expansion.design(np.array([[-9], [2.5], [6]])).tolist() == np.eye(3).tolist()
    assert fit.coefficient_names(["age"])[:2] == ("Intercept", "age < 2.5")
    assert regviz.Spline(degree=0, knots=(1e9 + 2.5,)).fit(X + 1e9, Y).terms[1] == "x < 1000000002.5"
    days = np.datetime64("2024-01-01") + np.arange(11)
    assert regviz.Spline(degree=0, count=1).fit(days, range(11)).terms[1:] == ("x < 2024-01-06", "x ≥ 2024-01-06")
