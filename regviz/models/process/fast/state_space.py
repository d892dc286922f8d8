"""The evidence under a Matérn kernel, whose curve is a Markov process along x.

The state s holds the curve and p − 1 more numbers, with sᵢ = Φᵢ sᵢ₋₁ + N(0, Qᵢ). Gaussian elimination of the banded
system [−Q, D; Dᵀ, W / g] [μ; s] = [0; W y / g], where D takes those steps, is Kalman's filter: at each place, the first
pivot is minus the variance of the curve given the places before it, and the right side has become its mean. It never
inverts Q, which is all but singular between places that are close.

The rows must stay in order for that. So band k below the diagonal is multiplied by εᵏ and band k above it is divided,
which changes no digit and leaves LAPACK no reason to swap any.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.linalg import blas, lapack
from scipy.special import gammainc

from regviz.arrays import Floats
from regviz.models.process.dense import Terms
from regviz.models.process.places import Places
from regviz.work import checkpoint

_FORGOTTEN = 50.0  # a step so long that the state starts afresh
_EPSILON = 2.0**-150


def _tilts(order: int) -> Floats:
    """For each row of LAPACK's band storage, which has p to spare above the bands."""
    return np.asarray(_EPSILON ** np.maximum(np.arange(-2.0 * order, order + 1), -order))


@cache
def _template(order: int) -> Floats:
    """From the functions of a place's steps to its part of the band: [column of (μ, s), 2p + row − column]."""
    top = 2 * order - 2
    functions = np.eye(1 + top + 2 * order + 1)
    gamma, *faded = functions[: top + 1]
    arriving, leaving, one = functions[top + 1 : -1 - order], functions[-1 - order : -1], functions[-1]
    # ∫ t^k e^(−2t) dt over the step, by a recurrence that only adds.
    integrals = {top: gamma * (math.factorial(top) / 2 ** (top + 1))}
    for power in range(top, 0, -1):
        integrals[power - 1] = (2 * integrals[power] + faded[power - 1]) / power
    unit = 2 ** (top + 1) / math.comb(top, order - 1)  # gives the curve a variance of 1
    band = np.zeros((2 * order, 3 * order + 1, len(one)))
    band[:order, 3 * order] = band[order:, order] = one
    for row in range(order):
        for column in range(order):
            a, b = order - 1 - row, order - 1 - column
            band[column, 2 * order + row - column] = -unit / (math.factorial(a) * math.factorial(b)) * integrals[a + b]
            if (lag := column - row) >= 0:
                band[row, order + lag] = arriving[lag] / -math.factorial(lag)
                band[order + column, 3 * order - lag] = leaving[lag] / -math.factorial(lag)
    return np.ascontiguousarray((band * _tilts(order)[:, None]).reshape(-1, len(one)).T)


class StateSpace:
    def __init__(self, places: Places, order: int) -> None:
        self._places, self._order, self._pulls = places, order, places.weights * places.y
        self._rates = np.append(np.inf, np.diff(places.x[:, 0]) * math.sqrt(2 * order - 1))
        self._untilted = np.tile(1 / _tilts(order), 2 * order * len(places))
        self._unswapped = np.arange(2 * order * len(places), dtype=np.int32).tobytes()
        # One system at a time. Each triangle is a view that starts at its own first band.
        rows, room = 3 * order + 1, np.zeros((size := len(self._untilted)) + 2 * order)
        self._flat, self._by_place = room[:size], room[:size].reshape(len(places), -1)
        self._system, self._upper, self._lower = (
            room[skip : skip + size].reshape(-1, rows).T for skip in (0, order, 2 * order)
        )
        self._precisions, self._pivots = self._by_place[:, order * rows + 2 * order], self._by_place[:, 2 * order]

    def band(self, length: float) -> Floats:
        """All of the system that does not depend on g, with a row for each place."""
        order, template = self._order, _template(self._order)
        steps, functions = np.minimum(self._rates / length, _FORGOTTEN), np.empty((len(template), len(self._rates)))
        faded, arriving, leaving = functions[1 : 2 * order - 1], functions[2 * order - 1 :], functions[-1 - order : -1]
        gammainc(2 * order - 1, 2 * steps, out=functions[0])
        np.exp(-steps, out=arriving[0])
        for lag in range(1, order):  # tᵏ e^(−t), and then tᵏ e^(−2t)
            np.multiply(arriving[lag - 1], steps, out=arriving[lag])
        for power, row in enumerate(faded, 1):
            np.multiply(arriving[power // 2], arriving[power - power // 2], out=row)
        arriving[:order, 0] = leaving[:, -1] = 0
        leaving[:, :-1], functions[-1] = arriving[:order, 1:], 1
        return functions.T @ template

    def _filtered(self, band: Floats, ratio: float) -> Floats | None:
        """Eliminates, and gives the right side."""
        checkpoint()
        order, right = self._order, np.zeros(self._system.shape[1])
        self._by_place[...] = band
        np.divide(self._places.weights, ratio, self._precisions)
        np.divide(self._pulls, ratio, right[order :: 2 * order])
        _, swaps, failed = lapack.dgbtrf(self._system, order, order, overwrite_ab=1)
        if failed or swaps.tobytes() != self._unswapped:
            return None
        self._flat *= self._untilted
        return blas.dtbsv(order, self._lower, right, lower=1, diag=1, overwrite_x=1)

    def terms(self, band: Floats, ratios: Sequence[float]) -> Terms:
        places, determinants, forms = self._places, [math.inf] * len(ratios), [math.inf] * len(ratios)
        for index, ratio in enumerate(ratios):
            if (right := self._filtered(band, ratio)) is not None:
                misses, variances = places.y - right[:: 2 * self._order], ratio - places.weights * self._pivots
                determinants[index] = np.add.reduce(np.log(variances))
                forms[index] = (misses * places.weights / variances).dot(misses)
        return np.array(determinants), np.array(forms)

    def smoothed(self, length: float, ratio: float) -> Floats | None:
        """The posterior mean at the places, by substituting back."""
        if (right := self._filtered(self.band(length), ratio)) is None:
            return None
        return blas.dtbsv(self._order, self._upper, right, overwrite_x=1)[self._order :: 2 * self._order]
