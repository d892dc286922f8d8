"""Curves of a laboratory as plain NumPy, with true values for x from 0 to 10. They share no code with regviz."""
# ruff: noqa: E501

import inspect
from typing import NamedTuple

import numpy as np
from numpy import cos, exp, pi, sin, sqrt
from scipy.optimize import least_squares


class Problem(NamedTuple):
    formula: str
    function: object
    truth: tuple[float, ...]
    may_shift: bool = True  # its curves are the same wherever x starts

    @property
    def names(self):
        return list(inspect.signature(self.function).parameters)[1:]

    def sample(self, n=60, noise=0.02, seed=0):
        rng = np.random.default_rng(seed)
        x = rng.uniform(0.1, 10, n)
        y = self.function(x, *self.truth)
        return x, y + rng.normal(0, noise * np.ptp(y), n)

    def solved(self, x, y, weights=1.0):
        """By SciPy, from the truth."""

        def residuals(p):
            return sqrt(weights) * (self.function(x, *p) - y)

        return least_squares(residuals, self.truth, "3-point", ftol=1e-15, xtol=1e-15, gtol=1e-15)


# fmt: off
PRESETS = {problem.formula: problem for problem in (
    Problem("exponential", lambda x, a, k: a * exp(k * x), (2, 0.2)),
    Problem("decay", lambda x, a, c, k: a * exp(-k * x) + c, (5, 1, 0.5)),
    Problem("power", lambda x, a, b: a * x**b, (2, 0.7), False),
    Problem("logistic", lambda x, a, c, k, m: c + a / (1 + exp(-k * (x - m))), (5, 1, 1.5, 5)),
    Problem("michaelis-menten", lambda x, a, b: a * x / (b + x), (6, 2), False),
    Problem("peak", lambda x, a, c, m, s: a * exp(-((x - m) ** 2) / (2 * s**2)) + c, (5, 1, 5, 1)),
    Problem("sinusoid", lambda x, a, c, p, t: a * sin(2 * pi * x / t + p) + c, (3, 1, 0.5, 4)),
)}
OTHERS = {
    "damped": Problem("A*exp(-x/tau)*cos(w*x + phi)", lambda x, a, p, t, w: a * exp(-x / t) * cos(w * x + p), (3, 1, 4, 5)),
    "two rates": Problem("a*exp(-b*x) + c*exp(-d*x)", lambda x, a, b, c, d: a * exp(-b * x) + c * exp(-d * x), (4, 2, 2, 0.2)),
    "hill": Problem("v*x^n/(K^n + x^n)", lambda x, k, n, v: v * x**n / (k**n + x**n), (3, 2.5, 7), False),
    "gompertz": Problem("a*exp(-b*exp(-c*x))", lambda x, a, b, c: a * exp(-b * exp(-c * x)), (4, 8, 0.7)),
    "resonance": Problem("F/sqrt((w^2 - x^2)^2 + (g*x)^2)",
                         lambda x, f, g, w: f / sqrt((w**2 - x**2) ** 2 + (g * x) ** 2), (9, 0.8, 5), False),
    "two peaks": Problem("a*exp(-((x - m)/s)^2) + b*exp(-((x - n)/t)^2)",
                         lambda x, a, b, m, n, s, t: a * exp(-(((x - m) / s) ** 2)) + b * exp(-(((x - n) / t) ** 2)),
                         (3, 2, 3, 7, 0.7, 1.1)),
    "season": Problem("a + b*exp(k*x) + d*sin(2*pi*(x - m)/T)",
                      lambda x, a, b, d, k, m, t: a + b * exp(k * x) + d * sin(2 * pi * (x - m) / t), (300, 10, 4, 0.15, 0.3, 1)),
    "hinge": Problem("a + b*x + c*max(x - k, 0)", lambda x, a, b, c, k: a + b * x + c * np.maximum(x - k, 0), (1, 1, -2, 6)),
    "jump": Problem("a + b*(x > k)", lambda x, a, b, k: a + b * (x > k), (1, 2, 3.7)),
    "root": Problem("a*sqrt(x - b) + c", lambda x, a, b, c: a * sqrt(x - b) + c, (2, -0.5, 1)),
    "cubic": Problem("a + b*x - c*x^2 + d*x^3", lambda x, a, b, c, d: a + b * x - c * x**2 + d * x**3, (1, 1, 0.3, 0.02)),
}
# fmt: on
