"""The spline's own differential equation, as a banded system.

The unknowns at each knot are f, f′, f″ and f‴. Taylor's formula carries them to the next knot, where f‴ jumps by
w (y − f) / λ. Nothing is divided by a gap or squared, so it stays exact where the usual normal equations fail: for
points that nearly tie, and for many thousands of them.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

from regviz.arrays import Floats

LOOSEST, STIFFEST = -200.0, 36.0  # beyond these the curve is the interpolant, or the line, to the last digit
NUDGE = 1e-30  # f(w + i NUDGE w) holds w f′(w) NUDGE as its imaginary part, with no cancellation
_BAND = 2
_DIAGONAL = 2 * _BAND  # its row in LAPACK's storage


def units_and_pulls(shares: Floats, stiffness: Floats) -> tuple[Floats, Floats]:
    """The unit of length that keeps the four unknowns of one size, and each knot's w / λ in that unit."""
    units = np.maximum(np.exp(stiffness / 4), 1 / shares.shape[1])
    return units, shares * (units**3 * np.exp(-stiffness))[:, None]


class Equations:
    """Factored, for several sets laid end to end. Each must weigh at least two knots."""

    def __init__(self, gaps: Floats, shares: Floats, stiffness: Floats, *, traced: bool = False) -> None:
        self.units, pulls = units_and_pulls(shares, stiffness)
        h, slack = gaps / self.units[:, None], 1 / (1 + pulls)
        self._pulls = pulls * slack
        band = np.zeros((*shares.shape, 4, 3 * _BAND + 1), complex if traced else float)
        value, slope, bend, third = band.transpose(2, 3, 0, 1)  # each unknown's column of the matrix
        value[2, :, 1:] = slope[2, :, 1:] = bend[2] = -1.0
        value[6, :, :-1] = slope[6, :, :-1] = bend[6, :, :-1] = 1.0
        slope[5] = bend[5] = third[5] = h
        bend[4] = third[4] = half_square = h * h / 2
        third[3] = half_square * h / 3
        third[2], third[6, :, :-1] = -slack, slack[:, 1:]
        value[5] = self._pulls * (-1 - 1j * NUDGE if traced else -1)
        bend[4, :, -1] = third[4, :, -1] = 1.0  # straight on beyond the last knot
        factor, self._solve = (lapack.zgbtrf, lapack.zgbtrs) if traced else (lapack.dgbtrf, lapack.dgbtrs)
        self._factors, self._pivots, _ = factor(band.reshape(-1, 3 * _BAND + 1).T, _BAND, _BAND, overwrite_ab=True)

    @property
    def freedom(self) -> Floats:
        """The hat matrix's trace, if `traced`. It is the slope of the log determinant against log w."""
        diagonal = self._factors[_DIAGONAL].reshape(len(self.units), -1)
        traces: Floats = (diagonal.imag / diagonal.real).sum(axis=1) / NUDGE
        return traces

    def states(self, columns: Floats) -> Floats:
        """The four unknowns (columns, sets, knots, 4) of the spline through each of (sets, columns, knots)."""
        sides = np.zeros((columns.shape[1], *self._pulls.shape, 4), self._factors.dtype)
        sides[..., 1] = columns.transpose(1, 0, 2) * -self._pulls
        states = self._solved(sides, transposed=False)
        states[:, :, 0, 2] = states[:, :, -1, 2:] = 0.0  # and not just within rounding of it
        return states

    def influence(self, reading: Floats) -> Floats:
        """How much each knot's y counts (sets, knots) in a weighted sum (sets, knots, 4) of the unknowns."""
        influence: Floats = self._solved(reading[None], transposed=True)[0, ..., 1] * -self._pulls
        return influence

    def _solved(self, sides: NDArray[Any], *, transposed: bool) -> Floats:
        flat = sides.reshape(len(sides), -1).T
        solved = self._solve(self._factors, _BAND, _BAND, flat, self._pivots, int(transposed), overwrite_b=True)[0]
        real: Floats = solved.real.T.reshape(sides.shape)
        return real
