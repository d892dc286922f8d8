"""Weights, leverage, errors and bands against statsmodels and the textbook's matrix formulas."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import t
from sklearn.preprocessing import PolynomialFeatures

from regviz.models.basis import Fourier, Linear, Polynomial, RadialBasis, Spline
from tests.models.basis.cases import every_model, sine


@every_model
@pytest.mark.parametrize("penalty", [0, 0.4])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("n", [3, 50])
def test_closed_form(model, penalty, intercept, n):
    (x, y), at = sine(n, 2), np.array([[0.37]])
    fit = model.with_values({"penalty": penalty, "intercept": intercept}).fit(x, y)
    design = fit.expansion.design(x)
    means, mean = design.mean(axis=0) * intercept, np.full(n, intercept / n)
    stacked = np.vstack((design - means, penalty**0.5 * np.eye(len(means))))
    to_weights = np.linalg.pinv(stacked, rcond=1e-12)[:, :n]
    hat = mean + (design - means) @ to_weights
    np.testing.assert_allclose(fit.expansion.weights, to_weights @ y, rtol=1e-7, atol=1e-9)
    assert fit.expansion.intercept == (pytest.approx(y.mean() - means @ to_weights @ y) if intercept else None)
    np.testing.assert_allclose(fit.fitted, hat @ y, atol=1e-9)
    np.testing.assert_allclose(fit.leverage, hat.diagonal(), atol=1e-9)
    assert fit.degrees_of_freedom == pytest.approx(hat.trace())
    assert fit.sse == pytest.approx(fit.residuals @ fit.residuals)
    kernel = mean + (fit.expansion.design(at)[0] - means) @ to_weights
    np.testing.assert_allclose(fit.point_weights(at[0]), kernel, atol=1e-8)
    if penalty and n > 3:
        freedom = n - 2 * hat.trace() + (hat * hat).sum()
        reach = t.ppf(0.975, freedom) * (fit.sse / freedom) ** 0.5
        assert np.ravel(fit.intervals(at).confidence) == pytest.approx(
            kernel @ y + np.array([-reach, reach]) * np.linalg.norm(kernel)
        )
        assert fit.standard_errors is None


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("model", "inputs"),
    [(Linear(), 3), (Polynomial(), 1), (Polynomial(), 3), (RadialBasis(), 2), (Fourier(), 1)],
)
def test_matches_statsmodels(model, inputs, intercept):
    (x, y), at = sine(80, inputs=inputs), sine(5, 1, inputs)[0]
    fit = model.with_value("intercept", intercept).fit(x, y)

    def design(x):
        if isinstance(model, Linear | Polynomial):
            return PolynomialFeatures(getattr(model, "degree", 1), include_bias=intercept).fit_transform(x)
        return np.hstack((np.ones((len(x), int(intercept))), fit.expansion.design(x)))

    theirs = sm.OLS(y, design(x), hasconst=intercept).fit()
    np.testing.assert_allclose(fit.coefficients, theirs.params, rtol=1e-8)
    np.testing.assert_allclose(fit.standard_errors, theirs.bse, rtol=1e-8)
    assert fit.r2 == pytest.approx(theirs.rsquared)
    frame, bands = theirs.get_prediction(design(at)).summary_frame(), fit.intervals(at)
    np.testing.assert_allclose(bands.confidence, frame[["mean_ci_lower", "mean_ci_upper"]].T, rtol=1e-8)
    np.testing.assert_allclose(bands.prediction, frame[["obs_ci_lower", "obs_ci_upper"]].T, rtol=1e-8)


@pytest.mark.parametrize("l1_ratio", [0, 1])
@pytest.mark.parametrize("intercept", [True, False])
def test_penalised_coefficients_are_in_the_users_units(l1_ratio, intercept):
    x, y = sine(40, inputs=2)
    x = 5 + x * [3, 20]
    fit = Polynomial(penalty=0.5, l1_ratio=l1_ratio, intercept=intercept).fit(x, y)
    powers = PolynomialFeatures(3, include_bias=intercept).fit_transform(x)
    np.testing.assert_allclose(powers @ fit.coefficients, fit.fitted, atol=1e-10)


def test_names():
    fit = Polynomial(2).fit(*sine(9, inputs=2))
    assert fit.coefficient_names(["a", "b c"]) == ("Intercept", "a", "b c", "a²", "a × b c", "b c²")
    assert fit.expansion.names == ("z₁", "z₂", "z₁²", "z₁z₂", "z₂²")


def test_splines_that_sum_to_the_intercept_earn_no_note():
    for penalty in ({}, {"penalty": 0.01, "l1_ratio": 1}):
        assert not Spline(**penalty).fit(*sine(40)).notes
    fit = Spline().fit(*sine(40))
    assert fit.standard_errors is None
    assert fit.intervals(fit.x) is not None


def test_no_noise_estimate_without_spare_points():
    fit = Linear().fit([1, 2], [3, 5])
    assert fit.standard_errors is fit.intervals(fit.x) is None
