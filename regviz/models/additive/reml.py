"""Each input's penalty, by restricted maximum likelihood. Several sets of points are searched together.

The weights of input j's curves are taken as random, with the variance θⱼ σ², where θⱼ = 1 / λⱼ. With σ² profiled out,
−2 log likelihood = ν log(SSE + penalty) + log det(I + Θ½ G Θ½), for ν points to spare after the lines.
"""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.additive.factors import diagonals_of, divided, factored, invert
from regviz.models.grams import Partialled

LARGEST_RATIO = 1e12  # of an input's curves' variance to the noise's. Beyond it, the rounding in G would count
SMALLEST_SHARE = 1e-8  # of that variance, that is left after the lines
UNSEEN = 1e-6  # of that share. Less is only rounding: the points show no bend, and the input gets its line
FLATTEST = 1e-6  # of φ = log(1 + θ tr G), which is the coordinate that is searched, and about 0 for a line
FIRST_RATIO = 7.0  # at the start, θ times the median of G's diagonal
_LONGEST_STEP = 3.0
_MOST_STEPS = 100
_AT_ONCE = 30_000  # entries of the sets' matrices, so that they stay in the cache


class _Slopes(NamedTuple):
    """Of the criterion against φ."""

    value: Floats
    gradient: Floats
    hessian: Floats


def _members(sizes: list[int]) -> Floats:
    return np.eye(len(sizes)).repeat(sizes, axis=0)


def largest_variances(parts: Partialled, sizes: list[int]) -> Floats:
    own = parts.moments.diagonal(axis1=1, axis2=2)[:, -1 - sum(sizes) : -1]
    return np.asarray(LARGEST_RATIO / (own @ _members(sizes) + 1e-40))


