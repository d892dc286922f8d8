import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.figures.axis import Axis
from regviz.figures.figure import Chart, Figure, Multiples
from regviz.figures.marks import Boxes, Curve, Dots, Label, Segments
from regviz.figures.morphs import PASSING, axis_between, morph, same_subject
from regviz.models.catalog import CATALOG
from tests.figures.reading import assert_paintable, at_fold, busy, canvas, same, state_of

UP = Axis(0, 10)
X = np.linspace(0, 10, 101)


def halfway(before, after, **more):
    return morph(before, after, UP, **more)(0.5)


def test_a_picture_that_is_the_same_does_not_move():
    assert morph([Curve(X, X), Dots(X, X)], [Curve(X, X.copy()), Dots(X.copy(), X)], UP) is None


def test_curves_on_other_grids_move_straight_up_and_a_jump_stays_upright():
    stairs = Curve([0, 4, 4, 10], [2, 2, 8, 8])
    (curve,) = halfway([Curve(X, X)], [stairs])
    same(np.interp([1, 3.999, 4.001, 9], curve.x, curve.y), [1.5, 2.9995, 6.0005, 8.5], 1e-6)


def test_a_curve_that_soars_leaves_the_frame_at_a_pace_that_can_be_followed():
    (curve,) = morph([Curve(X, 0 * X + 5)], [Curve(X, 0 * X + 1e12)], UP)(0.2)
    same(curve.y, 7)


def test_a_new_curve_is_drawn_from_the_left_unless_it_takes_over_from_one_in_another_layer():
    (curve,) = halfway([], [Curve(X, X, key="fit")])
    assert curve.x[-1] == pytest.approx(5, abs=0.15)
    (curve,) = halfway([], [Curve(X, X, key="fit")], nearby={"fit": Curve(X, 0 * X)})
    same(curve.y, X / 2)


def test_points_move_by_their_rows_and_the_others_enter_and_leave():
    before = Dots(np.array([1.0, 2, 3]), np.array([1.0, 2, 3]), ids=np.array([7, 8, 9]))
    after = Dots(np.array([2.0, 5, 6]), np.array([4.0, 3, 6]), ids=np.array([8, 9, 10]))
    gone, moving, new = morph([before], [after], UP)(0.25)
    assert (gone.x.tolist(), moving.x.tolist(), moving.y.tolist(), new.x.tolist()) == ([1], [2, 3.5], [2.5, 3], [6])
    assert gone.opacity < 1 and new.size < after.size == moving.size


def test_a_point_never_slides_to_another_rows_place():
    folds = [Dots(np.array(x, float), np.array(x, float), ids=np.array(x)) for x in ([1, 2], [3, 4])]
    assert {x for dots in halfway(*([fold] for fold in folds)) for x in dots.x} == {1, 2, 3, 4}


def test_errors_grow_from_their_points_and_bars_from_their_feet():
    stem, bar = halfway([], [Segments(1.0, 4.0, 1.0, 8.0), Boxes(1, 0, 2, 6)])
    assert (stem.y0, stem.y1, bar.y0, bar.y1) == (4, 6, 0, 3)


def test_words_move_but_are_never_blended_or_left_behind():
    (label,) = halfway([Label(0, 0, "0.3"), Label(1, 1, "old", "held")], [Label(4, 2, "0.9")])
    assert (label.x, label.y, label.text) == (2, 1, "0.9")


def test_a_new_colour_comes_through_the_old():
    under, over = halfway([Curve(X, X, "guess", key="fit")], [Curve(X, -X, "accent", key="fit")])
    assert (under.colour, over.colour, over.opacity) == ("guess", "accent", 0.5) and under.key.startswith(PASSING)


def test_small_plots_move_each_in_its_own_cell():
    grids = [Multiples([Chart(Figure(UP, UP), [Curve(X, slope * X)])]) for slope in (0, 1)]
    same(halfway(grids[:1], grids[1:])[0].cells[0].marks[0].y, X / 2)


def test_axes_slide_only_while_they_show_the_same_thing():
    assert axis_between(Axis(1, 100, log=True), Axis(100, 10_000, log=True), 0.5) == Axis(10, 1000, log=True)
    others = (Axis(5, 50, "x"), Axis(0, 10, "speed"), Axis(100, 200, "x"))
    assert [same_subject(Figure(Axis(0, 10, "x")), Figure(axis)) for axis in others] == [True, False, False]


@given(st.sampled_from(list(CATALOG)), st.sampled_from(list(CATALOG)), st.floats(0.01, 0.99))
def test_any_canvas_can_be_painted_on_its_way_to_any_other_and_be_sent_elsewhere_from_there(first, second, share):
    before = canvas(busy(state_of(model=CATALOG[first].model)))
    after = canvas(at_fold(state_of(model=CATALOG[second].model), 1))
    passing = morph(before.marks, after.marks, after.figure.y)(share)
    for mark in (*passing, *morph(passing, before.marks, after.figure.y)(share)):
        assert_paintable(mark)
