import numpy as np
import pytest

from regviz.errors import InputError
from regviz.models.basis import Fourier, Linear, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet
from regviz.validation.scores import cross_validate
from regviz.validation.splits import KFold, LeaveOneOut
from tests.models.basis.cases import every_model, every_setting, exact_polynomial, sine


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("kind", [int, float])
def test_cubic_on_years(kind, standardize):
    x = np.arange(2000, 2021, 2).astype(kind)
    fit = Polynomial(3, standardize=standardize).fit(x, (x - 2010) ** 3)
    assert fit.predict([2020])[0] == pytest.approx(1000, rel=1e-13)
    assert fit.r2 == pytest.approx(1, abs=1e-15)
    np.testing.assert_allclose(fit.coefficients, [-(2010**3), 3 * 2010**2, -3 * 2010, 1], rtol=1e-12)


def test_line_on_timestamps():
    fit = Linear().fit(1700000000 + 60 * np.arange(5), [1, 3, 5, 7, 9])
    assert fit.coefficients[1] == pytest.approx(1 / 30, rel=1e-14)


def test_ten_points_are_interpolated_at_every_degree():
    for seed in range(25):
        x, y = sine(10, seed)
        fits = [Polynomial(degree).fit(x, y) for degree in range(31)]
        assert max(np.abs(fit.residuals).max() for fit in fits[9:]) < 1e-6
        assert np.diff([fit.train_mse for fit in fits]).max() < 1e-12


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("degree", [9, 10, 20, 30])
@pytest.mark.parametrize("x", [2000 + np.arange(10.0), 10 ** np.arange(10.0) / 1e4], ids=["years", "decades"])
def test_awkward_points_are_interpolated(x, degree, standardize):
    y = np.random.default_rng(1).normal(size=10)
    assert np.abs(Polynomial(degree, standardize=standardize).fit(x, y).residuals).max() < 1e-6


@pytest.mark.parametrize(("n", "degree", "penalty"), [(10, 30, 0), (10, 12, 0), (10, 30, 1e-8), (40, 25, 1e-3)])
def test_high_degrees_match_exact_ridge_and_its_limit(n, degree, penalty):
    for seed in range(3):
        x, y = sine(n, seed)
        fit, at = Polynomial(degree, penalty=penalty).fit(x, y), np.linspace(x.min(), x.max(), 25)
        scaling = fit.model.scaling
        weights, curve = exact_polynomial(x[:, 0], y, degree, penalty, at, *scaling.centre, *scaling.spread)
        np.testing.assert_allclose(fit.predict(at), curve, atol=1e-8 * np.abs(curve).max(), rtol=0)
        np.testing.assert_allclose(fit.expansion.weights, weights, atol=1e-7 * np.abs(weights).max(), rtol=0)


@pytest.mark.parametrize(("degree", "penalty"), [(3, 1), (6, 1), (6, 1e6), (14, 0)])
def test_raw_powers_of_years_match_exact_ridge(degree, penalty):
    x, y = np.arange(2000.0, 2021, 2), sine(11)[1]
    fit = Polynomial(degree, penalty=penalty, standardize=False).fit(x, y)
    curve = exact_polynomial(x, y, degree, penalty, x + 0.5)[1]
    np.testing.assert_allclose(fit.predict(x + 0.5), curve, atol=1e-7)


def test_an_outlier_in_x_costs_no_accuracy():
    x, y = np.append(np.arange(20.0), 1e7), sine(21)[1]
    np.testing.assert_allclose(Polynomial(6).fit(x, y).fitted, exact_polynomial(x, y, 6, 0, x)[1], atol=1e-11)


@every_model
@pytest.mark.parametrize("n", [3, 10_000])
def test_constant_x_gives_the_mean(model, n):
    fit = model.fit(np.full(n, 0.1), np.append([1, 2, 6], np.full(n - 3, 3)))
    np.testing.assert_allclose(fit.predict([0.1, 0.3]), 3, rtol=1e-13)
    assert not fit.expansion.weights.any()
    assert "not unique" in fit.notes[0]
    assert fit.degrees_of_freedom == 1
    assert fit.standard_errors is None


