"""The smoothing spline against SciPy, R, and its definition in dense algebra."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import simpson
from scipy.interpolate import make_smoothing_spline
from scipy.optimize import minimize_scalar
from scipy.stats import t

import regviz
from regviz import SmoothingSpline
from regviz.assets import RESOURCES
from tests.models.contract import AT, refitted_scores, responses, sample, uneven
from tests.models.smooth.scripts import scripted


def ordered(n, seed=0):
    x, y = sample(n, seed=seed)
    order = np.argsort(x[:, 0])
    return x[order, 0], y[order]


def motorcycle():
    return np.loadtxt(RESOURCES / "examples" / "motorcycle.csv", delimiter=",", skiprows=1).T


def roughness(x):
    """Green and Silverman's K, with ∫ f″² = fᵀ K f."""
    h, inner = np.diff(x), np.arange(len(x) - 2)
    q = np.zeros((len(x), len(x) - 2))
    q[inner, inner], q[inner + 1, inner], q[inner + 2, inner] = 1 / h[:-1], -1 / h[:-1] - 1 / h[1:], 1 / h[1:]
    r = np.diag((h[:-1] + h[1:]) / 3) + np.diag(h[1:-1] / 6, 1) + np.diag(h[1:-1] / 6, -1)
    return q @ np.linalg.solve(r, q.T)


def gcv(fit):
    return fit.sse / (len(fit.y) - fit.degrees_of_freedom) ** 2


@pytest.mark.parametrize("penalty", [0, 1e-6, 0.02, 3, 500])
@pytest.mark.parametrize("weights", [None, uneven(60)], ids=["plain", "weighted"])
def test_it_is_scipys_spline_and_straight_beyond_the_points(penalty, weights):
    x, y = ordered(60)
    fit, theirs = SmoothingSpline(penalty).fit(x, y, weights), make_smoothing_spline(x, y, weights, penalty)
    at = np.linspace(x[0], x[-1], 20001)
    assert_allclose(fit.predict(at), theirs(at), atol=1e-8)
    assert_allclose(fit.predict(x[[0, -1]] + [-3, 3]), theirs(x[[0, -1]]) + [-3, 3] * theirs(x[[0, -1]], 1), atol=1e-7)
    assert_allclose(fit.bending.curvature, theirs(x, 2), rtol=1e-6, atol=1e-7)
    assert fit.bending.total == pytest.approx(simpson(theirs(at, 2) ** 2, x=at), rel=1e-3)
    assert fit.bending.penalty == pytest.approx(penalty)


def test_each_fold_is_scipys_spline():
    (x, y), labels = ordered(50), np.r_[-1, np.arange(48) % 4, -1]  # SciPy's goes on as a cubic beyond the ends
    errors = [
        np.mean((y[held] - make_smoothing_spline(x[~held], y[~held], lam=0.4)(x[held])) ** 2)
        for held in (labels == fold for fold in range(4))
    ]
    assert_allclose(regviz.cross_validate(SmoothingSpline(0.4), x, y, regviz.Folds(labels)).fold_mse, errors, rtol=1e-9)


@pytest.mark.parametrize("penalty", [1e-12, 1e-3, 1e6])
def test_nearly_tied_x_keep_their_digits(penalty):
    x = np.array([0, 1e-13, 0.3, 0.5, 0.5 + 1e-9, 0.5 + 2e-9, 0.8, 1 - 1e-15, 1])
    y = np.cos(40 * np.arange(9.0))
    with mpmath.workdps(90):
        places = [mpmath.mpf(value) for value in x]
        rows = [[abs(a - b) ** 3 / 12 + penalty * (a == b) for b in places] + [1, a] for a in places]
        inverse = mpmath.matrix([*rows, [1] * 9 + [0, 0], [*places, 0, 0]]) ** -1
        hat = np.array((mpmath.eye(9) - penalty * inverse[:9, :9]).tolist(), float)
    fit = SmoothingSpline(penalty).fit(x, y)
    assert_allclose(fit.fitted, hat @ y, atol=1e-10)
    assert_allclose(fit.leverage, hat.diagonal(), atol=1e-9)


@pytest.mark.parametrize("penalty", [1e-12, 1e-7, 0.1, 1e5])
@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-12])
@pytest.mark.parametrize("knot", [0, 30], ids=["end", "middle"])
def test_the_folds_keep_their_digits_too(penalty, gap, knot):
    (x, y), weights, partition = ordered(60), uneven(60), regviz.KFold(6).split(60)
    x[knot + 1] = x[knot] + gap
    model, x = SmoothingSpline(penalty).resolve(x), x[:, None]
    expected = model.refit_held_out(x, y, partition, weights)
    assert_allclose(model.held_out(x, y, partition, weights), expected, rtol=1e-9, atol=1e-10)


def test_folds_that_lack_some_tied_x_choose_the_penalty_as_a_refit_does():
    for seed in range(150):
        rng = np.random.default_rng(seed)
        x = rng.integers(0, 7, (8, 1)).astype(float)
        y = np.sin(x[:, 0]) + 0.01 * rng.normal(size=8)
        found = regviz.cross_validate(SmoothingSpline(), x, y, regviz.KFold(3))
        for fold in range(3):
            held = found.partition.labels == fold
            refit = SmoothingSpline().resolved(x).fit(x[~held], y[~held])
            assert_allclose(found.predictions[held], refit.predict(x[held]), atol=1e-6)


