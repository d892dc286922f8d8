"""The design matrix, the cloud of optima, the grid of folds, models side by side, and the kinds of problem."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import ElasticNet, Ridge

from regviz.data.generators import Generator
from regviz.figures.charts import HIDDEN_FIT
from regviz.figures.marks import Dots
from regviz.models.basis import Linear, Polynomial
from regviz.models.local import NearestNeighbors
from regviz.models.penalty import Penalty
from regviz.notation import WEIGHT
from regviz.optimise.refitting import Factors
from regviz.scene import edits
from regviz.scene.panels import default_panels, slot_mates
from regviz.scene.settings import PROBLEMS
from regviz.scene.state import Staging
from regviz.validation.splits import Forward, LeaveOneOut
from tests.figures.reading import (
    FOLD,
    HOLD_OUT,
    TESTED,
    X,
    Y,
    about,
    at_fold,
    chart_of,
    fit_hidden,
    fold_errors,
    follows,
    frames,
    generated,
    mse,
    numbers,
    of_kind,
    panel,
    polynomial,
    same,
    scattered,
    selecting,
    stands_at,
    state_of,
)

TWINS = Generator("correlated", 20, 1.0, 0.97, seed=4)


def matrix(state):
    return chart_of("design-matrix", state).marks[0]


def read(texts):
    return numbers(" ".join(texts))


def test_the_design_matrix_has_ones_only_with_an_intercept():
    full = matrix(state_of(model=Polynomial(degree=2, standardize=False)))
    assert (full.extent, full.names, full.ones) == ((12, 3), ("ones", "x", "x²"), True)
    assert [read(row) for row in full.entries] == [about([1, x, x * x], 3) for x in X]
    assert read(full.weights) == about(polynomial(degree=2).coef, 3) and read(full.outputs) == Y.tolist()
    plain = matrix(state_of(model=Linear(intercept=False)))
    assert (plain.names, plain.ones, read(plain.weights)) == (("x",), False, about([X @ Y / (X @ X)], 3))


def test_the_design_matrix_shows_the_weights_of_the_curve_on_screen():
    assert matrix(fit_hidden(state_of())).weights == ("b", f"{WEIGHT}₁")
    assert matrix(state_of(hand=(1.0, -0.5))).weights == ("1", "−0.5")
    assert "no design matrix" in chart_of("design-matrix", state_of(model=NearestNeighbors())).figure.message


def test_a_selected_point_lights_its_row_however_far_down():
    x, y = scattered(100_000)
    shown = matrix(selecting(state_of(x, y), 70_000))
    assert shown.lit == shown.rows[-1:] == (70_000,) and read(shown.entries[-1]) == about([1, x[70_000, 0]], 3)
    split = matrix(selecting(state_of(cv=HOLD_OUT), 1, 2))
    assert read(split.outputs) == Y[~TESTED].tolist() and split.lit == (1,)


def cloud(state):
    dots = chart_of("optima", state).keyed()["optima"]
    return np.c_[dots.x, dots.y]


def test_the_cloud_has_the_textbook_covariance_round_the_true_weights():
    stands_at(chart_of("optima", generated(TWINS, Linear())).keyed()["truth"], 0.5, 0.5)
    shares = []
    for twins in (replace(TWINS, seed=seed) for seed in range(20)):
        places = cloud(generated(twins, Linear()))
        same(places.mean(axis=0), [0.5, 0.5])
        shares.append(np.cov(places.T) / np.linalg.inv(19 * np.cov(twins.sample().x.T)))
    np.testing.assert_allclose(np.mean(shares, axis=0), 1, rtol=0.1)


def test_a_penalty_moves_each_optimum_as_ridge_does_on_the_same_axes():
    free, held = (generated(TWINS, Linear(penalty=penalty)) for penalty in (0, 10))
    before, after, data = chart_of("optima", free), chart_of("optima", held), TWINS.sample()
    gram = 19 * np.cov(data.x.T)
    same(cloud(held), cloud(free) @ gram @ np.linalg.inv(gram + 10 * np.eye(2)))
    stands_at(after.keyed()["own"], *Ridge(10).fit(data.x, data.y).coef_)
    assert (before.figure.x, before.figure.y, list(before.keyed())) == (
        after.figure.x,
        after.figure.y,
        list(after.keyed()),
    )
    assert numbers(after.keyed()["spread"].text) == about([cloud(held).var(axis=0).sum() ** 0.5], 3)
    assert frames(after, after.keyed()["optima"]) and chart_of("optima", fit_hidden(held)).figure.message == HIDDEN_FIT


def test_without_a_generator_the_cloud_is_the_bootstraps():
    x, y = scattered(2000)
    state, design = state_of(x, y), np.c_[np.ones(2000), x]
    assert "truth" not in chart_of("optima", state).keyed()
    np.testing.assert_allclose(cloud(state).std(axis=0), np.diag(np.linalg.inv(design.T @ design)) ** 0.5, rtol=0.25)


@pytest.mark.parametrize("mix", [0.5, 1])
def test_many_lassos_at_once_agree_with_scikit_learn(mix):
    random, ratio = np.random.default_rng(0), 2 - mix
    x, outputs = random.normal(size=(15, 3)), random.normal(size=(25, 15))
    found = Factors(np.array([np.linalg.qr(np.c_[np.ones(15), x, y], "r") for y in outputs]), 1).solve(Penalty(4, mix))
    fits = [ElasticNet(4 * ratio / 30, l1_ratio=mix / ratio, tol=1e-13).fit(x, y) for y in outputs]
    same(found, [[fit.intercept_, *fit.coef_] for fit in fits])
    assert 0 < np.count_nonzero(found) < found.size


def grid(state):
    return chart_of("fold-errors", state, mode="grid").keyed()


def written_errors(marks):
    return [read(mark.texts)[0] for key, mark in marks.items() if key.endswith("error")]


def test_the_grid_holds_out_each_part_in_turn_and_gives_the_mean_only_at_rest():
    marks = grid(state_of())
    for turn in range(3):
        test, train = marks[f"turn {turn + 1} test"], marks[f"turn {turn + 1} train"]
        same([test.x0, test.x1, (train.x1 - train.x0).sum()], [turn / 3, (turn + 1) / 3, 2 / 3])
    assert written_errors(marks) == about(fold_errors(), 3)
    assert numbers(marks["mean"].text) == about([fold_errors().mean()], 3)
    playing = grid(at_fold(state_of(), 1))
    assert written_errors(playing) == about(fold_errors()[:2], 3) and "mean" not in playing
    assert playing["turn 2 test"].alpha > playing["turn 1 test"].alpha > playing["turn 3 test"].alpha
    assert not written_errors(grid(replace(state_of(), staging=Staging(scores="none"))))


def test_the_grid_suits_every_scheme():
    split, ahead = grid(state_of(cv=HOLD_OUT)), grid(state_of(cv=Forward(3)))
    assert split["parts"].texts == ("8 points", "4 points") and "mean" not in split
    same([ahead["turn 2 train"].x1[0], ahead["turn 2 test"].x0, ahead["turn 2 unused"].x0], [0.5, 0.5, 0.75])
    singly = grid(state_of(X[:10], Y[:10], cv=LeaveOneOut()))
    assert written_errors(singly) == about(fold_errors(1, np.arange(10), X[:10], Y[:10]), 3)
    many = grid(at_fold(state_of(*scattered(100_000), cv=LeaveOneOut()), 54_321))
    assert "turn 54322 error" in many and len(many) < 100


@pytest.mark.parametrize("cv", [HOLD_OUT, None])
def test_side_by_side_each_model_is_fitted_without_the_points_held_out(cv):
    state = state_of(cv=cv, compared=tuple(edits.candidate(Polynomial(degree=d)) for d in (1, 2, 3)))
    (row,) = chart_of("comparison", state if cv else at_fold(state, 1), mode="side-by-side").marks
    assert row.columns == 3 and ((FOLD == 1) == TESTED).all()
    for degree, cell in enumerate(row.cells, 1):
        marks, fit = cell.keyed(), polynomial(X[~TESTED], Y[~TESTED], degree)
        follows(marks["curve"], fit)
        stands_at(marks["points"], X[~TESTED], Y[~TESTED])
        stands_at(marks["held out"], X[TESTED], Y[TESTED])
        same([marks["errors"].y0, marks["errors"].y1], [Y[TESTED], fit(X[TESTED])])
        assert numbers(marks["score"].text)[-1] == about(mse(fit(X[TESTED]), Y[TESTED]), 3)
        assert marks["held out"].hollow and marks["held out"].colour == marks["errors"].colour == "held"


def problems(**options):
    return [cell.keyed() for cell in chart_of("problems", state_of([], []), **options).marks[0].cells]


def places(marks):
    return [np.c_[dots.x, dots.y] for key, dots in marks.items() if key.startswith("class")]


def test_problems_come_in_sets_with_names_or_letters():
    def names(**options):
        return [marks["name"].texts[0] for marks in problems(**options)]

    assert names(kind="feedback") == ["Supervised", "Semi-supervised", "Unsupervised", "Reinforcement"]
    assert names(kind="supervised") == ["Regression", "Classification"]
    assert names(kind="unsupervised", names="hidden") == ["A", "B", "C"]
    assert not panel("problems", replace(state_of(), staging=Staging(in_lesson=True))).offers
    assert all("problems" not in slot_mates(name) for name in default_panels("fit")) and "basis" in slot_mates(
        "problems"
    )


@pytest.mark.parametrize("kind", PROBLEMS)
def test_the_data_alone_show_nothing_that_is_learnt(kind):
    for given, learnt in zip(problems(kind=kind, mode="data"), problems(kind=kind), strict=True):
        assert "learnt" not in given and learnt.keys() != given.keys()
        assert all(np.min([d.x, d.y]) > 0 and np.max([d.x, d.y]) < 1 for d in of_kind(given.values(), Dots))


def test_what_is_learnt_follows_from_the_points_that_are_drawn():
    (fitted, _), (reduced, clusters, _) = problems(kind="supervised"), problems(kind="unsupervised")
    follows(fitted["learnt"], polynomial(*places(fitted)[0].T, 3))
    labels = KMeans(3, n_init=5, random_state=0).fit_predict(np.vstack(places(clusters))).reshape(3, -1)
    assert sorted(labels[:, 0]) == [0, 1, 2] and not np.ptp(labels, axis=1).any()
    (points,), pca = places(reduced), PCA(1)
    stands_at(reduced["images"], *pca.fit(points).inverse_transform(pca.transform(points)).T)
    assert [len(moon) for moon in places(problems(kind="semi-supervised")[0])] == [14, 14]
    assert len(problems(kind="reinforcement")[0]["learnt"].x0) == 3 * 5  # five arrows: the shortest way to the reward
