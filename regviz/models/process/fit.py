"""A fitted Gaussian process."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from regviz.arrays import LARGEST_VALUE, Floats, frozen
from regviz.errors import InputError
from regviz.models.base import Fit
from regviz.models.capabilities import Interval, Intervals, Posterior, PriorCovariance
from regviz.models.noise import MEDIAN_BAR, WEIGHT_1, new_point_variance
from regviz.models.process.dense import across, symmetric_root
from regviz.models.process.evidence import Evidence
from regviz.models.process.fast.warm_folds import starts_from, tuned_from
from regviz.models.process.kernels import KernelShape, usual_shape
from regviz.models.process.limits import USUAL_EXTENT, USUAL_HEIGHT, USUAL_NOISE
from regviz.models.process.places import Places
from regviz.models.weights import Weights
from regviz.text import number
from regviz.work import blocks

if TYPE_CHECKING:
    from regviz.models.process.model import GaussianProcess

_REACH = 1.96
_BLOCK = 512
_ASSUMES = "Assumes the curve comes from this prior, with independent Gaussian noise, and takes the settings as known."


class ProcessPrior(Fit):
    """Before any point. It predicts nothing, but it has plausible curves, about a mean of 0."""

    model: "GaussianProcess"

    @cached_property
    def settings(self) -> dict[str, float]:
        """All that are in force, whether set or tuned."""
        kernel, signal = self.model.covariance, self.model.signal or USUAL_HEIGHT
        usual = usual_shape(kernel)
        length = usual.length * (USUAL_EXTENT if kernel.measures_length else 1)
        values = usual._replace(length=length, period=usual.period * USUAL_EXTENT)._asdict()
        return self._filled(values | {"signal": signal, "noise": USUAL_NOISE * signal})

    def _filled(self, values: Mapping[str, float]) -> dict[str, float]:
        own = self.model.values()
        return {name: values[name] if own[name] is None else own[name] for name in self.model.setting_names}

    @property
    def chosen(self) -> dict[str, float]:
        return {name: float(min(max(self.settings[name], 5e-324), LARGEST_VALUE)) for name in self.model.tuned_names}

    def evaluate(self, at: Floats) -> Floats:
        return np.full(len(at), np.nan)

    @property
    def least_squares(self) -> str:
        return "a Gaussian process has no coefficients: it averages over every curve that its prior allows"

    @np.errstate(all="ignore")
    def _correlations(self, first: Floats, second: Floats) -> Floats:
        kernel, scaled = self.model.covariance, self.model.scaled
        shape = KernelShape(**{name: self.settings[name] for name in kernel.settings})
        return across(scaled(first), scaled(second), kernel, shape)

    @property
    def prior_covariance(self) -> PriorCovariance:
        return PriorCovariance(self._correlations, self.settings["signal"], self.settings["noise"])

    def posterior(self, at: Floats, noise: float | None = None) -> Posterior | None:
        if noise is not None:
            return self.model.with_value("noise", noise).solve(self.x, self.y, self.sample_weight).posterior(at)
        mean, covariance, log_evidence = self._belief(at)
        if not np.isfinite(covariance).all():
            return None
        return Posterior(
            mean, self.settings["signal"] * symmetric_root(covariance), self.settings["noise"], log_evidence
        )

    def _belief(self, at: Floats) -> tuple[Floats, Floats, float]:
        """The mean, the covariance over signal², and the log evidence."""
        return np.zeros(len(at)), self._correlations(at, at), 0.0


class ProcessFit(ProcessPrior):
    @np.errstate(all="ignore")
    def __init__(
        self,
        model: "GaussianProcess",
        x: Floats,
        y: Floats,
        weights: Weights,
        starts: list[dict[str, float]] | None = None,
    ) -> None:
        """`starts` are those of another fit's `peaks`, to tune from."""
        super().__init__(model, x, y, weights)
        self._places = places = Places(model.scaled(x), y, weights)
        evidence = Evidence(places, model.covariance, {name: getattr(model, name) for name in model.setting_names})
        tuning = tuned_from(evidence, starts or [])
        self.settings, self._notes = self._filled(tuning.settings), tuning.notes
        self.peaks = [] if starts is not None else starts_from(evidence, tuning.found)
        shape, signal, noise = evidence.in_own_units(self.settings)
        ratio = max((noise / signal) ** 2, evidence.solver.least_ratio)
        try:
            self._seen = evidence.solver.conditioned(shape, ratio)
        except np.linalg.LinAlgError:
            raise InputError("The noise is too small beside the signal to work with. Raise it.") from None
        if model.noise and ratio > 1.01 * (noise / signal) ** 2:
            raised = number(model.noise * ratio**0.5 * signal / noise, 3)
            self._notes += (f"The noise is taken as {raised}, the least that can be told from none at this signal.",)
        self._curve = self._seen.curve(places.y)
        self._log_evidence = evidence.solver.log_evidence(self._seen.terms(), ratio, signal**2)

    @property
    def log_evidence(self) -> float:
        return self._log_evidence

    @property
    def notes(self) -> tuple[str, ...]:
        return self._notes

    def _among_places(self, at: Floats) -> Floats:
        return self._places.scaled(self.model.scaled(at))

    @np.errstate(all="ignore")
    def evaluate(self, at: Floats) -> Floats:
        return self._places.mean + self._places.height * self._curve(self._among_places(at))

    @cached_property
    def fitted(self) -> Floats:
        places = self._places
        return frozen((places.mean + places.height * self._curve(places.x))[places.of_row])

    def _by_row(self, shares: Floats, left_to_mean: Floats | float) -> Floats:
        """A place's share goes to its points by weight. What the places leave goes to the mean of all."""
        places = self._places
        own = 1.0 if self.sample_weight is None else self.sample_weight / places.weight_unit
        return own * (shares / places.weights + left_to_mean / places.total_weight)[places.of_row]

    @cached_property
    def leverage(self) -> Floats:
        """At the settings in force, as are the weights on the points."""
        left = 1 - self._seen.curve(np.ones(len(self._places)))(self._places.x)
        return frozen(np.clip(self._by_row(self._seen.leverages(), left), 0, 1))

    @np.errstate(all="ignore")
    def point_weights(self, at: Floats) -> Floats:
        shares = self._seen.place_weights(self._among_places(at[None]))
        return self._by_row(shares, 1 - float(shares.sum()))

    @np.errstate(all="ignore")
    def intervals(self, at: Floats) -> Intervals:
        among, variances = self._among_places(at), np.empty(len(at))
        for rows in blocks(len(at), _BLOCK):
            taken, returned = self._seen.explained(among[rows])
            variances[rows] = np.maximum(1 - np.square(taken).sum(axis=0), 0) + np.square(returned).sum(axis=0)
        curve, narrow = self.evaluate(at), _REACH * self.settings["signal"] * np.sqrt(variances)
        own, of_new_point = 1.0, ""
        if self.model.error_bars is not None:
            own, of_new_point = new_point_variance(self.sample_weight), MEDIAN_BAR
        elif self.sample_weight is not None:
            of_new_point = WEIGHT_1
        wide = np.hypot(narrow, _REACH * self.settings["noise"] * own**0.5)
        return Intervals(
            Interval(curve - narrow, curve + narrow), Interval(curve - wide, curve + wide), _ASSUMES, of_new_point
        )

    @np.errstate(all="ignore")
    def _belief(self, at: Floats) -> tuple[Floats, Floats, float]:
        taken, returned = self._seen.explained(self._among_places(at))
        covariance = self._correlations(at, at)
        covariance -= taken.T @ taken
        if len(returned):
            covariance += returned.T @ returned
        return self.evaluate(at), covariance, self.log_evidence

    def trace(self, low: float, high: float, samples: int) -> tuple[Floats, Floats]:
        """With the points' own x, where a rough curve has its corners and a short length its spikes."""
        x, own = np.linspace(low, high, samples), self.x[(self.x[:, 0] > low) & (self.x[:, 0] < high), 0]
        x = np.union1d(x, own) if len(own) <= samples else x
        return x, self.evaluate(x[:, None])
