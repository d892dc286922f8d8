"""Models and data that between them reach every route."""

import numpy as np

from regviz.models.local import JoinTheDots, KernelRegression, LocallyWeighted, NearestNeighbors

WITH_WIDTH = ("gaussian", "epanechnikov", "tricube", "uniform")
LAYOUTS = ("uniform", "sorted", "tied", "grid", "clustered", "skewed")


def smoothers(width, k=3, span=0.4):
    return [
        NearestNeighbors(1),
        NearestNeighbors(k),
        NearestNeighbors(k, "distance"),
        KernelRegression(k=k),
        *(KernelRegression(kernel, width) for kernel in WITH_WIDTH),
        *(LocallyWeighted(degree, kernel, width) for degree in (1, 2) for kernel in WITH_WIDTH),
        *(LocallyWeighted(1, kernel, span=span) for kernel in (*WITH_WIDTH, "knn")),
        LocallyWeighted(0, "tricube", span=span),
        LocallyWeighted(2, "tricube", span=span),
        LocallyWeighted(2, span=span),
    ]


def every_model(width, k=3, span=0.4):
    return [JoinTheDots(), *smoothers(width, k, span)]


def name(value):
    return value.describe() if hasattr(value, "describe") and hasattr(value, "fit") else None


def sample(n, inputs=1, layout="uniform", seed=0):
    """A noisy sine over about 0 to 1."""
    random = np.random.default_rng(seed)
    x = random.random((n, inputs))
    x = {
        "uniform": x,
        "sorted": np.sort(x, axis=0),
        "tied": x.round(1),
        "grid": random.permuted(np.tile(np.arange(n) / n, (inputs, 1)), axis=1).T,
        "clustered": random.choice([0, 0.1, 0.45, 1], x.shape) + 0.004 * x,
        "skewed": 3 * x**6,
    }[layout]
    return x, np.sin(6 * x[:, 0]) + 0.2 * random.normal(size=n)


def assert_close(found, expected, tolerance=1e-8):
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)
