"""Ridge as a prior, against the textbook's matrix formulas."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import quad
from scipy.stats import multivariate_normal

from regviz.errors import InputError
from regviz.models.basis import Linear, Polynomial, RadialBasis, Spline
from tests.models.basis.cases import every_model, sine
from tests.models.contract import uneven

AT = np.array([[-0.2], [0.1], [0.37], [0.8], [1.3]])


@every_model
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("n", [1, 3, 30])
@pytest.mark.parametrize("weighted", [False, True])
def test_mean_and_covariance(model, intercept, n, weighted):
    (x, y), weights = sine(n), uneven(n) if weighted else np.ones(n)
    fit = model.with_values({"penalty": 0.4, "intercept": intercept}).fit(x, y, weights)
    design, there = (np.hstack((np.ones((len(a), int(intercept))), fit.expansion.design(a))) for a in (x, AT))
    prior = np.diag(0.4 * (np.arange(design.shape[1]) >= intercept))
    inverse = np.linalg.inv(design.T * weights @ design + prior)
    found = fit.posterior(AT, 0.3)
    covariance = 0.3**2 * there @ inverse @ there.T
    assert_allclose(found.mean, there @ inverse @ design.T @ (weights * y), atol=1e-9)
    assert_allclose(found.root @ found.root.T, covariance, rtol=1e-8, atol=1e-11)
    assert_allclose(found.sd**2, covariance.diagonal(), rtol=1e-8, atol=1e-11)


@pytest.mark.parametrize(
    ("n", "degree", "standardize"), [(6, 12, True), (40, 20, True), (6, 8, False), (40, 12, False)]
)
def test_high_degrees_in_exact_arithmetic(n, degree, standardize):
    x, y = sine(n)
    x, at = 20 * x, np.vstack((20 * AT, 20 * x[:2]))
    fit = Polynomial(degree, penalty=0.01, standardize=standardize).fit(x, y)
    centre, spread = (x.mean(), x.std()) if standardize else (0, 1)
    with mpmath.workdps(100):
        design, there = (
            mpmath.matrix([[((mpmath.mpf(v) - centre) / spread) ** j for j in range(degree + 1)] for v in a[:, 0]])
            for a in (x, at)
        )
        covariance = there * (design.T * design + mpmath.diag([0] + [0.01] * degree)) ** -1 * there.T
        wanted = [float(mpmath.sqrt(covariance[i, i])) for i in range(len(at))]
    assert_allclose(fit.posterior(at, 1).sd, wanted, rtol=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("n", [3, 20])
def test_the_evidence_is_the_density_of_y(intercept, n):
    (x, y), weights = sine(n), uneven(n)
    fit = RadialBasis(penalty=0.4, intercept=intercept).fit(x, y, weights)
    design = fit.expansion.design(x)
    normal = multivariate_normal(cov=0.3**2 * (np.diag(1 / weights) + design @ design.T / 0.4))
    density = quad(lambda b: normal.pdf(y - b), -9, 9, epsabs=0)[0] if intercept else normal.pdf(y)
    assert fit.posterior(AT, 0.3).log_evidence == pytest.approx(np.log(density))


def test_the_default_noise_has_the_most_evidence():
    fit = Spline(penalty=0.1).fit(*sine(25))
    best = fit.posterior(AT)
    assert all(fit.posterior(AT, best.noise * by).log_evidence < best.log_evidence for by in (0.999, 1.001))


def test_draws_repeat_and_have_the_posteriors_spread():
    found = Polynomial(5, penalty=0.1).fit(*sine(8)).posterior(AT)
    curves = found.draw(20_000, seed=3)
    assert_allclose(curves[:4], found.draw(4, seed=3))
    assert not np.allclose(curves[:4], found.draw(4, seed=4))
    assert_allclose((curves.mean(axis=0) - found.mean) / found.sd, 0, atol=0.03)
    assert_allclose(curves.std(axis=0), found.sd, rtol=0.03)


@every_model
@pytest.mark.parametrize("n", [3, 30])
def test_a_drawn_curve_hardly_moves_when_the_points_hardly_do(model, n):
    x, y = sine(n)
    model = model.with_strength(0.4).resolve(x)
    before, after = model.fit(x, y), model.fit(x[::-1], y[::-1] + 1e-9)
    assert_allclose(before.posterior(AT, 0.3).draw(3), after.posterior(AT, 0.3).draw(3), atol=1e-7)


def test_with_no_points_it_is_the_prior():
    found = Linear(penalty=4).fit([], []).posterior(AT, 3)
    assert_allclose(found.mean, 0)
    assert_allclose(found.sd, 3 / 2 * np.abs(AT[:, 0]))
    assert found.root.shape == Linear(penalty=4).fit([1], [2]).posterior(AT, 3).root.shape


@pytest.mark.parametrize(("x", "y"), [([], []), ([1], [2]), ([1, 2, 3], [5, 5, 5])])
def test_points_that_show_no_noise_need_it_given(x, y):
    fit = Linear(penalty=1).fit(x, y)
    assert fit.posterior(AT) is None
    assert np.isfinite(fit.posterior(AT, 1).draw(2)).all()


@pytest.mark.parametrize("noise", [0, -1, np.nan, np.inf])
def test_a_bad_noise_is_refused(noise):
    with pytest.raises(InputError, match="noise must be"):
        Linear(penalty=1).fit(*sine(5)).posterior(AT, noise)
