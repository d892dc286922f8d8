"""A formula's parameters: their values and errors, what each does to the curve, and the curve at values set by hand."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Parameters
from regviz.queries.fits import Fitted, OnData, Polyline
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect, where_defined
from regviz.scene.starts import is_started, searching

_OPENING = 0.3  # of the way from the fit to its slider's low end: where a parameter stands as a fit by hand begins


def parameters_of(fit: Fit) -> Parameters:
    if (parameters := fit.parameters) is None:
        raise InputError("Add a point to begin.")
    if not parameters.names:
        raise InputError("This formula has no parameters. Any name but an input’s is one, as a is in a*x.")
    return parameters


def settable(fit: Fit) -> Parameters:
    if np.isnan((parameters := parameters_of(fit)).values).any():
        raise InputError(fit.notes[-1])
    return parameters


def place_by_hand(parameters: Parameters, hand: tuple[float, ...]) -> Floats:
    """A fit by hand begins with no values, which stands for a place well off the fit."""
    if len(hand) == len(parameters.names):
        return np.array(hand)
    low, high = parameters.ranges.T
    opening = parameters.values + _OPENING * (low - parameters.values)
    return np.array(
        [round(at, 2 - math.floor(math.log10(span))) for at, span in zip(opening.tolist(), high - low, strict=True)]
    )


def curve_at(parameters: Parameters, place: Floats, at: Floats) -> Floats:
    return where_defined(lambda inputs: parameters.curves(place[None], inputs)[0], at)


def formula_by_hand(fit: Fit, hand: tuple[float, ...], at: Floats) -> Floats:
    return curve_at(parameters := settable(fit), place_by_hand(parameters, hand), at)


@dataclass(frozen=True)
class Deepest(OnData, Query[Fit]):
    """The search's fit, unless the one from the start values is better. It lays out sliders and the landscape."""

    def run(self, ask: Ask) -> Fit:
        self.require_points()
        if not is_started(self.model):
            return self.fit(ask)
        fits = []
        for model in (searching(self.model), self.model):
            with suppress(InputError):
                fits.append(ask(Fitted(model, self.data)))
        return self.fit(ask) if not fits else fits[-1] if fits[-1].sse < fits[0].sse * (1 - 1e-6) else fits[0]


@dataclass(frozen=True, eq=False)
class ParameterReport:
    fitted: Parameters
    deepest: Parameters
    standard_errors: Floats | None
    sse: float
    least_sse: float

    @property
    def is_stuck(self) -> bool:
        """Whether the start values led to a valley that is not the deepest."""
        return self.sse > self.least_sse * (1 + 1e-4) + 1e-300


@dataclass(frozen=True)
class Adjustable(OnData, Query[ParameterReport]):
    def run(self, ask: Ask) -> ParameterReport:
        fit, deepest = self.fit(ask), ask(Deepest(self.model, self.data))
        return ParameterReport(parameters_of(fit), parameters_of(deepest), fit.standard_errors, fit.sse, deepest.sse)


@dataclass(frozen=True)
class Sensitivities(OnData, Query[tuple[tuple[str, ...], Floats, Floats]]):
    """The names, positions along a line, and ∂f/∂θ there for each parameter, scaled to reach 1 among the points."""

    hand: tuple[float, ...] | None
    line: Transect

    def run(self, ask: Ask) -> tuple[tuple[str, ...], Floats, Floats]:
        fit = self.fit(ask) if self.hand is None else ask(Deepest(self.model, self.data))
        parameters, (positions, at) = settable(fit), self.line.defined(self.line.positions(360), self.data)
        slopes = parameters.slopes(parameters.values if self.hand is None else place_by_hand(parameters, self.hand), at)
        low, high = self.data.ranges[self.line.axis]
        if (among := (positions >= low) & (positions <= high)).sum() > 20:  # beyond the points there may be a pole
            positions, slopes = positions[among], slopes[:, among]
        sizes = np.nan_to_num(np.abs(slopes)).max(axis=1, keepdims=True)
        with np.errstate(all="ignore"):
            return parameters.names, positions, slopes / np.where(sizes > 0, sizes, 1)


@dataclass(frozen=True)
class StartCurve(OnData, Query[Polyline]):
    line: Transect

    def run(self, ask: Ask) -> Polyline:
        if (parameters := self.fit(ask).parameters) is None or parameters.path is None:
            return np.empty(0), np.empty(0)
        positions = self.line.positions()
        return positions, curve_at(parameters, parameters.path[0], self.line.inputs(positions, self.data))
