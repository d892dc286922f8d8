"""Inside the models that pay for bending: what it buys, and each input's part of an additive fit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.data.sample import Sample
from regviz.errors import InputError
from regviz.expressions.tree import Reference
from regviz.models.base import Fit
from regviz.models.capabilities import Bending, Interval
from regviz.params import Number
from regviz.queries.fits import OnData
from regviz.queries.query import Ask, Query
from regviz.validation.scores import shown_fit
from regviz.work import steps

_FREEDOMS = (2.1, 2.3, 2.6, 3, 3.5, 4, 5, 6, 7, 8, 10, 12, 15, 20, 30, 50, 100, 200, 500)
_MOST_RESIDUALS = 1500
_SAMPLES = 120


class Balance(NamedTuple):
    bending: Bending
    sse: float


@dataclass(frozen=True)
class Balanced(OnData, Query[Balance]):
    def run(self, ask: Ask) -> Balance:
        self.require_points()
        return _balance(self.fit(ask))


class TradeOff(NamedTuple):
    """The best curve at each of some rising degrees of freedom."""

    freedom: Floats
    bending: Floats
    sse: Floats


@dataclass(frozen=True)
class TradedOff(OnData, Query[TradeOff]):
    """For a model whose complexity is its degrees of freedom."""

    batch = True

    def run(self, ask: Ask) -> TradeOff:
        model, name = self.resolved(ask), self.model.complexity or ""
        param, knots = model.param(name), len(np.unique(self.data.training.x[:, 0]))
        assert isinstance(param, Number)
        most = min(knots, param.slider_range(model, model.scale(self.data.x))[1])
        values = [*(value for value in _FREEDOMS if value < most), most] if knots > 2 else []
        found = [_balance(shown_fit(model.with_value(name, value), self.data)) for value in steps(values)]
        return TradeOff(
            np.array(values, float), np.array([b.bending.total for b in found]), np.array([b.sse for b in found])
        )


def _balance(fit: Fit) -> Balance:
    if (bending := fit.bending) is None:
        raise InputError("This fit does not pay for bending.")
    return Balance(bending, fit.sse)


class Effect(NamedTuple):
    """One input's part of the fit. A category has a height at each level."""

    name: str
    variable: int | None  # its place among those that are plotted, if it is one of them
    freedom: float
    places: Floats
    curve: Floats
    band: Interval | None
    points: Floats  # where some of the points lie along it
    residuals: Floats  # theirs, plus the part
    size: float  # its SD over those points


@dataclass(frozen=True)
class Effects(OnData, Query[tuple[list[Effect], Ints]]):
    """With the ids of the points: all of them, or an even share of many."""

    def run(self, ask: Ask) -> tuple[list[Effect], Ints]:
        self.require_points()
        fit, data = self.fit(ask), self.data.training
        if (parts := fit.partial_effects) is None:
            raise InputError("This fit is not a sum of one part for each input.")
        rows = slice(None, None, -(-data.n // _MOST_RESIDUALS))
        misses, effects = data.y[rows] - fit.evaluate(data.x[rows]), []
        for name, variable, columns, places, at, points in steps(_inputs(data)):
            own, freedom = parts.of(columns, data.x[rows, columns]), float(parts.freedom[columns].sum())
            curve, band = parts.of(columns, at), parts.band(columns, at)
            effects.append(Effect(name, variable, freedom, places, curve, band, points[rows], own + misses, own.std()))
        return effects, data.ids[rows]


class _Input(NamedTuple):
    name: str
    variable: int | None
    columns: list[int]  # of x
    places: Floats
    at: Floats  # those columns there
    points: Floats


def _inputs(data: Sample) -> list[_Input]:
    design, names, inputs = data.design, data.input_names, []
    for column in range(first := data.width - data.indicators):
        term, values = design.terms[column] if design else Reference(column), data.x[:, column]
        places = np.linspace(values.min(), values.max(), _SAMPLES)
        variable = term.index if isinstance(term, Reference) else None
        inputs.append(_Input(names[column], variable, [column], places, places[:, None], values))
    for variable, levels in design.used.items() if design else ():
        columns, first = list(range(first, first + len(levels) - 1)), first + len(levels) - 1
        if columns:
            places, at = np.array(levels, float), np.eye(len(levels))[:, 1:]
            inputs.append(_Input(data.inputs[variable].name, variable, columns, places, at, data.column(variable)))
    return inputs
