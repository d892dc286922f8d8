"""The evidence under a Matérn kernel, whose curve is a Markov process along x.

The state s holds the curve and p − 1 more numbers, with sᵢ = Φᵢ sᵢ₋₁ + N(0, Qᵢ). The banded system
[−Q, D; Dᵀ, W / g] [μ; s] = [0; W y / g], where D takes those steps, has the determinant of I + W K / g. It never
inverts Q, which is all but singular between places that are close.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack
from scipy.special import gammainc

from regviz.models.process.dense import Terms
from regviz.models.process.places import Places
from regviz.work import checkpoint

_FORGOTTEN = 50.0  # a step so long that the state starts afresh


class StateSpace:
    def __init__(self, places: Places, order: int, length: float) -> None:
        self._places, self._order = places, order
        steps = np.diff(places.x[:, 0]) * (math.sqrt(2 * order - 1) / length)
        steps = np.append(_FORGOTTEN, np.minimum(steps, _FORGOTTEN))
        self._decay = decay = np.exp(-steps)
        top = 2 * order - 2
        # ∫ t^k e^(−2t) dt over the step, by a recurrence that only adds.
        integrals = {top: gammainc(top + 1, 2 * steps) * (math.factorial(top) / 2 ** (top + 1))}
        for power in range(top, 0, -1):
            integrals[power - 1] = (2 * integrals[power] + steps**power * decay**2) / power
        unit = 2 ** (top + 1) / math.comb(top, order - 1)  # gives the curve a variance of 1

        # LAPACK's band storage, turned round: [place, column of (μ, s), 2p + row − column].
        self._band = band = np.zeros((len(steps), 2 * order, 3 * order + 1))
        band[:, :order, 3 * order] = band[:, order:, order] = 1
        for row in range(order):
            for column in range(order):
                a, b = order - 1 - row, order - 1 - column
                size = unit / (math.factorial(a) * math.factorial(b))
                band[:, column, 2 * order + row - column] = -size * integrals[a + b]
                if (lag := column - row) >= 0:
                    carried = decay[1:] * steps[1:] ** lag / -math.factorial(lag)
                    band[:-1, order + column, 3 * order - lag] = band[1:, row, order + lag] = carried

    def terms(self, ratios: Sequence[float]) -> Terms:
        places, order, found = self._places, self._order, np.full((2, len(ratios)), np.inf)
        for index, ratio in enumerate(ratios):
            checkpoint()
            band, right = self._band.copy(), np.zeros(self._band.shape[:2])
            band[:, order, 2 * order] = precisions = places.weights / ratio
            right[:, order] = precisions * places.y
            factors, _, solution, failed = lapack.dgbsv(
                order, order, band.reshape(-1, 3 * order + 1).T, right.reshape(-1), overwrite_ab=1, overwrite_b=1
            )
            if not failed:
                pulls = solution[:: 2 * order]  # (K + g W⁻¹)⁻¹ y is Dᵀ μ, which needs no subtraction from y
                form = places.y @ pulls - places.y[:-1] @ (self._decay[1:] * pulls[1:])
                found[:, index] = np.log(np.abs(factors[2 * order])).sum() + len(places) * math.log(ratio), form
        return found[0], found[1]
