"""The gain of every split that one node could make."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from regviz import text
from regviz.arrays import Floats
from regviz.data.sample import Sample
from regviz.figures.axis import Axis
from regviz.figures.charts import variable_axis
from regviz.figures.figure import Chart, Figure
from regviz.figures.marks import Band, Curve, Dots, Label, Mark, Segments
from regviz.figures.trees.diagram import BY_HAND
from regviz.figures.trees.words import input_name, question
from regviz.models.capabilities import Fork, Gains
from regviz.queries.trees import Node
from regviz.scene.veils import BEST
from regviz.scene.view import View, padded

_LANE = 0.84  # the share of its place that an input's gains take


@dataclass(frozen=True, eq=False)
class Lanes:
    """Where the thresholds lie across the chart. Several inputs stand side by side, round 0, 1, 2, …"""

    data: Sample
    gains: Sequence[Gains]

    @property
    def is_plain(self) -> bool:
        """With one input, as on the canvas."""
        return self.data.width == 1 and self.data.plots_input(0)

    def axis(self, view: View) -> Axis:
        """It closes in on a narrow node."""
        if self.is_plain:
            across, edges = variable_axis(self.data, view, 0, titled=False), self.gains[0].edges
            low, high = padded(edges[0], edges[-1], 0.5)
            return across if high - low > (across.high - across.low) / 3 else replace(across, low=low, high=high)
        names = (input_name(self.data, column).partition(" (")[0] for column in range(self.data.width))
        named = tuple(
            enumerate(text.shortened(name.rpartition(" = ")[2], max(40 // self.data.width, 6)) for name in names)
        )
        return Axis(-0.5, self.data.width - 0.5, named=named, grid=False)

    def places(self, column: int, thresholds: Floats) -> Floats:
        edges = self.gains[column].edges
        return (
            thresholds
            if self.is_plain
            else np.interp(thresholds, edges[[0, -1]], column + _LANE * np.array([-0.5, 0.5]))
        )

    def split_at(self, place: float) -> tuple[int, float, tuple[float, float]]:
        """The nearest input that can be split, the threshold there, and the room that it has."""
        column = min((c for c, along in enumerate(self.gains) if len(along.gains)), key=lambda c: abs(c - place))
        low, high = self.gains[column].edges[[0, -1]].tolist()
        return column, place if self.is_plain else low + (high - low) * ((place - column) / _LANE + 0.5), (low, high)

    def split_beside(self, fork: Fork, across: int, up: int) -> tuple[int, float]:
        """The next split along the same input, or the best along the next input."""
        columns = [column for column, along in enumerate(self.gains) if len(along.gains)]
        column = columns[(columns.index(fork.input) + up) % len(columns)]
        edges, gains = self.gains[column]
        place = (
            gains.argmax()
            if up
            else min(max(int(edges.searchsorted(fork.limit, "right")) - 1 + across, 0), len(gains) - 1)
        )
        return column, float(edges[place : place + 2].mean())


def gain_chart(lanes: Lanes, node: Node, view: View) -> Chart:
    possible = {column: along for column, along in enumerate(lanes.gains) if len(along.gains)}
    if not possible:
        return Chart.saying(f"This leaf, of {text.counted(node.points, 'point')}, cannot be split.")
    x = np.concatenate([lanes.places(column, along.edges).repeat(2) for column, along in possible.items()])
    y = np.concatenate([np.concatenate(([0], along.gains.repeat(2), [0])) for along in possible.values()])
    marks: list[Mark] = [Band(x, np.zeros(len(x)), y, "train"), Curve(x, y, "train", 1.75)]
    up, fork = Axis.covering(1.3 * y, zero=True, label="Gain"), node.fork
    if BEST not in view.veils and (fork is None or fork.by_hand) and y.any():
        best = int(y.argmax())
        marks.append(Dots(x[best : best + 2].mean(), y[best], "ink", 12, shape="star", key="best"))
    if fork is not None and fork.input in possible:
        (edges, gains), colour = possible[fork.input], BY_HAND if fork.by_hand else "accent"
        gain = float(gains[min(int(edges.searchsorted(fork.limit, "right")), len(gains)) - 1])
        at = float(lanes.places(fork.input, np.array([fork.threshold]))[0])
        words = f"{question(lanes.data, fork)[0]} gains {text.rounded(gain)}"
        marks += [
            Segments(at, 0, at, max(gain, up.at(0.72)), colour, 2, key="split"),
            Dots(at, gain, colour, 11, key="grip"),
            Label(at, up.high, words, colour, anchor=(0.5, 0), offset=(0, 0), bold=True, backed=True, key="gain"),
        ]
    return Chart(Figure(lanes.axis(view), up), marks)
