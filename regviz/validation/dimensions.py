"""The curse of dimensionality: what useless inputs do to distances, to kNN and to least squares."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.data.generators import Generator
from regviz.models.basis import Linear
from regviz.models.local import NearestNeighbors
from regviz.models.traits import MOST_INPUTS
from regviz.work import steps

INPUT_COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 20, 30, MOST_INPUTS)
_REPEATS, _TESTS = 4, 150


@dataclass(frozen=True, eq=False)
class Curse:
    """A value for each of INPUT_COUNTS. Distances are from a new point, in units of one input's range."""

    nearest: Floats
    average: Floats
    knn_mse: Floats  # expected on a new point, so never below the noise variance
    ols_mse: Floats


def draw(generator: Generator, repeat: int) -> tuple[Floats, Floats, Floats]:
    """Training inputs, their y, which depends on the first alone, and new inputs. All are uniform in a cube."""
    rng = np.random.default_rng([generator.seed, 5, repeat])
    new = rng.uniform(*generator.domain, (_TESTS, MOST_INPUTS))
    x = rng.uniform(*generator.domain, (generator.n, MOST_INPUTS))
    return x, generator.draw_outputs(x[:, :1], rng), new


def curse(generator: Generator, k: int) -> Curse:
    """The mean over a few samples from a generator of one input, each seen with more and more of its inputs."""
    low, high = generator.domain
    found = np.empty((_REPEATS, len(INPUT_COUNTS), 4))
    for repeat in steps(range(_REPEATS)):
        x, y, new = draw(generator, repeat)
        truth, noise = generator.truth(new[:, :1]), generator.noise_variance(new[:, :1]).mean()
        squares, counted = np.zeros((_TESTS, len(x))), 0
        for index, inputs in enumerate(steps(INPUT_COUNTS)):
            for added in range(counted, inputs):
                squares += (new[:, added, None] - x[:, added]) ** 2
            distances, counted = np.sqrt(squares) / (high - low), inputs
            fits = (model.fit(x[:, :inputs], y) for model in (NearestNeighbors(k=k), Linear()))
            errors = (np.mean((fit.predict(new[:, :inputs]) - truth) ** 2) + noise for fit in fits)
            found[repeat, index] = distances.min(axis=1).mean(), distances.mean(), *errors
    return Curse(*found.mean(axis=0).T)
