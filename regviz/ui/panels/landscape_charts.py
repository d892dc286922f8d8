"""The loss landscape as a map, as a surface or, for one weight, as a curve."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from regviz.arrays import Floats
from regviz.queries.landscape import Terrain
from regviz.scene.view import drawable
from regviz.ui.canvas.layers.descent import DESCENT_COLOUR
from regviz.ui.plot.areas import Label
from regviz.ui.plot.axis import Axis
from regviz.ui.plot.camera import Camera
from regviz.ui.plot.contours import Contours
from regviz.ui.plot.dots import Dots
from regviz.ui.plot.figure import Figure, Swatch
from regviz.ui.plot.lines import Curve, Rule
from regviz.ui.plot.space import Beads, Mesh, Solid, Space, Trail
from regviz.ui.plot.surface import Mark, Surface
from regviz.ui.theme import Theme

_PENALTY_COLOUR = "series2"
_LABELLED = 5  # the outer contours; numbers on the inner ones would bury the best fit
_MOST_DOTS = 40
_MOST_NUMBERS = 8
_MOST_VERTICES = 1200


@dataclass(frozen=True, eq=False)
class Travellers:
    """What moves over the land, as places on its axes."""

    hand: Floats | None = None
    steps: Floats | None = None  # the optimiser's, so far
    diverging: bool = False

    @property
    def trail(self) -> Floats:
        """A long run keeps its first and latest steps, and an odd stride between so that a zigzag stays one."""
        assert self.steps is not None
        steps, ends = self.steps, _MOST_VERTICES // 3
        if len(steps) <= _MOST_VERTICES:
            return steps
        return np.vstack((steps[:ends], steps[ends : -ends : len(steps) // ends | 1], steps[-ends:]))


@dataclass(frozen=True, eq=False)
class _Inside:
    """A tint over the inside of a closed curve."""

    x: Floats
    y: Floats
    colour: str
    alpha: float

    def paint(self, surface: Surface) -> None:
        painter, frame = surface.painter, surface.frame
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, surface.vector)  # a line will cover the edge
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(surface.theme.colour(self.colour, self.alpha))
        painter.drawPolygon(list(map(QPointF, frame.px(self.x).tolist(), frame.py(self.y).tolist())))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def height_name(terrain: Terrain) -> str:
    penalised = terrain.plane.objective.has_penalty
    if terrain.measure.sigma is None:
        return "SSE + penalty" if penalised else "SSE"
    return "Penalised log-likelihood" if penalised else "Log-likelihood"


def keys(terrain: Terrain, travellers: Travellers, solid: bool) -> tuple[Swatch, ...]:
    found = [Swatch("Best fit", "accent", "circle")]
    found += [Swatch("Your fit", "guess", "ring")] * (travellers.hand is not None)
    found += [Swatch("Optimiser", DESCENT_COLOUR)] * (travellers.steps is not None)
    found += [Swatch("As λ rises", "ink")] * (terrain.path is not None)
    if terrain.path is not None:
        found += [Swatch("Equal penalty", _PENALTY_COLOUR)] * (not solid or terrain.penalty is not None)
        found += [Swatch("Equal SSE", "accent", "dashed")] * (not solid)
    return tuple(found)


def _axes(terrain: Terrain) -> list[Axis]:
    weights = [Axis(*span, terrain.names[j]) for j, span in zip(terrain.plane.axes, terrain.window, strict=True)]
    return [*weights, Axis(*drawable(min(terrain.heights), max(terrain.heights)), height_name(terrain))]


def flat_figure(terrain: Terrain, shown: tuple[Swatch, ...], rect: QRectF, theme: Theme) -> Figure:
    """Weights of a like size share one scale, so the figure depends on the rectangle that it will fill."""
    across, up, *_ = _axes(terrain)
    if len(terrain.window) == 1:
        return Figure(across, Axis.covering(terrain.sheet, terrain.heights[0], label=up.label), shown)
    figure = Figure(across, up, shown)
    for _ in range(2 * terrain.same_units):  # twice, since the numbers' width moves the frame
        room = figure.frame(rect, theme).rect
        unit = max((across.high - across.low) / room.width(), (up.high - up.low) / room.height())
        figure = Figure(_spanning(across, unit * room.width()), _spanning(up, unit * room.height()), shown)
    return figure


def _spanning(axis: Axis, span: float) -> Axis:
    more = (span - (axis.high - axis.low)) / 2
    return replace(axis, low=axis.low - more, high=axis.high + more)


def land(terrain: Terrain, labelled: bool) -> list[Mark]:
    best = terrain.plane.best
    if len(best) == 1:
        return [Curve(terrain.nodes[0], terrain.sheet), Dots(best, terrain.heights[0], "accent", 9)]
    marks: list[Mark] = [_Inside(line.x, line.y, "accent", 0.05) for line in terrain.contours]
    marks += [Rule(x=0), Rule(y=0), Contours(terrain.contours[:_LABELLED], "accent", alpha=0.55, labelled=labelled)]
    marks.append(Contours(terrain.contours[_LABELLED:], "accent", alpha=0.55))
    if terrain.penalty is not None:
        x, y = terrain.penalty.T
        marks += [_Inside(x, y, _PENALTY_COLOUR, 0.18), Curve(x, y, _PENALTY_COLOUR, 2)]
    elif terrain.path is not None:  # the intercept is free, so equal penalty is a pair of lines
        for side in (-1, 1):
            x, y = (
                float(side * at) if priced else None for at, priced in zip(best, terrain.plane.penalised, strict=True)
            )
            marks.append(Rule(x=x, y=y, colour=_PENALTY_COLOUR, width=2))
    if terrain.path is not None and terrain.touching is not None:
        marks.append(Curve(terrain.touching[:, 0], terrain.touching[:, 1], "accent", 1.5, dashed=True))
        marks.append(Curve(terrain.path[:, 0], terrain.path[:, 1], "ink", 1.5))
        marks.append(Dots(terrain.path[0, 0], terrain.path[0, 1], "ink", 5))
    return [*marks, Dots(best[0], best[1], "paper", 12), Dots(best[0], best[1], "accent", 9)]


def _lifted(terrain: Terrain, places: Floats) -> tuple[Floats, ...]:
    """The coordinates of places, and last the land's height there."""
    places = np.atleast_2d(places)
    with np.errstate(all="ignore"):
        return *places.T, terrain.measure.of(terrain.plane.loss(places))


