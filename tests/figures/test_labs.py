from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from scipy import optimize, stats

from regviz.figures.marks import Band, Contours, Dots, Label, Rule, Segments
from regviz.likelihood.settings import Coin, Gaussian
from regviz.scene.state import Staging
from tests.figures.reading import (
    about,
    called,
    covers,
    follows,
    legend,
    numbers,
    of_kind,
    only,
    same,
    stage,
    stands_at,
    state_of,
    viewed,
    with_options,
)

SAMPLES = (2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0)  # of mean 5 and standard deviation 2


def coin_lab(*flips, **settings):
    return stage(viewed(state_of(coin=Coin(*flips, **settings)), stage="coin"))


def gaussian_lab(samples=SAMPLES, view="likelihood", **settings):
    state = viewed(state_of(gaussian=Gaussian(samples, **settings)), stage="gaussian")
    return stage(with_options(state, "gaussian", view=view))


def log_likelihood(mean, sigma):
    return stats.norm.logpdf(SAMPLES, mean, sigma).sum()


def test_seven_heads_in_ten_peak_at_seven_tenths():
    picture, peak = coin_lab(7, 3), 0.7**7 * 0.3**3
    plain, logs = picture.charts
    follows(called(plain, "Likelihood"), lambda theta: theta**7 * (1 - theta) ** 3 / peak)
    curve, shading = called(logs, "Log-likelihood"), only(plain.marks, Band)
    same(np.exp(curve.y), curve.x**7 * (1 - curve.x) ** 3)
    same(shading.high - shading.low, called(plain, "Likelihood").y)
    for chart, height in (plain, 1), (logs, np.log(peak)):
        stands_at(only(chart.marks, Dots), 0.7, height)
        assert only(chart.marks, Rule).x == 0.7 and covers(chart.figure.x, 0, 1) and covers(chart.figure.y, height)
    assert [phrase.words for phrase in picture.phrases] == ["Most likely θ = 7/10 = 0.7"]
    assert numbers(picture.caption) == about([peak], 3) and picture.title == "Coin lab"
    assert covers(logs.figure.y, np.log(0.1**7 * 0.9**3))


def test_a_penalty_pulls_the_peak_towards_the_guess():
    def penalised(theta):
        return 7 * np.log(theta) + 3 * np.log(1 - theta) - 20 * (theta - 0.2) ** 2

    picture, peak = coin_lab(7, 3, guess=0.2, penalty=20), optimize.fminbound(lambda t: -penalised(t), 0, 1, xtol=1e-9)
    plain, logs = picture.charts
    dot, curve = called(logs, "Less the penalty", Dots), called(plain, "Penalised")
    same([dot.x, dot.y], [peak, penalised(peak)], 1e-6)
    same(curve.y[1:-1], np.exp(penalised(curve.x[1:-1]) - penalised(peak)))
    assert numbers(picture.phrases[1].words) == about([peak]) and covers(logs.figure.y, dot.y)
    assert called(plain, "Penalised", Rule).x == dot.x and only(plain.marks, Label).text == "Guess θ₀"
    assert only(plain.marks, Rule, "muted").x == 0.2 and "towards the guess" in picture.caption


def test_a_likelihood_too_small_for_a_float_is_still_written():
    assert f"{Decimal('0.5') ** 4000:.2e}" in coin_lab(2000, 2000).caption


@pytest.mark.parametrize(
    ("flips", "penalty", "words", "peaks"),
    [
        ((4, 0), 0, "no tails", [1]),
        ((0, 4), 0, "no heads", [0]),
        ((0, 0), 0, "no best", []),
        ((0, 0), 1, "guess", [0.6]),
    ],
)
def test_one_sided_flips_and_none(flips, penalty, words, peaks):
    picture = coin_lab(*flips, penalty=penalty)
    assert words in picture.caption and [dots.x for dots in of_kind(picture.charts[0].marks, Dots)] == peaks


def test_the_most_likely_gaussian_agrees_with_scipy():
    picture = gaussian_lab()
    line, land = picture.charts
    follows(bell := called(line, "Most likely"), stats.norm(5, 2).pdf)
    stands_at(only(line.marks, Dots), SAMPLES, 0)
    stems = only(line.marks, Segments)
    same([stems.x0, stems.y1 - stems.y0], [SAMPLES, stats.norm.pdf(SAMPLES, 5, 2)])
    stands_at(called(land, "Peak of ln L", Dots), 5, 2)
    for contour in only(land.backdrop, Contours).lines[:4]:
        assert log_likelihood(contour.x[0], contour.y[0]) == pytest.approx(contour.level, rel=0.01)
    assert [numbers(phrase.words) for phrase in picture.phrases] == [about([8, 5, 2, log_likelihood(5, 2)])]
    assert (line.figure.x.low, line.figure.x.high) == (0, 10) and covers(line.figure.y, 0, bell.y)
    assert (land.figure.x.label, land.figure.y.label, land.figure.y.low) == ("Mean μ", "Spread σ", 0)


