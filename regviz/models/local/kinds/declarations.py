"""The parameters, defaults and formulas that the kernel models share."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.models.capabilities import Formula
from regviz.models.local.kernels import KERNELS
from regviz.models.scaling import STANDARDIZE_HELP, STANDARDIZE_LABEL, ScaledModel
from regviz.params import Choice, Flag, Integer, Number

When = Callable[[Any, int], bool]

KERNEL = Choice(
    "Kernel",
    "How a point's weight falls with its distance. The Gaussian never quite reaches zero; "
    "the kNN kernel counts a fixed number of neighbours equally; the others stop at the width.",
    {name: kernel.label for name, kernel in KERNELS.items()},
)


def neighbours_param(when: When | None = None, resets: tuple[str, ...] = ()) -> Integer:
    return Integer(
        "Neighbours k",
        "How many of the nearest points are averaged. A small k follows the noise; "
        "a large k flattens the curve towards the mean.",
        1,
        slider=lambda _, scale: (1, max(10, min(scale.n, max(100, round(3 * scale.n**0.5))))),
        flexibility=-1,
        when=when,
        resets=resets,
    )


def width_param(alternative: str) -> Number:
    return Number(
        "Width",
        "How far a point's influence reaches. A narrow kernel follows the noise; a wide one smooths the shape away.",
        0,
        above_low=True,
        slider=lambda _, scale: (scale.extent / 500, min(2 * scale.extent, LARGEST_VALUE)),
        log=True,
        flexibility=-1,
        when=lambda model, _: model.kernel != "knn",
        resets=(alternative,),
    )


def standardize_param(has_width: Callable[[Any], bool]) -> Flag:
    """With one input, standardizing changes nothing but the unit of a width."""
    return Flag(STANDARDIZE_LABEL, STANDARDIZE_HELP, when=lambda model, inputs: inputs > 1 or has_width(model))


def default_width(model: ScaledModel, kernel: str, x: Floats, share: float) -> float:
    """A share of the data's extent that shrinks as n^(−1/(d + 4)), the rate that balances bias and variance.

    A kernel that stops is widened to span the gaps: the largest with one input, else a typical one.
    """
    scale, shape = model.scale(x), KERNELS[kernel]
    width = share * shape.stretch * scale.extent * max(scale.n, 1) ** (-1 / (scale.inputs + 4))
    width /= scale.inputs**0.25
    if shape.compact and scale.inputs == 1 and scale.n > 1:
        width = max(width, 1.1 * np.diff(np.sort(model.scaled(x)[:, 0])).max())
    elif shape.compact and scale.n > 1:
        width = max(width, scale.extent * min(0.5, 0.8 * (np.log(scale.n) / scale.n) ** (1 / scale.inputs)))
    return min(max(float(width), 5e-324), LARGEST_VALUE)


def with_fitting_kernel(kernel: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """The kNN kernel has no width: choosing it clears the width, and setting a width leaves it."""
    if "kernel" in values:
        chosen = KERNEL.clean("kernel", values["kernel"])
        return {"width": None, **values} if chosen == "knn" else dict(values)
    leaves = kernel == "knn" and values.get("width") is not None
    return {**values, "kernel": "gaussian"} if leaves else dict(values)


def kernel_formulas(kernel: str, width: str) -> tuple[Formula, ...]:
    """`width` says in words what the width is."""
    shape = KERNELS[kernel]
    if kernel == "knn":
        caption = "dₖ(x) is the distance to the k-th nearest point. All points tied there count; the rest get 0."
        return (Formula("Kernel", shape.latex, caption),)
    distance = Formula("Scaled distance", r"u = \frac{\|x - x_i\|}{\mathrm{width}}", width)
    if shape.compact:
        return Formula("Kernel", shape.latex, "Zero for u above 1."), distance
    variance = Formula(
        "As a variance",
        r"K = e^{-\|x - x_i\|^2 / (2\lambda)},\ \lambda = \mathrm{width}^2",
        "The same kernel, as courses that call its variance λ write it.",
    )
    return Formula("Kernel", shape.latex), distance, variance
