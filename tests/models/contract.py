"""The models that the contract tests run on, chosen by their traits."""

import numpy as np
import pytest

import regviz
from regviz.models.catalog import CATALOG

# Each preset, and settings that change its traits or the way it is solved.
MODELS = {name: entry.model for name, entry in CATALOG.items()} | {
    "polynomial-ridge": regviz.Polynomial(5, penalty=0.3),
    "polynomial-net": regviz.Polynomial(5, penalty=0.3, l1_ratio=0.5),
    "polynomial-origin": regviz.Polynomial(intercept=False),
    "spline-origin": regviz.Spline(intercept=False),
    "spline-lasso": regviz.Spline(penalty=0.3, l1_ratio=1),
    "polynomial-huber": regviz.Polynomial(loss="huber"),
    "linear-quantile": regviz.Linear(loss="quantile", quantile=0.3, penalty=0.3),
    "nonlinear": regviz.Nonlinear("sinusoid"),  # its first formula, a line, is linear in y without promising it
    "custom-waves": regviz.CustomBasis("x; x^2; sin(x); x > 4", penalty=0.3),
    "knn-distance": regviz.NearestNeighbors(weights="distance"),
    "kernel-tricube": regviz.KernelRegression("tricube", 3),
    "local-quadratic": regviz.LocallyWeighted(2),
    "local-span": regviz.LocallyWeighted(kernel="tricube", span=0.5),
    "smoothing-spline-df": regviz.SmoothingSpline(freedom=7),
    "network-relu": regviz.Network(6, "relu", steps=8),
}
SCHEMES = [regviz.KFold(4), regviz.LeaveOneOut(), regviz.HoldOut(0.3)]
AT = np.array([0.7, 2.31, 5.03, 8.88])

every_scheme = pytest.mark.parametrize("scheme", SCHEMES, ids=lambda scheme: scheme.name)


def models_whose(test):
    chosen = {name: model for name, model in MODELS.items() if test(model.traits)}
    assert chosen
    return pytest.mark.parametrize("model", chosen.values(), ids=chosen)


every_variant = models_whose(lambda traits: True)


def sample(n=40, inputs=1, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, (n, inputs))
    return x, np.sin(x).sum(axis=1) + rng.normal(0, 0.3, n)


def tied_sample(n=40):
    """Some x come twice, so that not even an interpolating curve passes through every point."""
    x, y = sample(n)
    x[:6] = x[6:12]
    return x, y


def uneven(n=40):
    return np.random.default_rng(5).lognormal(0, 1, n)


def responses(model, x, at, weights=None):
    """The hat matrix (m, n) of a model that is linear in y, by fitting each unit vector."""
    return np.array([model.fit(x, unit, weights).predict(at) for unit in np.eye(len(x))]).T


def refitted_scores(model, x, y, partition, error, weights=None):
    """Each fold's weighted mean error, through `fit` and `predict` alone."""
    model, weights, scores = model.resolve(x), np.ones(len(y)) if weights is None else weights, []
    for fold in range(partition.count):
        test = partition.labels == fold
        predictions = model.fit(x[~test], y[~test], weights[~test]).predict(x[test])
        scores.append(np.average(error(y[test] - predictions), weights=weights[test]))
    return scores
