"""A smooth kernel along one input as a Fourier series, k(d) = Σ cⱼ cos(ωⱼ d), which makes the process ridge on waves.

The series stops where its terms are below rounding, and its period is so long that what wraps round is too. A fit
checks the series against the kernel before it uses it.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.special import ive

from regviz.arrays import Floats
from regviz.models.process.dense import Terms, backward, factored, forward, terms_of
from regviz.models.process.kernels import FADE, Covariance, KernelShape
from regviz.models.process.places import Places
from regviz.work import blocks

_REACH = 8.5  # lengths, where the RBF kernel and its spectrum have fallen to 2e-16
_NEGLIGIBLE = 1e-17
_LEAST_POWER = 1e-40  # keeps subnormal numbers out
_BLOCK = 4096
_CHECKED = np.linspace(0, 1, 41) ** 3
_TOLERANCE = 1e-11


class Cosines(NamedTuple):
    frequencies: Floats
    powers: Floats
    reach: float  # beyond the ends of the places; farther out, this part of the curve has nothing to do with them
    even: bool = True  # the frequencies are 0, ω, 2ω, …

    def at(self, x: Floats) -> Floats:
        """A row for each cosine, then one for each sine."""
        near = np.abs(x - 0.5) <= 0.5 + self.reach
        x = np.where(near, x, 0.0)
        if not self.even:
            angles = np.multiply.outer(self.frequencies, x)
            return np.asarray(np.concatenate((np.cos(angles), np.sin(angles))) * near)
        turns, step, known = np.empty((len(self.frequencies), len(x)), complex), np.exp(1j * self.frequencies[1] * x), 1
        turns[0] = near
        while known < len(turns):  # e^(ikωx) by doubling
            count = min(known, len(turns) - known)
            np.multiply(turns[:count], step, out=turns[known : known + count])
            known, step = known + count, step * step
        return np.concatenate((turns.real, turns.imag))


Series = tuple[Cosines, ...]


def series_of(kernel: Covariance, shape: KernelShape, most: float, *, beyond: bool = False) -> Series | None:
    """None if it needs more than `most` waves. It holds between the places or, with `beyond`, everywhere."""
    if kernel.order:
        return None
    if not kernel.repeats:
        parts = [_bell(shape.length, 1.0, beyond, most)]
    elif not kernel.measures_length:
        parts = [_harmonics(shape.period, shape.length, most)]
    else:
        trend, season, wander = shape.shares
        parts = [
            _bell(shape.length, trend, beyond, most),
            _fading(shape.period, season, beyond, most),
            _bell(shape.period, wander, beyond, most),
        ]
    series = tuple(part for part in parts if part is not None)
    return series if len(series) == len(parts) and 2 * sum(len(part.powers) for part in series) <= most else None


def _tier(length: float) -> tuple[float, float]:
    """Half an octave round a length. Its lengths share their waves, and so their sums over the places."""
    low = 0.9 * 2 ** (math.floor(2 * math.log2(length / 0.9)) / 2)
    return low, low * 2**0.5


def _bell(length: float, share: float, beyond: bool, most: float, *, tiered: bool = True) -> Cosines | None:
    shortest, longest = _tier(length) if tiered and not beyond else (length, length)
    step = 2 * math.pi / (1 + (2 if beyond else 1) * _REACH * longest)
    if 2 * (count := _REACH / shortest / step + 1) > most:
        return None
    frequencies = step * np.arange(math.ceil(count), dtype=float)
    powers = np.exp(-0.5 * (frequencies * length) ** 2) * (share * step * length * math.sqrt(2 / math.pi))
    powers[0] /= 2
    return Cosines(frequencies, powers, _REACH * length)


def _harmonics(period: float, length: float, most: float) -> Cosines | None:
    """exp(z (cos t − 1)) has the coefficients 2 e^(−z) Iⱼ(z), for z = 1 / ℓ²."""
    if 2 * (count := _REACH / _tier(length)[0] + 8) > most:
        return None
    harmonics = np.arange(math.ceil(count), dtype=float)
    powers = 2 * np.asarray(ive(harmonics, length**-2), float)
    powers[0] /= 2
    return Cosines(2 * math.pi / period * harmonics, powers, math.inf)


def _fading(period: float, share: float, beyond: bool, most: float) -> Cosines | None:
    """Harmonics times a bell: each harmonic spreads into side bands."""
    cycle, bell = _harmonics(period, 1.0, most), _bell(FADE * period, 1.0, beyond, most, tiered=False)
    if cycle is None or bell is None:
        return None
    sides = np.concatenate((-bell.frequencies[:0:-1], bell.frequencies))
    side_powers = np.concatenate((bell.powers[:0:-1], [2 * bell.powers[0]], bell.powers[1:])) / 2
    frequencies = np.concatenate((bell.frequencies, np.add.outer(cycle.frequencies[1:], sides).ravel()))
    powers = np.concatenate((cycle.powers[0] * bell.powers, np.outer(cycle.powers[1:], side_powers).ravel()))
    kept = powers > _NEGLIGIBLE
    return Cosines(frequencies[kept], share * powers[kept], bell.reach, even=False)


def matches(series: Series, kernel: Covariance, shape: KernelShape) -> bool:
    summed = sum(part.powers @ np.cos(np.outer(part.frequencies, _CHECKED)) for part in series)
    return bool(np.abs(summed - kernel.correlation(_CHECKED, shape)).max() < _TOLERANCE)


def _waves(series: Series, x: Floats) -> Floats:
    return series[0].at(x[:, 0]) if len(series) == 1 else np.concatenate([part.at(x[:, 0]) for part in series])


def _sizes(series: Series) -> Floats:
    return np.sqrt(np.concatenate([part.powers for part in series for _ in "cs"]) + _LEAST_POWER)


class WaveSums:
    """All that the evidence needs of the places, for any powers of the same waves."""

    def __init__(self, places: Places, series: Series) -> None:
        size = 2 * sum(len(part.powers) for part in series)
        self._gram, self._products = np.zeros((size, size)), np.zeros(size)
        self._count, self._squares = len(places), float(places.weights @ places.y**2)
        for rows in blocks(len(places), _BLOCK):
            waves = _waves(series, places.x[rows])
            waves *= places.roots[rows]
            self._gram += waves @ waves.T
            self._products += waves @ (places.roots[rows] * places.y[rows])

    def system(self, series: Series) -> tuple[Floats, Floats]:
        """Φᵀ W Φ and Φᵀ W y, where K = Φ Φᵀ."""
        sizes = _sizes(series)
        matrix = self._gram * sizes
        matrix *= sizes[:, None]
        return matrix, self._products * sizes

    def of_places(self, terms: Terms, ratios: Sequence[float]) -> Terms:
        """From the terms of that system, by Sylvester's and Woodbury's identities."""
        determinants, forms = terms
        left = np.maximum(self._squares - forms, 1e-16 * self._squares)
        return determinants + (self._count - len(self._gram)) * np.log(ratios), left / ratios


class OnWaves:
    def __init__(self, places: Places, series: Series, ratio: float) -> None:
        self._places, self._series, self._ratio, self._sizes = places, series, ratio, _sizes(series)
        self._sums = WaveSums(places, series)
        matrix, self._products = self._sums.system(series)
        self._factor = factored(matrix, ratio)

    def _features(self, at: Floats) -> Floats:
        return _waves(self._series, at) * self._sizes[:, None]

    def _solved(self, values: Floats) -> Floats:
        return backward(self._factor, forward(self._factor, values))

    def _summed(self, amounts: Floats, at: Floats) -> Floats:
        heights = np.empty(len(at))
        for rows in blocks(len(at), _BLOCK):
            heights[rows] = (amounts * self._sizes) @ _waves(self._series, at[rows])
        return heights

    def curve(self, y: Floats) -> Callable[[Floats], Floats]:
        x, pulls, products = self._places.x, self._places.weights * y, self._products
        if y is not self._places.y:
            products = np.sum([self._features(x[rows]) @ pulls[rows] for rows in blocks(len(y), _BLOCK)], axis=0)
        return partial(self._summed, self._solved(products))

    def explained(self, at: Floats) -> tuple[Floats, Floats]:
        features = self._features(at)
        return features, self._ratio**0.5 * forward(self._factor, features)

    def place_weights(self, at: Floats) -> Floats:
        return self._places.weights * self._summed(self._solved(self._features(at)[:, 0]), self._places.x)

    def leverages(self) -> Floats:
        x, variances = self._places.x, np.empty(len(self._places))
        for rows in blocks(len(x), _BLOCK):
            variances[rows] = np.square(forward(self._factor, self._features(x[rows]))).sum(axis=0)
        return self._places.weights * variances

    def terms(self) -> tuple[float, float]:
        """The residuals give the quadratic form without Woodbury's subtraction."""
        places, amounts = self._places, self._solved(self._products)
        misfit = float(places.weights @ (places.y - self._summed(amounts, places.x)) ** 2)
        determinant = terms_of(self._factor, self._products)[0] + (len(places) - len(amounts)) * math.log(self._ratio)
        return determinant, misfit / self._ratio + float(amounts @ amounts)
