"""Each basis is its textbook formula, and its parameters and handles behave."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.interpolate import BSpline, CubicSpline, make_lsq_spline

from regviz.errors import InputError
from regviz.models.basis import Fourier, Linear, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet
from regviz.models.capabilities import Handles
from tests.models.basis.cases import every_model, sine

X = np.linspace(2, 6, 17)[:, None]
AT = np.linspace(1, 7, 44)[:, None]


def design(model, at=AT, x=X):
    return model.fit(x, np.zeros(len(x))).expansion.design(at)


def test_radial():
    wanted = np.exp(-((AT - [2, 4, 6]) ** 2) / (2 * np.array([0.5, 1, 2]) ** 2))
    np.testing.assert_allclose(design(RadialBasis(3, width=[0.5, 1, 2])), wanted)


def test_standardized_widths_are_in_z_but_centres_are_not():
    x = sine(30, inputs=2)[0] * [1, 100]
    wanted = np.exp(-(((x - [0.5, 40]) / x.std(axis=0)) ** 2).sum(axis=1) / (2 * 0.7**2))
    model = RadialBasis(centers=[[0.5, 40]], width=0.7, standardize=True)
    np.testing.assert_allclose(design(model, x, x)[:, 0], wanted)
    np.testing.assert_allclose(model.resolve(x).handles(2).widths, [0.7 * x.std(axis=0)])


def test_sigmoid():
    np.testing.assert_allclose(design(Sigmoid(3, width=0.3)), 1 / (1 + np.exp(-(AT - [2, 4, 6]) / 0.3)))


def test_fourier():
    waves = [wave(2 * np.pi * j * AT / 5) for j in (1, 2, 3) for wave in (np.sin, np.cos)]
    np.testing.assert_allclose(design(Fourier(3, 5)), np.hstack(waves), atol=1e-13)


def test_haar():
    root = 2**0.5
    wanted = [[1, root, 0], [1, root, 0], [1, -root, 0], [-1, 0, root], [-1, 0, -root], [-1, 0, -root]]
    np.testing.assert_allclose(design(Wavelet(2), np.array([[0.0, 2, 3, 4, 6, 9]]).T), wanted)


def test_mexican_hat():
    s = (AT - [4, 3, 5]) / [2, 1, 1]
    wanted = np.sqrt([1, 2, 2]) * (1 - s**2) * np.exp(-(s**2) / 2)
    np.testing.assert_allclose(design(Wavelet(2, "Mexican hat")), wanted, atol=1e-14)


@pytest.mark.parametrize("degree", range(4))
@pytest.mark.parametrize("knots", [[], [5, 3, 3.5], [3, 3, 4], [4] * 6])
def test_b_splines(degree, knots):
    kept = [k for k in sorted(set(knots)) for _ in range(min(knots.count(k), degree + 1))]
    vector = np.array([2.0] * (degree + 1) + kept + [6.0] * (degree + 1))
    wanted = BSpline(vector, np.eye(len(kept) + degree + 1), degree)(AT[:, 0])
    np.testing.assert_allclose(design(Spline(knots=knots, degree=degree)), wanted, atol=1e-12)


def test_spline_fit_matches_scipy():
    x, y = sine(60)
    order, fit = np.argsort(x[:, 0]), Spline(3).fit(x, y)
    knots = np.r_[[x.min()] * 3, np.linspace(x.min(), x.max(), 5), [x.max()] * 3]
    theirs, at = make_lsq_spline(x[order, 0], y[order], knots), np.linspace(-0.5, 1.5, 30)
    np.testing.assert_allclose(fit.predict(at), theirs(at), rtol=1e-10)


@pytest.mark.parametrize("x", [[1, 4], [1, 2, 6], [0, 1, 3, 7], [0, 1, 3, 3.5, 7, 8]])
def test_natural_spline_interpolates_like_scipy_and_continues_straight(x):
    y, at = np.cos(x), np.linspace(-3, 11, 50)
    theirs, inside = CubicSpline(x, y, bc_type="natural"), np.clip(at, x[0], x[-1])
    fit = Spline(knots=x[1:-1], natural=True).fit(x, y)
    np.testing.assert_allclose(fit.predict(at), theirs(inside) + theirs(inside, 1) * (at - inside), atol=1e-12)


def test_knots_outside_the_data_do_nothing_and_say_so():
    x, y = sine(30)
    fit = Spline(knots=[-1, 0.5, x.max(), 7]).fit(x, y)
    np.testing.assert_array_equal(fit.fitted, Spline(knots=[0.5]).fit(x, y).fitted)
    assert fit.notes == ("3 knots are not inside the range of x, and have no effect.",)
    assert len(fit.model.handles(1).positions) == 4


def test_a_square_count_makes_a_grid():
    centres = RadialBasis(9).resolve([[0, 10], [2, 30]]).centers
    assert centres == tuple((a, b) for a in (0, 1, 2) for b in (10, 20, 30))


@pytest.mark.parametrize("inputs", [2, 3, 7])
@pytest.mark.parametrize("count", [0, 1, 2, 7, 8, 20])
def test_centres_over_several_inputs_are_distinct_and_ignore_row_order(inputs, count):
    x = np.random.default_rng(0).integers(0, 4, (90, inputs))
    resolved = RadialBasis(count).resolve(x)
    assert len(set(resolved.centers)) == count
    assert resolved == RadialBasis(count).resolve(x[::-1])


@every_model
def test_resolving_fills_in_every_default_once(model):
    x, _ = sine(20)
    resolved = model.resolve(x)
    assert [name for name, value in resolved.values().items() if value is None] == ["threshold"]  # chosen from y
    assert resolved.resolve(3 * x) is resolved


@every_model
def test_defaults_follow_a_sine(model):
    x, at = np.linspace(0, 1, 20), np.linspace(0, 1, 200)
    error = np.mean((model.fit(x, np.sin(2 * np.pi * x)).predict(at) - np.sin(2 * np.pi * at)) ** 2)
    stepped = model in (Wavelet(), Spline(degree=0))
    assert error < (0.25 if model == Linear() else 0.07 if stepped else 0.025)


@pytest.mark.parametrize("model", [RadialBasis(), RadialBasis(standardize=True), Sigmoid(), Spline()])
@pytest.mark.parametrize("rows", [[], [1], [0, 1, 2, 3], [0, 0, 1, 2, 3, 3]])
def test_handles_can_be_moved_added_and_removed(model, rows):
    x, y = sine(30)
    before = model.resolve(x).handles(1)
    wanted = Handles(before.noun, before.positions[rows] + 0.01, None if before.widths is None else before.widths[rows])
    fit = model.with_handles(wanted, x).fit(x, y)
    after = fit.model.handles(1)
    np.testing.assert_array_equal(after.positions, wanted.positions)
    if wanted.widths is not None:
        np.testing.assert_allclose(after.widths, wanted.widths)
    assert fit.model.count == len(rows)
    assert fit.r2 >= -1e-12


def test_each_bump_keeps_its_own_width_until_the_count_is_set():
    x, _ = sine(30)
    model = RadialBasis().with_handles(Handles("centre", np.array([[0.2], [0.7]]), np.array([[0.1], [0.3]])), x)
    assert model == RadialBasis(centers=[0.2, 0.7], width=[0.1, 0.3])
    assert model.with_value("centers", [0.1, 0.9]).width == (0.1, 0.3)
    assert model.with_value("count", 2) == RadialBasis(2)
    assert RadialBasis(width=0.2).with_value("count", 2).width == 0.2


@pytest.mark.parametrize(
    ("model", "inputs", "cause"),
    [
        (RadialBasis(centers=[1, 2]), 2, "1 coordinate each, but the data has 2 inputs"),
        (RadialBasis(centers=[[1, 2]], count=1, width=1), 1, "2 coordinates each"),
        (RadialBasis(3, width=[1, 2]), 1, "2 widths for 3 centres"),
        (Sigmoid(), 2, "one input only"),
    ],
)
def test_settings_that_do_not_suit_the_data(model, inputs, cause):
    with pytest.raises(InputError, match=cause):
        model.resolve(np.ones((4, inputs)))


@pytest.mark.parametrize("model", [Spline(degree=0), Spline(knots=[0.5, 0.5], degree=1), Wavelet()])
def test_jumps_are_traced_upright(model):
    x, y = sine(80)
    fit = model.fit(x, y)
    along, heights = fit.trace(-0.2, 1.2, 9)
    assert (np.diff(along) >= 0).all()
    assert (np.diff(along) == 0).any()
    np.testing.assert_allclose(np.interp(x[1:5, 0], along, heights), fit.fitted[1:5], atol=1e-12)


@pytest.mark.parametrize(
    ("model", "tolerance"),
    [
        (Spline(degree=1), 1e-12),
        (Spline(knots=[0.5, 0.501, 0.502, 0.503, 0.504], penalty=1e-3), 0.02),
        (RadialBasis(centers=sine(40)[0][:5], width=1e-3), 0.02),
        (Sigmoid(width=1e-3), 0.02),
        (Fourier(2, 0.01), 0.02),
        (Wavelet(7, "mexican-hat", penalty=1), 0.02),
    ],
)
def test_the_trace_misses_no_narrow_feature(model, tolerance):
    fit, at = model.fit(*sine(40)), np.linspace(0, 1, 20_001)
    curve = fit.predict(at)
    assert np.abs(np.interp(at, *fit.trace(0, 1, 60)) - curve).max() <= tolerance * np.ptp(curve)


def test_the_default_polynomial_needs_no_scipy():
    code = """
import sys
from regviz.models.basis import Polynomial
from regviz.validation.scores import cross_validate
for n in range(12):
    x, y = range(n), [v % 3 for v in range(n)]
    Polynomial().fit(x, y).equation(["x"], "y"), cross_validate(Polynomial(), x, y)
sys.exit("scipy" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_titles():
    assert Polynomial(penalty=0.1).describe() == "Polynomial, degree 3, ridge λ = 0.1"
    assert Spline(1, natural=True, intercept=False).describe() == "Natural cubic spline, 1 knot, no intercept"
