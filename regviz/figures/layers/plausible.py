"""Curves drawn from the posterior or, before any point, from the prior."""

from functools import lru_cache

import numpy as np

from regviz import text
from regviz.arrays import Floats, frozen
from regviz.figures.figure import Swatch
from regviz.figures.layer import Drawing, Layer, Switch
from regviz.figures.marks import DRIFT_RATES, Drifting
from regviz.models.traits import Capability
from regviz.queries.beliefs import Believed
from regviz.queries.results import Results
from regviz.scene.controls import is_bare
from regviz.scene.settings import PlausibleSettings
from regviz.scene.state import State
from regviz.scene.view import View

COLOUR = "series0"
_COUNT = 6


class PlausibleCurves(Layer):
    name = "plausible"
    switch = Switch("Plausible curves", "Curves that the prior and the points allow, for ridge or a Gaussian process.")
    reveals_fit = True

    def is_switched_on(self, state: State) -> bool:
        """Not unasked among the fits to other samples, since they would be taken for more of those."""
        unasked = state.view.settings(PlausibleSettings).unasked and "bias-variance" not in state.view.panels
        return super().is_switched_on(state) or (unasked and _is_a_prior(state))

    def switched(self, state: State, on: bool) -> View:
        view = super().switched(state, on)
        return view.with_settings(PlausibleSettings, unasked=False) if _is_a_prior(state) and not on else view

    def applies(self, state: State) -> bool:
        return state.document.hand is None and not state.document.data.inputs[state.view.axes[0]].levels

    def wants(self, state: State) -> list[Believed]:
        return [Believed.of(state)] if state.document.model.traits.offers(Capability.POSTERIOR) else []

    def draw(self, state: State, results: Results) -> Drawing:
        if not state.document.model.traits.offers(Capability.POSTERIOR):
            return Drawing(note="Plausible curves need a prior: a ridge penalty, or a Gaussian process.")
        if (belief := results.value(Believed)) is None:
            return Drawing(note=results.refusal() or "")
        posterior, label = belief.posterior, "Plausible curves" if len(belief.fit.y) else "Curves from the prior"
        if belief.fit.prior_covariance is None and not is_bare(state.staging.controls):
            label += f", for noise σ = {text.number(posterior.noise, 2)}"
        with np.errstate(all="ignore"):
            swings = _normals(posterior.root.shape[1]) @ posterior.root.T
            curves = posterior.mean + swings[0].sum(axis=0)
        still = state.view.settings(PlausibleSettings).still
        mark = Drifting(belief.positions, curves, COLOUR, 1.5, alpha=0.75, swings=swings, still=still, key="plausible")
        return Drawing([mark], (Swatch(label, COLOUR),))


def _is_a_prior(state: State) -> bool:
    """A model that is nothing but a prior shows its curves without being asked."""
    return state.document.model.traits.offers(Capability.PRIOR_COVARIANCE)


@lru_cache(maxsize=4)
def _normals(size: int) -> Floats:
    """Always the same, so that a curve keeps its character as the points change. One more weight changes no other's."""
    drawn = np.random.default_rng(2).standard_normal((size, 2, len(DRIFT_RATES), _COUNT))
    drawn /= len(DRIFT_RATES) ** 0.5
    return frozen(np.moveaxis(drawn, 0, -1))
