"""Join the dots."""

from dataclasses import dataclass

from regviz.arrays import Floats
from regviz.models.base import Model
from regviz.models.capabilities import Formula, Script
from regviz.models.local.fast.adjacent_runs import held_out_dots
from regviz.models.local.interpolation import DotsFit
from regviz.models.local.scripts import JOIN_THE_DOTS
from regviz.models.partition import Partition
from regviz.models.traits import OF_LINEAR_SMOOTHERS, Inside, Traits
from regviz.models.weights import Weights


@dataclass(frozen=True)
class JoinTheDots(Model):
    """Straight lines between neighbouring points, with y averaged at equal x, and flat beyond the ends."""

    traits = Traits(
        most_inputs=1,
        takes_weights=True,
        linear_in_y=True,
        inside=Inside.POINT_WEIGHTS,
        capabilities=OF_LINEAR_SMOOTHERS,
    )

    def solve(self, x: Floats, y: Floats, weights: Weights = None) -> DotsFit:
        return DotsFit(self, x, y, weights)

    def describe(self) -> str:
        return "Join the dots"

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        return (
            Formula(
                "Definition",
                r"f(x) = (1 - t)\, y_i + t\, y_{i+1}",
                "A straight line between the points on either side of x; flat beyond the ends.",
            ),
            Formula(
                "Share of the way",
                r"t = \frac{x - x_i}{x_{i+1} - x_i}",
                "Points with equal x count as one, at their mean y.",
            ),
        )

    def script(self, inputs: int) -> Script:
        return JOIN_THE_DOTS

    def _fast_held_out(self, x: Floats, y: Floats, partition: Partition, weights: Weights) -> Floats:
        return held_out_dots(x, y, partition, weights)
