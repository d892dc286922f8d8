"""A shortcut: Newton's method with no damping, near the bottom of a sound valley. It declines anything else."""

import numpy as np

from regviz.arrays import Bools, Floats
from regviz.models.nonlinear.surface import ErrorSurface
from regviz.models.partition import Partition

_MOST_STEPS, _FEW = 8, 500
_SOUND = 1e-9  # the least eigenvalue of a Hessian with a unit diagonal
_KEPT = 0.02  # the share of the whole's curvature that a fold must keep, in every direction
_SHORT = 3e-3  # of a parameter: after such a step the error is about the square of this


def to_the_bottom(
    surface: ErrorSurface, place: Floats, tolerance: float, path: list[Floats] | None = None
) -> Floats | None:
    """Gauss–Newton while the curve is far from the points, as the residuals' own curvature then misleads."""
    count, (program, spread), steps = surface.plan.count, surface.plan.curvatures, []
    ceiling, before, rounding = np.inf, np.inf, surface.rounding
    if not count or surface.plan.jumps:
        return None
    try:
        for _ in range(_MOST_STEPS):
            sums = surface.products_at(program, place)
            hessian, pull, sse = sums[:count, :count], sums[count, :count], sums.item(count, count)
            if not sse <= ceiling:
                return None
            if is_near := before < 100 * sse:
                hessian = hessian - (sums[count, count + 1 :] @ spread).reshape(count, count)
            step = np.linalg.solve(hessian, pull)
            place, gain = place + step, float(step @ pull)
            steps.append(place)
            if is_near and abs(gain) <= tolerance * sse + rounding:
                scales = hessian.diagonal() ** -0.5
                if not np.linalg.eigvalsh(hessian * scales * scales[:, None])[0] > _SOUND:
                    return None
                if path is not None:
                    path += steps
                return place
            if not gain >= 0:
                return None
            ceiling, before = sse - gain / 2 + 4 * (sse * rounding) ** 0.5 + rounding, gain
    except np.linalg.LinAlgError:
        pass
    return None


def of_each_fold(surface: ErrorSurface, place: Floats, partition: Partition) -> tuple[Floats, Bools]:
    """From the fit to all points: each fold's place, and whether that is its bottom.

    The first step needs one pass over the points for all the folds, and with many points it is the last.
    """
    plan, folds = surface.plan, np.arange(partition.count)
    count, (program, spread), rounding = plan.count, plan.curvatures, surface.rounding
    places, done = np.tile(place, (len(folds), 1)), np.zeros(len(folds), bool)
    tolerance = 1e-7 * (len(surface.y) / len(folds)) ** 0.5  # a fold's score moves by about this over √(its size)
    if partition.leaves_one_out and len(folds) <= _FEW:  # a lone residual may be tiny, and here another step is cheap
        tolerance = 1e-11

    def hessians_of(sums: Floats) -> Floats:
        return sums[:, :count, :count] - (sums[:, count, count + 1 :] @ spread).reshape(-1, count, count)

    whole, own = surface.products_by_fold(program, place, partition)
    sums, before = whole - own, np.zeros(0)
    try:
        np.linalg.cholesky((hessians := hessians_of(sums)) - _KEPT * whole[:count, :count])
        for turn in range(_MOST_STEPS):
            pulls, sse = sums[:, count, :count], sums[:, count, count]
            steps = np.linalg.solve(hessians, pulls[:, :, None])[:, :, 0]
            gains = np.vecdot(steps, pulls)
            places[folds] += steps
            if turn:  # each step must be far shorter than the last, as it is only near a bottom
                closing = np.abs(gains) <= before / 10 + rounding
                ends = closing & (np.abs(gains) <= tolerance * sse + rounding)
            else:
                closing, ends = gains >= 0, gains <= tolerance * sse + rounding
                if ends.any():
                    ends &= (np.abs(steps) <= _SHORT * np.abs(place))[:, plan.nonlinear].all(axis=1)
            done[folds] = ends
            if not len(folds := folds[going := closing & ~ends]):
                break
            before, sums = gains[going], surface.products(program, places[folds], count, folds)
            hessians = hessians_of(sums)
    except np.linalg.LinAlgError:
        pass
    return places, done