def flat_travellers(terrain: Terrain, travellers: Travellers, frame: Figure) -> list[Mark]:
    marks: list[Mark] = []
    if travellers.steps is not None:
        x, y, *_ = _lifted(terrain, travellers.trail)
        marks += [Curve(x, y, DESCENT_COLOUR, 1.5), Dots(x[:_MOST_DOTS], y[:_MOST_DOTS], DESCENT_COLOUR, 4.5)]
        marks += [Dots(x[-1], y[-1], "ink", 10), Dots(x[-1], y[-1], DESCENT_COLOUR, 8)]
        if travellers.diverging:  # without numbers, a zigzag outwards looks just like one inwards
            marks += [
                Label(across, up, str(step), anchor=(1 - step % 2, 0.5), offset=(7 if step % 2 else -7, 0), backed=True)
                for step, across, up in zip(range(_MOST_NUMBERS + 1), x, y, strict=False)
                if frame.x.low <= across <= frame.x.high and frame.y.low <= up <= frame.y.high
            ]
    if travellers.hand is not None:
        x, y, *_ = _lifted(terrain, travellers.hand)
        inside = np.clip(x, frame.x.low, frame.x.high), np.clip(y, frame.y.low, frame.y.high)
        marks += [Dots(*inside, "paper", 15, alpha=0.7), Dots(*inside, "guess", 15, hollow=True)]
        marks += [Dots(x, y, "guess", 7)]  # the ring waits at the edge for a fit that is out of view
    return marks


def space(terrain: Terrain, travellers: Travellers, camera: Camera) -> Space:
    across, up, height = _axes(terrain)
    solids: list[Solid] = []
    if terrain.penalty is not None:
        solids.append(Trail(terrain.penalty[:, 0], terrain.penalty[:, 1], height.low, _PENALTY_COLOUR))
    solids.append(Mesh(terrain.nodes[0], terrain.nodes[1], terrain.sheet))
    rings = np.hstack(
        [[np.append(c.x, np.nan), np.append(c.y, np.nan), np.full(len(c.x) + 1, c.level)] for c in terrain.contours]
    )
    solids.append(Trail(rings[0], rings[1], rings[2], "#ffffff", 1, alpha=0.5))
    if terrain.path is not None:
        x, y, z = _lifted(terrain, terrain.path)
        solids.append(Trail(x, y, z, "ink", 1.5))

    def bead(place: Floats, colour: str, size: float) -> None:
        x, y, z = _lifted(terrain, place)
        solids.extend((Beads(x, y, z, "#ffffff", size + 3), Beads(x, y, z, colour, size)))

    bead(terrain.plane.best, "accent", 9)
    if travellers.steps is not None:
        x, y, z = _lifted(terrain, travellers.trail)
        solids.append(Trail(x, y, z, DESCENT_COLOUR))
        bead(travellers.steps[-1], DESCENT_COLOUR, 8)
    if travellers.hand is not None:
        bead(travellers.hand, "guess", 10)
    return Space(across, up, height, solids, camera)


@dataclass(frozen=True, eq=False)
class WholeMap:
    """The whole map as one mark that fills a bare figure, so that a circle stays round on a page of any shape."""

    terrain: Terrain
    travellers: Travellers
    keys: tuple[Swatch, ...]

    def paint(self, surface: Surface) -> None:
        rect = surface.frame.rect
        figure = flat_figure(self.terrain, self.keys, rect, surface.theme)
        marks = [*land(self.terrain, True), *flat_travellers(self.terrain, self.travellers, figure)]
        figure.paint(surface.painter, rect, surface.theme, marks, surface.vector)
