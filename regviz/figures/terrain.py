"""The loss landscape as a map, as a surface or, for one weight, as a curve."""

import math
from dataclasses import dataclass, replace

import numpy as np

from regviz.arrays import Floats
from regviz.figures.axis import Axis
from regviz.figures.camera import Camera
from regviz.figures.figure import Chart, Figure, Swatch
from regviz.figures.looks import DESCENT_COLOUR
from regviz.figures.marks import Contours, Curve, Dots, Label, Mark, Rule, Tint
from regviz.figures.solids import Beads, Mesh, Solid, Space, Trail
from regviz.queries.landscape import Terrain
from regviz.scene.view import drawable

_PENALTY_COLOUR = "series2"
_RIM = 3  # the outer contours, which are bare. The rest are shaded, so that their shape is what the eye takes in
VALLEY = 6  # a contour's length over its width
_FLOOR_COLOUR = "series5"
_MOST_DOTS = 40
_MOST_NUMBERS = 8
_MOST_VERTICES = 1200


@dataclass(frozen=True, eq=False)
class Travellers:
    """What moves over the land, as places on its axes."""

    hand: Floats | None = None
    steps: Floats | None = None  # the optimiser's, so far
    diverging: bool = False
    best: bool = True  # false while it is hidden until a click

    @property
    def trail(self) -> Floats:
        """A long run keeps its first and latest steps, and an odd stride between so that a zigzag stays one."""
        assert self.steps is not None
        steps, ends = self.steps, _MOST_VERTICES // 3
        if len(steps) <= _MOST_VERTICES:
            return steps
        return np.vstack((steps[:ends], steps[ends : -ends : len(steps) // ends | 1], steps[-ends:]))


def landscape_chart(terrain: Terrain, travellers: Travellers, camera: Camera | None, *, guides: bool = True) -> Chart:
    """From above, or as a surface through a camera. The guides are those that come with a penalty."""
    source = terrain if guides else (terrain, "no guides")
    if not guides:
        terrain = replace(terrain, path=None, penalty=None, touching=None, same_units=False)
    legend = _legend(terrain, travellers, camera is not None)
    if camera is not None:
        return Chart(Figure(legend=legend), [_space(terrain, travellers, camera)])
    across, up, *_ = _axes(terrain)
    if len(terrain.window) == 1:
        up = Axis.covering(terrain.sheet, terrain.heights[0], label=up.label)
    figure = Figure(across, up, legend, same_units=terrain.same_units)
    return Chart(figure, _flat_travellers(terrain, travellers, figure), backdrop=_land(terrain), backdrop_from=source)


def height_name(terrain: Terrain) -> str:
    penalised = terrain.plane.objective.has_penalty
    if terrain.measure.sigma is None:
        return _misfit_name(terrain) + " + penalty" * penalised
    return "Penalised log-likelihood" if penalised else "Log-likelihood"


def _misfit_name(terrain: Terrain) -> str:
    return "SSE" if terrain.plane.objective.is_quadratic else "Loss"


def _legend(terrain: Terrain, travellers: Travellers, solid: bool) -> tuple[Swatch, ...]:
    shrinks = terrain.path is not None
    flat, floored = math.isinf(terrain.condition), not solid and _has_floor(terrain)
    drawn = {
        Swatch("One of the best fits" if flat else "Best fit", "accent", "circle"): travellers.best,
        Swatch("All the best fits" if flat else "Valley floor", _FLOOR_COLOUR, "line" if flat else "dashed"): floored,
        Swatch("Your fit", "guess", "circle" if solid else "ring"): travellers.hand is not None,
        Swatch("Optimiser", DESCENT_COLOUR): travellers.steps is not None,
        Swatch("As λ rises", "ink"): shrinks,
        Swatch("Equal penalty", _PENALTY_COLOUR): shrinks and (not solid or terrain.penalty is not None),
        Swatch("Equal SSE" if terrain.plane.objective.is_quadratic else "Equal loss", "accent", "dashed"): shrinks
        and not solid,
    }
    return tuple(swatch for swatch, shown in drawn.items() if shown)


def _axes(terrain: Terrain) -> list[Axis]:
    weights = [Axis(*span, terrain.names[j]) for j, span in zip(terrain.plane.axes, terrain.window, strict=True)]
    return [*weights, Axis(*drawable(min(terrain.heights), max(terrain.heights)), height_name(terrain))]


def _land(terrain: Terrain) -> list[Mark]:
    best = terrain.plane.best
    if len(best) == 1:
        return [Curve(terrain.nodes[0], terrain.sheet)]
    marks: list[Mark] = [Tint(line.x, line.y, "accent", 0.12) for line in terrain.contours[_RIM:]]
    marks += [Rule(x=0), Rule(y=0), Contours(terrain.contours[-1:], "accent", alpha=0.55)]
    marks += [_floor(terrain)] if _has_floor(terrain) else []
    # Numbered from the inside out, apart from the innermost, where a number would bury the best fit.
    marks.append(Contours(terrain.contours[-2::-1], "accent", alpha=0.55, labelled=True))
    if terrain.penalty is not None:
        x, y = terrain.penalty.T
        marks += [Tint(x, y, _PENALTY_COLOUR, 0.18), Curve(x, y, _PENALTY_COLOUR, 2)]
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
    return marks


def _has_floor(terrain: Terrain) -> bool:
    """The lasso would bend it."""
    plane = terrain.plane
    return len(terrain.window) == 2 and not plane.objective.penalty.lasso and terrain.elongation >= VALLEY


def _floor(terrain: Terrain) -> Curve:
    """The contours' long axis, in the units of the frame."""
    best, spans, inner = terrain.plane.best, np.ptp(terrain.window, axis=1), terrain.contours[-1]
    rays = (np.column_stack((inner.x, inner.y))[:-1] - best) / spans
    along = np.linalg.svd(rays, full_matrices=False)[2][0] * spans
    x, y = (best + np.outer([-3, 3], along)).T
    flat = math.isinf(terrain.condition)
    return Curve(x, y, _FLOOR_COLOUR, 3 if flat else 2, dashed=not flat, key="floor")


def _lifted(terrain: Terrain, places: Floats) -> tuple[Floats, ...]:
    """The coordinates of places, and last the land's height there."""
    places = np.atleast_2d(places)
    with np.errstate(all="ignore"):
        return *places.T, terrain.measure.of(terrain.plane.loss(places))


def _flat_travellers(terrain: Terrain, travellers: Travellers, frame: Figure) -> list[Mark]:
    marks: list[Mark] = []
    if travellers.best:
        x, y, *_ = _lifted(terrain, terrain.plane.best)
        marks += [Dots(x, y, "paper", 12, key="under best"), Dots(x, y, "accent", 9, key="best")]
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
        marks += [Dots(x, y, "paper", 15, alpha=0.7, at_edge=True), Dots(x, y, "guess", 15, hollow=True, at_edge=True)]
        marks += [Dots(x, y, "guess", 7, key="hand")]
    return marks


def _space(terrain: Terrain, travellers: Travellers, camera: Camera) -> Space:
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

    if travellers.best:
        bead(terrain.plane.best, "accent", 9)
    if travellers.steps is not None:
        x, y, z = _lifted(terrain, travellers.trail)
        solids.append(Trail(x, y, z, DESCENT_COLOUR))
        bead(travellers.steps[-1], DESCENT_COLOUR, 8)
    if travellers.hand is not None:
        bead(travellers.hand, "guess", 10)
    return Space(across, up, height, solids, camera)
