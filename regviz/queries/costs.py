"""What each point costs the curve on screen, and the same model at several quantiles."""

from dataclasses import dataclass

import numpy as np

from regviz.arrays import Floats, Ints
from regviz.models.loss import Loss
from regviz.queries.fits import Fitted, OnData, Polyline, Traced
from regviz.queries.noise import OnCurve
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.work import steps

_PLACES = 5000


@dataclass(frozen=True, eq=False)
class Costs:
    """Of the training points."""

    loss: Loss
    residuals: Floats
    arguments: Floats  # what the loss is of: r, or with error bars r/σ
    costs: Floats  # w L(r)
    spread_out: Ints  # the rows, less any that would only cover others along the loss


@dataclass(frozen=True)
class Costed(OnCurve, Query[Costs]):
    @np.errstate(all="ignore")
    def run(self, ask: Ask) -> Costs:
        heights, errors = self.heights(ask), self.data.training.errors
        fit = ask(Fitted(self.model if self.hand is None else self.model.unpenalised(), self.data))
        residuals = fit.y - heights
        arguments = residuals if errors is None else residuals / errors
        return Costs(fit.loss_function, residuals, arguments, fit.costs(residuals), _spread_out(arguments))


def _spread_out(values: Floats) -> Ints:
    """Evenly spaced in rank, for the thick of them, and in value, for the strays."""
    if len(values) <= 2 * _PLACES:
        return np.arange(len(values))
    ordered = values[order := values.argsort()]
    strays = ordered.searchsorted(np.linspace(ordered[0], np.nanmax(ordered), _PLACES))
    return np.union1d(order[:: len(order) // _PLACES + 1], order.take(strays, mode="clip"))


@dataclass(frozen=True)
class Fanned(OnData, Query[list[Polyline]]):
    quantiles: tuple[float, ...]
    line: Transect

    def run(self, ask: Ask) -> list[Polyline]:
        models = (self.model.with_values({"loss": "quantile", "quantile": each}) for each in steps(self.quantiles))
        return [ask(Traced(model, self.data, self.line, 300)) for model in models]
