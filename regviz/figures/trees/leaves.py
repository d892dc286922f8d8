"""A tree on the canvas: its leaves in the colours of the diagram, its thresholds, and the grips that move them."""

import numpy as np

from regviz.data.sample import Sample
from regviz.figures.marks import Boxes, Dots, Mark, Pill, Segments
from regviz.figures.trees.diagram import BY_HAND, lit_node, tip_colours
from regviz.figures.trees.regions import Box, dividers, regions
from regviz.figures.trees.words import answer
from regviz.queries.trees import Outline
from regviz.scene.state import State


def leaf_marks(state: State, outline: Outline, data: Sample) -> list[Mark]:
    """A map has colours of its own, so there a leaf's colour is on its label."""
    view, lit, marks = state.view, lit_node(state, outline, data), list[Mark]()
    boxes = regions(outline, data, view)
    tips = {number: colour for number, colour in tip_colours(outline).items() if number in boxes}
    if view.shows_output:
        for number, colour in tips.items():
            alpha = 0.24 if lit and number in outline.under(lit) else 0.09
            marks.append(_filled(boxes[number], colour, alpha, f"leaf {number}"))
    for node, _, line, _ in dividers(outline, data, view, boxes):
        colour, width = ("faint", 1.0) if view.shows_output else ("paper", 1.5)
        width = 2 * width if node == outline.top else width
        marks.append(Segments(*line, BY_HAND if _by_hand(outline, node) else colour, width, key=f"split {node}"))
    if view.shows_output:
        return marks
    if lit is not None and lit in boxes:
        marks.append(_filled(boxes[lit], "paper", 0.35, "lit"))
    for number, colour in tips.items():
        words = answer(data, outline.nodes[number].value)
        marks.append(_label(boxes[number][0], words, colour, lit=number == lit, key=f"leaf {number}"))
    return marks


def grip_marks(state: State, outline: Outline, data: Sample) -> list[Mark]:
    marks = list[Mark]()
    for node, _, _, grip in dividers(outline, data, state.view, regions(outline, data, state.view)):
        if grip is not None:
            colour = BY_HAND if _by_hand(outline, node) else "accent" if node == outline.chosen else "muted"
            marks.append(Dots(*grip, "paper", 17, shape="diamond", key=f"under grip {node}"))
            marks.append(Dots(*grip, colour, 13, shape="diamond", key=f"grip {node}"))
    return marks


def _by_hand(outline: Outline, node: int) -> bool:
    return (fork := outline.nodes[node].fork) is not None and fork.by_hand


def _filled(boxes: list[Box], colour: str, alpha: float, key: str) -> Boxes:
    x0, y0, x1, y1 = np.transpose(boxes)
    return Boxes(x0, y0, x1, y1, colour, alpha=alpha, key=key)


def _label(box: Box, words: tuple[str, ...], colour: str, *, lit: bool, key: str) -> Pill:
    middle, room = ((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2), (box.x1 - box.x0, box.y1 - box.y0)
    return Pill(*middle, words, room, colour, tinted=True, bold=lit, needed=lit, key=key)
