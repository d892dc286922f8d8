"""Polynomials in Newton's form: ω₀ = 1 and ωⱼ₊₁(x) = ωⱼ(x) · (x − nodeⱼ) / scaleⱼ.

Powers of x and of z are the case of one repeated node.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from regviz.arrays import Floats
from regviz.models.basis.solver.decimals import Arithmetic, Numbers, floats

_BLOCK = 16_000


class Newton(NamedTuple):
    nodes: Floats
    scales: Floats

    @classmethod
    def powers(cls, degree: int, centre: float = 0.0, spread: float = 1.0) -> Self:
        return cls(np.full(degree, centre), np.full(degree, spread))

    @classmethod
    def fitted_to(cls, x: Floats, degree: int, through_origin: bool, centre: float) -> Self:
        """Leja's nodes: each is the point at which the last polynomial is largest.

        The polynomials then stay within ±1 on the points and are well conditioned there, however the points
        cluster. Once every distinct x is a node, the remaining polynomials are exactly zero on the points;
        their further nodes are at `centre`.
        """
        nodes, scales = np.zeros(degree), np.ones(degree)
        if not len(x) or not degree:
            return cls(nodes, scales)
        node = 0.0 if through_origin else float(_central(x))
        values, peak = x - node, 1.0
        for j in range(degree):
            if j:
                for start in range(0, len(x), _BLOCK):
                    values[start : start + _BLOCK] *= x[start : start + _BLOCK] - node
            highest, lowest = values.argmax(), values.argmin()
            largest = highest if values[highest] >= -values[lowest] else lowest
            scale = abs(float(values[largest])) / peak
            if not scale > 1e-300:
                nodes[j], nodes[j + 1 :], scales[j:] = node, centre, scales[0]
                break
            nodes[j], scales[j], node, peak = node, scale, float(x[largest]), peak * scale
            if not 1e-6 < peak < 1e100:  # long before the next product could leave a float's range
                values /= peak
                peak = 1.0
        return cls(nodes, scales)

    @classmethod
    def lines(cls, columns: Floats, through_origin: bool) -> list[Self]:
        """`fitted_to` at degree 1, for every input at once."""
        nodes = np.zeros(len(columns)) if through_origin else _central(columns)
        scales = np.maximum(columns.max(axis=1) - nodes, nodes - columns.min(axis=1))
        return list(map(cls, nodes[:, None], np.where(scales > 1e-300, scales, 1.0)[:, None]))

    def fill(self, x: Floats, out: Floats) -> None:
        """Write ω₁, ω₂, … at x into the rows of out."""
        np.subtract(x, self.nodes[:, None], out=out)
        out *= 1 / self.scales[:, None]
        for j in range(1, len(out)):
            out[j] *= out[j - 1]

    def in_terms_of(self, other: "Newton", numbers: Arithmetic = floats) -> Numbers:
        """Column j holds ωⱼ as a combination of the other's polynomials."""
        nodes, scales = numbers(self.nodes), numbers(self.scales)
        their_nodes, their_scales = numbers(other.nodes), numbers(other.scales)
        matrix = np.zeros((len(nodes) + 1,) * 2, nodes.dtype)
        matrix[0, 0] = 1
        for j in range(len(nodes)):
            last = matrix[j, : j + 1] / scales[j]
            matrix[j + 1, : j + 1] = last * (their_nodes[: j + 1] - nodes[j])
            matrix[j + 1, 1 : j + 2] += last * their_scales[: j + 1]
        return matrix.T


def _central(columns: Floats) -> Any:
    """For one input or each of several, a value that is near its mean."""
    some = columns[..., :: columns.shape[-1] // 256 + 1].T
    nearest = np.abs(some - some.sum(axis=0) / len(some)).argmin(axis=0)
    return some[nearest] if some.ndim == 1 else some[nearest].diagonal()
