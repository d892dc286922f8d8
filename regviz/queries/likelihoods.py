"""The coin's and the Gaussian's likelihoods, ready to draw."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.likelihood import coin, gaussian
from regviz.likelihood.gaussian import Estimate, Sampling
from regviz.likelihood.settings import Coin, Gaussian
from regviz.queries.contours import Contour, contour_lines
from regviz.queries.query import Ask, Query
from regviz.scene.view import Range

_DROPS = 0.5 * 3.0 ** np.arange(9)  # of the contours below the peak


def around(span: Range, *peaks: tuple[float, float], count: int = 301) -> Floats:
    """Even steps over a span, and finer ones round each (place, width), so that no narrow peak is missed."""
    fine = (place + width * np.linspace(-5, 5, count // 6 * 2 + 1) for place, width in peaks)
    places = np.concatenate([np.linspace(*span, count), *fine])
    return np.unique(places[(places >= span[0]) & (places <= span[1])])


@dataclass(frozen=True, eq=False)
class CoinCurves:
    theta: Floats
    plain: Floats  # the log-likelihood
    penalised: Floats
    most_likely: float
    maximiser: float


@dataclass(frozen=True)
class CoinLikelihood(Query[CoinCurves]):
    coin: Coin

    def run(self, ask: Ask) -> CoinCurves:
        peaks = coin.most_likely(self.coin), coin.maximiser(self.coin)
        flips = self.coin.heads + self.coin.tails + 1
        widths = [math.sqrt((peak * (1 - peak) + 1 / flips) / flips) for peak in peaks]
        widths[1] = min(widths[1], 1 / math.sqrt(self.coin.penalty + 1))
        theta = around((0, 1), *zip(peaks, widths, strict=True))
        return CoinCurves(theta, coin.log_likelihood(self.coin, theta), coin.penalised(self.coin, theta), *peaks)


@dataclass(frozen=True, eq=False)
class Estimates:
    samples: Floats
    best: Estimate
    best_log_likelihood: float  # infinite where σ̂ is 0
    trial: Estimate | None
    trial_log_likelihood: float
    with_guess: float
    sampling: tuple[Sampling, Sampling]


@dataclass(frozen=True)
class Estimated(Query[Estimates]):
    lab: Gaussian

    def run(self, ask: Ask) -> Estimates:
        lab, best, trial = self.lab, gaussian.most_likely(self.lab), None
        if lab.samples and (lab.trial_mean, lab.trial_sigma) != (None, None):
            trial = Estimate(
                best.mean if lab.trial_mean is None else lab.trial_mean, lab.trial_sigma or best.sigma or lab.sigma
            )
        return Estimates(
            np.array(lab.samples),
            best,
            float(gaussian.log_likelihood(lab, *best)) if best.sigma > 0 else math.inf,
            trial,
            float(gaussian.log_likelihood(lab, *trial)) if trial else math.nan,
            gaussian.with_guess(lab),
            gaussian.sampling(lab),
        )


@dataclass(frozen=True)
class LikelihoodMap(Query[tuple[Floats, tuple[Contour, ...]]]):
    """Shades from 0 to 1 and contours of the log-likelihood, with μ across and σ up."""

    samples: tuple[float, ...]
    means: Range
    widest: float

    def run(self, ask: Ask) -> tuple[Floats, tuple[Contour, ...]]:
        lab = Gaussian(self.samples)
        best, narrowest = gaussian.most_likely(lab), self.widest / 200
        sigma = max(best.sigma, narrowest)
        top, error = float(gaussian.log_likelihood(lab, best.mean, sigma)), sigma / math.sqrt(len(self.samples))

        cells = (np.arange(80) + 0.5) / 80
        across, up = self.means[0] + cells * (self.means[1] - self.means[0]), cells[:, None] * self.widest
        shades = 1 / (1 + np.sqrt(np.maximum(top - gaussian.log_likelihood(lab, across, up), 0)) / 3)

        means = around(self.means, (best.mean, error), count=91)
        sigmas = around((narrowest, self.widest), (sigma, error), count=91)
        levels = np.unique(np.round(top - _DROPS, 1) if abs(top) < 100 else np.floor(top - _DROPS))[::-1]
        return shades, contour_lines(means, sigmas, gaussian.log_likelihood(lab, means, sigmas[:, None]), levels)
