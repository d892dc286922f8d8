"""Samples from a known function with known noise: y = f(x) + ε."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.data.sketch import Sketch
from regviz.errors import InputError
from regviz.params import SEED, Choice, Declared, Flag, Integer, Number, Scale, declare

OUTLIER_SHARE, OUTLIER_SIZE = 0.1, 6.0  # a tenth of the points get six times the noise
SKETCHED = "sketch"


@dataclass(frozen=True)
class Shape:
    title: str
    function: Callable[..., Floats]  # of one array per input, each from 0 to 10
    inputs: int = 1


def _bump(distance: Floats, width: float) -> Floats:
    return np.exp(-(distance**2) / (2 * width**2))


def _line(x: Floats) -> Floats:
    return 2 + 0.6 * x


SHAPES = {
    "line": Shape("Line", _line),
    "quadratic": Shape("Quadratic", lambda x: 2 + 0.2 * (x - 4) ** 2),
    "sine": Shape("Sine", lambda x: 5 + 3 * np.sin(2 * np.pi * x / 10)),
    "step": Shape("Step", lambda x: np.where(x < 5, 3.0, 7.0)),
    "runge": Shape("Runge", lambda x: 2 + 7 / (1 + (x - 5) ** 2)),
    "bumps": Shape("Bumps", lambda x: 3 + 4 * _bump(x - 2, 0.6) - 2 * _bump(x - 5, 0.8) + 5 * _bump(x - 8, 0.4)),
    "outliers": Shape("Outliers", _line),
    "growing-noise": Shape("Growing noise", _line),
    "plane": Shape("Plane", lambda a, b: 1 + 0.5 * a + 0.3 * b, 2),
    "saddle": Shape("Saddle", lambda a, b: 5 + 0.15 * (a - 5) * (b - 5), 2),
    "bumps-2d": Shape(
        "Bumps in 2-D",
        lambda a, b: 2 + 6 * _bump(np.hypot(a - 3, b - 7), 1.4) + 4 * _bump(np.hypot(a - 7, b - 3), 1.4),
        2,
    ),
    "correlated": Shape("Correlated inputs", lambda a, b: 0.5 * a + 0.5 * b, 2),
}


def _noise_range(generator: "Generator", _: Scale) -> tuple[float, float]:
    height = float(np.ptp(generator.sketch.y)) if generator.shape == SKETCHED else 0.0
    return 0.0, float(f"{height / 2:.1g}") or 3.0


@dataclass(frozen=True)
class Generator(Declared):
    """A recipe for a sample. Raising n keeps the earlier points; raising the noise keeps its pattern."""

    shape: str = declare(
        "sine",
        Choice(
            "Function",
            "The true function behind the points.",
            {**{name: shape.title for name, shape in SHAPES.items()}, SKETCHED: "Your sketch"},
        ),
    )
    n: int = declare(20, Integer("Points", "How many points to draw.", 0, 5_000_000, slider=(1, 500)))
    noise: float = declare(
        0.7,
        Number(
            "Noise σ",
            "The standard deviation of the Gaussian noise added to y.",
            0,
            1e90,
            slider=_noise_range,
        ),
    )
    correlation: float = declare(
        0.95,
        Number(
            "Correlation",
            "How closely the two inputs move together. Near ±1 their effects cannot be told apart.",
            -1,
            1,
            when=lambda generator, _: generator.shape == "correlated",
        ),
    )
    even: bool = declare(
        False,
        Flag(
            "Evenly spaced x",
            "Space x evenly instead of drawing it at random.",
            when=lambda generator, _: generator.inputs == 1,
        ),
    )
    seed: int = declare(0, SEED)
    sketch: Sketch = field(default=Sketch(), repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.shape == SKETCHED and not self.sketch.has_width:
            raise InputError("Sketch a function from left to right first.")

    @property
    def inputs(self) -> int:
        return 1 if self.shape == SKETCHED else SHAPES[self.shape].inputs

    @property
    def domain(self) -> tuple[float, float]:
        return (self.sketch.x[0], self.sketch.x[-1]) if self.shape == SKETCHED else (0.0, 10.0)

    def truth(self, x: Floats) -> Floats:
        return self.sketch.at(x[:, 0]) if self.shape == SKETCHED else SHAPES[self.shape].function(*x.T)

    def sample(self) -> Sample:
        x = self.draw_inputs(self.n, np.random.default_rng([self.seed, 0]))
        return Sample.of(x, self.draw_outputs(x, np.random.default_rng([self.seed, 1])))

    def draw_inputs(self, n: int, rng: np.random.Generator) -> Floats:
        if self.shape == "correlated":
            a, b = rng.standard_normal((n, 2)).T
            b = self.correlation * a + (1 - self.correlation**2) ** 0.5 * b
            return np.column_stack((5 + 1.7 * a, 5 + 1.7 * b))
        if self.even and self.inputs == 1:
            return np.linspace(*self.domain, n)[:, None]
        return rng.uniform(*self.domain, (n, self.inputs))

    def draw_outputs(self, x: Floats, rng: np.random.Generator) -> Floats:
        noise = rng.standard_normal(len(x)) * self._noise_size(x)
        if self.shape == "outliers":
            noise[rng.spawn(1)[0].random(len(x)) < OUTLIER_SHARE] *= OUTLIER_SIZE
        noise += self.truth(x)
        return noise

    def noise_variance(self, x: Floats) -> Floats:
        mixture = 1 + OUTLIER_SHARE * (OUTLIER_SIZE**2 - 1) if self.shape == "outliers" else 1.0
        return mixture * self._noise_size(x) ** 2

    def test_inputs(self) -> Floats:
        """Inputs that stand for all future ones: a fine grid, or for two inputs a large fixed sample."""
        if self.inputs > 1:
            return self.draw_inputs(1000, np.random.default_rng([0, 2]))
        return np.linspace(*self.domain, 801)[1::2, None]

    def _noise_size(self, x: Floats) -> Floats:
        return self.noise * (np.abs(x[:, 0]) / 4 if self.shape == "growing-noise" else np.ones(len(x)))
