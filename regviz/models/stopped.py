"""Any model with stages, stopped at one of them. It is a model too, so that every curve and score can be had of it."""

from collections import deque
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Fit, Model
from regviz.models.capabilities import Formula, Handles, Script
from regviz.models.loss import Loss
from regviz.models.partition import Partition
from regviz.models.penalty import Penalty
from regviz.models.traits import Traits
from regviz.models.weights import ErrorBars, Weights


@dataclass(frozen=True)
class Stopped(Model):
    """A search that ends sooner gives its last stage."""

    whole: Model
    stage: int

    @property
    def traits(self) -> Traits:
        return self.whole.traits

    @property
    def loss_function(self) -> Loss:
        return self.whole.loss_function

    @property
    def penalty_term(self) -> Penalty:
        return self.whole.penalty_term

    def resolved(self, x: Floats) -> Self:
        return replace(self, whole=self.whole.resolved(x))

    def unresolved(self) -> Self:
        return replace(self, whole=self.whole.unresolved())

    def with_indicators(self, count: int) -> Self:
        return replace(self, whole=self.whole.with_indicators(count))

    def with_error_bars(self, error_bars: ErrorBars | None) -> Self:
        return replace(self, whole=self.whole.with_error_bars(error_bars), error_bars=error_bars)

    def own_inputs(self, x: Floats) -> Floats:
        return self.whole.own_inputs(x)

    def handles(self, inputs: int) -> Handles | None:
        return self.whole.handles(inputs)

    def function_count(self, inputs: int) -> int:
        return self.whole.function_count(inputs)

    def fold_notes(self, x: Floats, partition: Partition) -> tuple[str, ...]:
        return self.whole.fold_notes(x, partition)

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> Fit:
        if (stages := self.whole.stages(x, y, weights)) is None:
            return self.whole.solve(x, y, weights)
        return deque(islice(stages, self.stage - self.traits.first_stage + 1), maxlen=1)[0]

    def describe(self) -> str:
        return f"{self.whole.describe()}, up to {(self.traits.stage_name or 'stage').lower()} {self.stage:,}"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        return self.whole.formulas(inputs)

    def script(self, inputs: int) -> Script:
        raise InputError("A script makes the whole fit, and cannot stop on the way.")
