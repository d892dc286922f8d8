"""The spline as a boundary value problem: f, f′, f″ and f‴ at each knot, joined by Taylor's formula.

At a knot f‴ jumps by w (y − f) / λ, and beyond the ends f″ and f‴ are 0. Nothing is divided by a gap, so that, unlike
Reinsch's equations or B-splines, this keeps its digits with nearly tied x and with very many points.

A penalty is given by its level: log λ, for weights that sum to 1 and x that runs from 0 to 1.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from regviz.arrays import Floats
from regviz.models.grams import pseudo_inverses
from regviz.models.smoothing.every_knot.knots import Knots
from regviz.work import checkpoint

INTERPOLATING, STRAIGHT = -200.0, 60.0  # the levels that stand for λ = 0 and λ = ∞
COMPLEX_STEP = 1e-20
_MIDDLE = 4  # the diagonal's place in LAPACK's storage of two bands each side, with room for pivoting


class Smoothed(NamedTuple):
    """Each column's own spline, and how they combine into the fit with its indicators."""

    derivatives: Floats  # (sets, m, 4, columns), to the right of each knot; or the heights alone
    misses: Floats  # (sets, m, columns): the means less the splines
    inverses: Floats  # of Zᵀ W (I − S) Z
    mixes: Floats  # (sets, columns): −β, then 1

    @classmethod
    def of(cls, knots: Knots, derivatives: Floats) -> Self:
        misses, mixes = knots.means - derivatives[:, :, 0], np.ones((len(derivatives), knots.means.shape[2]))
        if mixes.shape[1] == 1:
            return cls(derivatives, misses, np.empty((len(mixes), 0, 0)), mixes)
        products = knots.within + (knots.weights[:, :, None] * misses).mT @ knots.means
        inverses = pseudo_inverses(products[:, :-1, :-1])[0]
        mixes[:, :-1] = -(inverses @ products[:, :-1, -1:])[:, :, 0]
        return cls(derivatives, misses, inverses, mixes)


Smoother = Callable[[Knots, Floats], Smoothed]  # at each set's level


class BandedSystem:
    """The sets' equations, end to end. Each needs two knots with weight, unless there is only one knot."""

    def __init__(self, knots: Knots, levels: Floats) -> None:
        self.knots, penalties = knots, np.exp(levels)[:, None]
        # Lengths are in bandwidths, and f″ and f‴ of a stiff spline are magnified, so that the pivots are well chosen.
        self._reach = np.minimum(np.maximum(penalties**0.25, 1 / len(knots.places)), 1)
        self._give = 1 / np.maximum(penalties, 1)
        stiffness = penalties * self._give / self._reach**3
        self._pull, self._stiffness = (
            knots.weights / (knots.weights + stiffness),
            stiffness / (knots.weights + stiffness),
        )

    @cached_property
    def _units(self) -> Floats:
        """From the unknowns to the derivatives, (sets, 4)."""
        units: Floats = self._reach ** -np.arange(4.0)
        units[:, 2:] *= self._give
        return units

    def _factored(self, pull: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.int32]]:
        """Unknown k of a knot meets, in order, the equations 2 before it to 2 after it."""
        checkpoint()
        band = np.zeros((*pull.shape, 4, 7), pull.dtype)
        step = self.knots.gaps / self._reach
        once = step * self._give
        twice = once * step / 2
        inner = band[:, :-1]
        band[:, 1:, :2, 2] = band[:, :, 2, 2] = -1  # the next knot's f, f′ and f″; at the first, f″ = 0
        inner[:, :, :3, 6] = 1
        inner[:, :, 1, 5], inner[:, :, 2, 5], inner[:, :, 3, 5] = step, once, step
        inner[:, :, 2, 4], inner[:, :, 3, 4], inner[:, :, 3, 3] = twice, twice, twice * step / 3
        band[:, :, 0, 5], band[:, :, 3, 2], inner[:, :, 3, 6] = pull, self._stiffness, -self._stiffness[:, 1:]
        band[:, -1, 3, _MIDDLE] = 1  # at the last knot f‴ = 0, and f″ = 0 or, with no other knot, f′ = 0
        band[(slice(None), -1, *((2, _MIDDLE) if pull.shape[1] > 1 else (1, _MIDDLE + 1)))] = 1
        factor = lapack.zgbtrf if np.iscomplexobj(band) else lapack.dgbtrf
        factors, pivots, _ = factor(band.reshape(-1, 7).T, 2, 2, overwrite_ab=1)
        return factors, pivots

    @cached_property
    def _factors(self) -> tuple[Floats, NDArray[np.int32]]:
        return self._factored(self._pull)

    def _solved(self, right: Floats, *, transposed: bool = False) -> Floats:
        """`right` is (columns, sets, m, 4), and is overwritten."""
        factors, pivots = self._factors
        flat = right.reshape(len(right), -1).T
        return np.asarray(lapack.dgbtrs(factors, 2, 2, flat, pivots, trans=transposed, overwrite_b=1)[0].T).reshape(
            right.shape
        )

    def derivatives(self, means: Floats) -> Floats:
        right = np.zeros((means.shape[2], *self._pull.shape, 4))
        right[..., 1] = means.transpose(2, 0, 1) * self._pull
        return (self._solved(right) * self._units[:, None]).transpose(1, 2, 3, 0)

    def smoothed(self) -> Smoothed:
        return Smoothed.of(self.knots, self.derivatives(self.knots.means))

    def influence(self, knot: int, powers: Floats) -> Floats:
        """Each knot's share in `powers` @ (f, f′, f″, f‴) at one of them, for the first set."""
        right = np.zeros((1, *self._pull.shape, 4))
        right[0, 0, knot] = powers * self._units[0]
        shares: Floats = self._solved(right, transposed=True)[0, 0, :, 1] * self._pull[0]
        return shares

    def freedom(self) -> Floats:
        """tr S is the slope of log det against the log of the weights, which a complex step gives to every digit."""
        pivots = self._factored(self._pull * complex(1, COMPLEX_STEP))[0][_MIDDLE]
        return np.asarray((pivots.imag / pivots.real).reshape(len(self._pull), -1).sum(axis=1) / COMPLEX_STEP)