class _Criterion:
    def __init__(self, parts: Partialled, spare: Ints, traces: Floats, sizes: list[int]) -> None:
        self._parts, self._spare, self._traces, self._members = parts, spare, traces, _members(sizes)
        self._runs = [(len(list(alike)), size) for size, alike in groupby(sizes)]

    def slopes(self, sets: Ints, place: Floats) -> _Slopes:
        """With the weights β = (G + Λ)⁻¹ Xᵀy, and M = (G + Λ)⁻¹ − Θ, of which Λ½ M Λ½ is minus the hat matrix."""
        parts, members, nu = self._parts, self._members, self._spare[sets, None]
        penalties = self._traces[sets] / np.expm1(place)
        each, products = penalties @ members.T, parts.products[sets]
        weights, pivots, diagonals = np.empty((3, *each.shape))
        forms, squares = np.empty((2, len(sets), *members.T.shape))
        size = max(_AT_ONCE // len(members) ** 2, 1)
        for some in (slice(start, start + size) for start in range(0, len(sets), size)):
            stack = factored([parts.grams[index] for index in sets[some]], each[some])
            diagonal = diagonals_of(stack)
            weights[some], pivots[some] = divided(stack, products[some]), diagonal
            invert(stack)
            diagonals[some] = diagonal - 1 / each[some]
            diagonal[:] = 0
            self._sum_by_input(weights[some], stack, forms[some])
            self._sum_by_input(each[some], np.square(stack, out=stack), squares[some])
        least = np.maximum(parts.squares[sets] - np.vecdot(products, weights), 1e-13 * parts.squares[sets])[:, None]
        diagonals *= each
        shares, twice = weights * weights * each / least, 2 * nu
        # Of 2 ν λⱼλₖ βⱼᵀ Mⱼₖ βₖ / least + λⱼλₖ ‖Mⱼₖ‖², the terms above the diagonal of M, and then those on it.
        forms *= (twice / least * penalties)[:, :, None] * weights[:, None]
        above = (forms + squares) @ members * penalties[:, None]
        on = ((twice * shares + diagonals) * diagonals) @ members
        shares = shares @ members
        rate = -1 / np.expm1(-place)  # d log θ / dφ
        gradient = -(diagonals @ members + nu * shares) * rate
        hessian = above + above.mT + (nu * shares)[:, :, None] * shares[:, None]
        hessian *= rate[:, :, None] * -rate[:, None]
        diagonals_of(hessian)[:] += gradient - on * rate * rate
        return _Slopes((nu * np.log(least))[:, 0] + np.log(pivots * pivots / each).sum(axis=1), gradient, hessian)

    def _sum_by_input(self, factors: Floats, stack: Floats, out: Floats) -> None:
        """The rows of each input's curves, times their factors. Neighbouring inputs of one size go together."""
        row = first = 0
        for count, size in self._runs:
            rows, shape = slice(row, row + count * size), (len(stack), count, -1)
            own = factors[:, rows].reshape(*shape, size) @ stack[:, rows].reshape(*shape, stack.shape[2])
            out[:, first : first + count], row, first = own[:, :, 0], rows.stop, first + count


def best_variances(parts: Partialled, counts: Ints, sizes: list[int]) -> Floats:
    """θ, (sets, inputs), for inputs with these positive numbers of curves. By Newton's method within bounds."""
    members, diagonals, largest = (
        _members(sizes),
        parts.grams.diagonal(axis1=1, axis2=2),
        largest_variances(parts, sizes),
    )
    left_over, smallest = diagonals @ members, SMALLEST_SHARE * LARGEST_RATIO / largest
    traces, spare = np.maximum(left_over, smallest), counts - parts.ranks
    highest = np.where(left_over > UNSEEN * smallest, np.log1p(traces * largest), FLATTEST)
    ascending = np.lexsort((diagonals, np.broadcast_to(np.arange(len(sizes)).repeat(sizes), diagonals.shape)))
    middles = ascending[:, np.cumsum(sizes) - (np.array(sizes) + 1) // 2]
    first = np.log1p(traces * FIRST_RATIO / np.maximum(np.take_along_axis(diagonals, middles, 1), 100 / largest))
    criterion = _Criterion(parts, spare, traces, sizes)
    places = np.where(spare[:, None] > 1, np.minimum(first, highest), FLATTEST)  # fewer points cannot tell
    if len(sets := np.flatnonzero(spare > 1)):
        here, reach = criterion.slopes(sets, places[sets]), np.full(len(sets), _LONGEST_STEP)
        for _ in range(_MOST_STEPS):
            start = places[sets]
            step = _newton_step(here, start <= FLATTEST, start >= highest[sets])
            step *= (reach / np.maximum(np.abs(step).max(axis=1), reach))[:, None]
            trial = np.minimum(np.maximum(start + step, FLATTEST), highest[sets])
            moved = np.abs(trial - start).max(axis=1)
            places[sets] = np.where((going := moved > 2e-4)[:, None], start, trial)  # the next would be its square
            if not (left := np.count_nonzero(going)):
                break
            if left < len(sets):
                sets, trial, moved, here = sets[going], trial[going], moved[going], _Slopes(*(a[going] for a in here))
            there = criterion.slopes(sets, trial)
            better = there.value < here.value + 1e-12 * spare[sets]
            places[sets[better]], reach = trial[better], np.where(better, _LONGEST_STEP, moved / 3)
            for kept, found in zip(here, there, strict=True) if np.count_nonzero(better) < left else ():
                found[~better] = kept[~better]
            here = there
    return np.asarray(np.expm1(places) / traces)


def _newton_step(here: _Slopes, lowest: Bools, highest: Bools) -> Floats:
    """What is pressed against a bound stays there, and negative curvature counts as positive."""
    free = ~np.where(here.gradient > 0, lowest, highest) & (np.abs(here.gradient) > 1e-9)
    if free.shape[1] == 1:
        return np.asarray(-here.gradient * free / np.maximum(np.abs(here.hessian[:, 0]), 1e-6))
    values, vectors = np.linalg.eigh(here.hessian * (free[:, :, None] & free[:, None]))
    along = ((here.gradient * free)[:, None] @ vectors)[:, 0] / np.maximum(np.abs(values), 1e-6)
    return np.asarray(-(vectors @ along[:, :, None])[:, :, 0] * free)
