"""The routes that only many points reach, against weighing every point in a fit that is made afresh."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.models.local.fast import groups, router, sorted_points
from regviz.models.local.fast.search import Search
from regviz.models.score import MAE
from regviz.models.weights import of_rows
from regviz.validation.splits import HoldOut, KFold, LeaveOneOut
from regviz.work import Cancelled, Job
from tests.models.local.samples import assert_close, name, sample

SCHEMES = (KFold(10), KFold(3, shuffle=False), KFold(300), LeaveOneOut(), HoldOut())
IN_SPACE = [
    NearestNeighbors(4),
    NearestNeighbors(130, "distance"),
    KernelRegression(k=110),
    KernelRegression(width=0.02),
    KernelRegression("uniform", 0.2),
    LocallyWeighted(1, width=0.03),
    LocallyWeighted(2, width=0.3),
    LocallyWeighted(1, "epanechnikov", 0.2),
    LocallyWeighted(1, "tricube", span=0.1),
    LocallyWeighted(1, "knn", span=0.3),
    LocallyWeighted(1, span=0.02),
]


def uneven(n):
    return 10 ** np.random.default_rng(2).uniform(-1, 1, n)


def assert_as_defined(model, x, y, schemes, weights=None):
    model, rows = model.resolved(x), np.append(np.arange(0, len(y), len(y) // 6), x[:, 0].argmax())
    fit = model.solve(x, y, weights)
    behind = np.array([fit.point_weights(x[row]) for row in rows])
    assert_close(fit.fitted[rows], behind @ y)
    assert_close(fit.leverage[rows], behind[np.arange(len(rows)), rows])
    for scheme in schemes:
        partition = scheme.split(len(y))
        found = model.held_out(x, y, partition, weights)
        for row in rows[partition.labels[rows] >= 0]:
            rest = partition.training(partition.labels[row])
            assert_close(
                found[row], model.solve(x[rest], y[rest], of_rows(weights, rest)).point_weights(x[row]) @ y[rest]
            )


def assert_sweeps_as_refitting(model, parameter, values, x, y, scheme, weights):
    partition, singly = scheme.split(len(y)), [model.with_value(parameter, value).resolved(x) for value in values]
    train, folds = model.sweep_scores(parameter, values, x, y, partition, MAE, weights)
    assert_close(train, [each.solve(x, y, weights).train_score(MAE) for each in singly])
    refitted = [each.refit_held_out(x, y, partition, weights) for each in singly]
    assert_close(folds, [MAE.by_fold(y - each, partition, weights) for each in refitted])


@pytest.mark.parametrize("model", IN_SPACE, ids=name)
@pytest.mark.parametrize(
    ("layout", "scheme"), list(zip(("uniform", "sorted", "tied", "skewed", "clustered"), SCHEMES, strict=True))
)
def test_groups_of_places(model, layout, scheme, monkeypatch):
    monkeypatch.setattr(groups, "PAIRS", 2**16)  # as with many points
    x, y = sample(1500, 2, layout)
    x[:, 1] = np.random.default_rng(1).permutation(x[:, 1])
    assert_as_defined(model, x, y, [scheme], uneven(1500) if layout in ("tied", "skewed") else None)


@pytest.mark.parametrize("model", IN_SPACE, ids=name)
@pytest.mark.parametrize(("unit", "shift"), [(1, 1.7e9), (1e-200, 0), (1e90, 0)])
def test_ties_in_space_at_any_offset_and_unit(model, unit, shift):
    x, y = sample(400, 3, "tied")
    if getattr(model, "width", None):
        model = model.with_value("width", model.width * unit)
    assert_as_defined(model, x * unit + shift, y, [KFold(4)])


@pytest.mark.parametrize("model", [KernelRegression(), LocallyWeighted(), LocallyWeighted(width=0.15)], ids=name)
def test_twenty_inputs(model):
    x, y = sample(400, 20, "skewed")
    assert_as_defined(model.with_value("standardize", model.width is None), x, y, [KFold(10)], uneven(400))


def test_distances_that_a_matrix_product_cannot_tell_apart():
    random = np.random.default_rng(0)
    centres, directions = 1000 * random.normal(size=(40, 20)), random.normal(size=(40, 10, 20))
    radii = 1 + 1e-8 * np.arange(10)
    x = (centres[:, None] + directions * (radii / np.linalg.norm(directions, axis=2))[:, :, None]).reshape(-1, 20)
    y = random.normal(size=400)
    assert_close(NearestNeighbors(3).fit(x, y).predict(centres), y.reshape(40, 10)[:, :3].mean(axis=1), 1e-14)


def test_few_points_are_measured_twice():
    x, y = sample(3000, 20)
    fit = NearestNeighbors(5).fit(x, y)
    nearest = np.argsort(cdist(x[:200], x), axis=1)[:, :5]
    for near in Search(fit._router.cloud).nearby(fit._weighting, x[:200], None):
        assert np.isfinite(near.distances).sum() < 13 * len(near.rows)
        assert all(set(nearest[row]) <= set(points) for row, points in zip(near.rows, near.points, strict=True))


@pytest.mark.parametrize(
    "model", [KernelRegression(width=0.01), LocallyWeighted(0, "epanechnikov", span=0.05)], ids=name
)
@pytest.mark.parametrize("inputs", [1, 2])
def test_a_huge_y_counts_as_far_as_its_weight_does(model, inputs, monkeypatch):
    monkeypatch.setattr(groups, "PAIRS", 2**16)
    x, y = sample(1200, inputs)
    y[0] = 1e60
    fit, rows = model.fit(x, y), np.argsort(cdist(x[:1], x)[0])[:500:2]
    assert_close(fit.fitted[rows], [fit.point_weights(x[row]) @ y for row in rows])


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("width", [0.004, 0.0625, 50])
@pytest.mark.parametrize(("layout", "shift"), [("uniform", -0.5), ("skewed", 0), ("clustered", 1e6), ("tied", 1.7e9)])
def test_the_grid(degree, width, layout, shift):
    x, y = sample(900, layout=layout)
    assert_as_defined(LocallyWeighted(degree, width=width), x + shift, y, SCHEMES[:4:3], uneven(900) if shift else None)


@pytest.mark.parametrize("scheme", [KFold(10), LeaveOneOut()])
@pytest.mark.parametrize("layout", ["uniform", "clustered", "skewed"])
def test_the_grid_serves_nearly_every_place(layout, scheme, monkeypatch):
    left, along_line = [], router.along_line
    monkeypatch.setattr(router, "along_line", lambda *given: left.append(len(given[2])) or along_line(*given))
    x, y = sample(20_000, layout=layout)
    LocallyWeighted().sweep_scores("width", [0.01, 0.1, 2], x, y, scheme.split(len(y)))
    assert sum(left) < 20


@pytest.mark.parametrize(
    ("model", "parameter", "values"),
    [
        (KernelRegression(standardize=True), "width", [0.05, 0.06, 3, 0.2]),
        (LocallyWeighted(), "width", [0.02, 0.025, 1]),
        (LocallyWeighted(kernel="tricube"), "span", [0.1, 0.5]),
        (LocallyWeighted(), "degree", [0, 2]),
        (NearestNeighbors(), "k", [7, 1, 120, 10**30]),
        (NearestNeighbors(weights="distance"), "k", [7, 1, 20]),
        (KernelRegression(), "k", [7, 1, 20]),
    ],
    ids=name,
)
@pytest.mark.parametrize(("inputs", "layout"), [(1, "skewed"), (1, "tied"), (2, "sorted"), (3, "tied")])
def test_weighted_sweeps(model, parameter, values, inputs, layout):
    x, y = sample(n := 700 if inputs == 1 else 300, inputs, layout)
    assert_sweeps_as_refitting(model, parameter, values, x, y, KFold(3, shuffle=layout != "sorted"), uneven(n))


@pytest.mark.parametrize("model", [NearestNeighbors(9), KernelRegression(k=40), JoinTheDots()], ids=name)
@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.003, 1.7e9)])
def test_long_folds_along_a_line(model, unit, shift, monkeypatch):
    monkeypatch.setattr(sorted_points, "LARGEST_TABLE", 0)
    x, y = sample(4000)
    x = x * unit + shift  # the second has points a few roundings apart
    assert_as_defined(model, x, y, [KFold(3), KFold(100)])
    if model.complexity:
        assert_sweeps_as_refitting(model, "k", [1, 2, 30, 500], x, y, KFold(3), None)


@pytest.mark.parametrize("model", IN_SPACE, ids=name)
def test_long_work_in_space_can_be_cancelled(model):
    x, y = sample(6000, 3)
    job = Job(lambda job: setattr(job, "cancelled", job.progress > 0))
    with job.running(), pytest.raises(Cancelled):
        model.held_out(x, y, KFold().split(len(y)))


def test_midpoints_that_round_the_wrong_way():
    x, y = sample(1000)
    x = 1.7e9 + 0.002 * x
    fit = NearestNeighbors(5).fit(x, y)
    assert_close(fit.fitted, [fit.point_weights(place) @ y for place in x])


def test_neighbours_beyond_a_fold_that_fills_a_region(monkeypatch):
    monkeypatch.setattr(groups, "PAIRS", 2**12)
    x, y = sample(2400, 2, "sorted")
    model, partition = NearestNeighbors(110), KFold(2, shuffle=False).split(2400)
    assert_close(model.held_out(x, y, partition), model.refit_held_out(x, y, partition))


def test_an_input_that_varies_by_rounding_alone_is_constant():
    x, y = sample(300, 2)
    x[:, 1] = np.where(y > 0, 0.3, 0.1 + 0.2)
    assert_close(LocallyWeighted(width=0.1).fit(x, y).fitted, KernelRegression(width=0.1).fit(x, y).fitted)


@pytest.mark.parametrize("layout", ["skewed", "tied"])
def test_neighbours_in_twenty_inputs(layout):
    x, y = sample(2003, 20, layout)
    x[1000:1900] = x[:900]
    assert_as_defined(NearestNeighbors(2), x, y, SCHEMES)
