"""What a model with a prior believes about the curve along a line."""

from dataclasses import dataclass, replace
from typing import Self

from regviz.arrays import Floats
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Posterior
from regviz.models.weights import ErrorBars
from regviz.queries.fits import OnData
from regviz.queries.query import Ask, Query
from regviz.queries.slices import Transect
from regviz.scene.state import State
from regviz.scene.view import Range

_PLACES, _FINE_PLACES = 161, 481  # their cube is the cost, which matters while a drag can keep up
_MANY_POINTS = 400
_FEWEST_FOR_NOISE = 4  # points
_USUAL_NOISE = 1 / 20  # of the height of the view


@dataclass(frozen=True, eq=False)
class Belief:
    positions: Floats
    inputs: Floats  # at each position
    posterior: Posterior
    fit: Fit


@dataclass(frozen=True)
class Believed(OnData, Query[Belief]):
    """What the points leave open is taken from the view: the height of a prior, and the noise of a ridge fit."""

    line: Transect
    heights: Range

    @classmethod
    def of(cls, state: State) -> Self:
        return cls(state.document.model, state.document.data, Transect.across(state.view), state.view.ranges[-1])

    def run(self, ask: Ask) -> Belief:
        places = _FINE_PLACES if self.data.n > _MANY_POINTS else _PLACES
        positions, at = self.line.defined(self.line.positions(places), self.data)
        fit = self.fit(ask) if self.data.n else self.model.resolved(at).solve(self.data.x, self.data.y)
        fewest = 1 if fit.model.error_bars is ErrorBars.ABSOLUTE else _FEWEST_FOR_NOISE
        knows_noise = fit.prior_covariance is not None or len(fit.y) >= fewest
        low, high = self.heights
        posterior = (fit.posterior(at) if knows_noise else None) or fit.posterior(at, _USUAL_NOISE * (high - low))
        if posterior is None:
            raise InputError("This fit has no plausible curves here.")
        if not len(fit.y) and (fit.expansion is None or fit.expansion.intercept is not None):
            posterior = replace(posterior, mean=posterior.mean + (low + high) / 2)
        return Belief(positions, at, posterior, fit)
