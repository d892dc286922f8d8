"""The kernels: the correlation of the curve at two places, as a function of the distance d between them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats

FADE = 20  # a season changes its shape over this many periods
_LEAST_EXPONENT = -46.0  # 1e-20 is as good as 0, and keeps slow subnormal numbers out of the factorisations


class KernelShape(NamedTuple):
    """The settings that a correlation depends on. Each kernel reads only its own."""

    length: float
    period: float = 1.0
    season: float = 1.0
    wander: float = 1.0

    @property
    def shares(self) -> tuple[float, float, float]:
        """Of the variance: the trend's, the season's and the wander's."""
        total = 1 + self.season**2 + self.wander**2
        return 1 / total, self.season**2 / total, self.wander**2 / total


@dataclass(frozen=True)
class Covariance:
    label: str
    correlation: Callable[[Floats, KernelShape], Floats]
    latex: str  # of k, in d and ℓ
    caption: str
    code: str  # of k, in d and the settings' names
    settings: tuple[str, ...] = ("length",)
    order: int = 0  # ν + ½ for a Matérn kernel; 0 for one that is smooth

    @property
    def repeats(self) -> bool:
        return "period" in self.settings

    @property
    def measures_length(self) -> bool:
        """Whether the length is in x's units. The periodic kernel's is a pure number."""
        return self.settings != ("length", "period")


def usual_shape(kernel: Covariance) -> KernelShape:
    """For an x of extent 1."""
    return KernelShape(1.0 if kernel.repeats else 1 / 3, 0.5, 0.5, 0.1)


def _decay(exponent: Floats) -> Floats:
    return np.exp(np.maximum(exponent, _LEAST_EXPONENT, out=exponent), out=exponent)


def _bell(d: Floats, length: float) -> Floats:
    """The exponent −d² / 2ℓ²."""
    u = d / length
    u *= u
    u *= -0.5
    return u


def _circle(d: Floats, period: float, length: float) -> Floats:
    """The exponent −2 sin²(π d / p) / ℓ²."""
    turns = d / period
    turns -= np.rint(turns)
    turns *= np.pi
    return _bell(np.sin(turns, out=turns), length / 2)


def _rbf(d: Floats, shape: KernelShape) -> Floats:
    return _decay(_bell(d, shape.length))


def _matern12(d: Floats, shape: KernelShape) -> Floats:
    return _decay(d / -shape.length)


def _matern32(d: Floats, shape: KernelShape) -> Floats:
    exponent = d * (-(3**0.5) / shape.length)
    faded = np.exp(np.maximum(exponent, _LEAST_EXPONENT, out=exponent))
    faded *= np.subtract(1, exponent, out=exponent)
    return faded


def _matern52(d: Floats, shape: KernelShape) -> Floats:
    u = np.minimum(d * (5**0.5 / shape.length), -_LEAST_EXPONENT)
    return (1 + u * (1 + u / 3)) * np.exp(-u)


def _periodic(d: Floats, shape: KernelShape) -> Floats:
    return _decay(_circle(d, shape.period, shape.length))


def _seasonal(d: Floats, shape: KernelShape) -> Floats:
    trend, season, wander = shape.shares
    cycles = _bell(d, shape.period)
    repeating = _decay(np.nan_to_num(_circle(d, shape.period, 1.0), copy=False) + cycles / FADE**2)
    return np.asarray(trend * _rbf(d, shape) + season * repeating + wander * _decay(cycles))


# fmt: off
COVARIANCES = {
    "rbf": Covariance(
        "RBF", _rbf, r"e^{-d^2 / (2 \ell^2)}", "Its curves are perfectly smooth.",
        "np.exp(-((d / length) ** 2) / 2)"),
    "matern12": Covariance(
        "Matérn 1/2", _matern12, r"e^{-d / \ell}", "Its curves are as rough as a random walk.",
        "np.exp(-d / length)", order=1),
    "matern32": Covariance(
        "Matérn 3/2", _matern32, r"(1 + u)\, e^{-u},\ u = \sqrt{3}\, d / \ell",
        "Its curves have a slope, but no curvature.",
        "(1 + (u := 3**0.5 * d / length)) * np.exp(-u)", order=2),
    "matern52": Covariance(
        "Matérn 5/2", _matern52, r"(1 + u + u^2 / 3)\, e^{-u},\ u = \sqrt{5}\, d / \ell",
        "Its curves have a slope and a curvature.",
        "(1 + (u := 5**0.5 * d / length) + u**2 / 3) * np.exp(-u)", order=3),
    "periodic": Covariance(
        "Periodic", _periodic, r"e^{-2 \sin^2(\pi d / p) / \ell^2}",
        "Its curves repeat exactly with the period p. Here ℓ is a pure number.",
        "np.exp(-2 * (np.sin(np.pi * d / period) / length) ** 2)", ("length", "period")),
    "seasonal": Covariance(
        "Seasonal", _seasonal,
        rf"\frac{{R_{{\ell}} + a^2 R_{{{FADE}p}}\, e^{{-2 \sin^2(\pi d / p)}} + b^2 R_p}}{{1 + a^2 + b^2}}",
        "A smooth trend, a season of period p that slowly changes, and a wander from one period to the next. "
        "R is the RBF kernel of the length below it, a is the season’s size and b the wander’s.",
        "(\n        np.exp(-((d / length) ** 2) / 2)\n"
        f"        + season**2 * np.exp(-((d / ({FADE} * period)) ** 2) / 2 - 2 * np.sin(np.pi * d / period) ** 2)\n"
        "        + wander**2 * np.exp(-((d / period) ** 2) / 2)\n    ) / (1 + season**2 + wander**2)",
        ("length", "period", "season", "wander")),
}
# fmt: on
