"""The marginal likelihood of the points, as a function of the settings that follow the data.

Its coordinates are those of the kernel's unset settings and then, unless signal and noise are both set, a level. That
is log(noise² / signal²), with whichever of the two is set counted as 1. With neither set, the best signal is known.
"""

import copy
import math
from collections.abc import Mapping, Sequence

import numpy as np

from regviz.arrays import Floats
from regviz.models.process.kernels import Covariance, KernelShape, usual_shape
from regviz.models.process.limits import LEAST_RATIO
from regviz.models.process.places import Places
from regviz.models.process.solver import ProcessSolver

Settings = Mapping[str, float | None]  # by name, in the data's units
FLAT = -math.log(LEAST_RATIO)  # the level at which there is no signal to speak of
_MOST_CYCLES = 20_000
_LEAST_NOISE = 1e-8  # a variance, in the places' units, that cannot be told from none
_RANGE = 1e70  # of a setting in the places' units, either way


class Evidence:
    def __init__(self, places: Places, kernel: Covariance, settings: Settings) -> None:
        self.places, self.kernel, self.solver = places, kernel, ProcessSolver(places, kernel)
        self._units = {
            "length": places.extent if kernel.measures_length else 1.0,
            "period": places.extent,
            "season": 1.0,
            "wander": 1.0,
            "signal": places.height,
            "noise": places.height * places.weight_unit**0.5,
        }
        given = self._scaled(settings)
        self.names = [name for name in kernel.settings if name not in given]
        self.usual = usual_shape(kernel)._replace(**{name: given[name] for name in kernel.settings if name in given})
        self.signal, self.noise = given.get("signal"), given.get("noise")
        self.has_level = self.signal is None or self.noise is None
        self.unknowns = len(self.names) + (self.signal is None) + (self.noise is None)

    def _scaled(self, settings: Settings) -> dict[str, float]:
        given = {name: value / unit for name, unit in self._units.items() if (value := settings.get(name)) is not None}
        return {name: min(max(value, 1 / _RANGE), _RANGE) for name, value in given.items()}

    def without_copies(self) -> "Evidence":
        """With each place as one point, in the same coordinates."""
        other, places = copy.copy(self), copy.copy(self.places)
        places.points = len(places)
        other.places, other.solver = places, ProcessSolver(places, self.kernel)
        return other

    # Coordinates.

    def point(self, shape: KernelShape, level: float) -> Floats:
        own = [_to_coordinate(name, getattr(shape, name)) for name in self.names]
        return np.array([*own, level] if self.has_level else own)

    def shape_at(self, point: Sequence[float] | Floats) -> KernelShape:
        return self.usual._replace(**{n: _from_coordinate(n, t) for n, t in zip(self.names, point, strict=False)})

    def level_at(self, point: Floats) -> float:
        return float(point[-1]) if self.has_level else 0.0

    def point_for(self, settings: Settings) -> Floats:
        """Of the settings of another fit."""
        values = self._scaled(settings)
        signal, noise = (values[name] if getattr(self, name) is None else 1.0 for name in ("signal", "noise"))
        shape = self.usual._replace(**{name: values[name] for name in self.names})
        return self.point(shape, 2 * math.log(noise / signal))

    @property
    def least_level(self) -> float:
        """Under a set noise, the signal must not grow until the least ratio makes noise of its own."""
        least = self.solver.least_ratio
        return math.log(least if self.noise is None else least / max(self.noise**2, _LEAST_NOISE))

    @property
    def most_cycles(self) -> float:
        """Nyquist's limit, where x is evenly spaced."""
        return min(max(0.5 / self.places.spacing[1], 2.0), _MOST_CYCLES)

    def bounds(self) -> tuple[Floats, Floats]:
        shortest = self.places.spacing[0] / 30 if self.kernel.measures_length else 0.01
        low = KernelShape(max(shortest, self.solver.least_length), 1 / self.most_cycles, 1e-4, 1e-5)
        high = KernelShape(1e4, 2 / 3 if self.kernel.measures_length else 1e3, 1e3, 1e3)  # a season must come again
        ends = self.point(low, self.least_level), self.point(high, max(FLAT, self.least_level))
        return np.minimum(*ends), np.maximum(*ends)

    # Values.

    def ratios(self, levels: Floats) -> Floats:
        ratios = np.exp(levels) * ((self.noise or 1.0) / (self.signal or 1.0)) ** 2
        return np.maximum(ratios, self.solver.least_ratio)

    def _variances(self, levels: Floats, forms: Floats) -> Floats:
        if self.signal is not None:
            return np.full(len(levels), self.signal**2)
        return forms / self.places.points if self.noise is None else np.exp(-levels)

    def costs(self, shape: KernelShape, levels: Floats) -> Floats:
        """Minus the log evidence, but for a constant; infinite where it cannot be had."""
        ratios = self.ratios(levels)
        determinants, forms = self.solver.of_points(self.solver.terms(shape, ratios.tolist()), ratios)
        variances = self._variances(levels, forms)
        costs = (determinants + self.places.points * np.log(variances) + forms / variances) / 2
        return np.where(np.isfinite(costs), costs, np.inf)

    def __call__(self, points: Floats) -> Floats:
        """The cost at each row. Those of one shape share its system."""
        sharing: dict[tuple[float, ...], list[int]] = {}
        for index, own in enumerate(points[:, : len(self.names)].tolist()):
            sharing.setdefault(tuple(own), []).append(index)
        costs, levels = np.empty(len(points)), points[:, -1] if self.has_level else np.zeros(len(points))
        groups = [(self.shape_at(coordinates), rows) for coordinates, rows in sharing.items()]
        for shape, rows in sorted(groups, key=lambda group: not self.solver.has_ready(group[0])):
            costs[rows] = self.costs(shape, levels[rows])
        return costs

    def rounding(self, point: Floats) -> float:
        """About the most that it adds to a cost."""
        places, ratio = self.places, float(self.ratios(np.array(self.level_at(point))))
        return 2e-16 * (20 * places.points + places.total_weight / ratio)

    def settings_at(self, point: Floats) -> dict[str, float]:
        shape, levels = self.shape_at(point), np.array([self.level_at(point)])
        ratios, forms = self.ratios(levels), levels
        if self.signal is None and self.noise is None:
            forms = self.solver.of_points(self.solver.terms(shape, ratios.tolist()), ratios)[1]
        variance = float(self._variances(levels, forms)[0])
        return self.in_units(shape, variance**0.5, (variance * float(ratios[0])) ** 0.5)

    def in_units(self, shape: KernelShape, signal: float, noise: float) -> dict[str, float]:
        values = {**{name: getattr(shape, name) for name in self.kernel.settings}, "signal": signal, "noise": noise}
        return {name: value * self._units[name] for name, value in values.items()}

    def in_own_units(self, settings: Settings) -> tuple[KernelShape, float, float]:
        """The shape, the signal and the noise."""
        values = self._scaled(settings)
        signal, noise = values.pop("signal"), values.pop("noise")
        return self.usual._replace(**values), signal, noise


def _to_coordinate(name: str, value: float) -> float:
    """A logarithm, but for the period. Once there are many cycles, what matters is one more or fewer."""
    return 1 / value + math.log(-math.expm1(-1 / value)) if name == "period" else math.log(value)


def _from_coordinate(name: str, coordinate: float) -> float:
    if name == "period":
        return 1 / (max(coordinate, 0) + math.log1p(math.exp(-abs(coordinate))))
    return math.exp(coordinate)
