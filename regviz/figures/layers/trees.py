"""Trees on the canvas, while their inside is on show: the leaves of one, those of a forest, and boosting's last step.

Their helpers are imported on first use, so that start-up does not pay for them.
"""

from typing import Any, ClassVar

import numpy as np

from regviz.figures.figure import Swatch
from regviz.figures.layer import NOTHING, Drawing, Layer
from regviz.figures.layers.groups import shows_levels
from regviz.figures.looks import NEWEST_TREE, dot_size
from regviz.figures.marks import Curve, Dots, Mark
from regviz.figures.places import shown
from regviz.models.traits import Inside
from regviz.queries.fits import Traced
from regviz.queries.query import Query
from regviz.queries.results import Results
from regviz.queries.slices import Transect
from regviz.scene.settings import TreeSettings
from regviz.scene.state import State

_MOST_TREES = 25  # more would bury the points
_FEW_TREES, _MOST_HALOS = 5, 400


def _is_growing(state: State) -> bool:
    return state.model != state.document.model


class _OfInside(Layer):
    inside: ClassVar[Inside]
    watches: ClassVar[tuple[str, ...]] = ("hovered_fold",)
    reveals_fit = True

    def applies(self, state: State) -> bool:
        whole = state.document.hand is None and state.shown_fold is None
        opened = "basis" in state.view.panels or state.view.training_stage is not None
        return state.document.model.traits.inside is self.inside and opened and whole and not shows_levels(state)


class Leaves(_OfInside):
    name, inside = "leaves", Inside.TREE
    watches: ClassVar[tuple[str, ...]] = ("hovered_fold", "node", "hover")
    on_maps = True

    def wants(self, state: State) -> list[Query[Any]]:
        from regviz.queries.trees import Outlined

        return [Outlined.of(state)]

    def draw(self, state: State, results: Results) -> Drawing:
        from regviz.figures.trees.leaves import leaf_marks
        from regviz.queries.trees import Outlined

        outline = results.value(Outlined)
        return NOTHING if outline is None else Drawing(leaf_marks(state, outline, results.query(Outlined).data))


class SplitGrips(Leaves):
    name, exported = "splits", False
    watches = ("hovered_fold",)

    def draw(self, state: State, results: Results) -> Drawing:
        from regviz.figures.trees.leaves import grip_marks
        from regviz.queries.trees import Outlined

        outline = results.value(Outlined)
        return NOTHING if outline is None else Drawing(grip_marks(state, outline, results.query(Outlined).data))


class TreesOfForest(_OfInside):
    """On the timeline the newest tree stands out. The first few put halos on the points that they drew."""

    name, inside = "forest", Inside.FOREST

    def wants(self, state: State) -> list[Query[Any]]:
        from regviz.queries.trees import ForestTrees

        return [ForestTrees(state.model, state.document.data, Transect.across(state.view), _MOST_TREES)]

    def draw(self, state: State, results: Results) -> Drawing:
        from regviz.queries.trees import ForestTrees

        if (stand := results.value(ForestTrees)) is None:
            return NOTHING
        data, marks, legend = results.query(ForestTrees).data, list[Mark](), []
        few, growing = stand.count <= _FEW_TREES, _is_growing(state)
        if stand.count > 1:
            width, alpha = (1.5, 0.8) if few else (1, 0.3)
            # A mark for each lets one enter while the rest stay. One for all is quicker in a drag.
            starts = np.flatnonzero(np.diff(stand.curves[0]) < 0) + 1 if growing else np.empty(0, np.intp)
            for number, (x, y) in enumerate(zip(*(np.split(part, starts) for part in stand.curves), strict=True), 1):
                marks.append(Curve(x, y, "series0", width, alpha=alpha, key=f"tree {number}" if growing else "trees"))
            some = "The" if stand.drawn == stand.count else f"{stand.drawn} of the"
            legend.append(Swatch(f"{some} {stand.count:,} trees", "series0", "area"))
        if growing and stand.count > 1:
            marks.append(Curve(*stand.last, NEWEST_TREE, 1.5, key="newest tree"))
            legend.append(Swatch(f"Tree {stand.count:,}", NEWEST_TREE))
        if growing and few and data.n <= _MOST_HALOS:
            (x, y), draws = shown(data, state.view), np.minimum(stand.draws, 3)
            for times in (1, 2, 3):
                drew, size = np.flatnonzero(draws == times), dot_size(data.n) * (1 + 0.7 * times)
                marks.append(
                    Dots(x[drew], y[drew], "series3", size, alpha=0.3, ids=data.ids[drew], key=f"drawn {times}")
                )
            legend.append(Swatch(f"Drawn for tree {stand.count}", "series3", "circle"))
        return Drawing(marks, tuple(legend))


class BeforeLastTree(_OfInside):
    name, inside = "before-tree", Inside.BOOSTING

    def applies(self, state: State) -> bool:
        with_residuals = state.view.settings(TreeSettings).plots != "second"
        return bool(state.view.training_stage) and super().applies(state) and _is_growing(state) and with_residuals

    def wants(self, state: State) -> list[Traced]:
        before = state.document.model.at_stage((state.view.training_stage or 0) - 1)
        return [Traced(before, state.document.data, Transect.across(state.view))]

    def draw(self, state: State, results: Results) -> Drawing:
        if (curve := results.value(Traced)) is None:
            return NOTHING
        return Drawing([Curve(*curve, "muted", 1.5, key="before")], (Swatch("Before this tree", "muted"),))