def test_your_own_gaussian_is_rated_at_the_samples():
    picture = gaussian_lab(trial_mean=3.0, trial_sigma=0.5)
    line, land = picture.charts
    follows(bell := called(line, "Yours"), stats.norm(3, 0.5).pdf)
    same(called(line, "Yours", Segments).y1, stats.norm.pdf(SAMPLES, 3, 0.5))
    follows(called(line, "Most likely"), stats.norm(5, 2).pdf)
    stands_at(of_kind(land.marks, Dots, legend(land)["Yours"])[-1], 3, 0.5)
    stands_at(called(land, "Peak of ln L", Dots), 5, 2)
    assert numbers(picture.phrases[1].words) == about([log_likelihood(3, 0.5)]) and covers(line.figure.y, bell.y)


@pytest.mark.parametrize(("samples", "words"), [((4.0,), "one sample"), ((4.0, 4.0), "all equal")])
def test_without_any_spread_the_gaussian_is_a_spike(samples, words):
    picture = gaussian_lab(samples)
    assert called(picture.charts[0], "Most likely", Rule).x == 4 and words in picture.caption


@pytest.mark.parametrize("samples", [(-3.0, 14.0), (-30.0, 12.0), (1000.0, 1004.0), (-50.0, -48.0)])
def test_the_line_goes_to_where_the_samples_are(samples):
    axis = gaussian_lab(samples).charts[0].figure.x
    assert axis.low < samples[0] < samples[1] < axis.high < axis.low + 2 * np.ptp(samples)


@pytest.mark.parametrize(("guess", "verdict"), [(3.2, "helps"), (14.0, "does not help")])
def test_a_guess_trades_bias_for_variance(guess, verdict):
    picture = gaussian_lab(view="guess", guess=guess, mean=4.0, sigma=1.5)
    line, estimates = picture.charts
    pulled, bias, plain_variance, variance = (guess + 40) / 9, (guess - 4) / 9, 1.5**2 / 8, 8 * 1.5**2 / 81
    for label, mean in ("True", 4), ("Mean", 5), ("With guess", pulled):
        follows(called(line, label), stats.norm(mean, 1.5).pdf)
    stands_at(only(line.marks, Dots, "ink"), guess, 0)
    follows(called(estimates, "Mean"), stats.norm(4, plain_variance**0.5).pdf)
    follows(bell := called(estimates, "With guess"), stats.norm(4 + bias, variance**0.5).pdf)
    read = [numbers(words) for words in (*(phrase.words for phrase in picture.phrases), picture.caption)]
    expected = [5, 0, plain_variance], [pulled, bias, variance], [8, bias**2 + variance, plain_variance]
    assert read == [about(part, 3) for part in expected] and f"the guess {verdict}:" in picture.caption
    assert picture.offers["view"].chosen == "guess" and covers(line.figure.y, called(line, "True").y)
    assert covers(line.figure.x, guess) and covers(estimates.figure.y, bell.y) and only(estimates.marks, Rule).x == 4


def test_with_many_samples_the_estimates_are_seen_from_close_by():
    axis = gaussian_lab(SAMPLES * 50, "guess", guess=5.0, mean=5.0, sigma=2.0).charts[1].figure.x
    assert 4 < axis.low < 5 - 3 * 0.1 and 5 + 3 * 0.1 < axis.high < 6  # the standard error is 2/√400


def test_with_no_samples_the_estimate_is_the_guess():
    assert numbers(gaussian_lab((), "guess", guess=3.0, mean=5.0).phrases[1].words) == [3, -2, 0]
    assert all(chart.figure.message for chart in gaussian_lab(()).charts)


def test_the_guess_and_the_estimate_with_it_are_told_apart():
    picture = gaussian_lab(view="guess", guess=14.0)
    assert only(picture.charts[0].marks, Label).text == "c = 14"
    assert picture.phrases[1].words.startswith("Mean with guess = 6 ")


@pytest.mark.parametrize("lab", ["coin", "gaussian"])
def test_a_lab_can_show_one_plot_and_keep_its_answer_back(lab):
    state = viewed(state_of(coin=Coin(7, 3), gaussian=Gaussian(SAMPLES)), stage=lab)
    told, asked = stage(state), stage(replace(state, staging=Staging(scores="none")))
    for choice, chart in zip(("first", "second"), told.charts, strict=True):
        assert [shown.figure for shown in stage(with_options(state, lab, plots=choice)).charts] == [chart.figure]
    assert told.caption and told.phrases and of_kind(told.charts[1].marks, Dots, "accent")
    assert not asked.caption and not asked.phrases
    assert not any(of_kind(chart.marks, kind, "accent") for chart in asked.charts for kind in (Dots, Rule, Segments))


def test_a_tiny_likelihood_that_rounds_up_to_ten_carries():
    assert coin_lab(1068, 1068).caption.endswith(f" {Decimal(2) ** -2136:.2e}.")