@every_model
@pytest.mark.parametrize("penalty", [{}, {"penalty": 1}, {"penalty": 1, "l1_ratio": 1}])
def test_constant_y_is_fitted_exactly(model, penalty):
    fit = model.with_values(penalty).fit([1, 2, 4], [0.1, 0.1, 0.1])
    assert fit.predict([0, 3]).tolist() == [0.1, 0.1]
    assert not fit.coefficients[1:].any()
    assert np.isnan(fit.r2)


def test_ridge_leaves_the_intercept_alone():
    np.testing.assert_allclose(Linear(penalty=1).fit([-1, 0, 1], [99, 100, 101]).coefficients, [100, 2 / 3])


def test_leave_one_out_at_a_leverage_of_one():
    scored = cross_validate(Linear(), [1, 1, 1, 4], [1, 2, 3, 10], LeaveOneOut())
    np.testing.assert_allclose(scored.residuals, [-1.5, 0, 1.5, 8], atol=1e-14)
    assert scored.mse == pytest.approx(68.5 / 4)


@every_model
def test_many_ties_leave_the_rank_alone(model):
    rng = np.random.default_rng(0)
    x, y = rng.choice([0.1, 0.7], 30_000), rng.normal(size=30_000)
    fit = model.fit(x, y)
    assert fit.degrees_of_freedom == 2
    np.testing.assert_allclose(fit.predict([0.1, 0.7]), [y[x == 0.1].mean(), y[x == 0.7].mean()], atol=1e-12)


def test_collinear_inputs_share_the_weight():
    celsius, y = sine(30)
    x = np.column_stack((celsius + 1000, 1.8 * (celsius + 1000) + 32, np.full(30, 7.3)))
    fit, slope = Linear().fit(x, y), np.polyfit(celsius[:, 0], y, 1)[0]
    np.testing.assert_allclose(fit.coefficients[1:], slope * np.array([1, 1.8, 0]) / (1 + 1.8**2), rtol=1e-9)
    assert "not unique" in fit.notes[0]


def test_inputs_of_very_different_sizes():
    x, y = sine(30, inputs=3)
    sizes = np.array([1e-12, 1, 1e12])
    np.testing.assert_allclose(Linear().fit(x * sizes, y).fitted, Linear().fit(x, y).fitted, atol=1e-12)
    # The penalty removes the tiny input and does not touch the huge one.
    centred = x[:, 1:] - x[:, 1:].mean(axis=0)
    weights = np.linalg.solve(centred.T @ centred + np.diag([1, 0]), centred.T @ y)
    np.testing.assert_allclose(Linear(penalty=1).fit(x * sizes, y).fitted, y.mean() + centred @ weights, atol=1e-11)


def test_harmonics_that_vanish_on_a_grid_get_no_weight():
    x = 0.1 * np.arange(400, 448)
    fit = Fourier(2, 0.4).fit(x, sine(48)[1])
    assert fit.degrees_of_freedom == 4
    assert np.abs(fit.coefficients).max() < 1


@every_model
@pytest.mark.parametrize(("shift", "stretch"), [(1.7e9, 3600), (0, 1e-90), (0, 1e90), (2000.1, 0.7)])
def test_units_of_x_do_not_matter(model, shift, stretch):
    x, y = np.linspace(0, 1, 41), sine(41)[1]  # some points lie on knots and jumps
    np.testing.assert_allclose(model.fit(shift + stretch * x, y).fitted, model.fit(x, y).fitted, atol=1e-8)


@every_model
@every_setting
@pytest.mark.parametrize("n", [4, 25])
def test_row_order_does_not_matter(model, setting, n):
    (x, y), model, at = sine(n), model.with_values(setting), np.linspace(0, 1, 17)
    np.testing.assert_allclose(model.fit(x[::-1], y[::-1]).predict(at), model.fit(x, y).predict(at), atol=1e-8)


