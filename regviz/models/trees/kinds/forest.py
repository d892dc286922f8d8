"""A forest: bagged regression trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from regviz.arrays import Floats
from regviz.models.capabilities import Formula, Script
from regviz.models.partition import Partition
from regviz.models.score import Scoring, SweptScores
from regviz.models.traits import Capability, Inside, Traits
from regviz.models.trees.kinds.words import SPLIT, titled
from regviz.models.trees.model import LEAF, MOST_TREES, TreeModel, depth_param
from regviz.models.weights import Weights
from regviz.params import SEED, Integer, declare
from regviz.text import counted

if TYPE_CHECKING:
    from regviz.models.trees.ensembles import Ensemble
    from regviz.models.trees.fit import TreesFit
    from regviz.models.trees.ordered import Ordered


@dataclass(frozen=True)
class Forest(TreeModel):
    """f(x) = the mean of many trees, each grown on a bootstrap sample of the points."""

    traits = Traits(
        takes_weights=True,
        inside=Inside.FOREST,
        capabilities=frozenset({Capability.STAGES, Capability.POINT_WEIGHTS, Capability.PARTS}),
        stage_name="Tree",
        first_stage=1,
    )

    trees: int = declare(
        100,
        Integer(
            "Trees",
            "How many trees are averaged. More of them make the curve steadier, and never make it overfit.",
            1,
            MOST_TREES,
            slider=(1, 200),
        ),
    )
    leaf: int = declare(5, LEAF)
    depth: int | None = declare(None, replace(depth_param((1, 16)), unset="No limit"))
    seed: int = declare(0, replace(SEED, slider=(0, 99)))

    @property
    def complexity(self) -> str:
        return "leaf"

    @property
    def stage_parameter(self) -> str:
        return "trees"

    @property
    def tree_count(self) -> int:
        return self.trees

    def grown(self, points: "Ordered", partition: Partition | None) -> "Iterator[Ensemble]":
        from regviz.models.trees.ensembles import forests

        return forests(points, partition, self.trees, self.depth, self.leaf, self.seed)

    def fit_of(self, ensemble: "Ensemble | None", x: Floats, y: Floats, weights: Weights) -> "TreesFit":
        from regviz.models.trees.fit import ForestFit

        return ForestFit(self, ensemble, x, y, weights)

    def _fast_sweep(self, name: str, values: Sequence[Any], scoring: Scoring) -> SweptScores | None:
        return self._swept_by_pruning(values, scoring) if name == "depth" else None

    def describe(self) -> str:
        depth = "" if self.depth is None else f"depth {self.depth}"
        return titled("Forest", counted(self.trees, "tree"), depth, leaf=self.leaf, usual_leaf=5)

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        bags = "Each tree is grown on n points drawn with replacement from the n, and may split on any input."
        return Formula("Definition", r"f(x) = \frac{1}{B} \sum_{b=1}^{B} T_b(x)", bags), SPLIT

    def script(self, inputs: int) -> Script:
        from regviz.models.trees.scripts import forest_script

        return forest_script(self.trees, self.depth, self.leaf, self.seed)
