"""A tree as a diagram. Its tips stand side by side at 0, 1, 2, …, and its levels at 0, −1, −2, …"""

from itertools import pairwise

import numpy as np

from regviz.data.sample import Sample
from regviz.figures.axis import Axis
from regviz.figures.figure import Chart, Figure
from regviz.figures.looks import series
from regviz.figures.marks import Inscriptions, Mark, Pill, Segments
from regviz.figures.places import row_at
from regviz.figures.trees.words import answer, question
from regviz.queries.trees import Outline
from regviz.scene.state import Place, State

BY_HAND = "guess"
_TIP_SERIES = (0, 1, 3, 4, 5, 9, 6, 7, 2, 8)  # neighbours differ even when pale


def node_places(outline: Outline) -> dict[int, Place]:
    """A node stands midway between its children."""
    across = {number: float(place) for place, number in enumerate(outline.tips)}
    for number in sorted(outline.under(outline.top), reverse=True):
        across.setdefault(number, (across.get(2 * number, 0) + across.get(2 * number + 1, 0)) / 2)
    return {number: (x, float(outline.top.bit_length() - number.bit_length())) for number, x in across.items()}


def tip_colours(outline: Outline) -> dict[int, str]:
    return {number: series(_TIP_SERIES[place % len(_TIP_SERIES)]) for place, number in enumerate(outline.tips)}


def lit_node(state: State, outline: Outline, data: Sample) -> int | None:
    """The one that is pointed at in the diagram, or that holds the place pointed at on the canvas."""
    pointer = state.pointer
    if pointer.node is not None or pointer.hover is None or pointer.before is not None:
        return pointer.node if pointer.node in outline.nodes else None
    at = data.inputs_at(np.array([row_at(state.view, pointer.hover)[:-1]]))[0]
    return None if np.isnan(at).any() else outline.reached_by(at)


def diagram(outline: Outline, data: Sample, lit: int | None, chosen: int | None) -> Chart:
    places, colours, top = node_places(outline), tip_colours(outline), outline.top
    way = {lit >> up for up in range(lit.bit_length())} if lit else set()
    across, lowest = Axis.hidden(-0.55, len(colours) - 0.45), min(y for _, y in places.values())
    marks: list[Mark] = []
    for number, (x, y) in places.items():
        start = places.get(number // 2, (x, 1.0))
        colour, width = ("accent", 3) if number in way else ("faint", 1.5)
        if number > 1:
            marks.append(Segments(*start, x, y, colour, width, key=f"edge {number}"))
        if number in colours and outline.nodes[number].fork:  # it goes on
            marks.append(Segments(x, y, [x - 0.3, x + 0.3], y - 0.45, "faint", 1.25, key=f"more {number}"))
    if len(places) > 1:
        for side, word in enumerate(("yes", "no")):
            marks.append(Inscriptions(places[2 * top + side][0], -0.42, (1, 0.33), (word,), "muted", 11, key=word))
    rooms = _rooms(places, across)
    for number in sorted(places, key=lambda number: (number == lit, number == chosen)):
        value, _, fork = outline.nodes[number]
        colour = BY_HAND if fork and fork.by_hand else "accent" if number == chosen else "muted"
        marks.append(
            Pill(
                *places[number],
                question(data, fork) if fork and number not in colours else answer(data, value),
                (rooms[number], 1),
                colours.get(number, colour),
                tinted=number in colours,
                bold=number in (lit, chosen),
                needed=number in (lit, top),
                key=f"node {number}",
            )
        )
    return Chart(Figure(across, Axis.hidden(lowest - 0.5, 0.4 if top == 1 else 0.8)), marks)


def _rooms(places: dict[int, Place], across: Axis) -> dict[int, float]:
    """The width that each node has before it meets a neighbour on its level."""
    rooms = {number: 2 * min(x - across.low, across.high - x) for number, (x, _) in places.items()}
    for left, right in pairwise(sorted(places)):
        if left.bit_length() == right.bit_length():
            gap = places[right][0] - places[left][0]
            rooms[left], rooms[right] = min(rooms[left], gap), min(rooms[right], gap)
    return rooms
