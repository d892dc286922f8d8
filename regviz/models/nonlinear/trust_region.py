"""Downhill from start values that may be far from the bottom, in steps that a linear model can be trusted for."""

import numpy as np

from regviz.arrays import Floats
from regviz.models.nonlinear.search import typical_sizes
from regviz.models.nonlinear.sizes import Sizes
from regviz.models.nonlinear.surface import ErrorSurface

_FIRST_RADIUS = 0.5  # as a share of each parameter's size
_SMALLEST = 0.1  # of its start value: a parameter's steps are measured against no less, so that it can cross zero


def walk(surface: ErrorSurface, start: Floats, most: int, tolerance: float, path: list[Floats]) -> Floats:
    """Steps are measured against the parameters' own sizes, so that none leaps to where nothing depends on it."""
    count, place, radius, typical = surface.plan.count, start, _FIRST_RADIUS, typical_sizes(surface)
    floors = np.where(start == 0, typical, _SMALLEST * np.abs(start))
    sums = surface.products(surface.plan.slopes, place[None], count)[0]
    for _ in range(most if np.isfinite(sums).all() else 0):
        sse, scales = sums[count, count], _scales(surface.plan.sizes, place, floors, typical)
        if not np.isfinite(gram := sums[:count, :count] * scales * scales[:, None]).all():
            break
        curvatures, axes = np.linalg.eigh(gram)
        curvatures, pulls = (
            np.maximum(curvatures, 1e-15 * curvatures[-1] + 1e-300),
            (sums[count, :count] * scales) @ axes,
        )
        if pulls @ (pulls / curvatures) <= tolerance * sse + surface.rounding or radius < 1e-9:
            break
        along = _within(radius, curvatures, pulls)
        tried, length = place + scales * (axes @ along), float(np.hypot.reduce(along))
        found = surface.products(surface.plan.slopes, tried[None], count)[0]
        share = (sse - found[count, count]) / (along @ (2 * pulls - curvatures * along))
        share = share if np.isfinite(found).all() else -1.0
        radius = max(radius, min(2 * length, 1.0)) if share > 0.75 else radius if share > 0.25 else length / 3
        if share > 0:
            place, sums = tried, found
            path.append(place)
    return place


def _scales(kinds: Sizes, place: Floats, floors: Floats, typical: Floats) -> Floats:
    """A parameter's own size; but no more than turns a wave by a radian or two, or moves a place across the points."""
    scales = np.maximum(np.abs(place), floors)
    scales[list(kinds.phases)] = 1.0
    for index in kinds.frequencies:
        scales[index] /= max((scales[index] / typical[index]) ** kinds.leans[index] / 2, 1)
    for index in kinds.places:
        scales[index] = min(max(scales[index], _SMALLEST * typical[index]), 10 * typical[index])
    return scales


def _within(radius: float, curvatures: Floats, pulls: Floats) -> Floats:
    """The best step that is about this long at most, by Hebden's iteration for the damping."""
    damping = 0.0
    for _ in range(30):
        step = pulls / (curvatures + damping)
        if not (length := float(np.hypot.reduce(step))) > 1.05 * radius:
            break
        damping += (length / radius - 1) / float(np.square(step / length) @ (1 / (curvatures + damping)))
    return step
