"""Models, samples and an exact oracle that the tests of the basis models share."""

import mpmath
import numpy as np
import pytest

from regviz.models.basis import Fourier, Linear, Polynomial, RadialBasis, Sigmoid, Spline, Wavelet

MODELS = [
    Linear(),
    Polynomial(),
    RadialBasis(),
    Sigmoid(),
    Spline(),
    Spline(degree=0),
    Spline(degree=1),
    Spline(natural=True),
    Fourier(),
    Wavelet(),
    Wavelet(family="mexican-hat"),
]
SETTINGS = {
    "plain": {},
    "ridge": {"penalty": 0.3},
    "lasso": {"penalty": 0.3, "l1_ratio": 1},
    "net": {"penalty": 0.3, "l1_ratio": 0.4},
    "origin": {"intercept": False},
    "origin-ridge": {"intercept": False, "penalty": 0.3},
    "origin-lasso": {"intercept": False, "penalty": 0.3, "l1_ratio": 1},
}

every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model.describe())
every_setting = pytest.mark.parametrize("setting", SETTINGS.values(), ids=SETTINGS)


def sine(n, seed=0, inputs=1):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 1, (n, inputs))
    return x, np.sin(2 * np.pi * x).sum(axis=1) + 0.2 * rng.normal(size=n)


def exact_polynomial(x, y, degree, penalty, at, centre=0.0, spread=1.0):
    """Ridge on powers of (x − centre) / spread in 400 digits: the weights, and the predictions at `at`."""
    with mpmath.workdps(400):

        def powers(places):
            rows = [(mpmath.mpf(float(v)) - centre) / spread for v in places]
            return mpmath.matrix([[z**j for j in range(1, degree + 1)] for z in rows])

        ones, target = mpmath.ones(len(x), 1), mpmath.matrix(list(map(float, y)))
        means, mean = ones.T * powers(x) / len(x), sum(target) / len(x)
        centred = powers(x) - ones * means
        normal = centred.T * centred + mpmath.eye(degree) * (penalty or mpmath.mpf(10) ** -120)
        weights = mpmath.lu_solve(normal, centred.T * (target - ones * mean))
        predictions = (powers(at) - mpmath.ones(len(at), 1) * means) * weights
        return np.array([float(w) for w in weights]), np.array([float(p + mean) for p in predictions])
