"""Where a tree's nodes lie on the canvas: intervals of a slice, or rectangles of a map."""

from typing import NamedTuple

import numpy as np

from regviz.arrays import Bools, Floats, true_runs
from regviz.data.sample import Sample
from regviz.queries.trees import Outline
from regviz.scene.view import View

_CELLS = 400  # along a variable that several inputs move with, as x and x² do
_LEVELS_WITH_GRIPS = 3
_INSET = 0.02  # of the view, for each level: three fit in the margin that is left round the points


class Box(NamedTuple):
    x0: float
    y0: float
    x1: float
    y1: float


class Divider(NamedTuple):
    """The line of a node's threshold, and the place at which it is dragged."""

    node: int
    side: int  # 0 if it is moved across the canvas, 1 if up
    line: Box
    grip: tuple[float, float] | None


def regions(outline: Outline, data: Sample, view: View) -> dict[int, list[Box]]:
    """Of each node that is in view. On a map of inputs that move together, they are no rectangles."""
    if not (view.shows_output or data.design is None or data.design.plots_terms):
        return {}
    across = _edges(outline, data, view, view.axes[0])
    up = np.array(view.y_range) if view.shows_output else _edges(outline, data, view, view.axes[1])
    places = np.tile(np.array(view.held), (len(up) - 1, len(across) - 1, 1))
    places[..., view.axes[0]], places[..., view.axes[1]] = _middles(across), _middles(up)[:, None]
    at = data.inputs_at(places.reshape(-1, data.d + 1)[:, :-1]).reshape(*places.shape[:2], -1)
    cells: dict[int, Bools] = {1: ~np.isnan(at.sum(axis=2))}
    found = {}
    for number in sorted(outline.nodes):
        if number in cells and (inside := cells[number]).any():
            columns, rows = across[true_runs(inside.max(axis=0))], up[true_runs(inside.max(axis=1))]
            found[number] = [Box(x0, y0, x1, y1) for x0, x1 in columns.tolist() for y0, y1 in rows.tolist()]
            if fork := outline.nodes[number].fork:
                left = at[..., fork.input] <= fork.limit
                cells[2 * number], cells[2 * number + 1] = inside & left, inside & ~left
    return found


def dividers(outline: Outline, data: Sample, view: View, boxes: dict[int, list[Box]]) -> list[Divider]:
    """The grips hang from the top or the left, each level beyond the one before, as in the diagram."""
    found = []
    for number in outline.under(outline.top)[1::2]:
        fork, level = outline.nodes[number].fork, number.bit_length() - outline.top.bit_length()
        if fork is None or not data.plots_input(fork.input) or fork.input not in view.axes[: 2 - view.shows_output]:
            continue
        side, at = view.axes.index(fork.input), fork.threshold
        for x0, y0, x1, y1 in (box for box in boxes.get(number, ()) if box[side] <= at <= box[side + 2]):
            line = Box(x0, at, x1, at) if side else Box(at, y0, at, y1)
            across, up = (_INSET * (level + 1) * (high - low) for low, high in (view.x_range, view.y_range))
            grip = (min(x0 + across, (x0 + x1) / 2), at) if side else (at, max(y1 - up, (y0 + y1) / 2))
            gripped = level < _LEVELS_WITH_GRIPS or number == outline.chosen or fork.by_hand
            found.append(Divider(number, side, line, grip if gripped else None))
    return found


def _edges(outline: Outline, data: Sample, view: View, variable: int) -> Floats:
    """Of cells along a variable, none of which a threshold runs through."""
    low, high = view.ranges[variable]
    if levels := data.inputs[variable].levels:
        return np.linspace(-0.5, len(levels) - 0.5, len(levels) + 1)
    if not data.plots_input(variable):
        return np.linspace(low, high, _CELLS + 1)
    forks = (node.fork for node in outline.nodes.values() if node.fork and node.fork.input == variable)
    return np.unique(np.clip([low, high, *(fork.threshold for fork in forks)], low, high))


def _middles(edges: Floats) -> Floats:
    return (edges[:-1] + edges[1:]) / 2
