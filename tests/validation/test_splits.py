import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection

import regviz
from regviz.data.sample import Sample
from regviz.scene.points import Points


@pytest.mark.parametrize(("n", "k"), [(10, 3), (11, 5), (7, 7)])
def test_unshuffled_folds_are_scikit_learns(n, k):
    partition = regviz.KFold(k, shuffle=False).split(n)
    for fold, (train, test) in enumerate(model_selection.KFold(k).split(np.zeros(n))):
        assert partition.held_out(fold).tolist() == test.tolist()
        assert partition.training(fold).tolist() == train.tolist()


def test_a_larger_k_means_n_and_the_seed_decides_the_deal():
    assert regviz.KFold(50).split(6).count == 6
    deals = [regviz.KFold(3, seed=seed).split(30).labels.tolist() for seed in (0, 0, 1)]
    assert deals[0] == deals[1] != deals[2]


@pytest.mark.parametrize(("share", "n", "size"), [(0.3, 10, 3), (0.3, 11, 4), (0.07, 100, 7), (0.01, 5, 1)])
def test_the_test_set_is_the_share_rounded_up(share, n, size):
    assert regviz.HoldOut(share).split(n).sizes.tolist() == [size]


def test_given_labels_may_be_any_names():
    score = regviz.cross_validate(regviz.Polynomial(0), [1, 2, 3, 4], [0, 2, 4, 10], regviz.Folds(list("bbaa")))
    assert score.fold_mse.tolist() == pytest.approx([45, 37])  # the means 1 and 7 predict each other's points
    assert score.se == pytest.approx(4)
    with pytest.raises(ValueError, match="2 fold labels for 3 points"):
        regviz.cross_validate(regviz.Linear(), [1, 2, 3], [1, 2, 3], regviz.Folds([0, 1]))


def test_hold_out_has_no_standard_error_and_may_leave_nothing_to_fit():
    x = np.arange(10.0)
    assert np.isnan(regviz.cross_validate(regviz.Linear(), x, x**2, regviz.HoldOut()).se)
    greedy = regviz.cross_validate(regviz.Linear(), x, x**2, regviz.HoldOut(0.95))
    assert np.isnan(greedy.mse) and "none to fit" in greedy.notes[0]


def test_one_undefined_prediction_makes_the_score_undefined():
    model = regviz.KernelRegression(kernel="uniform", width=1)
    score = regviz.cross_validate(model, [0, 1, 2, 10], [1, 2, 3, 4], regviz.LeaveOneOut())
    assert np.isnan(score.mse) and np.isnan(score.fold_mse).tolist() == [False, False, False, True]
    assert "undefined" in score.notes[0]


def dealt(scheme, n):
    return Points.holding(Sample.of(range(n), range(n)), scheme)


@given(st.integers(2, 8), st.integers(0, 30), st.lists(st.integers(1, 20), max_size=4))
def test_new_points_join_the_smallest_fold_and_move_no_other(k, n, additions):
    points = dealt(regviz.KFold(k), n)
    for added in additions:
        before, points = points.partition, points.added(np.ones((added, 2)))
        partition = points.partition
        assert partition.labels[: len(before.labels)].tolist() == before.labels.tolist()
        assert partition.count == min(k, len(partition.labels)) and np.ptp(partition.sizes) <= 1


@given(st.integers(0, 30), st.integers(1, 20))
def test_a_hold_out_keeps_its_share_as_points_come(n, added):
    scheme = regviz.HoldOut(0.3)
    assert (
        dealt(scheme, n).added(np.ones((added, 2))).partition.sizes.tolist() == scheme.split(n + added).sizes.tolist()
    )


def test_folds_are_dealt_again_only_when_one_is_emptied():
    points = dealt(regviz.KFold(3, shuffle=False), 6)
    assert points.without(points.sample.ids[:1]).partition.labels.tolist() == [0, 1, 1, 2, 2]
    assert points.without(points.sample.ids[:2]).partition.labels.tolist() == [0, 0, 1, 2]
