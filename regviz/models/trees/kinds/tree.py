"""One regression tree."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.capabilities import LAST_NODE, Formula, Script
from regviz.models.partition import Partition
from regviz.models.traits import Capability, Inside, Traits
from regviz.models.trees.kinds.words import SPLIT, titled
from regviz.models.trees.model import LEAF, TreeModel, depth_param
from regviz.models.weights import Weights
from regviz.params import Param, Positions, declare
from regviz.text import counted

if TYPE_CHECKING:
    from regviz.models.trees.ensembles import Ensemble
    from regviz.models.trees.fit import TreesFit
    from regviz.models.trees.ordered import Ordered

MOST_BY_HAND = 100
_ROWS = Positions("", "")


@dataclass(frozen=True)
class SplitsByHand(Param):
    """Rows of a node, an input and a threshold. Typed as 1,1,27.4;2,1,16."""

    @property
    def in_data_units(self) -> bool:
        return True

    def clean(self, name: str, value: Any) -> tuple[tuple[int, int, float], ...]:
        rows = np.atleast_2d(_ROWS.clean(name, value))
        if not rows.size:
            return ()
        counts = rows[:, :2]
        if rows.shape[1] != 3 or len(rows) > MOST_BY_HAND or not (counts == counts.round().clip(1, LAST_NODE)).all():
            raise InputError(
                f"{name} must be up to {MOST_BY_HAND} rows of a node, an input and a threshold, such as 1,1,27.4. "
                "Nodes and inputs count from 1."
            )
        return tuple(sorted({int(node): (int(node), int(column), at) for node, column, at in rows.tolist()}.values()))

    def parse(self, name: str, text: str) -> Any:
        return _ROWS.parse(name, text)


@dataclass(frozen=True)
class Tree(TreeModel):
    """f(x) = the mean y of the leaf that x falls in. Each split is the one that lowers the SSE most."""

    traits = Traits(
        takes_weights=True,
        inside=Inside.TREE,
        capabilities=frozenset({Capability.STAGES, Capability.POINT_WEIGHTS, Capability.ROOT}),
        stage_name="Level",
    )

    depth: int = declare(3, depth_param((0, 10)))
    leaf: int = declare(1, LEAF)
    splits: tuple[tuple[int, int, float], ...] | None = declare(
        None,
        SplitsByHand("Splits by hand", "Node 1 is the root, and node k has the children 2k and 2k + 1."),
        kw_only=True,
    )

    @property
    def complexity(self) -> str:
        return "depth"

    @property
    def stage_parameter(self) -> str:
        return "depth"

    def _fixed_from(self, x: Floats) -> Self:
        if (last := max((column for _, column, _ in self.splits or ()), default=0)) > x.shape[1]:
            raise InputError(f"A split is on input {last:,}, and the data has {counted(x.shape[1], 'input')}.")
        return super()._fixed_from(x)

    def with_split(self, node: int, split: tuple[int, float] | None) -> Self:
        splits = self.splits or ()
        if split is not None:
            return self.with_value("splits", (*splits, (node, split[0] + 1, split[1])))  # the last for a node counts
        kept = [row for row in splits if row[0] >> max(row[0].bit_length() - node.bit_length(), 0) != node]
        return self.with_value("splits", kept or None)

    def grown(self, points: "Ordered", partition: Partition | None) -> "Iterator[Ensemble]":
        from regviz.models.trees.ensembles import single_trees

        return single_trees(points, partition, self.depth, self.leaf, self.splits or ())

    def fit_of(self, ensemble: "Ensemble | None", x: Floats, y: Floats, weights: Weights) -> "TreesFit":
        from regviz.models.trees.fit import TreeFit

        return TreeFit(self, ensemble, x, y, weights)

    def cut_back(self, ensemble: "Ensemble", stage: int) -> "Ensemble":
        return ensemble.pruned(stage)

    def at_each_stage(self, ensemble: "Ensemble", at: Floats) -> Floats:
        return np.array([ensemble.pruned(depth).predict(at) for depth in range(self.depth + 1)])

    def describe(self) -> str:
        placed = sum(node.bit_length() <= self.depth for node, _, _ in self.splits or ())
        by_hand = f"{counted(placed, 'split')} by hand" if placed else ""
        return titled("Tree", f"depth {self.depth}", by_hand, leaf=self.leaf, usual_leaf=1)

    def formulas(self, inputs: int) -> tuple[Formula, ...]:
        leaves = "L(x) holds the points in the leaf that x falls in."
        return Formula("Definition", r"f(x) = \frac{1}{|L(x)|} \sum_{i \in L(x)} y_i", leaves), SPLIT

    def script(self, inputs: int) -> Script:
        from regviz.models.trees.scripts import tree_script

        return tree_script(self.depth, self.leaf, self.splits or ())
