from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regviz
from regviz.data.examples import EXAMPLES
from regviz.data.generators import Generator
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.expressions.tree import Reference
from regviz.models.traits import MOST_INPUTS
from regviz.optimise.settings import Optimiser
from regviz.scene import edits, handiwork, scenes
from regviz.scene.document import Origin
from tests.scene.samples import ADVERTS, DAY, PRICE, SOLD, in_columns, sales, squares, with_inputs

LINE = Sketch((0.0, 5.0), (1.0, 2.0))


def folds_by_id(document):
    return dict(zip(document.data.ids.tolist(), document.partition.labels.tolist(), strict=True))


def rows_by_id(document):
    data = document.data
    return dict(zip(data.ids.tolist(), edits.values_of(data, data.ids).tolist(), strict=True))


def marked(document):
    """With something of each kind that is placed in the points' units."""
    document = edits.set_model(document, regviz.RadialBasis(centers=[2, 3], width=0.5, penalty=0.25), "rbf")
    document = edits.pin(edits.keep_for_comparison(document))
    compared = (*document.compared, edits.candidate(regviz.NearestNeighbors(k=2), tuned=True))
    return replace(document, compared=compared, hand=(1.0,), sketch=LINE, optimiser=Optimiser("stochastic", 0.1))


@given(
    st.sampled_from([regviz.KFold(3), regviz.HoldOut(), regviz.LeaveOneOut(), regviz.Forward(2)]),
    st.lists(st.tuples(st.sampled_from(["add", "move", "remove"]), st.integers(0, 99)), max_size=12),
)
def test_an_edit_changes_its_own_row_and_the_folds_stay_whole(scheme, moves):
    document = squares(5, scheme=scheme).document
    for move, number in moves:
        before, expected, row = document, rows_by_id(document), [number / 7, -number]
        if move == "add" or not expected:
            document = edits.add_points(document, np.array([row]))
            expected[int(document.data.ids[-1])] = row
        elif move == "move":
            expected[chosen := list(expected)[number % len(expected)]] = row
            document = edits.move_points(document, np.array([chosen]), np.array([row]))
        else:
            del expected[chosen := list(expected)[number % len(expected)]]
            document = edits.remove_points(document, np.array([chosen]))
        assert rows_by_id(document) == expected
        partition = document.partition
        assert set(partition.labels) - {-1} == set(range(partition.count)) and len(partition.labels) == len(expected)
        assert np.array_equal(document.data.tested, partition.test_set)
        if move != "remove" and isinstance(scheme, regviz.KFold) and before.data.n > 1:
            assert folds_by_id(before).items() <= folds_by_id(document).items()


def test_a_row_is_the_inputs_and_then_y():
    document = edits.add_points(sales(PRICE, ADVERTS).document, np.array([[1.0, 2, 3]]))
    assert (document.data.x[-1].tolist(), document.data.y[-1]) == ([1, 2], 3)


def test_each_reshuffle_and_each_redraw_takes_the_next_seed():
    document = edits.generate(squares().document, Generator(seed=2000))
    assert edits.redraw(document).generator.seed == 2001
    assert edits.reshuffle(edits.set_scheme(document, regviz.KFold(seed=1001))).scheme.seed == 1002


def test_points_keep_their_folds_and_a_new_one_joins_the_smallest():
    document = squares().document
    document = edits.remove_points(document, document.data.ids[[2]])
    assert edits.add_points(document, np.array([[9.0, 9]])).partition.labels.tolist() == [0, 0, 1, 2, 2, 1]


def test_moving_a_point_that_has_gone_never_moves_its_neighbour():
    ids = (start := squares().document).data.ids
    document = edits.remove_points(start, ids[[1, 5]])
    assert edits.move_points(document, ids[[1]], np.array([[9.0, 9]])) is document
    moved = edits.move_points(document, ids[[1, 3, 5]], np.array([[7.0, -7], [8, -8], [9, -9]]))
    assert moved.data.y.tolist() == [0, 4, -8, 16]


