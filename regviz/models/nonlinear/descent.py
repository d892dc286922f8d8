"""Levenberg–Marquardt from many starts at once, with Newton's method for the last digits."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Bools, Floats, Ints
from regviz.models.nonlinear.surface import ErrorSurface, solved

_MEMORY = 0.5  # a parameter's damping follows its column down this fast, lest one leap to where nothing depends on it


class Reached(NamedTuple):
    places: Floats
    sse: Floats
    done: Bools


def descend(
    surface: ErrorSurface,
    starts: Floats,
    most: int,
    tolerance: float,
    *,
    folds: Ints | None = None,
    damping: float = 0.0,
    projected: bool = False,
    newton: bool = False,
    path: list[Floats] | None = None,
) -> Reached:
    """At most `most` steps from each start, until a step would gain less than `tolerance` of the SSE.

    If `projected`, the linear parameters are at their best after every step: variable projection, which straightens
    long valleys. `newton` adds the curvature that Gauss–Newton leaves out, and so doubles the digits with each step.
    """
    plan, count, rounding = surface.plan, surface.plan.count, surface.rounding
    program, spread = plan.curvatures if newton else (plan.slopes, None)
    projected = projected and bool(plan.linear)
    damped = np.ones(count)
    damped[plan.linear] = not projected

    def visit(places: Floats) -> tuple[Floats, Floats]:
        places = surface.projected(places, folds)[0] if projected else places
        return places, surface.products(program, places, count, folds)

    places, sums = visit(starts.copy())
    done = ~np.isfinite(sums.sum(axis=(1, 2)))
    if (lost := done.copy()).any():
        sums[lost] = 0
    gram, pull, sse = sums[:, :count, :count], sums[:, count, :count], sums[:, count, count]
    diagonals, curvature = gram.diagonal(0, 1, 2), sums[:, count, count + 1 :]
    dampings, curved, scales = np.full(len(starts), damping), np.full(len(starts), newton), diagonals + 1e-290
    for _ in range(most):
        hessians = gram if spread is None else gram - ((curvature * curved[:, None]) @ spread).reshape(gram.shape)
        scales = np.maximum(diagonals + 1e-290, _MEMORY * scales)
        metric = scales * damped
        steps = solved(hessians, pull, diagonals, dampings[:, None] * metric / (diagonals + 1e-290))
        gains = (steps * pull).sum(axis=1)
        slight = np.abs(gains) <= tolerance * sse + rounding
        if slight.any():
            # Newton's last step needs no check if it is short. Otherwise it must be as slight as the next would be.
            short = curved & (np.abs(steps) <= 1e-3 * np.abs(places)).all(axis=1)
            ends = slight & (dampings <= 1e-9) & ~done
            if newton:
                ends &= short | (np.abs(gains) <= tolerance**2 * sse + rounding)
                np.add(places, steps, out=places, where=(ends & short)[:, None])
            if (done := done | ends).all():
                break
        tried, found = visit(places + steps)
        noise = 4 * np.sqrt(sse * rounding) + rounding
        falls = sse - found[:, count, count] + noise
        better = (falls >= 0) & (gains > 0) & np.isfinite(found.sum(axis=(1, 2))) & ~done
        shares, lengths = falls / gains, (steps * steps * metric).sum(axis=1)
        eased = dampings * np.where(slight, 0, np.where(shares > 0.9, 0.1, 0.4))
        # gain / length is the damped curvature along the step, so adding twice that leaves a third of the step.
        stiffened = dampings + np.where(better, 0.5, 2) * np.abs(gains) / (lengths + 1e-300)
        dampings = np.where(better & (shares > 0.25), eased, np.where(curved & ~better, dampings, stiffened))
        done |= slight & ~better & ~curved
        curved = better & newton
        np.copyto(places, tried, where=better[:, None])
        np.copyto(sums, found, where=better[:, None, None])
        if path is not None and better[0]:
            path.append(places[0].copy())
        if done.all():
            break
    return Reached(places, np.where(lost, np.inf, sse), done)


def settle(
    surface: ErrorSurface,
    starts: Floats,
    most: int,
    tolerance: float,
    folds: Ints | None = None,
    path: list[Floats] | None = None,
) -> Reached:
    """From near the bottom of a valley. Those that Newton's method does not finish at once go the long way."""
    reached = descend(surface, starts, 4, tolerance, folds=folds, newton=True, path=path)
    for steps, projected in ((most, True), (most // 4, False)):
        if not len(slow := np.flatnonzero(~reached.done)):
            break
        own = None if folds is None else folds[slow]
        enough = max(tolerance, 1e-9) if projected else tolerance
        further = descend(
            surface, reached.places[slow], steps, enough, folds=own, projected=projected, newton=True, path=path
        )
        kept = further.sse <= reached.sse[slow] * (1 + 1e-9) + surface.rounding
        reached.places[slow[kept]], reached.sse[slow[kept]] = further.places[kept], further.sse[kept]
        reached.done[slow] = further.done & kept if enough == tolerance else False
    return reached
