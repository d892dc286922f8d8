"""What the neighbour and kernel models share: a rule, and a fit that applies it."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from regviz.arrays import Floats, frozen
from regviz.models.base import Fit
from regviz.models.capabilities import Bands, Formula, Script
from regviz.models.local.bands import smoother_bands
from regviz.models.local.engine import Engine
from regviz.models.local.polynomials import polynomial_values
from regviz.models.local.rule import Estimates, Rule
from regviz.models.local.scripts import smoother_script
from regviz.models.local.space import block_rows
from regviz.models.local.tracing import between, pieces_through, steps_through, thinned
from regviz.models.partition import Partition
from regviz.models.scaling import ScaledModel
from regviz.text import counted
from regviz.work import blocks

MOST_POINTS_FOR_BANDS = 3000  # they weigh every pair of points
MOST_PREDICTIONS = 2**21  # held at once in a sweep


@dataclass(frozen=True)
class Smoother(ScaledModel):
    @abstractmethod
    def _rule(self) -> Rule:
        """The rule of a resolved model, with any width in the model's own units."""

    def rule(self, inputs: int) -> Rule:
        """The rule for an Engine. Standardizing one input only changes the unit of the width."""
        rule = self._rule()
        if inputs == 1 and self.scaling is not None and rule.width is not None:
            return replace(rule, width=max(rule.width * self.scaling.spread[0], 5e-324))
        return rule

    def solve(self, x: Floats, y: Floats) -> "SmootherFit":
        return SmootherFit(self, x, y)

    def script(self, inputs: int) -> Script:
        return smoother_script(self.rule(inputs), self.scaling if inputs > 1 else None)

    def held_out(self, x: Floats, y: Floats, partition: Partition) -> Floats:
        if not partition.count or partition.sizes.max() == len(y):
            return self.refit_held_out(x, y, partition)
        return Engine(x, y, self.scaling, partition).at_points(self.rule(x.shape[1]), held_out=True).values

    def sweep_errors(
        self, name: str, values: Sequence[Any], x: Floats, y: Floats, partition: Partition
    ) -> tuple[Floats, Floats]:
        model = self.with_value(name, values[0]).resolved(x)
        if name != "k" or not model._rule().averages:
            return super().sweep_errors(name, values, x, y, partition)
        rule, engine = model.rule(x.shape[1]), Engine(x, y, model.scaling, partition)
        ks = np.array([min(k, len(y)) for k in values])
        train, folds = np.empty(len(ks)), np.empty((len(ks), partition.count))
        for block in blocks(len(ks), max(1, MOST_PREDICTIONS // len(y))):
            train[block] = ((y - engine.each_k(rule, ks[block])) ** 2).mean(axis=1)
            squares = (y - engine.each_k(rule, ks[block], held_out=True)) ** 2
            folds[block] = [partition.fold_means(row) for row in squares]
        return train, folds

    def fold_notes(self, x: Floats, partition: Partition) -> tuple[str, ...]:
        k, fewest = self._rule().k, len(x) - int(partition.sizes.max(initial=0))
        if k > fewest > 0:
            return (f"k = {k:,} is more than a training set of {counted(fewest, 'point')}, so all are used.",)
        return ()

    @property
    def why_undefined(self) -> str:
        if self._rule().kernel.compact and self._rule().width is not None:
            return "no training point lies within the kernel's width of it"
        return super().why_undefined

    def _scaling_formulas(self, inputs: int) -> tuple[Formula, ...]:
        if not (self.wants_scaling and self.applies("standardize", inputs)):
            return ()
        caption = "Distances and widths are in z: each input less its mean m, over its standard deviation s."
        return (Formula("Standardized inputs", r"x \to z = \frac{x - m}{s}", caption),)


class SmootherFit(Fit):
    def __init__(self, model: Smoother, x: Floats, y: Floats) -> None:
        super().__init__(model, x, y)
        self._rule, self._engine = model.rule(x.shape[1]), Engine(x, y, model.scaling)

    def evaluate(self, at: Floats) -> Floats:
        return self._engine.estimate(self._rule, at).values if len(self.y) else np.full(len(at), np.nan)

    @cached_property
    def _at_points(self) -> Estimates:
        return self._engine.at_points(self._rule) if len(self.y) else Estimates.undefined(0)

    @cached_property
    def fitted(self) -> Floats:
        return frozen(self._at_points.values)

    @property
    def leverage(self) -> Floats:
        return frozen(self._at_points.own)

    @property
    def notes(self) -> tuple[str, ...]:
        rule, n = self._rule, len(self.y)
        if rule.k > n > 0:
            return (f"k = {rule.k:,} is more than the {counted(n, 'point')}, so every point is used.",)
        if rule.degree and (lowered := int(self._at_points.lowered.sum())):
            return (
                f"The local fit is singular at {lowered:,} of {counted(n, 'point')}, so a lower degree is used there.",
            )
        return ()

    @np.errstate(all="ignore")
    def point_weights(self, at: Floats) -> Floats:
        return self._weights(at[None])[0] if len(self.y) else np.empty(0)

    def _weights(self, at: Floats) -> Floats:
        return self._rule.weights(self._engine.space.everything(self._rule, at))[0]

    @np.errstate(all="ignore")
    def bands(self, at: Floats) -> Bands | None:
        if not 0 < len(self.y) <= MOST_POINTS_FOR_BANDS:
            return None
        return smoother_bands(self.sse, self.leverage, self._squares_at_points, self._squared_weights(at))

    @cached_property
    def _squares_at_points(self) -> Floats:
        return self._squared_weights(self.x)

    def _squared_weights(self, at: Floats) -> Floats:
        squares = np.empty(len(at))
        for block in blocks(len(at), block_rows(self._rule, *self.x.shape)):
            weights = self._weights(at[block])
            squares[block] = np.vecdot(weights, weights)
        return squares

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        rule = self._rule
        if not len(self.y) or not rule.kernel.compact or samples < 2 or not low < high:
            return super().trace(low, high, samples)
        x = self._engine.line.x
        if rule.width is None:  # the k nearest change midway between points that are k apart
            k = int(rule.neighbours(np.array([len(x)]))[0])
            jumps = (x[:-k] + x[k:]) / 2
            reach = (x[k:] - x[:-k]) / 2
        else:
            jumps = np.sort(np.concatenate((x - rule.width, x + rule.width)), kind="stable")
            reach = np.full(len(jumps), rule.width)
        if rule.averages:
            return thinned(*steps_through(self._curve, jumps, low, high, reach), samples)
        grid = np.linspace(low, high, samples)
        if rule.by_distance:  # the curve peaks at every point
            grid = np.union1d(grid, between(x, low, high))
        if len(between(jumps, low, high)) > samples // (1 if rule.kernel.flat else 4):
            jumps = self._gap_ends()  # the rest are too close together to see
            reach = reach[: len(jumps)]
        return thinned(*pieces_through(self._curve, grid, jumps, reach), samples)

    def _curve(self, at: Floats) -> Floats:
        return self.evaluate(at[:, None])

    def _gap_ends(self) -> Floats:
        x, width = self._engine.line.x, self._rule.width
        if width is None:
            return np.empty(0)
        wide = np.flatnonzero(np.diff(x) >= 2 * width)
        return np.column_stack((x[np.append(0, wide + 1)] - width, x[np.append(wide, -1)] + width)).ravel()


class LocalFit(SmootherFit):
    @np.errstate(all="ignore")
    def local_fit(self, at: Floats, along: Floats) -> Floats:
        if not len(self.y):
            return np.full(len(along), np.nan)
        near = self._engine.space.everything(self._rule, at[None])
        shares, vanished = self._rule.shares(near)
        degree = 0 if vanished[0] else self._rule.degree
        values = polynomial_values(shares, near.x, near.y, along, degree)
        return np.where(np.isfinite(values), values + self._engine.offset, np.nan)