def test_folds_in_time_follow_a_point_that_moves():
    document = squares(4, scheme=regviz.Forward(3)).document
    moved = edits.move_points(document, document.data.ids[:1], np.array([[9.0, 0]]))
    assert moved.partition.labels.tolist() == [2, -1, 0, 1]


def test_an_edit_that_changes_nothing_gives_the_same_document_and_so_no_undo_step():
    document = edits.pin(edits.keep_for_comparison(squares().document))
    ids = document.data.ids[:2]
    for unchanged in (
        edits.move_points(document, ids, edits.values_of(document.data, ids)),
        edits.remove_points(document, squares().document.data.ids),  # rows of other data
        edits.choose_model(document, "OLS".lower()),
        edits.set_parameter(document, "intercept", True),
        edits.set_scheme(document, regviz.KFold(3, shuffle=False)),
        edits.reshuffle(document),
        edits.pin(document),
        edits.keep_for_comparison(document),
        edits.stop_by_hand(document),
    ):
        assert unchanged is document


def test_each_model_keeps_its_settings_and_a_fit_by_hand_ends_with_its_model():
    document = edits.set_parameter(edits.choose_model(squares().document, "polynomial"), "degree", 5)
    away = edits.set_model(replace(document, hand=(1.0,)), regviz.NearestNeighbors(k=2), "knn")
    assert away.hand is None and edits.choose_model(away, "polynomial").model.degree == 5
    back = edits.keep_for_comparison(edits.choose_model(edits.keep_for_comparison(away), "ols"))
    assert [(row.name, row.tuned) for row in back.compared] == [("knn", False), ("ols", False)]
    assert not edits.candidate(regviz.Linear()).tuned


def test_a_pin_keeps_the_points_as_they_were_and_the_oldest_gives_way():
    document = start = squares().document
    for k in range(1, edits.MOST_PINS + 2):
        document = edits.pin(document, regviz.NearestNeighbors(k=k))
    document = edits.clear_points(document)
    assert [pin.model.k for pin in document.pins] == list(range(2, edits.MOST_PINS + 2))
    assert document.pins[0].data is start.data and edits.clear_marks(document).pins == ()
    with pytest.raises(InputError, match="add a point"):
        edits.pin(document)


def test_clearing_keeps_the_names_and_the_scheme_unless_the_folds_were_given():
    cleared = edits.clear_points(edits.set_scheme(sales(PRICE).document, regviz.LeaveOneOut()))
    assert (cleared.data.n, cleared.data.input_names, cleared.origin) == (0, ("price",), Origin())
    assert cleared.scheme == regviz.LeaveOneOut()
    assert edits.clear_points(squares(2, scheme=regviz.Folds([0, 1])).document).scheme == regviz.KFold()


def test_other_columns_keep_each_rows_edits_and_fold():
    document = sales(ADVERTS).document
    document = edits.remove_points(document, document.data.ids[:1])
    document = edits.move_points(document, document.data.ids[:1], np.array([[300.0, 99]]))
    priced = in_columns(document, [PRICE], SOLD)
    assert priced.data.y.tolist() == [99, 35, 52, 36, 47, 27] and priced.skipped == 1
    assert "price" in priced.origin.notes[0] and priced.origin.title == document.origin.title
    back = in_columns(priced, [ADVERTS], SOLD)
    assert rows_by_id(back) == rows_by_id(document) and back.origin.notes == ()


def test_rows_without_a_value_are_counted_even_when_no_other_is_left():
    document = sales(PRICE).document
    assert edits.remove_points(document, document.data.ids).skipped == 1


def test_other_columns_do_not_deal_the_usual_folds_again():
    document = sales(ADVERTS).document
    document = edits.remove_points(document, document.data.ids[document.partition.labels == 0][:1])
    assert folds_by_id(in_columns(document, [SOLD], ADVERTS)) == folds_by_id(document)


