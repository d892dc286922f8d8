"""The kernels, as functions of u = distance / width."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats

# A Gaussian weight below exp(−460), about 1e-200, of the nearest point's is zero.
LEAST_EXPONENT = -460.0
GAUSSIAN_END = (-2 * LEAST_EXPONENT) ** 0.5  # in widths


@dataclass(frozen=True)
class Kernel:
    """(1 − uᵖ)ᵗ up to u = 1, with p = `power` and t = `times`; or, without them, the Gaussian."""

    label: str
    latex: str
    stretch: float  # the width that smooths about as much as a Gaussian of width 1
    power: int = 0
    times: int = 0

    @property
    def compact(self) -> bool:
        return self.power > 0

    @property
    def flat(self) -> bool:
        return self.compact and not self.times

    def inside(self, u: Floats) -> Floats:
        """A compact kernel's weight, for u up to 1."""
        return raised(1 - raised(u, self.power), self.times)


def raised(base: Floats, power: int) -> Floats:
    result = np.ones_like(base) if power == 0 else base
    for step in range(power - 1):  # many times faster than **
        result = np.multiply(result, base, out=result) if step else np.square(base)
    return result


KERNELS = {
    "gaussian": Kernel("Gaussian", r"K = e^{-u^2/2}", 1.0),
    "epanechnikov": Kernel("Epanechnikov", r"K = 1 - u^2,\quad u \le 1", 2.3, 2, 1),
    "tricube": Kernel("Tricube", r"K = (1 - u^3)^3,\quad u \le 1", 2.7, 3, 3),
    "uniform": Kernel("Uniform", r"K = 1,\quad u \le 1", 1.8, 1, 0),
    "knn": Kernel("kNN", r"K = 1,\quad \|x - x_i\| \le d_k(x)", 1.8, 1, 0),
}
