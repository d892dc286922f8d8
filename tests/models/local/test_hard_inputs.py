"""Inputs on which neighbour and kernel code commonly goes wrong."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.validation.scores import cross_validate
from regviz.validation.splits import Forward, HoldOut, KFold, LeaveOneOut
from regviz.validation.sweeps import sweep
from tests.models.local.samples import assert_close, every_model, name, sample, smoothers

DEFAULTS = [JoinTheDots(), NearestNeighbors(), KernelRegression(), LocallyWeighted()]
THREE_GROUPS = np.repeat([1, 2, 3], 4), np.arange(12) ** 2


@pytest.mark.parametrize("copies", [1, 5000])
@pytest.mark.parametrize(
    ("model", "x", "y", "at", "expected"),
    [
        (KernelRegression(width=0.1), [0, 10], [1, 3], [5, 50, -1e100, 1e100], [2, 3, 1, 3]),
        (KernelRegression(width=1e-300), [0.1, 0.3], [1, 3], [0.1, 0.2, 0.21, 1e100], [1, 2, 3, 3]),
        (KernelRegression(width=1e-4), [1700000000.1, 1700000000.3], [1, 3], [1700000000.2], [2]),
        (KernelRegression("uniform", 1), [0, 1, 2], [1, 2, 6], [10, 3, 1], [np.nan, 6, 3]),
        (KernelRegression("uniform", 0.1), [0.7, 0.9], [1, 3], [0.8], [2]),
        (KernelRegression("epanechnikov", 0.1), [0.1, 0.3], [1, 3], [0.2], [np.nan]),
        (KernelRegression(k=1), [0, 2, 2], [0, 3, 6], [1], [3]),
        (NearestNeighbors(1), [0, 2], [10, 20], [1, 1e100, -1e100], [15, 20, 10]),
        (NearestNeighbors(1), [2, 0], [20, 10], [1], [15]),
        (NearestNeighbors(1), [0.1, 0.3], [1, 3], [0.2, 0.2 + 1e-11], [2, 3]),
        (NearestNeighbors(1), np.linspace(-1, 1, 21)[[9, 11]], [1, 3], [0], [2]),
        (NearestNeighbors(2), [0, 1, -1], [0, 4, 8], [0], [3]),
        (NearestNeighbors(3, "distance"), [1, 1, 4], [2, 6, 100], [1], [4]),
        (NearestNeighbors(1, "distance"), [0.3, 0.1 + 0.2, 4], [2, 6, 100], [0.3], [4]),
        (LocallyWeighted(span=1 / 3), *THREE_GROUPS, [1, 2, 3], [3.5, 31.5, 91.5]),
        (LocallyWeighted(2, "tricube", span=1 / 3), *THREE_GROUPS, [1, 1.2, 2.5], [3.5, 3.5, 61.5]),
        (LocallyWeighted(1, "tricube", span=0.3), [0, 0, 2], [0, 0, 9], [1], [3]),
        (LocallyWeighted(2, width=1), [0, 0, 1], [0, 2, 3], [4], [9]),
        (LocallyWeighted(width=1), [0.3, 0.1 + 0.2], [0, 2], [4], [1]),
        (LocallyWeighted(0, "knn", span=0.07), range(100), range(100), [0], [3]),
        (JoinTheDots(), [1, 1, 3], [0, 4, 6], [0, 1, 2, 9], [2, 2, 4, 6]),
    ],
    ids=name,
)
def test_by_hand(model, x, y, at, expected, copies):
    assert_close(model.fit(x, y).predict(at * copies), expected * copies, 1e-12)


def test_leave_one_out_among_equal_x():
    found = cross_validate(NearestNeighbors(2), [1, 1, 1], [0, 3, 9], LeaveOneOut())
    assert found.predictions.tolist() == [6, 4.5, 1.5]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("shift", [0, 1.7e9])
def test_ties_in_two_inputs(standardize, shift):
    x = np.array([[0.1, 5], [0.3, 5], [7.7, 9]]) + shift
    fit = NearestNeighbors(1, standardize=standardize).fit(x, [1, 3, 50])
    assert fit.predict([0.2 + shift, 5 + shift]) == 2


@pytest.mark.parametrize("model", [NearestNeighbors(), KernelRegression("tricube", 0.2)], ids=name)
def test_a_huge_constant_input_ties_nothing(model):
    x, y = sample(30)
    assert_close(model.fit(np.column_stack((x, np.full(30, 1e18))), y).fitted, model.fit(x, y).fitted)


@pytest.mark.parametrize("n", [30, 300])
def test_inputs_on_a_line_fall_to_a_local_constant(n):
    x, y = sample(n)
    x = np.column_stack((x, 3 * x + 1))
    fit = LocallyWeighted(2, width=0.3).fit(x, y)
    assert_close(fit.fitted, KernelRegression(width=0.3).fit(x, y).fitted)
    assert f"singular at {n} of {n} points" in fit.notes[0]


@pytest.mark.parametrize("model", every_model(1.0), ids=name)
def test_no_points_one_point_and_equal_x(model):
    empty = model.fit([], [])
    assert np.isnan([*empty.predict([1]), *empty.trace(0, 1, 9)[1], empty.degrees_of_freedom]).all()
    assert empty.point_weights(np.ones(1)).size == 0
    assert_close(model.fit([2], [7]).predict([1.5, 2]), 7)
    assert_close(model.fit([0.1] * 3, [1, 2, 6]).predict([0.1, 0.5]), 3)
    assert cross_validate(model, [0, 0.5], [1, 4]).mse == 9


@pytest.mark.parametrize("model", DEFAULTS, ids=name)
@pytest.mark.parametrize("n", [20, 300])
@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1e99])
def test_defaults_follow_the_scale(model, n, unit):
    (x, y), at = sample(n), np.linspace(-0.1, 1.1, 40)
    assert_close(model.fit(x * unit, y).predict(at * unit), model.fit(x, y).predict(at))


@pytest.mark.parametrize("model", DEFAULTS[1:], ids=name)
@pytest.mark.parametrize("unit", [1e-200, 1e99])
def test_defaults_follow_the_scale_of_two_inputs(model, unit):
    x, y = sample(300, 2)
    assert_close(model.fit(x * unit, y).fitted, model.fit(x, y).fitted)


@pytest.mark.parametrize("model", [JoinTheDots(), NearestNeighbors(1), NearestNeighbors(3, "distance")], ids=name)
def test_interpolating_models_have_no_training_error_at_all(model):
    x, y = sample(500)
    assert model.fit(x, y * 10 ** (20 * y)).train_mse == 0


@pytest.mark.parametrize("model", every_model(0.1), ids=name)
def test_constant_y_is_reproduced_exactly(model):
    assert (model.fit(sample(300)[0], np.full(300, 0.1)).fitted == 0.1).all()


def test_k_above_the_training_size_is_noted():
    fit = NearestNeighbors(10**30).fit([1, 2, 4], [1, 2, 6])
    assert fit.predict([0]) == 3
    assert "every point is used" in fit.notes[0]
    assert NearestNeighbors(3).fit([1, 2, 4], [1, 2, 6]).notes == ()
    assert "training set of 2 points" in cross_validate(NearestNeighbors(3), [1, 2, 4], [1, 2, 6]).notes[0]


def test_a_gap_leaves_the_score_undefined_with_its_reason():
    found = cross_validate(KernelRegression("uniform", 1), [0, 1, 9], [1, 2, 3])
    assert np.isnan(found.mse)
    assert "within the kernel's width" in found.notes[0]


VALUES = st.sampled_from([0, 5e-324, 1e-200, 0.1, 0.2, 0.3, 1, -1, 1.7e9, 1e100, -1e100])


@pytest.mark.parametrize("copies", [1, 60])
@given(
    rows=st.lists(st.tuples(VALUES, VALUES, VALUES), min_size=2, max_size=6),
    width=st.sampled_from([5e-324, 0.1, 1e100]),
    inputs=st.sampled_from([1, 2]),
    standardize=st.booleans(),
)
def test_extreme_values_raise_no_warning_and_means_stay_within_y(rows, width, inputs, standardize, copies):
    table = np.array(rows * copies, float)
    x, y = table[:, :inputs], table[:, 2]
    for model in smoothers(width):
        fit = model.with_value("standardize", standardize).fit(x, y)
        cross_validate(fit.model, x, y, KFold(3))
        assert not np.isnan(fit.fitted).any()
        if not getattr(model, "degree", 0):
            assert (np.abs(fit.fitted) <= np.abs(y).max() * (1 + 1e-9)).all()
        if inputs == 1:
            assert not np.isinf(fit.trace(-1e100, 1e100, 20)[1]).any()


@pytest.mark.parametrize("model", every_model(0.2), ids=name)
@pytest.mark.parametrize("n", [15, 300])
def test_row_order_never_matters(model, n):
    (x, y), at = sample(n, layout="tied"), np.arange(-2, 23) / 20
    assert_close(model.fit(x[::-1], y[::-1]).predict(at), model.fit(x, y).predict(at), 1e-11)


def doubts(result):
    return [note for note in result.notes if "rounding affects" in note.lower()]


@pytest.mark.parametrize("far", [1e4, 1e7, 1e11])
@pytest.mark.parametrize(
    "model", [NearestNeighbors(2), KernelRegression(width=0.02), LocallyWeighted(span=0.3)], ids=name
)
def test_a_far_point_is_held_out_as_by_refitting(model, far):
    x, y = sample(700, layout="clustered")
    x[0], partition = far, KFold(3).split(700)
    assert_close(model.held_out(x, y, partition), model.refit_held_out(x, y, partition))
    for result in model.fit(x, y), *(cross_validate(model, x, y, cv) for cv in (KFold(), HoldOut(), Forward())):
        assert any("so far from the others" in note for note in doubts(result)) == (far > 1e5)


def test_a_sweep_of_k_beside_a_far_point():
    x, y = sample(200, layout="clustered")
    x[0] = 3e11
    swept = sweep(NearestNeighbors(), "k", [1, 2, 5], x, y)
    assert_close(swept.cv_mse, [cross_validate(NearestNeighbors(k), x, y).mse for k in swept.values])
    assert doubts(swept)


@pytest.mark.parametrize("model", [NearestNeighbors(), LocallyWeighted(), LocallyWeighted(span=0.3)], ids=name)
def test_x_with_too_few_digits_says_so_and_times_do_not(model):
    (x, y), seconds = sample(200), np.arange(200.0)
    assert "Subtract a constant" in doubts(model.fit(x + 1e12, y))[0]
    assert "Subtract a constant" in doubts(cross_validate(model, x + 1e12, y))[0]
    for times in 1.7e9 + seconds, 1.7e12 + 10 * seconds, 20_000 + seconds / 86_400, 2000 + x, np.exp(12 * x):
        assert not doubts(model.fit(times, y)) + doubts(cross_validate(model, times, y))
