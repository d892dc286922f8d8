"""The curve's linear approximation at one place, by QR and SVD. It holds the digits that normal equations lose."""

from typing import NamedTuple, Self

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.basis.solver.factors import merged, triangle
from regviz.models.nonlinear.surface import ErrorSurface, level_where_undefined

_UNSETTLED = 1e-7  # the share of the SSE that one more step may promise
_LEAST = 1e-11  # a singular value of the Jacobian with unit columns, below which a direction is not fixed


class Tangent(NamedTuple):
    root: Floats  # (parameters, rank): root @ root.T is (JᵀWJ)⁻¹
    pull: Floats  # the residuals' component along each of those directions
    sse: float
    unfixed: Bools  # the parameters that can move without changing the curve at any point

    @classmethod
    def at(cls, surface: ErrorSurface, place: Floats) -> Self:
        count, parts = surface.plan.count, []
        for _, block in surface.columns(surface.plan.slopes, place[None]):
            level_where_undefined(block, count)
            parts.append(triangle(block[0].T))
        factor = parts[0] if len(parts) == 1 else merged(*parts)
        factor = np.vstack((np.nan_to_num(factor), np.zeros((count + 1 - len(factor), count + 1))))
        lengths = np.hypot.reduce(factor[:, :count], axis=0)
        lengths[lengths < 1e-150] = np.inf
        left, strengths, right = np.linalg.svd(factor[:count, :count] / lengths)
        rank = np.count_nonzero(strengths > _LEAST)
        root = right[:rank].T / strengths[:rank] / lengths[:, None]
        pull, sse = factor[:count, count] @ left[:, :rank], float(factor[:, count] @ factor[:, count])
        return cls(root, pull, sse, (np.abs(right[rank:]) > 1e-4).any(axis=0))

    @property
    def step(self) -> Floats:
        """Gauss–Newton's."""
        return self.root @ self.pull

    def is_level(self, rounding: float) -> bool:
        """Whether that step promises next to nothing. `rounding` is the SSE that comes of rounding y."""
        return float(self.pull @ self.pull) <= _UNSETTLED * self.sse + 1e8 * rounding
