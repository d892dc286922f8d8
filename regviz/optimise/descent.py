"""Optimisers for J(w) = SSE + λ‖θ‖².

A descent step is w ← w − α·g, with g = (2/m) Σ (f(xᵢ) − yᵢ) φ(xᵢ) + (2λ/n) θ over m of the n points.
With every point g is exactly ∇J / n, so that a good α does not depend on how many points there are.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.errors import InputError
from regviz.optimise.objective import Objective
from regviz.optimise.settings import Optimiser
from regviz.work import blocks

MOST_STEPS = 10_000
_FEW_WEIGHTS = 5
_BLOWN_UP = 1e12  # a loss this many times the first ends the run
_ARRIVED = 1e-7  # the share of the way that may be left, in every direction

Outcome = Literal["converged", "diverged", "unfinished"]


@dataclass(frozen=True, eq=False)
class Run:
    objective: Objective
    optimiser: Optimiser
    weights: Floats  # a row for the start, and one after each step
    losses: Floats
    outcome: Outcome  # at the last row
    step_size: float  # α
    halving: float  # τ in α / (1 + t/τ); infinite for constant steps
    batches: Ints | None = None  # the points of each random step

    @property
    def last(self) -> int:
        return len(self.losses) - 1

    def step_size_at(self, step: int) -> float:
        return self.step_size / (1 + step / self.halving)


def largest_step(objective: Objective) -> float:
    """Gradient descent diverges for any α above 2n / (H's largest eigenvalue)."""
    steepest = float(objective.curvature.values[0])
    return 2 * objective.n / steepest if steepest else math.inf


def batch_size(objective: Objective, optimiser: Optimiser) -> int:
    return min({"stochastic": 1, "mini-batch": optimiser.batch}.get(optimiser.method, objective.n), objective.n)


def default_step(objective: Objective, optimiser: Optimiser) -> float:
    """A round α that is safe on these points."""
    n, m, curvature = objective.n, batch_size(objective, optimiser), objective.curvature
    if not curvature.values[0]:
        return 1.0
    if not optimiser.random:  # the fastest α has 2 here, and zigzags wildly
        return _rounded_down(1.4 * n / (curvature.values[0] + curvature.gentlest))
    # A batch curves more than the whole does, and at most as much as its longest row.
    noise = (n - m) / (m * (n - 1)) if n > 1 else 0.0
    one_point = 2 * (objective.longest_row + objective.penalty.ridge / n)
    return _rounded_down(1 / (noise * one_point + (1 - noise) * curvature.values[0] / n))


def descend(objective: Objective, optimiser: Optimiser, start: Floats | None = None, steps: int = MOST_STEPS) -> Run:
    """Up to `steps` steps from `start`, or from zero. A longer run begins with the shorter one."""
    objective.require_quadratic()
    if objective.penalty.lasso and objective.has_penalty:
        raise InputError("The lasso's penalty has a corner at zero, where these methods have no gradient to follow.")
    start = np.zeros(len(objective.best)) if start is None else start
    rate = optimiser.step_size or default_step(objective, optimiser)
    halving, batches, arrived = math.inf, None, False
    with np.errstate(all="ignore"):
        if optimiser.random:
            if optimiser.decay:  # slow enough for the gentlest direction to be covered
                patience = (
                    4 * objective.n / np.float64(default_step(objective, optimiser) * objective.curvature.gentlest)
                )
                halving = _rounded_down(min(max(patience, 20), MOST_STEPS / 10), 1)
            batches = _batches(objective.n, batch_size(objective, optimiser), steps, optimiser.seed)
            weights = _random_steps(objective, start, rate / (1 + np.arange(steps) / halving), batches)
        elif optimiser.method == "normal":
            weights, arrived = np.array([start, objective.best]), True
        else:
            weights, arrived = _exact_steps(objective, start, rate if optimiser.descends else None, steps)
        losses = objective.loss(weights)
        if not losses[0] < 1e280:
            raise InputError("The starting weights are too large to work with.")
        wild = np.flatnonzero(~(losses <= _BLOWN_UP * max(losses[0], float(objective.y @ objective.y))))
    if not len(wild):
        return Run(
            objective, optimiser, weights, losses, "converged" if arrived else "unfinished", rate, halving, batches
        )
    end = wild[0] + int(losses[wild[0]] < 1e300)
    return Run(objective, optimiser, weights[:end], losses[:end], "diverged", rate, halving, batches)


def _exact_steps(objective: Objective, start: Floats, rate: float | None, steps: int) -> tuple[Floats, bool]:
    """Along each eigenvector of H a gradient step leaves 1 − α·value/n of the way, and Newton's step nothing."""
    values, directions = objective.curvature
    away, curved = directions @ (start - objective.best), values > 0
    if rate is None:
        return np.array([start, objective.best + (away * ~curved) @ directions]), True
    left = np.vander(1 - rate * values / objective.n, steps + 1, increasing=True).T
    reach = _ARRIVED * max(np.abs(away).max(), np.abs(objective.best).max())
    there = np.flatnonzero(np.abs((left[1:] * away)[:, curved]).max(axis=1, initial=0) <= reach)
    # Summing the steps, where the way left would do, keeps a short step exact when the minimum is far away.
    gradients = left[: there[0] + 1 if len(there) else steps] * (directions @ objective.gradient(start) * curved)
    return np.vstack((start, start - rate * np.cumsum(gradients, axis=0) @ directions)), bool(len(there))


def _batches(n: int, size: int, steps: int, seed: int) -> Ints:
    """Shuffle the points, deal them out in whole batches, and shuffle again."""
    random, each = np.random.default_rng(seed), n // size
    orders = random.permuted(np.tile(np.arange(n), (-(-steps // each), 1)), axis=1)
    return orders[:, : each * size].reshape(-1, size)[:steps].astype(np.int32)


def _random_steps(objective: Objective, start: Floats, rates: Floats, batches: Ints) -> Floats:
    (steps, size), count = batches.shape, len(start)
    weights = np.empty((steps + 1, count))
    weights[0] = start
    for part in blocks(steps, max(min(2**17 // (size * count), 1000), 1)):
        points, rate = batches[part], rates[part, None]
        rows, targets = objective.rows(points.ravel())
        rows, targets = rows.reshape(len(points), size, count), targets.reshape(points.shape)
        pulls = rows * (2 / size * rate[..., None])
        kept = 1 - rate * (2 * objective.penalty.ridge / objective.n) * objective.penalised
        walk = _walk_by_doubling if count <= _FEW_WEIGHTS else _walk
        weights[part.start + 1 : part.stop + 1] = walk(weights[part.start], rows, targets, pulls, kept)
    return weights


def _walk(now: Floats, rows: Floats, targets: Floats, pulls: Floats, kept: Floats) -> Floats:
    weights = np.empty_like(kept)
    for step, (phi, y, pull, keep) in enumerate(zip(rows, targets, pulls, kept, strict=True)):
        weights[step] = now = keep * now - (phi.dot(now) - y).dot(pull)
    return weights


def _walk_by_doubling(now: Floats, rows: Floats, targets: Floats, pulls: Floats, kept: Floats) -> Floats:
    """The same steps as matrices that act on (w, 1). Their running products take only log₂(steps) passes."""
    steps, count = kept.shape
    maps = np.tile(np.eye(count + 1), (steps, 1, 1))
    maps[:, :count] *= kept[..., None]
    maps[:, :count] -= pulls.swapaxes(1, 2) @ np.concatenate((rows, -targets[..., None]), axis=2)
    for doubling in range(steps.bit_length()):
        maps[2**doubling :] = maps[2**doubling :] @ maps[: -(2**doubling)]
    weights: Floats = maps[:, :count] @ np.append(now, 1)
    return weights


def _rounded_down(value: float, digits: int = 2) -> float:
    """So that the number on screen is the number in use."""
    value = min(max(value, 1e-300), 1e99)
    power = math.floor(math.log10(value)) - digits + 1
    return float(f"{math.floor(value / 10.0**power + 1e-9)}e{power}")


def diverging(run: Run, step: int) -> bool:
    if run.optimiser.random:
        return run.outcome == "diverged" and bool(run.losses[step] > 100 * run.losses[0] or step == run.last)
    return run.optimiser.descends and run.outcome != "converged" and run.step_size >= largest_step(run.objective)


def levelled(run: Run, step: int) -> bool:
    """Whether noise has taken over: the latest weights lie round the best ones, more than to one side."""
    recent = run.weights[step // 2 : step + 1]
    least, centre = run.objective.loss(np.array([run.objective.best, recent.mean(axis=0)]))
    return bool(centre - least < 0.5 * (run.losses[step // 2 : step + 1].mean() - least))
