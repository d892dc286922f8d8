"""Gradient boosting on squared error."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from regviz.arrays import Floats
from regviz.models.capabilities import Formula, Script
from regviz.models.partition import Partition
from regviz.models.traits import Capability, Inside, Traits
from regviz.models.trees.kinds.words import SPLIT, titled
from regviz.models.trees.model import LEAF, MOST_TREES, TreeModel, depth_param
from regviz.models.weights import Weights
from regviz.params import Integer, Number, declare
from regviz.text import counted, number

if TYPE_CHECKING:
    from regviz.models.trees.ensembles import Ensemble
    from regviz.models.trees.fit import TreesFit
    from regviz.models.trees.ordered import Ordered


@dataclass(frozen=True)
class Boosting(TreeModel):
    """f(x) = the mean of y, plus a share of each of many small trees. Each is fitted to what those before it left."""

    traits = Traits(
        takes_weights=True,
        inside=Inside.BOOSTING,
        capabilities=frozenset({Capability.STAGES, Capability.PARTS}),
        stage_name="Tree",
    )

    trees: int = declare(
        100,
        Integer(
            "Trees",
            "How many small trees are added. Too few leave the shape unfitted; too many fit the noise.",
            0,
            MOST_TREES,
            slider=(0, 300),
            flexibility=1,
        ),
    )
    depth: int = declare(3, depth_param((1, 8)))
    rate: float = declare(
        0.1,
        Number(
            "Rate",
            "The share of each tree that is added. A lower rate needs more trees, and often ends with less error.",
            0,
            1,
            above_low=True,
            slider=(0.01, 1),
            log=True,
            flexibility=1,
        ),
    )
    leaf: int = declare(1, LEAF)

    @property
    def complexity(self) -> str:
        return "trees"

    @property
    def stage_parameter(self) -> str:
        return "trees"

    @property
    def tree_count(self) -> int:
        return self.trees

    def grown(self, points: "Ordered", partition: Partition | None) -> "Iterator[Ensemble]":
        from regviz.models.trees.ensembles import boosted

        return boosted(points, partition, self.trees, self.depth, self.leaf, self.rate)

    def fit_of(self, ensemble: "Ensemble | None", x: Floats, y: Floats, weights: Weights) -> "TreesFit":
        from regviz.models.trees.fit import EnsembleFit

        return EnsembleFit(self, ensemble, x, y, weights)

    def describe(self) -> str:
        trees = f"{counted(self.trees, 'tree')} of depth {self.depth}"
        return titled("Boosting", trees, f"rate {number(self.rate)}", leaf=self.leaf, usual_leaf=1)

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        return (
            Formula("Definition", r"f_B(x) = \bar{y} + \nu \sum_{b=1}^{B} T_b(x)", "ν is the rate."),
            Formula("Each tree", r"r_i = y_i - f_{b-1}(x_i)", "Tree b is fitted to these residuals."),
            SPLIT,
        )

    def script(self, inputs: int) -> Script:
        from regviz.models.trees.scripts import boosting_script

        return boosting_script(self.trees, self.depth, self.leaf, self.rate)
