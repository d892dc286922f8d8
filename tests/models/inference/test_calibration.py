"""Reading a curve backwards, against Fieller's quadratic and the roots of polynomials."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import regviz

X = np.linspace(0, 10, 21)
NOISE = np.random.default_rng(0).normal(0, 0.5, 21)


@given(st.floats(0.01, 5), st.floats(0, 10), st.sampled_from([-1, 1]))
def test_a_line_has_fiellers_interval(slope, x, sign):
    y = sign * slope * X + NOISE
    theirs = sm.OLS(y, sm.add_constant(X)).fit()
    (a, b), cov, t2 = theirs.params, theirs.cov_params(), stats.t.ppf(0.975, 19) ** 2
    found = regviz.Linear().fit(X, y).calibrate(a + b * x)
    assert_allclose(found.x, [x], atol=1e-9)
    # (y₀ − a − bu)² ≤ t² (σ² + var(a + bu)), a quadratic in u
    quadratic = [
        b * b - t2 * cov[1, 1],
        -2 * (b * b * x + t2 * cov[0, 1]),
        (b * x) ** 2 - t2 * (theirs.scale + cov[0, 0]),
    ]
    if quadratic[0] > 0:
        assert_allclose(found.intervals[0], np.sort(np.roots(quadratic)), rtol=1e-8, atol=1e-9)
    else:
        assert np.isinf(found.intervals).any() and "unbounded" in found.notes[0]


def test_every_crossing_is_found_and_the_band_meets_y_at_each_end():
    fit = regviz.Polynomial(3).fit(X, (X - 2) * (X - 5) * (X - 8) + NOISE)
    found = fit.calibrate(0)
    assert_allclose(found.x, np.sort(np.roots(fit.coefficients[::-1])))
    assert (np.diff(np.insert(found.intervals, 1, found.x, axis=1).ravel()) > 0).all() and not found.notes
    assert_allclose(abs(fit.predict_intervals(found.intervals.ravel()).prediction).min(axis=1), 0, atol=1e-9)


def test_a_peak_between_samples():
    fit = regviz.Polynomial(2).fit(X, 1 - (X - np.pi) ** 2)
    assert_allclose(fit.calibrate(1 - 1e-8).x, [np.pi - 1e-4, np.pi + 1e-4], atol=1e-8)
    assert_allclose(fit.calibrate(1).x, [np.pi], atol=1e-5)
    assert "No x from 0 to 10 gives" in fit.calibrate(1.001).notes[0]
    assert fit.calibrate(0).intervals is None and "no intervals" in fit.calibrate(0).notes[0]


def test_jumps_and_flat_stretches_are_not_answers():
    fit = regviz.NearestNeighbors(1).fit([0, 2, 4], [1, 3, 5])
    assert fit.calibrate(2).notes == ("The curve jumps past this value at 1.",)
    assert not len(fit.calibrate(3).x) and "stays at this value from 1 to 3." in fit.calibrate(3).notes[0]


def test_a_huge_offset_moves_the_answer_by_as_much():
    plain, moved = (regviz.Linear().fit(X + offset, X + NOISE).calibrate(4.2) for offset in (0, 1e12))
    assert_allclose([*moved.x - 1e12, *moved.intervals[0] - 1e12], [*plain.x, *plain.intervals[0]], atol=1e-3)


def test_what_cannot_be_read_backwards():
    with pytest.raises(regviz.InputError, match="one input"):
        regviz.Linear().fit(np.eye(3), range(3)).calibrate(1)
    for bad in (np.nan, [1, 2], "much"):
        with pytest.raises(regviz.InputError, match=r"^y "):
            regviz.Linear().fit(X, X).calibrate(bad)
