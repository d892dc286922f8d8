from dataclasses import replace

import numpy as np
import pytest

import regviz
from regviz.likelihood.settings import Coin
from regviz.scene import edits
from regviz.scene.glide import glide
from regviz.scene.timeline import DESCENT, Timeline
from tests.figures.reading import edited, state_of, viewed


def states(before, after):
    way = glide(before, after)
    found = [way.state_at(stop) for stop in range(way.stops)]
    assert found[-1] is after and 0.5 < way.seconds <= 4
    return found


@pytest.mark.parametrize(("first", "last"), [(3, 14), (9, 2)])
def test_a_degree_passes_through_every_whole_number(first, last):
    way = states(*(state_of(model=regviz.Polynomial(degree)) for degree in (first, last)))
    assert [state.document.model.degree for state in way] == np.linspace(first, last, abs(last - first) + 1)[
        1:
    ].tolist()


def test_a_penalty_leaves_zero_by_equal_factors():
    after = state_of(model=regviz.Linear(penalty=1000))
    way = states(replace(after, document=edits.set_parameter(after.document, "penalty", 0)), after)
    penalties = np.array([state.document.model.penalty for state in way])
    assert penalties[0] < 2 and penalties[1:] / penalties[:-1] == pytest.approx(1000 ** (1 / len(way)), rel=0.01)


def test_a_line_by_hand_and_a_coins_counts_move_evenly():
    way = states(edited(state_of(), hand=(0.0, 2.0)), edited(state_of(), hand=(6.0, -1.0)))
    assert way[len(way) // 2 - 1].document.hand == pytest.approx((3, 0.5))
    way = states(edited(state_of(), coin=Coin(7, 3)), edited(state_of(), coin=Coin(14, 6)))
    assert [state.document.coin.heads for state in way] == list(range(8, 15))


def test_a_knot_slides_to_its_place():
    way = states(*(state_of(model=regviz.Spline(knots=knots)) for knots in ([2, 7], [2, 3])))
    assert way[len(way) // 2 - 1].document.model.knots == (2, 5)


@pytest.mark.parametrize("last", [5, 5000])
def test_a_descent_shows_its_first_steps_one_by_one(last):
    start = viewed(state_of(), panels=("descent",))
    steps = [state.view.descent_step for state in states(start, viewed(start, timeline=Timeline(DESCENT, last)))]
    assert steps[:4] == [1, 2, 3, 4] and steps == sorted(set(steps))


def test_one_notch_another_model_or_another_seed_is_a_single_move():
    start = state_of(model=regviz.Polynomial(2))
    reseeded = edited(start, coin=replace(start.document.coin, seed=50))
    for end in (state_of(model=regviz.Polynomial(3)), state_of(model=regviz.NearestNeighbors(9)), reseeded):
        assert glide(start, end) is None