def test_a_row_that_is_out_of_use_for_a_while_comes_back_to_its_fold():
    document = edits.set_scheme(sales(ADVERTS).document, regviz.KFold(2, seed=3))
    priced = in_columns(document, [PRICE], SOLD)
    assert folds_by_id(priced).items() < folds_by_id(document).items()
    priced = edits.remove_points(priced, priced.data.ids[-2:])
    assert folds_by_id(in_columns(priced, [ADVERTS], SOLD)).items() < folds_by_id(document).items()


def test_other_columns_drop_what_was_placed_in_the_old_units():
    switched = in_columns(marked(sales(PRICE).document), [ADVERTS], SOLD)
    assert switched.model == regviz.RadialBasis(penalty=0.25)
    assert [row.inputs for row in switched.compared] == [(Reference(PRICE),)] * 2
    assert [row.tuned for row in in_columns(switched, [ADVERTS], DAY).compared] == [False]
    assert (switched.pins, switched.hand, switched.sketch) == ((), None, Sketch())
    assert switched.optimiser == Optimiser("stochastic")


def test_other_columns_keep_a_count_which_has_no_units():
    document = edits.set_model(sales(PRICE).document, regviz.RadialBasis(count=3, width=0.5), "rbf")
    assert in_columns(document, [ADVERTS], SOLD).model == regviz.RadialBasis(count=3)


def test_the_scheme_and_the_scaling_follow_the_columns_unless_they_were_chosen():
    document = edits.set_model(sales(PRICE).document, regviz.NearestNeighbors(k=2), "knn")
    dated = in_columns(document, [DAY, PRICE], SOLD)
    assert (dated.scheme, dated.model) == (regviz.Forward(), regviz.NearestNeighbors(k=2, standardize=True))
    back = in_columns(dated, [PRICE], SOLD)
    assert (back.scheme, back.model) == (regviz.KFold(), document.model)
    chosen = edits.set_scheme(edits.set_parameter(document, "standardize", True), regviz.KFold(3))
    switched = in_columns(chosen, [DAY], SOLD)
    assert (switched.scheme, switched.model) == (chosen.scheme, chosen.model)


def test_only_more_inputs_can_change_the_kind_of_model():
    spline = edits.choose_model(sales(PRICE).document, "spline")
    assert in_columns(spline, [ADVERTS], SOLD).model_name == "spline"
    assert in_columns(spline, [PRICE, ADVERTS], SOLD).model_name == "ols"
    cubic = edits.choose_model(sales(DAY, PRICE, ADVERTS).document, "polynomial")
    assert in_columns(cubic, [PRICE, ADVERTS], SOLD).model_name == "polynomial"


@pytest.mark.parametrize(
    ("name", "inputs", "n", "kept"),
    [
        ("polynomial", 1, 8, True),  # a cubic has four weights, and needs twice as many points
        ("polynomial", 1, 5, False),
        ("polynomial", 1, 1, False),
        ("polynomial", 1, 0, True),
        ("knn", 2, 30, True),
        ("knn", 3, 30, False),
        ("spline", 2, 90, False),
    ],
)
def test_new_data_keeps_the_kind_of_model_if_it_suits(name, inputs, n, kept):
    start = squares()
    start = replace(start, document=edits.choose_model(marked(start.document), name))
    document = scenes.with_data(start, with_inputs(inputs, n=n).document.data).document
    assert document.model_name == (name if kept else "ols")
    assert (document.settings, document.pins, document.scheme) == ({}, (), regviz.KFold())


def test_the_most_inputs_are_taken_and_one_more_is_refused():
    assert with_inputs(MOST_INPUTS).document.data.d == MOST_INPUTS
    with pytest.raises(InputError, match="the most that regviz fits"):
        with_inputs(MOST_INPUTS + 1)


