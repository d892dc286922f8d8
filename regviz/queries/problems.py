"""A small example of each kind of learning problem, and what a simple method learns from it. All lie in [0, 1]²."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.likelihood.gaussian import density
from regviz.models.catalog import CATALOG
from regviz.queries.query import Ask, Query

WORLD = ("...+", ".##-", "S...")  # from the top: a reward, a forfeit, walls and the start
_DISCOUNT = 0.9
# Data of four shapes: what each is, its true function, and the model that suits it, with its settings.
CASES: dict[str, tuple[str, Callable[[Floats], Floats], str, dict[str, Any]]] = {
    "tides": ("Tides", lambda x: 0.6 + 0.3 * np.sin(2 * np.pi * x / 0.4), "fourier", {"harmonics": 1, "period": 0.4}),
    "switch": ("A switch", lambda x: 0.6 + 0.3 * np.tanh((x - 0.5) / 0.05), "sigmoid", {"count": 1, "width": 0.025}),
    "tax": ("Tax due", lambda x: 0.3 + 1.3 * np.maximum(x - 0.48, 0), "piecewise-linear", {"knots": (0.48,)}),
    "warmth": ("A day’s warmth", lambda x: 0.3 + 7.3 * x**3 * (1 - x) ** 1.2 * (1.6 - x), "spline", {"count": 1}),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Worked:
    points: Floats  # (n, 2)
    given: Ints  # each point's class as it is given, or −1
    found: Ints  # and as it is learnt
    curve: Floats  # (m, 2): a fit, a boundary, a density, a direction or a route; for clusters, their centres
    images: Floats | None = None  # of the points, on the curve


@dataclass(frozen=True)
class WorkedProblem(Query[Worked]):
    kind: str

    def run(self, ask: Ask) -> Worked:
        return _KINDS[self.kind](np.random.default_rng(3))


def _classless(points: Floats, curve: Floats, images: Floats | None = None) -> Worked:
    return Worked(points, np.full(len(points), -1), np.full(len(points), -1), curve, images)


def _regression(random: np.random.Generator) -> Worked:
    """Least squares with a cubic."""
    x, along = np.linspace(0.1, 0.9, 15) + random.uniform(-0.02, 0.02, 15), np.linspace(0.06, 0.94, 60)
    y = 0.52 - 0.28 * np.cos(4.6 * x) + random.normal(0, 0.045, 15)
    return _classless(np.column_stack((x, y)), np.column_stack((along, np.polyval(np.polyfit(x, y, 3), along))))


def _case(kind: str, random: np.random.Generator) -> Worked:
    _, truth, name, settings = CASES[kind]
    x, along = np.linspace(0.06, 0.94, 23), np.linspace(0.05, 0.95, 181)
    y = truth(x) + random.normal(0, 0.012, len(x))
    fit = CATALOG[name].model.with_values(settings).fit(x, y)
    return _classless(np.column_stack((x, y)), np.column_stack((along, fit.predict(along))))


def _blobs(random: np.random.Generator, centres: list[tuple[float, float]], size: int, reach: float) -> Floats:
    """Points that seldom overlap: a jittered spiral round each centre."""
    turns = np.arange(size)
    spiral = (
        reach * np.sqrt((turns + 0.5) / size)[:, None] * np.column_stack((np.cos(2.4 * turns), np.sin(2.4 * turns)))
    )
    return np.vstack([centre + spiral + random.normal(0, reach / 9, (size, 2)) for centre in centres])


def _classification(random: np.random.Generator) -> Worked:
    """The line on which a least-squares fit to ±1 is zero."""
    points, classes = _blobs(random, [(0.29, 0.65), (0.71, 0.35)], 12, 0.22), np.repeat([0, 1], 12)
    constant, across, up = np.linalg.lstsq(np.column_stack((np.ones(24), points)), 2.0 * classes - 1)[0]
    y = np.array([0.03, 0.97])
    return Worked(points, classes, classes, np.column_stack((-(constant + up * y) / across, y)))


def _clustering(random: np.random.Generator) -> Worked:
    """k-means."""
    points = _blobs(random, [(0.24, 0.3), (0.48, 0.76), (0.77, 0.34)], 9, 0.15)
    centres = points[[8, 17, 26]]
    for _ in range(10):
        found = np.linalg.norm(points[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([points[found == cluster].mean(axis=0) for cluster in range(3)])
    return Worked(points, np.full(len(points), -1), found, centres)


def _density(random: np.random.Generator) -> Worked:
    """A Gaussian kernel on each sample. The samples lie on a line, and the density stands on it."""
    x = np.array([0.14, 0.21, 0.255, 0.29, 0.325, 0.36, 0.41, 0.5, 0.63, 0.7, 0.745, 0.79, 0.87])
    along = np.linspace(0.02, 0.98, 100)
    heights = np.mean([density(along, sample, 0.06) for sample in x], axis=0)
    return _classless(np.column_stack((x, np.full(len(x), 0.15))), np.column_stack((along, 0.15 + 0.3 * heights)))


def _reduction(random: np.random.Generator) -> Worked:
    """The first principal component."""
    along, off = np.linspace(-0.4, 0.4, 14), random.uniform(0.05, 0.15, 14) * np.resize([1, -1, -1, 1], 14)
    points = 0.5 + np.outer(along, [0.75, 0.66]) + np.outer(off, [-0.66, 0.75])
    middle = points.mean(axis=0)
    direction = np.linalg.svd(points - middle)[2][0]
    images = middle + np.outer((points - middle) @ direction, direction)
    return _classless(points, middle + np.outer([-0.54, 0.54], direction), images)


def _semi_supervised(random: np.random.Generator) -> Worked:
    """Two labels spread, each time to the point that is nearest to a labelled one."""
    angles = np.linspace(0, np.pi, 14)
    moon = np.column_stack((0.28 * np.cos(angles) - 0.14, 0.44 * np.sin(angles) - 0.1))
    points = 0.5 + np.vstack((moon, -moon)) + random.normal(0, 0.012, (28, 2))
    given = np.full(28, -1)
    given[[9, 23]] = 0, 1
    found, distances = given.copy(), np.linalg.norm(points[:, None] - points, axis=2)
    while (found < 0).any():
        open_pairs = np.where((found[:, None] >= 0) & (found < 0), distances, np.inf)
        source, target = divmod(int(open_pairs.argmin()), 28)
        found[target] = found[source]
    return Worked(points, given, found, np.empty((0, 2)))


def _reinforcement(random: np.random.Generator) -> Worked:
    """Value iteration, and the route from the start that it finds. The points are the middles of WORLD's squares."""
    signs = {(row, column): sign for row, line in enumerate(WORLD) for column, sign in enumerate(line)}
    values = {square: {"+": 1.0, "-": -1.0}.get(sign, 0.0) for square, sign in signs.items() if sign != "#"}

    def best_move(square: tuple[int, int]) -> tuple[int, int]:
        beside = (other for other in values if abs(other[0] - square[0]) + abs(other[1] - square[1]) == 1)
        return max(beside, key=values.__getitem__)

    for _ in signs:
        values |= {square: _DISCOUNT * values[best_move(square)] for square in values if signs[square] in ".S"}
    route = [next(square for square, sign in signs.items() if sign == "S")]
    while signs[route[-1]] != "+":
        route.append(best_move(route[-1]))

    def middles(squares: list[tuple[int, int]]) -> Floats:
        return np.array([((column + 0.5) / len(WORLD[0]), 1 - (row + 0.5) / len(WORLD)) for row, column in squares])

    return _classless(middles(list(signs)), middles(route))


_KINDS: dict[str, Callable[[np.random.Generator], Worked]] = {
    **{kind: partial(_case, kind) for kind in CASES},
    "regression": _regression,
    "classification": _classification,
    "clustering": _clustering,
    "density": _density,
    "reduction": _reduction,
    "semi-supervised": _semi_supervised,
    "reinforcement": _reinforcement,
}
