"""Named values of the likelihood, the residuals, the penalised intercept, the optima and the groups."""

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge

import regviz
from regviz.data.generators import Generator
from regviz.lessons.values import parse
from regviz.models.basis import Linear
from regviz.queries.query import Answers
from regviz.scene.controls import PARTS, put_away
from tests.figures.reading import X, Y, chart_of, generated, mse, polynomial, same, state_of
from tests.test_tables import BIRDS


def values(scene, *names):
    return [parse(name).of(scene, Answers()) for name in names]


def test_the_curve_by_hand_has_a_likelihood_and_residuals():
    scene, residuals, best = state_of(hand=(3.0, 0.6)).scene, Y - 3 - 0.6 * X, polynomial()(X)
    own, top = (stats.norm.logpdf(misses, 0, mse(best, Y) ** 0.5).sum() for misses in (residuals, Y - best))
    same(values(scene, "log_likelihood", "likelihood_gap"), [own, top - own])
    same(values(scene, "residual 3", "largest_residual", "farthest"), [residuals[2], 3.8, 12])


def test_a_penalised_intercept_has_its_own_weights():
    expected = Ridge(6, fit_intercept=False).fit(np.c_[np.ones(12), X], Y).coef_
    same(values(state_of(model=Linear(penalty=6)).scene, "penalised_intercept", "penalised_slope"), expected)


def test_the_spread_is_that_of_the_cloud_on_screen():
    state = generated(Generator("correlated"), Linear(penalty=2))
    dots = chart_of("optima", state).keyed()["optima"]
    same(values(state.scene, "optima_spread"), (dots.x.var() + dots.y.var()) ** 0.5)


def test_each_group_has_a_slope():
    scene = regviz.analyse(BIRDS, "length", "depth", group="species").scene
    expected = [np.polyfit(rows.length, rows.depth, 1)[0] for _, rows in BIRDS.groupby("species")]
    same(values(scene, *(f"group_slope {j}" for j in (1, 2, 3, 4))), [*expected, np.nan])


def test_without_points_none_of_them_is_defined():
    names = "log_likelihood", "largest_residual", "farthest", "penalised_slope", "optima_spread", "group_slope 1"
    assert np.isnan(values(state_of([], []).scene, *names)).all()


@pytest.mark.parametrize("owner", PARTS)
def test_a_list_of_the_models_controls_hides_no_other(owner):
    assert not any(put_away(owner, listed) for listed in (None, [], ["model", "penalty", "degree", "validation"]))
    assert put_away(owner, ["bare"]) == PARTS[owner]
    for part in PARTS[owner] & {"buttons", "views"}:
        assert put_away(owner, [part]) == PARTS[owner] - {part}
