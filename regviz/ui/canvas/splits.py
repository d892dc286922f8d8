"""Dragging a tree's split by its grip on the canvas. A right-click gives the best split back."""

import math

import numpy as np
from PySide6.QtCore import Qt

from regviz.figures.places import settled
from regviz.figures.trees.regions import dividers, regions
from regviz.queries.results import Results
from regviz.queries.trees import Outlined
from regviz.scene import splits
from regviz.scene.settings import TreeSettings
from regviz.ui.state.store import Store
from regviz.ui.widgets.touch import Drag, Touch, nearest, within


def press(store: Store, touch: Touch, results: Results) -> Drag | None:
    if (outline := results.value(Outlined)) is None:
        return None
    data, view = results.query(Outlined).data, store.view
    gripped = [each for each in dividers(outline, data, view, regions(outline, data, view)) if each.grip]
    x, y = np.reshape([each.grip for each in gripped], (-1, 2)).T
    if (found := nearest(touch, touch.frame.px(x), touch.frame.py(y))) is None:
        return None
    apart = touch.frame.pixel(float(x[found]), float(y[found])) - touch.pixel
    if len(within(store.state, touch, math.hypot(apart.x(), apart.y()) or 1e-3)):  # a point is nearer
        return None
    node, side = gripped[found][:2]
    if touch.secondary:
        store.apply("Best split again", lambda document: splits.best_again(document, node))
        return Drag(lambda _: None)
    if touch.button != Qt.MouseButton.LeftButton or (fork := outline.nodes[node].fork) is None:
        return None
    store.adjust(TreeSettings, node=node)
    gesture = store.begin("Move split")

    def move(to: Touch) -> None:
        threshold = settled(store.state, (x[found] + to.x - touch.x, y[found] + to.y - touch.y))[side]
        gesture.preview(lambda document: splits.placed(document, node, fork.input, threshold, fork.room))

    return Drag(move, gesture.commit)