def test_redrawing_keeps_the_folds_and_the_marks_but_other_inputs_do_not():
    document = edits.reshuffle(marked(scenes.welcome().document))
    document = edits.add_points(edits.remove_points(document, document.data.ids[:1]), np.array([[1.0, 1]]))
    again = edits.redraw(document)
    assert (again.generator.seed, again.scheme.seed) == (164, 1)
    assert (again.data.y == again.generator.sample().y).all()
    assert again.partition is document.partition and (again.pins, again.model) == (document.pins, document.model)
    for n in (7, 30):
        resized = edits.generate(document, Generator(n=n))
        assert (len(resized.partition.labels), resized.scheme, resized.pins) == (n, document.scheme, document.pins)
    assert not edits.generate(document, Generator("plane")).pins
    assert not edits.generate(document, Generator("sketch", sketch=LINE)).pins
    with pytest.raises(InputError, match="not generated"):
        edits.redraw(squares().document)


def test_a_shape_keeps_the_size_and_the_noise_of_one_with_as_many_inputs():
    start = scenes.with_generator(scenes.blank(), Generator(n=33, noise=9))
    stepped, plane = scenes.with_shape(start, "step"), scenes.with_shape(start, "plane")
    assert stepped.document.generator == Generator("step", 33, 9) and plane.document.generator == Generator("plane", 60)
    assert scenes.with_shape(plane, "line").document.generator == Generator("line")
    assert plane.view.ranges == ((-0.4, 10.4),) * 3
    assert stepped.view.y_range[0] < stepped.document.data.y.min() < -0.4
    sketched = scenes.with_generator(start, Generator("sketch", 5, sketch=LINE))
    assert sketched.view.x_range[1] < 6 and scenes.with_shape(sketched, "line").document.generator == Generator("line")


def test_an_example_brings_its_model_and_panels_and_new_keeps_only_their_kind():
    scene = scenes.with_example(scenes.welcome(), EXAMPLES["longley"])
    assert scene.document.model == regviz.Linear(penalty=0.1, standardize=True) and scene.document.generator is None
    scene = scenes.Scene(edits.keep_for_comparison(scene.document), scene.view.with_layer("fit", False))
    new = scenes.emptied(scene)
    assert (new.document.data.n, new.document.model, new.document.compared) == (0, regviz.Linear(penalty=1), ())
    assert (new.view.panels, new.view.layers) == (("coefficients", "diagnostics"), {"fit"})


@pytest.mark.parametrize(
    ("edit", "lost"),
    [
        (lambda d: edits.add_points(d, np.array([[1.0, 1]])), True),
        (lambda d: edits.remove_points(d, d.data.ids[:1]), True),
        (lambda d: replace(d, sketch=LINE), True),
        (lambda d: replace(d, hand=(1.0,)), True),
        (lambda d: edits.generate(d, Generator("sketch", sketch=LINE)), True),
        (lambda d: edits.set_model(d, regviz.Spline(knots=[2]), "spline"), True),
        (edits.pin, True),
        (edits.keep_for_comparison, True),
        (lambda d: edits.set_parameter(d, "degree", 7), False),
        (lambda d: edits.set_model(d, regviz.Spline(degree=2), "spline"), False),
        (lambda d: edits.remove_points(d, d.data.ids), False),
        (edits.redraw, False),
        (edits.reshuffle, False),
    ],
)
def test_only_what_was_made_by_hand_counts_as_a_loss(edit, lost):
    saved, other = scenes.welcome().document, squares().document
    work = edit(saved)
    assert handiwork.would_be_lost(work, saved, other) is lost
    assert not handiwork.would_be_lost(work, work, other) and not handiwork.would_be_lost(work, saved, work)


def test_a_switch_of_columns_knows_what_it_would_leave_behind():
    document = sales(PRICE, ADVERTS).document
    edited = edits.move_points(document, document.data.ids[:1], np.array([[9.0, 100, 31]]))
    assert handiwork.edited_elsewhere(edited, in_columns(edited, [DAY], SOLD)) == ["price"]
    assert handiwork.edited_elsewhere(edited, in_columns(edited, [PRICE], SOLD)) == []
    assert handiwork.has_marks_on_columns(edits.pin(edited)) and not handiwork.has_marks_on_columns(edited)
