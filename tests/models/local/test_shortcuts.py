"""Each fast route against weighing every point, and each validation shortcut against refitting."""

import numpy as np
import pytest

from regviz.models.local import KernelRegression, LocallyWeighted, NearestNeighbors
from regviz.models.local.fast import routes, sorted_points
from regviz.validation.splits import HoldOut, KFold, LeaveOneOut
from regviz.work import Cancelled, Job
from tests.models.local.samples import LAYOUTS, assert_close, every_model, name, sample, smoothers

SCHEMES = (KFold(2), KFold(7, shuffle=False), HoldOut())


def weighed(fit, at):
    return np.array([fit.point_weights(place) @ fit.y for place in at])


def assert_matches_refitting(model, x, y, schemes):
    for scheme in schemes:
        partition = scheme.split(len(y))
        assert_close(model.held_out(x, y, partition), model.refit_held_out(x, y, partition))


@pytest.mark.parametrize("model", every_model(0.04, 9, 0.2), ids=name)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_many_points_in_one_input(model, layout):
    x, y = sample(1200, layout=layout)
    fit, at = model.fit(x, y), np.linspace(-0.5, 1.5, 1201)[:, None]
    assert_close(fit.evaluate(at)[::30], weighed(fit, at[::30]))
    assert_close(fit.leverage[:9], [fit.point_weights(x[row])[row] for row in range(9)])
    assert_matches_refitting(model, x, y, SCHEMES)


@pytest.mark.parametrize("model", smoothers(0.15, 5, 0.08), ids=name)
@pytest.mark.parametrize("layout", ["sorted", "tied"])
def test_many_points_in_two_inputs(model, layout):
    x, y = sample(300, 2, layout)
    x[:, 1] = np.random.default_rng(1).permutation(x[:, 1])
    fit = model.fit(x, y)
    assert_close(fit.fitted[::10], weighed(fit, x[::10]))
    assert_matches_refitting(model, x, y, SCHEMES)


@pytest.mark.parametrize("model", every_model(0.2), ids=name)
@pytest.mark.parametrize(("n", "layout"), [(9, "tied"), (120, "grid"), (120, "tied")])
def test_small_folds(model, n, layout, monkeypatch):
    monkeypatch.setattr(sorted_points, "LARGEST_TABLE", 0)  # as with many points
    monkeypatch.setattr(routes, "WORTH_A_SERIES", 1)
    assert_matches_refitting(model, *sample(n, layout=layout), (LeaveOneOut(), KFold(n // 3)))


@pytest.mark.parametrize("model", every_model(0.04, 9, 0.1), ids=name)
def test_huge_values_of_y_spoil_no_other_prediction(model):
    x, y = sample(900)
    y[np.argsort(x[:, 0])[[5, 300, 301]]] = 1e100, -1e40, 1e13
    fit, partition = model.fit(x, y), KFold(3).split(900)
    assert_close(fit.fitted[::9], weighed(fit, x[::9]))
    assert_matches_refitting(model, x, y, [KFold(3)])
    x, y = sample(900)
    assert_close(model.fold_scores(x, y + 1e9, partition), model.fold_scores(x, y + 1e9 - 1e9, partition), 1e-7)


@pytest.mark.parametrize("degree", [0, 1])
def test_a_crowd_at_the_very_edge_of_the_kernel(degree):
    (x, y), at = sample(2000), np.linspace(300, 3000, 200)[:, None]
    fit = LocallyWeighted(degree, "tricube", span=0.5).fit(x, y)
    assert_close(fit.evaluate(at), weighed(fit, at))


@pytest.mark.parametrize("model", [KernelRegression(width=0.05), LocallyWeighted(width=0.05)], ids=name)
def test_isolated_points_beside_a_crowd(model):
    x, y = sample(1000)
    x[:4, 0] = 1.3, 1.8, 30, -0.45
    found = model.held_out(x, y, LeaveOneOut().split(1000))
    alone = [weighed(model.fit(np.delete(x, row, 0), np.delete(y, row)), x[[row]])[0] for row in range(8)]
    assert_close(found[:8], alone)


@pytest.mark.parametrize(
    "model", [NearestNeighbors(), NearestNeighbors(3, "distance"), KernelRegression("knn")], ids=name
)
@pytest.mark.parametrize(("n", "inputs"), [(12, 1), (400, 1), (12, 3), (400, 2)])
@pytest.mark.parametrize("layout", ["uniform", "tied"])
def test_sweep_of_k(model, n, inputs, layout):
    (x, y), model = sample(n, inputs, layout), model.with_value("standardize", True)
    for scheme in (KFold(4), HoldOut(), LeaveOneOut()):
        ks, partition = [5, 1, 2, 11, 30], scheme.split(n)
        train, folds = model.sweep_scores("k", ks, x, y, partition)
        singly = [model.with_value("k", k).resolved(x) for k in ks]
        assert_close(train, [each.solve(x, y).train_mse for each in singly])
        assert_close(folds, [each.fold_scores(x, y, partition) for each in singly])


@pytest.mark.parametrize("model", [KernelRegression(), LocallyWeighted(), KernelRegression("tricube")], ids=name)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_few_pairs_are_weighed_one_by_one(model, layout, monkeypatch):
    pairs, weigh = [], routes.weigh
    monkeypatch.setattr(routes, "weigh", lambda *given: pairs.append(given[2].length.sum()) or weigh(*given))
    x, y = sample(20_000, layout=layout)
    model.resolved(x).held_out(x, y, KFold(5, shuffle=False).split(len(y)))
    assert sum(pairs) < 50 * len(y)


@pytest.mark.parametrize("model", every_model(0.04), ids=name)
def test_long_work_can_be_cancelled(model):
    x, y = sample(2000)
    job = Job(lambda job: setattr(job, "cancelled", True))
    with job.running(), pytest.raises(Cancelled):
        model.held_out(x, y, KFold().split(len(y)))


@pytest.mark.parametrize("kernel", ["tricube", "knn", "gaussian"])
@pytest.mark.parametrize("layout", ["uniform", "tied", "clustered", "skewed"])
def test_spans_that_reach_thousands_of_points(kernel, layout):
    x, y = sample(5000, 2, layout)
    model, partition = LocallyWeighted(1, kernel, span=0.3), KFold(3).split(5000)
    held_out, train, test = model.held_out(x, y, partition), partition.training(1), partition.held_out(1)[::9]
    assert_close(held_out[test], weighed(model.fit(x[train], y[train]), x[test]))
    in_order = np.argsort(x[:, 0])  # so that some groups of places lie within one fold
    assert_matches_refitting(model, x[in_order], y[in_order], [KFold(3, shuffle=False), HoldOut()])


@pytest.mark.parametrize("inputs", [2, 3])
@pytest.mark.parametrize("layout", ["uniform", "tied", "grid", "clustered", "skewed"])
def test_places_that_share_a_query(inputs, layout):
    (x, y), ks, partition = sample(11_000, inputs, layout), [1, 7, 40], KFold(5).split(11_000)
    fit = NearestNeighbors(40).fit(x, y)
    assert_close(fit.fitted[::37], weighed(fit, x[::37]))
    refitted = [partition.fold_means((y - NearestNeighbors(k).refit_held_out(x, y, partition)) ** 2) for k in ks]
    assert_close(NearestNeighbors().sweep_scores("k", ks, x, y, partition)[1], refitted)
