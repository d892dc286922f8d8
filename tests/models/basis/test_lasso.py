import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import ElasticNet, LassoLars

from regviz.models.basis import Linear, Polynomial, RadialBasis, Spline
from tests.models.basis.cases import MODELS, every_model, sine


def assert_optimal(fit, tolerance=1e-8):
    """The conditions that are necessary and sufficient for the minimum."""
    model, weights, design = fit.model, fit.expansion.weights, fit.expansion.design(fit.x)
    residuals = fit.y - design @ weights - (fit.expansion.intercept or 0)
    np.testing.assert_allclose(residuals, fit.residuals, atol=1e-8)
    slopes = 2 * residuals @ design - 2 * model.penalty * (1 - model.l1_ratio) * weights
    bound, used = model.penalty * model.l1_ratio, weights != 0
    np.testing.assert_allclose(slopes[used], bound * np.sign(weights[used]), atol=tolerance, rtol=0)
    assert (np.abs(slopes) <= bound + tolerance).all()
    assert not model.intercept or abs(residuals.sum()) < tolerance


def test_soft_thresholding_by_hand():
    x, y = [-1, 0, 1], [99, 100, 101]
    np.testing.assert_allclose(Linear(penalty=1, l1_ratio=1).fit(x, y).coefficients, [100, 0.75])
    assert Linear(penalty=4.001, l1_ratio=1).fit(x, y).coefficients.tolist() == pytest.approx(
        [100, 0], abs=0, rel=1e-15
    )


@pytest.mark.parametrize(("n", "inputs"), [(60, 8), (12, 40)])
@pytest.mark.parametrize("penalty", [0.01, 0.5, 3])
def test_matches_scikit_learn(n, inputs, penalty):
    x, y = sine(n, inputs=inputs)
    lasso, lars = Linear(penalty=penalty, l1_ratio=1).fit(x, y), LassoLars(penalty / 2 / n).fit(x, y)
    np.testing.assert_allclose(lasso.coefficients, [lars.intercept_, *lars.coef_], atol=1e-9)
    assert lasso.degrees_of_freedom == 1 + np.count_nonzero(lars.coef_)
    assert lasso.leverage is lasso.point_weights(x[0]) is lasso.intervals(x) is lasso.standard_errors is None
    net = ElasticNet(0.75 * penalty / n, l1_ratio=1 / 3, tol=1e-14, max_iter=10**6).fit(x, y)
    ours = Linear(penalty=penalty, l1_ratio=0.5).fit(x, y)
    np.testing.assert_allclose(ours.coefficients, [net.intercept_, *net.coef_], atol=1e-8)


@given(
    st.sampled_from([*MODELS, RadialBasis(25), Spline(25), Polynomial(12)]),
    st.integers(1, 40),
    st.floats(-4, 1),
    st.sampled_from([1, 0.999, 0.3]),
    st.booleans(),
)
def test_is_optimal(model, n, exponent, l1_ratio, intercept):
    settings = {"penalty": 10**exponent, "l1_ratio": l1_ratio, "intercept": intercept}
    assert_optimal(model.with_values(settings).fit(*sine(n, n)), 1e-7)


def test_is_optimal_on_designs_full_of_ties():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        n, inputs = rng.integers(2, 9), rng.integers(2, 14)
        x, y = rng.integers(-1, 2, (n, inputs)), rng.integers(-3, 4, n)
        model = Linear(penalty=rng.choice([0.01, 0.5, 1, 2]), l1_ratio=1, intercept=bool(seed % 3))
        fit = model.fit(x, y)
        assert_optimal(fit)
        limit = model.with_value("l1_ratio", 1 - 1e-7).fit(x, y)
        np.testing.assert_allclose(fit.coefficients, limit.coefficients, atol=1e-4)


def test_copies_of_an_input_share_its_weight():
    x, y = sine(20)
    twice = Linear(penalty=1, l1_ratio=1).fit(np.hstack((x, x)), y)
    once = Linear(penalty=1, l1_ratio=1).fit(x, y)
    np.testing.assert_allclose(twice.coefficients[1:], once.coefficients[1] / 2)
    assert "not unique" in twice.notes[0]
    assert not once.notes


@pytest.mark.parametrize(
    ("model", "start"),
    [
        (Polynomial(30, penalty=1e-3), 0),
        (Polynomial(15, penalty=1e-6), 0),
        (Polynomial(5, penalty=1, standardize=False), 2000),
    ],
)
def test_ill_conditioned_powers_reach_the_exact_minimum(model, start):
    x, y = sine(25)
    fit = model.with_value("l1_ratio", 1).fit(start + 20 * x, y)
    weights, z = fit.expansion.weights, fit.model.scaled(fit.x)[:, 0]
    used = np.flatnonzero(weights).tolist()
    with mpmath.workdps(120):
        powers = mpmath.matrix([[mpmath.mpf(v) ** j for j in range(model.degree + 1)] for v in z.tolist()])
        active = mpmath.matrix([[powers[i, j] for j in [0, *(u + 1 for u in used)]] for i in range(25)])
        pulls = mpmath.matrix([0, *(np.sign(weights[used]) * model.penalty / 2).tolist()])
        exact = mpmath.lu_solve(active.T * active, active.T * mpmath.matrix(y.tolist()) - pulls)
        residuals = mpmath.matrix(y.tolist()) - active * exact
        assert max(abs(slope) for slope in powers.T * residuals) <= model.penalty / 2 * (1 + 1e-6)
    np.testing.assert_allclose(weights[used], [float(w) for w in exact][1:], rtol=1e-5)
    np.testing.assert_allclose(fit.residuals, [float(r) for r in residuals], atol=1e-8)


@every_model
@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
def test_the_path_passes_through_separate_fits(model, l1_ratio):
    (x, y), model = sine(30), model.with_values({"penalty": 0.2, "l1_ratio": l1_ratio})
    path = model.fit(x, y).penalty_path()
    assert 0.2 in path.penalties
    assert (np.diff(path.penalties) > 0).all()
    assert np.abs(path.weights[-1]).max() <= 0.02 * np.abs(path.weights[0]).max()
    for index in range(0, len(path.penalties), 16):
        expansion = model.with_value("penalty", path.penalties[index]).fit(x, y).expansion
        np.testing.assert_allclose(path.weights[index], expansion.weights, atol=1e-8)
        assert path.intercepts[index] == pytest.approx(expansion.intercept, abs=1e-8)
