"""A click on the diagram chooses a node, and a drag along its gains places its split. The arrow keys do both."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from regviz.figures.insides.tree import lanes_in
from regviz.figures.trees.diagram import node_places
from regviz.figures.trees.gains import Lanes
from regviz.models.capabilities import LAST_NODE, Fork
from regviz.queries.trees import Outline, Outlined
from regviz.scene import splits
from regviz.scene.settings import TreeSettings
from regviz.ui.panels.insides.two_plots import TwoPlotControls
from regviz.ui.panels.panel import PicturePanel
from regviz.ui.widgets.controls import IconButton, styled
from regviz.ui.widgets.touch import ARROWS, Drag, Touch


class TreeControls(TwoPlotControls):
    plots = (
        ("Tree", "Point at a node to see its part of the canvas. Click it, or use the arrow keys, for its gains."),
        (
            "Gains",
            "How far each split of the chosen node would lower the SSE. Drag, or use the arrow keys, to try one.",
        ),
    )

    def __init__(self, panel: PicturePanel) -> None:
        super().__init__(panel)
        self._reset = IconButton(
            "rotate-ccw",
            "Best splits again",
            lambda: self._best_again(1),
            "Forget the splits that were placed by hand.",
        )
        styled(self._reset, "tight").setObjectName("best-splits")
        self.tool_row.addWidget(self._reset)

    def present(self) -> None:
        super().present()
        model = self.store.document.model
        self._reset.setVisible(model.with_split(1, None) != model and not self.store.state.staging.in_lesson)

    def hover(self, plot: int, touch: Touch | None) -> None:
        self.store.point(node=self._node_at(touch) if touch and self.is_first(plot) else None)

    def press(self, plot: int, touch: Touch) -> Drag | None:
        if (outline := self.panel.results.value(Outlined)) is None or self.store.state.hides_own_fit:
            return None
        if self.is_first(plot):
            if (node := self._node_at(touch)) is not None and touch.secondary:
                self._best_again(node)
            elif node is not None:
                self._choose(node)
            return None
        if touch.secondary:
            self._best_again(outline.chosen)
            return None
        if (movable := self._movable(outline)) is None:
            return None
        gesture, lanes = self.store.begin("Move split"), movable[0]

        def move(to: Touch) -> None:
            gesture.preview(lambda document: splits.placed(document, outline.chosen, *lanes.split_at(to.x)))

        move(touch)
        return Drag(move, gesture.commit)

    def key(self, plot: int, event: QKeyEvent) -> bool:
        """In the diagram ← and → go down to a child. Along the gains they pass a point, and ↑ and ↓ an input."""
        outline, key = self.panel.results.value(Outlined), Qt.Key(event.key())
        if outline is None or key not in ARROWS or self.store.state.hides_own_fit:
            return False
        (across, up), node = ARROWS[key], outline.chosen
        if self.is_first(plot):
            target = node // 2 if up > 0 else 2 * node + (across > 0)
            self._choose(target if target in outline.nodes else node)
        elif (movable := self._movable(outline)) is not None:
            split = movable[0].split_beside(movable[1], across, up)
            self.store.apply("Move split", lambda d: splits.put(d, node, *split), merge=event.isAutoRepeat())
        return True

    def _movable(self, outline: Outline) -> tuple[Lanes, Fork] | None:
        lanes, fork = lanes_in(self.panel.results), outline.nodes[outline.chosen].fork
        return (lanes, fork) if lanes and fork and len(lanes.gains[fork.input].gains) else None

    def _node_at(self, touch: Touch) -> int | None:
        """Above the top node is the way back up."""
        if (outline := self.panel.results.value(Outlined)) is None:
            return None
        if touch.y > 0.4 and outline.top > 1:
            return outline.top // 2
        places = node_places(outline)
        x, y = np.array(list(places.values())).T
        distances = np.hypot(touch.frame.px(x) - touch.pixel.x(), 2 * (touch.frame.py(y) - touch.pixel.y()))
        return list(places)[int(distances.argmin())]

    def _choose(self, node: int) -> None:
        if node <= LAST_NODE:
            self.store.adjust(TreeSettings, node=node)

    def _best_again(self, node: int) -> None:
        self.store.apply("Best splits again", lambda document: splits.best_again(document, node))