def test_many_points_keep_a_line_exactly_and_their_leverages_add_up():
    x, y = sample(30_000)
    stiff, line = SmoothingSpline(1e25).fit(x, y), np.polyfit(x[:, 0], y, 1)
    assert_allclose(stiff.predict(AT), np.polyval(line, AT), rtol=1e-9)
    fit = SmoothingSpline(freedom=9).fit(x, y)
    assert fit.leverage.sum() == pytest.approx(9, rel=1e-9)
    assert fit.point_weights(x[7])[7] == pytest.approx(fit.leverage[7], rel=1e-8)


@pytest.mark.parametrize("freedom", [2, 2.001, 6.5, 29.9, 30])
def test_degrees_of_freedom_set_the_penalty(freedom):
    (x, y), weights = ordered(30), uneven(30)
    fit = SmoothingSpline(freedom=freedom).fit(x, y, weights)
    assert fit.degrees_of_freedom == pytest.approx(freedom, rel=1e-9)
    again = SmoothingSpline(fit.chosen["penalty"])
    assert np.trace(responses(again, x, x, weights)) == pytest.approx(freedom, rel=1e-8)
    assert "only 30" in SmoothingSpline(freedom=31).fit(x, y).notes[0]


def test_the_motorcycle_is_smoothed_as_r_smooths_it_in_any_units():
    x, y = motorcycle()
    for scale in (1, 1e-3, 1e9):  # smooth.spline(times, accel, all.knots = TRUE)$df
        assert SmoothingSpline().fit(scale * x, y / scale).degrees_of_freedom == pytest.approx(12.2533, abs=0.01)


@pytest.mark.parametrize(
    ("n", "cycles", "excess"), [(40, 1, 1e-9), (120, 1, 1e-5), (400, 1, 1e-3), (400, 5, 1e-3), (900, 2, 1e-3)]
)
def test_gcv_is_at_its_minimum(n, cycles, excess):
    (x, y), weights = ordered(n), uneven(n) ** 0.3
    y = y - np.sin(x) + np.sin(cycles * x)
    fit = SmoothingSpline().fit(x, y, weights)
    score = lambda level: gcv(SmoothingSpline(np.exp(level)).fit(x, y, weights))  # noqa: E731
    assert gcv(fit) <= minimize_scalar(score, bounds=(-10, 5), options={"xatol": 1e-8}).fun * (1 + excess)


def test_a_season_too_fine_for_the_first_knots_is_not_taken_for_noise():
    x = np.arange(600) / 12
    truth = x**2 / 50 + 3 * np.sin(2 * np.pi * x)
    y = truth + np.random.default_rng(0).normal(0, 0.5, 600)
    fit = SmoothingSpline().fit(x, y)
    assert fit.degrees_of_freedom > 150 and np.std(fit.fitted - truth) < 0.4
    assert all(gcv(fit) < gcv(SmoothingSpline(fit.chosen["penalty"] * k).fit(x, y)) for k in (0.99, 1.01))


@pytest.mark.parametrize("model", [SmoothingSpline(), SmoothingSpline(freedom=6), SmoothingSpline(0.3)], ids=repr)
@pytest.mark.parametrize("n", [45, 220])
def test_folds_and_scripts_with_a_category_weights_and_ties(model, n):
    (x, y), weights, levels = sample(n), uneven(n), np.eye(3)[np.arange(n) % 3, 1:]
    x[:5], y = x[5:10], y + levels @ [2, -1]
    x, partition = np.hstack((x, levels)), regviz.KFold(3).split(n)
    model = model.with_indicators(2).resolve(x)
    found = model.fold_scores(x, y, partition, weights=weights)
    assert_allclose(found, refitted_scores(model, x, y, partition, np.square, weights), rtol=1e-7)
    assert_allclose(scripted(model, x, y, weights)(x), model.fit(x, y, weights).fitted, atol=2e-6)


def test_a_category_shifts_the_curve_and_has_its_share_in_the_bands():
    x, weights, level = np.linspace(0, 10, 30), uneven(30), 1.0 * (np.arange(30) % 4 == 1)
    y = sample(30)[1] + 2 * level
    design, penalties = np.column_stack((np.eye(30), level)), np.zeros((31, 31))
    penalties[:30, :30] = 0.7 * roughness(x)
    hat = design @ np.linalg.solve(weights * design.T @ design + penalties, weights * design.T)
    inputs = np.column_stack((x, level))
    fit = SmoothingSpline(0.7).with_indicators(1).fit(inputs, y, weights)
    assert_allclose([fit.point_weights(at) for at in inputs], hat, atol=1e-10)
    assert_allclose(fit.fitted, hat @ y, atol=1e-10)
    assert_allclose(fit.leverage, hat.diagonal(), atol=1e-10)
    spare = np.sum(weights[:, None] * (np.eye(30) - hat) ** 2 / weights)
    reach = t.ppf(0.975, spare) * np.sqrt(fit.sse / spare * (hat**2 @ (1 / weights)))
    assert_allclose(fit.intervals(inputs).confidence.high, hat @ y + reach, rtol=1e-8)


def test_what_it_chose_can_be_set_and_the_penalty_comes_first():
    x, y = sample()
    again = SmoothingSpline(**(fit := SmoothingSpline().fit(x, y)).chosen).fit(x, y)
    assert_allclose(again.fitted, fit.fitted, atol=1e-12)
    assert not again.notes and "fixes the degrees" in SmoothingSpline(0.1, 4).fit(x, y).notes[0]


def test_too_many_knots_are_refused():
    with pytest.raises(regviz.InputError, match="at most 200,000 different values"):
        SmoothingSpline().fit(np.arange(200_001), np.zeros(200_001))
    assert SmoothingSpline().fit(np.arange(300_000) % 50, np.arange(300_000) % 50).predict([7]) == pytest.approx(7)
