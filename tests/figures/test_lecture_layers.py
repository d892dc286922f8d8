"""The likelihood's bells, and the curve with a penalised intercept."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import ElasticNet, Ridge

from regviz.figures.layers.bells import MOST_BELLS, from_logarithm
from regviz.figures.marks import Tint
from regviz.models.basis import Linear
from regviz.models.local import JoinTheDots, NearestNeighbors
from tests.figures.reading import (
    HOLD_OUT,
    TESTED,
    X,
    Y,
    about,
    called,
    canvas,
    drawn,
    follows,
    mse,
    numbers,
    of_kind,
    polynomial,
    same,
    scattered,
    showing,
    state_of,
)

SIGMA = mse(polynomial()(X), Y) ** 0.5


def belled(*points, **document):
    return canvas(showing(state_of(*points, **document), "bells")).keyed()


@pytest.mark.parametrize("hand", [None, (3.0, 0.6), (6.0, -0.1)])
def test_each_bar_is_the_density_of_its_point_under_the_best_fits_sigma(hand):
    marks, heights = belled(hand=hand), polynomial()(X) if hand is None else hand[0] + hand[1] * X
    bars, outlines, densities = marks["bells/bars"], marks["bells/outlines"], stats.norm.pdf(Y, heights, SIGMA)
    across, up = (side.reshape(12, -1)[:, :-1] for side in (outlines.x, outlines.y))
    unit = (across[0].max() - X[0]) / stats.norm.pdf(0, 0, SIGMA)
    same([bars.x0, bars.y0, bars.y1, (bars.x1 - X) / unit], [X, Y, Y, densities])
    same((across - X[:, None]) / unit, stats.norm.pdf(up, heights[:, None], SIGMA))
    assert numbers(marks["likelihood/reading 2"].text) == about([np.log(densities).sum()], 3)
    assert numbers(marks["likelihood/reading 1"].text)[0] == float(f"{densities.prod():.1e}"[:3])


def test_the_gauge_fills_as_the_line_nears_the_best():
    best, far = polynomial().coef, np.array([9.0, -0.5])
    drawings = [belled(hand=tuple(far + share * (best - far))) for share in (0, 0.3, 0.6, 0.9, 1)]
    levels = [marks["likelihood/level"].y1 for marks in drawings]
    assert (np.diff(levels) > 0).all() and levels[-1] == pytest.approx(drawings[0]["likelihood/tube"].y1)
    assert all(list(marks) == list(drawings[0]) for marks in drawings)


def test_test_points_get_no_bell():
    same(belled(cv=HOLD_OUT)["bells/bars"].x0, X[~TESTED])


def test_many_points_share_a_few_bells_and_all_count():
    x, y = scattered(100_000)
    state, residuals = showing(state_of(x, y), "bells"), y - polynomial(x[:, 0], y)(x[:, 0])
    assert 5 < len(of_kind(drawn("bells", state).marks, Tint)) <= MOST_BELLS and "100,000" in drawn("bells", state).note
    expected = stats.norm.logpdf(residuals, 0, residuals.std()).sum()
    assert numbers(drawn("likelihood", state).marks[2].text) == about([expected], 3)


def test_bells_need_noise_and_a_gauge_needs_weights():
    for state in state_of(X[:2], Y[:2]), state_of(model=JoinTheDots()):
        drawing = drawn("bells", showing(state, "bells"))
        assert not drawing.marks and "every point" in drawing.note
    marks = belled(model=NearestNeighbors(k=3))
    assert "bells/bars" in marks and "likelihood/level" not in marks


@pytest.mark.parametrize(("value", "words"), [(0.25, "0.25"), (3.21e-7, "3.2 × 10⁻⁷"), (9.99e-5, "1.0 × 10⁻⁴")])
def test_a_likelihood_is_written_from_its_logarithm(value, words):
    assert from_logarithm(np.log(value)) == words


@pytest.mark.parametrize("shift", [0, 10])
@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_a_penalised_intercept_is_a_penalised_column_of_ones(mix, shift):
    ratio = 2 - mix  # scikit-learn halves the SSE and the ridge term, but not the lasso's
    reference = ElasticNet(6 * ratio / 24, l1_ratio=mix / ratio, tol=1e-14, max_iter=10**5) if mix else Ridge(6)
    intercept, slope = reference.set_params(fit_intercept=False).fit(np.c_[np.ones(12), X], Y + shift).coef_
    chart = canvas(showing(state_of(X, Y + shift, Linear(penalty=6, l1_ratio=mix)), "penalised-intercept"))
    follows(called(chart, "Intercept penalised"), lambda x: intercept + slope * x)


@pytest.mark.parametrize(
    ("model", "words"),
    [(Linear(), "the same"), (Linear(intercept=False), "intercept on"), (NearestNeighbors(), "no intercept")],
)
def test_the_penalised_intercept_says_when_it_has_nothing_to_show(model, words):
    assert words in drawn("penalised-intercept", showing(state_of(model=model), "penalised-intercept")).note