@every_model
@every_setting
def test_every_capability_works_on_tiny_and_extreme_samples(model, setting):
    model = model.with_values(setting)
    samples = [
        ([], []),
        ([2], [5]),
        ([0, 0], [1, 2]),
        ([1, 2], [3, 5]),
        ([-1e100, 0, 1e100], [1e100, 0, -1e100]),
    ]
    for x, y in [*samples, ([0, 1e-120, 3e-120], [0, 1e-200, 0]), ([1e90], [0])]:
        fit = model.fit(x, y)
        assert not np.isinf(fit.predict([-1e100, 0.5, 1e100])).any()
        assert np.isnan(fit.predict([0.5])[0]) or len(x)
        assert np.isfinite(fit.fitted).all()
        assert len(fit.coefficients) == len(fit.coefficient_names(["x"]))
        assert (fit.equation(["x"], "y", 4) is None) == (fit.penalty_path() is None) == (not x)
        assert np.isnan(fit.degrees_of_freedom) == np.isnan(fit.train_mse) == (not x)
        assert np.isnan(cross_validate(model, x, y, KFold()).mse) or len(x) > 1
        assert fit.trace(-1, 3, 20)[0][[0, -1]].tolist() == [-1, 3]
        weights, bands = fit.point_weights(np.ones(1)), fit.intervals(np.ones((1, 1)))
        assert weights is None or len(weights) == len(fit.leverage) == len(x)
        assert bands is None or fit.degrees_of_freedom < len(x)


@pytest.mark.parametrize(
    ("model", "inputs", "size"),
    [
        (Polynomial(30), 50, "8,871,412,534,840,453,463,007"),
        (RadialBasis(10**12), 2, "1,000,000,000,000"),
        (Sigmoid(2001), 1, "2,001"),
        (Spline(1997), 1, "2,001"),
        (Fourier(1001), 1, "2,002"),
        (Wavelet(11), 1, "2,047"),
    ],
)
def test_a_huge_basis_is_refused_with_its_size(model, inputs, size):
    with pytest.raises(InputError, match=f"has {size} functions"):
        model.resolve(np.zeros((3, inputs)))


def test_powers_that_overflow_are_refused():
    with pytest.raises(InputError, match="standardize"):
        Polynomial(30, penalty=1, standardize=False).fit([1e50, 2e50], [1, 2])


@pytest.mark.parametrize("kind", ["heavy tail", "three clusters", "small far cluster"])
@pytest.mark.parametrize(("n", "degree"), [(14, 30), (40, 20)])
def test_ridge_at_high_degree_is_exact_between_uneven_points(kind, n, degree):
    rng = np.random.default_rng(0)
    clusters = rng.choice([0, 0.3, 1], n) if kind == "three clusters" else np.arange(n) < n / 8
    x = rng.lognormal(size=n) if kind == "heavy tail" else clusters + 0.01 * rng.normal(size=n)
    y, at = rng.normal(size=n), np.append(np.linspace(x.min(), x.max(), 12), x)
    fit = Polynomial(degree, penalty=1).fit(x, y)
    curve = exact_polynomial(x, y, degree, 1, at, *fit.model.scaling.centre, *fit.model.scaling.spread)[1]
    np.testing.assert_allclose(fit.predict(at), curve, rtol=1e-6, atol=1e-8)
    weights = np.array([fit.point_weights(place) for place in at[:, None]])
    np.testing.assert_allclose(weights @ y, curve, rtol=1e-6, atol=1e-8)
    lengths = np.ptp(fit.intervals(at[:, None]).confidence, axis=0) / np.linalg.norm(weights, axis=1)
    np.testing.assert_allclose(lengths, lengths[0], rtol=1e-6)


def test_few_points_on_a_few_levels_of_several_inputs():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        n = rng.integers(3, 12)
        x, y = rng.integers(0, rng.integers(1, 4, 3), (n, 3)).astype(float), rng.normal(size=n)
        fit = Polynomial(int(rng.integers(1, 4))).fit(x, y)
        design = fit.expansion.design(x)
        wanted = np.linalg.lstsq(design - design.mean(axis=0), y - y.mean(), rcond=1e-10)[0]
        np.testing.assert_allclose(fit.expansion.weights, wanted, atol=1e-9)
