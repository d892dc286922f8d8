"""Trees, forests and boosting against brute force and scikit-learn, and their shortcuts against the definition."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

import regviz
from regviz import Boosting, Forest, Tree
from regviz.data.examples import EXAMPLES
from regviz.data.sample import Sample
from regviz.models.trees import ensembles
from regviz.scene import scenes
from regviz.validation import simulations
from regviz.validation.scores import shown_fit, validate
from tests.models.contract import AT, sample, uneven
from tests.models.trees import oracle

SMALL = [Tree(4), Forest(6, 2), Boosting(6, 2, 0.5)]
each_kind = pytest.mark.parametrize("model", SMALL, ids=["tree", "forest", "boosting"])


@st.composite
def tied_points(draw):
    """Small whole numbers, so that values and gains tie all the time."""
    inputs, n = draw(st.integers(1, 3)), draw(st.integers(2, 14))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    x, y = random.integers(0, draw(st.sampled_from([2, 5, 30])), (n, inputs)), random.integers(-2, 3, n)
    weights = random.integers(1, 4, n).astype(float) if draw(st.booleans()) else None
    return x.astype(float), y.astype(float), weights, np.vstack((x, x + 0.5, x[::-1] - 1.0))


def by_folds(predict, x, y, weights, partition):
    predictions = np.full(len(y), np.nan)
    for fold in range(partition.count):
        train, test = partition.training(fold), partition.held_out(fold)
        predictions[test] = predict(x[train], y[train], None if weights is None else weights[train], x[test])
    return predictions


@given(tied_points(), st.integers(0, 4), st.integers(1, 3))
def test_a_tree_is_the_brute_force_one(points, depth, leaf):
    (x, y, weights, at), model = points, Tree(depth, leaf)
    assert_allclose(model.fit(x, y, weights).predict(at), oracle.tree(*points, depth, leaf), atol=1e-12)
    folds = regviz.KFold(2).split(len(y))
    expected = by_folds(lambda *part: oracle.tree(*part, depth, leaf), x, y, weights, folds)
    assert_allclose(model.held_out(x, y, folds, weights), expected, atol=1e-12)


@given(tied_points(), st.integers(1, 3), st.integers(1, 2), st.sampled_from([0.125, 0.5, 1]))
def test_boosting_is_the_brute_force_one(points, depth, leaf, rate):
    x, y, weights, at = points
    expected = oracle.boosting(*points, depth, leaf, 3, rate)
    assert_allclose(Boosting(3, depth, rate, leaf).fit(x, y, weights).predict(at), expected, atol=1e-12)


@pytest.mark.parametrize(
    "y",
    [
        np.arange(9.0),
        np.array([0, 1, 2 + 1e-9]),
        np.array([0, 3, 1, 7, 2, 2.5, 2, 9, 4.5, 6]),
    ],
    ids=["a tie", "beyond a tie", "a tie after some trees"],
)
@pytest.mark.parametrize("depth", [1, 3])
def test_boosting_takes_the_first_of_tied_splits_where_no_x_is_tied(y, depth):
    x = np.arange(len(y), dtype=float)[:, None]
    for trees in (1, 35):
        expected = oracle.boosting(x, y, None, x, depth, 1, trees, 0.125)
        assert_allclose(Boosting(trees, depth, 0.125).fit(x, y).fitted, expected, atol=1e-12)


def test_gains_within_rounding_of_each_other_are_tied():
    assert_allclose(Boosting(1, 1, 1).fit([0, 1, 2], [0, 1, 2 + 3e-11]).fitted, [0, 1.5, 1.5], atol=1e-9)


@pytest.mark.parametrize("model", [Boosting(), Boosting(43, 6, 1), Boosting(15, 1, 1e-9)], ids=repr)
@pytest.mark.parametrize("digits", [3, 12])
def test_splits_that_win_outright_are_those_of_weighing_every_tie(model, digits, monkeypatch):
    (x, y), folds = sample(150), regviz.KFold(7).split(150)
    quick = model.held_out(x, y.round(digits), folds)
    monkeypatch.setattr(ensembles, "is_plain", lambda *_: False)
    assert_allclose(model.held_out(x, y.round(digits), folds), quick, atol=1e-11)


@given(tied_points(), st.integers(1, 3))
def test_a_forest_is_the_mean_of_brute_force_trees_on_its_draws(points, leaf):
    x, y, weights, at = points
    each = np.ones(len(y)) if weights is None else weights
    order, trees = np.lexsort((each, y, *x.T[::-1])), []
    for draws in np.random.default_rng(7).random((3, len(y))):
        rows, counts = np.unique(order[(draws * len(y)).astype(int)], return_counts=True)
        trees.append(oracle.tree(x[rows], y[rows], each[rows] * counts, at, 99, leaf))
    assert_allclose(Forest(3, leaf, seed=7).fit(x, y, weights).predict(at), np.mean(trees, axis=0), atol=1e-12)


@pytest.mark.parametrize(("n", "inputs", "leaf"), [(200, 1, 1), (200, 1, 4), (300, 3, 12), (7000, 1, 1)])
@pytest.mark.parametrize("weighted", [False, True])
def test_each_fold_matches_scikit_learn(n, inputs, leaf, weighted):
    (x, y), weights, folds = sample(n, inputs), uneven(n) if weighted else None, regviz.KFold(3).split(n)
    x = np.round(x * 2**12) / 2**12  # exact in float32, which scikit-learn splits in
    for ours, theirs in (
        (Tree(4, leaf), DecisionTreeRegressor(max_depth=4, min_samples_leaf=leaf)),
        (Boosting(20, leaf=leaf), GradientBoostingRegressor(n_estimators=20, min_samples_leaf=leaf)),
    ):
        expected = by_folds(lambda *part, peer=theirs: peer.fit(*part[:3]).predict(part[3]), x, y, weights, folds)
        assert_allclose(ours.held_out(x, y, folds, weights), expected, atol=1e-6)


@pytest.mark.parametrize("example", ["motorcycle", "old-faithful", "cherry-trees"])
def test_a_forest_scores_like_scikit_learns_on_real_data(example):
    data = scenes.with_example(scenes.blank(), EXAMPLES[example]).document.data
    ours, peer = (
        regviz.cross_validate(Forest(200), data.x, data.y, regviz.KFold(3)),
        RandomForestRegressor(200, min_samples_leaf=5, random_state=0),
    )
    theirs = by_folds(lambda *part: peer.fit(*part[:2]).predict(part[3]), data.x, data.y, None, ours.partition)
    assert ours.mse == pytest.approx(ours.partition.fold_means((data.y - theirs) ** 2).mean(), rel=0.05)


@pytest.mark.parametrize("model", [Tree(7), Forest(5, 3), Boosting(25), Boosting(10, 2, 1, 9)], ids=repr)
@pytest.mark.parametrize("digits", [1, 9])
@pytest.mark.parametrize("weights", [None, uneven(400)], ids=["plain", "weighted"])
def test_every_way_to_grow_gives_the_same_trees(model, digits, weights, monkeypatch):
    (x, y), folds = sample(400), regviz.KFold(3).split(400)
    x, y = x.round(digits), y.round(digits)
    quick = model.held_out(x, y, folds, weights)
    monkeypatch.setattr(ensembles, "FEWEST_POINTS", 0)
    assert_allclose(model.held_out(x, y, folds, weights), quick, atol=1e-10)
    monkeypatch.setattr(ensembles, "BATCH", 900)
    assert_allclose(model.held_out(x, y, folds, weights), quick, atol=1e-10)
    monkeypatch.setattr(ensembles, "suits", lambda _: False)
    assert_allclose(model.refit_held_out(x, y, folds, weights), quick, atol=1e-10)


@each_kind
@pytest.mark.parametrize("scheme", [regviz.KFold(3), regviz.Forward(2), regviz.HoldOut(0.3)], ids=lambda s: s.name)
@pytest.mark.parametrize("inputs", [1, 2])
def test_sweeps_are_those_of_refitting(model, scheme, inputs):
    x, y = sample(40, inputs)
    partition = scheme.deal(Sample.of(x, y))
    points = Sample.of(x, y)
    train = points if partition.test_set is None else points.take(~partition.test_set)
    for name in {"depth", model.stage_parameter}:
        swept, models = (
            regviz.sweep(model, name, [5, 1, 2], x, y, scheme),
            [model.with_value(name, v) for v in (5, 1, 2)],
        )
        assert_allclose(swept.cv_mse, [validate(each, points, partition).mse for each in models])
        assert_allclose(swept.train_mse, [shown_fit(each, train).train_mse for each in models])


@each_kind
def test_bias_and_variance_over_the_stages_are_those_of_refitting(model):
    redraw, at = simulations.bootstrap(*sample(20), uneven(20)), AT[:, None]
    models = [model.with_value(model.stage_parameter, value) for value in (2, 5, 1)]
    expected = [[each.fit(*redraw(number)).predict(at) for number in range(3)] for each in models]
    assert_allclose(simulations.refits(models, redraw, 3, at), expected)


@each_kind
def test_the_curve_has_a_vertical_step_at_each_threshold_and_is_flat_between(model):
    fit = model.fit(*sample())
    x, y = fit.trace(-1, 11, 50)
    assert (x[0], x[-1]) == (-1, 11) and ((np.diff(x) == 0) != (np.diff(y) == 0)).all()
    assert_allclose(fit.predict(x[1::2]), y[1::2], atol=1e-12)
    assert_allclose(fit.predict(x[::2] + 1e-12), y[::2], atol=1e-12)


@pytest.mark.parametrize("model", [Tree(), Forest(9, 2)], ids=["tree", "forest"])
@pytest.mark.parametrize("inputs", [1, 2])
def test_a_prediction_is_a_weighted_mean_of_y(model, inputs):
    x, y = sample(40, inputs)
    fit = model.fit(x, y, uneven())
    shares = np.array([fit.point_weights(at) for at in x + 0.1])
    assert_allclose(shares @ y, fit.predict(x + 0.1))
    assert_allclose(shares.sum(axis=1), 1)


def test_a_point_at_a_threshold_goes_left_whatever_the_rounding():
    for low, middle, high in ((0.1, 0.4, 0.7), (-9.9, 0.1, 10.1), (2000.1, 2000.2, 2000.3)):
        for model in (Tree(), Boosting(1, rate=1)):
            assert_allclose(model.fit([low, high], [0, 1]).predict([middle, middle + 1e-9]), [0, 1], atol=1e-15)
    neighbours = [1.0, np.nextafter(1.0, 2), 1e-30, 2e-30]
    assert_array_equal(Tree().fit(neighbours, [1, 2, 3, 4]).fitted, [1, 2, 3, 4])


def test_a_split_with_no_gain_is_made_if_y_varies():
    corners = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert_array_equal(Tree(2).fit(corners, [0, 1, 1, 0]).fitted, [0, 1, 1, 0])


@each_kind
@pytest.mark.parametrize(("shift", "scale"), [(1e6, 1), (0, 1e-150), (0, 1e90)])
def test_the_units_of_y_do_not_matter(model, shift, scale):
    x, y = sample()
    assert_allclose(
        (model.fit(x, shift + scale * y).predict(AT) - shift) / scale, model.fit(x, y).predict(AT), atol=1e-8
    )


@pytest.mark.parametrize("trouble", ["outlier", "weights"])
def test_what_is_small_beside_the_rest_still_counts(trouble):
    (x, y), folds = sample(24), regviz.KFold(3).split(24)
    weights = 10.0 ** np.linspace(-9, 0, 24) if trouble == "weights" else None
    y[3] += 1e14 * (trouble == "outlier")
    expected = by_folds(lambda *part: oracle.tree(*part, 4, 1), x, y, weights, folds)
    assert_allclose(Tree(4).held_out(x, y, folds, weights), expected, rtol=1e-9)


def test_splits_by_hand_are_kept_and_the_rest_are_the_best():
    x, y = sample(60, 2)
    fit, left = Tree(2, splits=[[1, 2, 3.5]]).fit(x, y), x[:, 1] <= 3.5
    for side in (left, ~left):
        assert_allclose(fit.fitted[side], oracle.tree(x[side], y[side], None, x[side], 1, 1))
    model, variables = Tree(3, splits=[[1, 2, 3.5], [3, 1, 2], [6, 2, 8]]), {"np": np}
    exec(model.script(2).body, variables)
    assert_allclose(model.fit(x, y).fitted, variables["fit"](x, y)(x))
    assert not fit.notes and "1 split by hand" in fit.model.describe()
    outside = Tree(splits=[[1, 1, 99]]).fit(x, y)
    assert_array_equal(outside.fitted, Tree().fit(x, y).fitted)
    assert "too few points" in outside.notes[0]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Tree(splits=[1, 2]), "rows of a node, an input and a threshold"),
        (lambda: Tree(splits=[[0.5, 1, 2]]), "count from 1"),
        (lambda: Tree(splits=[[1, 2, 0]]).fit([1, 2], [1, 2]), "input 2, and the data has 1 input"),
        (lambda: Boosting(rate=0), "above 0 and at most 1"),
        (lambda: Forest(5000).fit(*sample(4001)), "points × trees comes to 20,005,000, and the most is 20,000,000"),
        (lambda: regviz.cross_validate(Boosting(), *sample(5001), regviz.LeaveOneOut()), "× folds"),
    ],
)
def test_errors_name_the_cause(make, words):
    with pytest.raises(regviz.InputError, match=words):
        make()
