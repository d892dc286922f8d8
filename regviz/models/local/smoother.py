"""What the neighbour and kernel models share: each is a weighting, which its fit applies."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from regviz.arrays import Floats
from regviz.models import doubts
from regviz.models.capabilities import Formula, Script
from regviz.models.local.fast.router import Router
from regviz.models.local.fast.sweeps import sweep_each, sweep_k
from regviz.models.local.fit import SmootherFit
from regviz.models.local.scripts import smoother_script
from regviz.models.local.weighting import Weighting
from regviz.models.loss import SQUARED
from regviz.models.partition import Partition
from regviz.models.scaling import ScaledModel
from regviz.models.score import Scoring, SweptScores
from regviz.models.traits import OF_LINEAR_SMOOTHERS, Capability, Inside, Traits
from regviz.models.weights import Weights
from regviz.text import counted


@dataclass(frozen=True)
class Smoother(ScaledModel):
    fit_type: ClassVar[type[SmootherFit]] = SmootherFit
    traits = Traits(
        takes_weights=True,
        linear_in_y=True,
        inside=Inside.POINT_WEIGHTS,
        capabilities=OF_LINEAR_SMOOTHERS | {Capability.INTERVALS},
    )

    @abstractmethod
    def _weighting(self) -> Weighting:
        """The weighting of a resolved model, with any width in the model's own units."""

    def weighting(self, inputs: int) -> Weighting:
        """The weighting for a PointCloud. Standardizing one input only changes the unit of the width."""
        weighting = self._weighting()
        if inputs == 1 and self.scaling is not None and weighting.width is not None:
            return replace(weighting, width=max(weighting.width * self.scaling.spread[0], 5e-324))
        return weighting

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> SmootherFit:
        return self.fit_type(self, self.weighting(x.shape[1]), self.scaling, x, y, weights)

    def script(self, inputs: int) -> Script:
        return smoother_script(self.weighting(inputs), self.scaling if inputs > 1 else None)

    def fold_notes(self, x: Floats, partition: Partition) -> tuple[str, ...]:
        k, fewest = self._weighting().k, len(x) - int(partition.sizes.max(initial=0))
        if k > fewest > 0:
            return (f"k = {k:,} is more than a training set of {counted(fewest, 'point')}, so all are used.",)
        return ()

    @property
    def why_undefined(self) -> str:
        if self._weighting().kernel.compact and self._weighting().width is not None:
            return "no training point lies within the kernel's width of it"
        return super().why_undefined

    def _scaling_formulas(self, inputs: int) -> tuple[Formula, ...]:
        if not (self.wants_scaling and self.applies("standardize", inputs)):
            return ()
        caption = "Distances and widths are in z: each input less its mean m, over its standard deviation s."
        return (Formula("Standardized inputs", r"x \to z = \frac{x - m}{s}", caption),)

    # Shortcuts.

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats | None:
        if self.loss_function != SQUARED:
            return None
        router = Router(x, y, self.scaling, partition, weights)
        self._report_doubts(router)
        return router.at_points(self.weighting(x.shape[1]), held_out=True).values

    def _fast_sweep(self, name: str, values: Sequence[Any], scoring: Scoring) -> SweptScores | None:
        x, y, partition, _, weights = scoring
        trains = partition.count and partition.sizes.max() < len(x)
        if name == "standardize" or self.loss_function != SQUARED or not trains:
            return None
        first = self.with_value(name, values[0]).resolved(x)
        router, scaled = Router(x, y, first.scaling, partition, weights), replace(self, scaling=first.scaling)
        # The least k has the least neighbourhoods, so if it is in no doubt then none is.
        if name == "k" and not len(router.extremes.far):
            least = first.with_value(name, min(values)).weighting(x.shape[1])
            if router.extremes.note(least, "the score") is None:
                return sweep_k(least, values, router, scoring)
        models = [scaled.with_value(name, value).resolved(x) for value in values]
        for model in models:
            model._report_doubts(router)
        return sweep_each([model.weighting(x.shape[1]) for model in models], router, scoring)

    def _report_doubts(self, router: Router) -> None:
        if note := router.extremes.note(self.weighting(router.x.shape[1]), "the score"):
            doubts.report(self, note)
