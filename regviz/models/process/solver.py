"""Chooses how to work with the covariance of some places: by the definition, or by a shortcut that covers them."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.process.dense import Conditioned, EveryPair, Terms, between, cholesky_terms, whitened
from regviz.models.process.fast.cosine_series import OnWaves, Series, WaveSums, matches, series_of
from regviz.models.process.fast.state_space import StateSpace
from regviz.models.process.fast.tridiagonal import tridiagonal_terms
from regviz.models.process.kernels import Covariance, KernelShape
from regviz.models.process.limits import (
    LEAST_PERIODIC_LENGTH,
    LEAST_RATIO,
    LENGTHS_IN_RANGE,
    MOST_PLACES,
    MOST_WAVES,
    too_many_places,
)
from regviz.models.process.places import Places, distances

_SMALL = 150  # rows of a system that is quickly solved at every level of noise
_KEPT_SUMS = 8


class ProcessSolver:
    def __init__(self, places: Places, kernel: Covariance) -> None:
        self.places, self.kernel, self.crowded = places, kernel, len(places) > MOST_PLACES
        self._plain = places.uneven and not self.crowded
        self.least_ratio = max(LEAST_RATIO, 1e-14 * (places.points if self._plain else places.total_weight))
        if not self.crowded:
            self._most_waves = 0.7 * len(places) if places.in_a_line and not self._plain else 0
        elif not places.in_a_line:
            raise too_many_places(len(places), "With several inputs")
        elif kernel.order or len(kernel.settings) > 2:
            raise too_many_places(len(places), f"With the {kernel.label} kernel")
        else:
            self._most_waves = MOST_WAVES
        self._is_markov = bool(kernel.order) and places.in_a_line and len(places) > _SMALL and not self._plain
        self._sums: dict[bytes, WaveSums] = {}
        self._last: tuple[KernelShape, int, Callable[[Sequence[float]], Terms]] | None = None

    @property
    def least_length(self) -> float:
        """The shortest that so many places can be fitted with."""
        if not self.crowded:
            return 0.0
        return 1 / LENGTHS_IN_RANGE if self.kernel.measures_length else LEAST_PERIODIC_LENGTH

    def is_small(self, shape: KernelShape) -> bool:
        return not self._plain and self._prepared(shape)[0] <= _SMALL

    def has_ready(self, shape: KernelShape) -> bool:
        return self._last is not None and self._last[0] == shape

    def terms(self, shape: KernelShape, ratios: Sequence[float]) -> Terms:
        return self._prepared(shape)[1](ratios)

    def conditioned(self, shape: KernelShape, ratio: float) -> Conditioned:
        series = series_of(self.kernel, shape, self._most_waves, beyond=True)
        if series is not None and matches(series, self.kernel, shape):
            return OnWaves(self.places, series, ratio)
        if self.crowded:
            raise self._too_fine()
        return EveryPair(self.places, self.kernel, shape, ratio)

    def smoothed(self, shape: KernelShape, ratio: float) -> Floats:
        """The posterior mean at the places."""
        if self._is_markov and (heights := self._markov.smoothed(shape.length, ratio)) is not None:
            return heights
        return self.conditioned(shape, ratio).curve(self.places.y)(self.places.x)

    def _too_fine(self) -> InputError:
        return too_many_places(len(self.places), f"With so short a {' or '.join(self.kernel.settings)}")

    def _prepared(self, shape: KernelShape) -> tuple[int, Callable[[Sequence[float]], Terms]]:
        """The size of the system, and its terms as a function of the ratios."""
        if self._last is None or self._last[0] != shape:
            self._last = None  # frees its matrix first
            self._last = (shape, *self._system(shape))
        return self._last[1:]

    def _system(self, shape: KernelShape) -> tuple[int, Callable[[Sequence[float]], Terms]]:
        places, kernel = self.places, self.kernel
        if (series := series_of(kernel, shape, self._most_waves)) is not None:
            sums = self._sums_for(series)
            matrix, vector = sums.system(series)
            return len(vector), lambda ratios: sums.of_places(self._terms(matrix, vector, ratios), ratios)
        if self.crowded:
            raise self._too_fine()
        if self._is_markov:
            return len(places), partial(self._markov.terms, self._markov.band(shape.length))
        matrix = whitened(between(places.x, kernel, shape, self._distances), places)
        return len(places), partial(self._terms, matrix, places.roots * places.y)

    def _terms(self, matrix: Floats, vector: Floats, ratios: Sequence[float]) -> Terms:
        fast = None if self._plain else tridiagonal_terms(matrix, vector, ratios)
        return cholesky_terms(matrix, vector, ratios) if fast is None else fast

    def _sums_for(self, series: Series) -> WaveSums:
        key = b"|".join(part.frequencies.tobytes() for part in series)
        if key not in self._sums:
            if len(self._sums) >= _KEPT_SUMS:
                del self._sums[next(iter(self._sums))]
            self._sums[key] = WaveSums(self.places, series)
        return self._sums[key]

    @cached_property
    def _markov(self) -> StateSpace:
        return StateSpace(self.places, self.kernel.order)

    @cached_property
    def _distances(self) -> Floats:
        return distances(self.places.x, self.places.x)

    def of_points(self, terms: Terms, ratios: Floats) -> Terms:
        """From the places' terms. A place's points differ from their mean by noise alone."""
        places, (determinants, forms) = self.places, terms
        if places.points == len(places):
            return terms
        return determinants + (places.points - len(places)) * np.log(ratios), forms + places.scatter / ratios

    def log_evidence(self, terms: tuple[float, float], ratio: float, variance: float) -> float:
        """log p(y) in y's own units, for a signal of this variance in the places' units."""
        places = self.places
        determinant, form = self.of_points((np.array(terms[0]), np.array(terms[1])), np.array(ratio))
        scale = math.log(2 * math.pi) + math.log(variance) + 2 * math.log(places.height)
        return -float(determinant - places.log_weights + places.points * scale + form / variance) / 2
