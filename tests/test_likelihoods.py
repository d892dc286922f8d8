import math
from dataclasses import replace

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from regviz.errors import InputError
from regviz.likelihood import coin, gaussian
from regviz.likelihood.settings import Coin, Gaussian


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (Coin(70, 30), 0.7),
        (Coin(5, 0), 1.0),
        (Coin(0, 5), 0.0),
        (Coin(5, 0, 0.5, 5), 1.0),  # the slope at 1 is 5 − 2·5·0.5 = 0
        (Coin(0, 5, 0.5, 4), 0.0),
        (Coin(0, 0, 0.35, 0.1), 0.35),
        (Coin(3, 0, 1.0, 10_000), 1.0),
        (Coin(0, 3, 0.0, 10_000), 0.0),
    ],
)
def test_the_coins_maximiser_is_exact_in_the_plain_cases(settings, expected):
    assert coin.maximiser(settings) == expected


def test_no_flips_and_no_penalty_have_no_maximiser():
    assert math.isnan(coin.maximiser(Coin(0, 0)))
    assert coin.log_likelihood(Coin(0, 0), [0, 0.5, 1]).tolist() == [0, 0, 0]


@pytest.mark.parametrize("penalty", [20, 500, 10_000])
def test_all_heads_solves_a_quadratic(penalty):
    expected = (0.6 + math.sqrt(0.36 + 2 * 8 / penalty)) / 2  # h/θ = 2λ(θ − θ₀)
    assert coin.maximiser(Coin(8, 0, 0.6, penalty)) == pytest.approx(expected, rel=1e-14)
    assert coin.maximiser(Coin(0, 8, 0.4, penalty)) == pytest.approx(1 - expected, rel=1e-13)


@given(st.integers(1, 10**6), st.integers(1, 10**6), st.floats(0, 1), st.floats(0.01, 10_000))
def test_the_coins_maximiser_is_the_cubics_root(h, t, guess, penalty):
    with mpmath.workdps(40):
        k, g = 2 * mpmath.mpf(penalty), mpmath.mpf(guess)
        roots = mpmath.polyroots([h, k * g - h - t, -k * (1 + g), k], asc=True, maxsteps=500, extraprec=200)
    (inside,) = (float(root.real) for root in roots if 0 < root.real < 1)
    assert coin.maximiser(Coin(h, t, guess, penalty)) == pytest.approx(inside, rel=1e-12)


def test_the_coins_likelihood_is_the_binomials_without_its_count():
    theta = np.linspace(0.05, 0.95, 7)
    expected = stats.binom.logpmf(7, 10, theta) - math.log(math.comb(10, 7))
    assert coin.log_likelihood(Coin(7, 3), theta) == pytest.approx(expected)


def test_flips_follow_the_true_chance_and_differ_from_push_to_push():
    once = coin.flipped(Coin(0, 0, chance=0.3), 100_000)
    twice = coin.flipped(once, 100_000)
    assert once.heads + once.tails == 100_000 and once.heads == pytest.approx(30_000, abs=600)
    assert twice.heads != 2 * once.heads


def test_the_gaussians_estimates_and_likelihood_match_scipy():
    lab = gaussian.drawn(Gaussian(), 30)
    assert gaussian.most_likely(lab) == pytest.approx(stats.norm.fit(lab.samples))
    assert gaussian.log_likelihood(lab, 4, 2) == pytest.approx(stats.norm.logpdf(lab.samples, 4, 2).sum())
    assert gaussian.density(np.array([1.0, 900.0]), 4, 2) == pytest.approx(stats.norm.pdf([1, 900], 4, 2))


def test_zero_one_and_equal_samples():
    assert np.isnan(gaussian.most_likely(Gaussian())).all()
    assert gaussian.with_guess(Gaussian(guess=2)) == 2
    assert gaussian.sampling(Gaussian(guess=2, mean=5))[1] == (-3, 0)
    assert gaussian.most_likely(Gaussian((4,))) == (4, 0)
    assert gaussian.with_guess(Gaussian((4,), guess=2)) == 3
    assert gaussian.most_likely(Gaussian((0.1,) * 3)) == (0.1, 0)


def test_the_sampling_distributions_match_a_simulation():
    lab = Gaussian((0,) * 4, guess=2, mean=5, sigma=1.5)
    draws = [replace(lab, samples=row) for row in np.random.default_rng(0).normal(5, 1.5, (4000, 4))]
    simulated = [gaussian.most_likely(draw).mean for draw in draws], [gaussian.with_guess(draw) for draw in draws]
    for estimates, claimed in zip(simulated, gaussian.sampling(lab), strict=True):
        assert np.mean(estimates) - 5 == pytest.approx(claimed.bias, abs=0.04)
        assert np.var(estimates) == pytest.approx(claimed.variance, rel=0.07)


@pytest.mark.parametrize("samples", [[[1, 2], [3, 4]], [1e10], [math.nan], [0] * 10_001])
def test_unusable_samples_are_refused(samples):
    with pytest.raises(InputError, match="samples must be"):
        Gaussian(samples)
