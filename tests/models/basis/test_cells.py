"""Sweeps of a large sample, whose bases share one pass over the points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from regviz.data.sample import Sample
from regviz.models import doubts
from regviz.models.basis import Fourier, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet
from regviz.models.basis.fast.cells import Cells
from regviz.models.local import KernelRegression, NearestNeighbors
from regviz.models.score import MSE, Scoring
from regviz.validation.splits import Folds, KFold
from regviz.validation.sweeps import sweep_folds, tuned, worthwhile_values

N = 12_000
LAYOUTS = {
    "even": lambda rng: rng.uniform(0, 10, N),
    "skewed": lambda rng: rng.lognormal(0, 0.5, N),
    "tied at the knots": lambda rng: rng.integers(0, 61, N) / 10,
    "far from zero": lambda rng: 1e12 + rng.normal(size=N),
    "clusters": lambda rng: rng.choice([-1.0, 0.3, 5], N) + rng.normal(0, 1e-3, N),
}
SWEEPS = [
    (RadialBasis(), "count", [0, 1, 7, 24]),
    (RadialBasis(penalty=0.1, l1_ratio=1), "count", [2, 3, 7, 12]),
    (Sigmoid(), "count", [1, 2, 9, 24]),
    (Spline(), "count", [2, 5, 11, 19]),
    (Spline(natural=True, penalty=1), "count", [0, 2, 5, 11]),
    (Spline(9), "degree", [0, 1, 2, 3]),
    (Fourier(penalty=1e-3), "harmonics", [0, 1, 5, 16]),
    (Wavelet(), "levels", [0, 1, 3, 5]),
    (Wavelet(family="mexican-hat"), "levels", [1, 2, 3, 4]),
]


def points(layout):
    x = LAYOUTS[layout](rng := np.random.default_rng(0))
    return x[:, None], 100 + np.sin(6 * (x - x.min()) / np.ptp(x)) + rng.standard_t(3, N)


def assert_as_refitted(model, name, values, x, y, partition, weights):
    train, folds = model.sweep_scores(name, values, x, y, partition, weights=weights)
    for index, each in enumerate(model.with_value(name, value).resolved(x) for value in values):
        wanted = MSE.by_fold(y - each.refit_held_out(x, y, partition, weights), partition, weights)
        assert_allclose(folds[index], wanted, rtol=1e-7)
        assert train[index] == pytest.approx(each.solve(x, y, weights).train_mse, rel=1e-9)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("model", "name", "values"), SWEEPS, ids=repr)
def test_sweeps_are_those_of_refitting(model, name, values, layout):
    (x, y), weights = points(layout), np.random.default_rng(1).lognormal(0, 2, N)
    models, uneven = [model.with_value(name, v).resolved(x) for v in values], Folds(np.arange(N) % 7 % 4 - 1).split(N)
    assert Cells.shared_by(models, Scoring(x, y, uneven, MSE, None))
    assert_as_refitted(model, name, values, x, y, KFold(4).split(N), None)
    assert_as_refitted(model, name, values, x, y, uneven, weights)


def test_degrees_beside_far_points_are_those_of_refitting():
    x, y = points("skewed")
    x[:2, 0] = 15, 40
    assert_as_refitted(Polynomial(), "degree", range(0, 31, 3), x, y, KFold(4).split(N), np.exp(np.cos(y)))


@pytest.mark.parametrize(
    "model", [Polynomial(), Sigmoid(), Fourier(), NearestNeighbors(), KernelRegression()], ids=repr
)
def test_tuning_finds_the_best_of_a_sweep(model):
    sample, partition, name = Sample.of(*points("skewed")), KFold(3).split(N), model.complexity
    swept = sweep_folds(model, name, worthwhile_values(model, name, sample), sample, partition)
    assert tuned(model, name, sample, partition) == model.with_value(name, swept.best)


def test_tuning_passes_over_scores_that_rounding_affects():
    x = np.linspace(0, 1, 60)
    model, sample, partition = RadialBasis(25), Sample.of(x, np.exp(x)), KFold().split(60)
    swept = sweep_folds(model, "width", worthwhile_values(model, "width", sample), sample, partition)
    sure = [not any(map(doubts.is_doubt, notes)) for notes in swept.value_notes]
    assert not sure[swept.best_index]
    assert tuned(model, "width", sample, partition).width == swept.values[np.where(sure, swept.cv_score, 9).argmin()]
