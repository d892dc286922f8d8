"""Each input's penalty, by restricted maximum likelihood. Several sets of points are searched together.

The weights of input j's curves are taken as random, with the variance θⱼ σ², where θⱼ = 1 / λⱼ. With σ² profiled out,
−2 log likelihood = ν log(SSE + penalty) + log det(I + Θ½ G Θ½), for ν points to spare after the lines.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from regviz.arrays import Bools, Floats, Ints
from regviz.models.grams import Partialled
from regviz.work import checkpoint

LARGEST_RATIO = 1e12  # of an input's curves' variance to the noise's. Beyond it, the rounding in G would count
SMALLEST_SHARE = 1e-8  # of that variance, that is left after the lines
FLATTEST = 1e-6  # of φ = log(1 + θ tr G), which is the coordinate that is searched, and about 0 for a line
FIRST_RATIO = 7.0  # at the start, θ times the median of G's diagonal
_LONGEST_STEP = 3.0
_MOST_STEPS = 100


def inverses(grams: Floats, roots: Floats) -> tuple[Floats, Floats]:
    """Of I + Θ½ G Θ½, with the logs of their determinants. `roots` is the diagonal of Θ½."""
    stack, size = grams * roots[:, :, None], grams.shape[1]
    stack *= roots[:, None]
    stack.reshape(len(stack), -1)[:, :: size + 1] += 1
    diagonals = np.ones_like(roots)
    for matrix, diagonal in zip(stack, diagonals, strict=True) if size else ():
        checkpoint()
        factor, failed = lapack.dpotrf(matrix.T, lower=1)
        if failed:  # rounding, where inputs all but repeat each other. No eigenvalue is truly below 1
            values, vectors = np.linalg.eigh(matrix)
            diagonal[:] = np.sqrt(np.maximum(values, 1))
            half = (vectors / diagonal).T
        else:
            diagonal[:] = factor.diagonal()
            half = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
        np.matmul(half.T, half, out=matrix)
    return stack, 2 * np.log(diagonals).sum(axis=1)


class _Slopes(NamedTuple):
    """Of the criterion against φ."""

    value: Floats
    gradient: Floats
    hessian: Floats


def _members(sizes: list[int]) -> Floats:
    return np.eye(len(sizes)).repeat(sizes, axis=0)


def largest_variances(parts: Partialled, sizes: list[int]) -> Floats:
    own = parts.covariances.diagonal(axis1=1, axis2=2)[:, -1 - sum(sizes) : -1]
    means = parts.means[:, -1 - sum(sizes) : -1]
    return np.asarray(LARGEST_RATIO / ((own + means * means) @ _members(sizes) + 1e-40))


def best_variances(parts: Partialled, counts: Ints, sizes: list[int]) -> Floats:
    """θ, (sets, inputs), for inputs with these positive numbers of curves. By Newton's method within bounds."""
    members, diagonals, largest = (
        _members(sizes),
        parts.grams.diagonal(axis1=1, axis2=2),
        largest_variances(parts, sizes),
    )
    traces = np.maximum(diagonals @ members, SMALLEST_SHARE * LARGEST_RATIO / largest)
    spare, highest = counts - parts.ranks, np.log1p(traces * largest)
    blocks = np.split(diagonals, np.cumsum(sizes)[:-1], axis=1)
    medians = np.column_stack([np.sort(block)[:, block.shape[1] // 2] for block in blocks])
    first = np.log1p(traces * FIRST_RATIO / np.maximum(medians, 100 / largest))

    def slopes(sets: Ints, place: Floats) -> _Slopes:
        variances = np.expm1(place) / traces[sets]
        roots = np.sqrt(variances) @ members.T
        inverse, log_det = inverses(parts.grams[sets], roots)
        products = parts.products[sets] * roots
        weights = (inverse @ products[:, :, None])[:, :, 0]
        least = np.maximum(parts.squares[sets] - np.vecdot(products, weights), 1e-13 * parts.squares[sets])
        inverse.reshape(len(sets), -1)[:, :: len(members) + 1] -= 1  # now minus the curves' hat matrix
        own, nu = weights[:, :, None] * members, spare[sets, None]
        shares = (weights * weights) @ members / least[:, None]
        gradient = -inverse.diagonal(axis1=1, axis2=2) @ members - nu * shares
        hessian = -2 * own.mT @ (inverse @ own) / least[:, None, None] - shares[:, :, None] * shares[:, None]
        hessian = nu[:, :, None] * hessian - members.T @ (np.square(inverse, out=inverse) @ members)
        rate = -1 / np.expm1(-place)  # d log θ / dφ
        gradient *= rate
        hessian *= rate[:, :, None] * rate[:, None]
        hessian.reshape(len(sets), -1)[:, :: len(sizes) + 1] += gradient
        return _Slopes(nu[:, 0] * np.log(least) + log_det, gradient, hessian)

    places = np.where(spare[:, None] > 1, first, FLATTEST)  # fewer points cannot tell
    if len(sets := np.flatnonzero(spare > 1)):
        here, reach = slopes(sets, places[sets]), np.full(len(sets), _LONGEST_STEP)
        for _ in range(_MOST_STEPS):
            start = places[sets]
            step = _newton_step(here, start <= FLATTEST, start >= highest[sets])
            step *= (reach / np.maximum(np.abs(step).max(axis=1), reach))[:, None]
            trial = np.clip(start + step, FLATTEST, highest[sets])
            moved = np.abs(trial - start).max(axis=1)
            places[sets] = np.where((going := moved > 2e-4)[:, None], start, trial)  # the next would be its square
            if not going.any():
                break
            sets, trial, moved, here = sets[going], trial[going], moved[going], _Slopes(*(a[going] for a in here))
            there = slopes(sets, trial)
            better = there.value < here.value + 1e-12 * spare[sets]
            places[sets[better]], reach = trial[better], np.where(better, _LONGEST_STEP, moved / 3)
            for kept, found in zip(here, there, strict=True):
                kept[better] = found[better]
    return np.asarray(np.expm1(places) / traces)


def _newton_step(here: _Slopes, lowest: Bools, highest: Bools) -> Floats:
    """What is pressed against a bound stays there, and negative curvature counts as positive."""
    free = ~np.where(here.gradient > 0, lowest, highest) & (np.abs(here.gradient) > 1e-9)
    values, vectors = np.linalg.eigh(here.hessian * (free[:, :, None] & free[:, None]))
    along = ((here.gradient * free)[:, None] @ vectors)[:, 0] / np.maximum(np.abs(values), 1e-6)
    return np.asarray(-(vectors @ along[:, :, None])[:, :, 0] * free)
