"""The hidden layer. A network's parameters are one vector: each unit's bias and slopes, then the output's."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats


class Activation(NamedTuple):
    label: str
    apply: Callable[[Floats], Floats]  # in place
    slope: Callable[[Floats], Floats]  # from its own value
    latex: str
    code: tuple[str, str]  # both, of `a` and of `h`


ACTIVATIONS = {
    "tanh": Activation("tanh", lambda a: np.tanh(a, out=a), lambda h: 1 - h * h, r"\tanh", ("np.tanh(a)", "1 - h**2")),
    "relu": Activation(
        "ReLU", lambda a: np.maximum(a, 0, out=a), np.sign, r"\mathrm{relu}", ("np.maximum(a, 0)", "h > 0")
    ),
}
FIRST_REACH = 1.5  # the centres start within this many SDs of the mean


def first_slope(inputs: int) -> float:
    """Steep enough for several bends along one input, and gentler among many."""
    return max(2 / inputs, 1.0)


def first_layer(units: int, inputs: int, seed: int) -> Floats:
    """(inputs + 1, units), with the biases first. Each unit has a random direction, and a stretch of its own."""
    random = np.random.default_rng(seed)
    slopes = random.normal(size=(inputs, units))
    slopes *= first_slope(inputs) / np.linalg.norm(slopes, axis=0)
    centres = FIRST_REACH * (2 * (np.arange(units) + random.random(units)) / units - 1)
    return np.vstack((-first_slope(inputs) * np.sign(slopes[0]) * centres, slopes))


def prior_precision(inputs: int) -> float:
    """1 / the prior variance of a weight. More inputs give more ways to follow the noise, so each is held tighter."""
    return inputs * min(inputs, 10) / 5


def parameter_count(units: int, inputs: int) -> int:
    return (inputs + 2) * units + 1
