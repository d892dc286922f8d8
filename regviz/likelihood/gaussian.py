"""Estimating a Gaussian from samples, by likelihood alone or with a guess at its mean."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import Floats
from regviz.likelihood.settings import Gaussian


class Estimate(NamedTuple):
    mean: float
    sigma: float


class Sampling(NamedTuple):
    """How an estimate of μ falls over many samples of the same size: a Gaussian round μ + bias."""

    bias: float
    variance: float

    @property
    def mse(self) -> float:
        return self.bias**2 + self.variance


def most_likely(lab: Gaussian) -> Estimate:
    """The mean and the root of the 1/n variance. NaN without samples; σ is exactly 0 if they are all equal."""
    if not lab.samples:
        return Estimate(math.nan, math.nan)
    shifted = np.array(lab.samples) - lab.samples[0]
    return Estimate(lab.samples[0] + float(shifted.mean()), float(shifted.std()))


def with_guess(lab: Gaussian) -> float:
    """(c + Σx) / (n + 1)."""
    return (lab.guess + math.fsum(lab.samples)) / (len(lab.samples) + 1)


def density(x: Floats, mean: float, sigma: float) -> Floats:
    with np.errstate(under="ignore"):
        return np.exp(noise_log_likelihood((x - mean) ** 2, 1, sigma))


def noise_log_likelihood(squares: ArrayLike, count: int, sigma: ArrayLike) -> Floats:
    """−n ln(σ√(2π)) − Σr² / (2σ²), for n residuals r whose squares sum to `squares`."""
    sigma = np.asarray(sigma, float)
    heights: Floats = -count * np.log(sigma * math.sqrt(math.tau)) - np.asarray(squares, float) / sigma / sigma / 2
    return heights


def log_likelihood(lab: Gaussian, mean: ArrayLike, sigma: ArrayLike) -> Floats:
    count, best = len(lab.samples), most_likely(lab) if lab.samples else Estimate(0.0, 0.0)
    return noise_log_likelihood(count * (best.sigma**2 + (np.asarray(mean, float) - best.mean) ** 2), count, sigma)


def sampling(lab: Gaussian) -> tuple[Sampling, Sampling]:
    """For the samples' mean, which is undefined without samples, and for the estimate with the guess."""
    n = len(lab.samples)
    plain = Sampling(0.0, lab.sigma**2 / n) if n else Sampling(math.nan, math.nan)
    return plain, Sampling((lab.guess - lab.mean) / (n + 1), n * lab.sigma**2 / (n + 1) ** 2)


def drawn(lab: Gaussian, count: int) -> Gaussian:
    """With more samples from the true Gaussian."""
    fresh = np.random.default_rng(lab.seed).normal(lab.mean, lab.sigma, count)
    return replace(lab, samples=(*lab.samples, *fresh.tolist()), seed=(lab.seed + 1) % 2**63)
