"""The loss over a model's weights, ready to draw."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from regviz.arrays import LARGEST_VALUE, Floats
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.likelihood.gaussian import noise_log_likelihood
from regviz.models.traits import Capability
from regviz.models.weights import total_weight
from regviz.notation import WEIGHT
from regviz.optimise.landscape import WeightPlane
from regviz.optimise.objective import NO_WEIGHTS, Objective
from regviz.optimise.robust_landscape import plane_of
from regviz.queries.contours import Contour
from regviz.queries.fits import OnData
from regviz.queries.query import Ask, Query
from regviz.scene.view import Range, drawable

_RATIO = 2.4
_RISES = _RATIO ** -np.arange(7.0)  # of the contours above the minimum, as shares of the highest
# Those are set by the steep direction. The inner ones then close inside the frame for a bowl, and not for a valley.
_NODES = 27


@dataclass(frozen=True)
class LossOf(OnData, Query[Objective]):
    def run(self, ask: Ask) -> Objective:
        if not self.model.traits.offers(Capability.EXPANSION):
            raise InputError(NO_WEIGHTS)
        self.require_points()
        return Objective.of(self.fit(ask))


@dataclass(frozen=True)
class Measure:
    """The height that is shown: the loss J itself or, given σ, the Gaussian log-likelihood that falls as J rises."""

    count: int
    sigma: float | None = None
    of_weights: float = 0.0  # Σ ln √w, as a point's own σ is σ/√w

    def of(self, loss: ArrayLike) -> Floats:
        if self.sigma is None:
            return np.asarray(loss, float)
        return noise_log_likelihood(loss, self.count, self.sigma) + self.of_weights

    def rounded(self, least: float, rises: Floats) -> tuple[Floats, Floats]:
        """Heights that are round numbers, about `rises` from the best, and the losses that have them."""
        slope = 1.0 if self.sigma is None else -0.5 / self.sigma**2
        top, units = float(self.of(least)), 10.0 ** np.floor(np.log10(rises * abs(slope) / 3))
        heights = np.round((top + slope * rises) / units) * units
        return heights, least + (heights - top) / slope


@dataclass(frozen=True, eq=False)
class Terrain:
    plane: WeightPlane
    names: tuple[str, ...]  # of every weight
    measure: Measure
    window: tuple[Range, ...]
    same_units: bool  # both axes are penalised weights of a like size, so that a circle should look round
    condition: float
    heights: Range  # at the best fit, and where the 3-D view is cut off
    nodes: tuple[Floats, ...]  # along each axis
    sheet: Floats  # the height at the nodes
    contours: tuple[Contour, ...] = ()  # from the outside in
    path: Floats | None = None  # of the best fit as λ rises
    penalty: Floats | None = None  # the circle or diamond
    touching: Floats | None = None  # the SSE's contour through the best fit

    @cached_property
    def elongation(self) -> float:
        return self.plane.elongation


@dataclass(frozen=True)
class Landscape(OnData, Query[Terrain]):
    chosen: tuple[int | None, int | None] = (None, None)  # places in w; what names none takes the default
    likelihood: bool = False
    zoom: float = 1.0
    framed_on: Sample | None = None  # the points as they were, to hold the axes still through a drag

    def run(self, ask: Ask) -> Terrain:
        objective = ask(LossOf(self.model, self.data))
        plane = plane_of(objective, weight_axes(objective, self.chosen))
        # The frame, the levels and σ come from the fit without a penalty, so that raising λ moves only the land.
        free = plane_of(ask(LossOf(self.model.unpenalised(), self.data)), plane.axes)
        with np.errstate(all="ignore"):
            terrain = self._terrain(plane, free, ask)
        if not (np.abs(terrain.heights) < LARGEST_VALUE).all():
            raise InputError("The loss is too large to draw. Rescale the data.")
        return terrain

    def _terrain(self, plane: WeightPlane, free: WeightPlane, ask: Ask) -> Terrain:
        objective, least = plane.objective, float(plane.loss(plane.best))
        window, same_units = _window(free)
        if self.framed_on is not None and self.framed_on.n:
            window = ask(replace(self, data=self.framed_on, framed_on=None)).window
        elif self.zoom != 1:
            window = tuple(
                drawable(at + (low - was) / self.zoom, at + (high - was) / self.zoom)
                for at, was, (low, high) in zip(plane.best, free.best, window, strict=True)
            )
        spans = np.ptp(window, axis=1)
        rise = max(_rise(plane, free, 0.6 * spans), 1e-9 * least, 1e-280)
        measure, weights = Measure(objective.n), objective.fit.sample_weight
        if self.likelihood and objective.is_quadratic:
            measure = Measure(objective.n, _noise(free), 0.0 if weights is None else float(np.log(weights).sum()) / 2)
        heights = (float(measure.of(least)), float(measure.of(least + rise / 2)))
        nodes = tuple(np.linspace(*span, _NODES if len(window) == 2 else 200) for span in window)
        sheet = measure.of(plane.loss(np.stack(np.meshgrid(*nodes), axis=-1)))
        names = weight_names(objective, self.data)
        parts = (plane, names, measure, window, same_units, plane.condition, heights, nodes, sheet)
        if len(window) == 1:
            return Terrain(*parts)
        labels, levels = measure.rounded(least, 0.6 * rise * (_RISES if objective.is_quadratic else _RISES**0.6))
        curves = plane.contours(levels, spans)
        contours = tuple(Contour(float(label), *curve.T) for label, curve in zip(labels, curves, strict=True))
        if not (objective.has_penalty and self.model.traits.offers(Capability.PENALTY_PATH)):
            return Terrain(*parts, contours)
        path = ask(_Shrinking(self.model.with_strength(1), self.data))
        path = np.vstack((free.best, path[:, list(plane.axes)]))
        ball = plane.penalty_contour() if plane.penalised.all() else None
        return Terrain(*parts, contours, path, ball, plane.touching_contour(spans))


def weight_axes(objective: Objective, chosen: tuple[int | None, int | None]) -> tuple[int, ...]:
    """By default the first two of θ or, with only one, the intercept and the slope."""
    places = range(len(objective.best))
    usual = list(places[objective.lead :] if len(places) > 2 else places)
    across, up = (place if place in places else None for place in chosen)
    across = next((j for j in usual if j != up), 0) if across is None else across
    return tuple(dict.fromkeys(j for j in (across, up, *usual) if j is not None))[:2]


def weight_names(objective: Objective, data: Sample) -> tuple[str, ...]:
    names, inputs = objective.expansion.names, data.input_names
    if names in (("x",), ("z",)):
        names = ("Slope" + " on z" * (names == ("z",)),)
    elif len(names) == len(inputs) and names[0] in ("x₁", "z₁"):
        names = tuple(f"{WEIGHT} for {name}" + " (z)" * (names[0] == "z₁") for name in inputs)
    else:
        names = tuple(f"{WEIGHT} for {name}" for name in names)
    return ("Intercept",) * objective.lead + names


@dataclass(frozen=True)
class _Shrinking(OnData, Query[Floats]):
    """w for a rising λ. It does not depend on the present λ, so sliding that costs nothing here."""

    def run(self, ask: Ask) -> Floats:
        fit = self.fit(ask)
        path = fit.penalty_path()
        assert fit.expansion is not None and path is not None
        return path.weights if fit.expansion.intercept is None else np.column_stack((path.intercepts, path.weights))


def _rise(plane: WeightPlane, free: WeightPlane, moves: Floats) -> float:
    """About how much the loss rises over these moves. A penalty adds whole contours and keeps the rest."""
    rise = max(free.rise(moves), 0.0) or 1.0
    steeper = 1 + plane.objective.penalty.of(moves) @ plane.penalised / rise
    return float(rise * _RATIO ** np.floor(np.log(steeper) / np.log(_RATIO)))


def _noise(free: WeightPlane) -> float:
    """The most likely σ, which is √(SSE/n); 1 where the fit passes through every point and so has none."""
    y, sigma = free.objective.y, math.sqrt(float(free.loss(free.best)) / free.objective.n)
    return sigma if sigma > max(1e-13 * float(np.abs(y).max()), 1e-140) else 1.0


def _window(free: WeightPlane) -> tuple[tuple[Range, ...], bool]:
    """Room for the best fit, for zero, and for the level line that a penalty shrinks towards."""
    y, best = free.objective.y, free.best
    level, total = np.where(free.penalised, 0, y.mean()), total_weight(free.objective.fit.sample_weight, len(y))
    low, high = np.min([best, level, 0 * best], axis=0), np.max([best, level, 0 * best], axis=0)
    spans = np.maximum(high - low, free.reach(float(total * y.var() or total * np.mean(y * y) or 1)))
    spans = np.where(spans > 0, spans, 1)
    if same_units := bool(len(best) == 2 and free.penalised.all() and spans.max() < 6 * spans.min()):
        radius = max(float(np.hypot(*best)), float(spans.max()) / 2)
        low, high = np.minimum(best - 0.6 * radius, -0.9 * radius), np.maximum(best + 0.6 * radius, 0.9 * radius)
    else:
        low, high = (
            np.minimum(low - 0.3 * spans, best - spans),
            np.maximum(high + 0.3 * spans, best + spans),
        )
    return tuple(map(drawable, low, high)), same_units
